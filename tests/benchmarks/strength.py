"""How the tactician scores against the other doctrines, four a side on mirrored maps.

`python -m tests.benchmarks.strength [--games N] [--tuning] [CONTEST ...]`. Each map is played from
both ends with the same dice, and a draw counts half. Tune only with `--tuning`, whose maps are
not those that are measured on. `depot` has a tactician on both sides, and gives the Crew's score.
The players of `tricks.py` are met only if they are named.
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
from tabletop.files.opening import open_match
from tabletop.files.scenarios.reading import blank_scenario, read_scenario
from tabletop.memo import collect_garbage_seldom
from tabletop.planning.simulation import MAX_RUNS, Trial, fight
from tabletop.planning.workers import cores
from tabletop.session.match import LAST_AUTO_PHASE, Match
from tests.benchmarks import tricks

TUNING, HELD_OUT = 0, 1_000_000
"""The seed of each set's first map."""
GAMES_A_MAP = 4
MAPS_A_LINE = 25
"""How often the score so far is printed."""
SIDES = "West", "East"
CONTESTS = {
    "advance": ("advance", False, 75),
    "advance+zone": ("advance", True, 75),
    "rush": ("rush", False, 90),
    "rush+zone": ("rush", True, 90),
    "hold": ("hold", False, 55),
}
"""The opponent, whether there is a zone to hold, and the score to reach."""
TRICKS = {name: (name, name == "sit", 55) for name in tricks.TRICKS}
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


def mirrored_map(seed, with_a_zone, kit=()):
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
        sheet["kit"] = list(kit)
        for side, spot in zip(SIDES, (at, mirror(*at)), strict=True):
            figures.append(sheet | {"name": f"{side} {number + 1}", "side": side, "at": spot})
    zone = {"goal": "hold", "rounds": 3, "points": box(width / 2, height / 2, 8, 8)}
    document = {"format": 1, "map": {"size": [width, height]}, "wall": walls, "figure": figures}
    return read_scenario(document | {"objective": [zone] * with_a_zone}, Path(), f"Map {seed}")


@lru_cache(maxsize=1)
def trial_on(seed, with_a_zone, kit):
    return Trial.from_the_start(replace(mirrored_map(seed, with_a_zone, kit), rules=RULES))


def played(doctrine, contest, seed, game):
    """A finished match on a map, and the side that the doctrine played."""
    opponent, with_a_zone, _ = (CONTESTS | TRICKS)[contest]
    ours, theirs = SIDES[game % 2], SIDES[1 - game % 2]
    trick, kit = tricks.TRICKS.get(opponent), ("grenade", "grenade") * (opponent == "grenades")
    seats = {ours: Seat(doctrine), theirs: Seat("hold" if trick else opponent)}
    trial = trial_on(seed, with_a_zone, kit).seated(seats)
    match = Match(trial.scenario, seed * MAX_RUNS + game // 2, trial.position)
    if trick:
        tricks.play(match, theirs, trick, LAST_AUTO_PHASE)
    else:
        match.play_on(LAST_AUTO_PHASE, auto=True)
    return match, ours


def score(winners, side):
    return float(side in winners) if winners else 0.5


def scores(doctrine, contest, seed):
    """The doctrine's score in each game on one map. On the depot they are the Crew's."""
    if contest == "depot":
        fights = (fight(depot(doctrine), seed, game) for game in range(GAMES_A_MAP))
        return [score(each.winners, "Crew") for each in fights]
    games = (played(doctrine, contest, seed, game) for game in range(GAMES_A_MAP))
    return [score(match.state.ending and match.state.ending.winners, side) for match, side in games]


@lru_cache(maxsize=1)
def depot(doctrine):
    match = open_match("depot")
    return Trial.of(match).seated(dict.fromkeys(match.state.sides, Seat(doctrine)))


def interval(by_map):
    """The mean score, and the half-width of its 95% interval. Games on one map go together."""
    means = [sum(each) / len(each) for each in by_map]
    mean = sum(means) / len(means)
    variance = sum((each - mean) ** 2 for each in means) / max(1, len(means) - 1)
    return mean, 1.96 * math.sqrt(variance / len(means))


def summary(by_map):
    games, (mean, spread) = [s for each in by_map for s in each], interval(by_map)
    return f"{mean:.1%} ± {spread:.1%} of {len(games)} games, {games.count(0.5)} drawn"


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks.strength", description=__doc__)
    names = ", ".join([*CONTESTS, "depot", *TRICKS])
    parser.add_argument("contests", nargs="*", metavar="CONTEST", help=names)
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--doctrine", default="tactician")
    parser.add_argument("--jobs", type=int, default=cores())
    asked = parser.parse_args()
    first = TUNING if asked.tuning else HELD_OUT
    seeds = range(first, first + math.ceil(asked.games / GAMES_A_MAP))
    with ProcessPoolExecutor(asked.jobs, initializer=collect_garbage_seldom) as pool:
        for name in asked.contests or [*CONTESTS, "depot"]:
            aim = "45% to 55" if name == "depot" else (CONTESTS | TRICKS)[name][2]
            start, by_map = time.perf_counter(), []
            for found in pool.map(partial(scores, asked.doctrine, name), seeds):
                by_map.append(found)
                if len(by_map) % MAPS_A_LINE == 0 or len(by_map) == len(seeds):
                    took = time.perf_counter() - start
                    print(f"{name}: {summary(by_map)} (aim {aim}%), in {took:.0f} s", flush=True)


if __name__ == "__main__":
    main()
