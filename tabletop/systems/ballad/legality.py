"""Every reason why an order breaks the rules, and declaring one that breaks none."""

from collections.abc import Iterator
from dataclasses import replace

from tabletop.errors import Refused
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import exceeds
from tabletop.systems.ballad.calls import why_no_call
from tabletop.systems.ballad.course import why_no_swap
from tabletop.systems.ballad.facts import Declared
from tabletop.systems.ballad.hostages import why_no_grab
from tabletop.systems.ballad.limits import allowance, are_adjacent, why_no_action, why_no_gun
from tabletop.systems.ballad.orders import (
    SIGHTED,
    TARGETED,
    doors_on,
    draw_up,
    is_at_edge,
    surveyed,
)
from tabletop.systems.ballad.sighting import terms
from tabletop.systems.ballad.state import (
    FREE,
    BalladOrder,
    Chore,
    Fighter,
    Firefight,
    Plan,
    Swap,
    Umpire,
    posture,
)
from tabletop.systems.ballad.wounds import why_no_aid
from tabletop.systems.common.walking import why_not_along
from tabletop.text import place, yards

WITH_A_GUN = (*SIGHTED, "reload", "covering fire", "suppressive fire")


def declare(referee: Umpire, order: BalladOrder, known: Firefight) -> None:
    """An order is judged, and its move planned, by what is known. Its shot meets what is there."""
    position = referee.state
    plan, fighter = draw_up(known, order), position[order.figure]
    if reasons := objections(known, plan):
        raise Refused(*reasons)
    if known is not position and (shot := plan.shot):
        true = terms(position, fighter, posture(plan.stance, plan.moves), position[shot.target])
        plan = replace(plan, shot=replace(true, call=shot.call))
    if known.terrain is not position.terrain:
        plan = replace(plan, chores=tuple(_on_the_true_map(position, known, plan)))
    if plan.moves:
        viewer = position.body(fighter.at, posture(plan.stance, True))
        unseen = (
            e.name for e in position.enemies(fighter) if not position.sight(viewer, e).is_detected
        )
        plan = replace(plan, unseen=tuple(unseen))
    referee.record(Declared(plan))


def _on_the_true_map(position: Firefight, known: Firefight, plan: Plan) -> Iterator[Chore | Swap]:
    """A side numbers doors its own way, and one that it remembers may be a door no longer."""
    for chore in plan.chores:
        if isinstance(chore, Swap):
            yield chore
            continue
        door = Path(known.terrain.walls[chore.wall].points)
        number = position.terrain.nearest_wall(door.at(door.length / 2), 0, "door")
        if number is not None:
            yield replace(chore, wall=number)


def objections(position: Firefight, plan: Plan) -> list[str]:
    return [*lasting_objections(position, plan), *passing_objections(position, plan)]


def lasting_objections(position: Firefight, plan: Plan) -> Iterator[str]:
    """Those that follow from the figure's own orders, however the dice have fallen."""
    yield from stance_objections(position, plan)
    yield from path_objections(position, plan)
    yield from action_objections(position, plan)
    yield from _misfits(position, plan)


def stance_objections(position: Firefight, plan: Plan) -> Iterator[str]:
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


def path_objections(position: Firefight, plan: Plan) -> Iterator[str]:
    order, terrain = plan.order, position.terrain
    yield from why_not_along(terrain, surveyed(position, plan.path, plan.stance))
    if not plan.closes:
        yield from _too_far(position, plan)
    if order.door and len(plan.doors) == len(doors_on(position, plan.path, plan.stance)):
        yield (
            f"{order.figure} comes within {yards(terrain.measures.door_reach)} "
            f"of no door at {place(order.door)}."
        )
    if order.action == "surrender" and plan.cost:
        yield "A figure that surrenders stays where it is."
    if order.action == "leave" and not is_at_edge(position, plan.path):
        yield f"To leave, end the move within {yards(position.rules.movement.edge)} of a map edge."


def _too_far(position: Firefight, plan: Plan) -> Iterator[str]:
    order = plan.order
    limit = allowance(position.rules, position[order.figure], order)
    if exceeds(plan.cost, limit):
        digits = 1 if f"{plan.cost:.1f}" != f"{limit:.1f}" else 4
        extra = "swaps" if order.swap else "doors and climbs"
        extras = f", with its {extra}," if plan.cost > plan.path.length else ""
        how = f"to {order.action}" if plan.closes else order.stance
        yield (
            f"The move{extras} costs {plan.cost:.{digits}f} yd, "
            f"and {order.figure} may go {yards(limit)} {how}."
        )


def action_objections(position: Firefight, plan: Plan) -> Iterator[str]:
    action, fighter = plan.order.action, position[plan.order.figure]
    if action in FREE:
        return
    if plan.sprints:
        yield "A sprint takes the place of an Action."
    if reason := why_no_action(position, fighter):
        yield f"{fighter.name} may {reason}."
    if action == "covering fire" and plan.order.mode == "hasty" and not plan.sprints:
        yield "A Hasty figure cannot give Covering Fire."
    if action in WITH_A_GUN and (
        reason := why_no_gun(position, fighter) or _why_not_with(position, fighter, action)
    ):
        yield reason


def _why_not_with(position: Firefight, fighter: Fighter, action: str) -> str | None:
    gun, burst = fighter.stats.gun_name, position.rules.suppression.rounds
    if action == "reload":
        return f"The {gun} is already full." if fighter.ammo >= fighter.gun.rounds else None
    if action == "suppressive fire" and not (fighter.gun.automatic and fighter.ammo >= burst):
        return f"Suppressive Fire takes an automatic weapon and {burst} rounds."
    return f"The {gun} is empty. Reload first." if action != "aim" and not fighter.ammo else None


def _misfits(position: Firefight, plan: Plan) -> Iterator[str]:
    """Parts of the order that are missing, or do not go with its Action."""
    order, side = plan.order, position[plan.order.figure].side
    target = position.figures.get(order.target or "")
    if order.action not in (*TARGETED, "fight") and order.target is not None:
        yield f"The order has a target, {order.target}, but no Action that takes one."
    elif order.action in TARGETED and target is None:
        yield f"Choose a target to {order.action}{' at' if order.action in SIGHTED else ''}."
    elif target and target.side == side and (order.action in SIGHTED or plan.closes):
        yield f"{target.name} is on the same side."
    elif order.action == "take hostage" and order.target == order.figure:
        yield "A figure cannot take itself hostage."
    if order.call and order.action != "shoot":
        yield "Only a shot can be called."
    if (order.at is None) == (order.action == "suppressive fire"):
        yield "Suppressive Fire needs a place, and no other Action takes one."
    elif order.at and not position.terrain.holds(order.at):
        yield f"{place(order.at)} is off the map."
    if order.initiative > (most := position.rules.initiative.most):
        yield f"A figure may buy at most {most} points of initiative."
    for name in order.swap:
        if name not in position.figures or position[name].side != side or name == order.figure:
            yield f"{order.figure} has no ally “{name}” to swap with."
    if order.swap and (plan.closes or len(set(order.swap)) < len(order.swap)):
        yield "A figure swaps with each ally once at most, and not while it engages."


def passing_objections(position: Firefight, plan: Plan) -> Iterator[str]:
    """Those that depend on where the others are, and on what has become of them."""
    order, fighter = plan.order, position[plan.order.figure]
    reasons = (
        [_why_not_at(position, plan, position[order.target])]
        if order.target in position.figures and order.target
        else []
    )
    if order.action == "fight":
        reasons.append(f"{fighter.name} is not engaged.")
    if order.action == "release" and not fighter.hostage:
        reasons.append(f"{fighter.name} holds no hostage.")
    if fighter.hostage and (plan.closes or order.action == "take hostage"):
        reasons.append(f"{fighter.name} must first release {fighter.hostage}.")
    met = [chore.ally for chore in plan.chores if isinstance(chore, Swap)]
    for name in (name for name in order.swap if name in position.figures):
        missed = None if name in met else f"To swap with {name}, the path must touch {name}’s base."
        reasons.append(why_no_swap(position, name) or missed)
    yield from filter(None, reasons)


def _why_not_at(position: Firefight, plan: Plan, target: Fighter) -> str | None:
    action, fighter = plan.order.action, position[plan.order.figure]
    if action in ("first aid", "take hostage"):
        why = (why_no_aid if action == "first aid" else why_no_grab)(position, fighter, target)
        return why and f"{target.name} {why}"
    if action not in TARGETED or target.side == fighter.side:
        return None
    if not target.is_fighting:
        return f"{target.name} is out of the fight."
    if plan.shot and plan.shot.cover.grade == "full":
        return f"{fighter.name} cannot see {target.name}, who has full cover."
    if plan.shot:
        return why_no_call(plan.shot)
    if not are_adjacent(position, plan.path.end, target.at):
        return f"{fighter.name} can find no way to {target.name}."
    return next(_too_far(position, plan), None)
