"""From an order to a plan, and every reason why an order breaks the rules."""

from collections.abc import Iterator
from dataclasses import replace

from tabletop.board.scenario import Stance
from tabletop.errors import Refused
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import exceeds, merged, reaches
from tabletop.geometry.survey import Survey, survey
from tabletop.systems.ballad.facts import Declared
from tabletop.systems.ballad.limits import allowance, why_no_action, why_no_gun
from tabletop.systems.ballad.sighting import posture, terms
from tabletop.systems.ballad.state import FREE, Action, BalladOrder, Chore, Firefight, Plan, Umpire
from tabletop.text import place, yards

TARGETED: tuple[Action, ...] = ("shoot", "aim")


def declare(referee: Umpire, order: BalladOrder) -> None:
    plan = draw_up(referee.state, order)
    if reasons := objections(referee.state, plan):
        raise Refused(*reasons)
    referee.record(Declared(plan))


def draw_up(position: Firefight, order: BalladOrder) -> Plan:
    """What the order would come to, legal or not."""
    fighter = position[order.figure]
    taken = order.stance or fighter.stance
    stance: Stance = "standing" if taken == "sprinting" else taken
    order = replace(
        order,
        stance=taken,
        mode="hasty" if taken == "sprinting" else order.mode,
        end_stance=None if order.end_stance == stance else order.end_stance,
    )
    path = Path.through(fighter.at, order.path)
    surveyed = _survey(position, path, stance)
    chores = [Chore(h.start, h.wall, True) for h in surveyed.hurdles if h.is_door]
    cost = surveyed.cost
    if chore := _named_door(position, order, path, chores):
        chores, cost = [*chores, chore], cost + position.terrain.measures.door_cost
    shot = None
    if order.action in TARGETED and order.target in position.figures.keys() - {fighter.name}:
        shot = terms(position, fighter, posture(stance, path.length > 0), position[order.target])
    return Plan(order, stance, path, cost, tuple(sorted(chores, key=lambda c: c.at)), shot)


def _survey(position: Firefight, path: Path, stance: Stance) -> Survey:
    if not path.length:
        return Survey(path)
    return position.terrain.remember(survey, path, stance != "prone")


def _named_door(
    position: Firefight, order: BalladOrder, path: Path, opened: list[Chore]
) -> Chore | None:
    """It is worked from the last point of the path that is within reach of it."""
    terrain, reach = position.terrain, position.terrain.measures.door_reach
    if order.door is None or (number := terrain.nearest_wall(order.door, reach, "door")) is None:
        return None
    door = terrain.walls[number]
    opens = not door.open and all(chore.wall != number for chore in opened)
    if reaches(reach, terrain.distance(path.end, number)):
        return Chore(path.length, number, opens)
    spans = merged(span for a, b in door.segments() for span in path.spans_near(a, b, reach))
    return Chore(spans[-1][1], number, opens) if spans else None


def objections(position: Firefight, plan: Plan) -> list[str]:
    return [
        *stance_objections(position, plan),
        *path_objections(position, plan),
        *action_objections(position, plan),
        *target_objections(position, plan),
    ]


def stance_objections(position: Firefight, plan: Plan) -> Iterator[str]:
    order = plan.order
    fighter = position[order.figure]
    if order.end_stance and plan.stance != fighter.stance:
        yield "A figure changes stance once a phase: before its move or after it, not both."
    if plan.stance == "prone" and order.mode == "hasty":
        yield "A prone figure is always Cautious."
    if position.useless(fighter, "leg") and {plan.stance, plan.last_stance} != {"prone"}:
        yield f"{fighter.name} has a useless leg, and stays prone."


def path_objections(position: Firefight, plan: Plan) -> Iterator[str]:
    order, terrain = plan.order, position.terrain
    fighter = position[order.figure]
    if outside := [point for point in plan.path.points if not terrain.holds(point)]:
        yield f"The path leaves the map at {place(outside[0])}."
    limit = allowance(position.rules, fighter, order.stance or plan.stance)
    if exceeds(plan.cost, limit):
        digits = 1 if f"{plan.cost:.1f}" != f"{limit:.1f}" else 4
        extras = ", with its doors and climbs," if plan.cost > plan.path.length else ""
        yield (
            f"The move{extras} costs {plan.cost:.{digits}f} yd, "
            f"and {fighter.name} may go {yards(limit)} {order.stance}."
        )
    surveyed = _survey(position, plan.path, plan.stance)
    if surveyed.stop:
        distance, number = surveyed.stop
        yield (
            f"The {terrain.walls[number].label} blocks the path at {place(plan.path.at(distance))}:"
            f" a base needs {yards(terrain.measures.radius)} of room to each side."
        )
    if order.door and len(plan.chores) == sum(hurdle.is_door for hurdle in surveyed.hurdles):
        yield (
            f"{fighter.name} comes within {yards(terrain.measures.door_reach)} "
            f"of no door at {place(order.door)}."
        )
    if order.action == "surrender" and plan.cost:
        yield "A figure that surrenders stays where it is."
    if order.action == "leave" and not is_at_edge(position, plan.path):
        yield f"To leave, end the move within {yards(position.rules.movement.edge)} of a map edge."


def is_at_edge(position: Firefight, path: Path) -> bool:
    (x, y), (width, height) = path.end, position.terrain.size
    return reaches(position.rules.movement.edge, min(x, y, width - x, height - y))


def action_objections(position: Firefight, plan: Plan) -> Iterator[str]:
    action, fighter = plan.order.action, position[plan.order.figure]
    if action in FREE:
        return
    if plan.sprints:
        yield "A sprint takes the place of an Action."
    if reason := why_no_action(position, fighter):
        yield f"{fighter.name} may {reason}."
    if reason := why_no_gun(position, fighter):
        yield reason
    elif action == "reload" and fighter.ammo >= fighter.gun.rounds:
        yield f"The {fighter.stats.gun_name} is already full."
    elif action == "shoot" and not fighter.ammo:
        yield f"The {fighter.stats.gun_name} is empty. Reload first."


def target_objections(position: Firefight, plan: Plan) -> Iterator[str]:
    order = plan.order
    if order.action not in TARGETED:
        if order.target is not None:
            yield f"The order has a target, {order.target}, but no Action that takes one."
        return
    if order.target is None or order.target not in position.figures:
        yield f"Choose a target to {order.action} at."
        return
    target = position[order.target]
    if target.side == position[order.figure].side:
        yield f"{target.name} is on the same side."
    elif not target.is_fighting:
        yield f"{target.name} is out of the fight."
    elif plan.shot and plan.shot.cover.grade == "full":
        yield f"{order.figure} cannot see {target.name}, who has full cover."
