"""Orders side by side, each with a chart of how its attack may end."""

from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QToolTip, QVBoxLayout, QWidget

from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.board.switching import switched
from tabletop.drawing.frame import font
from tabletop.drawing.palette import INK, WHITE, slice_colour
from tabletop.planning.sandbox import Sandbox
from tabletop.systems.protocol.display import Slice
from tabletop.systems.protocol.tactics import SUPPOSITIONS, Alternative
from tabletop.text import percent
from tabletop.ui.common.theme import text_size, theme_of
from tabletop.ui.common.widgets import button, label, say, tooltip
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.tab import OddsTab, choice, offer

LEFT, CENTRE = Qt.AlignmentFlag.AlignVCenter, Qt.AlignmentFlag.AlignCenter
OF_MELEE = (
    "The first wound, if the others fight as the app would and nobody makes a Quick Defense. "
    "A duel is followed through both exchanges, and a larger bout through the first."
)


class Row(NamedTuple):
    label: str
    chances: tuple[Fraction | None, Fraction | None]
    """Of striking, and of being struck."""
    slices: list[Slice]
    words: str = ""
    order: Order | None = None
    """What a click on it takes."""


def _of_orders(sandbox: Sandbox, name: str, pinned: list[Alternative]) -> list[Row]:
    position, preview = sandbox.position, sandbox.system.editor.preview
    legal = [
        each
        for each in pinned
        if not preview(switched(position, each.order), each.order, None).objections
    ]
    rows = []
    for each in sandbox.compare(name, legal):
        attack = each.attack
        slices = [s for s in attack.finer_bar or attack.bar if s.share] if attack else []
        chances = attack.chance if attack else None, each.risk
        rows.append(Row(each.label, chances, slices, each.words, each.order))
    return rows


def _of_gambits(sandbox: Sandbox, name: str, game: AnyPosition | None) -> list[Row]:
    return [
        Row(each.label, (each.wounds, each.is_wounded), [s for s in each.bar if s.share])
        for each in sandbox.system.tactics.gambits(game or sandbox.position, name)
    ]


class Charts(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._headings = "", "", ""

    def display(self, headings: tuple[str, str, str], rows: list[Row]) -> None:
        self._headings, self.rows = headings, rows
        takes = any(row.order for row in rows)
        self.setCursor(Qt.CursorShape.PointingHandCursor if takes else Qt.CursorShape.ArrowCursor)
        self.setMinimumHeight(round(self.box(len(rows)).top()))
        self.setAccessibleDescription(" ".join(self._in_words(row) for row in rows))
        self.update()

    def box(self, number: int) -> QRectF:
        """The rectangle of a row. Row −1 is the headings."""
        height = text_size() * 1.9
        return QRectF(0, (number + 1) * height, self.width(), height)

    def _at(self, pixel: QPointF) -> Row | None:
        return next((row for n, row in enumerate(self.rows) if self.box(n).contains(pixel)), None)

    def _in_words(self, row: Row) -> str:
        return f"{row.words} " + ", ".join(f"{s.label} {percent(s.share)}" for s in row.slices)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (row := self._at(event.position())) and row.order:
            self.chosen.emit(row.order)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (row := self._at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tooltip(self._in_words(row)), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        size, theme = text_size(), theme_of(self)
        name, number = size * 14, size * 6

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
            for box, text in zip(headings, self._headings, strict=True):
                write(box, text, theme.dim)
            for part in {s.label: s for row in self.rows for s in row.slices}.values():
                painter.fillRect(
                    QRectF(key.left(), key.center().y() - 5, 10, 10), slice_colour(part)
                )
                write(key.adjusted(13, 0, 0, 0), part.label, theme.dim)
                key.setLeft(key.left() + painter.fontMetrics().horizontalAdvance(part.label) + 22)
            for index, row in enumerate(self.rows):
                *boxes, bar = cells(index)
                texts = row.label, *("" if c is None else percent(c) for c in row.chances)
                painter.setFont(font(size, bold=bool(row.order) and not index))
                for box, text in zip(boxes, texts, strict=True):
                    write(box, text, theme.text)
                painter.setFont(font(size - 2))
                if not row.slices:
                    write(bar, row.words, theme.dim)
                left = bar.left()
                for part in row.slices:
                    width, colour = bar.width() * part.share, slice_colour(part)
                    piece = QRectF(left, bar.top() + 3, max(1, width - 1), bar.height() - 6)
                    painter.fillRect(piece, colour)
                    if width > size * 2.6:
                        ink = INK if colour.lightness() > 118 and part.tone != "bad" else WHITE
                        write(piece, percent(part.share), ink, CENTRE)
                    left += width


class CompareTab(OddsTab):
    title = "Compare orders"

    def __init__(self, planner: Planner) -> None:
        super().__init__(planner)
        self._pinned: list[Alternative] = []
        self.charts, scroller = Charts(), QScrollArea()
        self.charts.chosen.connect(planner.try_order)
        scroller.setWidget(self.charts)
        scroller.setWidgetResizable(True)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        self.hint, self.whose = label(role="dim"), choice("Figure to compare for")
        self.whose.activated.connect(self.refresh)
        self.pin = button("Pin this order", self._pin, "Keep it here while you try others.")
        row = QHBoxLayout()
        for widget, share in ((self.whose, 0), (self.reckoner, 1), (self.hint, 1), (self.pin, 0)):
            row.addWidget(widget, share)
        column = QVBoxLayout(self)
        column.addLayout(row)
        column.addWidget(scroller)

    def refresh(self) -> None:
        planner, sandbox = self.planner, self.planner.sandbox
        ours = (figure.name for figure in sandbox.base.friends(sandbox.side))
        engaged = [name for name in ours if planner.system.tactics.has_gambits(sandbox.base, name)]
        # The engaged take no orders, so they can be chosen nowhere else.
        game = planner.spectator.log.position(with_attempt=False)
        due = planner.spectator.view.turn.who
        first = due if due in engaged and not self.whose.count() else None
        offer(self.whose, filter(None, [planner.figure, *engaged]), first)
        name = self.whose.currentText()
        self.whose.setVisible(bool(engaged))
        self.pin.setVisible(name not in engaged)
        self.reckoner.cancel()
        self.explain("")
        if name in engaged:
            is_as_played = sandbox.base is sandbox.real and name in game.figures
            how = partial(
                _of_gambits, name=name, game=self.reckoner.copy(game) if is_as_played else None
            )
            self.reckoner.reckon("Fighting out each way", sandbox, how, self._show_gambits)
        elif name:
            pinned = [each for each in self._pinned if each.order.figure == name]
            how = partial(_of_orders, name=name, pinned=pinned)
            self.reckoner.reckon("Comparing orders", sandbox, how, self._show_orders)

    def explain(self, words: str) -> None:
        self.charts.display(("", "", ""), [])
        say(self.hint, words)

    def _show_orders(self, rows: list[Row]) -> None:
        has_risk = self.planner.system.tactics.knows_risks
        self.charts.display(("Order", "Strikes", "Is struck" * has_risk), rows)
        risk = (
            f" “Is struck” is the chance {SUPPOSITIONS[self.planner.sandbox.supposition].clause}."
        )
        say(self.hint, "Click a row to take that order." + risk * has_risk)

    def _show_gambits(self, rows: list[Row]) -> None:
        self.charts.display(("First exchange", "Wounds", "Wounded"), rows)
        say(self.hint, OF_MELEE)

    def _pin(self) -> None:
        self.planner.keep()
        if draft := self.planner.draft:
            self._pinned.append(Alternative(f"Pinned {len(self._pinned) + 1}", draft.order))
            self.refresh()
