"""Switching a lamp with an order. It is free, and is done as the order is given."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

from tabletop.board.facts import CarriedLampSwitched, LampChanged
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.engine.facts import Fact
from tabletop.errors import Refused
from tabletop.geometry.plane import Point, between, reaches
from tabletop.geometry.sight.cover import sees
from tabletop.text import place, yards

P = TypeVar("P", bound=AnyPosition)
NEAR_ENOUGH = 0.5
"""Yards by which a written order may miss the place of the lamp that it means."""


@dataclass(frozen=True)
class Switch:
    """A lamp that a figure could switch."""

    at: Point | None
    """None for the figure's own."""
    label: str
    on: bool
    flip: Fact[Any]
    """The fact of switching it the other way."""


def switches(position: AnyPosition, name: str) -> Iterator[Switch]:
    """The figure's own lamp, then the fixed ones and those of the fallen that are in its reach."""
    figure = position[name]
    if figure.lamp:
        flip = CarriedLampSwitched(name, not figure.lamp_on, name)
        yield Switch(None, "own lamp", figure.lamp_on, flip)
    for lamp in position.lamps:
        if not lamp.broken and _is_in_reach(position, figure.at, lamp.at):
            changed = LampChanged(replace(lamp, on=not lamp.on), name)
            yield Switch(lamp.at, lamp.label, lamp.on, changed)
    for other in position.figures.values():
        is_lying = other.status != "up" and other.is_on_the_map
        if other.lamp and is_lying and _is_in_reach(position, figure.at, other.at):
            flip = CarriedLampSwitched(other.name, not other.lamp_on, name)
            yield Switch(other.at, f"{other.name}’s lamp", other.lamp_on, flip)


def _is_in_reach(position: AnyPosition, at: Point, lamp: Point) -> bool:
    terrain = position.terrain
    if not reaches(terrain.measures.lamp_reach, position.distance(at, lamp)):
        return False
    height = terrain.measures.lamp_height
    hand, hook = ((*each, terrain.relief.elevation(each) + height) for each in (at, lamp))
    # Just short of the lamp, which may hang on a wall.
    x, y = between(at, lamp, 0.999)
    return sees(terrain, hand, (x, y, hook[2]))


def switching(position: AnyPosition, order: Order) -> Fact[Any] | None:
    """What an order does to a lamp, if anything. Raises Refused if there is no such lamp."""
    if order.lamp is None:
        if order.lamp_at:
            raise Refused("An order with “lamp_at” needs “lamp” too, which is on or off.")
        return None
    within, spot = list(switches(position, order.figure)), order.lamp_at
    if spot is None:
        meant = [each for each in within if each.at is None]
        reason = f"{order.figure} carries no lamp."
    else:
        gaps = {each: math.dist(each.at, spot) for each in within if each.at}
        meant = sorted((each for each in gaps if gaps[each] <= NEAR_ENOUGH), key=gaps.__getitem__)
        reach = yards(position.terrain.measures.lamp_reach)
        reason = f"{order.figure} stands within {reach} of no working lamp at {place(spot)}."
    if not meant:
        raise Refused(reason)
    return None if meant[0].on == (order.lamp == "on") else meant[0].flip


def switched(position: P, order: Order) -> P:
    """The position once an order's lamp has been switched, if it can be."""
    try:
        fact = switching(position, order)
    except Refused:
        return position
    return cast(P, position.remember(_after, fact)) if fact else position


def _after(position: AnyPosition, fact: Fact[Any]) -> AnyPosition:
    after: AnyPosition = fact.apply(position)
    # The light at each figure was noted under the lamps as they were.
    return replace(after, glow=after.glow and replace(after.glow, spots=()))
