"""Locked and secret doors: who can pass them, and what each side has learnt of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar, cast

from tabletop.board.position import AnyPosition, Figure
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Referee
from tabletop.geometry.plane import Point, reaches
from tabletop.geometry.sight.exploring import outlook
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
from tabletop.memo import altered
from tabletop.secrecy import OurSide, Secret, Who, Whoever
from tabletop.text import match

P = TypeVar("P", bound=AnyPosition)


@dataclass(frozen=True)
class DoorLearnt(Fact[Any], stored_as="door-learnt"):
    """A side found a secret door, or learnt whether a door is locked."""

    side: OurSide
    what: Literal["found", "locked", "unlocked"]
    label: str
    at: Point
    who: Whoever | None = None
    """The figure that was at the door. None if it was seen open, or the referee told the side."""
    number: Secret[int] = 0

    def apply(self, state: P) -> P:
        door, locks = (self.side, self.number), state.known_locks
        if self.what == "found":
            return altered(state, found_doors=state.found_doors | {door})
        if self.what == "locked":
            return altered(state, known_locks=locks | {door})
        wrong = {(side, self.number) for side, _ in locks if state.are_allies(side, self.side)}
        return altered(state, known_locks=locks - wrong)


@dataclass(frozen=True)
class Searched(Fact[Any], stored_as="searched"):
    """A figure looked for secret doors. Only its side is told of any that it found."""

    who: Who

    def apply(self, state: P) -> P:
        return state


def has_key(figure: Figure, door: Wall) -> bool:
    """Whether it carries an item named after the door, with or without "key" on the end."""
    return any(match(name, figure.kit) for name in (f"{door.label} key", door.name) if name)


def locked_doors(terrain: Terrain) -> frozenset[int]:
    return terrain.remember(_locked_doors)


def _locked_doors(terrain: Terrain) -> frozenset[int]:
    doors = ((n, wall) for n, wall in enumerate(terrain.walls) if wall.kind == "door")
    return frozenset(number for number, door in doors if door.locked and not door.open)


def _known_to(
    position: AnyPosition, side: str | None, lore: frozenset[tuple[str, int]]
) -> set[int]:
    """Allies share what they learn, and onlookers know what any side does."""
    return {n for other, n in lore if side is None or position.are_allies(side, other)}


def hidden_doors(position: AnyPosition, side: str | None) -> frozenset[int]:
    """The secret doors that a side has not found."""
    return position.secret_doors - _known_to(position, side, position.found_doors)


def known_locks(position: AnyPosition, side: str | None) -> frozenset[int]:
    """The doors that a side believes to be locked."""
    return frozenset(_known_to(position, side, position.known_locks))


def terrain_for(position: AnyPosition, name: str) -> Terrain:
    """The terrain as one figure moves over it.

    Doors to which it has the key are unlocked, and secret ones that its side has not found do not
    open.
    """
    terrain = position.terrain
    if not (locks := locked_doors(terrain)) and not position.secret_doors:
        return terrain
    figure = position[name]
    barred = hidden_doors(position, figure.side).union(
        number for number in locks if not has_key(figure, terrain.walls[number])
    )
    return terrain if barred == locks else terrain.remember(with_locks, barred)


def with_locks(terrain: Terrain, locks: frozenset[int]) -> Terrain:
    """The terrain with these doors locked, and no others."""
    return terrain.with_walls(
        [
            replace(wall, locked=number in locks) if wall.kind == "door" else wall
            for number, wall in enumerate(terrain.walls)
        ]
    )


def for_mover(position: P, name: str) -> P:
    """The position in which one figure's order is drawn up. It has `terrain_for` that figure."""
    if name not in position.figures or (terrain := terrain_for(position, name)) is position.terrain:
        return position
    return cast(P, position.remember(_on, terrain))


def without_locks(position: P) -> P:
    """The position with every door known and unlocked, as any may come to be."""
    if not locked_doors(position.terrain) and not position.secret_doors:
        return position
    terrain = position.terrain.remember(with_locks, frozenset())
    return altered(position, terrain=terrain, secret_doors=frozenset())


def _on(position: P, terrain: Terrain) -> P:
    return altered(position, terrain=terrain)


def opened(door: Wall) -> Wall:
    """A door that is opened with its key stays unlocked."""
    return replace(door, open=True, locked=False)


def arms_length(terrain: Terrain) -> float:
    """The yards within which a figure is at a door or a wall. On hexes it is at least one hex."""
    return max(terrain.measures.door_reach, terrain.hexes.size if terrain.hexes else 0)


def is_at(terrain: Terrain, at: Point, number: int) -> bool:
    return reaches(arms_length(terrain), terrain.distance(at, number))


def can_search(position: AnyPosition, at: Point) -> bool:
    """Whether there is a wall to search from a spot."""
    return position.terrain.nearest_wall(at, arms_length(position.terrain), "wall") is not None or (
        any(is_at(position.terrain, at, number) for number in position.secret_doors)
    )


def search(referee: Referee[Any], name: str) -> None:
    """Finds every secret door that the figure is at."""
    position, figure = referee.state, referee.state[name]
    referee.record(Searched(name))
    for number in sorted(hidden_doors(position, figure.side)):
        if is_at(position.terrain, figure.at, number):
            referee.record(learning(position, figure.side, "found", number, name))


def learning(
    position: AnyPosition,
    side: str,
    what: Literal["found", "locked", "unlocked"],
    number: int,
    who: str | None = None,
) -> DoorLearnt:
    door = position.terrain.walls[number]
    return DoorLearnt(side, what, door.label, door.middle, who, number)


def notice_doors(referee: Referee[Any]) -> None:
    """Records what each side now learns by standing at a door, or by seeing one open."""
    position = referee.state
    if position.secret_doors or position.known_locks or locked_doors(position.terrain):
        for side in position.sides:
            for fact in _news(referee.state, side):
                referee.record(fact)


def _news(position: AnyPosition, side: str) -> Iterator[DoorLearnt]:
    terrain, hidden = position.terrain, hidden_doors(position, side)
    ours = position.friends(side)

    def is_seen_open(number: int) -> bool:
        if not terrain.walls[number].open:
            return False
        night = None if position.light == "lit" else position.lighting
        views = (terrain.remember(outlook, figure.at, night).cells for figure in ours)
        return not position.rules.fog or any(number in cells for cells in views)

    for number in filter(is_seen_open, sorted(hidden)):
        if terrain.walls[number].kind == "door":
            yield learning(position, side, "found", number)
    locks = locked_doors(terrain)
    for number in sorted((locks - hidden) - known_locks(position, side)):
        if there := [f.name for f in ours if is_at(terrain, f.at, number)]:
            yield learning(position, side, "locked", number, there[0])
    for number in sorted(known_locks(position, side) - locks):
        there = [f.name for f in ours if is_at(terrain, f.at, number)]
        if is_seen_open(number) or there:
            who = None if terrain.walls[number].open else there[0]
            yield learning(position, side, "unlocked", number, who)
