"""The dice of one attack and of the Counter that meets it, and their exact odds."""

from collections import defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from tabletop.engine.dice import Dice, Modifier, stack, total
from tabletop.engine.odds import chance, odds
from tabletop.engine.referee import Referee
from tabletop.systems.common.attacks import Outcome
from tabletop.systems.fantasy_trip.rules.arms import Item
from tabletop.systems.fantasy_trip.rules.facts import Attacked, Countered, Manner
from tabletop.systems.fantasy_trip.rules.orders import Hand
from tabletop.systems.fantasy_trip.rules.tables import TIMES, Damage, Result, Roll


@dataclass(frozen=True)
class Attempt:
    """A roll against adjusted DX."""

    who: str
    dx: tuple[Modifier, ...]
    roll: Roll
    expected_dx: int | None = None
    """What its player is told, if figures that the side has not seen may change the DX."""

    def make(self, referee: Referee[Any], key: str) -> tuple[int, Result]:
        dx = total(self.dx)
        told = dx if self.expected_dx is None else self.expected_dx
        note, most = f"DX is {told}.", self.roll.highest_hit(told)
        rolled = referee.roll(Dice(self.who, key, self.roll.dice, 6, note=note, at_most=most))
        return rolled, self.roll.result(rolled, dx)


@dataclass(frozen=True)
class Blow:
    attempt: Attempt
    target: str
    hand: Hand
    item: Item
    manner: Manner
    is_guarded: bool
    stops: tuple[Modifier, ...]
    """What the target's armour and shield take off."""


@dataclass(frozen=True)
class Parry:
    attempt: Attempt
    hand: Hand
    item: Item


@dataclass(frozen=True)
class Verdict:
    attack: Result
    counter: Result | None = None
    cut: int = 0


def clash(
    referee: Referee[Any],
    attack: Attempt,
    counter: Attempt | None,
    cut: int,
    target: str = "",
    is_guarded: bool = False,
) -> Verdict:
    """Rolls an attack and any Counter. The Counter works if it succeeds by at least as much."""
    rolled, result = attack.make(referee, "to hit")
    referee.record(Attacked(attack.who, target, attack.dx, is_guarded, rolled, result))
    if counter is None:
        return Verdict(result)
    to_match = total(attack.dx) - rolled if TIMES[result] else None
    rolled, answer = counter.make(referee, "to counter")
    works = bool(TIMES[answer]) and to_match is not None and total(counter.dx) - rolled >= to_match
    cut *= TIMES[answer] * works
    referee.record(Countered(target, attack.who, counter.dx, rolled, answer, to_match, cut, works))
    return Verdict(result, answer, cut)


def roll_damage(referee: Referee[Any], who: str, damage: Damage) -> int:
    note = f"The damage is {damage}: give the dice alone."
    return max(0, referee.roll(Dice(who, "for damage", damage.dice, 6, note=note)) + damage.adds)


def harm(
    item: Item, stops: tuple[Modifier, ...], verdict: Verdict, rolled: int
) -> tuple[Modifier, ...]:
    """The modifiers that add up to the hits that the target takes. A total below 0 is none."""
    return stack(
        Modifier(rolled, f"{item.name} ({item.damage})"),
        Modifier(rolled * (TIMES[verdict.attack] - 1), f"{verdict.attack} damage"),
        Modifier(-verdict.cut, "Counter"),
        *stops,
    )


@dataclass(frozen=True)
class Odds:
    hits: dict[int, Fraction]
    """The chance that it hits and does so much damage."""
    hit: Fraction
    countered: Fraction
    """The chance that it hits and the Counter cuts it."""
    damage: float

    def down(self, st: int) -> float:
        return sum(float(share) for hits, share in self.hits.items() if hits >= max(1, st))

    def outcomes(self, st: int) -> dict[Outcome, Fraction]:
        struck = {Outcome(True, n, n >= max(1, st)): share for n, share in self.hits.items()}
        return {Outcome(False): 1 - self.hit} | struck


def odds_of(blow: Blow, parry: Parry | None = None) -> Odds:
    """The exact odds of a blow.

    Names and reasons are left off, so that cached results can be shared.
    """
    counter, cut = (_bare(parry.attempt), parry.item.cut) if parry else (None, 0)
    return _odds(_bare(blow.attempt), counter, cut, blow.item, (Modifier(total(blow.stops), ""),))


@lru_cache(maxsize=4096)
def _odds(
    attack: Attempt, counter: Attempt | None, cut: int, item: Item, stops: tuple[Modifier, ...]
) -> Odds:
    hits: dict[int, Fraction] = defaultdict(Fraction)
    landed = {v: share for v, share in _verdicts(attack, counter).items() if TIMES[v.attack]}
    for verdict, share in landed.items():
        whole = replace(verdict, cut=verdict.cut * cut)
        for rolled, part in _damages(item.damage).items():
            hits[max(0, total(harm(item, stops, whole, rolled)))] += share * part
    return Odds(
        dict(hits),
        sum(landed.values(), Fraction()),
        chance(landed, lambda verdict: verdict.cut),
        sum(number * float(share) for number, share in hits.items()),
    )


def _bare(attempt: Attempt) -> Attempt:
    return Attempt("", (Modifier(total(attempt.dx), ""),), attempt.roll)


@lru_cache(maxsize=4096)
def _verdicts(attack: Attempt, counter: Attempt | None) -> dict[Verdict, Fraction]:
    """The chance of each verdict, for a Counter that cuts one point and ignoring fumbles."""
    return odds(lambda referee: replace(clash(referee, attack, counter, 1), counter=None), None)


@lru_cache(maxsize=256)
def _damages(damage: Damage) -> dict[int, Fraction]:
    return odds(partial(roll_damage, who="", damage=damage), None)
