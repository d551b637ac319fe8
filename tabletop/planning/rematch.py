"""A match that skips the play that earlier fights of its trial have been through.

From the start of a phase to its first roll, play depends only on the position. Every fight of a
trial opens in one of a few ways, and those phases, with everyone still up, are the dearest.
Later positions hardly ever come again, but the little that one figure's order depends on does.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import takewhile

from tabletop.board.position import AnyPosition
from tabletop.board.scenario import AnyScenario
from tabletop.engine.dice import Throw
from tabletop.engine.journal import Entry
from tabletop.memo import Memo, altered
from tabletop.session.match import Match, Thought

PHASES_KEPT = 150
ALIKE_KEPT = 12
"""The most phases that are kept with the same number, turn order and places."""
_declarations = Memo(20_000)
"""What doctrines have declared, by situation. All trials share it, so that it has one bound."""


@dataclass(frozen=True)
class Precedent:
    """How a phase went from one position, as far as its first roll."""

    start: AnyPosition
    """As the rules make it `comparable`."""
    play: tuple[tuple[Entry, AnyPosition], ...]


class Rematch(Match):
    """A match for `play_on`, with doctrines filling in. It ends as a plain one would.

    Only fights with the same scenario may share `precedents`. Each follows them for as long as it
    can, and then adds one.
    """

    def __init__(
        self, scenario: AnyScenario, seed: int, start: AnyPosition, precedents: Memo
    ) -> None:
        super().__init__(scenario, seed, start)
        # In fog an order may go by what a side remembers, which is no part of the position.
        self._precedents = None if start.rules.fog else precedents
        self._new: tuple[list[Precedent], AnyPosition, int] | None = None
        """The first phase with no precedent: where it belongs, its start and its first entry."""

    def declare_unattended(self, name: str, thought: Thought | None = None) -> None:
        if (situation := self._situation(name)) is None:
            super().declare_unattended(name, thought)
        elif declared := _declarations.get(situation):
            self.note(self.system.tactics.repeated(self.state, declared))
        else:
            known, start = self._doctrines_view(name)[1], self.journal.cursor
            super().declare_unattended(name, thought)
            entry = self.journal.entry
            # A side that knows of no enemy searches, by the phase and by what it has heard.
            if entry.parent == start and len(entry.records) == 1 and known.enemies(known[name]):
                _declarations.recall(situation, lambda: entry.records[0].fact)

    def _situation(self, name: str) -> Hashable | None:
        """All that the figure's declaration depends on, if a doctrine makes it and can tell."""
        state, style = self.state, self._doctrine_of(name)
        if not style or state.rules.fog or self.orders.due(state, name):
            return None
        situation = self.system.tactics.situation(state, name, style)
        return situation and (style, situation)

    def step(self) -> bool:
        phase = self.state.phase
        went_on = super().step()
        if self._precedents and self.state.phase != phase:
            self._skip_ahead(self._precedents)
        return went_on

    def _skip_ahead(self, precedents: Memo) -> None:
        start, journal = self.system.rules.comparable(self.state), self.journal
        places = tuple(figure.at for figure in start.figures.values())
        alike: list[Precedent] = precedents.recall((start.phase, start.turn_order, places), list)
        for precedent in alike:
            if precedent.start.terrain is start.terrain and precedent.start == start:
                for entry, state in precedent.play:
                    journal.append(altered(entry, parent=journal.cursor), state)
                return
        self._precedents = None
        if len(alike) < ALIKE_KEPT:
            self._new = alike, start, journal.cursor + 1

    def play_on(self, last: int, auto: bool) -> None:
        super().play_on(last, auto)
        self._precedents = None
        if self._new:
            (alike, start, first), self._new = self._new, None
            later = zip(self.journal.entries[first:], self.journal.states[first:], strict=True)
            play = takewhile(
                lambda each: each[1].phase == start.phase and not _rolls(each[0]), later
            )
            alike.append(Precedent(start, tuple(play)))

    def discard(self) -> None:
        """Free the match now. Its parts refer to it, so it would wait for the garbage collector."""
        vars(self).clear()


def _rolls(entry: Entry) -> bool:
    return any(isinstance(answer, Throw) for answer in entry.answers)
