"""The exact odds of one attack, in a system that counts damage in points."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from tabletop.engine.dice import Modifier, total, working
from tabletop.engine.odds import chance
from tabletop.systems.protocol.display import Assessment, Row, Slice
from tabletop.text import capital, percent, signed


@dataclass(frozen=True)
class Outcome:
    """What an attack's rule returns, so that `engine.odds.odds` can be run on it."""

    hit: bool
    damage: int = 0
    """The points of damage that get through armour and defences."""
    fells: bool = False


@dataclass(frozen=True)
class Prospect:
    attacker: str
    target: str
    outcomes: Mapping[Outcome, Fraction]
    sums: Mapping[str, tuple[Modifier, ...]] = field(default_factory=dict)
    """The numbers that it is rolled against, each by its name and with its base first."""
    terms: str = ""
    """A few words on how it is made, such as "bow, long range"."""
    notes: tuple[str, ...] = ()

    @property
    def hit(self) -> Fraction:
        return chance(self.outcomes, lambda outcome: outcome.hit)

    @property
    def down(self) -> Fraction:
        return chance(self.outcomes, lambda outcome: outcome.fells)

    @property
    def expected_damage(self) -> Fraction:
        return sum((o.damage * share for o, share in self.outcomes.items()), Fraction())

    def as_json(self) -> dict[str, Any]:
        """The odds as the command line gives them. `wounds` is keyed by points of damage."""
        wounds: dict[int, Fraction] = defaultdict(Fraction)
        for outcome, share in self.outcomes.items():
            wounds[outcome.damage] += share
        return {
            "hit": float(self.hit),
            "struck": {self.target: float(self.hit)},
            "wounds": {str(points): float(wounds[points]) for points in sorted(wounds)},
            "down": float(self.down),
            "modifiers": [
                {"reason": m.reason, "value": m.value, "applies_to": name, "chance": 1.0}
                for name, modifiers in self.sums.items()
                for m in modifiers
            ],
        }

    def assessment(self) -> Assessment:
        hurt = chance(self.outcomes, lambda outcome: outcome.damage or outcome.fells)
        bar = (
            Slice("miss", 1 - self.hit, "plain"),
            Slice("no harm", self.hit - hurt, "good"),
            Slice("hurt", hurt - self.down, "warning"),
            Slice("down or dead", self.down, "bad"),
        )
        rows = [row for name, modifiers in self.sums.items() for row in summed(name, modifiers)]
        rows.append(Row("Damage, on average", f"{float(self.expected_damage):.1f}"))
        return Assessment(
            f"{self.attacker} against {self.target}" + (f": {self.terms}" if self.terms else ""),
            f"{percent(self.hit)} to hit",
            bar,
            rows=tuple(rows),
            notes=self.notes,
            chance=self.hit,
            terms=self.terms,
            why_not="" if self.hit else self._why_not(),
        )

    def _why_not(self) -> str:
        sums = (f"{capital(name)} {total(m)}: {working(m)}." for name, m in self.sums.items())
        return " ".join(["No roll can hit.", *sums])


def summed(name: str, modifiers: tuple[Modifier, ...]) -> list[Row]:
    """A base and its modifiers, a row each, and then their total."""
    base, *others = modifiers
    rows = [Row(capital(m.reason), signed(m.value)) for m in others]
    whole = Row(capital(name), str(sum(m.value for m in modifiers)), strong=True)
    return [Row(capital(base.reason), str(base.value)), *rows, whole] if others else [whole]
