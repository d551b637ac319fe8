"""A phase retimed so that everyone moves at once, though the rules took them in turn."""

from collections import defaultdict
from dataclasses import dataclass, replace

from tabletop.board.facts import Moved
from tabletop.board.position import AnyPosition
from tabletop.drawing.tokens import Token, token_of, tokens
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import between
from tabletop.session.log import LogEntry, PhaseLog
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Arrow, Ghost, Mark, Pause, Ray, Trail
from tabletop.systems.protocol.system import AnySystem

YARDS_A_SECOND = 6
BEAT = 0.6
"""Seconds that a shot, a blow or a pause takes."""
LEAD_IN = 0.2


@dataclass(frozen=True)
class Leg:
    start: float
    path: Path

    @property
    def end(self) -> float:
        return self.start + self.path.length / YARDS_A_SECOND


class RetimedPhase:
    """A phase timed so that everyone moves at once. Times are seconds from its start.

    Each figure has its own clock, and sets off at once. An event waits until all whom it concerns
    have got to it, and holds them there, so nobody is hit before reaching the place of the hit.
    """

    def __init__(self, system: AnySystem, phase_log: PhaseLog) -> None:
        self._system, self.phase_log = system, phase_log
        self._looks: dict[str, list[tuple[float, Token | None]]] = defaultdict(list)
        self._legs: dict[str, list[Leg]] = defaultdict(list)
        self._clocks: dict[str, float] = defaultdict(lambda: LEAD_IN)
        self._flashes: list[tuple[float, Mark]] = []
        self._grounds = [(0.0, phase_log.before)]
        self._told: dict[int, float] = {}
        for token in tokens(system, phase_log.before):
            self._looks[token.name].append((0.0, token))
        # The first entry is the one that led to `phase_log.before`.
        for entry in phase_log.entries[1:]:
            self._add(entry)
        self.length = self._latest + BEAT

    def time_of(self, line: Line) -> float:
        return self._told.get(id(line), 0.0)

    def ground(self, time: float) -> AnyPosition:
        """A position with the doors and the fog as they then stood."""
        return next(position for since, position in reversed(self._grounds) if since <= time)

    def tokens(self, time: float) -> list[Token]:
        if time >= self.length:
            return tokens(self._system, self.phase_log.after)
        found = []
        for name, looks in self._looks.items():
            if token := next((look for since, look in reversed(looks) if since <= time), None):
                if leg := next((g for g in reversed(self._legs[name]) if g.start <= time), None):
                    token = replace(token, at=leg.path.at((time - leg.start) * YARDS_A_SECOND))
                found.append(token)
        return sorted(found, key=lambda token: token.condition == "up")

    def marks(self, time: float) -> list[Mark]:
        marks: list[Mark] = []
        for name, legs in self._legs.items():
            side = next((look.side for _, look in self._looks[name] if look), "")
            for leg in (leg for leg in legs if leg.start < time and leg.path.length):
                gone = min(leg.path.length, (time - leg.start) * YARDS_A_SECOND)
                marks.append(Trail(leg.path.part(0, gone).points, side, "walked"))
        for start, mark in self._flashes:
            if 0 <= (share := (time - start) / BEAT) < 1.5:
                if isinstance(mark, Ray):
                    mark = replace(mark, end=between(mark.start, mark.end, min(1.0, share * 3)))
                marks.append(mark)
        return marks

    @property
    def _latest(self) -> float:
        return max(self._clocks.values(), default=LEAD_IN)

    def _add(self, entry: LogEntry) -> None:
        before, after, line = entry.before.figures, entry.after.figures, entry.line
        changed = [name for name in {**before, **after} if before.get(name) != after.get(name)]
        mover = entry.fact.who if isinstance(entry.fact, Moved) else None
        if isinstance(entry.fact, Moved):
            told = self._walk(entry.fact)
            now = self._clocks[entry.fact.who]
        else:
            told, now = self._happen(entry, changed)
        if line:
            self._told[id(line)] = told
        old, new = entry.before, entry.after
        if new.terrain is not old.terrain or new.explored != old.explored:
            self._grounds.append((max(now, self._grounds[-1][0]), entry.after))
        for name in changed:
            is_there = name in after and after[name].is_on_the_map
            token = token_of(self._system, entry.after, name) if is_there else None
            if name not in before or name not in after:
                # It came into sight, or went out of it, through what has just happened.
                self._clocks[name] = max(now, self._clocks[name])
            since = self._clocks[name]
            if name == mover and name not in before:
                since = told
            elif token and name != mover and (name not in before or before[name].at != token.at):
                self._legs[name].append(Leg(since, Path((token.at,))))
            self._looks[name].append((since, token))

    def _walk(self, move: Moved) -> float:
        legs, clock = self._legs[move.who], self._clocks[move.who]
        was_there = any(since == 0 for since, _ in self._looks[move.who])
        legs.append(leg := Leg(LEAD_IN if was_there and not legs else clock, move.path))
        self._clocks[move.who] = max(clock, leg.end)
        return leg.start

    def _happen(self, entry: LogEntry, changed: list[str]) -> tuple[float, float]:
        """Schedule an entry of the log. Returns when it begins and ends."""
        line, figures = entry.line, entry.before.figures
        if line is None or line.kind == "order":
            now = max((self._clocks[name] for name in changed), default=LEAD_IN)
            return LEAD_IN, now
        lines = [mark for mark in line.marks if isinstance(mark, Ray | Arrow)]
        ends = {end for mark in lines for end in (mark.start, mark.end)}
        concerned = {name for name, figure in figures.items() if figure.at in ends}
        concerned |= {*changed, *([line.who] if line.who else [])}
        start = max((self._clocks[name] for name in concerned), default=self._latest)
        takes_time = lines or any(isinstance(mark, Pause) for mark in line.marks)
        end = start + BEAT if takes_time else start
        self._clocks.update(dict.fromkeys(concerned, end))
        # One who fired, or was fired on, before its turn to move has already set off.
        ghosts = [Ghost(f.at, f.side) for f in figures.values() if f.at in ends]
        self._flashes += [(start, mark) for mark in (*ghosts, *line.marks)]
        return start, end
