"""A map's walls, indexed for the questions that sight and movement ask of them."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop.geometry.hexes import Hexes
from tabletop.geometry.measures import Measures
from tabletop.geometry.plane import TOLERANCE, Point, distance_to, heading, reaches
from tabletop.geometry.relief import FLAT, Footing, Relief
from tabletop.geometry.smoke import Smoke
from tabletop.geometry.walls import Wall, lines_of
from tabletop.memo import MISSING, Memo

T = TypeVar("T")
MEMO_SIZE = 40_000
FEW = 40
SCANNED = 300
"""Up to this many panes, looking at each is quicker than asking the tree."""


class Pane(NamedTuple):
    """An upright rectangle: one segment of a wall, or a figure seen from the front."""

    a: Point
    b: Point
    bottom: float
    top: float
    wall: int = -1
    """Its number, for `Terrain.obstacle`."""
    ground: float = 0.0
    """The level under it."""

    @property
    def is_grounded(self) -> bool:
        """Whether nothing can be seen under it."""
        return self.bottom <= self.ground


class PaneIndex:
    def __init__(self, panes: list[Pane]) -> None:
        self.panes = panes
        self.ends = np.array([(*p.a, *p.b) for p in panes], float).reshape(-1, 4)
        """A row for each pane: the x and y of one end, and of the other."""
        self.tree = shapely.STRtree(np.asarray(shapely.linestrings(self.ends.reshape(-1, 2, 2))))

    def touching(self, shape: BaseGeometry) -> list[Pane]:
        return [self.panes[i] for i in self.tree.query(shape, "intersects").tolist()]

    def around(self, corners: Sequence[Point]) -> list[Pane]:
        """The panes that touch a thin shape, and perhaps a few that do not, in the tree's order.

        The shape runs from its first corner towards its last.
        """
        xs, ys = zip(*corners, strict=True)
        x0, y0 = min(xs) - TOLERANCE, min(ys) - TOLERANCE
        x1, y1 = max(xs) + TOLERANCE, max(ys) + TOLERANCE
        if len(self.panes) <= SCANNED:
            return [
                pane
                for (left, top, right, bottom), pane in self._boxes
                if left <= x1 and right >= x0 and top <= y1 and bottom >= y0
            ]
        numbers = self.tree.query(shapely.box(x0, y0, x1, y1))
        # Sifting them costs more than the caller pays to dismiss a few dozen panes.
        if len(numbers) > FEW:
            dx, dy = heading(corners[0], corners[-1])
            sides = [y * dx - x * dy for x, y in corners]
            ax, ay, bx, by = self.ends.take(numbers, axis=0).T
            a, b = ay * dx - ax * dy, by * dx - bx * dy
            low, high = min(sides) - TOLERANCE, max(sides) + TOLERANCE
            numbers = numbers[(np.maximum(a, b) >= low) & (np.minimum(a, b) <= high)]
        return [self.panes[i] for i in numbers.tolist()]

    @cached_property
    def _boxes(self) -> list[tuple[list[float], Pane]]:
        if not self.panes:
            return []
        lines = self.tree.geometries
        order = self.tree.query(shapely.box(*shapely.total_bounds(lines))).tolist()
        bounds = shapely.bounds(lines).tolist()
        return [(bounds[i], self.panes[i]) for i in order]

    def near(self, shape: BaseGeometry, distance: float) -> list[Pane]:
        return [self.panes[i] for i in self.tree.query(shape, "dwithin", distance).tolist()]


class Terrain:
    """A map's size and walls, with spatial indexes and cached answers.

    It never changes, so the answers stay true. Opening a door makes another Terrain.
    """

    def __init__(
        self,
        size: Point,
        walls: Sequence[Wall],
        measures: Measures,
        hexes: Hexes | None = None,
        relief: Relief = FLAT,
        smoke: Sequence[Smoke] = (),
    ) -> None:
        self.size = size
        self.walls = tuple(walls)
        self.measures = measures
        self.hexes = hexes
        """The grid on whose centres figures stand, if there is one."""
        self.relief = relief
        self.smoke = tuple(smoke)
        self._memo = Memo(MEMO_SIZE)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the constructor's arguments. Another process works out its own answers."""
        return Terrain, (self.size, self.walls, self.measures, self.hexes, self.relief, self.smoke)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        """Tell pydantic to write and read a Terrain as the list of its constructor's arguments."""
        from pydantic_core import core_schema

        parts = handler.generate_schema(
            tuple[Point, tuple[Wall, ...], Measures, Hexes | None, Relief, tuple[Smoke, ...]]
        )
        writing = core_schema.plain_serializer_function_ser_schema(
            lambda terrain: terrain.__reduce__()[1], return_schema=parts
        )
        return core_schema.no_info_after_validator_function(
            lambda made_from: cls(*made_from), parts, serialization=writing
        )

    def is_like(self, other: "Terrain") -> bool:
        """Whether the two are made of the same things."""
        return self is other or self.__reduce__() == other.__reduce__()

    def remember(self, question: Callable[..., T], *arguments: Hashable) -> T:
        """`question(self, *arguments)`, worked out once."""
        answer: T = self._memo.get(key := (question, arguments), MISSING)
        return self._memo.keep(key, question(self, *arguments)) if answer is MISSING else answer

    def changed(self, number: int, wall: Wall) -> "Terrain":
        """With a wall in place of another, or added if its number is the next."""
        return self.remember(Terrain._with, number, wall)

    def _with(self, number: int, wall: Wall) -> "Terrain":
        walls = [*self.walls[:number], wall, *self.walls[number + 1 :]]
        return self.with_walls(walls)

    def with_walls(self, walls: Sequence[Wall]) -> "Terrain":
        """The same ground with other walls on it."""
        return Terrain(self.size, walls, self.measures, self.hexes, self.relief, self.smoke)

    def with_smoke(self, smoke: tuple[Smoke, ...]) -> "Terrain":
        """The same ground and walls under other smoke."""
        return self if smoke == self.smoke else self.remember(Terrain._under, smoke)

    def _under(self, smoke: tuple[Smoke, ...]) -> "Terrain":
        return Terrain(self.size, self.walls, self.measures, self.hexes, self.relief, smoke)

    def smoke_over(self, point: Point) -> int | None:
        """The number, for `obstacle`, of a cloud that a point is in."""
        for number, cloud in enumerate(self.smoke):
            if cloud.holds(point):
                return self._first_smoke + number
        return None

    @property
    def _first_smoke(self) -> int:
        return len(self.walls) + len(self.relief.platforms)

    @cached_property
    def screens(self) -> PaneIndex:
        """The index of the panes that block sight, the edges of platforms among them."""
        panes = [
            Pane(a, b, low, high, len(self.walls) + platform, low)
            for a, b, low, high, platform in self.relief.edges
        ]
        for number, wall in enumerate(self.walls):
            if wall.open or wall.blocks == "movement":
                continue
            bands = [(wall.bottom, wall.top)]
            if wall.kind == "window":
                bands = [(wall.bottom, self.solid_top(wall)), (self.measures.lintel, wall.top)]
            for bottom, top in bands:
                if top > bottom:
                    panes += self._band_panes(number, bottom, top)
        for number, cloud in enumerate(self.smoke, self._first_smoke):
            low = min([0.0, *(platform.height for platform in self.relief.platforms)])
            panes += [Pane(a, b, low, math.inf, number, low) for a, b in cloud.wall.segments()]
        return PaneIndex(panes)

    def _band_panes(self, number: int, bottom: float, top: float) -> list[Pane]:
        """The panes of a wall between two heights, which are measured from what it stands on."""
        wall = self.walls[number]
        # Cutting every wall into footings would double the time to index a flat map.
        if self.relief.is_flat:
            return [Pane(a, b, bottom, top, number) for a, b in wall.segments()]
        return [
            Pane(a, b, level + bottom if bottom > 0 else ground, level + top, number, ground)
            for a, b, level, ground in self.footings(wall)
        ]

    def footings(self, wall: Wall) -> list[Footing]:
        """The stretches of a wall that rise above the ground, each with its level.

        A full wall along or under a raised platform ends at its top, so it has none there.
        """
        found = (each for a, b in wall.segments() for each in self.relief.footings(a, b))
        return [each for each in found if wall.height is not None or each.level <= 0]

    def obstacle(self, number: int) -> Wall:
        """The wall that a pane is part of. Platforms, then smoke, follow the walls in number."""
        if number < len(self.walls):
            return self.walls[number]
        if number >= self._first_smoke:
            return self.smoke[number - self._first_smoke].wall
        platform = self.relief.platforms[number - len(self.walls)]
        return Wall(platform.points, height=platform.height, name=platform.label)

    @cached_property
    def barriers(self) -> PaneIndex:
        """The index of the panes that block movement."""
        return PaneIndex(
            [
                Pane(a, b, wall.bottom, wall.top, number)
                for number, wall in enumerate(self.walls)
                if self.bars_the_way(wall)
                for a, b in wall.segments()
            ]
        )

    @cached_property
    def _outlines(self) -> shapely.STRtree:
        return shapely.STRtree(lines_of(wall.points for wall in self.walls))

    @cached_property
    def _solids(self) -> tuple[list[int], shapely.STRtree]:
        numbers = [
            number
            for number, wall in enumerate(self.walls)
            if wall.kind == "solid" and self.bars_the_way(wall)
        ]
        return numbers, shapely.STRtree([shapely.Polygon(self.walls[n].points) for n in numbers])

    def solids(self, shape: BaseGeometry) -> dict[int, BaseGeometry]:
        """The footprints, by wall number, of the solids that a shape touches."""
        numbers, tree = self._solids
        return {numbers[i]: tree.geometries[i] for i in tree.query(shape, "intersects").tolist()}

    def solid_top(self, wall: Wall) -> float:
        """The height that has to be climbed: for a window, its sill."""
        return min(wall.top, self.measures.sill) if wall.kind == "window" else wall.top

    def bars_the_way(self, wall: Wall) -> bool:
        overhead = reaches(wall.bottom, self.measures.stances["standing"].height)
        return not (wall.open or overhead or wall.blocks == "sight")

    def is_climbable(self, wall: Wall) -> bool:
        return wall.kind != "door" and reaches(self.measures.climb_height, self.solid_top(wall))

    def holds(self, point: Point) -> bool:
        """Whether the point is on the map."""
        (x, y), (width, height) = point, self.size
        return -TOLERANCE <= x <= width + TOLERANCE and -TOLERANCE <= y <= height + TOLERANCE

    def clamped(self, point: Point) -> Point:
        """The nearest point that is on the map."""
        return min(self.size[0], max(0.0, point[0])), min(self.size[1], max(0.0, point[1]))

    def distance(self, point: Point, wall: int) -> float:
        return min(distance_to(point, a, b) for a, b in self.walls[wall].segments())

    def nearest_wall(self, point: Point, within: float, kind: str | None = None) -> int | None:
        """The number of the wall nearest to a point, or of the solid that it is in."""
        near = self._outlines.query(shapely.Point(point), "dwithin", within + 1).tolist()
        there = (n for n in near if not self.walls[n].is_gone)
        numbers = [n for n in there if kind in (None, self.walls[n].kind)]
        distance, number = min(
            ((self.distance(point, n), n) for n in numbers), default=(math.inf, None)
        )
        if reaches(within, distance):
            return number
        return None if kind else next(iter(self.solids(shapely.Point(point))), None)
