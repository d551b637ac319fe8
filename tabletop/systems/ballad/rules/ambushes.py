"""What sets off Covering Fire, and where along a move each watcher has its shot."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from tabletop.geometry.measures import GRADES, Grade
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, Span, reaches
from tabletop.geometry.sight.along_path import (
    Sightline,
    first_glimpse,
    in_arc,
    is_seen_for,
    least_cover,
)
from tabletop.geometry.sight.cover import look
from tabletop.geometry.sight.light import Lighting
from tabletop.geometry.sight.quick_reject import is_walled_off
from tabletop.geometry.sight.silhouette import Body
from tabletop.geometry.terrain import Terrain
from tabletop.memo import Reading, altered
from tabletop.systems.ballad.rules.blocking import course
from tabletop.systems.ballad.rules.declarations import Chore
from tabletop.systems.ballad.rules.facts import Advanced
from tabletop.systems.ballad.rules.limits import may_react
from tabletop.systems.ballad.rules.sneaking import is_sneaking
from tabletop.systems.ballad.rules.state import Fighter, Firefight, posture


@dataclass(frozen=True)
class Ambush:
    """A watcher's shot at a mover. Its places are distances along the mover's path."""

    watcher: str
    sighted_at: float
    """Where the mover sets it off."""
    at: float
    """Where the shot is taken."""
    doors: tuple[Chore, ...] = ()
    """The doors that the mover has still to work before the shot."""


@dataclass(frozen=True)
class _Leg:
    """A part of a move between one door and the next, with the map as it will then be."""

    start: float
    path: Path
    terrain: Terrain
    doors: tuple[Chore, ...]


def is_covering(position: Firefight, watcher: Fighter) -> bool:
    plan = watcher.plan
    if plan.order.action != "covering fire":
        is_implied = position.rules.options.implied_covering and plan.is_steady
        if not is_implied or is_sneaking(position, watcher.side):
            return False
    return watcher.ammo > 0 and may_react(position, watcher)


def has_declared_it(watcher: Fighter) -> bool:
    return watcher.plan.order.action == "covering fire"


def eyes(position: Firefight, fighter: Fighter) -> Body:
    return position.body(fighter.at, posture(fighter.stance, fighter.plan.moves))


def _arc(position: Firefight, watcher: Fighter, path: Path) -> list[Span]:
    return in_arc(path, watcher.at, watcher.plan.facing, position.rules.reactions.covering_arc)


def not_walled_off(position: Firefight, mover: Fighter, others: Iterable[Fighter]) -> list[Fighter]:
    """Those of the others who may come into sight somewhere along its move."""
    path, terrain = mover.plan.path, position.terrain
    middle = path.at(path.length / 2)
    spread = max(math.dist(middle, point) for point in (mover.at, *path.points))
    return [other for other in others if not is_walled_off(terrain, other.at, middle, spread)]


def may_fire_on(position: Firefight, watcher: Fighter, mover: Fighter) -> bool:
    """Whether the watcher is ready, and has not yet had its chance at this figure."""
    if not is_covering(position, watcher) or position.is_hidden(mover.name):
        return False
    return not any((kind, watcher.name) in mover.plan.met for kind in ("covering", "passed"))


@Reading
def _poised(watcher: Fighter) -> bool:
    """Whether its own order leaves it any chance of covering. It only spares asking in full."""
    plan = watcher.plan
    return not plan.spent and (has_declared_it(watcher) or plan.is_steady)


def _watchers(position: Firefight, mover: Fighter) -> Iterator[Fighter]:
    poised = _poised.among(position.enemies(mover))
    return (enemy for enemy in poised if may_fire_on(position, enemy, mover))


def _has_in_sights(
    position: Firefight, watcher: Fighter, seen: Fighter | Body, whose: Fighter | None = None
) -> bool:
    is_in_arc = bool(_arc(position, watcher, Path.still(seen.at)))
    return is_in_arc and position.sight(eyes(position, watcher), seen, whose).is_detected


def watched_by(position: Firefight, mover: Fighter) -> set[str]:
    """The watchers who have it in their sights already, and so are not surprised by it."""
    if not mover.plan.moves:
        return set()
    body = position.body(mover.at, posture(mover.stance, mover.plan.gone > 0))
    return {w.name for w in _watchers(position, mover) if _has_in_sights(position, w, body, mover)}


def risen_before(position: Firefight, actor: Fighter) -> list[Ambush]:
    """The shots of the watchers before whom a figure rises or leans out of full cover to act."""
    plan = actor.plan
    leans = plan.shot is not None and plan.shot.eye[:2] != actor.at
    if not leans and plan.stance == actor.stance:
        return []
    at_rest, risen = altered(actor, declared=None), altered(actor, stance=plan.stance)
    return [
        Ambush(watcher.name, 0.0, 0.0)
        for watcher in sorted(_watchers(position, actor), key=partial(_turn, position))
        if _has_in_sights(position, watcher, risen)
        and not _has_in_sights(position, watcher, at_rest)
    ]


def _turn(position: Firefight, fighter: Fighter) -> int:
    order = position.turn_order
    return order.index(fighter.name) if fighter.name in order else len(order)


def ambushes(position: Firefight, mover: Fighter, already_seen: Collection[str]) -> list[Ambush]:
    """The shots that the rest of a move will offer, in the order met and then by turn order."""
    if not (mover.plan.moves and (watchers := list(_watchers(position, mover)))):
        return []
    legs = list(_legs(position, mover))
    if len(legs) == 1:
        watchers = not_walled_off(position, mover, watchers)
    found = (_ambush(position, w, mover, legs, w.name in already_seen) for w in watchers)
    return sorted(
        filter(None, found), key=lambda a: (round(a.at, 2), _turn(position, position[a.watcher]))
    )


def foreseen_ambushes(position: Firefight, fighter: Fighter, acts: bool) -> list[Ambush]:
    """The shots that a figure's whole turn will offer. `acts` says whether an Action opens it."""
    first = risen_before(position, fighter) if acts else []
    later = ambushes(position, fighter, watched_by(position, fighter))
    return [*first, *(a for a in later if all(a.watcher != each.watcher for each in first))]


def _legs(position: Firefight, mover: Fighter) -> Iterator[_Leg]:
    plan, terrain = mover.plan, position.terrain
    start, end = plan.gone, max(plan.gone, course(position, mover).end)
    doors = tuple(door for door in plan.doors if reaches(end, door.at))
    for number, door in enumerate(doors):
        stop = max(start, min(door.at, end))
        yield _Leg(start, plan.path.part(start, stop), terrain, doors[:number])
        start, terrain = stop, terrain.remember(_worked, door.wall, door.opens)
    yield _Leg(start, plan.path.part(start, end), terrain, doors)


def _worked(terrain: Terrain, door: int, opens: bool) -> Terrain:
    return terrain.changed(door, replace(terrain.walls[door], open=opens))


def _ambush(
    position: Firefight, watcher: Fighter, mover: Fighter, legs: Sequence[_Leg], was_seen: bool
) -> Ambush | None:
    """The watcher's shot, at the first place where the mover's cover is the least it will be."""
    plan, viewer = mover.plan, eyes(position, watcher)
    body = position.body(mover.at, posture(plan.stance, True))
    light = position.lighting_ahead(mover)
    sighted_at = plan.gone if ("sighted", watcher.name) in plan.met else None
    if sighted_at is None and was_seen and has_declared_it(watcher):
        rest = plan.path.part(plan.gone, legs[-1].start + legs[-1].path.length)
        grade_at = partial(_grade_at, position.terrain, light, viewer, body)
        far_enough = position.rules.reactions.plain_view
        if is_seen_for(rest, _arc(position, watcher, rest), grade_at, far_enough):
            sighted_at = plan.gone
    best: tuple[Grade, Ambush | None] = "full", None
    for leg in legs:
        spans, light = tuple(_arc(position, watcher, leg.path)), light.on(leg.terrain)
        if sighted_at is None:
            at = leg.terrain.remember(seen_from, light, viewer, body, leg.path, spans, was_seen)
            if at is None:
                at_the_end = partial(_grade_at, leg.terrain, light, viewer, body, leg.path.end)
                was_seen = was_seen and at_the_end() != "full"
                continue
            sighted_at = leg.start + at
            spans = tuple((max(start, at), end) for start, end in spans if end >= at)
        least = leg.terrain.remember(_least_cover, light, viewer, body, leg.path, spans)
        if least and GRADES.index(least[0]) < GRADES.index(best[0]):
            best = least[0], Ambush(watcher.name, sighted_at, leg.start + least[1], leg.doors)
    return best[1]


def _grade_at(terrain: Terrain, light: Lighting, viewer: Body, mover: Body, at: Point) -> Grade:
    """The mover's class of cover at a point, which is full where it is too dark to be seen."""
    if not light.shows(at, viewer.at):
        return "full"
    return look(terrain, viewer, altered(mover, at=at)).grade


def _least_cover(
    terrain: Terrain,
    light: Lighting,
    viewer: Body,
    mover: Body,
    path: Path,
    spans: tuple[Span, ...],
) -> tuple[Grade, float] | None:
    return least_cover(path, spans, partial(_grade_at, terrain, light, viewer, mover))


def seen_from(
    terrain: Terrain,
    light: Lighting,
    viewer: Body,
    mover: Body,
    path: Path,
    spans: tuple[Span, ...],
    before: bool,
) -> float | None:
    """How far along a path, within the spans, the viewer first gains sight of the mover."""

    def sees(at: Point) -> bool:
        return _grade_at(terrain, light, viewer, mover, at) != "full"

    return first_glimpse(
        terrain,
        path,
        Sightline(viewer.at, mover.height, viewer.eye, sees, light.ambient == "lit"),
        spans,
        before,
    )


def having_gone(
    position: Firefight, name: str, to: float, doors: Iterable[Chore] = ()
) -> Firefight:
    """The position once a figure has taken its stance and come so far along its path."""
    plan = position[name].plan
    for door in doors:
        terrain = position.terrain.remember(_worked, door.wall, door.opens)
        position = altered(position, terrain=terrain)
    if plan.progress == "waiting" and plan.order.flashes and to > plan.gone:
        position = position.changed(name, fired_in=position.phase)
    if position[name].stance != plan.stance or plan.progress == "waiting":
        position = position.changed(name, stance=plan.stance).replanned(name, progress="moving")
    if to <= plan.gone:
        return position
    return Advanced(name, plan.path.part(plan.gone, to), to).supposed(position)
