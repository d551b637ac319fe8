"""Figures that wait off the map until a round begins or an event calls them."""

from typing import Any

from tabletop.board.facts import Arrived
from tabletop.board.placing import set_down
from tabletop.board.position import AnyPosition, Figure
from tabletop.engine.referee import Referee
from tabletop.errors import BadInput


def bring_on(referee: Referee[Any], name: str) -> None:
    """Set a waiting figure down at its place, or on the nearest free ground.

    If there is none, it waits on, and comes with the first phase that has room for it.
    """
    position = referee.state
    if not position[name].is_waiting:
        return
    try:
        at = set_down(position.terrain, name, position[name].at, [*position.bases().values()])
    except BadInput:
        return
    referee.record(Arrived(name, at))


def bring_on_those_due(referee: Referee[Any]) -> None:
    position = referee.state
    for figure in position.figures.values():
        if figure.is_waiting and _is_due(position, figure):
            bring_on(referee, figure.name)


def _is_due(position: AnyPosition, figure: Figure) -> bool:
    is_time = isinstance(figure.arrives, int) and figure.arrives <= position.round
    return is_time or any(position.events[n].calls(figure.name) for n in position.fired)


def is_expected(position: AnyPosition, figure: Figure) -> bool:
    """Whether a figure waits only for a round, on its sheet or through an event."""
    return figure.is_waiting and (
        figure.arrives != "event"
        or any(event.when.round and event.calls(figure.name) for event in position.events)
    )
