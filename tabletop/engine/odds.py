"""Exact odds, found by running the rule used in play once for each outcome of its rolls."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any, Concatenate, ParamSpec, TypeVar

from tabletop.engine.dice import Dice
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Choice, Referee, Rule

S = TypeVar("S")
T = TypeVar("T", bound=Hashable)
A = ParamSpec("A")
Policy = Callable[[Choice], str]
_Waiting = list[tuple[tuple[Any, ...], int, int]]
"""Branches still to be played: the answers so far, and their chance as so many ways out of all."""


def decline(choice: Choice) -> str:
    """The default policy, which declines every reaction that has not been ordered."""
    return choice.default


def odds(rule: Callable[[Referee[S]], T], state: S, policy: Policy = decline) -> dict[T, Fraction]:
    """The chance of each result of a rule, when choices follow the policy."""
    return as_chances(ways_of(rule, state, policy, {}))


def ways_of(
    rule: Callable[[Referee[S]], T], state: S, policy: Policy, settled: dict[Hashable, Any]
) -> dict[T, int]:
    """The odds of a rule's results as whole numbers, which are far quicker than fractions.

    `settled` keeps the results of sub-rules. Calls with the same state and policy may share it.
    """
    ends: list[tuple[T, int, int]] = []
    waiting: _Waiting = [((), 1, 1)]
    while waiting:
        branch = _Branch(state, policy, settled, waiting)
        ends.append((rule(branch), branch.ways, branch.out_of))
    whole = math.lcm(*{out_of for _, _, out_of in ends})
    results: dict[T, int] = {}
    for result, ways, out_of in ends:
        results[result] = results.get(result, 0) + ways * (whole // out_of)
    return results


def mixed(parts: Collection[tuple[Mapping[T, int], int]]) -> dict[T, int]:
    """The ways of each result, when one of several cases comes up in so many ways each."""
    totals = [sum(ways.values()) for ways, _ in parts]
    whole = math.lcm(*totals)
    results: dict[T, int] = {}
    for (ways, weight), total in zip(parts, totals, strict=True):
        scale = weight * (whole // total)
        for result, number in ways.items():
            results[result] = results.get(result, 0) + number * scale
    return results


def as_chances(ways: Mapping[T, int]) -> dict[T, Fraction]:
    every = sum(ways.values())
    return {result: Fraction(number, every) for result, number in ways.items()}


def endings(
    state: S,
    next_step: Callable[[S], Rule[S] | None],
    gist: Callable[[S], Hashable],
    policy: Policy = decline,
) -> list[tuple[S, Fraction]]:
    """Every state in which a run of steps can end, with its chance.

    After each step, states with the same gist are merged, so it must hold all that matters later.
    """
    going, ended = [(state, Fraction(1))], []
    samples: dict[Hashable, S] = {}

    def take(step: Rule[S], referee: Referee[S]) -> Hashable:
        step(referee)
        samples.setdefault(key := gist(referee.state), referee.state)
        return key

    while going:
        shares: dict[Hashable, Fraction] = defaultdict(Fraction)
        for each, share in going:
            if (step := next_step(each)) is None:
                ended.append((each, share))
                continue
            for key, part in odds(partial(take, step), each, policy).items():
                shares[key] += share * part
        going = [(samples[key], share) for key, share in shares.items()]
    return ended


def chance(results: Mapping[T, Fraction], holds: Callable[[T], object]) -> Fraction:
    """The total chance of the results for which `holds` is true."""
    shares = [share for result, share in results.items() if holds(result)]
    # Adding fractions one by one reduces each sum, which is several times slower.
    whole = math.lcm(*(share.denominator for share in shares))
    return Fraction(sum(s.numerator * (whole // s.denominator) for s in shares), whole)


class _Branch(Referee[S]):
    """A referee that plays out one branch of a rule's outcomes.

    It follows one list of answers, then takes the first way at each fork and queues the rest.
    """

    def __init__(
        self,
        state: S,
        policy: Policy,
        settled: dict[Hashable, Any],
        waiting: _Waiting,
    ) -> None:
        self._settled = settled
        self._state, self._policy, self._waiting = state, policy, waiting
        self._answers, self.ways, self.out_of = waiting.pop()
        self._asked = 0
        self._unapplied: list[Fact[S]] = []

    @property
    def state(self) -> S:
        # Most branches end without looking at their facts, so those are applied only on demand.
        for fact in self._unapplied:
            self._state = fact.supposed(self._state)
        self._unapplied.clear()
        return self._state

    def record(self, fact: Fact[S]) -> None:
        self._unapplied.append(fact)

    def choose(self, choice: Choice) -> str:
        return self._policy(choice)

    def learn(self, reading: Callable[..., T], *dice: Dice) -> T:
        if self._asked == len(self._answers):
            self._fork(_readings(reading, dice))
        answer: T = self._next_answer()
        return answer

    def settle(
        self, rule: Callable[Concatenate[Referee[S], A], T], *args: A.args, **kwargs: A.kwargs
    ) -> T:
        if self._asked == len(self._answers):
            key = (rule, args, tuple(kwargs.items()))
            if (found := self._settled.get(key)) is None:
                found = self._settled[key] = ways_of(
                    lambda referee: rule(referee, *args, **kwargs),
                    self.state,
                    self._policy,
                    self._settled,
                )
            self._fork(found)
        answer: T = self._next_answer()
        return answer

    def _fork(self, ways: Mapping[Any, int]) -> None:
        (first, number), *others = ways.items()
        answers, self.out_of = self._answers, self.out_of * sum(ways.values())
        self._waiting += [((*answers, way), self.ways * n, self.out_of) for way, n in others]
        self._answers, self.ways = (*answers, first), self.ways * number

    def _next_answer(self) -> Any:
        self._asked += 1
        return self._answers[self._asked - 1]


def _readings(reading: Callable[..., T], dice: Iterable[Dice]) -> dict[T, int]:
    every = [each.ways() for each in dice]
    ways: dict[T, int] = defaultdict(int)
    throws = zip(product(*every), product(*(each.values() for each in every)), strict=True)
    for values, numbers in throws:
        ways[reading(*values)] += math.prod(numbers)
    return ways
