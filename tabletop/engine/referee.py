"""The one way in which a rule gets a roll or a choice, and says what happened."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from tabletop.engine.dice import Dice
from tabletop.engine.facts import Fact
from tabletop.secrecy import (
    Who,
)

S = TypeVar("S")
T = TypeVar("T", bound=Hashable)
A = ParamSpec("A")


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    note: str = ""
    scale: str = ""
    """The name of a group of options that differ only by an amount, and are shown as a slider."""
    figure: Who | None = None
    """The figure that it stands for, so that a click on that figure can pick it."""


@dataclass(frozen=True)
class Choice:
    """A question for a player. A reaction's first option declines, and its second is best."""

    who: Who
    key: str
    """The question's permanent name, by which answers and habits are stored.

    It must never change. To reword it for players, set `wording`.
    """
    prompt: str
    options: tuple[Option, ...]
    ordered: str | None = None
    """The answer that the figure's order has given in advance, if any."""
    advice: str | None = None
    """What a doctrine answers, if that is not the default."""
    is_reaction: bool = False
    """Whether a player may settle it once and for all, with "always" or "never"."""

    best: str | None = None
    """What "always" answers, if not the second option."""
    is_secret: bool = False
    about: Who | None = None
    """The other figure that it concerns, for the map to point out."""
    wording: str = field(default="", compare=False)
    """What the question is about, as players read it, if that is not the key."""

    @property
    def topic(self) -> str:
        """What the question is about, in words. It is only ever shown."""
        return self.wording or self.key

    @property
    def eager(self) -> str:
        return self.best or self.options[1].key

    @property
    def default(self) -> str:
        return self.ordered or self.options[0].key


@dataclass(frozen=True)
class Decision:
    """The option that was picked for a choice."""

    choice: Choice
    key: str

    @property
    def is_possible(self) -> bool:
        return any(option.key == self.key for option in self.choice.options)

    def __str__(self) -> str:
        label = next(option.label for option in self.choice.options if option.key == self.key)
        return f"{self.choice.prompt} {label}"


class Referee(ABC, Generic[S]):
    """What a rule uses to read the state, roll dice, ask for choices and record facts.

    A rule may be run many times over, so it must touch nothing but its referee.
    """

    @property
    @abstractmethod
    def state(self) -> S:
        """The state with every fact recorded so far applied."""

    @abstractmethod
    def record(self, fact: Fact[S]) -> None: ...

    @abstractmethod
    def learn(self, reading: Callable[..., T], *dice: Dice) -> T:
        """Roll, and get back only `reading(*values)`. The odds branch on that and not on faces."""

    @abstractmethod
    def choose(self, choice: Choice) -> str: ...

    def roll(self, dice: Dice) -> int:
        return self.learn(int, dice)

    def catch_up(self) -> None:
        """Let whatever the step has set off so far take effect. Nothing may be half done."""
        return

    def settle(
        self, rule: Callable[Concatenate["Referee[S]", A], T], *args: A.args, **kwargs: A.kwargs
    ) -> T:
        """Call a rule whose result is all that the caller needs to know of it.

        The odds work it out once for each set of arguments, and go on without its facts. So all
        that earlier rolls of the step could change about it must be among those arguments.
        """
        return rule(self, *args, **kwargs)


Rule = Callable[[Referee[S]], object]
AnyReferee = Referee[Any]
"""For a function that is defined afresh in every step, where subscripting is slow."""
