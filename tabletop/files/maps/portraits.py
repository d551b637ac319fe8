"""A figure's portrait: a file's name where it is written down, and base64 once it is read."""

import base64
from dataclasses import replace
from pathlib import Path

from tabletop.board.scenario import Sheet
from tabletop.errors import BadInput
from tabletop.files.disk import about, named_file, read_bytes
from tabletop.files.maps.pictures import pixels

MAX_PORTRAIT = 2 * 2**20


def read_portrait(path: Path) -> str:
    """The picture in a portrait's file, in base64. Raises BadInput."""
    with about(path):
        data = read_bytes(path, MAX_PORTRAIT + 1)
        if len(data) > MAX_PORTRAIT:
            raise BadInput("it is too big for a portrait, where the limit is 2 MB. Shrink it.")
        pixels(data)
    return base64.b64encode(data).decode()


def with_portrait(sheet: Sheet, folder: Path) -> Sheet:
    """The sheet with its portrait's file name replaced by the picture itself. Raises BadInput."""
    if not sheet.portrait:
        return sheet
    with about("portrait"):
        return replace(sheet, portrait=read_portrait(named_file(folder, sheet.portrait)))
