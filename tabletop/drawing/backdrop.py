"""A map's picture, kept at several sizes so that any zoom paints quickly."""

from PySide6.QtCore import QBuffer, QByteArray, QRectF, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from tabletop.errors import BadInput

MEGABYTES = 2100
"""Qt's own limit, 256 MB, would refuse a picture of 8200 × 8200. Ours is checked on reading."""


class Backdrop:
    def __init__(self, data: bytes, upright: bool = False) -> None:
        """Decode a picture, turned by its EXIF tag if `upright`. Raises BadInput."""
        QImageReader.setAllocationLimit(MEGABYTES)
        buffer = QBuffer()
        buffer.setData(QByteArray(data))
        reader = QImageReader(buffer)
        reader.setAutoTransform(upright)
        image = reader.read()
        if image.isNull():
            raise BadInput(f"The map’s picture cannot be shown: {reader.errorString()}.")
        self._levels: list[QImage] = [image]

    def paint(self, painter: QPainter, target: QRectF, density: float) -> None:
        """Paint it stretched over the whole map, so that the walls meet it in every corner."""
        wanted, level = target.width() * density, 0
        while self._levels[level].width() >= 2 * max(wanted, 64):
            level += 1
            if level == len(self._levels):
                larger = self._levels[-1]
                half = max(1, larger.width() // 2), max(1, larger.height() // 2)
                self._levels.append(
                    larger.scaled(*half, mode=Qt.TransformationMode.SmoothTransformation)
                )
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(target, self._levels[level])
