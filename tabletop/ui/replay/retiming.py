"""A phase retimed so that everyone moves at once, though the rules took them in turn."""

from collections import defaultdict
from dataclasses import dataclass, replace

from tabletop.board.facts import Moved
from tabletop.board.position import AnyPosition
from tabletop.drawing.tokens import Token, token_of, tokens
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point
from tabletop.session.beats import Beat, beats
from tabletop.session.log import LogEntry, PhaseLog
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.effects import IMPACT, Burst, Effect, Playing, Swing, Tracer
from tabletop.systems.protocol.marks import Arrow, Ghost, Mark, Pause, Ray, Trail
from tabletop.systems.protocol.system import AnySystem

YARDS_A_SECOND = 6
MOMENT = 0.6
"""Seconds that a pause takes, or anything else that has no effects."""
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
        self._states: dict[str, list[tuple[float, AnyPosition]]] = defaultdict(list)
        self._legs: dict[str, list[Leg]] = defaultdict(list)
        self._clocks: dict[str, float] = defaultdict(lambda: LEAD_IN)
        self._flashes: list[tuple[float, Mark]] = []
        self._beats: list[tuple[float, Beat]] = []
        self._grounds = [(0.0, phase_log.before)]
        self._told: dict[int, float] = {}
        for token in tokens(system, phase_log.before):
            self._looks[token.name].append((0.0, token))
        # The first entry is the one that led to `phase_log.before`.
        entries = phase_log.entries[1:]
        staged = [beat for beat in beats(system, entries) if beat.effects]
        within = {n: beat for beat in staged for n in range(beat.first, beat.last + 1)}
        for number, entry in enumerate(entries):
            if (beat := within.get(number)) is None:
                self._add(entry)
            elif number == beat.first:
                self._act_out(beat, entries[number : beat.last + 1])
        self.length = self._latest + MOMENT

    def time_of(self, line: Line) -> float:
        return self._told.get(id(line), 0.0)

    def ground(self, time: float) -> AnyPosition:
        """A position with the doors and the fog as they then stood."""
        return next(position for since, position in reversed(self._grounds) if since <= time)

    def position_of(self, name: str, time: float) -> AnyPosition:
        """A position with a figure's sheet and wounds as they then stood."""
        if time >= self.length:
            return self.phase_log.after
        states = (state for since, state in reversed(self._states[name]) if since <= time)
        return next(states, self.phase_log.before)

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
        marks += [mark for start, mark in self._flashes if 0 <= time - start < 1.5 * MOMENT]
        begun = ((time - start, beat) for start, beat in self._beats)
        return marks + [Playing(b.effects, age) for age, b in begun if 0 <= age < b.seconds]

    @property
    def _latest(self) -> float:
        return max(self._clocks.values(), default=LEAD_IN)

    def _act_out(self, beat: Beat, entries: list[LogEntry]) -> None:
        """Schedule a beat's effects. What it does to figures shows at its impact."""
        figures = entries[0].before.figures
        ends = {at for effect in beat.effects for at in _places(effect)}
        concerned = {name for name, figure in figures.items() if figure.at in ends}
        concerned |= {name for entry in entries for name in _concerned(entry)}
        if any(isinstance(effect, Burst) for effect in beat.effects):
            # It waits for whoever threw it, and whoever it may catch waits for it.
            concerned |= figures.keys()
        start = max((self._clocks[name] for name in concerned), default=self._latest)
        self._beats.append((start, beat))
        for entry in entries:
            self._clocks.update(dict.fromkeys(concerned, start + IMPACT))
            self._note(entry, start, start + IMPACT)
        self._clocks.update(dict.fromkeys(concerned, start + beat.seconds))
        # One who fired, or was fired on, before its turn to move has already set off.
        gone = (f for f in figures.values() if f.at in ends)
        self._flashes += [(start, Ghost(figure.at, figure.side)) for figure in gone]

    def _add(self, entry: LogEntry) -> None:
        if isinstance(entry.fact, Moved):
            self._note(entry, self._walk(entry.fact), self._clocks[entry.fact.who])
        else:
            self._note(entry, *self._happen(entry))

    def _note(self, entry: LogEntry, told: float, now: float) -> None:
        """Note when an entry's line is told, and how the ground and figures look after it."""
        before, after, line = entry.before.figures, entry.after.figures, entry.line
        mover = entry.fact.who if isinstance(entry.fact, Moved) else None
        if line:
            self._told[id(line)] = told
        old, new = entry.before, entry.after
        if new.terrain is not old.terrain or new.explored != old.explored:
            self._grounds.append((max(now, self._grounds[-1][0]), entry.after))
        for name in _changed(entry):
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
            self._states[name].append((since, entry.after))

    def _walk(self, move: Moved) -> float:
        legs, clock = self._legs[move.who], self._clocks[move.who]
        was_there = any(since == 0 for since, _ in self._looks[move.who])
        legs.append(leg := Leg(LEAD_IN if was_there and not legs else clock, move.path))
        self._clocks[move.who] = max(clock, leg.end)
        return leg.start

    def _happen(self, entry: LogEntry) -> tuple[float, float]:
        """Schedule an entry of the log that has no effects. Returns when it begins and ends."""
        line = entry.line
        if line is None or line.kind == "order":
            return LEAD_IN, max((self._clocks[n] for n in _changed(entry)), default=LEAD_IN)
        concerned = _concerned(entry)
        start = max((self._clocks[name] for name in concerned), default=self._latest)
        takes_time = any(isinstance(mark, Ray | Arrow | Pause) for mark in line.marks)
        end = start + MOMENT if takes_time else start
        self._clocks.update(dict.fromkeys(concerned, end))
        self._flashes += [(start, mark) for mark in line.marks]
        return start, end


def _changed(entry: LogEntry) -> list[str]:
    before, after = entry.before.figures, entry.after.figures
    return [name for name in {**before, **after} if before.get(name) != after.get(name)]


def _concerned(entry: LogEntry) -> set[str]:
    """Those whom an entry changes or is about, and those at the ends of its lines and arrows."""
    line = entry.line or Line("")
    ends = {end for m in line.marks if isinstance(m, Ray | Arrow) for end in (m.start, m.end)}
    there = (name for name, figure in entry.before.figures.items() if figure.at in ends)
    return {*there, *_changed(entry), *filter(None, [line.who])}


def _places(effect: Effect) -> tuple[Point, ...]:
    return (effect.start, effect.end) if isinstance(effect, Tracer | Swing) else (effect.at,)
