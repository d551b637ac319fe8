"""Changes to a scenario, each giving a new one."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, chain
from typing import Any, Literal, NamedTuple, get_args, get_type_hints

from tabletop.board.scenario import AnyScenario, Sheet
from tabletop.geometry.openings import fitted_parts
from tabletop.geometry.plane import Point, Spot, corners
from tabletop.text import loose, match

SPACING = 1.5
"""Yards between figures that are formed up."""
Kind = Literal[
    "figure", "lamp", "stairs", "wall", "event", "objective", "ground", "platform", "scenery"
]
Item = tuple[Kind, int]
"""Something in a scenario, by its place in its list."""
Shape = Literal["point", "segment", "line", "area"]


class Layer(NamedTuple):
    """Where a scenario keeps one kind of piece, and where such a piece keeps its place."""

    field: str
    shape: Shape
    place: str = "points"
    is_on_map: bool = True
    """Whether the field is the Battlemap's, or else the Scenario's own."""


LAYERS: dict[Kind, Layer] = {
    "figure": Layer("figures", "point", "at", is_on_map=False),
    "lamp": Layer("lamps", "point", "at"),
    "stairs": Layer("stairs", "segment"),
    "wall": Layer("walls", "line"),
    "event": Layer("events", "area", "zone", is_on_map=False),
    "objective": Layer("objectives", "area", "zone", is_on_map=False),
    "ground": Layer("ground", "area"),
    "platform": Layer("platforms", "area"),
    "scenery": Layer("scenery", "area"),
}
KINDS = tuple(LAYERS)
"""The kinds of piece, from the top layer of the map to the bottom."""


def pieces(scenario: AnyScenario, kind: Kind) -> tuple[Any, ...]:
    layer = LAYERS[kind]
    found: tuple[Any, ...] = getattr(scenario.map if layer.is_on_map else scenario, layer.field)
    return found


def with_pieces(scenario: AnyScenario, kind: Kind, new: Iterable[Any]) -> AnyScenario:
    change: dict[str, Any] = {LAYERS[kind].field: tuple(new)}
    if LAYERS[kind].is_on_map:
        return replace(scenario, map=replace(scenario.map, **change))
    return replace(scenario, **change)


def shape_of(kind: Kind, piece: Any) -> Shape:
    return "area" if kind == "wall" and piece.kind == "solid" else LAYERS[kind].shape


def outline(scenario: AnyScenario, item: Item) -> tuple[Point, ...]:
    return outline_of(item[0], pieces(scenario, item[0])[item[1]])


def outline_of(kind: Kind, piece: Any) -> tuple[Point, ...]:
    place = getattr(piece, LAYERS[kind].place)
    points: tuple[Point, ...] = (place,) if LAYERS[kind].shape == "point" else place
    return points


def reshaped(kind: Kind, piece: Any, points: Sequence[Point]) -> Any:
    layer = LAYERS[kind]
    if kind == "event":
        return replace(piece, when=replace(piece.when, enters=corners(tuple(points)) or None))
    return replace(piece, **{layer.place: points[0] if layer.shape == "point" else tuple(points)})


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

    Scaling them together keeps everything in its place on the picture, and so does the light of
    fixed lamps. Heights do not change.
    """

    def to(point: Point) -> Point:
        return point[0] * factor, point[1] * factor

    for kind in KINDS[1:]:
        scenario = with_pieces(
            scenario, kind, (mapped(kind, p, to) for p in pieces(scenario, kind))
        )
    lamps = (replace(lamp, radius=lamp.radius * factor) for lamp in scenario.map.lamps)
    old = with_pieces(scenario, "lamp", lamps).map
    battlemap = replace(
        old, size=to(old.size), square=old.square * factor, grid_origin=to(old.grid_origin)
    )
    figures = tuple(_with_spots_mapped(sheet, to) for sheet in scenario.figures)
    orders = tuple(_with_spots_mapped(order, to) for order in scenario.orders)
    return replace(scenario, map=battlemap, figures=figures, orders=orders)


def _with_spots_mapped(record: Any, to: Callable[[Point], Point]) -> Any:
    """A sheet or an order with every place in it mapped, such as a path or a patrol."""

    def moved(value: Any) -> Any:
        return tuple(map(to, value)) if isinstance(value[0], tuple) else to(value)

    values = {key: getattr(record, key) for key in _spot_fields(record.__class__)}
    return replace(record, **{key: moved(value) for key, value in values.items() if value})


@cache
def _spot_fields(record: type) -> list[str]:
    def has_spot(hint: Any) -> bool:
        return hint == Spot or any(map(has_spot, get_args(hint)))

    hints = get_type_hints(record, include_extras=True)
    return [key for key, hint in hints.items() if has_spot(hint)]


def with_fog(scenario: AnyScenario, fog: bool) -> AnyScenario:
    rules = replace(scenario.rules, options=replace(scenario.rules.options, fog=fog))
    return replace(scenario, rules=rules)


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


def formed_up(scenario: AnyScenario, sheets: Sequence[Sheet]) -> list[Sheet]:
    """The sheets placed in ranks, with the sides spread round the middle of the map."""
    sides = list(dict.fromkeys(loose(sheet.side) for sheet in (*scenario.figures, *sheets)))
    (width, height), result = scenario.map.size, list(sheets)
    for turn, side in enumerate(sides):
        angle = math.tau * turn / len(sides)
        x, y = width * (0.5 - 0.35 * math.cos(angle)), height * (0.5 - 0.35 * math.sin(angle))
        squad = [n for n, sheet in enumerate(sheets) if loose(sheet.side) == side]
        deep = math.ceil(math.sqrt(len(squad)))
        for count, number in enumerate(squad):
            rank, file = divmod(count, deep)
            across, down = rank - (len(squad) - 1) // deep / 2, file - (deep - 1) / 2
            result[number] = replace(sheets[number], at=(x + SPACING * across, y + SPACING * down))
    return result
