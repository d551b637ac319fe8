"""Moves that nothing interrupts: plotting, checking, showing and making them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tabletop.board.doors import opened, terrain_for
from tabletop.board.facts import Moved, WallChanged
from tabletop.board.plotting import plot
from tabletop.board.position import AnyPosition
from tabletop.engine.referee import Referee
from tabletop.geometry.movement.landing import first_touch, is_free, last_free
from tabletop.geometry.movement.levels import Ledge, are_level, profile
from tabletop.geometry.movement.obstacles import flight_number, obstacles
from tabletop.geometry.movement.path_cost import SLACK, Survey, survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.movement.routing import heading_for
from tabletop.geometry.plane import Point, Span, bearing, exceeds
from tabletop.geometry.terrain import Terrain
from tabletop.systems.common.facts import Blocked
from tabletop.systems.protocol.marks import Ghost, Mark, Tag, Trail
from tabletop.text import place, yards

UNNOTICED = 0.05
"""Yards by which a move may fall short without a line in the log."""
GLANCE = 0.1
"""Yards between the places on a path at which walls and height are looked at, for a reach."""


def surveyed(position: AnyPosition, name: str, waypoints: Iterable[Point]) -> Survey:
    path = Path.through(position[name].at, waypoints)
    return terrain_for(position, name).remember(survey, path) if path.length else Survey(path)


def plotted(
    position: AnyPosition, name: str, waypoints: Iterable[Point], allowance: float
) -> tuple[Point, ...]:
    """An order's path, from the points that a player has picked."""
    return plot(terrain_for(position, name), position[name].at, waypoints, allowance, True).points[
        1:
    ]


def towards(
    position: AnyPosition,
    name: str,
    goal: Point,
    allowance: float,
    short_by: float = 0.0,
    to_touch: bool = False,
) -> tuple[Point, ...]:
    """A path round the walls towards a goal, which ends `short_by` yards before it.

    One that is `to_touch` whoever is there also ends on much the same level.
    """
    start, terrain = position[name].at, terrain_for(position, name)
    way = heading_for(terrain, start, goal)
    spans = way.spans_near(goal, goal, short_by) if short_by else []

    def is_near(at: float) -> bool:
        is_level = not to_touch or are_level(terrain, way.at(at), goal)
        return is_level and not exceeds(position.distance(way.at(at), goal), short_by)

    way = way.part(0, next(filter(is_near, places_in(spans[-1:])), way.length))
    return plotted(position, name, way.points[1:], allowance)


def places_in(spans: Iterable[Span]) -> Iterator[float]:
    """Places on some stretches of a path, a glance apart, from the start of each."""
    for start, end in spans:
        yield from (start + GLANCE * n for n in range(int((end - start) / GLANCE) + 1))


def spots_round(
    terrain: Terrain, centre: Point, near: Point, radius: float, step: int, taken: Sequence[Point]
) -> Iterator[Point]:
    """Free spots on a circle, `step` degrees apart, starting with those nearest to `near`."""
    turns = (0, *(way * turn for turn in range(step, 180, step) for way in (1, -1)), 180)
    angles = (math.radians(bearing(centre, near) + turn) for turn in turns)
    spots = ((centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles)
    return (at for at in spots if terrain.holds(at) and is_free(terrain, at, taken))


def why_off_the_map(terrain: Terrain, points: Iterable[Point]) -> Iterator[str]:
    if outside := [point for point in points if not terrain.holds(point)]:
        yield f"The path leaves the map at {place(outside[0])}."


def why_not_along(terrain: Terrain, surveyed: Survey) -> Iterator[str]:
    yield from why_off_the_map(terrain, surveyed.path.points)
    if surveyed.stop:
        distance, number = surveyed.stop
        ledges = profile(terrain, surveyed.path)[1]
        ledge = next((e for e in ledges if e.obstacle == number and e.at >= distance), None)
        why = f"a base needs {yards(terrain.measures.radius)} of room to each side"
        if ledge and (height := _why_too_high(terrain, ledge, surveyed.path)):
            why = height
        yield (
            f"The {obstacles(terrain).walls[number].label} blocks the path at "
            f"{place(surveyed.path.at(distance))}: {why}."
        )


def _why_too_high(terrain: Terrain, ledge: Ledge, path: Path) -> str:
    """The reason why a ledge stops a path, or "" if it is only that the base has no room."""
    measures, height = terrain.measures, yards(abs(ledge.rise))
    if ledge.obstacle >= flight_number(terrain, 0):
        return f"it is {height} high there, so go by one end"
    if ledge.manner == "barred" and ledge.rise > 0:
        return (
            f"it is {height} up, and over {yards(measures.climb_height)} takes stairs or a ladder"
        )
    if ledge.manner == "barred":
        return f"it is {height} down, and nobody drops over {yards(measures.drop_height)}"
    is_prone = ledge.manner == "climb" and survey(terrain, path).stop is None
    return "the prone cannot climb" if is_prone else ""


def why_not_walk(
    position: AnyPosition, name: str, waypoints: Iterable[Point], allowance: float
) -> Iterator[str]:
    way = surveyed(position, name, waypoints)
    yield from why_not_along(position.terrain, way)
    if exceeds(way.cost, allowance):
        yield f"The move costs {way.cost:.2f} yd, and {name} may go {yards(allowance)}."


def why_never_walk(
    position: AnyPosition, name: str, waypoints: Sequence[Point], allowance: float
) -> Iterator[str]:
    """The reasons why a later phase's written path cannot be walked, wherever it starts."""
    if waypoints:
        known = Path.through(waypoints[0], waypoints[1:])
        yield from why_not_along(position.terrain, survey(position.terrain, known))
        if exceeds(known.length, allowance):
            length, most = yards(known.length), yards(allowance)
            yield f"The path is over {length} long, and {name} may go {most}."


def walked(position: AnyPosition, name: str, waypoints: Iterable[Point]) -> Path:
    """As much of a path as walls and enemies allow, to a point where the base fits."""
    figure, terrain, way = position[name], position.terrain, surveyed(position, name, waypoints)
    if not way.path.length:
        return way.path
    base = terrain.measures.base
    touches = (first_touch(way.path, enemy.at, base) for enemy in position.enemies(figure))
    wall = max(0.0, way.stop[0] - SLACK) if way.stop else None
    stops = (at for at in (way.path.length, wall, *touches) if at is not None)
    path = way.path.part(0, min(stops))
    for number in _doors(way, path.length):
        terrain = terrain.changed(number, opened(terrain.walls[number]))
    others = [at for other, at in position.bases().items() if other != name]
    return path.part(0, last_free(terrain, path, others) or 0.0)


def _doors(way: Survey, until: float) -> list[int]:
    return [hurdle.wall for hurdle in way.hurdles if hurdle.is_door and hurdle.start < until]


def walk(referee: Referee[Any], name: str, waypoints: Iterable[Point]) -> Path:
    """Moves a figure, opening shut doors on the way, and returns the path that it walked."""
    position, waypoints = referee.state, tuple(waypoints)
    path = walked(position, name, waypoints)
    for number in _doors(surveyed(position, name, waypoints), path.length):
        referee.record(WallChanged(number, opened(position.terrain.walls[number]), name))
    if path.length:
        referee.record(Moved(name, path))
    return path


def cut_by_walls(
    position: AnyPosition, name: str, waypoints: Iterable[Point], allowance: float, acts: bool
) -> tuple[tuple[Point, ...], Blocked | None]:
    """As much of a path as the true map allows, and the fact to record if a wall shortens it.

    In fog an order is drawn up as if unexplored ground were open, so the move takes no detour.
    A figure that also `acts` stops before a ladder.
    """
    waypoints = tuple(waypoints)
    way = surveyed(position, name, waypoints)
    if ladder := next((each for each in way.slopes if acts and each.stairs.ladder), None):
        short = way.path.part(0, max(0.0, ladder.start - SLACK)).points[1:]
        kept, blocked = cut_by_walls(position, name, short, allowance, acts=False)
        return kept, blocked or Blocked(name, False, ladder.stairs.label)
    if not way.stop and not exceeds(way.cost, allowance):
        return waypoints, None
    path = way.within(allowance)
    is_at_wall = way.stop is not None and way.stop[0] - path.length < UNNOTICED
    is_shorter = exceeds(min(way.path.length, allowance), path.length)
    by_height = _height_met(position.terrain, way, path.length, is_at_wall)
    return path.points[1:], Blocked(name, is_at_wall, by_height) if is_shorter else None


def _height_met(terrain: Terrain, way: Survey, end: float, is_at_wall: bool) -> str:
    """The name of the edge or the flight that cut a move short, or "" if it was a wall."""

    def name(number: int) -> str:
        return obstacles(terrain).walls[number].label if number >= len(terrain.walls) else ""

    if way.stop and is_at_wall:
        return name(way.stop[1])
    met = [(each.start, each.stairs.label) for each in way.slopes]
    met += [(each.start, name(each.wall)) for each in way.hurdles]
    return max((each for each in met if each[0] < end + UNNOTICED), default=(0, ""))[1]


def move_marks(
    position: AnyPosition, name: str, waypoints: Iterable[Point], allowance: float
) -> Iterator[Mark]:
    """The marks that show a move being plotted, with its length against the allowance."""
    waypoints, side = tuple(waypoints), position[name].side
    way, path = surveyed(position, name, waypoints), walked(position, name, waypoints)
    if not way.path.length:
        return
    yield Trail(path.points, side, "walked")
    if exceeds(way.path.length, path.length):
        yield Trail(way.path.part(path.length, way.path.length).points, side, "cut")
    yield Ghost(path.end, side)
    yield Tag(path.end, f"{way.cost:.1f} / {allowance:.3g} yd", "good")
