"""A figure's portrait as it is shown, wherever that is."""

import math
from functools import lru_cache

from PySide6.QtCore import QBuffer, QByteArray, QPointF, Qt
from PySide6.QtGui import QBrush, QImage, QImageReader, QPainter, QTransform


def square_portrait(portrait: str) -> QImage:
    """A picture in base64, turned upright and cut square. Null if it cannot be decoded.

    A tall picture keeps its top, where the head is.
    """
    source = QBuffer()
    source.setData(QByteArray.fromBase64(portrait.encode()))
    reader = QImageReader(source)
    reader.setAutoTransform(True)
    image = reader.read()
    edge = min(image.width(), image.height())
    return image.copy((image.width() - edge) // 2, 0, edge, edge)


@lru_cache(maxsize=512)
def _face(portrait: str, pixels: int) -> QImage:
    face = square_portrait(portrait)
    fills = Qt.AspectRatioMode.KeepAspectRatioByExpanding
    smooth = Qt.TransformationMode.SmoothTransformation
    return face if face.isNull() else face.scaled(pixels, pixels, fills, smooth)


def paint_portrait(painter: QPainter, centre: QPointF, radius: float, portrait: str) -> bool:
    """Paint a portrait in a circle. Returns False if there is none that can be decoded."""
    density = painter.device().devicePixelRatioF()
    if not portrait or (face := _face(portrait, math.ceil(2 * radius * density))).isNull():
        return False
    brush, place = QBrush(face), QTransform.fromTranslate(centre.x() - radius, centre.y() - radius)
    brush.setTransform(place.scale(1 / density, 1 / density))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawEllipse(centre, radius, radius)
    return True
