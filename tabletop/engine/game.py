"""Runs a game step by step. Every change to a game goes through here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, Protocol, TypeVar

from tabletop.engine.dice import Dice, Throw
from tabletop.engine.facts import Fact
from tabletop.engine.journal import Entry, Journal
from tabletop.engine.referee import Rule
from tabletop.engine.run import Answer, Question, Run, asked
from tabletop.errors import Refused


class Phased(Protocol):
    @property
    def phase(self) -> int: ...


S = TypeVar("S", bound=Phased)


class Game(Generic[S]):
    """A game in progress: its journal, its next step and any open question.

    The app rolls the dice and players make the choices, unless `reply` is overridden.
    """

    def __init__(self, opening: S, next_step: Callable[[S], Rule[S] | None], seed: int) -> None:
        self.journal = Journal(opening)
        self.seed = seed
        self._next_step = next_step
        self._joining: bool | None = None
        self._attempt: tuple[int, Run[S]] | None = None
        self._rolled: tuple[int, int, dict[tuple[str, str], int]] = 0, 0, {}
        """The entry and the phase for which throws were last counted, and the count."""

    @property
    def state(self) -> S:
        """The state after the last finished step."""
        return self.journal.states[self.journal.cursor]

    @property
    def attempt(self) -> Run[S] | None:
        """The half-finished step, if there is one: its facts so far and its question."""
        journal = self.journal
        if (
            not journal.entries[journal.cursor].waiting
            or (step := self._next_step(self.state)) is None
        ):
            return None
        if self._attempt is None or self._attempt[0] != journal.cursor:
            run = Run(step, self.state, journal.entry.answers, lambda *_: None)
            self._attempt = journal.cursor, run
        return self._attempt[1]

    @property
    def question(self) -> Question | None:
        return self.attempt.question if self.attempt else None

    def do(self, command: Rule[S]) -> None:
        """Carry out a command, which asks no questions. If it raises, nothing has changed."""
        if self.question is not None:
            raise Refused("Answer the open question first, or undo.")
        self._keep(Run(command, self.state, (), self.app_roll))

    def do_in_passing(self, command: Rule[S]) -> None:
        """Carry out a command even in mid-step. The step then goes on with the answers it had."""
        attempt = self.attempt
        with self.together():
            self._keep(Run(command, self.state, (), self.app_roll))
            if attempt:
                self._run(attempt.answers)

    def overrule(self, number: int, index: int, value: int) -> None:
        """Go back to an entry's step, and take it again with one of its rolls set to a value."""
        journal = self.journal
        entry, reached = journal.entries[number], journal.cursor
        old, step = entry.answers[index], self._next_step(journal.states[entry.parent])
        if not isinstance(old, Throw) or step is None:
            raise Refused("That roll cannot be changed. Undo to before it instead.")
        if not (throw := Throw(old.dice, value, ruled=True)).is_possible:
            raise Refused(f"{old.dice} cannot give {value}.")
        journal.cursor = entry.parent
        given = [*entry.answers[:index], throw, *entry.answers[index + 1 :]]
        self._keep(Run(step, self.state, given, self.reply), instead_of=reached)

    def note(self, fact: Fact[S]) -> None:
        self.do(lambda referee: referee.record(fact))

    def step(self) -> bool:
        """Take the next step. False if there is none, or if it waits on a question."""
        return self._resume()

    def answer(self, answer: Answer) -> bool:
        """Answer the open question and go on with its step. False if another one follows."""
        if self.attempt is None or asked(answer) != self.question:
            raise Refused("That question is not the one being asked.")
        if not answer.is_possible:
            raise Refused("That is not a possible answer to the question.")
        return self._resume(answer)

    @contextmanager
    def together(self, with_last: bool = False) -> Iterator[None]:
        """Group the changes made in the block into one undo, or with `with_last` into the last."""
        if self._joining is not None:
            yield
            return
        self._joining = with_last
        try:
            yield
        finally:
            self._joining = None

    def reply(self, question: Question, run: Run[S]) -> Answer | None:
        """The answer that needs no player, if there is one."""
        return self.app_roll(question, run)

    def _resume(self, *new: Answer) -> bool:
        return self._run([*(self.attempt.answers if self.attempt else ()), *new], bool(new))

    def _run(self, given: Sequence[Answer], is_new: bool = True) -> bool:
        if (step := self._next_step(state := self.state)) is None:
            return False
        run = Run(step, state, given, self.reply)
        if run.question is None or run.question != self.question or is_new:
            self._keep(run)
        return run.question is None

    def _keep(self, run: Run[S], instead_of: int | None = None) -> None:
        waiting = run.question is not None
        records = () if waiting else tuple(run.records)
        joined = bool(self._joining) and instead_of is None
        entry = Entry(self.journal.cursor, records, tuple(run.answers), waiting, joined, instead_of)
        self.journal.append(entry, self.state if waiting else run.state)
        if self._joining is not None:
            self._joining = True

    def app_roll(self, question: Question, run: Run[S]) -> Throw | None:
        """The app's own throw for a question, or None if the question is not a roll.

        The throw depends only on its place in the game, so undoing does not give a new one.
        """
        if not isinstance(question, Dice):
            return None
        phase, who, key = run.state.phase, question.who, question.key
        occurrence = self._rolled_in(phase).get((who, key), 0) + run.rolled.get((who, key), 0)
        return question.throw(f"{self.seed}|{phase}|{who}|{key}|{occurrence}")

    def _rolled_in(self, phase: int) -> dict[tuple[str, str], int]:
        """How many throws a phase's finished steps have had, by figure and key."""
        journal, (counted_to, counted_in, counted) = self.journal, self._rolled
        number, rolls = journal.cursor, []
        while number > 0 and journal.states[number].phase == phase:
            if number == counted_to and phase == counted_in:
                break
            if not (entry := journal.entries[number]).waiting:
                rolls += [(a.dice.who, a.dice.key) for a in entry.answers if isinstance(a, Throw)]
            number = entry.parent
        else:
            counted = {}
        for roll in rolls:
            counted[roll] = counted.get(roll, 0) + 1
        self._rolled = journal.cursor, phase, counted
        return counted
