"""Wording that every part shares, and the matching of names as people type them."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from tabletop.errors import BadInput

INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
"""The invisible characters that come with text pasted from a web page."""
_PLAIN = str.maketrans("‘’‐–—", "''---", INVISIBLE)
_LEFTWARD = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_LEFTWARD_RUN = re.compile(f"[{_LEFTWARD}]+(?:[ \u200c\u200d-]+[{_LEFTWARD}]+)*")


def in_order(sentence: str) -> str:
    """The sentence with direction marks round any Arabic or Hebrew text.

    They stop such a name from turning round the numbers beside it.
    """
    return _LEFTWARD_RUN.sub("\u200e\\g<0>\u200e", sentence)


def yards(length: float) -> str:
    return f"{length:.1f} yd"


def level(height: float) -> str:
    """A height above or below the ground, with its sign."""
    return f"{round(height, 1):+g} yd".replace("-", "−") if round(height, 1) else "0 yd"


def place(point: tuple[float, float]) -> str:
    return f"({point[0]:.1f}, {point[1]:.1f})"


def signed(value: int) -> str:
    return f"{value:+}".replace("-", "−")


def percent(share: float | Fraction) -> str:
    """A share as a whole percentage. It is 0% only if impossible, and 100% only if certain."""
    whole = round(share * 100)
    if whole == 0 and share > 1e-9:
        return "<1%"
    if whole == 100 and share < 1 - 1e-9:
        return ">99%"
    return f"{whole}%"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(items: Iterable[str], joint: str = "and") -> str:
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


@lru_cache(maxsize=4096)
def loose(name: str) -> str:
    """A name with case, spacing, hyphens, apostrophes and the spelling of "armour" evened out."""
    plain = unicodedata.normalize("NFKC", name).casefold().translate(_PLAIN)
    return re.sub(r"\barmor\b", "armour", re.sub(r"[\s_-]+", " ", plain).strip())


def match(typed: str, known: Iterable[str]) -> str | None:
    """The known name that `typed` means, if any."""
    names = list(known)
    if typed in names:
        return typed
    wanted = loose(typed)
    return next((name for name in names if loose(name) == wanted), None)


def nearest(typed: str, known: Iterable[str]) -> str | None:
    """The known name of which `typed` is most likely a misspelling, if any is near."""
    by_loose = {loose(name): name for name in known}
    close = difflib.get_close_matches(loose(typed), by_loose, n=1)
    return by_loose[close[0]] if close else None


def pick(typed: str, known: Iterable[str], what: str) -> str:
    """The known name that `typed` means. Raises BadInput, with a suggestion, if there is none."""
    names = list(known)
    if (found := match(typed, names)) is not None:
        return found
    if close := nearest(typed, names):
        mend = f"Did you mean “{close}”?"
    elif names:
        mend = f"Choose from: {', '.join(names[:30])}{'…' if names[30:] else '.'}"
    else:
        mend = "There are none to choose from."
    raise BadInput(f"there is no {what} “{typed}”. {mend}")
