"""The battlemap in play."""

from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor, QPainter

from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import paint_shade
from tabletop.drawing.heatmap import paint_heatmap
from tabletop.drawing.palette import WHITE, faded, pen
from tabletop.drawing.tokens import token_of, tokens
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.visible_area import vision
from tabletop.systems.protocol.marks import Mark
from tabletop.ui.canvas.scene import Canvas
from tabletop.ui.models.view_model import ViewModel


class MapScene(Canvas):
    def __init__(self, model: ViewModel, backdrop: Backdrop | None, parent: QObject) -> None:
        super().__init__(backdrop, parent)
        self.model = model
        self.shades_unseen = True
        self._viewer: Point | None = None
        model.changed.connect(self.refresh)
        model.playback.progressed.connect(self._move_on)
        model.drafted.connect(self.update)
        self.refresh()

    def refresh(self) -> None:
        model = self.model
        position, draft, self.colours = model.position, model.draft, model.colours
        is_shaded = self.shades_unseen and not position.explored
        self._viewer = position[draft.figure].at if draft and is_shaded else None
        self.swings.follow(model.viewer, position.terrain, model.playback.speed)
        figures = tokens(model.system, position, model.seen_by_players)
        marks = model.system.presenter.marks(position)
        self.arrange(position, model.view.map, figures, marks, self._viewer, model.heatmap)

    def _move_on(self) -> None:
        """Redraw between two steps of a playback, remaking only the figure that is moving."""
        system, position = self.model.system, self.model.position
        if position is self.position:
            self.update()
            return
        figures = [
            token
            if position[token.name].at == token.at
            else replace(token_of(system, position, token.name), is_seen=token.is_seen)
            for token in self.tokens
            if token.name in position.figures
        ]
        marks = system.presenter.marks(position)
        self.arrange(position, self.battlemap, figures, marks, self._viewer, self.model.heatmap)

    def passing_marks(self) -> list[Mark]:
        return [*self.model.marks(), *self.tool_marks]

    def paint_on_ground(self, painter: QPainter, frame: Frame) -> None:
        if self.model.heatmap:
            paint_heatmap(painter, frame, self.model.heatmap)
        if self._viewer:
            seen = self.position.terrain.remember(vision, self._viewer)
            paint_shade(painter, frame, self.battlemap.size, seen)

    def paint_under(self, painter: QPainter, frame: Frame) -> None:
        name = self.model.awaited
        for token in self.tokens:
            if token.name == name:
                colour = frame.colour(token.side)
                painter.setPen(pen(colour, 2.5))
                painter.setBrush(faded(WHITE, 0.55 if frame.painted else 0.75))
                radius = frame.radius * token.model.scale * (1.15 if frame.painted else 1) + 8
                painter.drawEllipse(frame.to(token.at), radius, radius)

    def paint_over(self, painter: QPainter, frame: Frame) -> None:
        if draft := self.model.draft:
            painter.setPen(pen(frame.colour(self.model.position[draft.figure].side), 2))
            painter.setBrush(QColor(WHITE))
            for handle in draft.handles:
                painter.drawEllipse(frame.to(handle), 4, 4)
