"""Dice to be rolled, what came up, and the modifiers that explain a number."""

import random
import re
import secrets
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from tabletop.errors import BadInput
from tabletop.secrecy import (
    Who,
)
from tabletop.text import counted, signed


def new_seed() -> int:
    """A seed that nobody has chosen, short enough to type again."""
    return secrets.randbelow(1_000_000)


@dataclass(frozen=True)
class Modifier:
    """One term of a sum, with the reason for it."""

    value: int
    reason: str


modifier = lru_cache(maxsize=1000)(Modifier)
"""The same, for rules that run so often that making each term afresh is slow."""


def total(modifiers: Iterable[Modifier]) -> int:
    return sum([each.value for each in modifiers])


def stack(base: Modifier, *others: Modifier) -> tuple[Modifier, ...]:
    """The base, followed by those of the other modifiers that are not zero."""
    return base, *[each for each in others if each.value]


def working(modifiers: tuple[Modifier, ...]) -> str:
    """The sum written out: "proficiency 9, aim +2"."""
    base, *others = modifiers
    return ", ".join(
        [f"{base.reason} {base.value}", *(f"{m.reason} {signed(m.value)}" for m in others)]
    )


@dataclass(frozen=True)
class Dice:
    """A roll to be made: who rolls, what for, and which dice.

    With a target number it counts successes. Without one it adds up the faces.
    """

    who: Who
    key: str
    """The roll's permanent name, which seeds it and is stored in saves.

    It must never change. To reword it for players, set `wording`.
    """
    count: int = 1
    sides: int = 10
    tn: int | None = None
    routine: bool = False
    """Whether the app rolls it even for players who use real dice."""
    note: str = field(default="", compare=False)
    """What the player who rolls it should know."""
    wording: str = field(default="", compare=False)
    """What the roll is for, as players read it, if that is not the key."""
    at_least: int | None = field(default=None, compare=False)
    """The lowest value that succeeds, if the player who rolls may know it. It is only shown."""
    at_most: int | None = field(default=None, compare=False)
    """The same for a roll that must come up low."""

    @property
    def purpose(self) -> str:
        """What the roll is for, in words. It is only ever shown."""
        return self.wording or self.key

    def value(self, faces: Iterable[int]) -> int:
        return sum(faces) if self.tn is None else sum([face >= self.tn for face in faces])

    def ways(self) -> dict[int, int]:
        """For each value that can come up, how many of the equally likely throws give it."""
        return _ways(self.count, self.sides, self.tn)

    @property
    def chance(self) -> Fraction | None:
        """The chance that the roll succeeds. None if it does not say what it needs."""
        if self.at_least is None and self.at_most is None:
            return None
        ways = self.ways()
        wanted = range(
            self.at_least or 0, (max(ways) if self.at_most is None else self.at_most) + 1
        )
        return Fraction(sum(n for value, n in ways.items() if value in wanted), sum(ways.values()))

    def throw(self, seed: str) -> "Throw":
        """Roll the dice from a seed.

        The same seed gives the same first faces, however many dice there are.
        """
        # Only random() is promised to give the same sequence in every version of Python.
        source = random.Random(seed)
        faces = tuple([1 + int(source.random() * self.sides) for _ in range(self.count)])
        return Throw(self, self.value(faces), faces)

    def entered(self, text: str) -> "Throw":
        """The throw that a player typed, as faces or as just the result. Raises BadInput."""
        words = re.findall(r"[^\s,;+]+", text)
        result = "the total" if self.tn is None else "the number of successes"
        wanted = "the face" if self.count == 1 else f"all {self.count} faces, or {result}"
        if not words or not all(re.fullmatch("[0-9]{1,4}", word) for word in words):
            raise BadInput(f"Type {wanted}, in figures.")
        if len(words) == self.count:
            # Most ten-sided dice show 0 for ten.
            faces = tuple(int(word) or (10 if self.sides == 10 else 0) for word in words)
            if odd := [face for face in faces if not 1 <= face <= self.sides]:
                raise BadInput(f"A d{self.sides} cannot show {odd[0]}.")
            return Throw(self, self.value(faces), faces)
        if len(words) != 1:
            raise BadInput(f"That is {counted(len(words), 'number')}. Type {wanted}.")
        if (value := int(words[0])) not in (ways := self.ways()):
            raise BadInput(f"With {self}, {result} is from {min(ways)} to {max(ways)}.")
        return Throw(self, value)

    def __str__(self) -> str:
        dice = f"{self.count}d{self.sides}" if self.count != 1 else f"d{self.sides}"
        return dice if self.tn is None else f"{dice} at TN {self.tn}"


@lru_cache(maxsize=1024)
def _ways(count: int, sides: int, tn: int | None) -> dict[int, int]:
    one = Counter(face if tn is None else int(face >= tn) for face in range(1, sides + 1))
    ways = {0: 1}
    for _ in range(count):
        more: Counter[int] = Counter()
        for value, number in ways.items():
            for added, faces in one.items():
                more[value + added] += number * faces
        ways = dict(sorted(more.items()))
    return ways


@dataclass(frozen=True)
class Throw:
    """What came up when dice were rolled."""

    dice: Dice
    value: int
    faces: tuple[int, ...] = ()
    """The face that each die showed. Empty if only the value was given."""
    ruled: bool = False
    """Whether the referee set the value, in place of what came up."""

    @property
    def is_possible(self) -> bool:
        dice, faces = self.dice, self.faces
        if not faces:
            return self.value in dice.ways()
        on_the_dice = len(faces) == dice.count and all(1 <= face <= dice.sides for face in faces)
        return on_the_dice and dice.value(faces) == self.value

    @property
    def result(self) -> str:
        counts = self.dice.tn is not None
        return counted(self.value, "success", "successes") if counts else str(self.value)

    def __str__(self) -> str:
        dice, faces, result = self.dice, " ".join(map(str, self.faces)), self.result
        shown = f"{faces} → {result}" if faces and faces != result else result
        return f"{dice.who} rolls {dice.purpose}, {dice}: {shown}"
