"""Small files for tests to write: scenarios, maps and pictures."""

import base64
import json
import os
import struct
import zlib
from contextlib import contextmanager

import pytest

from tabletop.errors import BadInput
from tabletop.files.opening import open_match

DUEL = """\
format = 1
title = "Low wall"

[map]
size = [30, 20]

[[wall]]
points = [[14, 4], [14, 16]]
height = "half"

[[figure]]
name = "Ada"
side = "Crew"
at = [4, 10]
adr = 8
proficiency = 9
weapon = "carbine"

[[figure]]
name = "Bo"
side = "Wardens"
at = [14.5, 10]

[[order]]
phase = 1
figure = "Ada"
action = "shoot"
target = "Bo"
"""


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


posix_only = pytest.mark.skipif(os.name == "nt", reason="it needs fork, modes or a size limit")


@contextmanager
def full_disk(room):
    """No file can grow past so many bytes."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def changed(old, new, text=DUEL):
    assert old in text
    return text.replace(old, new, 1)


def complaint(path):
    """The message with which a file is refused, after the file's name."""
    with pytest.raises(BadInput) as refusal:
        open_match(path)
    name, _, message = str(refusal.value).partition(": ")
    assert name == str(path)
    return message


def line(*points):
    return [{"x": x, "y": y} for x, y in points]


def portal(*ends, **more):
    return {"bounds": line(*ends), **more}


def uvtt(*walls, size=(10, 10), origin=(0, 0), picture=b"", **more):
    resolution = {"map_origin": line(origin)[0], "map_size": line(size)[0], "pixels_per_grid": 70}
    document = {
        "format": 0.3,
        "resolution": resolution,
        "line_of_sight": [line(*wall) for wall in walls],
        "objects_line_of_sight": [],
        "portals": [],
        "lights": [],
        "environment": {},
        "image": base64.b64encode(picture).decode(),
    }
    return json.dumps({k: v for k, v in (document | more).items() if v is not None}).encode()


def foundry(*walls, version=12, picture=None, units="yd", distance=1, **more):
    """A scene of 10 by 6 squares of 100 pixels. Its padding is 300 pixels by 200."""
    scene = {"name": "Inn", "width": 1000, "height": 600, "padding": 0.25, "walls": list(walls)}
    if version < 10:
        scene |= {"img": picture, "grid": 100, "gridDistance": distance, "gridUnits": units}
    else:
        scene["grid"] = {"type": 1, "size": 100, "distance": distance, "units": units}
        background = {"background": {"src": picture}}
        scene |= background if version < 14 else {"levels": [{"_id": "ground", **background}]}
    return json.dumps(scene | more).encode()


def watabou(*rects, doors=(), **more):
    """Each rect is x, y, w, h and perhaps True for a rotunda. Each door is x, y, dx, dy, type."""
    cells = [(x, y, 1, 1) for x, y, *_ in doors]
    rooms = [dict(zip([*"xywh", "rotunda"], each, strict=False)) for each in (*rects, *cells)]
    ways = [{"x": x, "y": y, "dir": {"x": dx, "y": dy}, "type": t} for x, y, dx, dy, t in doors]
    return json.dumps({"version": "1.2.4", "rects": rooms, "doors": ways, **more}).encode()


def png(width, height):
    """Black, at one bit a pixel, so that a huge one is quick to make."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = zlib.compress(bytes((1 + (width + 7) // 8) * height), 1)
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + rows) + chunk(b"IEND")


def picture(kind, width, height):
    from PySide6.QtCore import QBuffer
    from PySide6.QtGui import QImage

    image, buffer = QImage(width, height, QImage.Format.Format_RGB32), QBuffer()
    image.fill(0x808080)
    assert image.save(buffer, kind)
    return bytes(buffer.data().data())
