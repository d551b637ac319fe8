"""Carrying out a move, which may be interrupted, suspended and taken up again."""

from dataclasses import replace

from tabletop.board.commands import in_the_way
from tabletop.board.doors import for_mover, opened, terrain_for
from tabletop.board.facts import Withdrew
from tabletop.board.scenario import Stance
from tabletop.geometry.movement.landing import last_free
from tabletop.geometry.movement.path_cost import SLACK
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.movement.routing import route
from tabletop.geometry.plane import Point, exceeds, reaches
from tabletop.systems.ballad.rules.ambushes import ambushes, watched_by
from tabletop.systems.ballad.rules.blocking import Course, course, taken_spots, why_swap_fails
from tabletop.systems.ballad.rules.covering_fire import keep_in_sights
from tabletop.systems.ballad.rules.declarations import Chore, Swap
from tabletop.systems.ballad.rules.facts import (
    Advanced,
    ChangedStance,
    Displaced,
    DoorTried,
    Landed,
    Paused,
    Replotted,
    SwapTried,
)
from tabletop.systems.ballad.rules.hostages import drag_along
from tabletop.systems.ballad.rules.kit import haul
from tabletop.systems.ballad.rules.limits import allowance
from tabletop.systems.ballad.rules.paths import cost_so_far, doors_on, is_at_edge, surveyed
from tabletop.systems.ballad.rules.pauses import (
    Pause,
    pause_on_the_way,
    pause_to_finish,
    pause_to_start,
)
from tabletop.systems.ballad.rules.reactions import (
    interrupt,
    offer_an_opportunity,
    offer_to_take_a_bullet,
)
from tabletop.systems.ballad.rules.state import Fighter, Referee
from tabletop.systems.ballad.rules.watching import interruptions


def move(referee: Referee, name: str) -> None:
    """Carry a move on from wherever the figure has got to, until it pauses or lands."""
    before = referee.state[name]
    pause = None if before.plan.stopped else _go(referee, name)
    way = course(referee.state, referee.state[name])
    if pause:
        referee.record(
            Paused(name, pause.attacker, pause.attack, pause.reason, way.reach, way.landing)
        )
    else:
        _walk(referee, name, way.end, way.landing)
        referee.record(Landed(name, way.reach, way.obstacle, way.blocker))
    haul(referee, before)
    plan = referee.state[name].plan
    if plan.stopped:
        return
    drag_along(referee, name)
    if not pause:
        _take_stance(referee, name, plan.last_stance)
        if plan.order.action == "leave" and is_at_edge(referee.state, Path((way.landing,))):
            referee.record(Withdrew(name, "left"))
            return
    offer_to_take_a_bullet(referee, name)
    if not pause:
        offer_an_opportunity(referee, name)


def _go(referee: Referee, name: str) -> Pause | None:
    position, mover = referee.state, referee.state[name]
    if pause := pause_to_start(position, mover):
        return pause
    # Standing up or opening a door can bring a mover into a watcher's sights, as walking can.
    seen, plan = watched_by(position, mover), mover.plan
    _take_stance(referee, name, plan.stance)
    if not (plan.moves or plan.chores or plan.order.end_stance or plan.order.action == "leave"):
        return None
    while not referee.state[name].plan.stopped:
        position, mover = referee.state, referee.state[name]
        way = course(position, mover)
        chore = next((c for c in mover.plan.chores[:1] if _comes_to(way, c)), None)
        until = min(chore.at, way.end) if chore else way.end
        if pause := pause_on_the_way(position, mover, until):
            until = pause.at
        if not _gets_through(referee, name, until, seen):
            seen = watched_by(referee.state, referee.state[name])
            continue
        if pause is None and chore is None:
            pause = pause_to_finish(referee.state, referee.state[name], way)
        if pause or chore:
            _walk(referee, name, until)
        if pause or chore is None:
            return pause
        seen = watched_by(referee.state, referee.state[name])
        if isinstance(chore, Swap):
            _try_swap(referee, name, chore)
        else:
            _try_door(referee, name, chore)
    return None


def _comes_to(way: Course, chore: Chore | Swap) -> bool:
    """Whether the move gets as far as a door or a swap.

    An ally who will not swap stops the mover a hair short of touching it.
    """
    return reaches(way.end + (SLACK if isinstance(chore, Swap) else 0), chore.at)


def _gets_through(referee: Referee, name: str, until: float, seen: set[str]) -> bool:
    """Deal with each interruption on the way. False if what is left must be looked at afresh."""
    position, mover = referee.state, referee.state[name]
    waiting = ambushes(position, mover, seen)
    for interruption in interruptions(position, mover, until, waiting):
        _walk(referee, name, max(interruption.at, referee.state[name].plan.gone))
        interrupt(referee, name, interruption, waiting)
        if referee.state[name].plan.stopped or interruption.kind == "unforeseen":
            return False
    keep_in_sights(referee, name, waiting, until)
    return True


def _walk(referee: Referee, name: str, to: float, landing: Point | None = None) -> None:
    """Move the figure along its path, backwards if need be, and then aside to the landing."""
    mover = referee.state[name]
    path, gone = mover.plan.path, mover.plan.gone
    if not path.length and landing == mover.at:
        return
    points = path.part(gone, to).points if to >= gone else path.part(to, gone).points[::-1]
    leg = Path.through(mover.at, [*points[1:], landing or points[-1]])
    if exceeds(leg.length, 0):
        referee.record(Advanced(name, leg, to))


def _take_stance(referee: Referee, name: str, stance: Stance) -> None:
    if referee.state[name].stance != stance:
        referee.record(ChangedStance(name, stance))


def _try_door(referee: Referee, name: str, chore: Chore) -> None:
    position = referee.state
    door = position.terrain.walls[chore.wall]
    if not door.open and not terrain_for(position, name).walls[chore.wall].can_be_opened:
        referee.record(DoorTried(name, chore.wall, door))
        return
    wanted = opened(door) if chore.opens else replace(door, open=False)
    bases = [*position.bases().items(), *taken_spots(position, position[name]).items()]
    if jammed := in_the_way(position.terrain, wanted, bases):
        referee.record(DoorTried(name, chore.wall, door, jammed[0]))
    else:
        referee.record(DoorTried(name, chore.wall, wanted))


def _try_swap(referee: Referee, name: str, swap: Swap) -> None:
    """Swap with an ally if that is possible. The ally takes the mover's last free point."""
    position, mover, ally = referee.state, referee.state[name], referee.state[swap.ally]
    behind = mover.plan.path.part(0, mover.plan.gone)
    free = last_free(position.terrain, behind, list(taken_spots(position, mover).values()))
    refusal = why_swap_fails(position, mover, swap) or (
        "There is no room." if free is None else None
    )
    referee.record(SwapTried(name, ally.name, refusal))
    if free is not None and refusal is None:
        referee.record(Displaced(ally.name, Path.through(ally.at, [behind.at(free)]), name, "swap"))
        if ally.plan.moves and ally.plan.progress != "done" and not ally.plan.stopped:
            _plot_afresh(referee, ally)


def _plot_afresh(referee: Referee, ally: Fighter) -> None:
    """Plot a swapped ally's move from its new place to the same landing, as far as it may go.

    `ally` is the figure as it was before the swap.
    """
    position, plan = for_mover(referee.state, ally.name), ally.plan
    terrain = position.terrain
    used = cost_so_far(position, plan) if plan.gone else 0.0
    left = max(0.0, allowance(position.rules, ally, plan.order) - used)
    start, may_climb = position[ally.name].at, plan.stance != "prone"
    way = terrain.remember(route, start, plan.path.end, 2 * left + plan.path.length, may_climb)
    path = surveyed(position, way, plan.stance).within(left)
    doors, cost = doors_on(position, path, plan.stance), surveyed(position, path, plan.stance).cost
    # A door that it meant to work from its landing is still worked, if it gets there with enough.
    for door in plan.doors:
        is_there = reaches(door.at, plan.path.length) and path.end == plan.path.end
        if is_there and reaches(left, cost + terrain.measures.door_cost):
            doors.append(replace(door, at=path.length))
            cost += terrain.measures.door_cost
    referee.record(Replotted(ally.name, path, tuple(doors), used + cost))
