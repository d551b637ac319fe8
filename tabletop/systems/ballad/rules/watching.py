"""What interrupts a move, and where: a watcher's shot, a beaten zone or an unforeseen enemy."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from tabletop.geometry.lamps import LIGHTS, Light
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, reaches
from tabletop.geometry.sight.along_path import Sightline, first_glimpse
from tabletop.geometry.sight.cover import behind_walls, eye_at
from tabletop.geometry.sight.light import Beam, is_light_enough
from tabletop.geometry.sight.silhouette import Body
from tabletop.geometry.terrain import Terrain
from tabletop.memo import Reading
from tabletop.systems.ballad.rules.ambushes import Ambush, eyes, not_walled_off, seen_from
from tabletop.systems.ballad.rules.limits import why_no_gun
from tabletop.systems.ballad.rules.state import Fighter, Firefight, posture

EDGE = 0.01
"""Yards of slack, so that a figure that has paused on the edge of a beaten zone is in it."""


@dataclass(frozen=True)
class Interruption:
    at: float
    kind: Literal["covering", "suppressive", "unforeseen"]
    other: str


def comes_into_sight(
    position: Firefight, watcher: Fighter, mover: Fighter, path: Path
) -> float | None:
    """How far along a path the mover comes into a watcher's sight, whichever way that faces."""
    body, spans = position.body(path.start, posture(mover.plan.stance, True)), ((0, path.length),)
    light, viewer = position.lighting_ahead(mover), eyes(position, watcher)
    return position.terrain.remember(seen_from, light, viewer, body, path, spans, False)


def _comes_upon(
    terrain: Terrain, mover: Body, enemy: Body, path: Path, light: Light, lamp: float
) -> float | None:
    """How far along a path the mover first sees an enemy. Nobody leans while walking.

    `light` is that at the enemy, and `lamp` the radius of one that the mover brings.
    """

    def sees(at: Point) -> bool:
        brought = Beam(terrain, at, lamp).light_at(enemy.at) if lamp else light
        if not is_light_enough(terrain, min(light, brought, key=LIGHTS.index), at, enemy.at):
            return False
        return behind_walls(terrain, eye_at(terrain, at, mover.eye), enemy).grade != "full"

    line = Sightline(enemy.at, mover.eye, enemy.height, sees, light == "lit")
    return first_glimpse(terrain, path, line, [(0, path.length)], False)


def firing_body(position: Firefight, gunner: Fighter) -> Body:
    """The gunner's body as it stands to fire, or will stand if it has not yet fired."""
    plan = gunner.plan
    return position.body(
        gunner.at, posture(gunner.stance if plan.spent else plan.stance, plan.moves)
    )


def enters_beaten_zone(
    position: Firefight, gunner: Fighter, mover: Fighter, path: Path
) -> float | None:
    centre = gunner.plan.order.at
    assert centre is not None
    spans = tuple(path.spans_near(centre, centre, position.rules.suppression.radius))
    body = position.body(path.start, posture(mover.plan.stance, True))
    return position.terrain.remember(
        seen_from,
        position.lighting_ahead(mover),
        firing_body(position, gunner),
        body,
        path,
        spans,
        False,
    )


def is_in_circle(position: Firefight, gunner: Fighter, other: Fighter) -> bool:
    centre, radius = gunner.plan.order.at, position.rules.suppression.radius + EDGE
    if gunner.plan.order.action != "suppressive fire":
        return False
    if centre is None or math.dist(other.at, centre) > radius:
        return False
    return other.takes_room and other.name not in (gunner.name, gunner.hostage)


def is_in_beaten_zone(position: Firefight, gunner: Fighter, other: Fighter) -> bool:
    if not is_in_circle(position, gunner, other):
        return False
    return position.sight(firing_body(position, gunner), other).is_detected


def in_beaten_zone(position: Firefight, gunner: Fighter) -> list[Fighter]:
    others = position.figures.values()
    return [other for other in others if is_in_beaten_zone(position, gunner, other)]


@Reading
def _has_opened_fire(gunner: Fighter) -> bool:
    plan = gunner.declared
    return plan is not None and plan.order.action == "suppressive fire" and plan.spent


def _suppressing(position: Firefight) -> list[Fighter]:
    """The gunners whose Suppressive Fire is falling now.

    A burst lasts from its turn to the end of the phase, while it can still work the gun.
    """
    return [
        gunner
        for gunner in _has_opened_fire.among(position.figures.values())
        if gunner.is_fighting and not position.foes(gunner) and not why_no_gun(position, gunner)
    ]


def interruptions(
    position: Firefight, mover: Fighter, until: float, waiting: Iterable[Ambush]
) -> list[Interruption]:
    """All that interrupts a move between here and `until`.

    They come in the order met, then by turn order, with shots before any halt.
    """
    if not mover.plan.moves or until < mover.plan.gone:
        return []
    turns = {name: number for number, name in enumerate(position.turn_order)}
    found = [
        Interruption(ambush.at, "covering", ambush.watcher)
        for ambush in waiting
        if not ambush.doors and reaches(until, ambush.at)
    ]
    found += _interruptions(position, mover, mover.plan.path.part(mover.plan.gone, until))
    return sorted(
        found, key=lambda i: (round(i.at, 2), i.kind == "unforeseen", turns.get(i.other, 0))
    )


def _interruptions(position: Firefight, mover: Fighter, rest: Path) -> Iterator[Interruption]:
    plan, terrain = mover.plan, position.terrain
    body = position.body(rest.start, posture(plan.stance, True))
    for gunner in _suppressing(position):
        is_new = gunner.name != mover.name and ("suppressive", gunner.name) not in plan.met
        if is_new and (at := enters_beaten_zone(position, gunner, mover, rest)) is not None:
            yield Interruption(plan.gone + at, "suppressive", gunner.name)
    if plan.order.mode != "cautious" or plan.closes:
        return
    again = position.rules.reactions.halt_again
    start = plan.gone if plan.looked_at is None else max(plan.gone, plan.looked_at + again)
    if start > plan.gone + rest.length:
        return
    ahead = rest.part(start - plan.gone, rest.length)
    for enemy in unforeseen(position, mover):
        if ("unforeseen", enemy.name) not in plan.met:
            light, lamp = position.light_at(enemy), mover.lamp * mover.shines
            at = terrain.remember(_comes_upon, body, position.body_of(enemy), ahead, light, lamp)
            if at is not None:
                yield Interruption(start + at, "unforeseen", enemy.name)


def unforeseen(position: Firefight, mover: Fighter) -> list[Fighter]:
    """The enemies that a mover could not see at its declaration, and may come upon."""
    unseen = (enemy for enemy in position.enemies(mover) if enemy.name in mover.plan.unseen)
    return [e for e in not_walled_off(position, mover, unseen) if not position.is_hidden(e.name)]
