"""Every route by straight and once-bent moves between the points of a grid, by the real rules.

`python -m tests.planning.brute_force MAPS` sets the planner against it.
"""

import math
import sys
from itertools import product

from tabletop.geometry.movement.landing import is_free
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.lookahead import next_phase, standing_at
from tabletop.systems.ballad.tactics.legs import as_leg
from tests.planning.scenes import crossing

WAYS = {
    "standing": [
        *product(["standing", "sprinting"], [None, "crouched", "prone"]),
        ("crouched", None),
    ],
    "crouched": [("standing", None), ("sprinting", None), ("crouched", None)],
    "prone": [("standing", None), ("sprinting", None)],
}


def least_risk(position, goal, spacing, bound):
    """Or the bound, if nothing beats it. Every shooter acts in every phase."""
    terrain, mover = position.terrain, position["Ada"]
    axes = (
        [1 + spacing * n for n in range(int((side - 1) / spacing) + 1)] for side in terrain.size
    )
    others = [figure.at for figure in position.enemies(mover)]
    spots = [goal, *(at for at in product(*axes) if is_free(terrain, at, others))]
    later, best, done = next_phase(position), {(mover.at, "standing"): 0.0}, set()
    while waiting := best.keys() - done:
        at, stance = here = min(waiting, key=best.get)
        done.add(here)
        if at == goal or best[here] >= bound:
            return min(bound, best[here])
        there = standing_at(later, "Ada", at, stance)
        for to, (taken, end) in product(spots, WAYS[stance]):
            key = to, end or taken.replace("sprinting", "standing")
            limit = mover.stats.mob * {"sprinting": 2, "standing": 1, "crouched": 0.25}[taken]
            if key in done or math.dist(at, to) > limit:
                continue
            mode = "cautious" if taken == "crouched" else "hasty"
            for path in _paths(at, to, limit):
                order = BalladOrder(
                    figure="Ada", path=path, mode=mode, stance=taken, end_stance=end
                )
                if leg := as_leg(there, order):
                    risk = 1 - (1 - best[here]) * (1 - float(leg.risk))
                    best[key] = min(best.get(key, 1), risk)
    return bound


def _paths(a, b, limit):
    yield (b,)
    if 0 < (length := math.dist(a, b)) < limit:
        aside = math.sqrt(limit**2 - length**2) / 2 * 0.99 / length
        for sign in (-aside, aside):
            middle = (
                (a[0] + b[0]) / 2 - sign * (b[1] - a[1]),
                (a[1] + b[1]) / 2 + sign * (b[0] - a[0]),
            )
            yield middle, b


def compare(seed, spacing=2, **scene):
    tactics, position, goal = crossing(seed, **scene)
    safest, shortest = tactics.routes(position, "Ada", goal)
    found = least_risk(position, safest.path.end, spacing, float(safest.risk))
    return float(shortest.risk), float(safest.risk), found


if __name__ == "__main__":
    gaps = []
    for seed in range(int(sys.argv[1])):
        shortest, safest, found = compare(seed)
        gaps.append(safest - found)
        print(
            f"{seed}: shortest {shortest:.1%}, planner {safest:.1%}, best {found:.1%}", flush=True
        )
    print(f"Brute force is safer on {sum(gap > 1e-9 for gap in gaps)}, by at most {max(gaps):.1%}")
