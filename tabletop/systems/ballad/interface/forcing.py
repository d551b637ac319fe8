"""Forcing a door, in the order panel and the log."""

from functools import partial

from tabletop.engine.dice import working
from tabletop.engine.odds import chance, odds
from tabletop.systems.ballad.interface.phrases import too_few_dice
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.forcing import (
    Forced,
    door_rs,
    door_to_force,
    force,
    forcing_pool,
)
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.common.attacks import summed
from tabletop.systems.protocol.display import Assessment, Line, Row, Slice
from tabletop.systems.protocol.marks import Ring
from tabletop.text import percent


def assess_forcing(position: Firefight, order: BalladOrder) -> Assessment | None:
    if (number := door_to_force(position, order)) is None:
        return None
    door, gives = (
        position.terrain.walls[number],
        chance(odds(partial(force, order=order), position), bool),
    )
    pool, rs = forcing_pool(position, order.figure), door_rs(position, door)
    return Assessment(
        f"{order.figure} against the {door.label}",
        f"{percent(gives)} to force it",
        (Slice("holds", 1 - gives, "plain"), Slice("opens", gives, "good")),
        rows=(
            *summed("dice", pool),
            Row("TN", str(position.rules.doors.tn)),
            Row("RS", str(rs), strong=True),
        ),
        why_not="" if gives else too_few_dice(pool, rs),
    )


def forcing_line(fact: Forced) -> Line:
    door, marks = fact.door, (Ring(fact.door.middle),)
    if not fact.pool:
        text = f"{fact.who} has no need to force the {door.label}: it is open."
        return Line(text, fact.who, (), "Doors and low walls", marks)
    text = f"{fact.who} {'forces' if door.open else 'fails to force'} the {door.label}."
    details = (f"Dice: {working(fact.pool)}. RS {fact.rs}.",)
    return Line(text, fact.who, details, "Doors and low walls", marks)
