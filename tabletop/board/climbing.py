"""The words for height in a move: what a figure climbed, and who is too far above or below."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from tabletop.board.position import AnyPosition, Figure
from tabletop.geometry.movement.hex_routes import exits
from tabletop.geometry.movement.levels import are_level, profile
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.relief import Stairs
from tabletop.geometry.terrain import Terrain
from tabletop.text import listed, yards


def with_climbs(clause: str, terrain: Terrain, path: Path) -> str:
    """A clause such as "Ada moves 6.0 yd", carried on with what the move climbed or dropped."""
    if terrain.relief.is_flat:
        return clause
    deeds = [clause]
    for (stairs, is_up), rises in groupby(_rises(terrain, path), lambda r: (r[0], r[1] > 0)):
        if stairs:
            deeds.append(f"{'climbs' if is_up else 'goes down'} the {stairs.label}")
        else:
            deeds += [f"{'climbs' if is_up else 'drops'} {yards(abs(rise))}" for _, rise in rises]
    return listed(deeds)


def _rises(terrain: Terrain, path: Path) -> Iterator[tuple[Stairs | None, float]]:
    """Each change of level that is more than a step, with the flight that it is made on."""
    if hexes := terrain.hexes:
        steps = (exits(terrain, a).get(b) for a, b in pairwise(map(hexes.at, path.points)))
        yield from ((step.stairs, step.rise) for step in steps if step and step.rise)
        return
    slopes, ledges = profile(terrain, path)
    changes: list[tuple[float, Stairs | None, float]] = [
        *((slope.start, slope.stairs, slope.rise) for slope in slopes),
        *((ledge.at, None, ledge.rise) for ledge in ledges if ledge.manner != "barred"),
    ]
    yield from (change[1:] for change in sorted(changes, key=lambda change: change[0]))


def why_not_level(position: AnyPosition, figure: Figure, target: Figure) -> str:
    """The reason why height keeps a figure from touching another, or "" if it does not."""
    if are_level(position.terrain, figure.at, target.at):
        return ""
    rise = position.elevation(target) - position.elevation(figure)
    return (
        f"{target.name} is {yards(abs(rise))} {'above' if rise > 0 else 'below'} {figure.name}, "
        f"and an arm reaches {yards(position.terrain.measures.adjacent_levels)} up or down."
    )
