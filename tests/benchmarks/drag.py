"""One frame of a drag in the window: `python -m tests.benchmarks.drag`.

A frame is a mouse move and a repaint: path, segments, pause, odds, panel and map, among 2,000
walls and 40 figures. The mover has a target and is under fire. The baseline is a plain
QGraphicsScene of the same map with an item for each wall and figure, which only repaints.
The same drag is then made at night, with 100 platforms and 30 lamps.
"""

import os
import random
import tempfile
import time
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from tabletop.board.scenario import Battlemap
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.movement.landing import is_free
from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.systems.protocol.display import Pick
from tabletop.ui.app.window import Window
from tests.benchmarks.cover import with_platforms
from tests.benchmarks.scenes import away, scattered
from tests.support import figure, scenario

FRAMES = 200


def firefight(terrain, light="lit"):
    """Forty figures in a circle of 25 yards. The two quickest see each other."""
    rng, centre, spots = random.Random(5), (terrain.size[0] / 2, terrain.size[1] / 2), []
    while len(spots) < 40:
        if is_free(terrain, at := away(rng, centre, rng.uniform(0, 25)), spots):
            spots.append(at)
    sheets = [figure(f"{'AB'[n % 2]}{n}", at, mob=8, proficiency=11) for n, at in enumerate(spots)]
    places = (away(rng, centre, rng.uniform(0, 40)) for _ in range(0 if light == "lit" else 30))
    battlemap = Battlemap(
        terrain.size,
        terrain.walls,
        platforms=terrain.relief.platforms,
        light=light,
        lamps=tuple(Lamp(at, 4) for at in places),
    )
    blank = replace(scenario(*sheets, size=terrain.size), map=battlemap)
    look = partial(queries.sight, Match(blank))
    shooter, mover = next(
        (a, b)
        for a in blank.figures[::2]
        for b in blank.figures[1::2]
        if look(a.name, b.name)["cover"] == look(b.name, a.name)["cover"] == "none"
        and 8 < look(a.name, b.name)["distance"] < 20
    )
    ranks = {shooter.name: 9, mover.name: 10}
    figures = tuple(replace(sheet, adr=ranks.get(sheet.name, 8)) for sheet in blank.figures)
    match = Match(replace(blank, figures=figures), seed=1)
    match.begin_phase()
    while (name := match.declarer) != mover.name:
        shot = {"action": "shoot", "target": mover.name} if name == shooter.name else {}
        match.declare(match.system.order(figure=name, **shot))
    return match, shooter.name, mover.at


def milliseconds(frame):
    times = []
    for number in range(FRAMES):
        start = time.process_time()
        frame(number)
        QApplication.processEvents()
        times.append(1000 * (time.process_time() - start))
    return np.percentile(times, [50, 95])


def ours(match, shooter, start, folder):
    window = Window(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat))
    window.prefer("guided", True)
    window.resize(1440, 900)
    window.show()
    window.documents.adopt(Session(match), None)
    QTest.qWait(50)
    view, handle = window.table.view, window.windowHandle()
    window.table.model.send(Pick(shooter))
    window.table.panel.controls.press_key("H")

    def pixel(at):
        return view.viewport().mapTo(window, view.frame.to(at).toPoint())

    def frame(number):
        reach, angle = 5 + 3 * np.sin(number / 7), number / 20
        QTest.mouseMove(
            handle, pixel((start[0] + reach * np.cos(angle), start[1] + reach * np.sin(angle)))
        )

    QTest.mousePress(handle, Qt.MouseButton.LeftButton, pos=pixel(start))
    taken = milliseconds(frame)
    assert window.table.model.draft.order.path and window.table.model.preview.assessment
    return taken, view


def plain(match, like):
    scene, pen = QGraphicsScene(), QPen(Qt.GlobalColor.black, 0.24)
    for wall in match.state.terrain.walls:
        scene.addLine(*wall.points[0], *wall.points[1], pen)
    for each in match.state.figures.values():
        scene.addEllipse(each.at[0] - 0.4, each.at[1] - 0.4, 0.8, 0.8, pen)
    view = QGraphicsView(scene)
    view.setRenderHint(QPainter.RenderHint.Antialiasing)
    view.resize(like.size())
    view.setTransform(like.transform())
    view.show()
    return milliseconds(lambda _: view.viewport().update())


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    match, shooter, start = firefight(scattered(2_000))
    with tempfile.TemporaryDirectory() as folder:
        (median, high), view = ours(match, shooter, start, folder)
        baseline = plain(match, view)[0]
        view.window().hide()
        (night, _), _ = ours(*firefight(with_platforms(scattered(2_000)), "dark"), folder)
    print(f"A drag frame: median {median:.1f} ms, 95th centile {high:.1f} ms (target: about 16)")
    print(f"{median / baseline:.1f} times a plain scene's bare repaint, {baseline:.1f} ms")
    print(f"At night: median {night:.1f} ms, {night / median:.2f} times that (target: at most 2)")
