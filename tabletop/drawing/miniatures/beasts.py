"""Whatever is not a person. Each wears a band of its side's colour."""

import math
from collections.abc import Callable

from tabletop.board.looks import Body
from tabletop.drawing.miniatures.brush import OUTLINE, Brush
from tabletop.drawing.miniatures.model import Paints

EYE, HORN = "#ffd23c", "#efe6cc"


def _beast(brush: Brush, paints: Paints) -> None:
    fur = paints.fur
    brush.limb(fur.darker(115), 0.2, (-0.8, 0), (-1.15, 0.08), (-1.42, 0.32))
    for side, stride in ((1, 0.14), (-1, -0.1)):
        for hip in (0.35, -0.6):
            paw = hip + 0.28 + stride, side * 0.52
            brush.limb(fur.darker(120), 0.19, (hip, side * 0.25), (hip, side * 0.46), paw)
    back = (0.75, 0.3), (0.2, 0.52), (-0.25, 0.3), (-0.7, 0.48), (-1.05, 0.15)
    brush.blob(fur, *back, *((x, -y) for x, y in reversed(back)))
    brush.line(fur.darker(150), 0.14, (-0.75, 0), (0.3, 0))
    brush.limb(paints.side, 0.13, (0.54, -0.28), (0.48, 0), (0.54, 0.28))
    with brush.at((0.8, 0), paints.glance):
        brush.ball((0.34, 0), 0.24, 0.13, fur.lighter(120))
        brush.ball((0.04, 0), 0.3, 0.27, fur)
        brush.spot((0.54, 0), 0.06, 0.07, OUTLINE)
        for side in (-1, 1):
            brush.plate(
                fur.darker(140), (0.04, side * 0.2), (-0.24, side * 0.38), (-0.16, side * 0.08)
            )
            brush.spot((0.2, side * 0.12), 0.05, 0.04, EYE)


def _spider(brush: Brush, paints: Paints) -> None:
    hide = paints.fur.darker(135)
    for side in (-1, 1):
        for knee, foot in ((0.75, 1.4), (0.38, 0.75), (-0.15, -0.45), (-0.6, -1.25)):
            reach = 1.5 - 0.55 * abs(foot)
            brush.limb(hide, 0.1, (0.2, 0), (knee, side * reach * 0.68), (foot, side * reach))
        brush.limb(HORN, 0.07, (0.55, side * 0.14), (0.8, side * 0.15), (0.9, side * 0.06))
    brush.ball((-0.45, 0), 0.56, 0.46, hide, 170)
    brush.plate(paints.coat, (-0.12, 0), (-0.45, 0.22), (-0.85, 0), (-0.45, -0.22))
    brush.ball((0.3, 0), 0.34, 0.3, hide, 170)
    for eye in (-0.16, -0.06, 0.06, 0.16):
        brush.spot((0.52 - abs(eye) / 2, eye), 0.04, 0.04, "#ff5a3c")


def _serpent(brush: Brush, paints: Paints) -> None:
    spine = [(0.85 - n * 0.075, 0.55 * math.sin(n * 0.42) * min(1, n / 4)) for n in range(29)]
    for first, width in ((22, 0.12), (16, 0.24), (0, 0.34)):
        brush.limb(paints.scales, width, *spine[first : first + (7 if first else 17)])
    for spot in spine[3:22:2]:
        brush.spot(spot, 0.075, 0.075, paints.coat)
    brush.line("#e03a3a", 0.05, (1.2, 0), (1.5, 0))
    brush.blob(paints.scales, (1.4, 0.1), (0.8, 0.36), (0.6, 0), (0.8, -0.36), (1.4, -0.1))
    for side in (-1, 1):
        brush.spot((1.06, side * 0.12), 0.055, 0.04, EYE)


def _dragon(brush: Brush, paints: Paints) -> None:
    hide = paints.scales
    brush.limb(hide, 0.12, (-1.1, 0.1), (-1.4, 0.35), (-1.45, 0.68))
    brush.limb(hide, 0.22, (-0.5, 0), (-0.85, 0), (-1.12, 0.12))
    for side in (-1, 1):
        wrist, tips = (0.5, side * 0.8), ((0.1, 1.55), (-0.45, 1.2), (-0.7, 0.7))
        edge = (tips[0], (-0.08, 1.16), tips[1], (-0.36, 0.82), tips[2], (-0.35, 0.15))
        brush.plate(paints.coat, (0.25, 0), wrist, *((x, side * y) for x, y in edge))
        for x, y in tips:
            brush.line(hide.darker(150), 0.05, wrist, (x, side * y))
        brush.limb(hide, 0.1, (0.2, side * 0.2), wrist, (0.1, side * 1.55))
    brush.limb(hide, 0.24, (0.3, 0), (0.95, 0))
    brush.ball((-0.08, 0), 0.62, 0.33, hide)
    for n in range(7):
        brush.spot((0.6 - n * 0.24, 0), 0.07, 0.04, HORN)
    brush.blob(hide, (1.55, 0.12), (0.95, 0.3), (0.75, 0), (0.95, -0.3), (1.55, -0.12))
    for side in (-1, 1):
        brush.plate(HORN, (1.02, side * 0.1), (0.66, side * 0.32), (1.02, side * 0.2))
        brush.spot((1.18, side * 0.11), 0.05, 0.035, EYE)


BEASTS: dict[Body, Callable[[Brush, Paints], None]] = {
    "beast": _beast,
    "spider": _spider,
    "serpent": _serpent,
    "dragon": _dragon,
}
