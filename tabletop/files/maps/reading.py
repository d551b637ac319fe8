"""Reading a map of any kind, known by its content."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from tabletop import progress
from tabletop.board.scenario import Battlemap
from tabletop.errors import BadInput
from tabletop.files.maps.foundry import read_foundry
from tabletop.files.maps.imports import (
    FIVE_FEET,
    Import,
    check_limits,
    excess_lights,
    notes,
    shines_on,
)
from tabletop.files.maps.other_kinds import EXPORT_A_MAP, refuse_other_json, refuse_other_kind
from tabletop.files.maps.pictures import is_picture, pixels
from tabletop.files.maps.uvtt import read_uvtt
from tabletop.files.maps.watabou import read_watabou
from tabletop.geometry.lamps import MAX_LAMPS, MAX_RADIUS

PIXELS_PER_SQUARE = 100
"""The scale assumed for a bare picture whose size is not given."""


def read_map(
    data: bytes,
    square: float | None = None,
    object_height: float | None = None,
    folder: Path | None = None,
) -> Import:
    """The map in a Universal VTT file, a Foundry scene, a Watabou dungeon or a bare picture.

    `square` is the side of a grid square in yards, by default the file's own or else 5 feet.
    `folder` is where a picture that the file names is looked for. Raises BadInput.
    """
    if is_picture(data):
        return _bare_picture(data, square or FIVE_FEET)
    refuse_other_kind(data)
    progress.report("Reading the map")
    document = _parse(data)
    keys = document.keys() if isinstance(document, dict) else set()
    if keys & {"resolution", "line_of_sight"}:
        found = read_uvtt(document, square or FIVE_FEET, object_height, folder)
    elif "rects" in keys:
        found = read_watabou(document, square or FIVE_FEET, object_height)
    elif "walls" in keys and keys & {"grid", "padding", "img", "background", "levels"}:
        found = read_foundry(document, square, folder)
    else:
        refuse_other_json(document)
        raise BadInput(f"it is JSON, but no kind of map that Tabletop reads. {EXPORT_A_MAP}")
    return _with_lamps(found)


def _with_lamps(found: Import) -> Import:
    """The import with its lights on its map, which stays lit, and notes of those left out."""
    size = found.map.size
    usable = [each for each in found.lights if each.radius <= MAX_RADIUS and shines_on(each, size)]
    lamps = tuple(usable[:MAX_LAMPS])
    unusable = len(found.lights) - len(usable)
    warnings = notes(("Left out {} far off the map or too large.", unusable, "light"))
    warnings += excess_lights(len(usable) - len(lamps))
    return replace(found, map=replace(found.map, lamps=lamps), warnings=found.warnings + warnings)


def _bare_picture(data: bytes, square: float) -> Import:
    width, height = (side / PIXELS_PER_SQUARE * square for side in pixels(data))
    warning = f"The picture has no scale, so {PIXELS_PER_SQUARE} pixels are taken as a square."
    check_limits((width, height), 0)
    return Import(Battlemap((width, height), square=square), data, (warning,))


def _parse(data: bytes) -> Any:
    try:
        return json.loads(data.decode(json.detect_encoding(data), errors="replace"))
    except json.JSONDecodeError as fault:
        raise BadInput(
            f"line {fault.lineno}, column {fault.colno}: it is not a whole Universal VTT file, "
            f"Foundry scene or Watabou dungeon ({fault.msg}). Export it again."
        ) from None
    except (RecursionError, ValueError):
        raise BadInput(f"it is no kind of map that Tabletop reads. {EXPORT_A_MAP}") from None
