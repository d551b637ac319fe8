"""The side view of a line of fire. Heights are stretched or squeezed to fill its box."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from tabletop.drawing.palette import faded, pen
from tabletop.geometry.sight.profile import Profile
from tabletop.text import listed, yards

MARGIN = 14
"""Pixels of ground beyond each figure."""
SOIL = 6
"""Pixels of ground under the lowest level."""


def caption(profile: Profile) -> str:
    """The difference in height, and what hides any of the target."""
    rise = profile.target_base - profile.viewer_base
    where = f"{yards(abs(rise))} {'above' if rise > 0 else 'below'}"
    words = f"Target {where if abs(rise) >= 0.05 else 'on the same level'}"
    hiding = sorted((each for each in profile.uprights if each.hidden), key=lambda e: -e.hidden)
    names = dict.fromkeys(each.label for each in hiding)
    return f"{words} · cover from {listed(names)}" if names else words


def paint_profile(
    painter: QPainter, box: QRectF, profile: Profile, ink: QColor, target: QColor, marked: QColor
) -> None:
    """The viewer is on the left. Whatever hides any of the target is in the `marked` colour."""
    levels = [level for _, level in profile.ground]
    tops = [each.top for each in profile.uprights if each.top is not None]
    low = min(*levels, profile.viewer_base, profile.target_base)
    in_play = max(profile.eye, profile.target_top)
    # A tower in the way runs off the top, or it would leave the figures too small to see.
    high = low + 1.1 * (min(max(in_play, *levels, *tops), 2 * in_play - low) - low)

    def at(along: float, height: float) -> QPointF:
        return QPointF(
            box.left() + MARGIN + (box.width() - 2 * MARGIN) * along / profile.length,
            box.bottom() - SOIL - (box.height() - SOIL) * (height - low) / (high - low),
        )

    painter.save()
    painter.setClipRect(box)
    surface = [at(*corner) for corner in profile.ground]
    ends = QPointF(box.left(), surface[0].y()), QPointF(box.right(), surface[-1].y())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(ink, 0.35))
    painter.drawPolygon(
        QPolygonF([box.bottomLeft(), ends[0], *surface, ends[1], box.bottomRight()])
    )
    eye = at(0, profile.eye)
    feet, head = (at(profile.length, z) for z in (profile.target_base, profile.target_top))
    painter.setBrush(faded(target, 0.25))
    painter.drawPolygon(QPolygonF([eye, head, feet]))
    painter.fillRect(QRectF(head, feet).adjusted(-3, 0, 3, 0), target)
    painter.fillRect(QRectF(eye, at(0, profile.viewer_base)).adjusted(-2, 0, 2, 0), ink)
    painter.setBrush(ink)
    painter.drawEllipse(eye, 3.5, 3.5)
    for each in sorted(profile.uprights, key=lambda each: each.hidden):
        top, half = high if each.top is None else each.top, 1.5 if each.hidden else 1.0
        line = QRectF(at(each.along, top), at(each.along, each.bottom))
        painter.fillRect(line.adjusted(-half, 0, half, 0), marked if each.hidden else ink)
    if (blocker := profile.blocker) and blocker.along > 0 and blocker.top is not None:
        grazing = profile.eye + (blocker.top - profile.eye) * profile.length / blocker.along
        painter.setPen(pen(marked, 1, 4, 3))
        painter.drawLine(eye, at(profile.length, grazing))
    painter.restore()
