"""The scene that both play and the editor draw on. Its items hold nothing of the game."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from PySide6.QtCore import QObject, QRectF
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QStyleOptionGraphicsItem, QWidget

from tabletop.board.doors import locked_doors
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Battlemap
from tabletop.drawing.backdrop import Backdrop
from tabletop.drawing.fog import paint_fog
from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import paint_ground, paint_scale
from tabletop.drawing.heights import paint_heights
from tabletop.drawing.labels import Label
from tabletop.drawing.light import paint_light
from tabletop.drawing.painted.smoke import paint_smoke
from tabletop.drawing.palette import Colours, colours_of
from tabletop.drawing.relief import paint_level_labels
from tabletop.drawing.table import paint_table
from tabletop.drawing.tiles import Painting, Tiles
from tabletop.drawing.tokens import Token, tokens
from tabletop.systems.protocol.marks import (
    Ghost,
    Mark,
    Tag,
    Zone,
    event_marks,
    objective_marks,
    smoke_marks,
)
from tabletop.systems.protocol.system import AnySystem
from tabletop.ui.common.theme import is_painted, text_size

NOTE_SHOWN = 24
"""The letters of a note that are written on the map. Pointing at it shows the rest."""


class LayerItem(QGraphicsItem):
    """A layer that covers the scene. It paints in pixels, so lines and labels keep their size."""

    def __init__(self, scene: "Canvas", painting: Painting) -> None:
        super().__init__()
        self._scene, self._painting = scene, painting

    def boundingRect(self) -> QRectF:
        return self._scene.sceneRect()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        self._scene.paint_in_pixels(painter, self._painting)


class Canvas(QGraphicsScene):
    """A scene of the ground, the figures and their marks. Its coordinates are yards."""

    position: AnyPosition
    battlemap: Battlemap

    def __init__(self, backdrop: Backdrop | None, parent: QObject) -> None:
        super().__init__(parent)
        self.backdrop = backdrop
        self.colours: Colours = ()
        """The sides' colours, in place of those that the position would give them."""
        self.tool_marks: list[Mark] = []
        self.tokens: list[Token] = []
        self.label_boxes: list[QRectF] = []
        self._names: list[Label] = []
        self._marks: list[Mark] = []
        self._ground: object = None
        self._tiles = Tiles()
        # Without one, the scene and its layers would ask each other for their size for ever.
        self.setSceneRect(0, 0, 1, 1)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        for painting in (self.paint_under, self._paint_table, self.paint_over, paint_scale):
            self.addItem(LayerItem(self, painting))

    def display(
        self, system: AnySystem, position: AnyPosition, battlemap: Battlemap, *also: object
    ) -> None:
        """Show a position. `also` is whatever else the ground's painting depends on."""
        self.arrange(
            position, battlemap, tokens(system, position), system.presenter.marks(position), *also
        )

    def arrange(
        self,
        position: AnyPosition,
        battlemap: Battlemap,
        figures: list[Token],
        marks: Iterable[Mark],
        *also: object,
    ) -> None:
        """Show these figures and marks on a position's ground."""
        self.position, self.battlemap, self.tokens = position, battlemap, figures
        self._names = [token.label() for token in reversed(figures)]
        self._marks = [
            *smoke_marks(position.terrain.smoke),
            *objective_marks(position.objectives),
            *event_marks(position),
            *marks,
        ]
        self._marks += _door_and_note_marks(position)
        shown = {token.name for token in figures}
        for lost in (figure for figure in position.last_seen.values() if figure.name not in shown):
            self._marks += [Ghost(lost.at, lost.side), Tag(lost.at, f"{lost.name}, last seen")]
        carried = [(f.at, f.lamp_on, f.withdrawn) for f in position.figures.values() if f.lamp]
        light = position.lighting, position.lamps, carried
        if self._ground != (
            ground := (position.terrain, position.ground, position.explored, light, *also)
        ):
            self._ground, (width, height) = ground, battlemap.size
            margin = 2 * max(width, height)
            self.setSceneRect(-margin, -margin, width + 2 * margin, height + 2 * margin)
            self.invalidate(self.sceneRect(), QGraphicsScene.SceneLayer.BackgroundLayer)
        self.update()

    def passing_marks(self) -> list[Mark]:
        return self.tool_marks

    def frame(self, transform: QTransform) -> Frame:
        viewport, position = self.views()[0].viewport(), self.position
        return Frame(
            transform.m11(),
            (transform.dx(), transform.dy()),
            (viewport.width(), viewport.height()),
            self.colours or position.remember(colours_of),
            position.terrain.measures.radius,
            text_size(),
            viewport.devicePixelRatioF(),
            painted=is_painted(),
        )

    def paint_in_pixels(self, painter: QPainter, painting: Painting) -> None:
        frame = self.frame(painter.worldTransform())
        painter.save()
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painting(painter, frame)
        painter.restore()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        self.paint_in_pixels(painter, self.paint_ground)

    def paint_ground(self, painter: QPainter, frame: Frame) -> None:
        surround = self.views()[0].palette().window()
        # By value, since every edit of a scenario makes a new Terrain.
        terrain = self.position.terrain
        ground = terrain.size, terrain.walls, terrain.measures, terrain.hexes, self.position.ground
        subject = ground, terrain.relief, self.battlemap, self.backdrop, surround.color()
        self._tiles.paint(painter, frame, self._paint_terrain, subject)
        paint_light(painter, frame, self.position)
        self.paint_on_ground(painter, frame)
        if explored := self.position.explored:
            paint_fog(painter, frame, terrain.size, explored)
        if frame.painted:
            # Over the fog, since smoke hides the ground under it and is itself in plain view.
            paint_smoke(painter, frame, terrain.smoke, self.position.light != "lit")
        if explored or self.position.light != "lit":
            # Once more, since night would dim them, and fog would cut "+4.5 yd" to "+4".
            paint_heights(painter, frame, terrain)
            paint_level_labels(painter, frame, terrain)

    def _paint_terrain(self, painter: QPainter, frame: Frame) -> None:
        painter.fillRect(frame.rect, self.views()[0].palette().window())
        known = replace(self.battlemap, ground=self.position.ground)
        paint_ground(painter, frame, known, self.position.terrain, self.backdrop)

    def paint_on_ground(self, painter: QPainter, frame: Frame) -> None:
        """Paint whatever lies between the ground and the fog."""

    def paint_under(self, painter: QPainter, frame: Frame) -> None: ...

    def paint_over(self, painter: QPainter, frame: Frame) -> None: ...

    def _paint_table(self, painter: QPainter, frame: Frame) -> None:
        marks = [*self._marks, *self.passing_marks()]
        if frame.painted:
            marks = [m for m in marks if not (isinstance(m, Zone) and m.style == "smoke")]
        self.label_boxes = paint_table(
            painter, frame, self.tokens, self._names, marks, self.position.terrain
        )


def _door_and_note_marks(position: AnyPosition) -> Iterator[Mark]:
    """Labels for locked and secret doors, and for notes. A side's position has only its share."""
    locks, walls = locked_doors(position.terrain), position.terrain.walls
    for number in sorted(locks | position.secret_doors):
        words = ["secret"] * (number in position.secret_doors) + ["locked"] * (number in locks)
        yield Tag(walls[number].middle, ", ".join(filter(None, [walls[number].name, *words])))
    for at, text in position.notes:
        yield Tag(at, text if len(text) <= NOTE_SHOWN else f"{text[:NOTE_SHOWN]}…")
