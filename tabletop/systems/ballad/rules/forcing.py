"""Forcing a locked door."""

from dataclasses import dataclass
from typing import Any

from tabletop.board.doors import is_at, locked_doors, opened
from tabletop.engine.dice import Dice, Modifier, stack
from tabletop.engine.facts import Fact
from tabletop.geometry.plane import Point
from tabletop.geometry.walls import Wall
from tabletop.memo import altered
from tabletop.secrecy import WallNumber, Who
from tabletop.systems.ballad.rules.declarations import BalladOrder, Declaration
from tabletop.systems.ballad.rules.rolls import dice_in
from tabletop.systems.ballad.rules.state import Firefight, Referee
from tabletop.text import yards


@dataclass(frozen=True)
class Forced(Fact[Any], stored_as="ballad.forced"):
    """A figure tried to force a door."""

    who: Who
    number: WallNumber
    door: Wall
    """The door as it is afterwards."""
    pool: tuple[Modifier, ...] = ()
    """Empty if the door was not locked after all, and so took no roll."""
    rs: int = 0

    def apply(self, state: Firefight) -> Firefight:
        if self.door == state.terrain.walls[self.number]:
            return state
        return altered(state, terrain=state.terrain.changed(self.number, self.door))


def door_to_force(position: Firefight, order: BalladOrder) -> int | None:
    """The door that the order names, or else the nearest locked one. The figure must be at it."""
    terrain, at = position.terrain, position[order.figure].at
    if order.door:
        number = terrain.nearest_wall(order.door, terrain.measures.door_reach, "door")
    else:
        number = min(locked_doors(terrain), key=lambda n: terrain.distance(at, n), default=None)
    return number if number is not None and is_at(terrain, at, number) else None


def lock_in_reach(position: Firefight, name: str) -> Point | None:
    """The middle of the locked door that a figure stands at."""
    number = door_to_force(position, BalladOrder(figure=name))
    return None if number is None else position.terrain.walls[number].middle


def why_no_forcing(position: Firefight, plan: Declaration) -> str | None:
    if (number := door_to_force(position, plan.order)) is None:
        reach = yards(position.terrain.measures.door_reach)
        return f"To force a door, {plan.order.figure} must start the phase within {reach} of it."
    door = position.terrain.walls[number]
    return f"The {door.label} is already open." if door.open else None


def forcing_pool(position: Firefight, name: str) -> tuple[Modifier, ...]:
    return stack(Modifier(position[name].stats.strength, "STR"), *position.modifiers_on(name))


def door_rs(position: Firefight, door: Wall) -> int:
    return door.rs or position.rules.doors.rs


def force(referee: Referee, order: BalladOrder) -> bool:
    """Returns whether the door is open afterwards."""
    position, name = referee.state, order.figure
    if (number := door_to_force(position, order)) is None:
        return False
    door = position.terrain.walls[number]
    if door.open or not door.locked:
        referee.record(Forced(name, number, opened(door)))
        return True
    pool, rs = forcing_pool(position, name), door_rs(position, door)
    dice = Dice(name, "to force a door", dice_in(pool), tn=position.rules.doors.tn, at_least=rs)
    gives = referee.learn(lambda successes: bool(successes >= rs), dice)
    referee.record(Forced(name, number, opened(door) if gives else door, pool, rs))
    return gives
