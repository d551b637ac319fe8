"""Lengths and heights as people type them."""

import re

from tabletop.errors import BadInput
from tabletop.geometry.measures import Measures
from tabletop.text import match

UNITS = {"": 1.0, "yd": 1.0, "yard": 1.0, "ft": 1 / 3, "foot": 1 / 3, "feet": 1 / 3, "'": 1 / 3}
UNITS |= dict.fromkeys(("m", "metre", "meter"), 1 / 0.9144)


def number(text: str, units: dict[str, float] | None = None, least: float = 0.01) -> float:
    """The number that was typed, converted by its unit if there are `units`.

    Raises BadInput if it is not a number, or is below `least`.
    """
    found = re.fullmatch(r"(-?\d{1,6}(?:[.,]\d+)?|[.,]\d+)\s*([a-z']*?)s?", text.strip().lower())
    if not found or found[2] not in (units or {"": 1}):
        raise BadInput(
            f"“{text}” is not a {'length, such as 12, 30 ft or 10 m' if units else 'number'}."
        )
    value = float(found[1].replace(",", ".")) * (units or {"": 1})[found[2]]
    if value < least:
        raise BadInput(f"“{text}” is too small.")
    return value


def length(text: str, least: float = 0.01) -> float:
    """A typed length such as “30 ft”, in yards. Raises BadInput."""
    return number(text, UNITS, least)


def shown(yards: float) -> str:
    feet = yards * 3
    is_in_feet = abs(feet - round(feet)) < 1e-6 < abs(yards - round(yards))
    return f"{round(feet)} ft" if is_in_feet else f"{round(yards, 2):g} yd"


def height(text: str, measures: Measures) -> float | None:
    """A typed height or its name, in yards, or None for full height. Raises BadInput."""
    if name := match(text, [*measures.heights, "full"]):
        return measures.heights.get(name)
    return length(text)


def height_name(yards: float | None, measures: Measures) -> str:
    names = {value: name for name, value in measures.heights.items()}
    return "full" if yards is None else names.get(yards, shown(yards))
