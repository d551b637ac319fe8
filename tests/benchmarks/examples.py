"""How the bundled scenarios go when doctrines play them: `python -m tests.benchmarks.examples`."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from tabletop.files.opening import open_match
from tabletop.files.scenarios.examples import examples

GAMES = 40


def fight(name, seed):
    match = open_match(name, seed)
    match.play(auto=True)
    return match.state.phase, match.state.ending and match.state.ending.winner


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        for name in sys.argv[1:] or [example.name for example in examples()]:
            phases, winners = zip(*pool.map(partial(fight, name), range(GAMES)), strict=True)
            low, median, high = np.percentile(phases, [10, 50, 90])
            usual = sum(6 <= count <= 12 for count in phases)
            print(f"{name}: median {median:g} phases, 10th to 90th centile {low:g} to {high:g}")
            print(f"  6 to 12 phases in {usual} of {GAMES}; wins: {dict(Counter(winners))}")
