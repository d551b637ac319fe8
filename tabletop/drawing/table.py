"""Everything that stands on the ground, painted in the right order."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from tabletop.drawing.frame import Frame
from tabletop.drawing.labels import Label, arrange, paint_labels
from tabletop.drawing.marks import paint_over, paint_under, tags
from tabletop.drawing.tokens import Token, paint_token
from tabletop.systems.marks import Ghost, Mark, Pause


def paint_table(
    painter: QPainter,
    frame: Frame,
    tokens: Sequence[Token],
    names: Sequence[Label],
    marks: Sequence[Mark],
) -> list[QRectF]:
    """Returns where the labels went."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    paint_under(painter, frame, marks)
    for token in tokens:
        paint_token(painter, frame, token)
    paint_over(painter, frame, marks)
    spots = [token.at for token in tokens] + [m.at for m in marks if isinstance(m, Ghost | Pause)]
    reach = frame.radius
    centres = map(frame.to, spots)
    taken = [QRectF(c.x() - reach, c.y() - reach, 2 * reach, 2 * reach) for c in centres]
    # Names go first so that they stay put while a tag follows the pointer.
    placed = list(arrange(frame, [*names, *tags(frame, marks)], taken))
    paint_labels(painter, frame, placed)
    return [spot for _, spot, _ in placed]
