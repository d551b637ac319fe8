"""What a miniature holds. Each thing is painted along +x, from the hand that grips it."""

import math
from typing import NamedTuple

from tabletop.drawing.miniatures.brush import GOLD, IRON, LEATHER, STEEL, WOOD, Brush
from tabletop.drawing.miniatures.model import Paints
from tabletop.geometry.plane import Point
from tabletop.systems.protocol.outfit import Held

BARREL = "#aab2bd"


class Grip(NamedTuple):
    hand: Point
    turn: float
    other: float | None = None
    """How far along the weapon the other hand is, if it takes two."""

    @property
    def other_hand(self) -> Point:
        angle, along = math.radians(self.turn), self.other or 0
        return self.hand[0] + along * math.cos(angle), self.hand[1] + along * math.sin(angle)


SHOULDERED, SWUNG = Grip((0.46, 0.27), -7, 0.44), Grip((0.52, 0.56), -20)
GRIPS: dict[Held | None, Grip] = {
    None: Grip((0.46, 0.46), 0),
    "pistol": Grip((0.86, 0.1), -2, -0.05),
    "rifle": SHOULDERED,
    "carbine": SHOULDERED,
    "shotgun": SHOULDERED,
    "automatic": SHOULDERED,
    "musket": SHOULDERED,
    "crossbow": SHOULDERED,
    "great sword": Grip((0.52, 0.26), -24, 0.18),
    "spear": Grip((0.3, 0.62), -9),
    "polearm": Grip((0.12, 0.58), -20, 0.62),
    "staff": Grip((0.5, 0.62), -14),
    "bow": Grip((0.36, 0.14), -5, 0.66),
}


def paint_weapon(brush: Brush, kind: Held | None, paints: Paints) -> None:
    match kind:
        case "pistol":
            brush.limb(BARREL, 0.13, (0, 0), (0.52, 0))
            brush.detail(IRON, 0.04, (0.14, 0), (0.46, 0))
        case "rifle":
            _long_gun(brush, 0.72, 1.38, 0.08)
            brush.limb(IRON, 0.11, (0.14, 0), (0.4, 0))
        case "carbine":
            _long_gun(brush, 0.6, 1.08, 0.09)
        case "shotgun":
            _long_gun(brush, 0.5, 1.06, 0.16)
            brush.line(IRON, 0.035, (0.56, 0), (1.1, 0))
        case "automatic":
            brush.limb(IRON, 0.11, (0.3, 0), (0.32, -0.34))
            brush.limb(BARREL, 0.08, (0.5, 0), (1, 0))
            brush.limb("#69717d", 0.17, (-0.3, 0), (0.68, 0))
        case "musket":
            _long_gun(brush, 0.85, 1.15, 0.11)
            brush.plate(GOLD, (1.02, -0.05), (1.3, -0.13), (1.3, 0.13), (1.02, 0.05))
        case "knife":
            _blade(brush, 0.62, 0.07, 0.1)
        case "sword":
            _blade(brush, 1.2, 0.08, 0.2)
        case "great sword":
            with brush.at((0.16, 0)):
                _blade(brush, 1.3, 0.1, 0.28)
        case "axe":
            brush.limb(WOOD, 0.09, (-0.2, 0), (1, 0))
            brush.plate(
                STEEL, (0.72, 0.06), (0.52, -0.4), (0.82, -0.47), (1.1, -0.36), (0.92, 0.06)
            )
        case "mace":
            brush.limb(WOOD, 0.09, (-0.15, 0), (0.8, 0))
            spikes = ((n * math.pi / 7, 0.16 if n % 2 else 0.28) for n in range(14))
            brush.plate(BARREL, *((0.85 + r * math.cos(a), r * math.sin(a)) for a, r in spikes))
        case "spear":
            brush.limb(WOOD, 0.075, (-1.1, 0), (1.25, 0))
            brush.plate(STEEL, (1.15, 0), (1.3, -0.12), (1.68, 0), (1.3, 0.12))
        case "polearm":
            brush.limb(WOOD, 0.08, (-0.9, 0), (1.5, 0))
            brush.plate(STEEL, (1.4, -0.07), (1.9, 0), (1.4, 0.07))
            brush.plate(STEEL, (1.2, 0), (1.08, 0.36), (1.56, 0.36), (1.44, 0), (1.3, -0.24))
        case "staff":
            brush.limb(WOOD, 0.09, (-0.95, 0), (0.85, 0))
            brush.glow((0.95, 0), 0.4, paints.side.lighter(170))
            brush.ball((0.95, 0), 0.13, 0.13, "#c9f3ff")
        case "bow":
            bend = [(0.7 - 0.42 * (n / 4) ** 2, 0.2 * n) for n in range(-4, 5)]
            brush.line("#efe9d8", 0.04, bend[0], (0, 0), bend[-1])
            brush.limb("#b97f3e", 0.09, *bend)
            _arrow(brush, 1.2)
        case "crossbow":
            bend = [(0.9 - 0.26 * (n / 3) ** 2, 0.18 * n) for n in range(-3, 4)]
            brush.line("#efe9d8", 0.04, bend[0], (0.25, 0), bend[-1])
            brush.limb(WOOD, 0.14, (-0.3, 0), (0.9, 0))
            brush.limb(BARREL, 0.08, *bend)
            _arrow(brush, 1.15)
        case "sling":
            brush.line("#e6d7b0", 0.05, (0, 0), (0.66, 0.2), (0.7, 0.38), (0, 0))
            brush.ball((0.72, 0.3), 0.14, 0.14, "#9c9a94")
        case "shield":
            brush.ball((0.1, 0), 0.27, 0.56, BARREL)
            brush.ball((0.11, 0), 0.2, 0.48, paints.side)
            brush.line("#f4efe0", 0.1, (0.11, -0.4), (0.11, 0.4))
            brush.ball((0.13, 0), 0.1, 0.13, GOLD)


def _long_gun(brush: Brush, stock: float, muzzle: float, bore: float) -> None:
    brush.limb(BARREL, bore, (0.2, 0), (muzzle, 0))
    brush.limb(WOOD, 0.155, (-0.36, 0), (stock, 0))
    brush.detail(BARREL, 0.05, (0.1, 0), (stock + 0.1, 0))


def _blade(brush: Brush, length: float, half: float, guard: float) -> None:
    brush.limb(LEATHER, 0.08, (-0.2, 0), (0.1, 0))
    shoulder = length - 0.2
    brush.plate(
        "#f1f4f8", (0.1, -half), (shoulder, -half), (length, 0), (shoulder, half), (0.1, half)
    )
    brush.detail("#8d97a3", 0.025, (0.2, 0), (shoulder, 0))
    brush.limb(GOLD, 0.07, (0.14, -guard), (0.14, guard))


def _arrow(brush: Brush, tip: float) -> None:
    brush.line("#f0dfae", 0.05, (0, 0), (tip - 0.1, 0))
    brush.plate(STEEL, (tip - 0.2, -0.07), (tip, 0), (tip - 0.2, 0.07))
