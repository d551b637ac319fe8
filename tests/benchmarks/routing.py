"""Routes past fine curves and across big maps, and crowds put on one spot."""

import math
import random
import time

from tabletop.board.placing import Crowd
from tabletop.board.plotting import plot
from tabletop.geometry.hexes import Hexes
from tabletop.geometry.movement.routing import heading_for
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
from tests.benchmarks.scenes import MEASURES, free_spot, scattered


def milliseconds(act, *arguments):
    start = time.process_time()
    act(*arguments)
    return 1000 * (time.process_time() - start)


def drag_past_a_circle(segments):
    turns = (math.tau * (n % segments) / segments for n in range(segments + 1))
    circle = Wall(tuple((15 + 3 * math.cos(t), 15 + 3 * math.sin(t)) for t in turns), "solid")
    terrain = Terrain((30, 30), [circle], MEASURES)
    return milliseconds(plot, terrain, (10, 15), [(20, 15)], 14, True)


def crowd(count, walls, hexes):
    gathering = Crowd(Terrain((100, 100), walls, MEASURES, hexes))
    return milliseconds(lambda: [gathering.set_down("A", (50, 50)) for _ in range(count)])


def far_route(walls):
    rng, terrain = random.Random(1), scattered(walls)
    ends = [(free_spot(rng, terrain), free_spot(rng, terrain)) for _ in range(20)]
    return milliseconds(lambda: [heading_for(terrain, *pair) for pair in ends]) / len(ends)


def compare(title, cost, few, many, *more, runs=1):
    small, large = (min(cost(count, *more) for _ in range(runs)) for count in (few, many))
    print(f"{title}: {small:.1f} ms with {few}, {large:.1f} with {many}. Ratio {large / small:.1f}")


if __name__ == "__main__":
    compare("A drag past a circle, by segments (target: 3)", drag_past_a_circle, 100, 1000, runs=5)
    loose = scattered(660).walls
    print("Figures put on one spot (a ratio of 100 would be their square)")
    compare("  on open ground", crowd, 50, 500, (), None)
    compare("  among walls", crowd, 50, 500, loose, None)
    compare("  on hexes", crowd, 50, 500, loose, Hexes(1.0))
    compare("A doctrine's route across the map, by walls", far_route, 2_000, 20_000)
