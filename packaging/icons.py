"""Makes each platform's icon from the one drawing."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QImageReader, QImageWriter

from tabletop.bundled import resource

DRAWING = resource("icons", "tabletop.svg")
ICO_SIZES = (16, 24, 32, 48, 64, 256)
ICNS_SIZES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def png(size: int) -> bytes:
    reader = QImageReader(str(DRAWING))
    reader.setScaledSize(QSize(size, size))
    buffer = QBuffer()
    if not QImageWriter(buffer, b"png").write(reader.read()):
        raise OSError(f"{DRAWING} cannot be drawn: {reader.errorString()}")
    return bytes(buffer.data().data())


def ico() -> bytes:
    """Packed here, as the icns is, because Qt writes only one size to a file."""
    pictures = [png(size) for size in ICO_SIZES]
    head = struct.pack("<3H", 0, 1, len(pictures))
    offset = len(head) + 16 * len(pictures)
    for size, picture in zip(ICO_SIZES, pictures, strict=True):
        # A side has one byte, in which 0 stands for 256.
        head += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(picture), offset)
        offset += len(picture)
    return head + b"".join(pictures)


def icns() -> bytes:
    def block(kind: bytes, body: bytes) -> bytes:
        return kind + struct.pack(">I", len(body) + 8) + body

    return block(b"icns", b"".join(block(kind, png(size)) for kind, size in ICNS_SIZES.items()))


def write_icon(folder: Path, platform: str) -> Path:
    kinds = {"win32": ("ico", ico), "darwin": ("icns", icns)}
    suffix, make = kinds.get(platform, ("png", lambda: png(256)))
    path = folder / f"tabletop.{suffix}"
    path.write_bytes(make())
    return path
