"""A log cut into the beats that are acted out on the map: a move, a shot with its wound, a fall.

A beat is made only of its reader's own entries, so it can show nothing that the log does not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tabletop.board.facts import Moved
from tabletop.board.position import AnyPosition
from tabletop.memo import altered
from tabletop.session.log import Log, LogEntry
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.effects import Animation, Effect, KnownFact, ResultCard
from tabletop.systems.protocol.system import AnySystem

LONGEST = 16
"""The most entries of the log that one beat may span."""
YARDS_A_SECOND = 11


@dataclass(frozen=True)
class Beat:
    """A run of the log's entries that is acted out as one, such as a shot and its wound."""

    first: int
    last: int
    """With `first`, its place among the entries."""
    line: Line
    effects: tuple[Effect, ...]
    """If it has any, they are shown in place of its line's marks."""
    seconds: float


def beats(system: AnySystem, entries: Sequence[LogEntry]) -> Iterator[Beat]:
    """The beats of some entries, in order. Those with nothing to show are left out."""
    last = -1
    for first, entry in enumerate(entries):
        if first <= last or (line := entry.line) is None or line.kind == "order":
            continue
        ahead = range(first, min(len(entries), first + LONGEST))
        places = [n for n in ahead if n == first or _is_a_deed(entries[n])]
        known = _everyone_in([entries[n] for n in places])
        told = [KnownFact(entries[n].fact, entries[n].throws) for n in places]
        animation = system.presenter.animation(known, told) if entry.fact else _rumour(known, line)
        last = places[animation.length - 1]
        effects = _with_falls(animation.effects, entries[first : last + 1])
        if effects or line.marks:
            yield Beat(first, last, line, effects, _seconds(entry, effects))


def effects_of(system: AnySystem, log: Log, line: Line) -> tuple[Effect, ...]:
    """The effects of the beat that a line's first mark is part of."""
    entries = log.entries()
    for number, entry in enumerate(entries if line.marks else ()):
        if entry.line and any(mark is line.marks[0] for mark in entry.line.marks):
            start = max(0, number - LONGEST)
            near = beats(system, entries[start : number + LONGEST])
            return next((b.effects for b in near if b.first <= number - start <= b.last), ())
    return ()


def _is_a_deed(entry: LogEntry) -> bool:
    """Whether its line tells of a fact, or a rumour of one, and not just of who is in sight."""
    line = entry.line
    return line is not None and bool(entry.fact or (line.who and line.marks))


def _everyone_in(entries: Sequence[LogEntry]) -> AnyPosition:
    """The position before the first entry, with those whom the reader sees by the last."""
    before = entries[0].before
    figures = before.figures
    for entry in entries:
        if not entry.after.figures.keys() <= figures.keys():
            figures = {**entry.after.figures, **figures}
    return before if figures is before.figures else altered(before, figures=figures)


def _rumour(known: AnyPosition, line: Line) -> Animation:
    """A card with the log's own words, for an attack of which only one end was seen."""
    if line.gist and line.gist.part == "attack" and line.who in known.figures:
        return Animation((ResultCard(known[line.who or ""].at, "?", line.text.rstrip(".")),))
    return Animation()


def _with_falls(effects: tuple[Effect, ...], entries: Sequence[LogEntry]) -> tuple[Effect, ...]:
    for entry in entries:
        for name, fate in entry.fallen.items():
            at, fall = entry.before[name].at, f"{name} is {fate}"
            cards = [e for e in effects if isinstance(e, ResultCard) and e.at == at and not e.fall]
            card = cards[0] if cards else ResultCard(at, "", "")
            effects = (*(e for e in effects if e is not card), replace(card, fall=fall))
    return effects


def _seconds(entry: LogEntry, effects: tuple[Effect, ...]) -> float:
    if isinstance(entry.fact, Moved):
        return min(1.5, 0.2 + entry.fact.path.length / YARDS_A_SECOND)
    cards = [effect for effect in effects if isinstance(effect, ResultCard)]
    if any(card.fall for card in cards):
        return 2.4
    return 1.8 if any(card.rolls for card in cards) else 1.3 if effects else 0.8
