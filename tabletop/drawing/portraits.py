"""A figure's portrait as it is shown, wherever that is."""

from PySide6.QtCore import QBuffer, QByteArray
from PySide6.QtGui import QImage, QImageReader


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
