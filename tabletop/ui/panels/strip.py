"""The top strip: the round and phase, who is next and what they may do, and the order of play."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QToolTip, QWidget

from tabletop.drawing.frame import font
from tabletop.drawing.labels import paint_pips
from tabletop.drawing.likeness import likeness
from tabletop.drawing.palette import emblem, pen
from tabletop.ui.common.theme import is_painted, text_size, theme_of
from tabletop.ui.common.widgets import label, tooltip
from tabletop.ui.models.view_model import ViewModel

NARROWEST, EDGE = 7.6, 1.7
"""The least width of a card, and the width of the count at each end, in heights of text."""
ROOMY = 10.5
"""The width from which a card has room for its figure's miniature."""
NOTCH = 120
"""One step of a mouse wheel, in eighths of a degree."""


class Strip(QWidget):
    def __init__(self, model: ViewModel) -> None:
        super().__init__()
        self._model = model
        self.title, self.prompt = label(role="title", wrap=False), label(wrap=False)
        self._stages = {stage: label(stage, "stage", wrap=False) for stage in model.turn.stages}
        self.cards = Cards(model)
        top = QHBoxLayout()
        top.setSpacing(3)
        top.addWidget(self.title)
        top.addSpacing(8)
        for stage in self._stages.values():
            stage.setAlignment(Qt.AlignmentFlag.AlignCenter)
            top.addWidget(stage)
        self.prompt.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(6, 0, 0, 0)
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(2)
        grid.addLayout(top, 0, 0)
        grid.addWidget(self.prompt, 1, 0)
        grid.addWidget(self.cards, 0, 1, 2, 1)
        grid.setColumnStretch(1, 1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        model.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        turn = self._model.turn
        self.title.setText(turn.title)
        for name, stage in self._stages.items():
            stage.setEnabled(name == turn.stage)
        prompt = self._prompt()
        # The strip keeps its height, so that the map never shifts under the pointer.
        needed = self.prompt.fontMetrics().horizontalAdvance(prompt) + 4
        self._grid.setColumnMinimumWidth(0, max(text_size() * 29, min(needed, text_size() * 45)))
        self.prompt.setText(prompt)
        self.prompt.setToolTip(tooltip(prompt))
        self.cards.update()

    def _prompt(self) -> str:
        model = self._model
        turn, ending = model.turn, model.position.ending
        if ending:
            return ending.result
        if model.playback.is_playing:
            return "Resolving…"
        if model.is_thinking:
            return "The tactician is thinking…"
        if question := model.question:
            return f"Waiting for {question.who}’s player"
        if turn.declaring:
            return f"{turn.who} is next" + (f", and may {turn.note}" if turn.note else "")
        return f"{turn.who} resolves next" if turn.who else "Ready to resolve"


class Cards(QWidget):
    """The row of figures' cards, in turn order. The wheel or a click at an end scrolls it."""

    chosen = Signal(str)
    pointed_at = Signal(object)
    """The name on the card under the pointer, or None."""

    def __init__(self, model: ViewModel) -> None:
        super().__init__()
        self._model = model
        self._first: int | None = None
        """The first card shown, once the row has been scrolled by hand."""
        self._beyond = 0, 0
        """How many cards do not fit, on the left and on the right."""
        self._turned = self._least_text = 0
        self.setMouseTracking(True)
        model.changed.connect(self._scroll_home)
        self._scroll_home()

    def enlarge(self, pixels: int) -> None:
        """Make the letters at least so high, whatever the size of other text."""
        self._least_text = pixels
        self._scroll_home()

    @property
    def _text(self) -> int:
        return max(text_size(), self._least_text)

    def _scroll_home(self) -> None:
        self._first = None
        self.setMinimumHeight(round(self._text * 3.7))

    def boxes(self) -> dict[str, QRectF]:
        turn, order = self._model.turn, self._model.position.turn_order
        names = turn.queue or (order[::-1] if turn.declaring else order)
        size = self._text
        edge = 0 if len(names) * size * NARROWEST <= self.width() else size * EDGE
        room = self.width() - 2 * edge
        fits = max(1, min(len(names), int(room / (size * NARROWEST))))
        width = min(size * 15, room / fits)
        now = names.index(who) if (who := self._model.awaited) in names else 0
        first = max(
            0, min(len(names) - fits, now - fits // 2 if self._first is None else self._first)
        )
        top = (self.height() - size * 3.6) / 2
        self._beyond = first, max(0, len(names) - first - fits)
        return {
            name: QRectF(edge + number * width + 1, top, width - 5, size * 3.6)
            for number, name in enumerate(names[first : first + fits])
        }

    def _at(self, pixel: QPointF) -> str | None:
        return next((name for name, box in self.boxes().items() if box.contains(pixel)), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for name, box in self.boxes().items():
                self._paint_card(painter, name, box)
            painter.setOpacity(1)
            painter.setPen(QColor(theme_of(self).dim))
            painter.setFont(font(self._text - 1, bold=True))
            edge = self._text * EDGE
            for left, arrow, more in zip((0, self.width() - edge), "‹›", self._beyond, strict=True):
                box = QRectF(left, 0, edge, self.height())
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"{arrow}\n{more}" * bool(more))

    def _paint_card(self, painter: QPainter, name: str, box: QRectF) -> None:
        position, theme, size = self._model.position, theme_of(self), self._text
        card = self._model.system.presenter.card(position, name)
        sides, own = list(dict(self._model.colours)), position[name].side
        side, colour_of_side = sides.index(own) if own in sides else 0, self._model.colour(own)
        painter.setOpacity(1 if position[name].is_fighting else 0.45)
        painter.setPen(pen(theme.text, 1.5) if name == self._model.awaited else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.panel))
        painter.drawRoundedRect(box, 6, 6)
        painter.fillRect(QRectF(box.left() + 1, box.top() + 4, 4, box.height() - 8), colour_of_side)
        inner = box.adjusted(9, 3, -5, -3)
        if position[name].portrait or (is_painted() and box.width() >= size * ROOMY):
            edge = round(min(box.height() - 4, box.width() * 0.3))
            model, density = self._model, self.devicePixelRatioF()
            image = likeness(model.system, position, name, model.colours, edge, density)
            painter.drawImage(round(box.left() + 7), round(box.center().y() - edge / 2), image)
            inner.adjust(edge, 0, 0, 0)
        rows = [
            QRectF(
                inner.left(),
                inner.top() + n * inner.height() / 3,
                inner.width(),
                inner.height() / 3,
            )
            for n in range(3)
        ]
        painter.fillPath(
            emblem(side, rows[0].center() + QPointF(inner.width() / 2 - 5, 0), 5), colour_of_side
        )
        heading, bold = rows[0].adjusted(0, 0, -11, 0), font(size, bold=True)
        first, _, rest = name.partition(" ")
        if rest[:1].isalpha() and QFontMetricsF(bold).horizontalAdvance(name) > heading.width():
            name = f"{first[:1]}. {rest}"
        # Names may differ only in a number at the end.
        middle, end = Qt.TextElideMode.ElideMiddle, Qt.TextElideMode.ElideRight
        for row, text, face, colour, cut in [
            (heading, name, bold, theme.text, middle),
            (rows[1], card.rank, font(size - 2), theme.dim, end),
            (rows[2], card.doing, font(size - 2), theme.text, end),
        ]:
            painter.setFont(face)
            painter.setPen(QColor(colour))
            text = painter.fontMetrics().elidedText(text, cut, int(row.width()))
            painter.drawText(
                row,
                Qt.AlignmentFlag.AlignVCenter
                | Qt.TextFlag.TextDontClip
                | Qt.TextFlag.TextSingleLine,
                text,
            )
        pip = size * 0.7
        left = QPointF(inner.right() - pip * card.actions[1], rows[1].center().y())
        paint_pips(painter, left, pip, card.actions, QColor(theme.text))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed_at.emit(self._at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if name := self._at(event.position()):
            self.chosen.emit(name)
        else:
            self._scroll(len(self.boxes()) * (1 if event.position().x() > self.width() / 2 else -1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        # A trackpad sends a notch of the wheel as many small steps.
        self._turned -= event.angleDelta().x() + event.angleDelta().y()
        cards = int(self._turned / NOTCH)
        self._turned -= cards * NOTCH
        self._scroll(cards)

    def _scroll(self, cards: int) -> None:
        self.boxes()
        before, after = self._beyond
        self._first = before + max(-before, min(after, cards))
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.pointed_at.emit(None)
        elif isinstance(event, QHelpEvent) and (name := self._at(QPointF(event.pos()))):
            card = self._model.system.presenter.card(self._model.position, name)
            QToolTip.showText(
                event.globalPos(), tooltip(name, card.doing, card.summary, *card.details), self
            )
            return True
        return super().event(event)
