"""The slider that runs through a game, with its phases named beneath it."""

import re

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider

from tabletop.session.log import PhaseLog
from tabletop.ui.common.theme import text_size, theme_of

STEPS = 1000
"""The slider's steps to each phase."""
INSET = 7
"""Half the handle's width, by which its travel stops short of each end."""


class Timeline(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._phase_logs: list[PhaseLog] = []
        self.setAccessibleName("Timeline")
        self.setSingleStep(STEPS // 20)
        self.setPageStep(STEPS)
        self.setMinimumHeight(2 * text_size() + 24)

    def span(self, phase_logs: list[PhaseLog]) -> None:
        self._phase_logs = phase_logs
        self.setMaximum(max(0, len(phase_logs) * STEPS - 1))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Jump to the spot that is pressed, since a finger cannot find the handle."""
        share = (event.position().x() - INSET) / (self.width() - 2 * INSET)
        self.setSliderPosition(round(share * self.maximum()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        width = (self.width() - 2 * INSET) / max(1, len(self._phase_logs))
        top = self.height() / 2 + 8
        with QPainter(self) as painter:
            painter.setPen(theme_of(self).dim)
            for number, phase_log in enumerate(self._phase_logs):
                box = QRectF(INSET + number * width, top, width, self.height() - top)
                painter.drawLine(box.topLeft(), box.bottomLeft())
                for name in (phase_log.title, ".".join(re.findall("[0-9]+", phase_log.title))):
                    if self.fontMetrics().horizontalAdvance(name) + 6 < width:
                        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
                        break
