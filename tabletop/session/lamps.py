"""Lamps at the table: the order panel's switches, and the referee's menu."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tabletop.board.facts import CarriedLampSwitched, LampChanged, LightChanged
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.board.switching import switches
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Rule
from tabletop.geometry.lamps import IN_WORDS, LIGHTS
from tabletop.session.intents import Spot
from tabletop.systems.protocol.display import Control
from tabletop.systems.protocol.marks import Ghost, Mark, Tag
from tabletop.systems.protocol.rulings import Command
from tabletop.text import capital

KEY = "lamp:"
MOST_SWITCHES = 3


def lamp_controls(position: AnyPosition, order: Order) -> tuple[Control, ...]:
    """A row for the order panel. It is empty on a lit map, and with no lamp at hand."""
    if position.light == "lit" and order.lamp is None:
        return ()
    return tuple(
        Control(
            f"{KEY}{number}",
            f"{'Put out' if each.on else 'Light'} {each.label}",
            "It is free, and is done as the order is given.",
            chosen=order.lamp is not None and order.lamp_at == each.at,
        )
        for number, each in enumerate(list(switches(position, order.figure))[:MOST_SWITCHES])
    )


def pressed(position: AnyPosition, order: Order, key: str) -> Order:
    """The order after one of those controls is pressed."""
    for number, each in enumerate(switches(position, order.figure)):
        if key == f"{KEY}{number}" and not (order.lamp and order.lamp_at == each.at):
            return replace(order, lamp="off" if each.on else "on", lamp_at=each.at)
    return replace(order, lamp=None, lamp_at=None)


def light_at_the_landing(
    position: AnyPosition, order: Order, marks: Sequence[Mark]
) -> Iterator[Tag]:
    """A tag with the light that a drafted move would end in. There is none on a lit map."""
    if position.light != "lit" and order.path:
        landing = next((mark.at for mark in marks if isinstance(mark, Ghost)), order.path[-1])
        lighting = position.lighting_of(position[order.figure])
        light = "lit" if order.flashes else lighting.at(landing)
        yield Tag(landing, IN_WORDS[light], "warning" if light == "lit" else "plain")


def light_commands(position: AnyPosition, name: str | None, spot: Spot) -> Iterator[Command]:
    """What the referee may do to the light at a spot, or to the lamp of the figure there."""
    if name and (figure := position[name]).lamp:
        label = f"{'Put out' if figure.lamp_on else 'Light'} {name}’s lamp"
        yield Command("own lamp", label, _doing(CarriedLampSwitched(name, not figure.lamp_on)))
    grip = max(spot.grip, position.terrain.measures.radius)
    near = (lamp for lamp in position.lamps if math.dist(lamp.at, spot.at) <= grip)
    if lamp := min(near, key=lambda lamp: math.dist(lamp.at, spot.at), default=None):
        verb = "Put out" if lamp.on else "Mend and light" if lamp.broken else "Light"
        changed = LampChanged(replace(lamp, on=not lamp.on, broken=False))
        yield Command("lamp", f"{verb} {lamp.label}", _doing(changed))
    if not name:
        stages = tuple(
            Command(each, capital(each), _doing(LightChanged(each)), chosen=each == position.light)
            for each in LIGHTS
        )
        yield Command("light", "The map’s light", commands=stages)


def _doing(fact: Fact[Any]) -> Rule[Any]:
    return lambda referee: referee.record(fact)
