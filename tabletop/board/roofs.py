"""What belongs with a platform while a scenario is edited: its parapet and its stairs."""

from collections.abc import Collection
from dataclasses import replace

import shapely

from tabletop.board.editing import Item, with_pieces
from tabletop.board.scenario import AnyScenario, Battlemap
from tabletop.geometry.relief import Platform
from tabletop.geometry.walls import Wall

PARAPET = "parapet"
ON_THE_EDGE = 1e-3
"""Yards."""


def parapet_of(battlemap: Battlemap, platform: Platform) -> list[int]:
    """The numbers of the parapets along a platform's outline. A door may have cut one in two."""
    edge = shapely.LinearRing(platform.points).buffer(ON_THE_EDGE)
    return [
        number
        for number, wall in enumerate(battlemap.walls)
        if wall.name == PARAPET and edge.covers(shapely.LineString(wall.points))
    ]


def with_parapet(scenario: AnyScenario, platform: Platform, wanted: bool) -> AnyScenario:
    """The scenario with a half wall all round a platform, or else with none."""
    old = parapet_of(scenario.map, platform)
    if wanted and old:
        return scenario
    walls = [wall for number, wall in enumerate(scenario.map.walls) if number not in old]
    new = Wall(platform.points, height=scenario.rules.geometry.heights["half"], name=PARAPET)
    return with_pieces(scenario, "wall", [*walls, new] if wanted else walls)


def with_parapet_moved(scenario: AnyScenario, old: Platform, new: Platform) -> AnyScenario:
    """The scenario with a reshaped platform's parapet, if it went all round, on its new outline."""
    walls = (
        replace(wall, points=new.points)
        if (wall.name, wall.points) == (PARAPET, old.points)
        else wall
        for wall in scenario.map.walls
    )
    return with_pieces(scenario, "wall", walls)


def with_parapets(battlemap: Battlemap, items: Collection[Item]) -> set[Item]:
    """The items, and the parapets of the platforms among them."""
    platforms = [battlemap.platforms[number] for kind, number in items if kind == "platform"]
    walls: set[Item] = {("wall", n) for each in platforms for n in parapet_of(battlemap, each)}
    return {*items, *walls}


def with_fittings(battlemap: Battlemap, items: Collection[Item]) -> set[Item]:
    """The items, with the parapets of the platforms among them and the stairs that serve those.

    Stairs between two platforms serve the later one, which lies over the other.
    """
    found = with_parapets(battlemap, items)
    for number, stairs in enumerate(battlemap.stairs):
        ends = [n for n in map(battlemap.relief.platform_at, stairs.points) if n is not None]
        if ends and ("platform", max(ends)) in items:
            found.add(("stairs", number))
    return found


def stacked(battlemap: Battlemap, platform: Platform) -> tuple[int, Platform]:
    """Where a newly drawn platform goes in the list, and the platform raised onto its ground.

    It goes under any that it surrounds, which it would otherwise wipe out.
    """
    shape = shapely.Polygon(platform.points)
    shapes = [shapely.Polygon(each.points) for each in battlemap.platforms]
    under = [n for n, other in enumerate(shapes) if other.covers(shape)]
    ground = battlemap.platforms[under[-1]].height if under else 0.0
    inside = (
        n for n, other in enumerate(shapes) if n > max(under, default=-1) and shape.covers(other)
    )
    return next(inside, len(shapes)), replace(platform, height=round(ground + platform.height, 6))
