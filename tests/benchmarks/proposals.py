"""Whether proposed plans beat the unplanned `advance`, and win as often as they say.

`python -m tests.benchmarks.proposals [--maps N] [--fights N] [--skip N] [--tuning]`, on the maps
of `strength`. Half have a zone to hold, and the sides take turns. Each plan is made by the `plan`
command, and its `--out` file is then simulated on other dice.
"""

import argparse
import io
import json
import tempfile
from collections import defaultdict
from contextlib import redirect_stdout, suppress
from pathlib import Path
from statistics import fmean

from tabletop import cli
from tabletop.files.opening import open_match
from tabletop.files.scenarios.writing import write_scenario
from tabletop.planning import written_plan
from tabletop.planning.simulation import Simulation, Trial
from tests.benchmarks.strength import HELD_OUT, SIDES, TUNING, interval, mirrored_map

OTHER_DICE = 7_000_000


def measured(seed, fights, folder):
    """By the enemy's doctrine: the stated wins, the stated baseline, and the fresh wins."""
    side, file, out = SIDES[seed % 2], folder / "map.toml", folder / "planned.toml"
    write_scenario(mirrored_map(seed, seed % 4 > 1), file)
    words = "plan", file, "--side", side, "--seed", seed, "--out", out, "--json"
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        cli.main([str(word) for word in words])
    stated, planned = json.loads(printed.getvalue()), Trial.of(open_match(out))
    trials = [planned.against(side, doctrine) for doctrine in stated["wins"]]
    tallies = Simulation(trials, fights, OTHER_DICE + seed).finish()
    return {
        doctrine: (wins, stated["baseline"][doctrine], tally.share(tally.wins[side]))
        for (doctrine, wins), tally in zip(stated["wins"].items(), tallies, strict=True)
    }


def report(label, results):
    """`results` has, for each map, some triples as `measured` gives them."""
    stated, baseline, fresh = (fmean(r[n] for each in results for r in each) for n in range(3))
    gain = interval([[(s + f) / 2 - b for s, b, f in each] for each in results])
    excess = interval([[s - f for s, _, f in each] for each in results])
    print(
        f"{label}: stated {stated:.0%}, fresh {fresh:.0%}, unplanned {baseline:.0%}. "
        f"Gain {gain[0]:+.1%} ± {gain[1]:.1%}. Stated less fresh {excess[0]:+.1%} ± {excess[1]:.1%}"
    )


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks.proposals", description=__doc__)
    parser.add_argument("--maps", type=int, default=20)
    parser.add_argument(
        "--fights", type=int, default=written_plan.RUNS, help="against each doctrine"
    )
    parser.add_argument("--skip", type=int, default=0, help="maps at the start of the set")
    parser.add_argument("--tuning", action="store_true")
    asked = parser.parse_args()
    written_plan.RUNS = asked.fights
    first, by_doctrine, by_map = TUNING if asked.tuning else HELD_OUT, defaultdict(list), []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(first + asked.skip, first + asked.skip + asked.maps):
            found = measured(seed, asked.fights, Path(scratch))
            print(f"Map {seed}: {found}", flush=True)
            by_map.append(list(found.values()))
            for doctrine, triple in found.items():
                by_doctrine[doctrine].append([triple])
    for doctrine, results in by_doctrine.items():
        report(f"Against {doctrine}", results)
    report("Against all (the aim is a gain of 10%)", by_map)


if __name__ == "__main__":
    main()
