"""The odds of a shot, what the shooter sees, and each modifier."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from tabletop.drawing.body import paint_body, parts
from tabletop.drawing.frame import font
from tabletop.drawing.palette import slice_colour
from tabletop.drawing.profile import caption as profile_caption
from tabletop.drawing.profile import paint_profile
from tabletop.systems.protocol.display import Assessment, Press
from tabletop.text import percent
from tabletop.ui.common.theme import text_size, theme_of
from tabletop.ui.models.view_model import PlayModel


class AssessmentView(QWidget):
    """The odds of an attack, with its charts. It is painted whole, to keep up with a drag."""

    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self.assessment: Assessment | None = None
        self.hotspots: dict[str, QRectF] = {}
        """The parts of a chart that can be clicked, by the control that each presses."""
        self.setMouseTracking(True)

    def display(self, assessment: Assessment | None) -> None:
        if assessment != self.assessment:
            self.assessment = assessment
            words = (
                [assessment.title, assessment.headline, assessment.why_not, *assessment.notes]
                if assessment
                else []
            )
            self.setAccessibleDescription(". ".join(filter(None, words)))
            self.setMinimumHeight(round(self._lay_out(None)))
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setMinimumHeight(round(self._lay_out(None)))

    def _key_at(self, event: QMouseEvent) -> str | None:
        return next(
            (key for key, box in self.hotspots.items() if box.contains(event.position())), None
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes = Qt.CursorShape
        self.setCursor(shapes.PointingHandCursor if self._key_at(event) else shapes.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if key := self._key_at(event):
            self._model.send(Press(key))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._lay_out(painter)

    def _lay_out(self, painter: QPainter | None) -> float:
        """The height that the assessment needs. Given a painter, it also paints it."""
        self.hotspots = {}
        if (shown := self.assessment) is None:
            return 0
        theme, size, width = theme_of(self), text_size(), float(self.width())
        align, position = Qt.AlignmentFlag, self._model.position

        def write(
            text: str, box: QRectF, pixels: int, colour: str, bold: bool = False, where: int = 0
        ) -> float:
            face, flags = font(pixels, bold), where | Qt.TextFlag.TextWordWrap
            if painter:
                painter.setFont(face)
                painter.setPen(QColor(colour))
                painter.drawText(box, flags, text)
            return QFontMetricsF(face).boundingRect(box, flags, text).height()

        def below(top: float, left: float = 0, across: float = width) -> QRectF:
            return QRectF(left, top, across, 1000)

        y = write(shown.title, below(0), size, theme.text, bold=True) + 2
        y += write(shown.headline, below(y), round(size * 1.7), theme.text, bold=True) + 3
        if shown.why_not:
            y += write(shown.why_not, below(y), size, theme.warning) + 4
        if slices := [part for part in shown.bar if part.share]:
            left = 0.0
            for number, part in enumerate(slices):
                box = below(
                    y + 15 + number // 2 * size * 1.2, number % 2 * width / 2 + 13, width / 2
                )
                write(f"{part.label} {percent(part.share)}", box, size - 2, theme.dim)
                if painter:
                    colour = slice_colour(part)
                    painter.fillRect(QRectF(left, y, max(1, width * part.share - 1), 11), colour)
                    painter.fillRect(QRectF(box.left() - 13, box.top() + 2, 9, 9), colour)
                left += width * part.share
            y += 21 + (len(slices) + 1) // 2 * size * 1.2
        if shown.charts:
            column, tall, caption = width / len(shown.charts), size * 8.6, 0.0
            colour = self._model.colour(shown.side)
            for number, chart in enumerate(shown.charts):
                body = QRectF((number + 0.5) * column - tall * 0.27, y, tall * 0.54, tall)
                boxes = parts(position.terrain.measures, body)
                self.hotspots |= {key: boxes[face] for face, key in enumerate(chart.keys, 1)}
                if painter:
                    paint_body(
                        painter,
                        position.terrain.measures,
                        body,
                        chart,
                        colour,
                        QColor(theme.dim),
                        QColor(theme.text),
                    )
                box = below(y + tall + 2, number * column, column)
                caption = max(
                    caption,
                    write(chart.caption, box, size - 2, theme.dim, where=align.AlignHCenter),
                )
            y += tall + caption + 8
        if shown.profile:
            box = QRectF(0, y, width, size * 4.2)
            if painter:
                target = self._model.colour(shown.side) if shown.side else theme.text
                colours = map(QColor, (theme.dim, target, theme.bad))
                paint_profile(painter, box, shown.profile, *colours)
            y, words = box.bottom() + 2, profile_caption(shown.profile)
            y += write(words, below(y), size - 2, theme.dim, where=align.AlignHCenter) + 6
        for row in shown.rows:
            write(row.value, below(y), size, theme.text, row.strong, align.AlignRight)
            colour_of_label = theme.text if row.strong else theme.dim
            y += (
                write(
                    row.label,
                    below(y, 0, width - (len(row.value) * 0.65 + 1) * size),
                    size,
                    colour_of_label,
                    row.strong,
                )
                + 1
            )
        for note in shown.notes:
            y += 3 + write(note, below(y + 3), size - 1, theme.dim)
        return y + 4
