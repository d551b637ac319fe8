"""Shooting out a fixed lamp."""

import math
from dataclasses import dataclass, replace

from tabletop.board.facts import LampChanged
from tabletop.engine.dice import Dice, Modifier, stack, total
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.plane import TOLERANCE, between
from tabletop.geometry.sight.cover import eye_at, sees
from tabletop.systems.ballad.rules.declarations import Declaration
from tabletop.systems.ballad.rules.facts import FiredAtLamp, HeldAction
from tabletop.systems.ballad.rules.limits import movement_penalty
from tabletop.systems.ballad.rules.rolls import dice_in, hurt
from tabletop.systems.ballad.rules.state import Firefight, Referee, posture
from tabletop.text import place

NEAR_ENOUGH = 1.0
"""Yards by which an order may miss the place of the lamp that it means."""


@dataclass(frozen=True)
class LampShot:
    lamp: Lamp
    pool: tuple[Modifier, ...]
    required: tuple[Modifier, ...]


def lamp_meant(position: Firefight, plan: Declaration) -> Lamp | None:
    """The shining lamp that is nearest to the order's place, if any is near enough."""
    if (at := plan.order.at) is None:
        return None
    near = [lamp for lamp in position.lamps if lamp.on and math.dist(lamp.at, at) <= NEAR_ENOUGH]
    return min(near, key=lambda lamp: math.dist(lamp.at, at), default=None)


def why_no_lamp(position: Firefight, plan: Declaration) -> str | None:
    if plan.order.at is None:
        return None
    if (lamp := lamp_meant(position, plan)) is None:
        return f"No fixed lamp is shining at {place(plan.order.at)}."
    shooter, terrain = position[plan.order.figure], position.terrain
    height = terrain.measures.stances[posture(plan.stance, plan.moves)].eye
    # Just short of the lamp, which may hang on a wall.
    x, y = between(shooter.at, lamp.at, 0.9999)
    hook = x, y, eye_at(terrain, lamp.at, terrain.measures.lamp_height)[2]
    if sees(terrain, eye_at(terrain, shooter.at, height), hook):
        return None
    return f"{shooter.name} has no clear line to {lamp.label}."


def lamp_shot(position: Firefight, plan: Declaration) -> LampShot | None:
    """The terms of the shot, or None if it cannot be taken."""
    if (lamp := lamp_meant(position, plan)) is None or why_no_lamp(position, plan):
        return None
    rules, shooter = position.rules, position[plan.order.figure]
    band = math.floor((position.distance(shooter, lamp.at) + TOLERANCE) / shooter.gun.band)
    pool = stack(
        Modifier(shooter.stats.proficiency, "proficiency"),
        movement_penalty(rules, shooter, plan),
        *hurt(shooter),
    )
    required = stack(
        Modifier(rules.shooting.base_rs, "base"),
        Modifier(band * rules.shooting.band_rs, "range"),
        Modifier(rules.shooting.lamp_rs, "a lamp"),
    )
    return LampShot(lamp, pool, required)


def shoot_lamp(referee: Referee, plan: Declaration) -> bool:
    """Returns whether the lamp was hit."""
    shooter = referee.state[plan.order.figure]
    if (shot := lamp_shot(referee.state, plan)) is None:
        referee.record(HeldAction(shooter.name, "The lamp is out, or out of sight."))
        return False
    needed = total(shot.required)
    note = f"The shot at the lamp needs {needed}."
    dice = Dice(
        shooter.name, "to hit", dice_in(shot.pool), tn=shooter.gun.tn, note=note, at_least=needed
    )
    successes = referee.roll(dice)
    hits = successes >= needed and total(shot.pool) > 0
    referee.record(
        FiredAtLamp(shooter.name, shot.pool, shot.required, successes, hits, shooter.ammo - 1)
    )
    if hits:
        referee.record(LampChanged(replace(shot.lamp, on=False, broken=True), shooter.name))
    return hits
