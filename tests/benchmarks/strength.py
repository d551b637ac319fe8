"""How the tactician scores against the other doctrines, four a side on mirrored maps.

`python -m tests.benchmarks.strength [--games N] [--tuning] [CONTEST ...]`. Each map is played from
both ends with the same dice, and a draw counts half. Tune only with `--tuning`, whose maps are
not those that are measured on.
"""

import argparse
import math
import random
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import shapely

from tabletop.board.seats import Seat
from tabletop.files.scenarios.reading import blank_scenario, read_scenario
from tabletop.planning.simulation import Trial, fight
from tabletop.planning.workers import cores

TUNING, HELD_OUT = 0, 1_000_000
"""The seed of each set's first map."""
GAMES_A_MAP = 4
SIDES = "West", "East"
CONTESTS = {
    "advance": ("advance", False, 75),
    "advance+zone": ("advance", True, 75),
    "rush": ("rush", False, 90),
    "rush+zone": ("rush", True, 90),
    "hold": ("hold", False, 55),
}
"""The opponent, whether there is a zone to hold, and the score to reach."""
RULES = blank_scenario().rules
"""One copy serves every map, since it remembers the odds that have been worked out."""
GUNS = "carbine", "carbine", "rifle", "shotgun", "submachine gun", "pistol", "revolver"


def box(x, y, across, down):
    return [
        (x + dx * across / 2, y + dy * down / 2) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    ]


def obstacle(rng, x, y):
    kind = rng.choice(["house", "house", "crate", "crate", "fence", "fence", "wall"])
    if kind == "house":
        return {"points": box(x, y, rng.uniform(2, 5), rng.uniform(2, 6)), "closed": True}
    if kind == "crate":
        height = rng.choice(["low", "half", "half", "three-quarters"])
        return {"points": box(x, y, 1.6, rng.uniform(1.4, 3)), "closed": True, "height": height}
    dx, dy = rng.uniform(-1, 1), rng.uniform(1.5, 3)
    height = "full" if kind == "wall" else rng.choice(["half", "half", "three-quarters"])
    return {"points": [(x - dx, y - dy), (x + dx, y + dy)], "height": height}


def mirrored_map(seed, with_a_zone):
    """A scenario whose two halves are alike. On about half the maps, buildings hide the sides."""
    rng = random.Random(seed)
    width, height = rng.randint(36, 52), rng.randint(22, 32)
    is_turned, middle = rng.random() < 0.5, height / 2 + rng.uniform(-3, 3)

    def mirror(x, y):
        return width - x, height - y if is_turned else y

    walls = [{"points": box(8.5, middle, 3, 9), "closed": True}] * (rng.random() < 0.5)
    taken = [shapely.Polygon(wall["points"]) for wall in walls]
    for _ in range(rng.randint(8, 16)):
        wall = obstacle(rng, rng.uniform(8, width / 2 - 2), rng.uniform(2, height - 2))
        shape = shapely.MultiPoint(wall["points"]).convex_hull
        fits = shapely.box(6, 0, width / 2 - 0.8, height).contains(shape)
        if fits and all(shape.distance(other) > 1.6 for other in taken):
            walls, taken = [*walls, wall], [*taken, shape]
    walls += [wall | {"points": [mirror(*at) for at in wall["points"]]} for wall in walls]
    figures = []
    for number in range(4):
        at = rng.uniform(2, 5), middle + 2 * number - 3
        sheet = {"adr": rng.randint(3, 8), "mob": rng.randint(6, 8), "weapon": rng.choice(GUNS)}
        sheet["proficiency"] = rng.randint(7, 10)
        for side, spot in zip(SIDES, (at, mirror(*at)), strict=True):
            figures.append(sheet | {"name": f"{side} {number + 1}", "side": side, "at": spot})
    zone = {"goal": "hold", "rounds": 3, "points": box(width / 2, height / 2, 8, 8)}
    document = {"format": 1, "map": {"size": [width, height]}, "wall": walls, "figure": figures}
    return read_scenario(document | {"objective": [zone] * with_a_zone}, Path(), f"Map {seed}")


@lru_cache(maxsize=1)
def trial_on(seed, with_a_zone):
    return Trial.from_the_start(replace(mirrored_map(seed, with_a_zone), rules=RULES))


def scores(doctrine, opponent, with_a_zone, seed):
    """The doctrine's score in each game on one map."""
    found = []
    for game in range(GAMES_A_MAP):
        ours, theirs = SIDES[game % 2], SIDES[1 - game % 2]
        seats = {ours: Seat(doctrine), theirs: Seat(opponent)}
        winners = fight(trial_on(seed, with_a_zone).seated(seats), seed, game // 2).winners
        found.append(float(ours in winners) if winners else 0.5)
    return found


def interval(by_map):
    """The mean score, and the half-width of its 95% interval. Games on one map go together."""
    means = [sum(each) / len(each) for each in by_map]
    mean = sum(means) / len(means)
    variance = sum((each - mean) ** 2 for each in means) / max(1, len(means) - 1)
    return mean, 1.96 * math.sqrt(variance / len(means))


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks.strength", description=__doc__)
    parser.add_argument("contests", nargs="*", metavar="CONTEST", help=", ".join(CONTESTS))
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--doctrine", default="tactician")
    parser.add_argument("--jobs", type=int, default=cores())
    asked = parser.parse_args()
    first = TUNING if asked.tuning else HELD_OUT
    seeds = range(first, first + math.ceil(asked.games / GAMES_A_MAP))
    with ProcessPoolExecutor(asked.jobs) as pool:
        for name in asked.contests or CONTESTS:
            (opponent, with_a_zone, target), start = CONTESTS[name], time.perf_counter()
            by_map = list(pool.map(partial(scores, asked.doctrine, opponent, with_a_zone), seeds))
            games, (mean, spread) = [s for each in by_map for s in each], interval(by_map)
            print(
                f"{name}: {mean:.1%} ± {spread:.1%} of {len(games)} games, {games.count(0.5)} "
                f"drawn (target {target}%), in {time.perf_counter() - start:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
