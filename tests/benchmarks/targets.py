"""The targets for speed, as ratios to the first release: `python -m tests.benchmarks.targets`.

Processor time is counted. It goes up by a quarter while the next core is busy, so this checkout
runs again and again for as long as the release does, and its mean is taken.
The fights are of the release's own depot. The phase is the first of the `scale` benchmark's battle.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.__main__ import ROOT, extract
from tests.benchmarks.planner import one_shot

RELEASE = "0fb4465"
FIGHTS = 1000
SIMULATION = """
import multiprocessing, os, sys
from tabletop.files.opening import open_match
from tabletop.planning.simulation import Simulation, Trial
running = Simulation([Trial.of(open_match(sys.argv[1]))], int(sys.argv[2]), 1, 1)
while running.is_running:
    running.collect(None)
while multiprocessing.active_children():
    os.sched_yield()
print(os.times().children_user + os.times().children_system)
"""
PHASE = """
import resource, sys, tests.benchmarks.scale as scale
scale.PHASES = 1
cost = scale.phase_cost(*map(int, sys.argv[1:]))
print(cost["  orders by doctrine"] + cost["  resolving"], resource.getrusage(0).ru_maxrss / 1000)
"""


def start(root, program, *words):
    command = [sys.executable, "-c", program, *map(str, words)]
    environment = os.environ | {"PYTHONPATH": str(root)}
    return subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE)


def printed(running):
    return [float(word) for word in running.communicate()[0].split()]


def beside(release, program, *cases):
    """What a program prints for the first case in the release, and its means here for each case."""
    running, rounds = start(release, program, *cases[0]), []
    while not rounds or running.poll() is None:
        rounds.append([printed(start(ROOT, program, *case)) for case in cases])
    return printed(running), *np.mean(rounds, axis=0)


def fights(release):
    (old,), (new,) = beside(
        release, SIMULATION, (release / "resources/scenarios/depot.toml", FIGHTS)
    )
    print(
        f"{FIGHTS:,} fights of the released depot: {new:.0f} s, and {old:.0f} s in the release. "
        f"{old / new:.1f} times as fast (target: 3, and the aim is 10)"
    )


def big_phase(release):
    (old, _), (new, megabytes), (tenth, _) = beside(
        release, PHASE, (20_000, 200, 1), (2_000, 20, 5)
    )
    print(
        f"A phase with 200 figures and 20,000 walls: {new:.1f} s, and {old:.1f} s in the release. "
        f"{old / new:.1f} times as fast (target: 8). {new / tenth:.1f} times the cost of a tenth "
        f"(target: at most 15), in {megabytes:.0f} MB (target: under 1,000)"
    )


def main():
    one_shot()
    with tempfile.TemporaryDirectory() as folder:
        extract(RELEASE, Path(folder))
        big_phase(Path(folder))
        fights(Path(folder))


if __name__ == "__main__":
    main()
