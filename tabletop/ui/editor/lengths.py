"""Lengths and heights as the editor's boxes show them."""

from tabletop.files.lengths import length
from tabletop.geometry.measures import Measures
from tabletop.text import match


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
