"""Vision and repainting: `python -m tests.benchmarks.display`. All times are CPU time.

The table and the players' window show an 8000 x 6000 picture with 2,000 walls and 200 figures.
The baseline is two views, of the same sizes and zooms, on a plain QGraphicsScene with the picture,
an item a wall and an item a figure. It smooths as we do, but draws no names and no shading.

The ground is thrown away when another figure's sight is shaded, but the picture and walls are kept.
Pans and zooms are made by the wheel's events. Their steps move what is already painted, and the
map is sharpened when they rest. A whole gesture counts every step and the sharpening.
"""

import math
import os
import random
import resource
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from PySide6.QtCore import QBuffer, QPoint, QPointF, QSettings, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPen, QPixmap, QTransform, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from tabletop.board.scenario import Battlemap
from tabletop.geometry.movement.landing import is_free
from tabletop.geometry.sight.visible_area import vision
from tabletop.geometry.terrain import Terrain
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.ui.app.window import Window
from tests.benchmarks.scenes import MEASURES, free_spot, scattered
from tests.support import figure, scenario

PICTURE = 8000, 6000
GESTURES = {"a long pan": (40, -15, 0), "zooming in": (12, 0, 40), "zooming out": (12, 0, -40)}
"""The steps of each, and the pan and the turn of the wheel in a step."""


def race(*runners, rounds=15):
    """The median milliseconds of each. They take turns, so that a busy spell slows all alike."""
    times = [[] for _ in runners]
    for _ in range(rounds):
        for taken, run in zip(times, runners, strict=True):
            start = time.process_time()
            run()
            taken.append(1000 * (time.process_time() - start))
    return np.median(times, axis=1)


def shadow_union(terrain, ends, at):
    """The map less every wall's shadow. A corner half-way round keeps wide shadows long enough."""
    ways = (ends - at) / np.linalg.norm(ends - at, axis=2, keepdims=True)
    middle = ways.sum(axis=1, keepdims=True)
    middle /= np.linalg.norm(middle, axis=2, keepdims=True)
    far = np.concatenate([ways[:, 1:], middle, ways[:, :1]], axis=1) * 2 * math.hypot(*terrain.size)
    shadows = shapely.polygons(np.concatenate([ends, far + at], axis=1))
    return shapely.box(0, 0, *terrain.size).difference(shapely.union_all(shadows))


def seeing():
    loose, rng = scattered(2_000), random.Random(3)
    walls = [replace(wall, kind="wall", height=None) for wall in loose.walls]
    terrain = Terrain(loose.size, walls, MEASURES)
    ends = np.array([wall.points for wall in walls])
    spots = [free_spot(rng, terrain) for _ in range(5)]
    for at in spots:
        seen = shapely.Polygon(vision(terrain, at)).buffer(0) & shapely.box(0, 0, *terrain.size)
        assert math.isclose(seen.area, shadow_union(terrain, ends, at).area, rel_tol=0.01)
    ours, union = race(
        lambda: [vision(terrain, at) for at in spots],
        lambda: [shadow_union(terrain, ends, at) for at in spots],
        rounds=3,
    ) / len(spots)
    print(f"Vision among 2,000 full-height walls: {ours:.1f} ms, a union of shadows {union:.0f} ms")
    print(f"  {union / ours:.1f} times as fast (target: 20)")


def picture():
    noise = np.random.default_rng(1).integers(90, 200, (250, 250, 4), np.uint8)
    tile = QImage(noise.data, 250, 250, QImage.Format.Format_RGB32).scaled(1000, 1000)
    image = QImage(*PICTURE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.fillRect(image.rect(), QBrush(tile))
    out = QBuffer()
    image.save(out, "JPEG", 80)
    return out.data().data()


def battle():
    square, rng, spots = scattered(2_000), random.Random(4), []
    size = square.size[0] * PICTURE[0] / PICTURE[1], square.size[1]
    walls = [
        replace(wall, points=tuple((x + wall.points[0][0] / 3, y) for x, y in wall.points))
        for wall in square.walls
    ]
    terrain = Terrain(size, walls, MEASURES)
    while len(spots) < 200:
        if is_free(terrain, at := free_spot(rng, terrain), spots):
            spots.append(at)
    sheets = [figure(f"{'AB'[n % 2]}{n}", at) for n, at in enumerate(spots)]
    blank = scenario(*sheets, size=size)
    return Match(replace(blank, map=Battlemap(size, tuple(walls)), picture=picture()), seed=1)


def our_views(match, folder):
    window = Window(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat))
    window.prefer("guided", True)
    window.resize(1440, 900)
    window.show()
    window.documents.adopt(Session(match), None)
    players = window.show_players()
    players.window().resize(1920, 1080)
    QTest.qWait(50)
    return window, [window.table.view, players.view]


def plain_views(match, like):
    scene, pen = QGraphicsScene(QApplication.instance()), QPen(Qt.GlobalColor.black, 0.24)
    scene.setSceneRect(like[0].sceneRect())
    ground = scene.addPixmap(QPixmap.fromImage(QImage.fromData(match.scenario.picture)))
    ground.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
    ground.setScale(match.scenario.map.size[0] / PICTURE[0])
    for wall in match.state.terrain.walls:
        scene.addLine(*wall.points[0], *wall.points[1], pen)
    for each in match.state.figures.values():
        scene.addEllipse(each.at[0] - 0.4, each.at[1] - 0.4, 0.8, 0.8, pen, Qt.GlobalColor.blue)
    views = [QGraphicsView(scene) for _ in like]
    for view, ours in zip(views, like, strict=True):
        view.setRenderHint(QPainter.RenderHint.Antialiasing)
        view.setFrameShape(ours.frameShape())
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.resize(ours.size())
        view.show()
    QTest.qWait(50)
    return views


def repaint(views, afresh=False):
    for view in views:
        if afresh:
            view.resetCachedContent()
        view.viewport().repaint()


def wheel(views, across, turn):
    """One step in each view: a pan by so many pixels, or a zoom by eighths of a degree."""
    for view in views:
        centre = QPointF(view.viewport().rect().center())
        deltas = QPoint(across, 0), QPoint(across, turn)
        keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        event = QWheelEvent(centre, centre, *deltas, *keys, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(view.viewport(), event)
    repaint(views)


def rest(views):
    for view in views:
        view.sharpen()
    repaint(views)


def gesture(views, factor, steps, across, turn):
    """The milliseconds of each step, and then of the sharpening."""
    zoom(views, factor)
    repaint(views)
    runners = [*steps * [partial(wheel, views, across, turn)], partial(rest, views)]
    return race(*runners, rounds=1)


def zoom(views, factor):
    for view in views:
        view.fit()
        view.zoom(factor)


def peak_megabytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def painting(folder):
    match = battle()
    window, views = our_views(match, folder)
    zooms = {"The whole map": 1, "Zoomed in 4 times": 4}
    for factor in zooms.values():
        zoom(views, factor)
        repaint(views)
    # Before the baseline loads its own copy of the picture.
    print(f"Peak memory with two views: {peak_megabytes():.0f} MB (target: under 1,000)")
    plain = plain_views(match, views)
    for title, factor in zooms.items():
        zoom(views, factor)
        for view, ours in zip(plain, views, strict=True):
            view.setTransform(QTransform(ours.transform()))
            view.centerOn(ours.mapToScene(ours.viewport().rect().center()))
        cases = {
            "idle": partial(repaint, views),
            "ground thrown away": partial(repaint, views, True),
        }
        baseline, *times = race(partial(repaint, plain), *cases.values())
        print(f"{title}, both views: a plain scene takes {baseline:.1f} ms")
        for case, taken in zip(cases, times, strict=True):
            print(f"  {case}: {taken:.1f} ms, {baseline / taken:.1f} times as fast (target: 2)")
        for case, moves in (("a step of a pan", (15, -10, 0)), ("a step of a zoom", (15, 0, 1))):
            taken = np.median(gesture(views, factor, *moves)[:-1])
            print(f"  {case}: {taken:.1f} ms, {baseline / taken:.1f} times as fast")
        for case, moves in GESTURES.items():
            *steps, sharpening = gesture(views, factor, *moves)
            each = (sum(steps) + sharpening) / len(steps)
            print(f"  {case}: {each:.1f} ms a step in all, the slowest {max(steps):.1f} ms")
            print(f"  sharpening after {case}: {sharpening:.1f} ms")
    window.hide()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    seeing()
    with tempfile.TemporaryDirectory() as folder:
        painting(folder)
