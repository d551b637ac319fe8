"""A plan proposed for a whole game, and its chances, as the `plan` command gives them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tabletop.board.knowledge import Viewer, with_remembered
from tabletop.board.scenario import Order
from tabletop.board.seats import Doctrine
from tabletop.planning.proposing import propose
from tabletop.planning.rehearsal import Advice, possible
from tabletop.planning.simulation import Simulation, Trial
from tabletop.planning.tally import Tally, wilson
from tabletop.planning.workers import Workers
from tabletop.session.match import Match

RUNS = 16
"""The fights that measure a plan against each doctrine, and as many again without it."""


@dataclass(frozen=True)
class Proposal:
    """A side's orders for some phases: those that it had, and those that are proposed."""

    side: str
    kept: tuple[Order, ...]
    """The side's orders that were written already."""
    advice: tuple[Advice, ...]

    @property
    def new(self) -> list[Order]:
        return [each.order for each in self.advice]

    @property
    def orders(self) -> list[Order]:
        return sorted((*self.kept, *self.new), key=lambda order: order.phase)

    def lines(self) -> Iterator[str]:
        if not self.advice:
            yield "There is no order to add in those phases."
        for phase in sorted({order.phase for order in self.orders}):
            kept = (order.figure for order in self.kept if order.phase == phase)
            yield f"Phase {phase}"
            yield from (f"  {name} keeps its written order." for name in kept)
            yield from (f"  {each}" for each in self.advice if each.order.phase == phase)


@dataclass(frozen=True)
class Chances:
    side: str
    planned: dict[Doctrine, Tally]
    """Fights with the plan, by the enemy's doctrine."""
    unplanned: dict[Doctrine, Tally]
    """Fights on the same dice without it."""

    def as_json(self) -> dict[str, dict[Doctrine, object]]:
        side, planned, unplanned = self.side, self.planned.items(), self.unplanned.items()
        return {
            "wins": {name: each.share(each.wins[side]) for name, each in planned},
            "intervals": {name: list(wilson(each.wins[side], each.runs)) for name, each in planned},
            "baseline": {name: each.share(each.wins[side]) for name, each in unplanned},
        }

    def lines(self) -> Iterator[str]:
        yield f"Wins of {self.side} in {RUNS} fresh fights each, with the 95% range:"
        for name, tally in self.planned.items():
            without = self.unplanned[name].chance(self.side)
            yield f"  Against {name}: {tally.chance(self.side)}; without the plan, {without}"


def known_trial(match: Match, side: str) -> Trial:
    """The fight as a side knows it. Like a scenario's written orders, it knows the whole map."""
    viewer = Viewer(side, knows_the_map=True)
    known = with_remembered(match.log_for(viewer).position(with_attempt=False))
    position = replace(known, last_seen={}, sides_met=(), explored=None)
    return Trial(match.system.name, position, match.orders_known_to(viewer))


def proposal(match: Match, side: str, phases: int, workers: Workers) -> Proposal:
    """A plan for a side, from what it knows. Raises Refused and Cancelled."""
    true, known = Trial.of(match), known_trial(match, side)
    found = propose(known, side, phases, match.seed, workers)
    fit = possible(true, [each.order for each in found])
    return Proposal(side, known.orders, tuple(each for each in found if each.order in fit))


def chances(match: Match, plan: Proposal, workers: Workers) -> Chances:
    """The plan's chances in the true game, on the match's own seed. Raises Cancelled."""
    true, doctrines = Trial.of(match), match.system.rules.doctrines
    variants = true.with_orders(plan.new), true
    trials = [variant.against(plan.side, name) for variant in variants for name in doctrines]
    tallies = Simulation(trials, RUNS, match.seed, workers).finish("Measuring its chances")
    halves = tallies[: len(doctrines)], tallies[len(doctrines) :]
    return Chances(plan.side, *(dict(zip(doctrines, half, strict=True)) for half in halves))
