"""Where a declared move will really go: its blockers and its landing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from tabletop.board.doors import terrain_for
from tabletop.geometry.movement.landing import first_touch, last_free, nearest_free
from tabletop.geometry.movement.obstacles import obstacles
from tabletop.geometry.movement.path_cost import SLACK, Survey, contacts, survey
from tabletop.geometry.plane import Point, exceeds, reaches
from tabletop.memo import Reading
from tabletop.systems.ballad.rules.declarations import Declaration, Swap
from tabletop.systems.ballad.rules.limits import within_half_mob
from tabletop.systems.ballad.rules.sighting import wall_label
from tabletop.systems.ballad.rules.state import Fighter, Firefight


@dataclass(frozen=True)
class Course:
    reach: float
    """How far along the path blockers let it go."""
    end: float
    """How far along the path the mover's base fits."""
    landing: Point
    obstacle: str | None = None
    """The wall or door that cuts the move short, in words."""
    blocker: str | None = None
    """The figure that cuts the move short."""


def course(position: Firefight, mover: Fighter) -> Course:
    plan = mover.plan
    if not plan.moves:
        return _standing_still(mover.at)
    if plan.stopped:
        return landing(position, mover, plan.gone)
    if mover is position.figures.get(mover.name):
        return position.remember(_course_of, mover.name)
    return _course(position, mover)


@lru_cache(maxsize=1000)
def _standing_still(at: Point) -> Course:
    return Course(0.0, 0.0, at)


def _course_of(position: Firefight, name: str) -> Course:
    return _course(position, position[name])


def _course(position: Firefight, mover: Fighter) -> Course:
    plan = mover.plan
    stops: list[tuple[float, str | None, str | None]] = [
        *((at, None, name) for at, name in sorted(_enemies_in_the_way(position, mover))),
        *((at, wall, None) for at, wall in sorted(_walls_in_the_way(position, mover))),
    ]
    first = min(stops, key=lambda stop: stop[0], default=(plan.path.length, None, None))
    return landing(position, mover, *first)


def _walls_in_the_way(position: Firefight, mover: Fighter) -> Iterator[tuple[float, str]]:
    """The walls that stop a move, each with how far along the path it is.

    These were not there at the declaration, such as a door that has since been shut.
    """
    plan, terrain = mover.plan, terrain_for(position, mover.name)
    surveyed = terrain.remember(survey, plan.path, plan.stance != "prone")
    if not (surveyed.stop or surveyed.hurdles or surveyed.slopes):
        return
    expected = {chore.wall for chore in plan.doors if chore.opens}
    # Every meeting with a door counts, since a path may come back through one that it has passed.
    stops = [
        (start, number)
        for number, spans in terrain.remember(contacts, plan.path).items()
        if obstacles(terrain).walls[number].kind == "door" and number not in expected
        for start, _ in spans
    ]
    for distance, number in [*stops, *([surveyed.stop] if surveyed.stop else [])]:
        if distance >= plan.gone - SLACK:
            label = wall_label(obstacles(terrain), position.secret_doors, number)
            yield max(plan.gone, distance - SLACK), f"the {label}"
    yield from _unpaid_for(position, plan, surveyed)


def _unpaid_for(position: Firefight, plan: Declaration, way: Survey) -> Iterator[tuple[float, str]]:
    """The climbs, drops and flights that a move did not allow for, having been drawn up in fog."""
    terrain = position.terrain
    paid = plan.cost - plan.path.length - len(plan.doors) * terrain.measures.door_cost
    paid -= (len(plan.chores) - len(plan.doors)) * position.rules.movement.swap
    climbs = [(slope.start, slope.cost, slope.stairs.label) for slope in way.slopes]
    climbs += [
        (hurdle.start, hurdle.cost, obstacles(terrain).walls[hurdle.wall].label)
        for hurdle in way.hurdles
        if not hurdle.is_door
    ]
    for start, cost, label in sorted(climbs):
        if (paid := paid - cost) < -SLACK:
            yield max(plan.gone, start - SLACK), f"the {label}"


@Reading
def _sway(fighter: Fighter) -> tuple[Point, float]:
    """Where a figure is, and how far from there it may block another."""
    # No move that blocks another takes a figure as far as its MOB from where it is.
    has_landing = fighter.declared and fighter.declared.landing
    return fighter.at, math.inf if has_landing else fighter.stats.mob


def _enemies_in_the_way(position: Firefight, mover: Fighter) -> Iterator[tuple[float, str]]:
    plan, base = mover.plan, position.terrain.measures.base
    rest = plan.path.part(plan.gone, plan.path.length)
    reach, enemies = rest.length + base, position.enemies(mover)
    for enemy, (at, sway) in zip(enemies, _sway.of(enemies), strict=True):
        if math.dist(at, mover.at) > reach + sway:
            continue
        theirs = enemy.declared
        if theirs is None or not theirs.moves or position.foes(enemy):
            spot = enemy.at
        elif plan.closes and enemy.name == plan.order.target and theirs.progress != "done":
            # Contact will end its move, so it cannot fend off an engager from where it is bound.
            continue
        elif theirs.is_hasty and within_half_mob(enemy, theirs.cost):
            spot = enemy.at if theirs.progress == "done" else theirs.landing or theirs.path.end
        else:
            continue
        # An enemy who means to land where the mover already is cannot pin it there.
        if exceeds(base, distance := math.dist(spot, mover.at)) or distance > reach:
            continue
        if (touch := first_touch(rest, spot, base)) is not None:
            yield plan.gone + touch, enemy.name


@Reading
def _spot_taken(fighter: Fighter) -> tuple[str, Point] | None:
    plan = fighter.declared
    promised = plan.landing if plan and not plan.stopped else None
    return (fighter.name, promised or fighter.at) if fighter.takes_room else None


def taken_spots(position: Firefight, mover: Fighter) -> dict[str, Point]:
    """Where the other bases are, or have been promised a place.

    An engager's target is promised none, since contact will end its move.
    """
    quarry = mover.plan.order.target if mover.plan.closes else None
    spots = dict(filter(None, _spot_taken.of(position.figures.values())))
    if quarry and quarry in spots:
        spots[quarry] = position[quarry].at
    for moving in filter(None, (mover.name, mover.hostage)):
        spots.pop(moving, None)
    return spots


def landing(
    position: Firefight,
    mover: Fighter,
    reach: float,
    obstacle: str | None = None,
    blocker: str | None = None,
) -> Course:
    """Where a move ends: the last free point of the path up to `reach`, or else the nearest one."""
    terrain, path = position.terrain, mover.plan.path.part(0, reach)
    for chore in () if mover.plan.stopped else mover.plan.doors:
        if chore.opens and reaches(reach, chore.at):
            opened = replace(terrain.walls[chore.wall], open=True)
            terrain = terrain.changed(chore.wall, opened)
    others = taken_spots(position, mover)
    for swap in () if mover.plan.stopped else mover.plan.chores:
        if isinstance(swap, Swap) and not why_swap_fails(position, mover, swap):
            others.pop(swap.ally, None)
    spots = list(others.values())
    end = last_free(terrain, path, spots)
    if end is not None and not exceeds(path.length, end):
        return Course(reach, reach, path.end, obstacle, blocker)
    base = terrain.measures.base
    crowding = (name for name, spot in others.items() if math.dist(spot, path.end) < base)
    if not (obstacle or blocker):
        blocker = next(crowding, None)
        obstacle = None if blocker else "a wall"
    if end is not None:
        return Course(reach, end, path.at(end), obstacle, blocker)
    return Course(
        reach, reach, nearest_free(terrain, path.end, spots) or path.end, obstacle, blocker
    )


def why_no_swap(position: Firefight, name: str) -> str | None:
    ally = position[name]
    if not ally.is_fighting or position.foes(ally) or ally.hostage:
        return f"{name} is in no state to swap."
    return f"{name} has declared an Action." if ally.plan.acts else None


def why_swap_fails(position: Firefight, mover: Fighter, swap: Swap) -> str | None:
    """Why a declared swap cannot be made, now that others may have moved."""
    path, base = mover.plan.path, position.terrain.measures.base
    near, ally = path.part(max(0.0, swap.at - base), swap.at + base), position[swap.ally]
    if not near.spans_near(ally.at, ally.at, base + 2 * SLACK):
        return f"{ally.name} has moved away."
    return why_no_swap(position, ally.name)


def intended_landing(position: Firefight, mover: Fighter) -> Point:
    plan = mover.plan
    return mover.at if plan.progress == "done" else plan.landing or course(position, mover).landing
