"""Orders side by side, each with a chart of how its attack may end."""

from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QToolTip, QVBoxLayout, QWidget

from tabletop.board.switching import switched
from tabletop.drawing.frame import font
from tabletop.drawing.palette import INK, WHITE, slice_colour
from tabletop.planning.sandbox import Comparison
from tabletop.systems.protocol.display import Slice
from tabletop.systems.protocol.tactics import Alternative
from tabletop.text import percent
from tabletop.ui.common.theme import text_size, theme_of
from tabletop.ui.common.widgets import button, label, tooltip
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.tab import Tab

LEFT, CENTRE = Qt.AlignmentFlag.AlignVCenter, Qt.AlignmentFlag.AlignCenter


def _slices(row: Comparison) -> list[Slice]:
    return [s for s in (row.attack.finer_bar or row.attack.bar) if s.share] if row.attack else []


class Charts(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Comparison] = []
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def display(self, rows: list[Comparison]) -> None:
        self.rows = rows
        self.setMinimumHeight(round(self.box(len(rows)).top()))
        self.setAccessibleDescription(" ".join(self._in_words(row) for row in rows))
        self.update()

    def box(self, number: int) -> QRectF:
        """The rectangle of a row. Row −1 is the headings."""
        height = text_size() * 1.9
        return QRectF(0, (number + 1) * height, self.width(), height)

    def _at(self, pixel: QPointF) -> Comparison | None:
        return next((row for n, row in enumerate(self.rows) if self.box(n).contains(pixel)), None)

    def _in_words(self, row: Comparison) -> str:
        return f"{row.words} " + ", ".join(f"{s.label} {percent(s.share)}" for s in _slices(row))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if row := self._at(event.position()):
            self.chosen.emit(row.order)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (row := self._at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tooltip(self._in_words(row)), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        size, theme = text_size(), theme_of(self)
        name, number = size * 14, size * 6.5

        def write(box: QRectF, text: str, colour: str, where: Qt.AlignmentFlag = LEFT) -> None:
            painter.setPen(QColor(colour))
            short = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, int(box.width())
            )
            painter.drawText(box, where | Qt.TextFlag.TextSingleLine, short)

        def cells(row: int) -> list[QRectF]:
            box = self.box(row)
            edges = [0, name, name + number, name + 2 * number, box.right()]
            return [QRectF(a, box.top(), b - a - 4, box.height()) for a, b in pairwise(edges)]

        with QPainter(self) as painter:
            painter.setFont(font(size - 1))
            *headings, key = cells(-1)
            has_risk = any(row.risk is not None for row in self.rows)
            for box, text in zip(
                headings, ("Order", "Strikes", "Is struck" * has_risk), strict=True
            ):
                write(box, text, theme.dim)
            for part in {s.label: s for row in self.rows for s in _slices(row)}.values():
                painter.fillRect(
                    QRectF(key.left(), key.center().y() - 5, 10, 10), slice_colour(part)
                )
                write(key.adjusted(13, 0, 0, 0), part.label, theme.dim)
                key.setLeft(key.left() + painter.fontMetrics().horizontalAdvance(part.label) + 22)
            for index, row in enumerate(self.rows):
                *boxes, bar = cells(index)
                chances = row.attack.chance if row.attack else None, row.risk
                texts = row.label, *("" if c is None else percent(c) for c in chances)
                painter.setFont(font(size, bold=not index))
                for box, text in zip(boxes, texts, strict=True):
                    write(box, text, theme.text)
                painter.setFont(font(size - 2))
                if not row.attack:
                    write(bar, row.words, theme.dim)
                left = bar.left()
                for part in _slices(row):
                    width, colour = bar.width() * part.share, slice_colour(part)
                    piece = QRectF(left, bar.top() + 3, max(1, width - 1), bar.height() - 6)
                    painter.fillRect(piece, colour)
                    if width > size * 2.6:
                        ink = INK if colour.lightness() > 118 and part.tone != "bad" else WHITE
                        write(piece, percent(part.share), ink, CENTRE)
                    left += width


class CompareTab(Tab):
    title = "Compare orders"

    def __init__(self, planner: Planner) -> None:
        super().__init__(planner)
        self._pinned: list[Alternative] = []
        self.charts, scroller = Charts(), QScrollArea()
        self.charts.chosen.connect(planner.try_order)
        scroller.setWidget(self.charts)
        scroller.setWidgetResizable(True)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        self.hint = label(role="dim")
        row = QHBoxLayout()
        row.addWidget(self.hint, 1)
        row.addWidget(button("Pin this order", self._pin, "Keep it here while you try others."))
        column = QVBoxLayout(self)
        column.addLayout(row)
        column.addWidget(scroller)

    def refresh(self) -> None:
        name, sandbox = self.planner.figure, self.planner.sandbox
        pinned = [each for each in self._pinned if each.order.figure == name]
        position, preview = self.planner.known, sandbox.system.editor.preview
        legal = [
            each
            for each in pinned
            if not preview(switched(position, each.order), each.order, None).objections
        ]
        self.charts.display(rows := sandbox.compare(name, legal) if name else [])
        risk = " “Is struck” supposes that every enemy who can act shoots at the figure."
        self.hint.setText(
            "Click a row to take that order." + risk * any(r.risk is not None for r in rows)
        )

    def _pin(self) -> None:
        self.planner.keep()
        if draft := self.planner.draft:
            self._pinned.append(Alternative(f"Pinned {len(self._pinned) + 1}", draft.order))
            self.refresh()
