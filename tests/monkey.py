"""A seeded monkey that clicks, drags and types in the window, with animation and fog on.

    python -m tests.monkey N [FIRST]

runs N seeds. A seed picks the example and the page to start on, and any exception fails it.
"""

import os
import random
import sys
import tempfile
import traceback
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock, patch

from PySide6.QtCore import (
    QEvent,
    QPoint,
    QPointF,
    QSettings,
    Qt,
    QThread,
    QTimer,
    QVariantAnimation,
)
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QMenuBar,
    QMessageBox,
    QTabBar,
    QWidget,
)

from tabletop.files.opening import open_session
from tabletop.files.scenarios.examples import examples
from tabletop.session.session import Session
from tabletop.ui.app.window import Window
from tabletop.ui.canvas.view import CanvasView
from tabletop.ui.models.playback import Playback
from tabletop.ui.panels.assessment import AssessmentView
from tabletop.ui.panels.strip import Cards

PAGES = {
    "welcome": Window.welcome,
    "table": lambda window: None,
    "players": Window.set_up_players,
    "replay": Window.replay,
    "planner": Window.plan,
    "editor": lambda window: window.documents.edit_scenario(),
    "house rules": Window.house_rules,
    "printing": Window.report,
}
CONTROLS = (
    *(QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar),
    *(QAbstractScrollArea, QMenuBar, AssessmentView, Cards),
)
KEYS = [
    *["Return"] * 8,
    *"ESANTWGCHROUDVMXF1234",
    *("Escape", "Backspace", "Delete", "Tab", "Space", "Left", "Right", "Up", "Down"),
]
WORDS = ["", "0", "3", "-1", "2.5", "1,200", "99999", "7 7 1", "dead", "Ada", "<b>&", "5'6\""]
LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
NONE, CTRL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier
STEPS = 150


class Monkey:
    def __init__(self, seed, folder):
        self.random, self.folder, self.trail, self.faults = random.Random(seed), folder, [], []
        self.window = None

    def play(self, example, page, steps):
        settings = QSettings(str(self.folder / "settings.ini"), QSettings.Format.IniFormat)
        # So slow that only the monkey moves an animation on, and a seed gives the same run again.
        settings.setValue("speed", 0.001)
        settings.setValue("library", str(self.folder / "library"))
        self.window = window = Window(settings)
        window.resize(1100, 680)
        window.show()
        watch = QTimer(window, interval=10)
        watch.timeout.connect(self._answer_blocking_dialog)
        watch.start()
        try:
            self._open(example, page)
            for _ in range(steps):
                if self.faults or not window.isVisible():
                    break
                self._step()
                self._animate()
                QApplication.processEvents()
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        finally:
            for other in self._windows()[1:]:
                other.close()
            window.documents.may_close = lambda: True
            window.close()
            window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _open(self, example, page):
        window = self.window
        scenario = open_session(example).scenario
        rules = replace(scenario.rules, options=replace(scenario.rules.options, fog=True))
        window.documents.adopt(Session.of(replace(scenario, rules=rules), 1), None)
        model = window.table.model
        assert model.true_position.rules.fog
        if page in ("replay", "printing") or self.random.random() < 0.5:
            model.session.match.play(self.random.randint(1, 2), auto=True)
            model.session.begin()
        model.referee(sees_all=self.random.random() < 0.3)
        model.lift_curtain()
        QApplication.processEvents()
        with patch.object(window.documents, "ask", lambda *_: QMessageBox.StandardButton.Discard):
            PAGES[page](window)
        QApplication.processEvents()

    def _windows(self):
        children = self.window.findChildren(QWidget)
        return [self.window, *(each for each in children if each.isWindow() and each.isVisible())]

    def _step(self):
        chance, pick = self.random.random(), self.random.choice
        if popup := QApplication.activePopupWidget():
            self._use_popup(popup)
            return
        top = QApplication.activeModalWidget() or pick(
            [each for each in self._windows() if each.windowType() != Qt.WindowType.ToolTip]
        )
        top.activateWindow()
        QApplication.processEvents()
        shown = [w for w in top.findChildren(QWidget) if w.isVisible() and w.window() is top]
        maps = [w for w in shown if isinstance(w, CanvasView)]
        controls = [w for w in shown if isinstance(w, CONTROLS) and not w.visibleRegion().isEmpty()]
        if chance < 0.3 or not controls:
            self._press_key(top)
        elif chance < 0.65 and maps:
            view = pick(maps)
            self._use_mouse(view.viewport(), self._on_map(view), self._on_map(view))
        else:
            widget = pick(controls)
            is_box = isinstance(widget, QLineEdit | QAbstractSpinBox)
            if is_box and self.random.random() < 0.8:
                self._type(widget)
            else:
                self._use_mouse(widget, self._within(widget), self._within(widget))

    def _within(self, widget):
        box = widget.visibleRegion().boundingRect() or widget.rect()
        if isinstance(widget, QMenuBar):
            box = widget.actionGeometry(self.random.choice(widget.actions()))
        across, down = (self.random.random() * size for size in (box.width(), box.height()))
        return box.topLeft() + QPoint(int(across), int(down))

    def _on_map(self, view):
        if view.canvas.tokens and self.random.random() < 0.6:
            pixel = view.frame.to(self.random.choice(view.canvas.tokens).at).toPoint()
            if view.viewport().rect().contains(pixel):
                return pixel
        return self._within(view.viewport())

    def _press_key(self, top):
        is_chord = self.random.random() < 0.15
        name = self.random.choice("ZZZYSCVDA" if is_chord else KEYS)
        self.trail.append(f"{'Ctrl+' * is_chord}{name} in {type(top).__name__}")
        key = getattr(Qt.Key, f"Key_{name}")
        QTest.keyClick(top.windowHandle(), key, CTRL if is_chord else NONE)

    def _type(self, box):
        word, handle = self.random.choice(WORDS), box.window().windowHandle()
        self.trail.append(f"type {word!r} in {type(box).__name__} {box.accessibleName()}")
        box.setFocus()
        box.selectAll()
        for key in (Qt.Key.Key_Delete, *word, Qt.Key.Key_Return):
            QTest.keyClick(handle, key)

    def _use_mouse(self, widget, start, end):
        top = widget.window()
        handle, first, last = top.windowHandle(), widget.mapTo(top, start), widget.mapTo(top, end)
        kinds = ["click", "drag", "right click", "double click", "wheel"]
        is_button = isinstance(widget, QAbstractButton | QMenuBar)
        [kind] = self.random.choices(kinds, [30 if is_button else 5, 4, 2, 1, 1])
        caption = widget.text() if isinstance(widget, QAbstractButton) else ""
        self.trail.append(f"{kind} {type(widget).__name__} {caption} at {first.toTuple()}")
        QTest.mouseMove(handle, first)
        if kind == "drag":
            QTest.mousePress(handle, LEFT, NONE, first)
            for pixel in ((first + last) / 2, last):
                QTest.mouseMove(handle, pixel)
            QTest.mouseRelease(handle, LEFT, NONE, last)
        elif kind == "double click":
            QTest.mouseDClick(handle, LEFT, NONE, first)
        elif kind == "wheel":
            at, turn = QPointF(first), QPoint(0, self.random.choice([-240, 240]))
            buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
            wheel = QWheelEvent(
                at, top.mapToGlobal(at), QPoint(), turn, buttons, NONE, phase, False
            )
            QApplication.sendEvent(handle, wheel)
        else:
            QTest.mouseClick(handle, RIGHT if kind == "right click" else LEFT, NONE, first)

    def _use_popup(self, popup):
        if isinstance(popup, QMenu):
            usable = [a for a in popup.actions() if a.isEnabled() and a.text() not in ("", "&Quit")]
            if not usable:
                popup.close()
                return
            popup.setActiveAction(action := self.random.choice(usable))
            self.trail.append(f"choose {action.text()}")
            popup = QApplication.activePopupWidget()
            if not action.menu():
                QTest.keyClick(popup.windowHandle(), Qt.Key.Key_Return)
        else:
            self.trail.append("choose from a list")
            handle, arrow = (
                popup.windowHandle(),
                self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]),
            )
            for key in [arrow] * self.random.randint(1, 4) + [Qt.Key.Key_Return]:
                QTest.keyClick(handle, key)

    def _animate(self):
        for playback in self.window.findChildren(Playback):
            if playback.is_playing:
                clock = playback.findChild(QVariantAnimation)
                share = self.random.choice([0.3, 0.6, 1])
                clock.setCurrentTime(clock.currentTime() + round(share * clock.duration()))

    def _answer_blocking_dialog(self):
        """Get out of an `exec`, which would otherwise wait for ever."""
        if QThread.currentThread().loopLevel():
            dialog = QApplication.activePopupWidget() or QApplication.activeModalWidget()
            if isinstance(dialog, QMessageBox):
                answer = self.random.choice(dialog.buttons())
                self.trail.append(f"answer {answer.text()}")
                answer.click()
            elif dialog:
                dialog.close()

    def file_dialog(self, parent, title, start, kinds):
        """A stand-in that cancels, or picks a file in the monkey's own folder."""
        saved, dialog = sorted(self.folder.glob("saved*")), Mock()

        def selected():
            if dialog.setDefaultSuffix.called:
                return [str(self.folder / f"saved{Path(start).suffix}")]
            return [str(self.random.choice([*saved, self.folder / "missing"]))]

        dialog.exec.return_value, dialog.selectedFiles = self.random.random() < 0.8, selected
        return dialog

    def note(self, kind, fault, trace):
        self.faults.append("".join(traceback.format_exception(kind, fault, trace)))


@contextmanager
def confined(monkey):
    """Keep the monkey from real files and printers, and collect what Qt would only print."""
    stand_ins = {
        "tabletop.ui.common.file_dialogs._file_dialog": monkey.file_dialog,
        "tabletop.ui.report_dialog.QPrintDialog": lambda *_: Mock(exec=lambda: False),
        "tabletop.ui.models.playback.REACTION_TIME": 0,
        "tabletop.planning.workers.cores": lambda: 1,
        "sys.excepthook": monkey.note,
        "sys.unraisablehook": lambda a: monkey.note(a.exc_type, a.exc_value, a.exc_traceback),
        "threading.excepthook": lambda a: monkey.note(a.exc_type, a.exc_value, a.exc_traceback),
    }
    with ExitStack() as stack, chdir(monkey.folder):
        for name, stand_in in stand_ins.items():
            stack.enter_context(patch(name, stand_in))
        yield


def start_of(seed):
    """The example and the page that a seed starts on."""
    names, (row, column) = [each.name for each in examples()], divmod(seed, len(PAGES))
    return names[row % len(names)], list(PAGES)[column]


def run(seed, steps=STEPS):
    """A report of the first exception with the steps that led to it, or "" if there was none."""
    example, page = start_of(seed)
    with tempfile.TemporaryDirectory(prefix="tabletop-monkey-") as folder:
        monkey = Monkey(seed, Path(folder))
        with confined(monkey):
            try:
                monkey.play(example, page, steps)
            except Exception:
                monkey.note(*sys.exc_info())
    if not monkey.faults:
        return ""
    return "\n".join([f"Seed {seed}: {example}, {page}", *monkey.trail[-8:], monkey.faults[0]])


def main(count, first=0):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    QApplication(["monkey"])
    failed = 0
    for seed in range(first, first + count):
        report = run(seed)
        failed += bool(report)
        print(report or f"Seed {seed}: no fault", flush=True)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
