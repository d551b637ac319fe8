"""What a side knows of the figures at one moment. This is the one definition of it.

The session adds what the side remembers: where enemies were last seen, and the explored walls.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, TypeVar, cast

from tabletop.board.lighting import glow_seen
from tabletop.board.position import AnyPosition, Figure, sides_of
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.quick_reject import nearest_in_the_open
from tabletop.memo import Reading, altered, renewed
from tabletop.secrecy import Acquaintance

P = TypeVar("P", bound=AnyPosition)
Appearances = Mapping[str, tuple[Hashable, Hashable]]

EARSHOT = 4.0
"""Yards along a side of the square within which a noise can be placed."""


@dataclass(frozen=True)
class Viewer:
    """Whoever is shown a game: a side, the referee, or onlookers who belong to no side."""

    side: str | None = None
    is_referee: bool = False
    by_sight: bool = False
    """The side is held to what its figures see, even in a game without fog."""
    knows_the_map: bool = False
    """It need not explore, even in fog, and knows where the captives that it must rescue are kept.

    Doctrines and a scenario's written orders go by this.
    """

    def needs_sight(self, position: AnyPosition) -> bool:
        return self.by_sight or position.rules.fog

    def explores(self, position: AnyPosition) -> bool:
        return position.rules.fog and not self.knows_the_map

    def plays(self, side: str) -> bool:
        return self.is_referee or self.side == side


REFEREE = Viewer(is_referee=True)
ONLOOKERS = Viewer()
"""Everyone at a shared screen. They see what the referee has not hidden, and nobody in fog."""


@dataclass(frozen=True)
class Sightings:
    """The figures that a viewer knows in one position."""

    viewer: Viewer
    position: AnyPosition | None = None
    witnesses: Mapping[str, str] = field(default_factory=dict)
    """For each enemy that is in sight, one of the side's figures that sees it."""
    figures: Mapping[str, str] = field(default_factory=dict)
    """The side of each figure that is known."""
    appearances: Appearances = field(default_factory=dict)
    """How each figure looked and saw, if the viewer goes by sight."""

    def after(self, now: AnyPosition) -> "Sightings":
        """The sightings in another position. Only pairs in which one has changed are looked at."""
        if now is self.position:
            return self
        side, needs_sight = self.viewer.side, self.viewer.needs_sight(now)
        appearances = self._appearances(now) if needs_sight else {}
        witnesses = self._witnesses(now, appearances) if needs_sight else {}
        names = {*witnesses, *_without_looking(now, side, now.figures.values(), needs_sight)}
        if self.viewer.knows_the_map:
            names.update(_to_be_freed(now, side))
        if len(names) < len(now.figures):
            names.update(now.seen_with_any(names))
        figures = {name: figure.side for name, figure in now.figures.items() if name in names}
        return Sightings(self.viewer, now, witnesses, figures, appearances)

    def _has_same_setting(self, now: AnyPosition) -> bool:
        before = self.position
        is_like = before and before.terrain is now.terrain and before.veils is now.veils
        return bool(before and is_like and before.rules is now.rules and self.appearances)

    def _appearances(self, now: AnyPosition) -> Appearances:
        before, old = self.position, self.appearances
        # A figure that has not changed at all may yet stand in another light, or a later phase.
        is_like = before and before.light == now.light == "lit" and before.phase == now.phase
        same = before.figures if before and is_like and self._has_same_setting(now) else {}
        if (new := renewed(same, now.figures)) is None:
            return {name: now.appearance(figure) for name, figure in now.figures.items()}
        return {**old, **{name: now.appearance(now[name]) for name in new}}

    def _witnesses(self, now: AnyPosition, appearances: Appearances) -> Mapping[str, str]:
        side, old = self.viewer.side, self.appearances if self._has_same_setting(now) else {}
        if appearances == old:
            return self.witnesses
        changed = {name for name, appearance in appearances.items() if old.get(name) != appearance}
        shifted = {n for n in changed if n not in old or old[n][0] != appearances[n][0]}
        ours, team = now.friends(side), now.allegiances.team(side)
        moved, found = [figure for figure in ours if figure.name in shifted], {}
        for name, enemy in now.figures.items():
            if enemy.side in team or name in now.veils:
                continue
            last = self.witnesses.get(name)
            if last and last in now.figures and name not in changed and last not in shifted:
                found[name] = last
            elif lookers := ours if last or name in changed else moved:
                found[name] = witness(now, lookers, enemy) or ""
        return {name: looker for name, looker in found.items() if looker}

    def acquaintance(
        self, sides_met: Iterable[str] = (), walls: Mapping[int, int] | None = None
    ) -> Acquaintance:
        """Sides come in the order in which they were met, so an unseen one moves no other."""
        assert self.position is not None
        in_sight = sides_of([*map(self.position.figures.__getitem__, self.figures)])
        sides = tuple(dict.fromkeys([*sides_met, *in_sight]))
        return Acquaintance(self.viewer.side, self.figures, sides, walls)


def _without_looking(
    position: AnyPosition, side: str | None, figures: Iterable[Figure], needs_sight: bool
) -> list[str]:
    """The names of those of the figures that a side knows, whether or not it sees them.

    It knows its own and its allies. Then the referee's word holds, and then the fog.
    """
    team, veils = position.allegiances.team(side), position.veils
    if needs_sight and not veils:
        return [each.name for each in figures if each.side in team]
    usual = "hidden" if needs_sight else "revealed"
    return [
        each.name
        for each in figures
        if each.side in team or (veils.get(each.name, usual) == "revealed" and not each.is_waiting)
    ]


def _to_be_freed(position: AnyPosition, side: str | None) -> list[str]:
    named = (position.figures.get(name) for name in position.named_in("rescue", side))
    return [f.name for f in named if f and f.is_captive and not position.is_hidden(f.name)]


def witness(position: AnyPosition, lookers: Sequence[Figure], target: Figure) -> str | None:
    """The nearest of these figures that detects the target."""
    if target.is_waiting:
        return None
    near = nearest_in_the_open(position.terrain, target.at, lookers)
    return next((each.name for each in near if position.sight(each, target).is_detected), None)


def is_known(position: AnyPosition, side: str, figure: Figure, by_sight: bool = False) -> bool:
    """Whether a side knows where one figure is. It is quicker than `known_to` for just one."""
    needs_sight = by_sight or position.rules.fog
    ours = position.friends(side) if needs_sight else []
    return any(
        _without_looking(position, side, [each], needs_sight)
        or (each.name not in position.veils and witness(position, ours, each) is not None)
        for each in (figure, *map(position.figures.__getitem__, position.seen_with(figure.name)))
    )


def known_to(position: P, side: str) -> P:
    """The position as a side knows it. A rule words a question to that side from this."""
    return cast(P, position.remember(_known_to, side))


def _known_to(position: AnyPosition, side: str) -> AnyPosition:
    knows = position.remember(_acquaintance, side)
    reading = _as_known_by(side, (*knows.figures.items(),), (*knows.sides,))
    figures = reading.of([*map(position.figures.__getitem__, knows.figures)])
    return as_known(position, knows, figures=dict(zip(knows.figures, figures, strict=True)))


@lru_cache(maxsize=16)
def _as_known_by(
    side: str, figures: tuple[tuple[str, str], ...], sides: tuple[str, ...]
) -> Reading[Figure, Figure | None]:
    return Reading(Acquaintance(side, dict(figures), sides).of_figure)


def known_enemies(position: AnyPosition, figure: Figure) -> list[Any]:
    """Those of a figure's enemies whom its side knows."""
    if not (position.rules.fog or position.veils):
        return position.enemies(figure)
    known = position.remember(_acquaintance, figure.side).figures
    return [enemy for enemy in position.enemies(figure) if enemy.name in known]


def _acquaintance(position: AnyPosition, side: str) -> Acquaintance:
    return Sightings(Viewer(side)).after(position).acquaintance()


def figures_known(
    now: AnyPosition, knows: Acquaintance, before: AnyPosition, known: AnyPosition
) -> dict[str, Any]:
    """The figures as they are known, given how the same acquaintance knew an earlier position."""
    new = renewed(before.figures, now.figures)
    names = knows.figures if new is None else filter(knows.figures.__contains__, new)
    return {**known.figures, **{name: knows.of_figure(now[name]) for name in names}}


@Reading
def _fallen(figure: Figure) -> bool:
    return figure.status != "up"


def as_known(position: P, knows: Acquaintance, **given: Any) -> P:
    """A position built from what is known of the true one, with these fields as given."""
    if "figures" not in given:
        given["figures"] = {name: knows.of_figure(position.figures[name]) for name in knows.figures}
    # What the fallen carry is there for anyone to find.
    given["figures"] = given["figures"] | {
        figure.name: altered(figure, kit=position[figure.name].kit)
        for figure in _fallen.among(given["figures"].values())
        if figure.kit != position[figure.name].kit
    }
    noises = position.heard_by(knows.side) if knows.side else ()
    heard = tuple(sorted({position.terrain.clamped(roughly(at)) for at in noises}))
    usual = {"terrain": position.terrain, "sides_met": tuple(knows.sides), "heard": heard}
    if any(objective.figure for objective in position.objectives):
        # A side is told whom its own goals are about, seen or not.
        ours = position.goals_of(knows.side)
        given["objectives"] = tuple(o if o in ours else knows.of(o) for o in position.objectives)
    known = knows.of(position, **usual | {"lamps": position.lamps} | given)
    assert known is not None
    if position.light != "lit" and (glow := glow_seen(position, known, knows.side)):
        return altered(known, glow=glow)
    return known


def roughly(at: Point) -> Point:
    """Where a noise from this spot seems to come from."""
    x, y = ((each // EARSHOT + 0.5) * EARSHOT for each in at)
    return x, y


def with_starts(known: P, side: str) -> P:
    """A side's position, with the others taken to have set out where they stand.

    Where a figure started is its own side's secret, but a doctrine searches from there.
    """
    figures = {
        name: f if f.side == side else altered(f, sheet=replace(f.sheet, at=f.at))
        for name, f in known.figures.items()
    }
    return altered(known, figures=figures)


def with_remembered(known: P) -> P:
    """A side's position, with each enemy that is out of sight standing where it was last seen."""
    # Where their lamps shine now is in the glow, if it shows at all.
    idle = {name: altered(f.at_rest(), lamp_on=False) for name, f in known.last_seen.items()}
    return altered(known, figures={**idle, **known.figures}) if idle else known
