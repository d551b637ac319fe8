"""A plan proposed for a whole game, as the `plan` command gives it."""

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
    side: str
    kept: tuple[Order, ...]
    """The side's orders that were written already."""
    new: tuple[Advice, ...]
    planned: dict[Doctrine, Tally]
    """Fresh fights with the plan, by the enemy's doctrine."""
    unplanned: dict[Doctrine, Tally]
    """Fights on the same dice without it."""

    @property
    def orders(self) -> list[Order]:
        orders = (*self.kept, *(each.order for each in self.new))
        return sorted(orders, key=lambda order: order.phase)

    def chances(self) -> dict[str, dict[Doctrine, object]]:
        side, planned, unplanned = self.side, self.planned.items(), self.unplanned.items()
        return {
            "wins": {name: each.share(each.wins[side]) for name, each in planned},
            "intervals": {name: list(wilson(each.wins[side], each.runs)) for name, each in planned},
            "baseline": {name: each.share(each.wins[side]) for name, each in unplanned},
        }

    def lines(self) -> Iterator[str]:
        for phase in sorted({order.phase for order in self.orders}):
            kept = (order.figure for order in self.kept if order.phase == phase)
            yield f"Phase {phase}"
            yield from (f"  {name} keeps its written order." for name in kept)
            yield from (f"  {each}" for each in self.new if each.order.phase == phase)
        yield f"Wins of {self.side} in {RUNS} fresh fights, with the 95% range:"
        for name, tally in self.planned.items():
            without = self.unplanned[name].chance(self.side)
            yield f"  Against {name}: {tally.chance(self.side)}; without the plan, {without}"


def known_trial(match: Match, side: str) -> Trial:
    """The fight as a side knows it. Like a scenario's written orders, it knows the whole map."""
    viewer = Viewer(side, knows_the_map=True)
    known = with_remembered(match.log_for(viewer).position(with_attempt=False))
    position = replace(known, last_seen={}, sides_met=(), explored=None)
    return Trial(match.system.name, position, match.orders_known_to(viewer))


def new_orders(match: Match, side: str, phases: int, workers: Workers) -> tuple[Advice, ...]:
    """The orders that are proposed, from what the side knows. Raises Refused and Cancelled."""
    true, found = (
        Trial.of(match),
        propose(known_trial(match, side), side, phases, match.seed, workers),
    )
    fit = possible(true, [each.order for each in found])
    return tuple(each for each in found if each.order in fit)


def proposal(match: Match, side: str, phases: int, workers: Workers) -> Proposal:
    """A plan for a side, with its chances in the true game. Raises Refused and Cancelled."""
    new, true = new_orders(match, side, phases, workers), Trial.of(match)
    doctrines = match.system.rules.doctrines
    variants = true.with_orders(each.order for each in new), true
    trials = [variant.against(side, name) for variant in variants for name in doctrines]
    tallies = Simulation(trials, RUNS, match.seed, workers).finish("Measuring its chances")
    halves = tallies[: len(doctrines)], tallies[len(doctrines) :]
    kept = match.orders_known_to(Viewer(side, knows_the_map=True))
    return Proposal(side, kept, new, *(dict(zip(doctrines, half, strict=True)) for half in halves))
