"""The page shown before a game is open: the bundled scenarios, and files used lately."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from tabletop.files.opening import examples
from tabletop.ui.theme import text_size
from tabletop.ui.widgets import button, label


class Welcome(QScrollArea):
    chosen = Signal(str)
    browse = Signal()
    build = Signal()

    def __init__(self, recent: list[str]) -> None:
        super().__init__()
        sheet = QWidget()
        sheet.setMaximumWidth(text_size() * 54)
        column = QVBoxLayout(sheet)
        column.setSpacing(10)
        column.addStretch(1)
        column.addWidget(label("Tabletop", "title"))
        column.addWidget(label("Plot the moves. It measures, referees and gives the odds.", "dim"))
        for number, example in enumerate(examples()):
            card = QFrame()
            card.setObjectName("panel")
            words = QVBoxLayout()
            words.addWidget(label(example.title, "heading"))
            words.addWidget(label(example.description, "dim"))
            play = button("Play", partial(self.chosen.emit, example.name))
            play.setObjectName("" if number else "primary")
            play.setAccessibleName(f"Play {example.title}")
            play.setMinimumWidth(text_size() * 7)
            row = QHBoxLayout(card)
            row.setContentsMargins(14, 10, 14, 10)
            row.addLayout(words, 1)
            row.addWidget(play)
            column.addWidget(card)
        column.addWidget(button("Build a scenario of your own", self.build.emit))
        column.addWidget(button("Open a scenario, a saved game or a map…", self.browse.emit))
        for path in recent[:4]:
            column.addWidget(button(Path(path).name, partial(self.chosen.emit, path), path))
        column.addStretch(2)
        self.setWidget(sheet)
        self.setWidgetResizable(True)
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.setFrameShape(QFrame.Shape.NoFrame)
