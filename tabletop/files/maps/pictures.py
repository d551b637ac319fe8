"""A map's picture, known by its bytes and never by its file's name."""

import struct
from dataclasses import replace
from io import BytesIO

from tabletop.board.scenario import Battlemap
from tabletop.errors import BadInput

MAX_PIXELS = 256_000_000


def is_picture(data: bytes) -> bool:
    is_webp = data[:4] == b"RIFF" and data[8:12] == b"WEBP"
    return is_webp or data.startswith((b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"))


def pixels(data: bytes) -> tuple[int, int]:
    """A picture's width and height, read from its header alone. Raises BadInput."""
    if not is_picture(data):
        raise BadInput("the picture is not a PNG, JPEG or WebP. Export it as one of those.")
    check_pixels(data)
    if min(size := _size(data)) <= 0:
        raise BadInput("the picture is damaged. Export it again.")
    return size


def check_pixels(data: bytes) -> None:
    """Raise BadInput if a picture has too many pixels.

    Nothing else is checked, so that a damaged picture does not cost a saved game.
    """
    width, height = _size(data) if is_picture(data) else (0, 0)
    if width * height > MAX_PIXELS:
        raise BadInput(
            f"the picture is {width:,} × {height:,}, and the limit is 256 megapixels. Shrink it."
        )


def turned_upright(battlemap: Battlemap, data: bytes) -> Battlemap:
    """The map that was read from these bytes, turned by their EXIF tag if they are a picture."""
    if not is_picture(data):
        return battlemap
    width, height = battlemap.size
    is_on_its_side = _size(data, upright=True) != _size(data)
    return replace(
        battlemap, size=(height, width) if is_on_its_side else (width, height), upright=True
    )


def _size(data: bytes, upright: bool = False) -> tuple[int, int]:
    import imagesize  # It brings in an HTTP client, which would slow every start.

    try:
        width, height = imagesize.get(BytesIO(data), exif_rotation=upright)
    except (ValueError, struct.error):
        return 0, 0
    return int(width), int(height)
