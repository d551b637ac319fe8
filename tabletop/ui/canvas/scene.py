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
from tabletop.drawing.ground import is_modelled, paint_ground, paint_scale, paint_ways
from tabletop.drawing.heights import paint_heights
from tabletop.drawing.labels import Label
from tabletop.drawing.light import paint_light
from tabletop.drawing.painted.smoke import paint_smoke
from tabletop.drawing.painted.walls import paint_swinging
from tabletop.drawing.palette import Colours, colours_of
from tabletop.drawing.relief import paint_level_labels
from tabletop.drawing.stills import Painting, Patchwork, Still
from tabletop.drawing.table import paint_table
from tabletop.drawing.tokens import Token, tokens
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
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
from tabletop.ui.canvas.swings import Swings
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
        self.least_text = 0
        """The least height of a label's letters in pixels, whatever the size of other text."""
        self.tool_marks: list[Mark] = []
        self.tokens: list[Token] = []
        self.label_boxes: list[QRectF] = []
        self._names: list[Label] = []
        self._marks: list[Mark] = []
        self._ground: object = None
        self._terrain: tuple[object, Still] | None = None
        """The terrain as it was last painted, after all that the painting depended on."""
        self.moving: Patchwork | None = None
        """What is shown in place of the layers while the view is being panned or zoomed."""
        self.swings = Swings(self)
        self.swings.moved.connect(self._redraw_ground)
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
        self.moving = None
        self._names = [token.label() for token in reversed(figures)]
        self._marks = [
            *smoke_marks(position.terrain.smoke),
            *objective_marks(position),
            *event_marks(position),
            *marks,
        ]
        self._marks += _door_and_note_marks(position)
        shown = {token.name for token in figures}
        for lost in (figure for figure in position.last_seen.values() if figure.name not in shown):
            words = f"{lost.name}, {'last seen' if lost.status == 'up' else lost.status}"
            self._marks += [Ghost(lost.at, lost.side), Tag(lost.at, words, is_caption=True)]
        carried = [(f.at, f.lamp_on, f.withdrawn) for f in position.figures.values() if f.lamp]
        light = position.lighting, position.lamps, carried
        if self._ground != (
            ground := (
                position.terrain,
                position.ground,
                position.explored,
                light,
                battlemap,
                *also,
            )
        ):
            self._ground, (width, height) = ground, battlemap.size
            margin = 2 * max(width, height)
            self.setSceneRect(-margin, -margin, width + 2 * margin, height + 2 * margin)
            self._redraw_ground()
        self.update()

    def _redraw_ground(self) -> None:
        self.invalidate(self.sceneRect(), QGraphicsScene.SceneLayer.BackgroundLayer)

    def start_moving(self, frame: Frame) -> None:
        """Keep what this frame shows, to slide and scale it until `moving` is cleared."""
        if self.moving is None:
            self.moving = Patchwork(Still.of(self._paint_all, frame), self._paint_patch)

    def _paint_all(self, painter: QPainter, frame: Frame) -> None:
        for painting in (
            self._paint_background,
            self.paint_under,
            self._paint_table,
            self.paint_over,
        ):
            painter.save()
            painting(painter, frame)
            painter.restore()

    def _paint_patch(self, painter: QPainter, frame: Frame) -> None:
        """Paint a part of the view without its labels, which can only be placed all together."""
        self._paint_terrain(painter, frame)
        self.paint_over_terrain(painter, frame)
        marks = [mark for mark in self._all_marks(frame) if not isinstance(mark, Tag)]
        paint_table(painter, frame, self.tokens, [], marks, self.position.terrain)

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
            max(text_size(), self.least_text),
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
        self.paint_in_pixels(painter, self._paint_background)

    def _paint_background(self, painter: QPainter, frame: Frame) -> None:
        surround = self.views()[0].palette().window().color()
        # By value, since every edit of a scenario makes a new Terrain.
        terrain = self.position.terrain
        ground = terrain.size, terrain.walls, terrain.measures, terrain.hexes, terrain.relief
        setting = self.position.ground, self.battlemap, self.backdrop, self._swinging(frame)
        subject = frame, ground, setting, surround
        if self._terrain is None or self._terrain[0] != subject:
            self._terrain = subject, Still.of(self._paint_terrain, frame)
        painter.drawImage(0, 0, self._terrain[1].image)
        self.paint_over_terrain(painter, frame)

    def paint_over_terrain(self, painter: QPainter, frame: Frame) -> None:
        """Paint what changes more often than the walls do: light, shading, fog and smoke."""
        terrain = self.position.terrain
        for door in self._swinging(frame):
            paint_swinging(painter, frame, door, self.swings.ajar(door))
        paint_light(painter, frame, self.position)
        if self.position.light != "lit" and self._is_all_painted(frame):
            paint_ways(painter, frame, self._at_rest(frame))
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
        paint_ground(painter, frame, known, self._at_rest(frame), self.backdrop)

    def _is_all_painted(self, frame: Frame) -> bool:
        return is_modelled(frame) and not self.backdrop

    def _at_rest(self, frame: Frame) -> Terrain:
        """The terrain without the doors that are swinging."""
        terrain, doors = self.position.terrain, self._swinging(frame)
        return terrain.remember(_without, doors) if doors else terrain

    def _swinging(self, frame: Frame) -> tuple[Wall, ...]:
        return self.swings.doors if self._is_all_painted(frame) else ()

    def paint_on_ground(self, painter: QPainter, frame: Frame) -> None:
        """Paint whatever lies between the ground and the fog."""

    def paint_under(self, painter: QPainter, frame: Frame) -> None: ...

    def paint_over(self, painter: QPainter, frame: Frame) -> None: ...

    def _all_marks(self, frame: Frame) -> list[Mark]:
        marks = [*self._marks, *self.passing_marks()]
        if frame.painted:
            return [m for m in marks if not (isinstance(m, Zone) and m.style == "smoke")]
        return marks

    def _paint_table(self, painter: QPainter, frame: Frame) -> None:
        marks = self._all_marks(frame)
        self.label_boxes = paint_table(
            painter, frame, self.tokens, self._names, marks, self.position.terrain
        )


def _without(terrain: Terrain, walls: tuple[Wall, ...]) -> Terrain:
    return terrain.with_walls([wall for wall in terrain.walls if wall not in walls])


def _door_and_note_marks(position: AnyPosition) -> Iterator[Mark]:
    """Labels for locked and secret doors, and for notes. A side's position has only its share."""
    locks, walls = locked_doors(position.terrain), position.terrain.walls
    for number in sorted(locks | position.secret_doors):
        words = ["secret"] * (number in position.secret_doors) + ["locked"] * (number in locks)
        caption = ", ".join(filter(None, [walls[number].name, *words]))
        yield Tag(walls[number].middle, caption, is_caption=True)
    for at, text in position.notes:
        yield Tag(at, text if len(text) <= NOTE_SHOWN else f"{text[:NOTE_SHOWN]}…")
