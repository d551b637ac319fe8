"""What saving and loading cost in round 10 and in round 100: `python -m tests.benchmarks.saving`.

The two games are timed turn about, so that the ratios hold on a busy machine.
"""

import gc
import os
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from tabletop.files.saves import store
from tabletop.files.saves.autosave import About
from tabletop.files.saves.autosave_writing import AutosaveSession
from tabletop.files.schema import read
from tabletop.session.match import Match
from tests.support import figure, scenario, walk

ROUNDS = 10, 100
ANSWERS, SAVES, LOADS = 600, 30, 11
ABOUT = About("game", "Patrol", "")


def answer(match):
    """Eight figures walk to and fro, so that the game never ends."""
    if name := match.declarer:
        x, y = match.state[name].at
        order = {"figure": name, **walk((x, 10 if y > 11 else 12))}
        match.declare(read(match.system.order, order))
    else:
        while match.step():
            pass
        match.begin_phase()


def patrol(rounds):
    match = Match(
        scenario(*(figure(name, (5 + 6 * n, 10)) for n, name in enumerate("ABCDEFGH"))), 1
    )
    match.begin_phase()
    while match.turn.round < rounds:
        answer(match)
    return match


def copy(path):
    with Path(shutil.copyfile(path, path.with_suffix(".copy"))).open("r+b") as file:
        os.fsync(file.fileno())


def main(folder):
    games = {rounds: patrol(rounds) for rounds in ROUNDS}
    paths = {rounds: folder / f"{rounds}.tabletop" for rounds in ROUNDS}
    sessions = {rounds: AutosaveSession(folder / f"autosaves-{rounds}") for rounds in ROUNDS}
    times, rows = defaultdict(list), {}

    def timed(name, rounds, work, *arguments):
        start = time.perf_counter()
        work(*arguments)
        times[name, rounds].append(1000 * (time.perf_counter() - start))

    for rounds, match in games.items():
        sessions[rounds].keep(match, ABOUT)
    for turn in range(SAVES):
        for rounds, match in games.items():
            timed("save", rounds, store.save, match, paths[rounds])
            timed("copy", rounds, copy, paths[rounds])
            if turn < LOADS:
                gc.collect()  # Or one load pays for clearing away the last.
                timed("load", rounds, store.load, paths[rounds])
    rows["Journal entries"] = [len(games[rounds].journal.entries) for rounds in ROUNDS]
    rows["File, kB"] = [paths[rounds].stat().st_size / 1000 for rounds in ROUNDS]
    for _ in range(ANSWERS):
        for rounds, match in games.items():
            # Undone again, so that each game stays in its round.
            cursor = match.journal.cursor
            answer(match)
            timed("autosave", rounds, sessions[rounds].keep, match, ABOUT)
            match.journal.go_to(cursor)
    for label, name, average in [
        ("Autosave, median ms", "autosave", statistics.median),
        ("Autosave with new generations, mean ms", "autosave", statistics.mean),
        ("Save, ms", "save", statistics.median),
        ("Plain copy of the file, ms", "copy", statistics.median),
        ("Load, ms", "load", statistics.median),
    ]:
        rows[label] = [average(times[name, rounds]) for rounds in ROUNDS]
    rows["Load, µs an entry"] = [
        1000 * ms / count
        for ms, count in zip(rows["Load, ms"], rows["Journal entries"], strict=True)
    ]
    print(f"{'':<40}{'Round 10':>10}{'Round 100':>11}{'Ratio':>8}")
    for label, (early, late) in rows.items():
        print(f"{label:<40}{early:>10.1f}{late:>11.1f}{late / early:>8.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
