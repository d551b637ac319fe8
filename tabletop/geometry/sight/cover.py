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
    between,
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

PEEP = 0.01
"""The least height of an eye over the ground, which stairs that cut into a platform run under."""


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


def eye_at(terrain: Terrain, at: Point, height: float) -> Eye:
    """Where the eye is of a figure that stands at a point, with its eye so far above its base."""
    relief = terrain.relief
    raised = relief.elevation(at) + height
    return (*at, max(raised, relief.level(at) + PEEP) if relief.stairs else raised)


def behind_walls(terrain: Terrain, eye: Eye, target: Body) -> Silhouette:
    """What the walls and the ground hide of a target from an eye."""
    sides = _sides(eye, target, terrain.measures)
    return behind_panes(terrain, eye, target, terrain.screens.around([eye[:2], *sides]))


def behind_panes(terrain: Terrain, eye: Eye, target: Body, panes: list[Pane]) -> Silhouette:
    """The same as `behind_walls`, for a caller that has already found the panes that may matter."""
    if terrain.smoke and (cloud := terrain.smoke_over(target.at)) is not None:
        # Its edge alone would not hide a body that sticks out of it, or from an eye inside it.
        left, right = (between(s, eye[:2], 0.5) for s in _sides(eye, target, terrain.measures))
        low = min(eye[2], terrain.relief.elevation(target.at)) - 1
        panes = [Pane(left, right, low, math.inf, cloud, low), *panes]
    if terrain.relief.is_flat:
        return Silhouette(eye, target, panes, terrain.measures)
    base = terrain.relief.elevation(target.at)
    sunk = _ground_over(terrain, eye, target, base, panes)
    return Silhouette(eye, target, panes + sunk, terrain.measures, base)


def _ground_over(
    terrain: Terrain, eye: Eye, target: Body, base: float, panes: list[Pane]
) -> list[Pane]:
    """Panes just before whatever part of a body is below the ground, as in a stairwell.

    Any other ray that a platform's top stops also crosses one of its edges.
    """
    relief, walls = terrain.relief, len(terrain.walls)
    edges = [pane for pane in panes if pane.wall >= walls and base < pane.top < math.inf]
    is_sunk = bool(relief.stairs) and exceeds(relief.level(target.at), base)
    half = terrain.measures.body_width / 2
    if not is_sunk and all(distance_to(target.at, e.a, e.b) > half for e in edges):
        return []
    left, right = (between(s, eye[:2], TOLERANCE) for s in _sides(eye, target, terrain.measures))
    found = []
    for start, end, level in relief.section(left, right):
        if exceeds(level, base):
            a, b = between(left, right, start), between(left, right, end)
            over = relief.platform_at(between(a, b, 0.5))
            if over is None:
                # The open ground is over a body only beside a trench, which takes the blame.
                over = min(relief.edges, key=lambda e: distance_to(target.at, e.a, e.b)).platform
            found.append(Pane(a, b, base - 1, level, walls + over, base))
    return found


def behind_body(terrain: Terrain, eye: Eye, target: Body, other: Body) -> Silhouette:
    """What another body hides of a target from an eye."""
    measures, elevation = terrain.measures, terrain.relief.elevation
    base = elevation(other.at)
    front = Pane(*_sides(eye, other, measures), base, base + other.height)
    return Silhouette(eye, target, [front], measures, elevation(target.at))


def _sides(eye: Eye, body: Body, measures: Measures) -> tuple[Point, Point]:
    line, half = heading(eye[:2], body.at), measures.body_width / 2
    return beside(body.at, line, -half), beside(body.at, line, half)


def sees(terrain: Terrain, eye: Eye, point: Eye) -> bool:
    """Whether one straight ray is clear of walls."""
    for pane in terrain.screens.around([eye[:2], point[:2]]):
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
    centre = eye_at(terrain, shooter.at, shooter.eye)
    views = [_view(terrain, centre, target)]
    if _may_lean(terrain, shooter.at, views[0].silhouette):
        views += [_view(terrain, eye, target) for eye in _leaning_eyes(terrain, centre, target)]
    best = _clearest(views)
    is_in_smoke = any(cloud.holds(shooter.at) or cloud.holds(target.at) for cloud in terrain.smoke)
    if best.grade == "full" and firing_from is not None and not is_in_smoke:
        theirs = (*firing_from, eye_at(terrain, target.at, target.eye)[2])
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
        if terrain.obstacle(pane.wall).kind == "solid":
            return terrain.distance(at, pane.wall)
        return distance_to(at, pane.a, pane.b)

    reach = terrain.measures.lean_reach
    # Casting every shadow is slow, and most figures stand by no wall at all.
    if terrain.relief.is_flat and not terrain.smoke and not terrain.remember(_is_by_a_wall, at):
        return False
    return any(reaches(reach, distance(shadow.pane)) for shadow in silhouette.shadows)


def _is_by_a_wall(terrain: Terrain, at: Point) -> bool:
    reach = terrain.measures.lean_reach + 2 * TOLERANCE
    return bool(terrain.screens.near(shapely.Point(at), reach))


def _leaning_eyes(terrain: Terrain, centre: Eye, target: Body) -> list[Eye]:
    line, lean = heading(centre[:2], target.at), terrain.measures.lean
    eyes = [(*beside(centre[:2], line, offset), centre[2]) for offset in (-lean, lean)]
    return [eye for eye in eyes if sees(terrain, centre, eye)]


def bystanders(
    terrain: Terrain, eye: Eye, target: Body, others: Mapping[str, Body]
) -> tuple[Bystander, ...]:
    """The other figures in sight who hide enough of the target to count, nearest the eye first."""
    measures = terrain.measures
    found = []
    for name, body in others.items():
        if distance_to(body.at, eye[:2], target.at) > measures.body_width:
            continue
        silhouette = behind_body(terrain, eye, target, body)
        if not reaches(silhouette.hidden, measures.bystander_share):
            continue
        if behind_walls(terrain, eye, body).grade != "full":
            cover = Look(eye, silhouette, silhouette.grade).cover
            found.append((math.dist(eye[:2], body.at), Bystander(name, cover)))
    return tuple(bystander for _, bystander in sorted(found, key=lambda pair: pair[0]))
