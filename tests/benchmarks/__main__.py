"""Prints every figure beside its baseline, or every time beside that of another commit."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.comparison import side_by_side

ROOT = Path(__file__).resolve().parents[2]
TIMED = ["cover", "drag", "display", "planner", "routing", "scale", "saving"]
NAMES = [*TIMED, "opening", "examples", "strength", "proposals", "targets"]
QUICK = {
    "targets": "b.FIGHTS = 100; b.main()",
    "planner": "b.FIGHTS, b.SAMPLED = 40, 100; b.main()",
    "saving": "b.ANSWERS, b.SAVES, b.LOADS = 100, 8, 4; b.main(folder)",
    "scale": "b.PHASES, b.repaints = 1, id; b.starting(folder); app = b.QApplication([]); "
    "b.long_games(folder); b.big_battles()",
}
"""Smaller runs of the long benchmarks. They are set from outside, so as to suit any commit."""
QUICKLY = """import pathlib, tempfile, tests.benchmarks.{} as b
with tempfile.TemporaryDirectory() as scratch:
    folder = pathlib.Path(scratch); {}"""


def run(name, root, quick, stdout=None):
    """Runs a benchmark in a process of its own, so that it has its own caches and memory."""
    program = ["-m", f"tests.benchmarks.{name}"]
    if quick and name in QUICK:
        program = ["-c", QUICKLY.format(name, QUICK[name])]
    # The path puts this tree ahead of whichever one is installed.
    own = {"PYTHONPATH": str(root), "PYTHONUTF8": "1"}
    environment = {"QT_QPA_PLATFORM": "offscreen"} | os.environ | own
    command = [sys.executable, *program]
    done = subprocess.run(command, cwd=root, env=environment, stdout=stdout, encoding="utf-8")
    if done.returncode:
        sys.exit(f"The benchmark {name} failed in {root}.")
    return done.stdout


def extract(commit, folder):
    archive = folder / "commit.zip"
    if subprocess.run(["git", "archive", "--output", archive, commit], cwd=ROOT).returncode:
        sys.exit(f"Git could not extract {commit}.")
    shutil.unpack_archive(archive, folder)


def compare(commit, names, rounds, quick):
    with tempfile.TemporaryDirectory() as folder:
        extract(commit, other := Path(folder))
        for name in names:
            print(f"\n== {name}\n{commit[:8]:>9}{'here':>9}{'ratio':>10}", flush=True)
            outputs = {other: [], ROOT: []}
            # Turn about, so that a busy spell on the machine slows both alike.
            for root in [other, ROOT] * rounds:
                outputs[root].append(run(name, root, quick, subprocess.PIPE))
            print(*side_by_side(*outputs.values()), sep="\n", flush=True)


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--against", metavar="COMMIT", help="compare with this commit")
    parser.add_argument("--rounds", type=int, default=1, help="compare the best of so many runs")
    parser.add_argument("--quick", action="store_true", help="take fewer samples")
    asked = parser.parse_args()
    if asked.against:
        compare(asked.against, asked.names or TIMED, max(1, asked.rounds), asked.quick)
        return
    for name in asked.names or NAMES:
        print(f"\n== {name}", flush=True)
        run(name, ROOT, asked.quick)


if __name__ == "__main__":
    main()
