"""What one figure sees of another: cover by walls, leaning, and bodies in the way."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import shapely

from tabletop.geometry.measures import Grade, Measures
from tabletop.geometry.plane import (
    TOLERANCE,
    Point,
    beside,
    crossing,
    distance_to,
    exceeds,
    heading,
    reaches,
)
from tabletop.geometry.sight.silhouette import Body, Eye, Silhouette
from tabletop.geometry.terrain import Pane, Terrain
from tabletop.secrecy import (
    Who,
)


@dataclass(frozen=True)
class Cover:
    hidden: float
    grade: Grade
    locations: tuple[int, ...]
    """The hit locations that are hidden, as d10 faces."""


@dataclass(frozen=True)
class Bystander:
    name: Who
    cover: Cover


@dataclass(frozen=True)
class Look:
    """The best look that a shooter can get at a target."""

    eye: Eye
    silhouette: Silhouette
    grade: Grade

    @property
    def cover(self) -> Cover:
        return Cover(self.silhouette.hidden, self.grade, self.silhouette.locations(self.grade))


def behind_walls(terrain: Terrain, eye: Eye, target: Body) -> Silhouette:
    """What the walls hide of a target from an eye."""
    left, right, *_ = _front(eye, target, terrain.measures)
    return Silhouette(eye, target, terrain.screens.around([eye[:2], left, right]), terrain.measures)


def behind_body(measures: Measures, eye: Eye, target: Body, other: Body) -> Silhouette:
    """What another body hides of a target from an eye."""
    return Silhouette(eye, target, [_front(eye, other, measures)], measures)


def _front(eye: Eye, body: Body, measures: Measures) -> Pane:
    line, half = heading(eye[:2], body.at), measures.body_width / 2
    return Pane(beside(body.at, line, -half), beside(body.at, line, half), 0.0, body.height)


def sees(terrain: Terrain, eye: Eye, point: Eye) -> bool:
    """Whether one straight ray is clear of walls."""
    for pane in terrain.screens.near(shapely.LineString([eye[:2], point[:2]]), TOLERANCE):
        share = crossing(eye[:2], point[:2], pane.a, pane.b)
        if share is not None:
            height = eye[2] + (point[2] - eye[2]) * share
            if reaches(height, pane.bottom) and reaches(pane.top, height):
                return False
    return True


def look(terrain: Terrain, shooter: Body, target: Body, firing_from: Point | None = None) -> Look:
    """The view from the shooter's best eye.

    `firing_from` is where the target has put its own eye to fire or aim. Whoever sees that eye,
    or could be shot from it, can shoot back, however little else shows.
    """
    centre = (*shooter.at, shooter.eye)
    views = [_view(terrain, centre, target)]
    if _may_lean(terrain, shooter.at, views[0].silhouette):
        views += [_view(terrain, eye, target) for eye in _leaning_eyes(terrain, shooter, target)]
    best = _clearest(views)
    if best.grade == "full" and firing_from is not None:
        theirs = (*firing_from, target.eye)
        answering = [view for view in views if sees(terrain, view.eye, theirs)]
        if not answering and behind_walls(terrain, theirs, shooter).grade != "full":
            answering = views
        if answering:
            best = _clearest(answering)
            return Look(best.eye, best.silhouette, "eight-tenths")
    return best


def _view(terrain: Terrain, eye: Eye, target: Body) -> Look:
    silhouette = behind_walls(terrain, eye, target)
    return Look(eye, silhouette, silhouette.grade)


def _clearest(views: list[Look]) -> Look:
    best = views[0]
    for view in views[1:]:
        if exceeds(best.silhouette.hidden, view.silhouette.hidden):
            best = view
    return best


def _may_lean(terrain: Terrain, at: Point, silhouette: Silhouette) -> bool:
    def distance(pane: Pane) -> float:
        # A crate hides with its far edge, but it is the near edge that one stands by.
        if terrain.walls[pane.wall].kind == "solid":
            return terrain.distance(at, pane.wall)
        return distance_to(at, pane.a, pane.b)

    reach = terrain.measures.lean_reach
    return any(reaches(reach, distance(shadow.pane)) for shadow in silhouette.shadows)


def _leaning_eyes(terrain: Terrain, shooter: Body, target: Body) -> list[Eye]:
    line, lean = heading(shooter.at, target.at), terrain.measures.lean
    eyes = [(*beside(shooter.at, line, offset), shooter.eye) for offset in (-lean, lean)]
    return [eye for eye in eyes if sees(terrain, (*shooter.at, shooter.eye), eye)]


def bystanders(
    terrain: Terrain, eye: Eye, target: Body, others: Mapping[str, Body]
) -> tuple[Bystander, ...]:
    """The other figures in sight who hide enough of the target to count, nearest the eye first."""
    measures = terrain.measures
    found = []
    for name, body in others.items():
        if distance_to(body.at, eye[:2], target.at) > measures.body_width:
            continue
        silhouette = behind_body(measures, eye, target, body)
        if not reaches(silhouette.hidden, measures.bystander_share):
            continue
        if behind_walls(terrain, eye, body).grade != "full":
            cover = Look(eye, silhouette, silhouette.grade).cover
            found.append((math.dist(eye[:2], body.at), Bystander(name, cover)))
    return tuple(bystander for _, bystander in sorted(found, key=lambda pair: pair[0]))
