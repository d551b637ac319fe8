"""Big battles, long games and starting up."""

import gc
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from tabletop.board.facts import Seated
from tabletop.board.knowledge import Viewer
from tabletop.board.seats import Seat
from tabletop.memo import collect_garbage_seldom
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.ui.app.window import Window
from tests.benchmarks.saving import patrol
from tests.benchmarks.scenes import free_spot, scattered
from tests.support import figure, scenario

PHASES = 3
SHOWN = """
import os
from PySide6.QtWidgets import QApplication
def shown(app=None):
    QApplication.processEvents()
    assert any(window.isVisible() for window in QApplication.topLevelWidgets())
    os._exit(0)
"""
BARE = f"""{SHOWN}
import shapely
from PySide6.QtWidgets import QMainWindow
app, window = QApplication([]), QMainWindow()
window.show()
shown()
"""
OURS = f"""{SHOWN}
QApplication.exec = shown
from tabletop.cli import main
main()
"""


def battle(walls, figures, seed):
    """Two sides, mingled, at one density whatever the size."""
    rng, terrain = random.Random(seed), scattered(walls, seed)
    sheets = [
        figure(f"F{n}", free_spot(rng, terrain), ("Crew", "Wardens")[n % 2], weapon="carbine")
        for n in range(figures)
    ]
    blank = scenario(*sheets, size=terrain.size)
    return Match(replace(blank, map=replace(blank.map, walls=terrain.walls)), seed)


def phase_cost(walls, figures, seeds):
    """Seconds a phase for doctrines to give every order, to resolve, and to work out a view."""
    collect_garbage_seldom()  # As the program does on starting, with or without a window.
    taken = Counter()

    def timed(part, act):
        start = time.process_time()
        act()
        taken[part] += (time.process_time() - start) / (PHASES * seeds)

    for seed in range(seeds):
        match = battle(walls, figures, seed)
        for side in match.state.sides:
            match.note(Seated(side, Seat("advance")))
        gc.collect()  # What building the scene left behind is no cost of the phase.
        while match.state.phase + (match.turn.stage is None) <= PHASES and not match.state.ending:
            if name := match.declarer:
                timed("orders by doctrine", partial(match.declare_unattended, name))
            else:
                timed("resolving", match.step)
        timed("resolving", match.log.phases)
        timed("one side's view", match.log_for(Viewer("Crew", by_sight=True)).phases)
    return {"A whole phase": taken.total(), **{f"  {part}": taken[part] for part in sorted(taken)}}


def big_battles():
    small, large = phase_cost(2_000, 20, 5), phase_cost(20_000, 200, 1)
    print(
        "With 2,000 walls and 20 figures, and with ten times both (target: a ratio of at most 30)"
    )
    for part, cost in small.items():
        print(f"{part}: {cost:.2f} s and {large[part]:.1f} s. Ratio {large[part] / cost:.0f}")


def window_on(match, folder):
    folder.mkdir()
    window = Window(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat))
    window.prefer("guided", True)
    window.prefer("speed", 0.0)
    window.show()
    window.documents.adopt(Session(match), None)
    QApplication.processEvents()
    return window


def long_games(folder):
    """In the window, with its autosave and its repaint."""
    windows = {rounds: window_on(patrol(rounds), folder / str(rounds)) for rounds in (10, 100)}
    times = {(deed, rounds): [] for deed in ("Answering", "Undoing") for rounds in windows}
    for _ in range(150):
        for rounds, window in windows.items():
            model = window.table.model
            for deed, act in (("Answering", model.declare), ("Undoing", model.undo)):
                start = time.process_time()
                act()
                QApplication.processEvents()
                times[deed, rounds].append(1000 * (time.process_time() - start))
    for deed in ("Answering", "Undoing"):
        early, late = (statistics.median(times[deed, rounds]) for rounds in windows)
        print(
            f"{deed}: {early:.1f} ms in round 10, {late:.1f} in round 100. Ratio {late / early:.2f}"
        )
    repaints(windows[100])
    for window in windows.values():
        window.hide()


def megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def repaints(window):
    """The first 7,000 or so fill the terrain's store of answers, which is then emptied."""
    model, view, rng, sizes = window.table.model, window.view, random.Random(1), []
    for _ in range(4):
        for number in range(4000):
            x, y = model.position[model.draft.figure].at
            model.plot([(x + rng.uniform(-5, 5), y + rng.uniform(-5, 5))])
            if not number % 20:
                view.zoom(rng.choice([0.9, 1 / 0.9]))
            QApplication.processEvents()
        sizes.append(f"{megabytes():.0f}")
    print(f"Memory after each 4,000 repaints of a drag, with zooming: {', '.join(sizes)} MB")


def starting(folder):
    homes = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_DATA_HOME", "PYTHONPYCACHEPREFIX"], str(folder))
    environment = os.environ | homes | {"PYTHONDONTWRITEBYTECODE": ""}
    programs = {"bare": [BARE], "welcome": [OURS], "game": [OURS, "depot"]}
    times = {name: [] for name in programs}
    for _ in range(9):
        for name, words in programs.items():
            start = time.perf_counter()
            subprocess.run([sys.executable, "-c", *words], env=environment, check=True)
            times[name].append(1000 * (time.perf_counter() - start))
    bare, welcome, game = (statistics.median(each) for each in times.values())
    print(
        f"The window opens in {welcome:.0f} ms, and a bare Qt and shapely program in {bare:.0f}. "
        f"Ratio {welcome / bare:.2f} (target: at most 2). With a scenario laid out: {game:.0f} ms, "
        f"ratio {game / bare:.1f}"
    )


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        starting(Path(scratch))
        app = QApplication([])
        long_games(Path(scratch))
    big_battles()
