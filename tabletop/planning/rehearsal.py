"""Letting doctrines play a side for a few phases, and writing down the orders that they give."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from tabletop.board.doors import without_locks
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.board.seats import Doctrine, Seat
from tabletop.planning.simulation import Trial, played
from tabletop.session.match import Match
from tabletop.systems.protocol.system import AnySystem
from tabletop.systems.registry import SYSTEMS

TAKES = 3
"""How often a phase is played, at most, in search of dice that hurt nobody."""
RETRACED = 2.0
"""The yards that a figure may go back the way that it came, before a person would call it silly."""


@dataclass(frozen=True)
class Advice:
    """A proposed order, with the reason for it."""

    order: Order
    words: str
    """The order as the log would tell it."""
    reason: str

    def __str__(self) -> str:
        return f"{self.words} Why: {self.reason}."


def best_doctrine(system: AnySystem) -> Doctrine:
    return "tactician" if "tactician" in system.rules.doctrines else "advance"


def rehearse(
    trial: Trial, side: str, names: Collection[str], styles: Sequence[Doctrine], seed: int
) -> tuple[Advice, ...]:
    """Orders for some of a side's figures, given by one doctrine for each phase.

    A figure keeps the orders that the trial has for it, and holds in any gap before the last.
    Each phase is taken to do as little harm as may be, so that no order counts on luck.
    """
    found = list(_holds(trial, names))
    now = replace(trial.with_orders(each.order for each in found), phases=1)
    written = {(order.phase, order.figure) for order in now.orders}
    last = now.position
    for style in styles:
        seated = now.seated({side: Seat(style)})
        given, end = _phase(seated, style, seed)
        if ditherers := [n for n in names if _turns_back(last, now.position, given.get(n))]:
            given, end = _phase(seated, style, seed, holding=ditherers)
        # One that a spell has turned takes its orders from the enemy.
        ours = (given[name] for name in names if name in given and now.position[name].side == side)
        found += [each for each in ours if (each.order.phase, each.order.figure) not in written]
        if end.ending:
            break
        last, now = now.position, replace(now, position=end)
    kept = possible(trial, [each.order for each in found])
    ranks = {name: rank for rank, name in enumerate(trial.position.figures)}
    found.sort(key=lambda each: (each.order.phase, ranks[each.order.figure]))
    return tuple(each for each in found if each.order in kept)


def possible(trial: Trial, orders: Sequence[Order]) -> Sequence[Order]:
    """Those of the orders that a scenario could hold, beside its own, without being refused.

    A figure's later orders go with one that is left out, since they start from where it ends.
    """
    impossible, opening = SYSTEMS[trial.system].authoring.impossible, without_locks(trial.position)
    while not opening.phase:
        faulty = [order for order, _ in impossible(opening, (*trial.orders, *orders))]
        rest = [
            order
            for order in orders
            if not any(bad.figure == order.figure and bad.phase <= order.phase for bad in faulty)
        ]
        if len(rest) == len(orders):
            break
        orders = rest
    return orders


def _holds(trial: Trial, names: Collection[str]) -> Iterator[Advice]:
    hold = SYSTEMS[trial.system].rules.hold
    for name in names:
        plotted = {order.phase for order in trial.orders if order.figure == name}
        for phase in range(trial.first_phase, max(plotted, default=0)):
            if phase not in plotted:
                order = replace(hold(trial.position, name), phase=phase)
                yield Advice(order, f"{name} will hold.", "its later order starts from there")


def _phase(
    trial: Trial, style: Doctrine, seed: int, holding: Sequence[str] = ()
) -> tuple[dict[str, Advice], AnyPosition]:
    """Each figure's order in one phase, and the position after it. Some may be made to hold."""
    start = trial.position
    for name in holding:
        start = start.changed(name, doctrine="hold")
    match, end = _quietest(replace(trial, position=start), seed)
    for name in holding:
        end = end.changed(name, doctrine=trial.position[name].doctrine)
    given: dict[str, Advice] = {}
    for advice in _given(match, style):
        given.setdefault(advice.order.figure, advice)
    return given, end


def _turns_back(last: AnyPosition, now: AnyPosition, advice: Advice | None) -> bool:
    """Whether a figure would retrace its last move, and not for the sake of an attack."""
    if not (advice and (order := advice.order).path) or order.target:
        return False
    came_from, here, going = last[order.figure].at, now[order.figure].at, order.path[-1]
    retraced = math.dist(came_from, here) - math.dist(came_from, going)
    return retraced > max(RETRACED, math.dist(here, going) / 2)


def _quietest(trial: Trial, seed: int) -> tuple[Match, AnyPosition]:
    """A phase in which little harm is done, and the position to go on from."""
    tactics, takes = SYSTEMS[trial.system].tactics, []

    def left(position: AnyPosition) -> float:
        return sum(tactics.vigour(position, name) for name in position.figures)

    for take in range(TAKES):
        match = played(trial, seed, take)
        takes.append((match, end := tactics.unharmed(match.state, trial.position)))
        if left(end) >= left(trial.position):
            break
    return max(takes, key=lambda each: left(each[1]))


def _given(match: Match, style: Doctrine) -> Iterator[Advice]:
    """The orders that were declared in a match, each with a fallback."""
    system, journal = match.system, match.journal
    for entry in (journal.entries[number] for number in journal.line()):
        facts, before = [record.fact for record in entry.records], journal.states[entry.parent]
        for fact in facts:
            if order := system.rules.order_in(fact):
                line = system.presenter.words(fact, before)
                reasons = filter(None, map(system.tactics.reason_in, facts))
                order = replace(order, phase=before.phase, fallback=best_doctrine(system))
                yield Advice(
                    order,
                    line.text if line else f"{order.figure} will hold.",
                    next(reasons, None) or _plain_reason(before, order, style),
                )


def _plain_reason(position: AnyPosition, order: Order, style: Doctrine) -> str:
    """The reason behind a script's order, since a script gives none of its own."""
    figure, target = position[order.figure], position.figures.get(order.target or "")
    style = "hold" if figure.doctrine == "hold" else style
    if target and position.is_enemy(figure, target):
        return f"{target.name} is its best target from {'there' if order.path else 'here'}"
    if target:
        return "it needs that itself" if target is figure else f"{target.name} needs it"
    if not order.path:
        return "it does better to let the enemy come" if style == "hold" else "it has no attack yet"
    if style == "hold":
        return "that is a better place to wait"
    has_a_place = any(objective.zone for objective in position.goals_of(figure.side))
    return f"it has to get nearer to the {'objective' if has_a_place else 'enemy'}"
