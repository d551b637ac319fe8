"""What a declared path meets and costs: doors, climbs and the edge of the map."""

from functools import lru_cache

from tabletop.board.scenario import Stance
from tabletop.geometry.movement.path_cost import Survey, survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, reaches
from tabletop.systems.ballad.rules.declarations import Chore, Declaration
from tabletop.systems.ballad.rules.state import Firefight


def surveyed(position: Firefight, path: Path, stance: Stance) -> Survey:
    if not path.length:
        return _standing_still(path.start)
    return position.terrain.remember(survey, path, stance != "prone")


@lru_cache(maxsize=1000)
def _standing_still(at: Point) -> Survey:
    return Survey(Path.still(at))


def takes_ladder(position: Firefight, plan: Declaration) -> bool:
    """Whether a move goes up or down a ladder, which leaves no Action in that phase."""
    is_flat = position.terrain.relief.is_flat
    return not is_flat and surveyed(position, plan.path, plan.stance).takes_ladder


def doors_on(position: Firefight, path: Path, stance: Stance) -> list[Chore]:
    hurdles = surveyed(position, path, stance).hurdles
    return [Chore(hurdle.start, hurdle.wall, True) for hurdle in hurdles if hurdle.is_door]


def cost_so_far(position: Firefight, plan: Declaration) -> float:
    """The yards of its move that a figure has used so far.

    It is counted back from the whole, since the doors behind the mover no longer show their cost.
    """
    rest = plan.path.part(plan.gone, plan.path.length)
    doors_beside = len(plan.doors) - len(doors_on(position, rest, plan.stance))
    ahead = (
        surveyed(position, rest, plan.stance).cost
        + doors_beside * position.terrain.measures.door_cost
        + (len(plan.chores) - len(plan.doors)) * position.rules.movement.swap
    )
    return max(plan.gone, plan.cost - ahead)


def is_at_edge(position: Firefight, path: Path) -> bool:
    (x, y), (width, height) = path.end, position.terrain.size
    return reaches(position.rules.movement.edge, min(x, y, width - x, height - y))
