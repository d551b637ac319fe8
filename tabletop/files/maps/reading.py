"""Reading a map of any kind, known by its content."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from tabletop import progress
from tabletop.board.scenario import Battlemap
from tabletop.errors import BadInput
from tabletop.files.maps.foundry import read_foundry
from tabletop.files.maps.imports import FIVE_FEET, Import, check_limits, left_out, notes
from tabletop.files.maps.other_kinds import EXPORT_A_MAP, refuse_other_json, refuse_other_kind
from tabletop.files.maps.pictures import is_picture, pixels
from tabletop.files.maps.uvtt import read_uvtt
from tabletop.files.maps.watabou import read_watabou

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
    return replace(found, warnings=(*found.warnings, *_unused(found)))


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


def _unused(found: Import) -> tuple[str, ...]:
    """Notes of what was read, but has no place in a scenario."""
    doors = found.special_doors
    return left_out([(len(found.lights), "light")]) + notes(
        ("Left out the locks of {}.", sum(door.locked for door in doors), "locked door"),
        ("Everyone can see and use {}.", sum(door.secret for door in doors), "secret door"),
    )
