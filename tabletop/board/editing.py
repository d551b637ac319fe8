"""Changes to a scenario, each giving a new one."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any, Literal

from tabletop.board.scenario import AnyScenario
from tabletop.geometry.openings import fitted_parts
from tabletop.geometry.plane import Point
from tabletop.text import match

Kind = Literal["wall", "ground", "objective", "figure"]
Item = tuple[Kind, int]
"""Something in a scenario, by its place in its list."""
KINDS: tuple[Kind, ...] = ("figure", "wall", "objective", "ground")
"""The kinds of piece, from the top layer of the map to the bottom."""


def pieces(scenario: AnyScenario, kind: Kind) -> tuple[Any, ...]:
    return {
        "wall": scenario.map.walls,
        "ground": scenario.map.ground,
        "objective": scenario.objectives,
        "figure": scenario.figures,
    }[kind]


def with_pieces(scenario: AnyScenario, kind: Kind, new: Iterable[Any]) -> AnyScenario:
    if kind == "wall":
        return replace(scenario, map=replace(scenario.map, walls=tuple(new)))
    if kind == "ground":
        return replace(scenario, map=replace(scenario.map, ground=tuple(new)))
    if kind == "objective":
        return replace(scenario, objectives=tuple(new))
    return replace(scenario, figures=tuple(new))


def outline(scenario: AnyScenario, item: Item) -> tuple[Point, ...]:
    return outline_of(item[0], pieces(scenario, item[0])[item[1]])


def outline_of(kind: Kind, piece: Any) -> tuple[Point, ...]:
    points: tuple[Point, ...] = (
        (piece.at,) if kind == "figure" else piece.zone if kind == "objective" else piece.points
    )
    return points


def reshaped(kind: Kind, piece: Any, points: Sequence[Point]) -> Any:
    if kind == "figure":
        return replace(piece, at=points[0])
    return replace(piece, **{"zone" if kind == "objective" else "points": tuple(points)})


def mapped(kind: Kind, piece: Any, to: Callable[[Point], Point]) -> Any:
    return reshaped(kind, piece, [to(point) for point in outline_of(kind, piece)])


def changed(
    scenario: AnyScenario, items: Collection[Item], change: Callable[[Kind, Any], Any]
) -> AnyScenario:
    """The scenario with `change` applied to each item. Returning None removes the piece."""
    for kind in {kind for kind, _ in items}:
        old = enumerate(pieces(scenario, kind))
        new = (change(kind, piece) if (kind, n) in items else piece for n, piece in old)
        scenario = with_pieces(scenario, kind, filter(None, new))
    return scenario


def rescaled(scenario: AnyScenario, factor: float) -> AnyScenario:
    """The scenario with its map and all that is on it scaled by a factor.

    Scaling them together keeps everything in its place on the picture. Heights do not change.
    """

    def to(point: Point) -> Point:
        return point[0] * factor, point[1] * factor

    for kind in KINDS:
        scenario = with_pieces(
            scenario, kind, (mapped(kind, p, to) for p in pieces(scenario, kind))
        )
    old = scenario.map
    battlemap = replace(
        old, size=to(old.size), square=old.square * factor, grid_origin=to(old.grid_origin)
    )
    orders = tuple(replace(order, path=tuple(map(to, order.path))) for order in scenario.orders)
    return replace(scenario, map=battlemap, orders=orders)


def fresh_name(wanted: str, taken: Collection[str]) -> str:
    """The wanted name, with the next free number if it is taken: Guard, Guard 2, Guard 3."""
    stem, number, name = re.sub(r"\s+\d+$", "", wanted), 1, wanted
    while match(name, taken):
        number += 1
        name = f"{stem} {number}"
    return name


def with_openings_fitted(
    scenario: AnyScenario, items: Iterable[Item]
) -> tuple[AnyScenario, list[Item]]:
    """The scenario with a gap for each door and window, and what has become of the items."""
    parts = fitted_parts(scenario.map.walls)
    starts = list(accumulate(map(len, parts), initial=0))
    found: list[Item] = []
    for kind, number in items:
        if kind != "wall":
            found.append((kind, number))
        elif number < len(parts):
            found += [(kind, n) for n in range(starts[number], starts[number + 1])]
    return with_pieces(scenario, "wall", chain.from_iterable(parts)), found
