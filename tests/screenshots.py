"""Makes the manual’s and the examples’ pictures: `python -m tests.screenshots [NAME...]`."""

import os
import sys
import tempfile
import time
from pathlib import Path

import pypdfium2
from PySide6.QtCore import QSettings
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.files.opening import open_match
from tabletop.files.scenarios.examples import examples
from tabletop.reports.content import compose
from tabletop.reports.paper import save
from tabletop.session.session import Session
from tabletop.systems.protocol.display import Press
from tabletop.systems.protocol.effects import IMPACT
from tabletop.ui.canvas.view import around
from tabletop.ui.common.theme import apply_theme
from tabletop.ui.models.view_model import ViewModel
from tabletop.ui.table.map_view import FollowingView
from tests.ui.conftest import Player
from tests.ui.test_plan import Planning

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


class Stage:
    """The hands of the window tests, without pytest."""

    @staticmethod
    def wait(milliseconds):
        time.sleep(milliseconds / 1000)  # Unlike qWait, it lets other threads run.
        QApplication.processEvents()

    def waitUntil(self, is_so, timeout=5000):
        for _ in range(timeout // 50):
            self.wait(50)
            if is_so():
                return

    def __init__(self, folder, scheme="dark"):
        settings = QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat)
        for key, value in {"guided": True, "speed": 0, "library": folder, "scheme": scheme}.items():
            settings.setValue(key, value)
        self.player = Player(self, settings)
        self.player.window.resize(1280, 760)

    def show(self, match):
        self.player.window.documents.adopt(Session(match), None)
        QTest.qWait(50)
        return self.player

    def keep(self, name, window=None):
        QTest.qWait(100)
        (window or self.player.window).grab().save(str(PICTURES / f"{name}.png"))
        self.player.window.hide()


def under_fire(folder):
    """The bundled firefight, as a figure that is being shot at plots a run."""
    match = open_match("depot", seed=4)
    match.play(phases=1, auto=True)
    match.begin_phase()
    while True:
        name = match.declarer
        shots = [f.plan.shot for f in match.state.fighting() if f.plan.order.action == "shoot"]
        if any(shot.target == name for shot in shots):
            break
        side = Viewer(match.state[name].side, by_sight=True, knows_the_map=True)
        match.declare(match.system.tactics.doctrine(match.known_to(side), name, "advance"), side)
    stage = Stage(folder)
    model, (x, y) = stage.show(match).model, match.state[name].at
    model.send(Press("mode:hasty"))
    way = 1 if x < 24 else -1
    model.plot([(x + way, y + 3), (x + 2 * way, y + 6)])
    stage.keep("window")


def table(folder):
    """The players' screen, as a shot of the bundled firefight strikes."""
    match, stage = open_match("depot", seed=3), Stage(folder)
    match.play(phases=2, auto=True)
    player = stage.show(match)
    screen, players = player.window.show_players().window(), player.model.players
    screen.resize(1440, 712)
    QTest.qWait(300)
    entries = players.log.entries()
    hits = (n for n, e in enumerate(entries) if e.line and e.line.gist and e.line.gist.hits)
    players.playback.speed = 1.0
    players.playback.play(players.log, list(hits)[-1])
    players.playback._clock.setCurrentTime(round(1000 * IMPACT) + 120)
    players.playback._clock.pause()
    stage.keep("table", screen)
    screen.hide()


def melee(folder):
    stage = Stage(folder)
    player = stage.show(open_match("outnumbered", seed=2))
    player.key("Return", "2", "1", "1", "2")
    while not (player.model.draft and player.model.draft.figure == "Kestrel"):
        player.key("Return")
    stage.keep("melee")


def plan(folder):
    stage, match = Stage(folder, "light"), open_match("depot", seed=4)
    match.play(phases=1, auto=True)
    planning = Planning(stage.show(match))
    planning.open_tab("Danger map")
    planning.open_tab("Safest route")
    planning.click((21, 21))
    planning.settle()
    stage.keep("plan", planning.window)


def editor(folder):
    stage = Stage(folder, "light")
    player = stage.show(open_match("depot"))
    player.window.documents.edit_scenario()
    QTest.qWait(50)
    player.click(player.window.documents.document.scenario.figures[0].at)
    stage.keep("editor")


def report_page(folder):
    match = open_match("depot", seed=4)
    match.play(auto=True)
    reader, out = Session(match).spectator(REFEREE), Path(folder) / "report.pdf"
    save(reader, compose(reader, reader.log.phases(), whole_game=True), out, "a4")
    page = pypdfium2.PdfDocument(out)[0].render(scale=1.3, rev_byteorder=True, prefer_bgrx=True)
    image = QImage(
        bytes(page.buffer), page.width, page.height, page.stride, QImage.Format.Format_RGBX8888
    )
    image.save(str(PICTURES / "report.png"))


def examples_tables(folder):
    """Each example's table for the welcome page, close to its figures."""
    apply_theme(QWidget(), "dark", 13)
    for example in examples():
        session = Session(open_match(example.name, seed=1))
        view = FollowingView(ViewModel(session.spectator(REFEREE), QApplication.instance()), None)
        view.resize(760, 380)
        view.show()
        spots = [token.at for token in view.map_scene.tokens]
        # Of a mission in fog it shows only the first lamp's light, which anyone can see from afar.
        is_secret = session.scenario.rules.fog
        area = around([session.scenario.map.lamps[0].at], 4.5) if is_secret else around(spots, 2.5)
        width, height = session.scenario.map.size
        scale = max(760 / width, 380 / height, min(760 / area.width(), 380 / area.height()))
        half_width, half_height = 380 / scale, 190 / scale
        x = min(max(area.center().x(), half_width), width - half_width)
        y = min(max(area.center().y(), half_height), height - half_height)
        view.hold((x, y), scale)
        QTest.qWait(300)
        example.picture.parent.mkdir(exist_ok=True)
        view.viewport().grab().save(str(example.picture), quality=80)
        view.hide()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        for picture in (table, under_fire, melee, plan, editor, report_page, examples_tables):
            if sys.argv[1:] and picture.__name__ not in sys.argv:
                continue
            picture(tempfile.mkdtemp(dir=folder))
