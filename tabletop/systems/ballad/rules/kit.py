"""Drawing a sidearm, picking things up from the fallen, and dragging them."""

from dataclasses import replace

from tabletop.board.scenario import MAX_KIT
from tabletop.errors import BadInput
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, exceeds
from tabletop.systems.ballad.rules.declarations import BalladOrder, Declaration
from tabletop.systems.ballad.rules.facts import Displaced, HeldAction
from tabletop.systems.ballad.rules.facts.kit import Arm, Arms, PickedUp, Rearmed
from tabletop.systems.ballad.rules.limits import are_adjacent
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.text import match, pick


def arms_of(fighter: Fighter) -> Arms:
    sheet, stats = fighter.sheet, fighter.stats
    hand = side = None
    if gun := stats.gun:
        hand = Arm(sheet.weapon or stats.gun_name, stats.gun_name, gun, fighter.ammo)
    if (gun := stats.sidearm) and sheet.sidearm:
        # House rules may have made it smaller since it was loaded.
        side = Arm(sheet.sidearm, stats.sidearm_name, gun, min(gun.rounds, fighter.sidearm_ammo))
    return Arms(fighter.name, hand, side)


def belongings(fighter: Fighter) -> list[str]:
    """The names of what could be picked up from a figure, its guns first."""
    has = arms_of(fighter)
    guns = [arm.name for arm in (has.hand, has.sidearm) if arm]
    return list(dict.fromkeys([*guns, *fighter.kit]))


def why_no_draw(position: Firefight, plan: Declaration) -> str:
    name = plan.order.figure
    return "" if position[name].stats.sidearm else f"{name} has no sidearm to draw."


def why_not_at_hand(position: Firefight, fighter: Fighter, fallen: Fighter) -> str | None:
    """Why a figure cannot be robbed or dragged, in words that follow its name. None if it can."""
    if fallen.status == "up" or not fallen.is_on_the_map:
        return "has not fallen."
    if not are_adjacent(position, fighter.at, fallen.at):
        return f"is not adjacent to {fighter.name}."
    return None


def why_nothing_to_take(position: Firefight, plan: Declaration) -> str:
    order = plan.order
    if (fallen := position.figures.get(order.target or "")) is None:
        return ""
    if not (things := belongings(fallen)):
        return "There is nothing to pick up."
    try:
        item = pick(order.item or things[0], things, "item to pick up")
    except BadInput as fault:
        return f"{order.figure} finds that {fault}"
    is_full = item in fallen.kit and len(position[order.figure].kit) >= MAX_KIT
    return f"{order.figure} can carry no more." if is_full else ""


def exchange(position: Firefight, order: BalladOrder) -> Rearmed | PickedUp:
    """What comes of a legal order to draw or to pick up.

    A gun that is picked up is taken in hand. The old one becomes the sidearm or, if there is one
    already, is left with the fallen.
    """
    ours = arms_of(position[order.figure])
    if order.action == "draw":
        return Rearmed(Arms(ours.who, ours.sidearm, ours.hand))
    fallen = position[order.target or ""]
    theirs, things = arms_of(fallen), belongings(fallen)
    item = match(order.item or "", things) or things[0]
    kept, left = (ours.sidearm, ours.hand) if ours.sidearm else (ours.hand, None)
    if theirs.hand and theirs.hand.name == item:
        return Rearmed(Arms(ours.who, theirs.hand, kept), replace(theirs, hand=left))
    if theirs.sidearm and theirs.sidearm.name == item:
        return Rearmed(Arms(ours.who, theirs.sidearm, kept), replace(theirs, sidearm=left))
    return PickedUp(ours.who, fallen.name, item)


def take_hold(referee: Referee, plan: Declaration) -> bool:
    """Returns whether the order's fallen target is still at hand, and says so if it is not."""
    position, name, target = referee.state, plan.order.figure, plan.order.target or ""
    if reason := why_not_at_hand(position, position[name], position[target]):
        referee.record(HeldAction(name, reason, target))
    return reason is None


def pick_up(referee: Referee, plan: Declaration) -> None:
    if take_hold(referee, plan):
        referee.record(exchange(referee.state, plan.order))


def haul(referee: Referee, before: Fighter) -> None:
    """Bring the figure that a mover drags up behind it. `before` is the mover as it set off."""
    position, plan = referee.state, referee.state[before.name].plan
    if plan.order.action != "drag":
        return
    fallen = position[plan.order.target or ""]
    if why_not_at_hand(position, before, fallen) or position[before.name].at == before.at:
        return
    start = before.plan.gone
    walked: tuple[Point, ...] = plan.path.part(start, plan.gone).points if plan.gone > start else ()
    trail = Path.through(fallen.at, [before.at, *walked[1:], position[before.name].at])
    way = trail.part(0, max(0.0, trail.length - position.terrain.measures.base))
    if exceeds(way.length, 0):
        referee.record(Displaced(fallen.name, way, before.name, "drag"))
