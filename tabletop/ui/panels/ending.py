"""What became of everyone, shown when a game has ended."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QVBoxLayout, QWidget

from tabletop.session.outcome import Force, Outcome
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import clear, label
from tabletop.ui.models.view_model import ViewModel


class EndingPanel(QWidget):
    def __init__(self, model: ViewModel) -> None:
        super().__init__()
        self._model = model
        self._shown: Outcome | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(10)

    def refresh(self) -> None:
        summed_up = self._model.outcome
        self.setVisible(summed_up is not None)
        if summed_up != self._shown:
            self._shown = summed_up
            clear(self._column)
            if summed_up:
                self._column.addWidget(label(f"It took {summed_up.length}.", "dim"))
                for force in sorted(summed_up.forces, key=lambda force: not force.has_won):
                    self._column.addLayout(self._listed(force))

    def _listed(self, force: Force) -> QGridLayout:
        grid, stripe = QGridLayout(), QFrame()
        stripe.setFixedHeight(3)
        stripe.setStyleSheet(f"background: {self._model.colour(force.side).name()};")
        grid.addWidget(label(f"{force.side}: {force.tally}", "heading"), 0, 0, 1, 2)
        grid.addWidget(stripe, 1, 0, 1, 2)
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(1, 1)
        for row, fate in enumerate(force.figures, 2):
            has_fallen, name = fate.has_fallen, label(fate.name)
            words = f"{fate.in_words}. Wounds: {fate.wounds}" if fate.is_hurt else fate.in_words
            name.setMaximumWidth(text_size() * 9)
            grid.addWidget(name, row, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(label(words, "bad" if has_fallen else "dim"), row, 1)
        return grid
