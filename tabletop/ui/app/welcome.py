"""The page shown before a game is open: what a crash cut short, the examples and recent files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from tabletop.files.saves.autosave import Generation, dismiss
from tabletop.files.scenarios.examples import examples
from tabletop.ui.app.recovery import Recovery, when
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, label

MOST_OFFERS = 3


def _card(title: str, description: str, *buttons: QPushButton) -> QFrame:
    card = QFrame()
    card.setObjectName("panel")
    words = QVBoxLayout()
    words.addWidget(label(title, "heading"))
    words.addWidget(label(description, "dim"))
    words.addStretch(1)
    row = QHBoxLayout(card)
    row.setContentsMargins(14, 10, 14, 10)
    row.addLayout(words, 1)
    for each in buttons:
        each.setAccessibleName(f"{each.text()} {title}")
        each.setMinimumWidth(text_size() * 7)
        row.addWidget(each)
    return card


def _in_twos(widgets: Sequence[QWidget]) -> QGridLayout:
    grid = QGridLayout()
    for number, widget in enumerate(widgets):
        grid.addWidget(widget, *divmod(number, 2))
        grid.setColumnStretch(number % 2, 1)
    return grid


def _offer(recovery: Recovery, newest: Generation, is_primary: bool) -> QFrame:
    def decline() -> None:
        dismiss(newest.folder)
        card.hide()

    resume = button("Resume", partial(recovery.resume, newest))
    resume.setObjectName("primary" if is_primary else "")
    card = _card(
        f"Tabletop stopped unexpectedly during “{newest.about.title}”",
        f"{newest.about.moment}. Autosaved {when(newest)}.",
        button("Dismiss", decline, "It stays under File > Open an autosave."),
        resume,
    )
    card.setObjectName("banner")
    return card


class Welcome(QScrollArea):
    chosen = Signal(str)
    browse = Signal()
    build = Signal()

    def __init__(self, recent: list[str], recovery: Recovery) -> None:
        super().__init__()
        sheet = QWidget()
        sheet.setMaximumWidth(text_size() * 88)
        column = QVBoxLayout(sheet)
        column.setSpacing(10)
        column.addStretch(1)
        column.addWidget(label("Tabletop", "title"))
        column.addWidget(label("Plot the moves. It measures, referees and gives the odds.", "dim"))
        interrupted = recovery.interrupted()[:MOST_OFFERS]
        for number, newest in enumerate(interrupted):
            column.addWidget(_offer(recovery, newest, is_primary=not number))
        own = [
            button("Build a scenario of your own", self.build.emit),
            button("Open a scenario, a saved game or a map…", self.browse.emit),
            *(button(Path(p).name, partial(self.chosen.emit, p), p) for p in recent[:4]),
        ]
        column.addLayout(_in_twos(own))
        cards = []
        for number, example in enumerate(examples()):
            play = button("Play", partial(self.chosen.emit, example.name))
            play.setObjectName("" if number or interrupted else "primary")
            cards.append(_card(example.title, example.description, play))
        column.addLayout(_in_twos(cards))
        column.addStretch(2)
        self.setWidget(sheet)
        self.setWidgetResizable(True)
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.setFrameShape(QFrame.Shape.NoFrame)
