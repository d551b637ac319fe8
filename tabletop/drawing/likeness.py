"""A figure away from the map: on its card, on its sheet and in the editor."""

from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage

from tabletop.board.position import AnyPosition
from tabletop.drawing.frame import Frame
from tabletop.drawing.labels import canvas
from tabletop.drawing.miniatures.model import model_of
from tabletop.drawing.palette import Colours
from tabletop.drawing.portraits import paint_portrait
from tabletop.drawing.sprites import sprite
from tabletop.drawing.tokens import Token
from tabletop.systems.protocol.system import AnySystem


def miniature(
    system: AnySystem, position: AnyPosition, name: str, colours: Colours, size: int, density: float
) -> QImage:
    """A figure's miniature in a square of so many pixels, facing its top right corner."""
    figure = position[name]
    model = replace(model_of(figure, system.presenter.outfit(position, name)), scale=1)
    portrait = figure.portrait if figure.look.portrait_on_base else ""
    at = figure.side, (0.0, 0.0), -40, figure.stance, figure.condition
    token = Token(name, *at, 0, (0, 0), portrait=portrait, model=model)
    frame = Frame(size / 2.9, (0, 0), (size, size), colours, 1, 0, density, painted=True)
    whole = sprite(frame, token, frame.radius)
    image, painter = canvas(size, size, density)
    half = whole.deviceIndependentSize().width() / 2
    painter.drawImage(round(size * 0.44 - half), round(size * 0.54 - half), whole)
    painter.end()
    return image


def likeness(
    system: AnySystem, position: AnyPosition, name: str, colours: Colours, size: int, density: float
) -> QImage:
    """A figure's portrait or, if it has none, its miniature."""
    image, painter = canvas(size, size, density)
    has_one = paint_portrait(painter, QPointF(size, size) / 2, size * 0.46, position[name].portrait)
    painter.end()
    return image if has_one else miniature(system, position, name, colours, size, density)
