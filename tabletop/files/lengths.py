"""Numbers and lengths as people type them: `1,5`, `30 ft`, `5'6"`, `150cm`."""

import re
import unicodedata

from tabletop.errors import BadInput

FOOT, INCH, METRE = 1 / 3, 1 / 36, 1 / 0.9144
UNITS = {
    **dict.fromkeys(("", "yd", "yard"), 1.0),
    **dict.fromkeys(("'", "ft", "foot", "feet"), FOOT),
    **dict.fromkeys(('"', "in", "inch", "inche"), INCH),
    **dict.fromkeys(("m", "metre", "meter"), METRE),
    **dict.fromkeys(("cm", "centimetre", "centimeter"), METRE / 100),
    **dict.fromkeys(("mm", "millimetre", "millimeter"), METRE / 1000),
}
"""Yards to each unit, which is spelt without a final s."""
NUMERAL = r"[0-9]{1,6}(?:[.,][0-9]+)?|[.,][0-9]+"
AMOUNT = rf"""({NUMERAL})\s*(['"]|[a-z]*?)s?\.?"""
THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
"""Matches a number such as 1,500: a decimal to some people, and over a thousand to others."""
MARKS = str.maketrans("’‘′”“″−", "'''\"\"\"-")


def number(text: str, least: float = 0.01) -> float:
    """The number that was typed. Raises BadInput if it is none, or is below `least`."""
    sign, rest = _signed(text)
    if not re.fullmatch(NUMERAL, rest):
        raise BadInput(f"“{text[:40]}” is not a number.")
    return _at_least(least, sign * _value(rest), text)


def length(text: str, least: float = 0.01) -> float:
    """A typed length, in yards. Raises BadInput if it is none, or is below `least`."""
    sign, rest = _signed(text)
    if (found := re.fullmatch(AMOUNT, rest)) and found[2] in UNITS:
        return _at_least(least, sign * _value(found[1]) * UNITS[found[2]], text)
    found = re.fullmatch(rf"{AMOUNT}[\s-]*{AMOUNT}", rest)
    if found and UNITS.get(found[2]) == FOOT and UNITS.get(found[4] or "in") == INCH:
        return _at_least(least, sign * (_value(found[1]) * FOOT + _value(found[3]) * INCH), text)
    raise BadInput(f"“{text[:40]}” is not a length, such as 12, 30 ft, 5'6\" or 10 m.")


def _signed(text: str) -> tuple[int, str]:
    plain = unicodedata.normalize("NFKC", text.translate(MARKS)).replace("''", '"').strip().lower()
    return -1 if plain.startswith("-") else 1, plain.removeprefix("-")


def _value(numeral: str) -> float:
    decimal = float(numeral.replace(",", "."))
    if THOUSANDS.fullmatch(numeral):
        whole = numeral.replace(",", "")
        raise BadInput(f"Does “{numeral}” mean {whole} or {decimal:g}? Type one of those.")
    return decimal


def _at_least(least: float, value: float, text: str) -> float:
    if value < least:
        raise BadInput(f"“{text}” is too small.")
    return value
