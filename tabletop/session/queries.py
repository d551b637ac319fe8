"""What the command line and `import tabletop` answer about a match. The JSON is kept for good."""

import math
from functools import reduce
from typing import Any

from tabletop.board.doors import for_mover
from tabletop.board.knowledge import (
    Viewer,
    with_remembered,
)
from tabletop.board.position import AnyPosition
from tabletop.board.switching import switched
from tabletop.errors import BadInput
from tabletop.geometry.plane import Point
from tabletop.session.match import Match
from tabletop.systems.protocol.tactics import Supposition
from tabletop.text import pick


def sight(match: Match, shooter: str, target: str) -> dict[str, Any]:
    """What one figure sees of another, as they stand."""
    return match.system.queries.sight(match.position, *_pair(match, shooter, target))


def path(match: Match, mover: str, shooter: str) -> dict[str, Any]:
    """What a shooter would see of a mover's written path."""
    return match.system.queries.path(
        _with_lamps_as_written(match), match.scenario.orders, *_pair(match, mover, shooter)
    )


def odds(match: Match, attacker: str, target: str) -> dict[str, Any]:
    """The exact odds of one attack, given the written orders for the coming phase."""
    return match.system.queries.odds(
        _with_lamps_as_written(match), match.scenario.orders, *_pair(match, attacker, target)
    )


def _with_lamps_as_written(match: Match) -> AnyPosition:
    """The position with the lamps switched that the coming phase's written orders switch."""
    phase = match.state.phase + (match.next.stage is None)
    orders = (order for order in match.scenario.orders if order.phase == phase)
    return reduce(switched, orders, match.state)


def route(
    match: Match, mover: str, goal: Point, supposition: Supposition = "still"
) -> dict[str, Any]:
    """The safest route to a spot and the shortest. In fog they go by what its side knows."""
    mover = pick(mover, match.state.figures, "figure")
    tactics = match.system.tactics
    known = for_mover(match.known_to(Viewer(match.state[mover].side)), mover)
    position, orders = tactics.cleared(with_remembered(known))
    safest, shortest = tactics.routes(tactics.supposing(position, orders), mover, goal, supposition)
    end = shortest.path.end
    return {
        **safest.as_json(),
        "goal": list(goal if math.dist(goal, end) < 1e-3 else end),
        "shortest_risk": float(shortest.risk),
        "shortest": shortest.as_json(),
    }


def summary(match: Match) -> dict[str, Any]:
    """The log of each phase so far, how every figure stands, and who has won."""
    position = match.position
    return {
        "seed": match.seed,
        "phases": [
            {
                "round": phase_log.round,
                "phase": phase_log.phase,
                "order": list(phase_log.after.turn_order),
                "log": [line.text for line in phase_log.lines],
                **match.system.queries.about_phase([(t.fact, t.after) for t in phase_log.entries]),
            }
            for phase_log in match.log.phases()
        ],
        "figures": [
            {
                "name": figure.name,
                "side": figure.side,
                "at": list(figure.at),
                "elevation": match.state.elevation(figure),
                "status": figure.status,
                "withdrawn": figure.withdrawn,
                **match.system.queries.about_figure(position, figure.name),
            }
            for figure in position.figures.values()
            if not figure.is_waiting
        ],
        "winner": position.ending and position.ending.winner,
        "winners": list(position.ending.winners) if position.ending else [],
    }


def _pair(match: Match, one: str, other: str) -> tuple[str, str]:
    """The two figures that typed names mean. Raises BadInput."""
    one, other = (pick(name, match.state.figures, "figure") for name in (one, other))
    if one == other:
        raise BadInput(f"{one} is named twice. Name two different figures.")
    return one, other
