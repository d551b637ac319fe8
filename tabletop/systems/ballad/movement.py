"""Carrying out a move, which may be suspended and taken up again."""

from dataclasses import replace

from tabletop.board.commands import in_the_way
from tabletop.board.facts import Withdrew
from tabletop.board.scenario import Stance
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import Point, exceeds, reaches
from tabletop.systems.ballad.course import (
    Course,
    Pause,
    course,
    pause_on_the_way,
    pause_to_finish,
    pause_to_start,
    taken_spots,
)
from tabletop.systems.ballad.facts import Advanced, ChangedStance, DoorTried, Landed, Paused
from tabletop.systems.ballad.orders import is_at_edge
from tabletop.systems.ballad.state import Chore, Umpire


def move(referee: Umpire, name: str) -> None:
    """Go on from wherever the figure has got to, until it pauses or lands."""
    if not referee.state[name].plan.stopped and (pause := _go(referee, name)):
        way = course(referee.state, referee.state[name])
        referee.record(Paused(name, pause.attacker, pause.reason, way.reach, way.landing))
        return
    plan = referee.state[name].plan
    way = course(referee.state, referee.state[name])
    _walk(referee, name, way.end, way.landing)
    referee.record(Landed(name, way.reach, way.obstacle))
    if plan.stopped:
        return
    _take_stance(referee, name, plan.last_stance)
    if plan.order.action == "leave" and is_at_edge(referee.state, Path((way.landing,))):
        referee.record(Withdrew(name, "left"))


def _go(referee: Umpire, name: str) -> Pause | None:
    if pause := pause_to_start(referee.state, referee.state[name]):
        return pause
    _take_stance(referee, name, referee.state[name].plan.stance)
    while True:
        position, mover = referee.state, referee.state[name]
        way = course(position, mover)
        chore = _next_chore(mover.plan.chores, way)
        until = chore.at if chore else way.end
        if pause := pause_on_the_way(position, mover, until):
            _walk(referee, name, pause.at)
            return pause
        if chore is None:
            if pause := pause_to_finish(position, mover, way):
                _walk(referee, name, way.end)
            return pause
        _walk(referee, name, until)
        _try_door(referee, name, chore)


def _next_chore(chores: tuple[Chore, ...], way: Course) -> Chore | None:
    return chores[0] if chores and reaches(way.end, chores[0].at) else None


def _walk(referee: Umpire, name: str, to: float, landing: Point | None = None) -> None:
    """Along the declared path, backwards if need be, and then aside to the landing."""
    mover = referee.state[name]
    path, gone = mover.plan.path, mover.plan.gone
    points = path.part(gone, to).points if to >= gone else path.part(to, gone).points[::-1]
    leg = Path.through(mover.at, [*points[1:], landing or points[-1]])
    if exceeds(leg.length, 0):
        referee.record(Advanced(name, leg, to))


def _take_stance(referee: Umpire, name: str, stance: Stance) -> None:
    if referee.state[name].stance != stance:
        referee.record(ChangedStance(name, stance))


def _try_door(referee: Umpire, name: str, chore: Chore) -> None:
    position = referee.state
    door = position.terrain.walls[chore.wall]
    wanted = replace(door, open=chore.opens)
    bases = [*position.bases().items(), *taken_spots(position, position[name]).items()]
    jammed = in_the_way(position.terrain, wanted, bases)
    if jammed:
        referee.record(DoorTried(name, chore.wall, door, jammed[0]))
    else:
        referee.record(DoorTried(name, chore.wall, wanted))
