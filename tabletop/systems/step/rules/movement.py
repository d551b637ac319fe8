"""Everyone's moves, and the guards that stop them."""

import math
from collections.abc import Iterable
from dataclasses import replace

from tabletop.geometry.movement.landing import first_touch
from tabletop.geometry.movement.levels import are_level
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, exceeds
from tabletop.systems.common.facts import Reason
from tabletop.systems.common.walking import (
    UNNOTICED,
    cut_by_walls,
    places_in,
    plotted,
    surveyed,
    towards,
    walk,
    walked,
    why_not_walk,
)
from tabletop.systems.step.rules.facts import Foiled, Guarded, KeptOff, Obstructed, Turned
from tabletop.systems.step.rules.orders import StepOrder
from tabletop.systems.step.rules.state import Encounter, Hero, Referee
from tabletop.systems.step.rules.weapons import why_not_armed


def allowance(position: Encounter, order: StepOrder) -> float:
    """The yards that an order lets its figure move."""
    hero, runs = position[order.figure], order.action == "run"
    if position.held_by(hero):
        return 0.0
    usual = position.yards(position.pace(hero, runs))
    if runs and any(not h.is_door for h in surveyed(position, hero.name, order.path).hurdles):
        return max(usual, _vault(position))
    return usual


def _vault(position: Encounter) -> float:
    """The yards allowed to a run that climbs.

    Without this, most figures could never pay for a climb.
    """
    return position.terrain.measures.climb_cost + position.yards(1)


def along(position: Encounter, order: StepOrder, waypoints: Iterable[Point]) -> StepOrder:
    """The order with as much of a path as its action allows."""
    points, name = tuple(waypoints), order.figure
    usual = allowance(position, replace(order, path=()))
    if not points or not usual:
        return replace(order, path=())
    if order.action == "run" and _vault(position) > usual:
        vaulting = replace(order, path=plotted(position, name, points, _vault(position)))
        if allowance(position, vaulting) > usual:
            return vaulting
    return replace(order, path=plotted(position, name, points, usual))


def why_not_guard(position: Encounter, hero: Hero) -> str:
    weapon = position.weapon(hero)
    if weapon and not weapon.is_melee:
        return "A guard needs a melee weapon."
    return why_not_armed(position, hero)


def guarded_reach(position: Encounter, hero: Hero) -> float:
    """The yards that a figure's guard reaches, or 0 if it is not on guard."""
    if hero.guarding is None or not hero.is_fighting or why_not_guard(position, hero):
        return 0.0
    weapon = position.weapon(hero)
    return position.yards(weapon.reach) if weapon else 0.0


def keeps_guard(position: Encounter, hero: Hero, order: StepOrder) -> bool:
    """Whether an order leaves a guard standing: it stays still, and does nothing else."""
    return order.action in ("guard", "hold") and not (order.path or position.held_by(hero))


def guards_against(position: Encounter, hero: Hero) -> list[Hero]:
    everyone = position.rules.options.guard_against_all
    guards = (foe for foe in position.enemies(hero) if everyone or foe.guarding == hero.name)
    return [guard for guard in guards if guarded_reach(position, guard)]


def arms_length(position: Encounter, guard: Hero, hero: Hero) -> float:
    """The yards at which a guard keeps a figure.

    That is too far to reach even by overreaching, unless the figure's weapon is the longer.
    """
    kept, weapon, reach = (
        guarded_reach(position, guard),
        position.weapon(hero),
        position.rules.reach,
    )
    if weapon and weapon.is_melee and not exceeds(position.yards(weapon.reach), kept):
        kept = max(kept, position.yards(weapon.reach + reach.overreach))
    return kept + position.yards(reach.guard_gap)


def closing_in(position: Encounter, order: StepOrder, target: Hero, steps: float) -> StepOrder:
    """The order with a move towards where the target is bound, ending so many steps short."""
    hero, goal = position[order.figure], target.bound_for
    weapon = position.weapon(hero)
    to_touch = weapon is not None and weapon.is_melee and not exceeds(steps, weapon.reach)
    is_level = not to_touch or are_level(position.terrain, hero.at, goal)
    if is_level and not exceeds(position.steps(hero, goal), steps):
        return order
    most, short_by = allowance(position, order), position.yards(steps)
    return replace(order, path=towards(position, hero.name, goal, most, short_by, to_touch))


def kept_off(position: Encounter, hero: Hero, path: Path) -> tuple[Path, Hero | None]:
    """As much of a path as guards allow, and the guard who stops it."""
    stopper = None
    for guard in guards_against(position, hero):
        outside = arms_length(position, guard, hero)
        # Whoever is already nearer than that may come no nearer.
        radius = min(outside, math.dist(hero.at, guard.at))
        stop = first_touch(path, guard.at, radius)
        if stop is not None and not are_level(position.terrain, path.at(stop), guard.at):
            places = places_in(path.spans_near(guard.at, guard.at, radius))
            level = (at for at in places if are_level(position.terrain, path.at(at), guard.at))
            stop = next(level, None)
        if stop is not None and position.sight(guard, replace(hero, at=path.at(stop))).is_detected:
            path, stopper = path.part(0, stop if stop > UNNOTICED / 10 else 0.0), guard
    return path, stopper


def move_all(referee: Referee, orders: list[StepOrder]) -> None:
    """Makes everyone's moves. Guards go up first, so that they meet this count's moves."""
    position = referee.state
    for order in orders:
        hero = position[order.figure]
        stays = guarded_reach(position, hero) and keeps_guard(position, hero, order)
        if hero.guarding is not None and not stays:
            referee.record(Guarded(hero.name, None))
    guards = [order for order in orders if order.action == "guard"]
    for order in sorted(guards, key=lambda order: bool(order.path)):
        _move(referee, order)
        _guard(referee, order)
    waiting = [order for order in orders if order.action != "guard"]
    # Whoever is in the way may be about to leave, so those with a clear path go first.
    while waiting:
        blocked = []
        for order in waiting:
            if _is_clear(referee.state, order):
                _move(referee, order)
            else:
                blocked.append(order)
        if len(blocked) == len(waiting):
            _move(referee, blocked.pop(0))
        waiting = blocked


def _is_clear(position: Encounter, order: StepOrder) -> bool:
    whole = Path.through(position[order.figure].at, order.path)
    return not exceeds(whole.length, walked(position, order.figure, order.path).length)


def _move(referee: Referee, order: StepOrder) -> None:
    position, hero, blocked = referee.state, referee.state[order.figure], None
    if position.rules.fog:
        path, blocked = cut_by_walls(
            position, hero.name, order.path, allowance(position, order), order.is_busy
        )
        order = replace(order, path=path)
    elif any(why_not_walk(position, hero.name, order.path, allowance(position, order))):
        # The judge has moved the figure, or shut a door, since it declared.
        order = along(position, order, order.path)
    if order.path or blocked:
        whole = Path.through(hero.at, order.path)
        allowed, guard = kept_off(referee.state, hero, whole)
        made = walk(referee, hero.name, allowed.points[1:])
        if allowed.length - made.length > UNNOTICED:
            referee.record(Obstructed(hero.name))
        elif guard:
            referee.record(KeptOff(hero.name, guard.name))
        elif blocked:
            referee.record(blocked)
    if order.facing != hero.facing and (order.path or order.facing is not None):
        referee.record(Turned(hero.name, order.facing))


def _guard(referee: Referee, order: StepOrder) -> None:
    position = referee.state
    hero = position[order.figure]
    if why := why_not_guard(position, hero):
        referee.record(Foiled(hero.name, "guard", Reason(why, hero.name)))
    elif hero.guarding != order.target:
        reach = guarded_reach(position, replace(hero, guarding=order.target))
        referee.record(Guarded(hero.name, order.target, reach))
