"""The battlemap's graphics items. They show the session and hold nothing of the game."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QRectF
from PySide6.QtGui import QColor, QPainter, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QStyleOptionGraphicsItem, QWidget

from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import paint_ground, paint_scale, paint_shade
from tabletop.drawing.palette import WHITE, faded, pen
from tabletop.drawing.table import paint_table
from tabletop.drawing.tokens import Token, tokens
from tabletop.geometry.plane import Point
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.vision import vision
from tabletop.systems.marks import Mark, objective_marks
from tabletop.ui.session import Session
from tabletop.ui.theme import text_size

Painting = Callable[[QPainter, Frame], None]


class LayerItem(QGraphicsItem):
    """Covers the whole scene, and paints in pixels so that lines and labels keep their size."""

    def __init__(self, scene: "MapScene", painting: Painting) -> None:
        super().__init__()
        self._scene, self._painting = scene, painting

    def boundingRect(self) -> QRectF:
        return self._scene.sceneRect()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        self._scene.paint_in_pixels(painter, self._painting)


class MapScene(QGraphicsScene):
    """Its coordinates are yards."""

    def __init__(self, session: Session, backdrop: Backdrop | None, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self._backdrop = session, backdrop
        self.shades_unseen = True
        self.tool_marks: list[Mark] = []
        self.tokens: list[Token] = []
        self.label_boxes: list[QRectF] = []
        self._declared: list[Mark] = []
        self._ground: tuple[Terrain, Point | None] | None = None
        width, height = session.match.scenario.map.size
        margin = 2 * max(width, height)
        self.setSceneRect(-margin, -margin, width + 2 * margin, height + 2 * margin)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        for painting in (self._paint_halo, self._paint_table, self._paint_handles, paint_scale):
            self.addItem(LayerItem(self, painting))
        session.changed.connect(self.refresh)
        session.playback.progressed.connect(self.refresh)
        session.drafted.connect(self.update)
        self.refresh()

    def refresh(self) -> None:
        session = self.session
        position, system = session.position, session.match.system
        self.tokens = tokens(system, position)
        self._declared = [*objective_marks(position.objectives), *system.marks(position)]
        self._names = [token.label() for token in reversed(self.tokens)]
        viewer = position[session.draft.figure].at if session.draft and self.shades_unseen else None
        if self._ground != (ground := (position.terrain, viewer)):
            self._ground = ground
            self.invalidate(self.sceneRect(), QGraphicsScene.SceneLayer.BackgroundLayer)
        self.update()

    def frame(self, transform: QTransform) -> Frame:
        viewport, position = self.views()[0].viewport(), self.session.match.position
        return Frame(
            transform.m11(),
            (transform.dx(), transform.dy()),
            (viewport.width(), viewport.height()),
            position.sides,
            position.terrain.measures.radius,
            text_size(),
            viewport.devicePixelRatioF(),
        )

    def paint_in_pixels(self, painter: QPainter, painting: Painting) -> None:
        frame = self.frame(painter.worldTransform())
        painter.save()
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painting(painter, frame)
        painter.restore()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        self.paint_in_pixels(painter, self._paint_ground)

    def _paint_ground(self, painter: QPainter, frame: Frame) -> None:
        assert self._ground is not None
        (terrain, viewer), battlemap = self._ground, self.session.match.scenario.map
        painter.fillRect(frame.rect, self.views()[0].palette().window())
        paint_ground(painter, frame, battlemap, terrain, self._backdrop)
        if viewer:
            paint_shade(painter, frame, battlemap.size, terrain.remember(vision, viewer))

    def _paint_halo(self, painter: QPainter, frame: Frame) -> None:
        question = self.session.question
        name = question.who if question else self.session.turn.who
        for token in self.tokens:
            if token.name == name:
                colour = frame.colour(token.side)
                painter.setPen(pen(colour, 2.5))
                painter.setBrush(faded(WHITE, 0.75))
                painter.drawEllipse(frame.to(token.at), frame.radius + 8, frame.radius + 8)

    def _paint_table(self, painter: QPainter, frame: Frame) -> None:
        marks = [*self._declared, *self.session.marks(), *self.tool_marks]
        self.label_boxes = paint_table(painter, frame, self.tokens, self._names, marks)

    def _paint_handles(self, painter: QPainter, frame: Frame) -> None:
        if draft := self.session.draft:
            painter.setPen(pen(frame.colour(self.session.position[draft.figure].side), 2))
            painter.setBrush(QColor(WHITE))
            for handle in draft.handles:
                painter.drawEllipse(frame.to(handle), 4, 4)
