"""Where a move comes into a watcher's sights, a beaten zone, or sight of an unforeseen enemy."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, Span
from tabletop.geometry.sight.along_path import Sightline, first_glimpse, in_arc
from tabletop.geometry.sight.cover import behind_walls, look
from tabletop.geometry.sight.quick_reject import is_walled_off
from tabletop.geometry.sight.silhouette import Body
from tabletop.geometry.terrain import Terrain
from tabletop.systems.ballad.rules.limits import may_react, why_no_gun
from tabletop.systems.ballad.rules.state import Fighter, Firefight, posture

EDGE = 0.01
"""Yards of slack, so that a figure that has paused on the edge of a beaten zone is in it."""


@dataclass(frozen=True)
class Interruption:
    at: float
    kind: Literal["covering", "suppressive", "unforeseen"]
    other: str


def is_covering(position: Firefight, watcher: Fighter) -> bool:
    plan = watcher.plan
    is_steady = plan.order.mode == "cautious" or not plan.moves
    implied = position.rules.options.implied_covering and is_steady
    wants_to = plan.order.action == "covering fire" or implied
    return wants_to and may_react(position, watcher) and watcher.ammo > 0


def eyes(position: Firefight, fighter: Fighter) -> Body:
    return position.body(fighter.at, posture(fighter.stance, fighter.plan.moves))


def _arc(position: Firefight, watcher: Fighter, path: Path) -> list[Span]:
    return in_arc(path, watcher.at, watcher.plan.facing, position.rules.reactions.covering_arc)


def _not_walled_off(position: Firefight, mover: Fighter) -> list[Fighter]:
    """The enemies who may come into sight somewhere along its move."""
    path, terrain = mover.plan.path, position.terrain
    middle = path.at(path.length / 2)
    spread = max(math.dist(middle, point) for point in (mover.at, *path.points))
    return [e for e in position.enemies(mover) if not is_walled_off(terrain, e.at, middle, spread)]


def _watchers(position: Firefight, mover: Fighter) -> list[Fighter]:
    fresh = (
        e for e in _not_walled_off(position, mover) if ("covering", e.name) not in mover.plan.met
    )
    return [enemy for enemy in fresh if is_covering(position, enemy)]


def watched_by(position: Firefight, mover: Fighter) -> set[str]:
    """The watchers who have it in their sights already, and so are not surprised by it."""
    if not mover.plan.moves:
        return set()
    body = position.body(mover.at, posture(mover.stance, mover.plan.gone > 0))
    return {
        watcher.name
        for watcher in _watchers(position, mover)
        if _arc(position, watcher, Path((mover.at,)))
        and position.sight(eyes(position, watcher), body).is_detected
    }


def _seen_from(
    terrain: Terrain, viewer: Body, mover: Body, path: Path, spans: tuple[Span, ...], before: bool
) -> float | None:
    def sees(at: Point) -> bool:
        return look(terrain, viewer, replace(mover, at=at)).grade != "full"

    return first_glimpse(
        terrain, path, Sightline(viewer.at, mover.height, viewer.eye, sees), spans, before
    )


def comes_into_sight(
    position: Firefight, watcher: Fighter, mover: Fighter, path: Path
) -> float | None:
    """How far along a path the mover comes into a watcher's sight, whichever way that faces."""
    body, spans = position.body(path.start, posture(mover.plan.stance, True)), ((0, path.length),)
    return position.terrain.remember(_seen_from, eyes(position, watcher), body, path, spans, False)


def _comes_upon(terrain: Terrain, mover: Body, enemy: Body, path: Path) -> float | None:
    """How far along a path the mover first sees an enemy. Nobody leans while walking."""

    def sees(at: Point) -> bool:
        return behind_walls(terrain, (*at, mover.eye), enemy).grade != "full"

    line = Sightline(enemy.at, mover.eye, enemy.height, sees)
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
        _seen_from, firing_body(position, gunner), body, path, spans, False
    )


def is_in_beaten_zone(position: Firefight, gunner: Fighter, other: Fighter) -> bool:
    centre, radius = gunner.plan.order.at, position.rules.suppression.radius + EDGE
    if centre is None or position.distance(other, centre) > radius:
        return False
    is_at_risk = other.takes_room and other.name not in (gunner.name, gunner.hostage)
    return is_at_risk and position.sight(firing_body(position, gunner), other).is_detected


def in_beaten_zone(position: Firefight, gunner: Fighter) -> list[Fighter]:
    others = position.figures.values()
    return [other for other in others if is_in_beaten_zone(position, gunner, other)]


def _is_suppressing(position: Firefight, gunner: Fighter) -> bool:
    """Whether the gunner's Suppressive Fire is falling now.

    A burst lasts from its turn to the end of the phase, while it can still work the gun.
    """
    has_begun = gunner.plan.order.action == "suppressive fire" and gunner.plan.spent
    return has_begun and not position.foes(gunner) and not why_no_gun(position, gunner)


def interruptions(
    position: Firefight, mover: Fighter, until: float, already_seen: Collection[str]
) -> list[Interruption]:
    """All that interrupts a move between here and `until`.

    They come in the order met, then by turn order, with shots before any halt.
    """
    if not mover.plan.moves or until < mover.plan.gone:
        return []
    turns = {name: number for number, name in enumerate(position.turn_order)}
    found = _interruptions(
        position, mover, mover.plan.path.part(mover.plan.gone, until), already_seen
    )
    return sorted(
        found, key=lambda i: (round(i.at, 2), i.kind == "unforeseen", turns.get(i.other, 0))
    )


def _interruptions(
    position: Firefight, mover: Fighter, rest: Path, already_seen: Collection[str]
) -> Iterator[Interruption]:
    plan, terrain = mover.plan, position.terrain
    body = position.body(rest.start, posture(plan.stance, True))
    for watcher in _watchers(position, mover):
        spans, before = tuple(_arc(position, watcher, rest)), watcher.name in already_seen
        at = terrain.remember(_seen_from, eyes(position, watcher), body, rest, spans, before)
        if at is not None:
            yield Interruption(plan.gone + at, "covering", watcher.name)
    for gunner in position.fighting():
        is_new = gunner.name != mover.name and ("suppressive", gunner.name) not in plan.met
        if (
            _is_suppressing(position, gunner)
            and is_new
            and (at := enters_beaten_zone(position, gunner, mover, rest)) is not None
        ):
            yield Interruption(plan.gone + at, "suppressive", gunner.name)
    may_halt = plan.order.mode == "cautious" and not plan.closes
    for enemy in _not_walled_off(position, mover) if may_halt else ():
        if enemy.name in plan.unseen and ("unforeseen", enemy.name) not in plan.met:
            at = terrain.remember(_comes_upon, body, position.body_of(enemy), rest)
            if at is not None:
                yield Interruption(plan.gone + at, "unforeseen", enemy.name)
