"""One attempt at a step: it finishes, or stops at the first question that has no answer."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from tabletop.engine.dice import Dice, Throw
from tabletop.engine.facts import Fact, Record
from tabletop.engine.referee import Choice, Decision, Referee, Rule

S = TypeVar("S")
T = TypeVar("T", bound=Hashable)
Question = Dice | Choice
Answer = Throw | Decision


def asked(answer: Answer) -> Question:
    """The question that an answer replies to."""
    return answer.dice if isinstance(answer, Throw) else answer.choice


class _Unanswered(Exception):
    pass


class Run(Referee[S]):
    """A referee that runs a rule once, in play.

    It uses the answers given before while they fit, and then asks the answerer.
    """

    state: S = None  # type: ignore[assignment]
    """A plain attribute, since rules read it so often."""

    def __init__(
        self,
        rule: Rule[S],
        state: S,
        given: Sequence[Answer],
        answerer: Callable[[Question, "Run[S]"], Answer | None],
    ) -> None:
        self.state, self._given, self._answerer = state, list(given), answerer
        self._throws: list[Throw] = []
        self.records: list[Record] = []
        self.answers: list[Answer] = []
        self.rolled: dict[tuple[str, str], int] = {}
        """How many throws there are among the answers, by figure and key."""
        self.question: Question | None = None
        self.misfits: list[Answer] = []
        """Answers given before, to questions that the rule no longer asks."""
        try:
            rule(self)
        except _Unanswered:
            return
        self.misfits += self._given

    def record(self, fact: Fact[S]) -> None:
        fact = fact.decided(self.state)
        self.state = fact.apply(self.state)
        self.records.append(Record(fact, tuple(self._throws)))
        self._throws.clear()

    def learn(self, reading: Callable[..., T], *dice: Dice) -> T:
        return reading(*map(self._value, dice))

    def choose(self, choice: Choice) -> str:
        decision = self._answer(choice)
        assert isinstance(decision, Decision)
        return decision.key

    def _value(self, dice: Dice) -> int:
        if dice.count <= 0:
            return 0
        throw = self._answer(dice)
        assert isinstance(throw, Throw)
        self._throws.append(throw)
        self.rolled[dice.who, dice.key] = self.rolled.get((dice.who, dice.key), 0) + 1
        return throw.value

    def _answer(self, question: Question) -> Answer:
        if self._given and not _fits(self._given[0], question):
            self.misfits, self._given = self._given, []
        answer = self._given.pop(0) if self._given else self._answerer(question, self)
        if answer is None:
            self.question = question
            raise _Unanswered
        self.answers.append(answer)
        return answer


def _fits(answer: Answer, question: Question) -> bool:
    """Whether it answers this question. Neither the wording nor the other options matter."""
    if isinstance(answer, Throw) or isinstance(question, Dice):
        return asked(answer) == question
    same = (answer.choice.who, answer.choice.key) == (question.who, question.key)
    return same and any(option.key == answer.key for option in question.options)
