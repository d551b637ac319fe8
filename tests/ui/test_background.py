import gc
import threading
import time

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from tabletop import progress
from tabletop.errors import BadInput
from tabletop.ui.common import background
from tabletop.ui.common.background import ProgressStrip, run_in_background


def endless(*_):
    while True:
        progress.report("Joining walls", 0.25)
        time.sleep(0.005)


def test_quick_work_runs_on_another_thread_and_shows_nothing(qapp):
    turns = []
    QTimer.singleShot(0, lambda: turns.append("the event loop ran"))
    assert run_in_background(None, "Work", threading.get_ident) != threading.get_ident()
    assert not turns


def test_an_error_in_the_work_is_raised_to_the_caller(qapp):
    def work():
        raise BadInput("no")

    with pytest.raises(BadInput, match="no"):
        run_in_background(None, "Work", work)


def test_long_work_shows_its_progress_and_stops_at_escape(player, monkeypatch):
    monkeypatch.setattr(background, "DELAY", 0)

    def watch(dialog):
        try:
            player.qtbot.waitUntil(lambda: dialog.bar.value() == 25)
            assert dialog.doing.text() == "Joining walls"
        finally:
            QTest.keyClick(dialog, Qt.Key.Key_Escape)

    player.when_asked(watch)
    with pytest.raises(progress.Cancelled):
        run_in_background(player.window, "Work", endless)


@pytest.fixture
def worker(qtbot):
    qtbot.addWidget(made := ProgressStrip())
    return made


def test_a_worker_leaves_the_window_live_and_cancel_drops_its_work(worker, qtbot):
    delivered = []
    worker.start("Work", endless, delivered.append)
    qtbot.waitUntil(lambda: worker.bar.value() == 25)
    assert worker.isVisible() and worker.doing.text() == "Joining walls…"
    with qtbot.waitSignal(worker.cancelled):
        QTest.mouseClick(worker.findChild(QPushButton), Qt.MouseButton.LeftButton)
    qtbot.waitUntil(gc.isenabled)
    assert not (worker.isVisible() or worker.is_busy or delivered)


def test_a_worker_delivers_only_its_latest_work_and_on_the_drawing_thread(worker, qtbot):
    delivered, gate = [], threading.Event()
    worker.start("Stale", gate.wait, delivered.append)
    worker.start("Fresh", gate.wait, lambda _: delivered.append(threading.get_ident()))
    gate.set()
    qtbot.waitUntil(gc.isenabled)
    assert delivered == [threading.get_ident()]


def test_a_worker_passes_on_a_refusal(worker, qtbot):
    def work():
        raise BadInput("no")

    with qtbot.waitSignal(worker.failed) as heard:
        worker.start("Work", work, print)
    assert heard.args == ["no"]
