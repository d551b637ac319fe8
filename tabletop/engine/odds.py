"""Exact odds, found by running the rule used in play once for each outcome of its rolls."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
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


def decline(choice: Choice) -> str:
    """The default policy, which declines every reaction that has not been ordered."""
    return choice.default


def odds(rule: Callable[[Referee[S]], T], state: S, policy: Policy = decline) -> dict[T, Fraction]:
    """The chance of each result of a rule, when choices follow the policy."""
    return _explore(rule, state, policy, {})


def _explore(
    rule: Callable[[Referee[S]], T], state: S, policy: Policy, settled: dict[Hashable, Any]
) -> dict[T, Fraction]:
    results: dict[T, Fraction] = defaultdict(Fraction)
    waiting: list[tuple[tuple[Any, ...], Fraction]] = [((), Fraction(1))]
    while waiting:
        branch = _Branch(state, policy, settled, waiting)
        result = rule(branch)
        results[result] += branch.share
    return dict(results)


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
        waiting: list[tuple[tuple[Any, ...], Fraction]],
    ) -> None:
        self._settled = settled
        self._state, self._policy, self._waiting = state, policy, waiting
        self._answers, self.share = waiting.pop()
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
        return self._fork(lambda: _readings(reading, dice))

    def settle(
        self, rule: Callable[Concatenate[Referee[S], A], T], *args: A.args, **kwargs: A.kwargs
    ) -> T:
        def results() -> dict[T, Fraction]:
            key = (rule, args, tuple(kwargs.items()))
            found: dict[T, Fraction] | None = self._settled.get(key)
            if found is None:
                found = self._settled[key] = _explore(
                    lambda referee: rule(referee, *args, **kwargs),
                    self.state,
                    self._policy,
                    self._settled,
                )
            return found

        return self._fork(results)

    def _fork(self, ways: Callable[[], dict[T, Fraction]]) -> T:
        if self._asked == len(self._answers):
            (first, share), *others = ways().items()
            self._waiting += [((*self._answers, way), self.share * part) for way, part in others]
            self._answers, self.share = (*self._answers, first), self.share * share
        answer: T = self._answers[self._asked]
        self._asked += 1
        return answer


def _readings(reading: Callable[..., T], dice: Iterable[Dice]) -> dict[T, Fraction]:
    ways: dict[T, int] = defaultdict(int)
    for throw in product(*(each.ways().items() for each in dice)):
        ways[reading(*(value for value, _ in throw))] += math.prod(number for _, number in throw)
    every = sum(ways.values())
    return {result: Fraction(number, every) for result, number in ways.items()}
