"""The card that gives a result and its dice, large enough to read across a table."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath

from tabletop.drawing.frame import font
from tabletop.drawing.labels import canvas
from tabletop.drawing.palette import WHITE, pen
from tabletop.engine.dice import Throw
from tabletop.systems.protocol.effects import CardRoll, ResultCard

PANEL, EDGE, FALL = "#15181d", "#59616e", "#c4222a"
HARM, DIM, FAILED = "#ff7466", "#b4bcc9", "#3b424f"
ACROSS, MOST_DICE, WIDEST = 10, 30, 24
"""Dice in a row, dice in all, and the card's greatest width in heights of its text."""
DIE, GAP, PAD = 1.75, 0.22, 0.65
LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def faces(throw: Throw) -> list[tuple[int, bool]]:
    """The numbers to show, each with whether it counts. Real dice may have given only a result."""
    if not throw.faces or throw.ruled:
        return []
    dice, value = throw.dice, throw.value
    if dice.tn is None:
        most = value if dice.at_most is None else dice.at_most
        succeeds = (dice.at_least or 0) <= value <= most
        return [(face, succeeds) for face in throw.faces[:MOST_DICE]]
    return [(face, face >= dice.tn) for face in sorted(throw.faces, reverse=True)[:MOST_DICE]]


def caption(roll: CardRoll) -> str:
    dice, result = roll.throw.dice, roll.throw.result
    said = f"rolls {result} on {dice}" if dice.tn is None else f"{dice.purpose}: {result}"
    return ", ".join(filter(None, [f"{dice.who} {said}", roll.needs]))


@lru_cache(maxsize=16)
def dice_card(card: ResultCard, unit: int, density: float) -> QImage:
    """A card whose ordinary letters are `unit` pixels high."""
    big, plain, small = font(round(unit * 1.45), True), font(unit), font(round(unit * 0.85))
    lead = _width(big, f"{card.word} ") if card.word else 0
    rolled = [faces(roll.throw) for roll in card.rolls]
    widths = [lead + _width(plain, card.about), _width(big, card.fall.upper())]
    widths += [_width(small, caption(roll)) for roll in card.rolls]
    widths += [(min(ACROSS, len(each)) * (DIE + GAP) - GAP) * unit for each in rolled]
    inner, pad = min(max(widths) + 2, WIDEST * unit), PAD * unit
    band, head = 2.3 * unit * bool(card.fall), 2.3 * unit * bool(card.word)
    rows = sum(-(-len(each) // ACROSS) * (DIE + GAP) + 1.4 for each in rolled) * unit
    box = QRectF(1, 1, inner + 2 * pad, band + head + rows + 0.3 * unit * bool(rolled))
    image, painter = canvas(box.width() + 2, box.height() + 2, density)
    shape = QPainterPath()
    shape.addRoundedRect(box, unit * 0.55, unit * 0.55)
    painter.fillPath(shape, QColor(PANEL))
    if card.fall:
        top = QPainterPath()
        top.addRect(0, 0, box.width() + 2, band + 1)
        painter.fillPath(shape & top, QColor(FALL))
        _write(painter, QRectF(pad + 1, 1, inner, band), card.fall.upper(), big, WHITE)
    painter.strokePath(shape, pen(edge_of(card), 1.5))
    line = QRectF(pad + 1, band + 1, inner, head)
    _write(painter, line, card.word, big, HARM if card.is_harm else WHITE)
    _write(painter, line.adjusted(lead, unit * 0.15, 0, 0), card.about, plain, WHITE)
    y = line.bottom()
    for roll, each in zip(card.rolls, rolled, strict=True):
        for number, (face, counts) in enumerate(each):
            row, column = divmod(number, ACROSS)
            corner = QPointF(line.left(), y) + QPointF(column, row) * (DIE + GAP) * unit
            _die(painter, corner, unit, face, counts)
        y += -(-len(each) // ACROSS) * (DIE + GAP) * unit
        _write(painter, QRectF(line.left(), y, inner, 1.15 * unit), caption(roll), small, DIM)
        y += 1.4 * unit
    painter.end()
    return image


def edge_of(card: ResultCard) -> str:
    return HARM if card.fall or card.is_harm else EDGE


def _width(face: QFont, text: str) -> float:
    return QFontMetricsF(face).horizontalAdvance(text)


def _write(painter: QPainter, box: QRectF, text: str, face: QFont, colour: str) -> None:
    painter.setFont(face)
    painter.setPen(QColor(colour))
    fitted = QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
    painter.drawText(box, LEFT, fitted)


def _die(painter: QPainter, corner: QPointF, unit: int, face: int, counts: bool) -> None:
    """Paint a die: white and bold if it counts, and dark if it fell short."""
    box = QRectF(corner.x(), corner.y(), DIE * unit, DIE * unit)
    painter.setPen(Qt.PenStyle.NoPen)
    for shift, paint in (
        (0, "#a9aeb8" if counts else "#2a303a"),
        (-0.12, "#fbfaf6" if counts else FAILED),
    ):
        painter.setBrush(QColor(paint))
        painter.drawRoundedRect(box.adjusted(0, 0, 0, shift * unit), unit * 0.35, unit * 0.35)
    painter.setFont(font(round(unit * (1.1 if face < 100 else 0.75)), counts))
    painter.setPen(QColor(PANEL if counts else DIM))
    painter.drawText(box.adjusted(0, 0, 0, -0.1 * unit), Qt.AlignmentFlag.AlignCenter, str(face))
