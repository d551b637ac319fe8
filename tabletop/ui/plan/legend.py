"""The key to the shading on a plan's map."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from tabletop.drawing.heatmap import band_colours
from tabletop.planning.heatmap import Heatmap
from tabletop.ui.common.widgets import clear, label
from tabletop.ui.plan.planner import Planner


class Legend(QWidget):
    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self._planner = planner
        self._shown: Heatmap | None = None
        self.words, self._bands = label(), QHBoxLayout()
        self._bands.setSpacing(0)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.words)
        column.addLayout(self._bands)
        planner.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        if (heatmap := self._planner.heatmap) is self._shown:
            return
        self._shown = heatmap
        self.setVisible(heatmap is not None)
        clear(self._bands)
        if heatmap:
            self.words.setText(heatmap.legend)
            for number, words in enumerate(heatmap.labels()):
                band = label(words.replace("under ", "<").replace("over ", ">"), wrap=False)
                paper, ink = band_colours(heatmap)[number], "white" if number > 4 else "black"
                band.setStyleSheet(f"background: {paper}; color: {ink}; font-size: 10px;")
                band.setMinimumHeight(18)
                band.setAlignment(Qt.AlignmentFlag.AlignCenter)
                self._bands.addWidget(band, 1)
