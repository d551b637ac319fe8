"""All that one side knows after some of the game: what it sees now, and what it remembers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tabletop.board.facts import Moved, Surveyed
from tabletop.board.knowledge import Sightings, Viewer, as_known, witness
from tabletop.board.lighting import lamps_seen
from tabletop.board.position import AnyPosition
from tabletop.board.smoke import smoke_seen
from tabletop.engine.facts import Fact
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.plane import Point
from tabletop.memo import altered
from tabletop.secrecy import Acquaintance
from tabletop.session.explored import KnownMap

GLANCE = 0.5
"""Yards between the looks taken at a moving enemy."""
STRIDE = 2.0
"""Yards between the places from which a moving friend explores."""


@dataclass(frozen=True)
class Memory:
    sightings: Sightings
    map: KnownMap
    knows: Acquaintance
    position: AnyPosition
    """As the side knows it."""
    lamps: Mapping[int, Lamp] = field(default_factory=dict)
    """In fog, the fixed lamps that it has seen, by their true numbers."""

    @classmethod
    def at_first(cls, viewer: Viewer, opening: AnyPosition, explores: bool) -> "Memory":
        """A side that `explores` knows only the walls that it has seen."""
        ground = (
            KnownMap.blank(opening, viewer.side)
            if explores
            else KnownMap.whole(opening, viewer.side)
        )
        nobody = Acquaintance(viewer.side, {}, ())
        return cls(Sightings(viewer), ground, nobody, as_known(opening, nobody)).after(opening)

    def after(self, now: AnyPosition, fact: Fact[Any] | None = None) -> "Memory":
        """What the side knows once a fact has led to a new true position."""
        if now is self.sightings.position and not isinstance(fact, Surveyed):
            return self
        sightings, old = self.sightings.after(now), self.position
        ours = now.friends(self.knows.side)
        ground, lamps = KnownMap.whole(now, self.knows.side), self.lamps
        smoke = now.terrain.smoke
        if self.map.explored:
            eyes = tuple(figure.at for figure in ours)
            carrier = fact.who if isinstance(fact, Moved) and now[fact.who].shines else None
            ground = self.map.seen_from(now, eyes, passed := self._passed(now, fact), carrier)
            lamps = lamps_seen(now, [*eyes, *passed], lamps)
            smoke = smoke_seen(now, [*eyes, *passed], old.terrain.smoke if old.explored else ())
        knows = altered(sightings.acquaintance(self.knows.sides), walls=ground.numbers)
        ground = ground.under(now, (now[name].at for name in knows.figures))
        figures = self._figures(now, knows)
        lost = {**old.last_seen, **old.figures} if sightings.viewer.needs_sight(now) else {}
        if lost and isinstance(fact, Moved) and fact.who not in figures:
            lost |= _glimpse(now, fact, ours, knows)
        last_seen = {name: figure for name, figure in lost.items() if name not in figures}
        met = dict.fromkeys([*knows.sides, *(figure.own_side for figure in last_seen.values())])
        knows = altered(knows, sides=tuple(met))
        position = as_known(
            now,
            knows,
            figures=figures,
            last_seen=last_seen,
            terrain=ground.terrain.with_smoke(smoke),
            ground=ground.ground,
            explored=ground.explored,
            lamps=tuple(lamps.values()) if ground.explored else now.lamps,
        )
        return Memory(sightings, ground, knows, position, lamps)

    def _passed(self, now: AnyPosition, fact: Fact[Any] | None) -> list[Point]:
        if isinstance(fact, Surveyed):
            return [fact.at]
        if isinstance(fact, Moved) and now[fact.who].side in now.allegiances.team(self.knows.side):
            strides = range(1, math.ceil(fact.path.length / STRIDE))
            return [fact.path.at(STRIDE * stride) for stride in strides]
        return []

    def _figures(self, now: AnyPosition, knows: Acquaintance) -> dict[str, Any]:
        """What is known of a figure is built again only if it, or what is known, has changed."""
        before = self.sightings.position
        is_like = (knows.figures, knows.walls) == (self.knows.figures, self.knows.walls)
        same, old = before.figures if before and is_like else {}, self.position.figures
        return {
            name: old[name] if same.get(name) is now[name] else knows.of_figure(now[name])
            for name in knows.figures
        }


def _glimpse(now: AnyPosition, move: Moved, ours: list[Any], knows: Acquaintance) -> dict[str, Any]:
    """An enemy that ended its move out of sight, at the last place on it where it was seen."""
    mover = now[move.who]
    for step in range(
        0 if now.is_hidden(move.who) else math.ceil(move.path.length / GLANCE), 0, -1
    ):
        passing = altered(mover, at=move.path.at(step * GLANCE))
        if witness(now, ours, passing):
            glimpsed = altered(knows, figures={**knows.figures, mover.name: mover.side})
            return {mover.name: glimpsed.of(passing.at_rest())}
    return {}
