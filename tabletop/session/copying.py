"""Copying a position, so that another thread can work on it."""

from copy import deepcopy
from dataclasses import replace

from tabletop.board.position import AnyPosition
from tabletop.geometry.terrain import Terrain
from tabletop.memo import Memo, altered

TERRAINS_KEPT = 8


class Copier:
    """Makes copies of positions for one other thread.

    A position never changes, but it keeps routing graphs and prepared shapes, which two threads
    cannot use at once. The copies share those only with each other.
    """

    def __init__(self) -> None:
        self._terrains = Memo(TERRAINS_KEPT)

    def copy(self, position: AnyPosition) -> AnyPosition:
        terrain = self._terrains.recall(position.terrain, _afresh, position.terrain)
        shared = {id(each): each for each in (terrain, position.rules)}
        return deepcopy(altered(position, terrain=terrain), shared)


def _afresh(old: Terrain) -> Terrain:
    return Terrain(old.size, old.walls, old.measures, old.hexes, replace(old.relief), old.smoke)
