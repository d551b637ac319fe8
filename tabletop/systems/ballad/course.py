"""Where a declared move will really go: its blockers, its landing and its pauses."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tabletop.geometry.cover import behind_walls
from tabletop.geometry.landing import first_touch, last_free, nearest_free
from tabletop.geometry.measures import Grade, Posture
from tabletop.geometry.pauses import cover_changes, leaves_ring
from tabletop.geometry.plane import Point, exceeds, reaches
from tabletop.geometry.survey import SLACK, contacts, survey
from tabletop.geometry.terrain import Terrain
from tabletop.systems.ballad.limits import within_half_mob
from tabletop.systems.ballad.sighting import posture
from tabletop.systems.ballad.state import Fighter, Firefight, Shot


@dataclass(frozen=True)
class Course:
    reach: float
    """How far along the path blockers let it go."""
    end: float
    """How far along it the base fits."""
    landing: Point
    obstacle: str | None = None


@dataclass(frozen=True)
class Pause:
    at: float
    attacker: str
    reason: str


def course(position: Firefight, mover: Fighter) -> Course:
    plan = mover.plan
    if not plan.moves:
        return Course(0.0, 0.0, mover.at)
    if plan.stopped:
        return landing(position, mover, plan.gone)
    stops = [*_walls_in_the_way(position, mover), *_enemies_in_the_way(position, mover)]
    reach, obstacle = min(stops, default=(plan.path.length, None))
    return landing(position, mover, reach, obstacle)


def _walls_in_the_way(position: Firefight, mover: Fighter) -> Iterator[tuple[float, str]]:
    """Those that were not there at the declaration, such as a door that has been shut."""
    plan, terrain = mover.plan, position.terrain
    surveyed = terrain.remember(survey, plan.path, plan.stance != "prone")
    expected = {chore.wall for chore in plan.chores if chore.opens}
    # Every meeting with a door counts, since a path may come back through one that it has passed.
    stops = [
        (start, number)
        for number, spans in terrain.remember(contacts, plan.path).items()
        if terrain.walls[number].kind == "door" and number not in expected
        for start, _ in spans
    ]
    for distance, number in [*stops, *([surveyed.stop] if surveyed.stop else [])]:
        if distance >= plan.gone - SLACK:
            yield max(plan.gone, distance - SLACK), f"the {terrain.walls[number].label}"


def _enemies_in_the_way(position: Firefight, mover: Fighter) -> Iterator[tuple[float, str]]:
    plan, base = mover.plan, position.terrain.measures.base
    rest = plan.path.part(plan.gone, plan.path.length)
    for enemy in position.enemies(mover):
        theirs = enemy.declared
        if theirs is None or not theirs.moves:
            spot = enemy.at
        elif theirs.is_hasty and within_half_mob(enemy, theirs.cost):
            spot = enemy.at if theirs.progress == "done" else theirs.landing or theirs.path.end
        else:
            continue
        # An enemy who means to land where the mover already is cannot pin it there.
        if exceeds(base, distance := math.dist(spot, mover.at)) or distance > rest.length + base:
            continue
        if (touch := first_touch(rest, spot, base)) is not None:
            yield plan.gone + touch, enemy.name


def taken_spots(position: Firefight, mover: Fighter) -> dict[str, Point]:
    """Where the other bases are, or have been promised a place."""
    return {
        other.name: (other.declared and not other.declared.stopped and other.declared.landing)
        or other.at
        for other in position.figures.values()
        if other.takes_room and other.name != mover.name
    }


def landing(
    position: Firefight, mover: Fighter, reach: float, obstacle: str | None = None
) -> Course:
    """The last free point of the path up to `reach`, or else the nearest free point."""
    terrain, path = position.terrain, mover.plan.path.part(0, reach)
    for chore in () if mover.plan.stopped else mover.plan.chores:
        if chore.opens and reaches(reach, chore.at):
            opened = replace(terrain.walls[chore.wall], open=True)
            terrain = terrain.remember(Terrain.changed, chore.wall, opened)
    others = taken_spots(position, mover)
    spots = list(others.values())
    end = last_free(terrain, path, spots)
    if end is not None and not exceeds(path.length, end):
        return Course(reach, reach, path.end, obstacle)
    base = terrain.measures.base
    crowding = (name for name, spot in others.items() if math.dist(spot, path.end) < base)
    obstacle = obstacle or next(crowding, "a wall")
    if end is not None:
        return Course(reach, end, path.at(end), obstacle)
    return Course(reach, reach, nearest_free(terrain, path.end, spots) or path.end, obstacle)


def intended_landing(position: Firefight, mover: Fighter) -> Point:
    plan = mover.plan
    return mover.at if plan.progress == "done" else plan.landing or course(position, mover).landing


def shots_at(position: Firefight, mover: Fighter) -> list[Shot]:
    """Those that have been declared and are still to be fired."""
    return [
        plan.shot
        for shooter in position.fighting()
        if (plan := shooter.declared) and plan.progress == "waiting"
        if plan.order.action == "shoot" and plan.shot and plan.shot.target == mover.name
    ]


def pause_to_change(
    position: Firefight, mover: Fighter, at: float, spot: Point, stance: Posture
) -> Pause | None:
    """A change of stance that would alter the cover of a declared shot waits for that shot."""
    body = position.body(spot, stance)
    for shot in shots_at(position, mover):
        if (grade := behind_walls(position.terrain, shot.eye, body).grade) != shot.cover.grade:
            return Pause(at, shot.shooter, _cover_ahead(grade))
    return None


def pause_on_the_way(position: Firefight, mover: Fighter, until: float) -> Pause | None:
    """The earliest point, from where it has got to, at which a declared shot's terms change."""
    plan = mover.plan
    if not exceeds(until, plan.gone):
        return None
    rest = plan.path.part(plan.gone, until)
    body = position.body(rest.start, posture(plan.stance, True))
    pauses = []
    for shot in shots_at(position, mover):
        band = position[shot.shooter].gun.band
        leaves = leaves_ring(rest, shot.origin, shot.band * band, (shot.band + 1) * band)
        if leaves is not None:
            pauses.append(Pause(plan.gone + leaves, shot.shooter, "another range band ahead"))
        change = position.terrain.remember(cover_changes, shot.eye, body, rest, shot.cover.grade)
        if change:
            pauses.append(Pause(plan.gone + change[0], shot.shooter, _cover_ahead(change[1])))
    return min(pauses, key=lambda pause: pause.at, default=None)


def pause_to_finish(position: Firefight, mover: Fighter, way: Course) -> Pause | None:
    plan = mover.plan
    if plan.order.action == "leave" and (shots := shots_at(position, mover)):
        return Pause(way.end, shots[0].shooter, "the map’s edge ahead")
    if plan.order.end_stance is None:
        return None
    stance = posture(plan.order.end_stance, plan.moves)
    return pause_to_change(position, mover, way.end, way.landing, stance)


def pause_to_start(position: Firefight, mover: Fighter) -> Pause | None:
    plan = mover.plan
    if mover.stance == plan.stance:
        return None
    return pause_to_change(position, mover, 0.0, mover.at, posture(plan.stance, plan.moves))


def first_pause(position: Firefight, mover: Fighter, way: Course) -> Pause | None:
    """Where the move would pause if it were made now."""
    return (
        pause_to_start(position, mover)
        or pause_on_the_way(position, mover, way.end)
        or pause_to_finish(position, mover, way)
    )


def _cover_ahead(grade: Grade) -> str:
    return "open ground ahead" if grade == "none" else f"{grade} cover ahead"
