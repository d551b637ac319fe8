"""Finding faults in a scenario before it is played."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tabletop.board.switching import switched
from tabletop.systems.ballad.rules.aiming import best_pool
from tabletop.systems.ballad.rules.declarations import CLOSING, BalladOrder, Declaration
from tabletop.systems.ballad.rules.facts import PhaseBegan
from tabletop.systems.ballad.rules.forecast import supposing
from tabletop.systems.ballad.rules.legality import (
    lasting_objections,
    passing_objections,
)
from tabletop.systems.ballad.rules.lookahead import carried_out
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.sequence import why_not_in_melee
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.ballad.rules.tables import PHASES


def warnings(position: Firefight) -> Iterator[str]:
    needed = position.rules.shooting.base_rs
    for fighter in position.fighting():
        if fighter.sheet.patrol and not fighter.sheet.unaware:
            yield f"{fighter.name} has a patrol, but walks it only while unaware."
        if fighter.stats.gun is None:
            continue
        if (best := best_pool(position, fighter)) < needed:
            yield f"{fighter.name} could never hit: at most {best} dice, against RS {needed}."
        elif fighter.stats.proficiency < needed:
            yield (
                f"{fighter.name} could never hit without aiming: "
                f"{fighter.stats.proficiency} dice, against RS {needed}."
            )


def impossible(
    position: Firefight, orders: Sequence[BalladOrder]
) -> Iterator[tuple[BalladOrder, str]]:
    """The written orders that cannot be carried out even if no shot ever lands, with the reasons.

    After phase 1, dice and doctrines decide what a figure sees and has left in its gun, so those
    objections wait for play, where they make the order lapse.
    """
    may_be_melee = any(f.engaged for f in position.fighting()) or any(
        o.action in CLOSING for o in orders
    )
    # Where these will be, when a later order comes, depends on when somebody is noticed.
    roaming = {fighter.name for fighter in position.fighting() if fighter.unaware}
    by_phase = groupby(sorted(orders, key=lambda order: order.phase), key=lambda o: o.phase)
    for phase, group in by_phase:
        new_round = (phase - 1) // PHASES != (position.phase - 1) // PHASES
        position = PhaseBegan(phase, new_round).apply(position)
        legal = []
        written = {order.figure: order for order in group if order.figure not in roaming}
        for order in sorted(written.values(), key=lambda order: _rank(position, order)):
            is_engaged = phase == 1 and position.foes(position[order.figure])
            is_a_wish = may_be_melee and phase > 1 and not why_not_in_melee(order)
            if is_engaged and (reason := why_not_in_melee(order)):
                yield order, reason
            if is_engaged or (is_a_wish and (order.target or order.action == "fight")):
                continue
            position = switched(position, order)
            reasons, plan = _objections(_with_luck(position, order, written), order)
            yield from ((order, reason) for reason in reasons)
            if not reasons:
                legal.append(plan)
                roaming |= {order.figure} if plan.onward else set()
                position = supposing(position, plan)
        for plan in reversed(legal):
            position = carried_out(position, plan)


def _rank(position: Firefight, order: BalladOrder) -> int:
    return position[order.figure].stats.adr + order.initiative


def _with_luck(
    position: Firefight, order: BalladOrder, written: dict[str, BalladOrder]
) -> Firefight:
    """The position in which an order has its best chance of being legal.

    A target that ties on ADR may have to declare first, and so stand up or lean into view.
    """
    theirs = written.get(order.target or "")
    if theirs and _rank(position, theirs) == _rank(position, order):
        return supposing(position, draw_up(position, theirs))
    return position


def _objections(position: Firefight, order: BalladOrder) -> tuple[list[str], Declaration]:
    fighter, first = position[order.figure], position.phase == 1
    if not first and fighter.stats.gun:
        ammo = fighter.gun.rounds - 1 if order.action == "reload" else fighter.gun.rounds
        position = position.changed(fighter.name, ammo=ammo)
    plan = draw_up(position, order)
    passing = passing_objections(position, plan) if first else ()
    return [*lasting_objections(position, plan), *passing], plan
