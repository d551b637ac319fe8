"""The battlemap in play."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor, QPainter

from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.fog import paint_fog
from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import paint_shade
from tabletop.drawing.palette import WHITE, faded, pen
from tabletop.drawing.wash import paint_wash
from tabletop.geometry.plane import Point
from tabletop.geometry.vision import vision
from tabletop.systems.protocol.marks import Mark
from tabletop.ui.canvas import Canvas
from tabletop.ui.session import Session


class MapScene(Canvas):
    def __init__(self, session: Session, backdrop: Backdrop | None, parent: QObject) -> None:
        super().__init__(backdrop, parent)
        self.session = session
        self.shades_unseen = True
        self._viewer: Point | None = None
        session.changed.connect(self.refresh)
        session.playback.progressed.connect(self.refresh)
        session.drafted.connect(self.update)
        self.refresh()

    def refresh(self) -> None:
        match, position, draft = self.session.match, self.session.position, self.session.draft
        self._viewer = position[draft.figure].at if draft and self.shades_unseen else None
        also = self._viewer, position.sight, self.session.wash
        self.display(match.system, position, match.scenario.map, *also)

    def passing_marks(self) -> list[Mark]:
        return [*self.session.marks(), *self.tool_marks]

    def paint_ground(self, painter: QPainter, frame: Frame) -> None:
        super().paint_ground(painter, frame)
        if self.session.wash:
            paint_wash(painter, frame, self.session.wash)
        if sight := self.position.sight:
            paint_fog(painter, frame, self.position.terrain, sight)
        elif self._viewer:
            seen = self.position.terrain.remember(vision, self._viewer)
            paint_shade(painter, frame, self.battlemap.size, seen)

    def paint_under(self, painter: QPainter, frame: Frame) -> None:
        name = self.session.awaited
        for token in self.tokens:
            if token.name == name:
                colour = frame.colour(token.side)
                painter.setPen(pen(colour, 2.5))
                painter.setBrush(faded(WHITE, 0.75))
                painter.drawEllipse(frame.to(token.at), frame.radius + 8, frame.radius + 8)

    def paint_over(self, painter: QPainter, frame: Frame) -> None:
        if draft := self.session.draft:
            painter.setPen(pen(frame.colour(self.session.position[draft.figure].side), 2))
            painter.setBrush(QColor(WHITE))
            for handle in draft.handles:
                painter.drawEllipse(frame.to(handle), 4, 4)
