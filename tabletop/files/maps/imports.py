"""What every reader of maps returns, and the limits and repairs that they share."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import numpy as np
import shapely

from tabletop import progress
from tabletop.board.scenario import Battlemap
from tabletop.errors import BadInput
from tabletop.files.disk import about, read_bytes
from tabletop.files.maps.pictures import check_pixels, pixels
from tabletop.geometry.curves import simplified
from tabletop.geometry.lamps import MAX_LAMPS, Lamp
from tabletop.geometry.openings import fitted
from tabletop.geometry.plane import Point
from tabletop.geometry.walls import Wall, bounds_of, repaired, welded
from tabletop.text import counted, listed

FIVE_FEET = 5 / 3
MAX_SEGMENTS = 100_000
MAX_SIDE = 5_000
WELD = 0.02
"""The widest gap between walls that is closed on import, in squares.

Exporters leave gaps of a few thousandths, and a slit drawn on purpose is wider.
"""
READING = "Reading the walls"


@dataclass(frozen=True)
class Import:
    """A map as it was read, with its picture and what was repaired or assumed."""

    map: Battlemap
    picture: bytes = b""
    warnings: tuple[str, ...] = ()
    lights: tuple[Lamp, ...] = ()
    """As the file has them. `read_map` puts those that can be used on the map."""


def check_limits(size: Point, segments: int) -> None:
    if max(size) > MAX_SIDE:
        raise BadInput(
            f"the map is {size[0]:,g} × {size[1]:,g} yards, and the limit is 5,000 a side. "
            "Make it smaller."
        )
    if segments > MAX_SEGMENTS:
        raise BadInput(f"it has {segments:,} wall segments, and the limit is 100,000. Remove some.")


def as_list(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise BadInput(f"{what} should be a list. Export the map again.")
    return value


def as_table(value: Any) -> dict[str, Any]:
    """A JSON object that a map can do without. Anything else counts as an empty one."""
    return value if isinstance(value, dict) else {}


def as_number(value: Any, what: str, least: float = -1e6, most: float = 1e6) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not least <= number <= most:
        found = "missing" if value is None else f"not a usable number: {ascii(value)[:60]}"
        raise BadInput(f"{what} is {found}. Export the map again.")
    return number


def as_point(value: Any, what: str) -> Point:
    try:
        x, y = float(value["x"]), float(value["y"])
    except (KeyError, TypeError, ValueError, OverflowError):
        x = y = math.nan
    if not (abs(x) < 1e6 and abs(y) < 1e6):
        raise BadInput(
            f"{what} has a point without a usable x and y: {ascii(value)[:60]}. Export it again."
        )
    return x, y


def count(value: Any) -> int:
    """The length of a list that a map can do without."""
    return len(value) if isinstance(value, list) else 0


def notes(*rows: tuple[str, int, str]) -> tuple[str, ...]:
    """A note for each (text, number, noun) whose number is not 0. They fill the text's {}."""
    return tuple(text.format(counted(number, noun)) for text, number, noun in rows if number)


def left_out(counts: Iterable[tuple[int, str]]) -> tuple[str, ...]:
    """One note of the things that were left out, each a number and a noun, if there are any."""
    things = [counted(number, noun) for number, noun in counts if number]
    return (f"Left out {listed(things)}.",) if things else ()


def shines_on(lamp: Lamp, size: Point) -> bool:
    """Whether a lamp is near enough to a map of this size to light any of it."""
    x, y = (max(-at, at - side, 0) for at, side in zip(lamp.at, size, strict=True))
    return math.hypot(x, y) <= 2 * lamp.radius


def excess_lights(number: int) -> tuple[str, ...]:
    return notes((f"Left out {{}} of the map’s, as the limit is {MAX_LAMPS:,}.", number, "light"))


def mended(walls: Sequence[Wall], size: Point, square: float) -> tuple[Battlemap, tuple[str, ...]]:
    """The map that imported walls make once they are repaired, and notes of the repairs."""
    whole = [piece for wall in progress.each(READING, walls) for piece in repaired(wall)]
    frame = shapely.box(0, 0, *size).buffer(square / 2, join_style="mitre")
    bounds = bounds_of(whole)
    is_near = [bool(each) for each in np.all((bounds >= 0) & (bounds <= (*size, *size)), axis=1)]
    for number, wall in enumerate(progress.each(READING, whole)):
        is_near[number] = is_near[number] or frame.intersects(shapely.LineString(wall.points))
    near = list(dict.fromkeys(wall for wall, kept in zip(whole, is_near, strict=True) if kept))
    joined, welds = welded(simplified(near), WELD * square)
    final = fitted(joined)
    check_limits(size, sum(len(wall.points) - 1 for wall in final))
    return Battlemap(size, final, square=square), notes(
        ("Left out {} of no length.", sum(len(set(wall.points)) < 2 for wall in walls), "wall"),
        ("Left out {} wholly outside the map.", is_near.count(False), "wall"),
        ("Closed {} between walls that nearly met.", welds, "gap"),
    )


def picture_beside(written: str, folder: Path | None) -> tuple[bytes, tuple[str, ...]]:
    """The picture that a map names, or else a note of why there is none.

    It is looked for only in and under the map's folder. Raises BadInput if it has too many pixels.
    """
    text = written.encode(errors="replace").decode().replace("\\", "/")
    paths = [PurePosixPath(unquote(text.partition("?")[0])), PurePosixPath(text)]
    name = paths[0].name[:100]
    inner = [str(path) for path in paths if not (path.is_absolute() or ".." in path.parts)]
    file = None
    for choice in (*inner, *(path.name for path in paths)):
        # A colon would name another drive on Windows. OSError is for a name that is too long.
        with suppress(OSError):
            if folder and ":" not in choice and (folder / choice).is_file():
                file = file or folder / choice
    if file is None:
        return b"", (f"The picture is missing. Put “{name}” beside the map, and open it again.",)
    data = b""
    try:
        pixels(data := read_bytes(file))
    except BadInput as fault:
        with about(name):
            check_pixels(data)
        return b"", (f"Left out “{name}”: {fault}",)
    return data, ()
