"""Keeping clear of the grenades that a figure has seen declared."""

import math
from collections.abc import Iterator

from tabletop.geometry.plane import Point, bearing, reaches
from tabletop.memo import Reading, altered
from tabletop.systems.ballad.interface.editor import plotted
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.limits import allowance
from tabletop.systems.ballad.rules.state import Fighter, Firefight

TURNS = 0, 45, -45, 90, -90, 135, -135, 180
"""Degrees from straight away at which a way out is looked for."""


@Reading
def _throwing(fighter: Fighter) -> bool:
    plan = fighter.declared
    return plan is not None and plan.order.action == "throw" and fighter.is_fighting


def blast_over(known: Firefight, spot: Point) -> Point | None:
    """Where a grenade is aimed that would catch whoever ends the phase at this spot."""
    for thrower in _throwing.among(known.figures.values()):
        order = thrower.plan.order
        burst = known.rules.burst(order.item)
        if (
            burst
            and burst.damage
            and order.at
            and reaches(burst.radius, known.distance(order.at, spot))
        ):
            return order.at
    return None


def runs_from(known: Firefight, name: str, blast: Point) -> Iterator[BalladOrder]:
    """Runs away from a blast, the straightest first. A wall may cut any of them short."""
    me = known[name]
    for stance in ("standing", "sprinting"):
        order = altered(BalladOrder(figure=name, mode="hasty"), stance=stance)
        reach, (x, y) = allowance(known.rules, me, order), me.at
        for angle in (math.radians(bearing(blast, me.at) + turn) for turn in TURNS):
            yield plotted(
                known, order, [(x + reach * math.cos(angle), y + reach * math.sin(angle))]
            )
