"""Where a move must wait for the attacks that have been declared against it."""

from collections.abc import Iterator
from dataclasses import dataclass

from tabletop.geometry.measures import Grade, Posture
from tabletop.geometry.movement.levels import are_level
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.movement.pauses import cover_changes, holds_until, leaves_ring
from tabletop.geometry.plane import Point, exceeds
from tabletop.geometry.sight.cover import behind_walls
from tabletop.memo import Reading
from tabletop.systems.ballad.rules.approach import leaves_reach
from tabletop.systems.ballad.rules.blocking import Course
from tabletop.systems.ballad.rules.declarations import Shot
from tabletop.systems.ballad.rules.shooting import POOR_LIGHT
from tabletop.systems.ballad.rules.state import Fighter, Firefight, posture
from tabletop.systems.ballad.rules.watching import (
    enters_beaten_zone,
    firing_body,
    is_in_beaten_zone,
)

AHEAD = {"lit": "bright light", **POOR_LIGHT}


@dataclass(frozen=True)
class Pause:
    at: float
    attacker: str
    reason: str
    attack: str = "shot"


@Reading
def _means_to_act(fighter: Fighter) -> bool:
    plan = fighter.declared
    is_due = plan is not None and plan.acts and plan.progress in ("waiting", "closing")
    return is_due and fighter.is_fighting


def _still_to_act(position: Firefight) -> list[Fighter]:
    return [f for f in _means_to_act.among(position.figures.values()) if not position.foes(f)]


def shots_to_come(position: Firefight) -> list[Shot]:
    """The shots that have been declared and are still to be fired."""
    plans = (shooter.plan for shooter in position.remember(_still_to_act))
    return [plan.shot for plan in plans if plan.order.action == "shoot" and plan.shot]


def shots_at(position: Firefight, mover: Fighter) -> list[Shot]:
    return [shot for shot in shots_to_come(position) if shot.target == mover.name]


def gunners_ahead(position: Firefight, mover: Fighter) -> list[Fighter]:
    """The gunners whose Suppressive Fire is yet to fall on the mover or its path."""
    path = mover.plan.path
    return [
        gunner
        for gunner in position.remember(_still_to_act)
        if gunner.plan.order.action == "suppressive fire" and gunner.name != mover.name
        if is_in_beaten_zone(position, gunner, mover)
        or enters_beaten_zone(position, gunner, mover, path) is not None
    ]


def pause_to_change(
    position: Firefight, mover: Fighter, at: float, spot: Point, stance: Posture
) -> Pause | None:
    """The pause before a change of stance that would alter the cover against a declared attack."""
    if mover.plan.closes:
        return None
    terrain, body = position.terrain, position.body(spot, stance)
    for shot in shots_at(position, mover):
        if (grade := behind_walls(terrain, shot.eye, body).grade) != shot.measured:
            return Pause(at, shot.shooter, _cover_ahead(grade))
    for gunner in gunners_ahead(position, mover):
        if spot == mover.at and is_in_beaten_zone(position, gunner, mover):
            viewer = firing_body(position, gunner)
            grade = position.sight(viewer, body).look.grade
            if grade != position.sight(viewer, mover).look.grade:
                return Pause(at, gunner.name, _cover_ahead(grade), "Suppressive Fire")
    return None


def pause_on_the_way(position: Firefight, mover: Fighter, until: float) -> Pause | None:
    """The earliest point, from where it has got to, at which a declared attack's terms change.

    An engager does its waiting before it sets out.
    """
    plan = mover.plan
    if plan.closes or not exceeds(until, plan.gone):
        return None
    rest = plan.path.part(plan.gone, until)
    pauses = [*_for_shots(position, mover, rest), *_for_others(position, mover, rest)]
    return min(pauses, key=lambda pause: pause.at, default=None)


def _for_shots(position: Firefight, mover: Fighter, rest: Path) -> Iterator[Pause]:
    plan, relief = mover.plan, position.terrain.relief
    body = position.body(rest.start, posture(plan.stance, True))
    for shot in shots_at(position, mover):
        band = position[shot.shooter].gun.band
        leaves = leaves_ring(rest, shot.origin, shot.band * band, (shot.band + 1) * band, relief)
        if leaves is not None:
            yield Pause(plan.gone + leaves, shot.shooter, "another range band ahead")
        if change := position.terrain.remember(cover_changes, shot.eye, body, rest, shot.measured):
            yield Pause(plan.gone + change[0], shot.shooter, _cover_ahead(change[1]))
        if turns := position.lighting_ahead(mover).change_along(rest, shot.origin):
            reason = f"{AHEAD[turns[1]]} ahead"
            yield Pause(plan.gone + turns[0], shot.shooter, reason)


def _for_others(position: Firefight, mover: Fighter, rest: Path) -> Iterator[Pause]:
    gone = mover.plan.gone
    for other in position.remember(_still_to_act):
        plan, action = other.plan, other.plan.order.action
        if action == "suppressive fire" and other.name != mover.name:
            if (enters := enters_beaten_zone(position, other, mover, rest)) is not None:
                yield Pause(gone + enters, other.name, "the beaten zone here", "Suppressive Fire")
        elif plan.order.target == mover.name and (plan.closes or action == "take hostage"):
            if plan.closes:
                leaves = leaves_reach(position, other, mover, rest)
            else:
                leaves = _leaves_grasp(position, other, rest)
            if leaves is not None:
                attack = action.title() if plan.closes else "grab"
                yield Pause(gone + leaves, other.name, "the edge of its reach ahead", attack)


def _leaves_grasp(position: Firefight, grabber: Fighter, path: Path) -> float | None:
    """How far a path stays within a grab, which reaches less far up and down than across."""
    terrain = position.terrain
    leaves = leaves_ring(path, grabber.at, 0, position.rules.movement.adjacent, terrain.relief)
    if terrain.relief.is_flat:
        return leaves
    near = path if leaves is None else path.part(0, leaves)
    climbs_out = holds_until(near, lambda at: are_level(terrain, grabber.at, at))
    return leaves if climbs_out is None else climbs_out


def pause_to_finish(position: Firefight, mover: Fighter, way: Course) -> Pause | None:
    plan = mover.plan
    if plan.order.action == "leave":
        for other in position.remember(_still_to_act):
            if other.plan.order.target == mover.name and other.plan.order.action != "aim":
                return Pause(way.end, other.name, "the map’s edge ahead", "attack")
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
