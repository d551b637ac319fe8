"""A cache of images that is bounded in bytes, since a close-up's images are large."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any

from PySide6.QtGui import QImage

Painter = Callable[..., QImage]


def kept(most: int) -> Callable[[Painter], Painter]:
    """Keep a function's images by its arguments. Past `most` bytes, the longest unused go."""

    def keeping(paint: Painter) -> Painter:
        images, size = dict[Hashable, QImage](), 0

        @wraps(paint)
        def recall(*arguments: Any) -> QImage:
            nonlocal size
            if (image := images.pop(arguments, None)) is None:
                image = paint(*arguments)
                size += image.sizeInBytes()
                while size > most and images:
                    size -= images.pop(next(iter(images))).sizeInBytes()
            images[arguments] = image
            return image

        return recall

    return keeping
