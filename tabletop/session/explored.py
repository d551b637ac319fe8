"""The map as one side knows it: the ground that it has explored, and the walls as last seen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import shapely

from tabletop.board.doors import hidden_doors, known_locks, locked_doors
from tabletop.board.position import AnyPosition, Explored
from tabletop.geometry.materials import Scenery
from tabletop.geometry.plane import Point
from tabletop.geometry.relief import FLAT, Relief
from tabletop.geometry.sight.exploring import Outline, Outlook, outlook, seen_parts
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Ground, Wall
from tabletop.memo import altered
from tabletop.session.disguise import as_it_looks, blended, in_keeping

BEHIND = 0.05
"""Yards by which the outline of a view may overshoot a wall."""


@dataclass(frozen=True)
class _SeenWall:
    wall: Wall
    """As it was when last in view."""
    cells: int
    parts: tuple[Wall, ...]
    is_disguised: bool


@dataclass(frozen=True)
class KnownMap:
    """Ground that has not been explored is taken to be open and level."""

    terrain: Terrain
    ground: tuple[Ground, ...] = ()
    numbers: Mapping[int, int] | None = None
    """The number in `terrain` of each wall that is known whole. None if they all are."""
    explored: Explored | None = None
    """None without fog."""
    side: str | None = None
    """Whose map it is. None for onlookers."""
    _walls: Mapping[int, _SeenWall] = field(default_factory=dict)
    _outlines: frozenset[Outline] = frozenset()
    _platforms: frozenset[int] = frozenset()
    _stairs: frozenset[int] = frozenset()
    _relief: Relief = FLAT
    """The true one, in which those are numbered."""
    _looked_at: object = None
    """All that the last look depended on."""

    @classmethod
    def blank(cls, position: AnyPosition, side: str | None = None) -> "KnownMap":
        return cls(position.rules.terrain(position.terrain.size, ()), (), {}, Explored(), side)

    @classmethod
    def whole(cls, position: AnyPosition, side: str | None = None) -> "KnownMap":
        """The map of a game without fog, in which only secret doors and locks are unknown."""
        terrain, numbers = position.terrain, None
        if position.secret_doors or position.known_locks or locked_doors(terrain):
            lore = hidden_doors(position, side), known_locks(position, side)
            terrain, numbers = terrain.remember(_disguised, *lore)
        return cls(terrain, position.ground, numbers)

    def seen_from(
        self,
        position: AnyPosition,
        eyes: tuple[Point, ...],
        passed: Iterable[Point] = (),
        carrier: str | None = None,
    ) -> "KnownMap":
        """After looking from where the side's figures stand, and from spots that they passed.

        `carrier` is the figure that passed them, if it took a lighted lamp along.
        """
        real, passed = position.terrain, tuple(passed)
        night = None if position.light == "lit" else position.lighting
        hidden, locks = hidden_doors(position, self.side), known_locks(position, self.side)
        looked_at = (real, night), (hidden, locks, position.ground), eyes
        if looked_at == self._looked_at and not passed:
            return self
        is_same_map = isinstance(self._looked_at, tuple) and self._looked_at[:2] == looked_at[:2]
        done = self._looked_at[2] if isinstance(self._looked_at, tuple) and is_same_map else ()
        looks = [
            (at, position.changed(carrier, at=at).lighting if night and carrier else night)
            for at in passed
        ]
        looks += [(at, night) for at in eyes]
        outlooks = [real.remember(outlook, at, light) for at, light in looks if at not in done]
        changed: dict[int, _SeenWall] = {}
        for number, cells in (pair for each in outlooks for pair in each.cells.items()):
            wall = as_it_looks(real.walls[number], number in hidden, number in locks)
            if is_disguised := wall.kind != real.walls[number].kind:
                wall = real.remember(in_keeping, wall)
            old = changed.get(number) or self._walls.get(number)
            cells |= old.cells if old else 0
            if not old or cells != old.cells or wall != old.wall:
                changed[number] = _SeenWall(wall, cells, seen_parts(wall, cells), is_disguised)
        pieces = dict.fromkeys(piece for each in outlooks for piece in each.ground)
        new = [piece for piece in pieces if piece not in self._outlines]
        now = tuple(piece for at in eyes for piece in real.remember(outlook, at, night).ground)
        known = altered(
            self,
            ground=self._zones(position, new if is_same_map else [*new, *now]),
            explored=Explored(now, (*(self.explored or Explored()).ever, *new)),
            _outlines=self._outlines.union(new),
            _looked_at=looked_at,
        )
        known = known._on_the_same_relief(position)._with_relief(position, outlooks)
        is_alike = (self.terrain.measures, self.terrain.hexes) == (real.measures, real.hexes)
        return known if is_alike and not changed else known._with_walls(position, changed)

    def under(self, position: AnyPosition, spots: Iterable[Point]) -> "KnownMap":
        """Knowing also what the figures at these spots stand on, however little of them shows."""
        relief = position.terrain.relief
        if relief.is_flat or self.explored is None:
            return self
        spots = tuple(spots)
        platforms = frozenset(n for n in map(relief.platform_at, spots) if n is not None)
        stairs = frozenset(
            number
            for number, flight in enumerate(relief.stairs)
            if any(flight.share(spot) is not None for spot in spots)
        )
        return self._with_relief(position, [Outlook((), {}, platforms, stairs)])

    def _on_the_same_relief(self, position: AnyPosition) -> "KnownMap":
        """Without the platforms that the referee has since changed or removed."""
        if (real := position.terrain.relief) is self._relief:
            return self
        known = self.terrain.relief
        kept = {n: each for n, each in enumerate(real.platforms) if each in known.platforms}
        terrain = self.terrain
        if len(kept) != len(known.platforms):
            relief = replace(known, platforms=tuple(kept.values()))
            terrain = position.rules.terrain(terrain.size, terrain.walls, relief)
        return altered(self, terrain=terrain, _platforms=frozenset(kept), _relief=real)

    def _with_relief(self, position: AnyPosition, outlooks: list[Outlook]) -> "KnownMap":
        """A platform is known whole at a glance, and so are stairs, with what they lead to."""
        real = position.terrain.relief
        stairs = self._stairs.union(*(each.stairs for each in outlooks))
        ends = (
            real.platform_at(end) for n in stairs - self._stairs for end in real.stairs[n].points
        )
        platforms = self._platforms.union(
            (n for n in ends if n is not None), *(each.platforms for each in outlooks)
        )
        if (platforms, stairs) == (self._platforms, self._stairs):
            return self
        relief = Relief(
            tuple(real.platforms[n] for n in sorted(platforms)),
            tuple(real.stairs[n] for n in sorted(stairs)),
        )
        terrain = position.rules.terrain(self.terrain.size, self.terrain.walls, relief)
        return altered(self, terrain=terrain, _platforms=platforms, _stairs=stairs)

    def _zones(self, position: AnyPosition, outlines: list[Outline]) -> tuple[Ground, ...]:
        """A zone is known whole once any of it has been in view."""
        if self.ground == position.ground:
            return self.ground
        shapes = [shapely.Polygon(outline) for outline in outlines if len(outline) > 2]
        return tuple(
            zone
            for zone in position.ground
            if zone in self.ground or shapely.intersects(shapely.Polygon(zone.points), shapes).any()
        )

    def _with_walls(self, position: AnyPosition, changed: dict[int, _SeenWall]) -> "KnownMap":
        seen, walls, numbers = {**self._walls, **changed}, list[Wall](), {}
        secret: list[int] = []
        for number in sorted(seen):
            if seen[number].is_disguised:
                secret += range(len(walls), len(walls) + len(seen[number].parts))
            if seen[number].parts[0] is seen[number].wall:
                numbers[number] = len(walls)
            walls += seen[number].parts
        if secret:
            walls, kept = blended(walls, secret)
            numbers = {number: kept[own] for number, own in numbers.items() if own in kept}
        terrain = position.rules.terrain(position.terrain.size, walls, self.terrain.relief)
        return altered(self, terrain=terrain, numbers=numbers, _walls=seen)


@lru_cache(maxsize=8)
def known_scenery(scenery: tuple[Scenery, ...], ever: tuple[Outline, ...]) -> tuple[Scenery, ...]:
    """The patches of which some has been in view. One that ends behind a wall has not."""
    seen = [shapely.Polygon(outline) for outline in ever if len(outline) > 2]
    inner = ((each, shapely.Polygon(each.points).buffer(-BEHIND)) for each in scenery)
    return tuple(each for each, shape in inner if shapely.intersects(shape, seen).any())


def _disguised(
    terrain: Terrain, hidden: frozenset[int], locks: frozenset[int]
) -> tuple[Terrain, Mapping[int, int] | None]:
    """The whole terrain as it looks to a side, and the side's own wall numbers if they differ."""
    looks = [as_it_looks(wall, n in hidden, n in locks) for n, wall in enumerate(terrain.walls)]
    secret = [n for n in hidden if looks[n].kind != terrain.walls[n].kind]
    for number in secret:
        looks[number] = in_keeping(terrain, looks[number])
    walls, numbers = blended(looks, secret)
    if tuple(walls) == terrain.walls:
        return terrain, None
    return terrain.with_walls(walls), numbers if secret else None
