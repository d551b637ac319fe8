"""The page shown before a game is open: what a crash cut short, the examples and recent files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPixmap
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
from tabletop.files.scenarios.examples import Example, examples
from tabletop.ui.app.recovery import Recovery, when
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, label, tooltip

MOST_OFFERS = 3


class Picture(QWidget):
    """An example's table, filling the width that it is given."""

    clicked = Signal()

    def __init__(self, example: Example, height: int = 17) -> None:
        """`height` is in sizes of the text."""
        super().__init__()
        self._file = str(example.picture)
        self.setAccessibleName(f"The table of {example.title}")
        self.setFixedHeight(text_size() * height)

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio, outline = self.devicePixelRatioF(), QPainterPath()
        image = QPixmap(self._file).scaled(
            self.size() * ratio,
            Qt.AspectRatioMode.KeepAspectRatioByExpanding,
            Qt.TransformationMode.SmoothTransformation,
        )
        place = QRectF(QPointF(), image.size() / ratio)
        place.moveCenter(QRectF(self.rect()).center())
        outline.addRoundedRect(self.rect(), 6, 6)
        with QPainter(self) as painter:
            painter.setClipPath(outline)
            painter.drawPixmap(place, image, QRectF(image.rect()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_inside = self.rect().contains(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and is_inside:
            self.clicked.emit()


def _example_card(example: Example, play: QPushButton) -> QFrame:
    card, picture, row = QFrame(), Picture(example, 10), QHBoxLayout()
    card.setObjectName("panel")
    card.setToolTip(tooltip(example.description))
    picture.setCursor(Qt.CursorShape.PointingHandCursor)
    picture.clicked.connect(play.click)
    play.setAccessibleName(f"Play {example.title}")
    play.setMinimumWidth(text_size() * 6)
    words = QVBoxLayout()
    words.setSpacing(0)
    words.addWidget(label(example.title, "heading"))
    words.addWidget(label(example.description.split(". ")[0], "dim"))
    row.addLayout(words, 1)
    row.addWidget(play)
    column = QVBoxLayout(card)
    column.setContentsMargins(8, 8, 8, 8)
    column.addWidget(picture)
    column.addLayout(row, 1)
    return card


def _banner(title: str, description: str, *buttons: QPushButton) -> QFrame:
    card = QFrame()
    card.setObjectName("banner")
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


def _in_columns(widgets: Sequence[QWidget], columns: int) -> QGridLayout:
    grid = QGridLayout()
    for number, widget in enumerate(widgets):
        grid.addWidget(widget, *divmod(number, columns))
        grid.setColumnStretch(number % columns, 1)
    return grid


def _offer(recovery: Recovery, newest: Generation, is_primary: bool) -> QFrame:
    def decline() -> None:
        dismiss(newest.folder)
        card.hide()

    resume = button("Resume", partial(recovery.resume, newest))
    resume.setObjectName("primary" if is_primary else "")
    card = _banner(
        f"Tabletop stopped unexpectedly during “{newest.about.title}”",
        f"{newest.about.moment}. Autosaved {when(newest)}.",
        button("Dismiss", decline, "It stays under File > Open an autosave."),
        resume,
    )
    return card


class Welcome(QScrollArea):
    started = Signal(Example)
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
        column.addLayout(_in_columns(own, 2))
        cards = []
        for number, example in enumerate(examples()):
            play = button("Play", partial(self.started.emit, example))
            play.setObjectName("" if number or interrupted else "primary")
            cards.append(_example_card(example, play))
        column.addLayout(_in_columns(cards, 3))
        column.addStretch(2)
        self.setWidget(sheet)
        self.setWidgetResizable(True)
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.setFrameShape(QFrame.Shape.NoFrame)
