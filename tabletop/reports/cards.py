"""Figure cards, to cut out and mark in pencil."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPagedPaintDevice, QPainter

from tabletop.board.position import Figure
from tabletop.drawing.frame import Frame
from tabletop.drawing.likeness import miniature
from tabletop.drawing.palette import colours_of, emblem, pen
from tabletop.drawing.portraits import square_portrait
from tabletop.errors import BadInput
from tabletop.reports.printing import (
    BLACK,
    CENTRE,
    GREY,
    RIGHT,
    RULED,
    Span,
    paint_pages,
    room,
    write,
)
from tabletop.reports.scope import by_side
from tabletop.session.session import Spectator
from tabletop.systems.protocol.display import Card

ACROSS, DOWN = 2, 4
PAD, LINE, BOX, PENCIL = 10, 14, 12, 20
PORTRAIT, DENSITY = 44, 4


def print_cards(reader: Spectator, device: QPagedPaintDevice, span: Span = None) -> None:
    """Print the figures' cards. A side gets only its own, since a card shows secrets."""
    position = reader.view.position
    figures = [figure for figure in by_side(position) if reader.viewer.plays(figure.side)]
    if not figures:
        raise BadInput("There are no figures to make cards for.")
    width, height = room(device.pageLayout())
    colours = colours_of(position)
    frame = Frame(1, (0, 0), (width, height), colours, 0)
    wide, tall, each = (width - 2) / ACROSS, (height - 2) / DOWN, ACROSS * DOWN

    def paint(painter: QPainter, page: int) -> str:
        for number, figure in enumerate(figures[page * each : (page + 1) * each]):
            row, column = divmod(number, ACROSS)
            box = QRectF(1 + column * wide, 1 + row * tall, wide, tall)
            _card(painter, frame, box, figure, reader.system.presenter.card(position, figure.name))
            face = square_portrait(figure.portrait)
            if face.isNull():
                face = miniature(reader.system, position, figure.name, colours, PORTRAIT, DENSITY)
            painter.drawImage(QRectF(box.left() + PAD, box.top() + PAD, PORTRAIT, PORTRAIT), face)
        return f"Figure cards · {reader.view.title}"

    paint_pages(device, math.ceil(len(figures) / each), span, paint)


def _card(painter: QPainter, frame: Frame, edge: QRectF, figure: Figure, card: Card) -> None:
    _outline(painter, edge, RULED)
    box = edge.adjusted(PAD, PAD, -PAD, -PAD)
    _head(painter, frame, box, figure, card)
    box.setTop(box.top() + PORTRAIT + 7)
    if card.numbers:
        _numbers(painter, box, card.numbers)
        box.setTop(box.top() + 35)
    # The last two lines are always left for wounds.
    fit = int((box.height() - 2 * PENCIL) // LINE)
    tracks = card.tracks[:fit]
    for words in (card.kit or (card.summary, *card.details))[: fit - len(tracks)]:
        write(painter, QRectF(box.left(), box.top(), box.width(), LINE), words, 10)
        box.setTop(box.top() + LINE)
    for track in tracks:
        _track(painter, box, *track)
        box.setTop(box.top() + LINE + 1)
    _wounds(painter, box, card.wounds_in_words or str(card.wounds or ""))


def _head(painter: QPainter, frame: Frame, box: QRectF, figure: Figure, card: Card) -> None:
    left = box.left() + PORTRAIT + 10
    write(painter, QRectF(left, box.top(), box.right() - left, 24), figure.name, 17, bold=True)
    under = QRectF(left + 17, box.top() + 25, box.right() - left - 17, 16)
    shape = emblem(frame.side_number(figure.side), QPointF(left + 6, under.center().y()), 6.5)
    painter.fillPath(shape, frame.colour(figure.side))
    write(painter, under.adjusted(0, 0, -80, 0), figure.side, 11)
    note = ("" if card.numbers else card.rank) if figure.is_fighting else figure.condition
    write(painter, under.adjusted(under.width() - 78, 0, 0, 0), note, 11, True, RIGHT)


def _numbers(painter: QPainter, box: QRectF, numbers: tuple[tuple[str, int], ...]) -> None:
    wide = box.width() / len(numbers)
    for place, (name, value) in enumerate(numbers):
        cell = QRectF(box.left() + place * wide, box.top(), wide, 31)
        _outline(painter, cell, RULED)
        write(painter, cell.adjusted(0, 1, 0, -18), name, 9, align=CENTRE, colour=GREY)
        write(painter, cell.adjusted(0, 12, 0, 0), str(value), 14, True, CENTRE)


def _track(painter: QPainter, box: QRectF, name: str, left: int, most: int) -> None:
    write(painter, QRectF(box.left(), box.top(), 48, LINE), name, 10)
    row = QRectF(box.left() + 50, box.top() + 2, box.width() - 50, LINE - 3)
    step = min(BOX + 1, row.width() / max(1, most))
    if step < 6:
        write(painter, row, f"{left} of {most}", 10)
        return
    for number in range(most):
        square = QRectF(row.left() + number * step, row.top(), step - 2, row.height())
        _outline(painter, square, BLACK)
        if number >= left:
            painter.drawLine(square.bottomLeft(), square.topRight())


def _wounds(painter: QPainter, box: QRectF, so_far: str) -> None:
    first = QRectF(box.left(), box.top() + 4, box.width(), PENCIL - 4)
    write(painter, first, "Wounds", 10, bold=True)
    write(painter, first.adjusted(50, 0, 0, 0), so_far, 10)
    painter.setPen(pen(RULED, 0.6))
    for number in range(1, int((box.height() + 4) // PENCIL) + 1):
        y = box.top() + number * PENCIL
        painter.drawLine(QLineF(box.left(), y, box.right(), y))


def _outline(painter: QPainter, box: QRectF, colour: str) -> None:
    painter.setPen(pen(QColor(colour), 0.7))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)
