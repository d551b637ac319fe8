"""One side's log: each fact as far as the side knows it, worded from the side's own position."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from tabletop.board.facts import LampChanged, Moved
from tabletop.board.knowledge import Sightings, Viewer, as_known
from tabletop.board.position import AnyPosition, Figure
from tabletop.engine.dice import Throw
from tabletop.engine.facts import Fact
from tabletop.engine.game import Game
from tabletop.geometry.movement.paths import Path
from tabletop.memo import altered
from tabletop.secrecy import Acquaintance
from tabletop.session.log import Happening, Log, LogEntry
from tabletop.session.memory import Memory
from tabletop.session.wording import ruled_line, with_dice
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.gist import Gist, Weight
from tabletop.systems.protocol.marks import Ring
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import place


class SideLog(Log):
    def __init__(
        self, game: Game[AnyPosition], system: AnySystem, viewer: Viewer, explores: bool
    ) -> None:
        super().__init__(game, system)
        self._memories = {0: Memory.at_first(viewer, game.journal.states[0], explores)}
        self._half: tuple[int, tuple[list[LogEntry], Memory]] | None = None

    def position(self, with_attempt: bool = True) -> AnyPosition:
        return self.memory(with_attempt).position

    def memory(self, with_attempt: bool = True) -> Memory:
        if with_attempt and self._game.attempt:
            return self._half_told()[1]
        return self._memory_at(self._game.journal.cursor)

    def unfinished(self) -> list[LogEntry]:
        return self._half_told()[0] if self._game.attempt else []

    def _half_told(self) -> tuple[list[LogEntry], Memory]:
        cursor = self._game.journal.cursor
        if self._half is None or self._half[0] != cursor:
            self._half = cursor, self._follow(self._half_done(), self._memory_at(cursor))
        return self._half[1]

    def _memory_at(self, number: int) -> Memory:
        journal, missing, known = self._game.journal, [], number
        while known not in self._memories:
            missing.append(known)
            known = journal.entries[known].parent
        for each in reversed(missing):
            memory = self._memories[journal.entries[each].parent]
            self._told[each], self._memories[each] = self._follow(self._done(each), memory)
        return self._memories[number]

    def _of(self, number: int) -> list[LogEntry]:
        self._memory_at(number)
        return self._told[number]

    def _follow(self, step: Iterable[Happening], memory: Memory) -> tuple[list[LogEntry], Memory]:
        """What the side is told of one step, and what it knows afterwards."""
        told: list[LogEntry] = []
        throws: list[Throw] = []
        for each in self._joined_up(step, memory.sightings):
            old, memory = memory, memory.after(each.after, each.fact)
            before, after = old.position, memory.position
            is_news = not after.terrain.is_like(before.terrain) or after != before
            knows = _through(each.fact, old.knows, memory.knows)
            # The light of a lamp may be seen to change while the lamp itself is not.
            is_noticed = (
                after.lamps != before.lamps if isinstance(each.fact, LampChanged) else is_news
            )
            fact = knows.of(each.fact) if is_noticed or not each.fact.only_if_noticed else None
            seen = [t for t in each.throws if t.dice.who in knows.figures and not t.dice.routine]
            told += [LogEntry(None, before, before, ruled_line(t)) for t in seen if t.ruled]
            shown: tuple[Throw, ...] = ()
            if fact is None:
                line = None if each.fact.only_if_noticed else self._rumour(each.fact, after)
                throws = []
            else:
                throws += [] if fact.only_if_noticed else seen
                if line := self.line(fact, _setting(each, old, memory, knows)):
                    line, shown, throws = with_dice(line, throws), tuple(throws), []
            if line or is_news:
                told.append(LogEntry(fact, before, after, line, shown))
            told += _comings_and_goings(before, after, line.who if fact and line else None, knows)
        return told, memory

    def _rumour(self, fact: Fact[Any], known: AnyPosition) -> Line | None:
        line: Line
        for line in self._system.presenter.rumours(fact):
            if figure := known.figures.get(line.who or ""):
                return replace(line, marks=(Ring(figure.at, line.tone),))
        return None

    def _joined_up(self, step: Iterable[Happening], sightings: Sightings) -> list[Happening]:
        """A move that is broken only by an unseen enemy's chance to react is told as one move."""
        joined: list[Happening] = []
        unseen: list[Happening] = []
        for each in step:
            last = joined[-1] if joined and isinstance(joined[-1].fact, Moved) else None
            if last and unseen and (move := _as_one_move(last.fact, each.fact)):
                joined[-1], unseen = Happening(move, last.throws, last.before, each.after), []
                continue
            sightings = sightings.after(each.before) if last else sightings
            if last and self._goes_unseen(each, sightings.acquaintance()):
                unseen.append(each)
            else:
                joined, unseen = [*joined, *unseen, each], []
        return joined + unseen

    def _goes_unseen(self, happening: Happening, knows: Acquaintance) -> bool:
        rumours = self._system.presenter.rumours(happening.fact)
        return knows.of(happening.fact) is None and all(r.who not in knows.figures for r in rumours)


def _through(fact: Fact[Any], before: Acquaintance, after: Acquaintance) -> Acquaintance:
    """Whom a fact may name: anyone seen before it or after it, and for a move, both."""
    if isinstance(fact, Moved):
        figures = {name: side for name, side in after.figures.items() if name in before.figures}
    else:
        figures = {**before.figures, **after.figures}
    return altered(after, figures=figures, walls=before.walls)


def _setting(happening: Happening, old: Memory, new: Memory, knows: Acquaintance) -> AnyPosition:
    """The side's position before a fact, with those who are seen only because of it."""
    before, true = old.position, happening.before
    if knows.figures.keys() <= before.figures.keys():
        return before
    figures = {
        name: knows.of(true[name]) if name in true.figures else new.position[name]
        for name in knows.figures
    }
    ground = {"terrain": before.terrain, "ground": before.ground, "lamps": before.lamps}
    setting: AnyPosition = as_known(true, knows, figures=figures, **ground)
    return setting


def _comings_and_goings(
    before: AnyPosition, after: AnyPosition, told_of: str | None, knows: Acquaintance
) -> Iterator[LogEntry]:
    def entry(figure: Figure, words: str, weight: Weight) -> LogEntry:
        is_new = figure.name not in before.last_seen and figure.name not in before.figures
        note = "" if figure.is_fighting else figure.condition
        headline, weight = f"{figure.name} is {words}", "notable" if is_new else weight
        gist = Gist("news", headline, note, weight, target=figure.name, plural=f"are {words}")
        text = f"{gist.headline}, at {place(figure.at)}."
        return LogEntry(None, after, after, Line(text, marks=(Ring(figure.at),), gist=gist))

    team = after.allegiances.team(knows.side)
    for name, figure in after.figures.items():
        if name not in before.figures and figure.side not in team and name != told_of:
            yield entry(figure, "in sight", "plain")
    for name, figure in after.last_seen.items():
        if name in before.figures:
            yield entry(figure, "lost from sight", "routine")
        elif before.last_seen.get(name) is not figure:
            yield entry(figure, "glimpsed", "routine")


def _as_one_move(first: Fact[Any], second: Fact[Any]) -> Moved | None:
    if not (isinstance(first, Moved) and isinstance(second, Moved)):
        return None
    if (type(first), first.who) != (type(second), second.who):
        return None
    # The point at which it was broken off is dropped, if that was on a straight.
    a, join, b = first.path.points[-2:][0], second.path.start, second.path.points[:2][-1]
    is_straight = math.isclose(math.dist(a, join) + math.dist(join, b), math.dist(a, b))
    points = [*first.path.points[:-1], *second.path.points[is_straight:]]
    return replace(second, path=Path.through(first.path.start, points))
