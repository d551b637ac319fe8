"""Positions that have not come about: the next phase, and orders that are only supposed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tabletop.board.scenario import Stance
from tabletop.board.switching import switched
from tabletop.geometry.plane import Point
from tabletop.systems.ballad.rules.actions import ACTIONS
from tabletop.systems.ballad.rules.blocking import course
from tabletop.systems.ballad.rules.declarations import BalladOrder, Declaration, Swap
from tabletop.systems.ballad.rules.facts import Bought, PhaseBegan
from tabletop.systems.ballad.rules.forecast import supposing
from tabletop.systems.ballad.rules.kit import exchange
from tabletop.systems.ballad.rules.legality import objections
from tabletop.systems.ballad.rules.limits import why_no_initiative
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.ballad.rules.tables import PHASES


def declaring(position: Firefight, orders: Sequence[BalladOrder] = ()) -> Firefight:
    """The position in which orders are next given: this phase if they still are, or else the next.

    The next is ranked without roll-offs.
    """
    if not position.between_phases and all(
        f.plan.progress == "waiting" or position.foes(f) for f in position.fighting()
    ):
        return position
    return _begun(position, orders)


def _begun(position: Firefight, orders: Sequence[BalladOrder] = ()) -> Firefight:
    phase = position.phase + 1
    position = PhaseBegan(phase, phase % PHASES == 1).apply(position)
    for order in (order for order in orders if order.phase == phase and order.initiative):
        if why_no_initiative(position, position[order.figure]):
            continue
        debt = position[order.figure].debt + order.initiative * position.rules.initiative.price
        position = Bought(order.figure, order.initiative, debt).apply(position)
    ranked = sorted(position.fighting(), key=lambda fighter: -fighter.initiative)
    return replace(position, turn_order=tuple(fighter.name for fighter in ranked), melee=None)


def next_phase(position: Firefight) -> Firefight:
    """The start of the next phase, if the declared moves are made and no shot lands."""
    for fighter in position.in_order():
        if fighter.declared and fighter.declared.progress == "waiting":
            position = carried_out(position, fighter.declared)
    return _begun(position)


def carried_out(position: Firefight, plan: Declaration) -> Firefight:
    fighter = position[plan.order.figure]
    at, spends = course(position, fighter).landing, ACTIONS[plan.order.action].is_spent_in_its_turn
    for ally in (chore for chore in plan.chores if isinstance(chore, Swap)):
        position = position.changed(ally.ally, at=plan.path.at(ally.at))
    for chore in plan.doors:
        door = replace(position.terrain.walls[chore.wall], open=chore.opens)
        position = replace(position, terrain=position.terrain.changed(chore.wall, door))
    if plan.order.action in ("draw", "pick up") and not ACTIONS[plan.order.action].objection(
        position, plan
    ):
        position = exchange(position, plan.order).apply(position)
    if plan.moves:
        position = position.changed(fighter.name, aim=None, exposure=None)
    position = position.changed(
        fighter.name, at=at, stance=plan.last_stance, acted=fighter.acted + spends
    )
    return position.replanned(fighter.name, progress="done")


def with_orders(position: Firefight, orders: Iterable[BalladOrder]) -> Firefight:
    """The position with these orders declared in their turn.

    One that would be refused is left out.
    """
    given = {order.figure: order for order in orders}
    for name in reversed(position.turn_order):
        if name in given and position[name].is_fighting:
            lit = switched(position, given[name])
            plan = draw_up(lit, given[name])
            position = position if objections(lit, plan) else supposing(lit, plan)
    return position


def standing_at(position: Firefight, name: str, at: Point, stance: Stance) -> Firefight:
    if (at, stance) == (position[name].at, position[name].stance):
        return position
    aim = position[name].aim if at == position[name].at else None
    return position.changed(name, at=at, stance=stance, aim=aim, exposure=None)
