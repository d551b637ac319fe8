"""What the unaware do by themselves: stand, walk a loop, or go to look at a noise."""

from collections.abc import Sequence
from dataclasses import replace

from tabletop.board.facing import facing
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.movement.routing import heading_for
from tabletop.geometry.plane import Point, bearing, reaches
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.facts import Declared
from tabletop.systems.ballad.rules.facts.stealth import BeatChanged, Turned
from tabletop.systems.ballad.rules.limits import allowance
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.paths import surveyed
from tabletop.systems.ballad.rules.state import Beat, Fighter, Firefight, Referee

STUCK = 0.05
"""Yards of progress below which a guard gives up on the place that it was making for."""


def loop(guard: Fighter) -> tuple[Point, ...]:
    """The points of its patrol, ending with the one from which it set out."""
    return (*guard.sheet.patrol, guard.sheet.at) if guard.sheet.patrol else ()


def walk_on(referee: Referee, name: str) -> None:
    """Declare for an unaware figure, which takes no orders."""
    position, guard = referee.state, referee.state[name]
    beat, way = _after_walking(position, guard), facing(position, guard)
    if guard.beat.post and not beat.post:
        way = guard.beat.post_facing
    points = loop(guard)
    errand = beat.noise or beat.post
    goals = (errand,) if errand else points[beat.leg :] + points[: beat.leg]
    path, stops = _walk(position, guard, goals)
    if (beat := replace(beat, stops=stops)) != guard.beat:
        referee.record(BeatChanged(name, beat))
    plan = draw_up(position, BalladOrder(figure=name, path=path.points[1:], facing=way))
    referee.record(Declared(replace(plan, is_routine=True)))


def _walk(
    position: Firefight, guard: Fighter, goals: Sequence[Point]
) -> tuple[Path, tuple[float, ...]]:
    """One phase's walk towards the goals, and how far from its start each is."""
    rules, terrain = position.rules, position.terrain
    limit = min(
        guard.stats.mob * rules.stealth.pace,
        allowance(rules, guard, BalladOrder(figure=guard.name)),
    )
    path, stops = Path((guard.at,)), list[float]()
    for goal in goals:
        if reaches(path.length, limit):
            break
        leg = terrain.remember(heading_for, path.end, goal, guard.stance != "prone")
        path = Path.through(guard.at, [*path.points, *leg.points])
        stops.append(path.length)
    return surveyed(position, path, guard.stance).within(limit), tuple(stops)


def _after_walking(position: Firefight, guard: Fighter) -> Beat:
    """The guard's beat, less the goals that its last walk reached or could get no nearer to."""
    beat, last = guard.beat, guard.last_plan
    if not (beat.stops and last):
        return beat
    done = sum(reaches(last.gone, stop) for stop in beat.stops) or int(last.gone < STUCK)
    if not done:
        return beat
    if beat.noise:
        return replace(beat, noise=None)
    if beat.post:
        return replace(beat, post=None)
    return replace(beat, leg=(beat.leg + done) % max(1, len(loop(guard))))


def turn_to_look(referee: Referee, name: str, at: Point) -> None:
    """Turn a guard towards a noise. It walks there from the next phase, and then goes back."""
    position, guard = referee.state, referee.state[name]
    beat = replace(guard.beat, noise=at, stops=())
    if not (guard.sheet.patrol or beat.post):
        beat = replace(beat, post=guard.at, post_facing=facing(position, guard))
    referee.record(BeatChanged(name, beat))
    referee.record(Turned(name, bearing(guard.at, at), at_a_noise=True))
    if guard.plan.moves and guard.plan.progress == "waiting":
        standing = draw_up(referee.state, BalladOrder(figure=name))
        referee.record(Declared(replace(standing, is_routine=True)))
