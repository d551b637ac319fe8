"""Every reason why an order breaks the rules, and declaring one that breaks none."""

from collections.abc import Iterator
from dataclasses import replace

from tabletop.errors import Refused
from tabletop.geometry.movement.paths import Path
from tabletop.memo import altered
from tabletop.systems.ballad.rules.actions import ACTIONS
from tabletop.systems.ballad.rules.blocking import why_no_swap
from tabletop.systems.ballad.rules.declarations import BalladOrder, Chore, Declaration, Swap
from tabletop.systems.ballad.rules.facts import Declared
from tabletop.systems.ballad.rules.limits import (
    too_far,
    why_no_action,
    why_no_gun,
)
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.paths import doors_on, surveyed, takes_ladder
from tabletop.systems.ballad.rules.sighting import terms
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee, posture
from tabletop.systems.common.walking import why_not_along
from tabletop.text import place, yards


def declare(referee: Referee, order: BalladOrder, known: Firefight) -> None:
    """Record an order, or raise Refused.

    An order is judged, and its move planned, by what is known. Its shot meets what is there.
    """
    position = referee.state
    (plan, reasons), fighter = judged(known, order), position[order.figure]
    if reasons:
        raise Refused(*reasons)
    if known is not position and (shot := plan.shot):
        true = terms(position, fighter, posture(plan.stance, plan.moves), position[shot.target])
        plan = altered(plan, shot=altered(true, call=shot.call) if shot.call else true)
    if known.terrain is not position.terrain:
        plan = replace(plan, chores=tuple(_on_the_true_map(position, known, plan)))
    if plan.moves:
        viewer = position.body(fighter.at, posture(plan.stance, True))
        enemies = position.enemies(fighter)
        seen = {enemy.name for enemy in position.detected(viewer, enemies)}
        plan = altered(plan, unseen=tuple([e.name for e in enemies if e.name not in seen]))
    referee.record(Declared(plan))


def judged(position: Firefight, order: BalladOrder) -> tuple[Declaration, list[str]]:
    """The declaration that an order comes to, and every objection to it.

    It is kept, since a doctrine tries an order just before it is given.
    """
    return position.remember(_judged, order)


def _judged(position: Firefight, order: BalladOrder) -> tuple[Declaration, list[str]]:
    plan = draw_up(position, order)
    return plan, objections(position, plan)


def _on_the_true_map(
    position: Firefight, known: Firefight, plan: Declaration
) -> Iterator[Chore | Swap]:
    """A declaration's doors and swaps, with the doors numbered as on the true map.

    A side numbers doors its own way, and one that it remembers may be a door no longer.
    """
    for chore in plan.chores:
        if isinstance(chore, Swap):
            yield chore
            continue
        door = Path(known.terrain.walls[chore.wall].points)
        number = position.terrain.nearest_wall(door.at(door.length / 2), 0, "door")
        if number is not None:
            yield replace(chore, wall=number)


def objections(position: Firefight, plan: Declaration) -> list[str]:
    found = [*lasting_objections(position, plan), *passing_objections(position, plan)]
    return found or list(lapsing_objections(position, plan))


def lapsing_objections(position: Firefight, plan: Declaration) -> Iterator[str]:
    """The objections for which a written order only lapses, since older scenarios may hold one."""
    if reason := ACTIONS[plan.order.action].why_it_lapses(position, plan):
        yield reason


def lasting_objections(position: Firefight, plan: Declaration) -> Iterator[str]:
    """The objections that follow from the figure's own orders, however the dice have fallen."""
    yield from stance_objections(position, plan)
    yield from path_objections(position, plan)
    yield from action_objections(position, plan)
    yield from _misfits(position, plan)


def stance_objections(position: Firefight, plan: Declaration) -> Iterator[str]:
    order = plan.order
    fighter = position[order.figure]
    if order.end_stance and plan.stance != fighter.stance:
        yield "A figure changes stance once a phase: before its move or after it, not both."
    if plan.stance == "prone" and order.mode == "hasty":
        yield "A prone figure is always Cautious."
    if position.useless(fighter, "leg") and {plan.stance, plan.last_stance} != {"prone"}:
        yield f"{fighter.name} has a useless leg, and stays prone."
    if plan.closes and {plan.stance, plan.last_stance} != {"standing"}:
        yield f"Only a figure on its feet can {order.action}."


def path_objections(position: Firefight, plan: Declaration) -> Iterator[str]:
    order, terrain = plan.order, position.terrain
    yield from why_not_along(terrain, surveyed(position, plan.path, plan.stance))
    if not plan.closes and (reason := too_far(position, plan)):
        yield reason
    door = None if order.action == "force" else order.door
    if door and len(plan.doors) == len(doors_on(position, plan.path, plan.stance)):
        yield (
            f"{order.figure} comes within {yards(terrain.measures.door_reach)} "
            f"of no door at {place(door)}."
        )
    if reason := ACTIONS[order.action].why_not_path(position, plan):
        yield reason


def action_objections(position: Firefight, plan: Declaration) -> Iterator[str]:
    """The reasons why the figure cannot take the order's Action, whatever its target."""
    action, fighter = ACTIONS[plan.order.action], position[plan.order.figure]
    if action.spends and plan.sprints:
        yield "A sprint takes the place of an Action."
    elif action.spends and takes_ladder(position, plan):
        yield "Climbing a ladder takes the place of an Action."
    if action.spends and (reason := why_no_action(position, fighter)):
        yield f"{fighter.name} may {reason}."
    if not action.may_be_hasty and plan.order.mode == "hasty" and not plan.sprints:
        yield f"A Hasty figure cannot {action.words}."
    no_gun = why_no_gun(position, fighter) if action.needs_gun else None
    if reason := no_gun or action.objection(position, plan):
        yield reason


def _misfits(position: Firefight, plan: Declaration) -> Iterator[str]:
    """The objections to parts of the order that are missing, or do not go with its Action."""
    order, side = plan.order, position[plan.order.figure].side
    action, target = ACTIONS[order.action], position.figures.get(order.target or "")
    if not action.targets_a_figure and order.action != "fight" and order.target is not None:
        yield f"The order has a target, {order.target}, but no Action that takes one."
    elif action.targets_a_figure and target is None:
        yield f"Choose a target to {order.action}{' at' if action.is_sighted else ''}."
    elif target and action.targets == "enemy" and _is_ally(position, plan, target):
        yield f"{target.name} is on the same side."

    if order.item and order.action not in ("throw", "pick up"):
        yield "Only an order to throw or to pick up takes an item."
    if order.call and order.action != "shoot":
        yield "Only a shot can be called."
    if (order.at is None) == (action.targets == "place"):
        lacks = {"shoot lamp": "Choose a lamp to shoot at.", "throw": "Choose where to throw."}
        yield lacks.get(
            order.action, "Suppressive Fire needs a place, and no other Action takes one."
        )
    elif order.at and not position.terrain.holds(order.at):
        yield f"{place(order.at)} is off the map."
    if order.initiative > (most := position.rules.initiative.most):
        yield f"A figure may buy at most {most} points of initiative."
    for name in order.swap:
        if (
            name not in position.figures
            or not position.are_allies(position[name], side)
            or name == order.figure
        ):
            yield f"{order.figure} has no ally “{name}” to swap with."
    if order.swap and (plan.closes or len(set(order.swap)) < len(order.swap)):
        yield "A figure swaps with each ally once at most, and not while it engages."


def passing_objections(position: Firefight, plan: Declaration) -> Iterator[str]:
    """The objections that depend on where the others are, and on what has become of them."""
    order, fighter = plan.order, position[plan.order.figure]
    target = position.figures.get(order.target or "")
    reasons = [
        _why_not_at(position, plan, target) if target else None,
        ACTIONS[order.action].why_not_now(fighter),
    ]
    met = [chore.ally for chore in plan.chores if isinstance(chore, Swap)]
    for name in (name for name in order.swap if name in position.figures):
        missed = None if name in met else f"To swap with {name}, the path must touch {name}’s base."
        reasons.append(why_no_swap(position, name) or missed)
    yield from filter(None, reasons)


def _is_ally(position: Firefight, plan: Declaration, target: Fighter) -> bool:
    """A captive is no ally yet, since it joins whoever frees it."""
    return position.are_allies(target, position[plan.order.figure]) and not target.is_captive


def _why_not_at(position: Firefight, plan: Declaration, target: Fighter) -> str | None:
    action = ACTIONS[plan.order.action]
    if action.targets == "enemy" and _is_ally(position, plan, target):
        return None
    if action.targets == "enemy" and not target.is_fighting:
        return f"{target.name} is out of the fight."
    return action.why_not_at(position, plan, target)
