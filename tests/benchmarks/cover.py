"""How fast the geometry is: `python -m tests.benchmarks.cover`. All times are CPU time.

The baseline casts 200 x 200 rays with numpy. It gets the same spatial index as the exact query,
so it meets only the walls in the sight triangle. Two other casters are shown for scale: one with
no index, and one that crosses each wall once for a whole column of rays.
"""

import math
import random
import time
from collections import defaultdict

import numpy as np
import shapely

from tabletop.board.plotting import plot
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.pauses import cover_changes
from tabletop.geometry.plane import beside, heading
from tabletop.geometry.relief import Platform, Relief
from tabletop.geometry.sight.cover import behind_walls, eye_at, look
from tabletop.geometry.sight.silhouette import Body
from tabletop.geometry.sight.visible_area import vision
from tabletop.geometry.terrain import Terrain
from tests.benchmarks.scenes import away, free_pair, scattered
from tests.geometry.raycaster import WIDTH, hidden_share

PAIRS = 400
FRAME = 16


def standing(at):
    return Body(at, 2.0, 1.8)


def exact(terrain, eye, body):
    return behind_walls(terrain, eye, body).hidden


def leaning(terrain, eye, body):
    return look(terrain, standing(eye[:2]), body).cover


def rays(terrain, eye, body, by_column=False):
    line = heading(eye[:2], body.at)
    corners = [eye[:2], beside(body.at, line, -WIDTH / 2), beside(body.at, line, WIDTH / 2)]
    numbers = {pane.wall for pane in terrain.screens.touching(shapely.polygons(corners))}
    return hidden_share([terrain.walls[n] for n in numbers], eye, body, by_column)


def columns(terrain, eye, body):
    return rays(terrain, eye, body, by_column=True)


def unindexed(terrain, eye, body):
    return hidden_share(terrain.walls, eye, body, by_column=False)


def sightings(terrain):
    rng = random.Random(2)
    pairs = (free_pair(rng, terrain) for _ in range(PAIRS))
    return [((*shooter, 1.8), standing(target)) for shooter, target in pairs]


def race(*entries, rounds=7):
    """Milliseconds a query for each (query, terrain, cases), in its best round.

    The entries take turns, so that a busy spell on the machine slows them all alike.
    """
    best = [math.inf] * len(entries)
    for _ in range(rounds):
        for number, (query, terrain, cases) in enumerate(entries):
            start = time.process_time()
            for eye, body in cases:
                query(terrain, eye, body)
            best[number] = min(best[number], 1000 * (time.process_time() - start) / len(cases))
    return best


def cover():
    small, large = scattered(2_000), scattered(20_000)
    cases = sightings(small)
    partly = [case for case in cases if 0 < exact(small, *case) < 1]
    rivals = "the baseline (target: 30)", "rays by column", "rays with no index"
    for title, some in (("pairs 5 to 30 yards apart", cases), ("of them partly covered", partly)):
        entries = [(query, small, some) for query in (exact, rays, columns)]
        ours, *others = race(*entries, (unindexed, small, some[:1]))
        print(f"2,000 walls, {len(some)} {title}: {ours:.3f} ms")
        for name, theirs in zip(rivals, others, strict=True):
            print(f"  {theirs / ours:8.1f} times as fast as {name}, {theirs:.3f} ms")
    worst = max(abs(exact(small, *case) - columns(small, *case)) for case in cases)
    print(f"Largest difference from the rays: {worst:.4f}")
    few, many, whole = race(
        (exact, small, cases), (exact, large, sightings(large)), (leaning, small, cases)
    )
    print(f"With leaning and hit locations: {whole:.3f} ms")
    print(f"20,000 walls take {many / few:.2f} times as long as 2,000 (target: at most 3)")


def with_platforms(terrain, count=100):
    """The same walls among roofs, terraces and trenches, 4 to 12 yards a side."""
    rng, platforms = random.Random(4), []
    for _ in range(count):
        x, y = (rng.uniform(0, side) for side in terrain.size)
        right, bottom = x + rng.uniform(4, 12), y + rng.uniform(4, 12)
        corners = (x, y), (right, y), (right, bottom), (x, bottom)
        platforms.append(Platform(corners, rng.choice([-1.5, 1, 2, 3.5, 6])))
    return Terrain(terrain.size, terrain.walls, terrain.measures, relief=Relief(tuple(platforms)))


def from_the_ground(terrain, eye, body):
    return exact(terrain, eye_at(terrain, eye[:2], eye[2]), body)


def heights():
    flat = scattered(2_000)
    raised, cases = with_platforms(flat), sightings(flat)
    for title, query in (("Cover", from_the_ground), ("With leaning and locations", leaning)):
        level, high = race((query, flat, cases), (query, raised, cases))
        print(f"{title}, among 100 platforms: {high:.3f} ms")
        print(f"  {high / level:.2f} times flat ground (target: at most 2), {level:.3f} ms")


def drags(allowance, count=20, frames=30):
    """A pointer wanders round a figure that one enemy has in its sights."""
    terrain, rng = scattered(2_000), random.Random(3)
    times = defaultdict(list)

    def timed(name, query, *arguments):
        start = time.process_time()
        answer = query(terrain, *arguments)
        times[name].append(1000 * (time.process_time() - start))
        return answer

    while len(times["vision"]) < count:
        start, shooter = free_pair(rng, terrain)
        eye, body = (*shooter, 1.8), standing(start)
        grade = behind_walls(terrain, eye, body).grade
        if grade == "full":
            continue
        timed("vision", vision, start)
        timed("first plot", plot, start, [away(rng, start, allowance)], allowance, True)
        for _ in range(frames):
            goal = away(rng, start, rng.uniform(0, 1.3 * allowance))
            path = timed("plot", plot, start, [goal], allowance, True)
            timed("survey", survey, path)
            timed("cover_changes", cover_changes, eye, body, path, grade)
            times["frame"].append(sum(times[n][-1] for n in ("plot", "survey", "cover_changes")))
    print(f"Dragging among 2,000 walls, allowance {allowance}: median, 95th centile, worst")
    for name, taken in times.items():
        median, high, worst = np.percentile(taken, [50, 95, 100])
        print(f"  {name:14}{median:7.2f}{high:7.2f}{worst:7.2f} ms, {high / FRAME:4.0%} of a frame")


if __name__ == "__main__":
    cover()
    heights()
    for yards in (6, 12, 20):
        drags(yards)
