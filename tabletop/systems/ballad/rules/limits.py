"""How far a figure may move, and when it may act."""

from tabletop.engine.dice import Modifier, modifier
from tabletop.geometry.movement.levels import are_level
from tabletop.geometry.movement.obstacles import obstacles
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, exceeds, reaches
from tabletop.systems.ballad.rules.declarations import BalladOrder, Declaration
from tabletop.systems.ballad.rules.paths import takes_ladder
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.rules.tables import PHASES, Tables
from tabletop.text import counted, yards


def allowance(rules: Tables, fighter: Fighter, order: BalladOrder) -> float:
    mob, crawl = fighter.stats.mob, rules.movement.crawl_feet / 3
    distance = {
        "sprinting": rules.movement.sprint * mob,
        "standing": mob * (rules.engaging.charge if order.action == "charge" else 1),
        "crouched": max(mob // 2 // 2, crawl),
        "prone": crawl,
    }[order.stance or fighter.stance]
    if order.action == "drag":
        return distance * rules.kit.drag_pace
    # The Action comes before the move, so it decides whether there is a hostage to drag.
    drags = order.action == "take hostage" or (fighter.hostage and order.action != "release")
    return distance * (rules.hostages.pace if drags else 1)


def within_third_of_mob(fighter: Fighter, distance: float) -> bool:
    return reaches(fighter.stats.mob // 3, distance)


def are_adjacent(position: Firefight, one: Point, other: Point) -> bool:
    """Whether two places are near enough to touch, with no wall between but a low one."""
    is_near = reaches(position.rules.movement.adjacent, position.distance(one, other))
    return (
        is_near
        and are_level(position.terrain, one, other)
        and not has_wall_between(position, one, other)
    )


def has_wall_between(position: Firefight, one: Point, other: Point) -> bool:
    """Whether a wall parts two places, other than one low enough to climb."""
    terrain = position.terrain
    between = obstacles(terrain).barriers.touching(Path.through(one, [other]).shape)
    walls = (terrain.walls[pane.wall] for pane in between if pane.wall < len(terrain.walls))
    return not all(map(terrain.is_climbable, walls))


def within_half_mob(fighter: Fighter, distance: float) -> bool:
    return reaches(fighter.stats.mob / 2, distance)


def movement_penalty(rules: Tables, fighter: Fighter, plan: Declaration) -> Modifier:
    if not exceeds(plan.cost, 0):
        return modifier(0, "still")
    if plan.order.mode == "hasty":
        slow = not reaches(plan.cost, rules.movement.fast_from)
    else:
        slow = within_half_mob(fighter, plan.cost)
    if slow or plan.stance != "standing":
        return modifier(-rules.movement.slow_penalty, "Moving Slowly")
    return modifier(-rules.movement.fast_penalty, "moving fast")


def _keeps_to_phases(position: Firefight) -> bool:
    return position.round == 1 or position.rules.options.fixed_phases


def actions(position: Firefight, fighter: Fighter) -> tuple[int, int]:
    """How many Actions a figure can still take this round, and its tier's count."""
    if fighter.unaware:
        return 0, 0
    phases = set(position.rules.tier(fighter.stats.adr).phases)
    usable = phases if _keeps_to_phases(position) else range(1, PHASES + 1)
    chances = sum(phase >= position.phase_of_round + fighter.plan.spent for phase in usable)
    return max(0, min(len(phases) - fighter.acted, chances)), len(phases)


def why_no_action(position: Firefight, fighter: Fighter) -> str | None:
    """Why the figure may take no Action in this phase, in words that follow "Ada may".

    None if it may act.
    """
    if fighter.unaware:
        return "take no Action while unaware"
    adr = fighter.stats.adr
    phases = set(position.rules.tier(adr).phases)
    if _keeps_to_phases(position) and position.phase_of_round not in phases:
        later = [phase for phase in phases if phase > position.phase_of_round]
        until = f"phase {min(later)}" if later else "the next round"
        return f"move, but not act until {until}, at ADR {adr}"
    if fighter.acted >= len(phases):
        return f"move only, having spent this round’s {counted(len(phases), 'Action')}"
    return None


def may_react(position: Firefight, fighter: Fighter) -> bool:
    """Whether it has an Action that is neither spent nor promised, and a gun to use it with."""
    plan = fighter.plan
    if plan.spent:
        return False
    promised = plan.acts and plan.progress == "waiting" and plan.order.action != "covering fire"
    busy = promised or plan.sprints or position.foes(fighter)
    if busy or fighter.declared is None or not fighter.is_fighting:
        return False
    barred = why_no_action(position, fighter) or why_no_gun(position, fighter)
    return not (barred or takes_ladder(position, plan))


def why_no_gun(position: Firefight, fighter: Fighter) -> str | None:
    if fighter.stats.gun is None:
        return f"{fighter.name} has no gun."
    if 2 - position.useless(fighter, "arm") < fighter.gun.hands:
        return f"{fighter.name} cannot use the {fighter.stats.gun_name} with a useless arm."
    if fighter.hostage and 1 - position.useless(fighter, "arm") < fighter.gun.hands:
        return f"{fighter.name} cannot use the {fighter.stats.gun_name} while holding a hostage."
    return None


def too_far(position: Firefight, plan: Declaration) -> str | None:
    """Why the move costs more than the figure's allowance, or None if it does not."""
    order = plan.order
    limit = allowance(position.rules, position[order.figure], order)
    if exceeds(plan.cost, limit):
        digits = 1 if f"{plan.cost:.1f}" != f"{limit:.1f}" else 4
        extra = "swaps" if order.swap else "doors and climbs"
        extras = f", with its {extra}," if plan.cost > plan.path.length else ""
        how = f"to {order.action}" if plan.closes else order.stance
        return (
            f"The move{extras} costs {plan.cost:.{digits}f} yd, "
            f"and {order.figure} may go {yards(limit)} {how}."
        )
    return None


def why_no_initiative(position: Firefight, fighter: Fighter) -> str | None:
    """Why the figure cannot buy initiative, if it still owes dice from an earlier phase."""
    owed = fighter.debt - fighter.bought * position.rules.initiative.price
    dice = counted(owed, "die", "dice")
    return f"{fighter.name} still owes {dice}, and can buy no initiative." if owed > 0 else None
