"""Odds, the danger map, routes and simulation, each beside its baseline."""

import random
import statistics
import time
from dataclasses import replace
from fractions import Fraction

import icepool
import numpy as np

from tabletop.files.opening import open_match
from tabletop.geometry.movement.landing import is_free
from tabletop.planning.heatmap import centres
from tabletop.planning.simulation import Simulation, Trial
from tabletop.planning.workers import cores
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.forecast import forecast
from tabletop.systems.ballad.rules.sighting import terms_now
from tests.benchmarks.scenes import free_spot, scattered
from tests.planning.scenes import planned
from tests.support import figure, scenario, wall

SAMPLED = 400
FIGHTS = 1000


def timed(work, times=1):
    start = time.process_time()
    for _ in range(times):
        result = work()
    return (time.process_time() - start) / times, result


def one_shot():
    """Nine dice at half cover, against a runner with 3 lateral and 2 other segments."""
    figures = figure("Ada", (5, 5), proficiency=9), figure("Bo", (12, 5), adr=4)
    tactics, position = planned(*figures, walls=[wall((11.4, 4), (11.4, 6), height=1.1)])
    run = tactics.rules.order(figure="Bo", mode="hasty", path=((12, 8), (14, 8)))
    position = tactics.supposing(position, [run])
    shot = terms_now(position, position["Ada"], position["Bo"], "declared")

    def ours():
        found = forecast(position, shot)
        return [found.struck("Bo", level) for level in range(1, 6)]

    def afresh():
        vars(position.rules).pop("memo", None)
        return ours()

    def theirs():
        def level(successes, bonus, face):
            margin = successes - 4 - bonus
            return min(5, 2 + margin) if margin >= 0 and face > 5 else 0

        bonus = 3 @ (icepool.d10 >= 7) > 2 @ (icepool.d10 >= 7)
        levels = icepool.map(level, 9 @ (icepool.d10 >= 6), bonus, icepool.d10)
        return [Fraction(levels.probability(">=", n)) for n in range(1, 6)]

    (cold, fractions), (baseline, expected) = timed(afresh, 50), timed(theirs, 50)
    assert fractions == expected
    print(
        f"One shot's odds: {cold * 1e3:.2f} ms, or {timed(ours, 50)[0] * 1e3:.2f} ms on terms met "
        f"before. icepool: {baseline * 1e3:.2f} ms, equal fractions. Ratio {cold / baseline:.1f}"
    )


def danger_map(walls):
    rng, terrain = random.Random(1), scattered(walls, ground_per_wall=max(15, 3600 / walls))
    sheets = [
        figure(f"F{n}", free_spot(rng, terrain), "Wardens", weapon="rifle") for n in range(10)
    ]
    blank = scenario(figure("Ada", free_spot(rng, terrain)), *sheets, size=terrain.size)
    match = Match(replace(blank, map=replace(blank.map, walls=terrain.walls)))
    tactics = match.system.tactics
    position = tactics.cleared(match.state)[0]
    shading, points = (
        tactics.danger(position, "Ada", "standing"),
        centres(terrain.size).reshape(-1, 2),
    )
    rough, chances = timed(lambda: shading.roughly(points))
    bases = position.bases().values()
    cells = [
        n for n in rng.sample(range(len(points)), SAMPLED) if is_free(terrain, points[n], bases)
    ]
    exact, truth = timed(lambda: [float(shading.exactly(tuple(points[n].tolist()))) for n in cells])
    exact, errors = exact / len(cells) * len(points), abs(chances[cells] - np.array(truth))
    print(
        f"Danger map, {len(points):,} cells, 10 shooters, {walls:,} walls: {rough * 1e3:.0f} ms. "
        f"Exact queries: {exact:.0f} s. Ratio {exact / rough:.0f}. "
        f"Within 2 points at {np.mean(errors <= 0.02):.0%} of {len(cells)} cells, "
        f"and {errors.mean() * 100:.1f} points out on average"
    )


def routes():
    """From each figure of the depot, once the fight has begun, to the far half of the map."""
    times, rng = [], random.Random(1)
    for number in range(8):
        # The first release's depot had no objective, which would draw the figures elsewhere.
        match = Match(replace(open_match("depot").scenario, objectives=()), 3)
        match.play(2, auto=True)
        tactics = match.system.tactics
        position = tactics.cleared(match.state)[0]
        mover = position.fighting()[number % len(position.fighting())]
        goal = position.terrain.size[0] - mover.at[0], rng.uniform(3, 27)
        times.append(
            timed(lambda t=tactics, p=position, m=mover, g=goal: t.routes(p, m.name, g))[0]
        )
    print(f"A route: median {statistics.median(times):.2f} s, most {max(times):.2f} s")


def simulation():
    seconds = {}
    for jobs in (1, cores()):
        start, running = (
            time.perf_counter(),
            Simulation([Trial.of(open_match("depot"))], FIGHTS, 1, jobs),
        )
        while running.is_running:
            running.collect(None)
        seconds[jobs] = time.perf_counter() - start
    print(
        f"{FIGHTS:,} fights of the depot: {seconds[cores()]:.0f} s on {cores()} cores, "
        f"{seconds[1]:.0f} s on one. Ratio {seconds[1] / seconds[cores()]:.2f}"
    )


def main():
    one_shot()
    danger_map(60)
    danger_map(2000)
    routes()
    simulation()


if __name__ == "__main__":
    main()
