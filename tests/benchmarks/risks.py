"""A route's stated risk with moving enemies, against how often a tactician strikes the figure.

`python -m tests.benchmarks.risks [--maps N] [--first N] [--tuning] [--depot]`. Routes are played as
written orders, with real dice. Tune only with `--tuning`, whose maps are not those measured on.
"""

import argparse
import math
import random
from dataclasses import replace
from statistics import mean

from tabletop.board.seats import Seat
from tabletop.files.opening import open_match
from tabletop.geometry.movement.landing import is_free
from tabletop.planning.simulation import Trial
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.facts import Wounded
from tests.benchmarks.strength import HELD_OUT, RULES, TUNING, mirrored_map

FIGHTS, MORE_FIGHTS = 30, 150
"""A route that seems to be understated after the first number is played to the second."""
MARGIN = 0.1
DEPOT = {"Ada": (24, 15), "Cyr": (24, 8.5), "Fen": (36, 26), "Hal": (17, 23), "Bo": (12, 25)}


def crossing(seed):
    """A scenario, a mover, its goal and its friends' doctrine. The seed's last bits pick the kind.

    The mover is alone or in a squad, and goes a short way from mid-field or a long way from home.
    """
    rng, scenario = random.Random(seed), replace(mirrored_map(seed, seed % 3 == 0), rules=RULES)
    is_alone, is_short = seed % 2, seed // 2 % 2
    west, east = ([f for f in scenario.figures if f.side == side] for side in ("West", "East"))
    (width, height), terrain = scenario.map.size, Match(scenario).state.terrain

    def spot(low, high, fits=lambda at: True):
        while True:
            at = rng.uniform(low, high) * width, rng.uniform(1, height - 1)
            if is_free(terrain, at, [f.at for f in scenario.figures]) and fits(at):
                return at

    mover = replace(west[0], at=spot(0.3, 0.6)) if is_short else west[0]
    goal = (
        spot(0.2, 0.8, lambda at: 6 < math.dist(at, mover.at) < 18) if is_short else spot(0.5, 0.8)
    )
    others = east[: rng.randint(1, 4)] if is_alone else [*west[1:], *east]
    friends = rng.choice(["hold", "advance", "tactician"])
    return replace(scenario, figures=(mover, *others)), mover.name, goal, friends


def is_struck(trial, name, phases, seed):
    match = Match(trial.scenario, seed, trial.position)
    for phase in range(1, phases + 1):
        match.play_on(phase, auto=True)
        facts = (record.fact for entry in match.journal.entries for record in entry.records)
        if any(isinstance(fact, Wounded) and fact.who == name for fact in facts):
            return True
    return False


def how_often(scenario, name, route, friends, fights=FIGHTS, more=MORE_FIGHTS):
    """The share of fights in which the figure is struck on the route, and how many were played."""
    trial = Trial.from_the_start(replace(scenario, orders=tuple(leg.order for leg in route.legs)))
    ours = trial.position[name].side
    trial = trial.seated(
        {s: Seat(friends if s == ours else "tactician") for s in trial.position.sides}
    )
    struck = [is_struck(trial, name, len(route.legs), seed) for seed in range(fights)]
    if mean(struck) > route.risk + MARGIN / 2:
        struck += [is_struck(trial, name, len(route.legs), n) for n in range(fights, more)]
    return mean(struck), len(struck)


def measured(title, scenario, name, goal, friends):
    """The stated and the true risk of the safest route, and then of the shortest."""
    match = Match(scenario, 1)
    tactics, found = match.system.tactics, {}
    routes = tactics.routes(tactics.cleared(match.state)[0], name, goal, "moving")
    for route in dict.fromkeys(routes):
        struck, fights = how_often(scenario, name, route, friends)
        found[route] = float(route.risk), struck
        print(
            f"{title}, {len(scenario.figures)} figures, {friends}, {len(route.legs)} phases: "
            f"stated {float(route.risk):.0%}, struck {struck:.0%} of {fights}",
            flush=True,
        )
    return [found[route] for route in routes]


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks.risks", description=__doc__)
    parser.add_argument("--maps", type=int, default=24)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--depot", action="store_true", help="Cross the depot as well.")
    asked = parser.parse_args()
    first = (TUNING if asked.tuning else HELD_OUT) + asked.first
    pairs = [measured(f"Map {n}", *crossing(n)) for n in range(first, first + asked.maps)]
    for name, goal in DEPOT.items() if asked.depot else ():
        pairs.append(
            measured(f"Depot, {name}", open_match("depot").scenario, name, goal, "advance")
        )
    over = [stated - struck for pair in pairs for stated, struck in dict.fromkeys(pair)]
    print(
        f"{len(over)} routes. Stated less struck: least {min(over):+.0%}, mean {mean(over):+.0%}, "
        f"most {max(over):+.0%}. Under by more than {MARGIN:.0%}: {sum(o < -MARGIN for o in over)}"
    )
    for title, column in zip(("Safest", "Shortest"), zip(*pairs, strict=True), strict=True):
        stated, struck = map(mean, zip(*column, strict=True))
        print(f"{title}: stated {stated:.0%} and struck {struck:.0%} on average")


if __name__ == "__main__":
    main()
