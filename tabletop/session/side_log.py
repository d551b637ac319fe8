"""One side's view of a game: the figures that it sees, what it remembers, and its own log.

A view is put together from what the side has seen. A line of the referee's log is taken into it
only if everyone whom its fact names is known, and the system words the rest afresh or not at all.
"""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from tabletop.board.facts import Adopted, Habituated, Lapsed, Moved, Surveyed, Veiled, WallChanged
from tabletop.board.position import AnyPosition, Figure, Sight
from tabletop.engine.game import Game
from tabletop.geometry.cover import sees
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import between
from tabletop.geometry.terrain import Terrain
from tabletop.session.log import Log, LogEntry
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ring
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import place

GLANCE = 0.5
"""Yards between the looks taken at a moving enemy."""
STRIDE = 2.0
"""Yards between the places from which a moving friend explores."""


@dataclass(frozen=True)
class Memory:
    witnesses: Mapping[str, str]
    """For each enemy in sight, someone who sees it."""
    position: AnyPosition
    """As the side knows it."""


def mentions(value: object, names: Mapping[str, object]) -> Iterator[str]:
    """The figures that a fact names, but for those in fields marked as never told."""
    if isinstance(value, str):
        yield from [value] if value in names else []
    elif isinstance(value, dict):
        yield from mentions([*value, *value.values()], names)
    elif isinstance(value, tuple | list):
        for each in value:
            yield from mentions(each, names)
    elif is_dataclass(value) and not isinstance(value, Path):
        told = [getattr(value, f.name) for f in fields(value) if not f.metadata.get("untold")]
        yield from mentions(told, names)


class SideLog(Log):
    """With no side it is the players' view without fog: all but what the referee has hidden."""

    def __init__(
        self, game: Game[AnyPosition], system: AnySystem, whole: Log, side: str | None
    ) -> None:
        super().__init__(game, system)
        self._whole, self._side = whole, side
        self._half: tuple[int, tuple[list[LogEntry], Memory]] | None = None
        opening = game.journal.states[0]
        blank = replace(opening, figures={}, sight=Sight() if side else None)
        self._memories = {0: self._look(Memory({}, blank), None, opening)}

    def position(self, with_attempt: bool = True) -> AnyPosition:
        journal = self._game.journal
        for number in () if journal.cursor in self._memories else journal.line():
            self._of(number)
        if with_attempt and self._game.attempt:
            return self._half_told()[1].position
        return self._memories[journal.cursor].position

    def unfinished(self) -> list[LogEntry]:
        return self._half_told()[0] if self._game.attempt else []

    def _half_told(self) -> tuple[list[LogEntry], Memory]:
        self.position(with_attempt=False)
        cursor = self._game.journal.cursor
        if self._half is None or self._half[0] != cursor:
            self._half = cursor, self._retell(self._whole.unfinished(), self._memories[cursor])
        return self._half[1]

    def has_lines(self, number: int) -> bool:
        self.position()
        return super().has_lines(number)

    def _of(self, number: int) -> list[LogEntry]:
        if number not in self._told:
            memory = self._memories[self._game.journal.entries[number].parent]
            self._told[number], self._memories[number] = self._retell(
                self._whole._of(number), memory
            )
        return self._told[number]

    def _retell(self, entries: list[LogEntry], memory: Memory) -> tuple[list[LogEntry], Memory]:
        told: list[LogEntry] = []
        for whole in self._joined_up(entries, memory):
            before = memory.position
            memory = self._look(self._along(memory, whole), whole.before, whole.after)
            told += self._witnessed(whole, before, memory.position)
        return told, memory

    def _joined_up(self, entries: list[LogEntry], memory: Memory) -> list[LogEntry]:
        """A move broken only by an unseen enemy's chance to react is told as one move."""
        joined: list[LogEntry] = []
        between_moves: list[LogEntry] = []
        before = entries[0].before if entries else None
        for telling in entries:
            last, fact = joined[-1] if joined else None, telling.fact
            may_be_a_break = last is not None and isinstance(last.fact, Moved)
            if may_be_a_break:
                memory, before = self._look(memory, before, telling.before), telling.before
            if may_be_a_break and self._is_silent(telling, memory.position):
                between_moves.append(telling)
            elif (
                last
                and between_moves
                and isinstance(fact, Moved)
                and isinstance(last.fact, Moved)
                and (type(fact), fact.who) == (type(last.fact), last.fact.who)
            ):
                whole = replace(
                    fact,
                    path=Path.through(
                        last.fact.path.start,
                        [*last.fact.path.points[:-1], *_corners(last.fact.path, fact.path)],
                    ),
                )
                joined[-1], between_moves = (
                    LogEntry(whole, last.before, telling.after, self.line(whole, last.before)),
                    [],
                )
            else:
                joined, between_moves = [*joined, *between_moves, telling], []
        return joined + between_moves

    def _is_silent(self, telling: LogEntry, known: AnyPosition) -> bool:
        if set(mentions(telling.fact, telling.after.figures)) <= known.figures.keys():
            return False
        return self._system.hearsay(telling.fact, telling.before, known) is None

    # Seeing

    def _look(self, memory: Memory, before: AnyPosition | None, now: AnyPosition) -> Memory:
        witnesses = self._witnesses(memory, before, now)
        names = {
            n for n, figure in now.figures.items() if figure.side == self._side or n in witnesses
        }
        names |= {other for name in names for other in self._system.seen_with(now, name)}
        old = memory.position
        lost = {n: f for n, f in {**old.last_seen, **old.figures}.items() if n not in names}
        known = self._system.as_known(now, names)
        eyes = tuple(f.at for f in now.fighting() if f.side == self._side)
        terrain = self._terrain(old.terrain, now)
        sight = old.sight and old.sight.from_(terrain, eyes)
        position = replace(
            known,
            last_seen=lost if self._side else {},
            terrain=terrain,
            sight=sight,
            veils={},
            adopted={},
            all_sides=now.sides,
        )
        return Memory(witnesses, position)

    def _witnesses(
        self, memory: Memory, before: AnyPosition | None, now: AnyPosition
    ) -> dict[str, str]:
        """Only pairs in which one of the two has changed are looked at again."""
        ours = [figure for figure in now.fighting() if figure.side == self._side]
        same = (
            before.figures
            if before and before.terrain is now.terrain and before.veils is now.veils
            else {}
        )
        changed = {name for name, figure in now.figures.items() if same.get(name) is not figure}
        witnesses, moved = {}, [figure for figure in ours if figure.name in changed]
        for name, enemy in now.figures.items():
            veil, old = now.veils.get(name), memory.witnesses.get(name)
            if enemy.side == self._side or veil == "hidden":
                continue
            if veil == "revealed" or self._side is None:
                witnesses[name] = name
            elif old and name not in changed and old not in changed:
                witnesses[name] = old
            else:
                lookers = ours if old or name in changed else moved
                if lookers and (witness := self._witness(now, lookers, enemy)):
                    witnesses[name] = witness
        return witnesses

    def _witness(self, position: AnyPosition, ours: list[Any], enemy: Figure) -> str | None:
        nearest_first = sorted(ours, key=lambda figure: math.dist(figure.at, enemy.at))
        return next((f.name for f in nearest_first if self._system.sees(position, f, enemy)), None)

    def _along(self, memory: Memory, whole: LogEntry) -> Memory:
        """What is explored or glimpsed in the course of a move."""
        fact, now, known = whole.fact, whole.after, memory.position
        if (sight := known.sight) is None:
            return memory
        if isinstance(fact, Surveyed):
            known = replace(known, sight=sight.from_(now.terrain, (fact.at,)))
        elif isinstance(fact, Moved) and now[fact.who].side == self._side:
            spots = (
                fact.path.at(STRIDE * n) for n in range(1, math.ceil(fact.path.length / STRIDE))
            )
            known = replace(known, sight=sight.from_(now.terrain, tuple(spots)))
        elif isinstance(fact, Moved) and not now.is_hidden(fact.who):
            ours = [figure for figure in now.fighting() if figure.side == self._side]
            for step in range(math.ceil(fact.path.length / GLANCE), 0, -1):
                passing = replace(now[fact.who], at=fact.path.at(step * GLANCE))
                if self._witness(now, ours, passing):
                    known = replace(known, figures={**known.figures, fact.who: passing})
                    break
        return replace(memory, position=known)

    def _terrain(self, known: Terrain, now: AnyPosition) -> Terrain:
        """A door is as it was last seen, and a secret one is a wall for as long as it is shut."""
        real = now.terrain
        if known is real and not now.secret_doors:
            return real
        walls = list(real.walls)
        for number, (old, wall) in enumerate(zip(known.walls, real.walls, strict=True)):
            is_secret = number in now.secret_doors
            if wall.kind == "door" and old.open != wall.open and not self._sees_door(now, number):
                wall = replace(wall, open=old.open)
            walls[number] = (
                replace(wall, kind="wall", name="") if is_secret and not wall.open else wall
            )
        for candidate in (real, known):
            is_alike = (candidate.measures, candidate.hexes) == (real.measures, real.hexes)
            if is_alike and tuple(walls) == candidate.walls:
                return candidate
        return now.rules.terrain(real.size, walls)

    def _sees_door(self, now: AnyPosition, number: int) -> bool:
        door, eye = (
            Path(now.terrain.walls[number].points),
            now.terrain.measures.stances["standing"].eye,
        )
        ours = [figure.at for figure in now.fighting() if figure.side == self._side]
        spots = [door.at(door.length * share) for share in (0.1, 0.5, 0.9)]
        # The ray stops just short, or the door would hide itself.
        ends = ((at, between(at, spot, 0.999)) for at in ours for spot in spots)
        is_seen = (sees(now.terrain, (a[0], a[1], eye), (*b, eye)) for a, b in ends)
        return self._side is None or any(is_seen)

    # LogEntry

    def _witnessed(
        self, whole: LogEntry, before: AnyPosition, after: AnyPosition
    ) -> Iterator[LogEntry]:
        fact, line = whole.fact, whole.line
        named = set(mentions(fact, whole.after.figures)) | (
            {line.who} if line and line.who else set()
        )
        is_whole = named <= before.figures.keys() | after.figures.keys()
        if isinstance(fact, Moved):
            is_whole = named <= before.figures.keys() & after.figures.keys()
        heard = self._system.hearsay(fact, whole.before, after)
        if heard or not is_whole:
            fact, line = None, heard
        elif self._is_private(whole, after):
            fact = line = None
        if is_whole or line or after.terrain is not before.terrain or after.phase != before.phase:
            unseen = whole.after.figures.keys() - before.figures.keys() - after.figures.keys()
            yield LogEntry(fact, before, after, line and _without_dice_of(unseen, line))
        for name, figure in after.figures.items():
            if (
                name not in before.figures
                and figure.side != self._side
                and name not in (named if is_whole else ())
            ):
                yield LogEntry(None, after, after, _sighting(figure, "is in sight"))
        for name, figure in after.last_seen.items():
            if name in before.figures or before.last_seen.get(name) is not figure:
                yield LogEntry(
                    None,
                    after,
                    after,
                    _sighting(
                        figure, "is lost from sight" if name in before.figures else "is glimpsed"
                    ),
                )

    def _is_private(self, whole: LogEntry, after: AnyPosition) -> bool:
        fact = whole.fact
        if isinstance(fact, WallChanged):
            return after.terrain.walls[fact.number] != fact.wall
        if isinstance(fact, Adopted):
            return self._side != fact.side
        if isinstance(fact, Habituated | Lapsed):
            return self._side not in (None, whole.after[fact.who].side)
        return isinstance(fact, Veiled | Surveyed)


def _corners(first: Path, second: Path) -> tuple[Any, ...]:
    """The second path's points, less the one where it was only broken off on a straight."""
    a, join, b = first.points[-2:][0], second.start, second.points[:2][-1]
    is_straight = math.isclose(math.dist(a, join) + math.dist(join, b), math.dist(a, b))
    return second.points[is_straight:]


def _without_dice_of(unseen: Collection[str], line: Line) -> Line:
    """Each roll is a detail that starts with the name of whoever made it."""
    starts = tuple(f"{name} rolls " for name in unseen) if line.details else ()
    details = tuple(each for each in line.details if not each.startswith(starts))
    return replace(line, details=details, rolls=())


def _sighting(figure: Figure, words: str) -> Line:
    return Line(f"{figure.name} {words}, at {place(figure.at)}.", marks=(Ring(figure.at),))
