"""A person in each pose. Its right hand is on the +y side."""

from PySide6.QtGui import QColor

from tabletop.drawing.miniatures.brush import GOLD, IRON, LEATHER, OUTLINE, WOOD, Brush
from tabletop.drawing.miniatures.model import Model, Paints
from tabletop.drawing.miniatures.weapons import GRIPS, SHOULDERED, SWUNG, Grip, paint_weapon
from tabletop.geometry.plane import Point

BOOT, MAIL = "#3b2d22", "#7c8795"
ARM, LEG = 0.24, 0.29
HEROIC = 1.12
"""Weapons are larger than life, as on real miniatures, to be told apart across a table."""


def paint_person(brush: Brush, model: Model, paints: Paints) -> None:
    match model.pose:
        case "fallen":
            _sprawled(brush, model, paints)
        case "asleep":
            _curled_up(brush, model, paints)
        case "prone":
            _leg(brush, paints, (-0.45, -0.17), (-1, -0.42), (-1.5, -0.42))
            _leg(brush, paints, (-0.45, 0.17), (-1.05, 0.22), (-1.58, 0.3))
            brush.box((-0.16, 0), 0.52, 0.39, paints.coat)
            brush.line(LEATHER, 0.1, (-0.52, -0.32), (-0.52, 0.32))
            with brush.at((0.36, 0), 0, 0.86):
                _upper_body(brush, model, paints)
        case "crouched":
            _leg(brush, paints, (-0.2, 0.2), (-0.3, 0.42), (-0.78, 0.42))
            brush.limb(paints.trousers, LEG + 0.04, (-0.25, -0.2), (0.42, -0.56))
            brush.ball((-0.28, 0), 0.36, 0.4, paints.coat.darker(125))
            with brush.at((0.08, 0), 0, 0.8):
                _upper_body(brush, model, paints)
        case "running":
            for side, length in ((-0.5, 1.6), (0.0, 1.95), (0.5, 1.7)):
                brush.line(QColor(255, 255, 255, 170), 0.07, (-1.3, side), (-length, side))
            _leg(brush, paints, (0, -0.2), (0.45, -0.3), (0.72, -0.3))
            _leg(brush, paints, (0, 0.2), (-0.55, 0.26), (-0.98, 0.22))
            with brush.at((0.12, 0), -12):
                _upper_body(brush, model, paints)
        case _:
            brush.ball((0.3, -0.27), 0.24, 0.13, BOOT)
            brush.ball((-0.26, 0.33), 0.24, 0.13, BOOT)
            _upper_body(brush, model, paints)


def _leg(brush: Brush, paints: Paints, hip: Point, knee: Point, foot: Point) -> None:
    brush.limb(paints.trousers, LEG, hip, knee, foot)
    brush.ball(foot, 0.2, 0.15, BOOT)


def _sleeve(model: Model, paints: Paints) -> QColor:
    return QColor(MAIL) if model.body == "armour" else paints.coat.darker(112)


def _upper_body(brush: Brush, model: Model, paints: Paints) -> None:
    grip, broad = GRIPS.get(model.main, SWUNG), 0.66 * paints.build
    if model.pose == "running" and grip is SHOULDERED:
        grip = Grip((0.42, 0.34), -38, 0.48)
    left = (0.56, -0.44) if model.off else (0.34, -0.6) if model.main else (0.46, -0.46)
    hands = grip.hand, grip.other_hand if grip.other and not model.off else left
    is_armed = model.pose not in ("hands up", "bound")
    if not is_armed:
        x, y = (0.42, 0.98) if model.pose == "hands up" else (-0.62, 0.09)
        hands = (x, y), (x, -y)
    if model.body == "robe":
        _skirt(brush, paints)
    for side, (x, y) in zip((1, -1), hands, strict=True):
        elbow = x * 0.42 - 0.04, side * max(broad - 0.04 - 0.2 * max(0, x - 0.4), side * y - 0.04)
        brush.limb(_sleeve(model, paints), ARM, (-0.04, side * (broad - 0.16)), elbow, (x, y))
    _torso(brush, model, paints, broad)
    if is_armed:
        _gear(brush, model, paints)
        with brush.at(grip.hand, grip.turn, HEROIC):
            paint_weapon(brush, model.main, paints)
    for hand in hands:
        brush.ball(hand, 0.125, 0.125, paints.skin, 115)
    if model.pose == "bound":
        brush.limb("#e6d7b0", 0.08, (-0.6, -0.2), (-0.6, 0.2))
    elif is_armed and model.off:
        with brush.at(left, -28 if model.off == "shield" else 8):
            paint_weapon(brush, model.off, paints)
    with brush.at((0.03, -0.02), paints.glance):
        _head(brush, model, paints)


def _skirt(brush: Brush, paints: Paints) -> None:
    hem = (0.6, 0), (0.35, 0.72), (-0.45, 0.85), (-1.02, 0.3), (-1.02, -0.3), (-0.45, -0.85)
    brush.blob(GOLD, *hem, (0.35, -0.72))
    with brush.at((0, 0), 0, 0.88):
        brush.blob(paints.coat.darker(120), *hem, (0.35, -0.72))
    for side in (-0.42, 0, 0.42):
        brush.detail(paints.coat.darker(190), 0.035, (-0.3, side / 2), (-0.72, side))


def _torso(brush: Brush, model: Model, paints: Paints, broad: float) -> None:
    if model.body in ("tunic", "armour") and paints.gear % 2 and model.pose != "bound":
        cloak = (0.1, -0.6), (-0.6, -0.72), (-0.95, -0.3), (-0.8, 0.05), (-0.95, 0.4), (-0.55, 0.7)
        brush.blob(paints.cloth, *cloak, (0.1, 0.6))
        for side in (-0.3, 0.3):
            brush.detail(paints.cloth.darker(170), 0.035, (-0.4, side * 0.7), (-0.72, side))
    brush.ball((-0.06, 0), 0.37, broad, paints.coat)
    for side in (-1, 1):
        if model.body == "armour":
            brush.ball((-0.04, side * (broad - 0.13)), 0.25, 0.2, MAIL, 150)
            brush.detail(IRON, 0.03, (-0.22, side * (broad - 0.1)), (0.14, side * (broad - 0.1)))
        elif model.body == "soldier" or (model.body == "tunic" and side < 0):
            brush.detail(LEATHER, 0.085, (-0.32, side * 0.38), (0.2, side * 0.4))


def _gear(brush: Brush, model: Model, paints: Paints) -> None:
    """Paint what it carries on its back."""
    if model.main in ("bow", "crossbow"):
        for side in (-0.08, 0.08):
            brush.limb("#f4efe0", 0.07, (-0.4, 0.35), (-0.36 + side * 1.3, 0.66))
        brush.limb(LEATHER, 0.22, (-0.6, -0.36), (-0.42, 0.34))
    elif model.body == "soldier":
        pack = paints.cloth.darker(115)
        if paints.gear == 0:
            brush.limb(pack, 0.24, (-0.5, -0.38), (-0.5, 0.38))
            for side in (-0.22, 0.22):
                brush.line(LEATHER, 0.06, (-0.6, side), (-0.4, side))
        elif paints.gear == 1:
            brush.box((-0.5, 0.2), 0.15, 0.18, LEATHER)
            brush.ball((-0.48, -0.22), 0.14, 0.14, MAIL)
        else:
            brush.box((-0.53, 0), 0.2, 0.24 + 0.05 * paints.gear, pack)
            brush.detail(pack.darker(180), 0.035, (-0.56, -0.26), (-0.56, 0.26))
    elif model.body == "tunic" and paints.gear == 2:
        brush.box((-0.48, -0.14), 0.15, 0.22, WOOD)


def _head(brush: Brush, model: Model, paints: Paints) -> None:
    cloth = paints.cloth
    if model.head in ("bare", "cap", "beret", "hat") and paints.hairstyle == 0:
        brush.limb(paints.hair, 0.14, (-0.2, 0), (-0.46, 0.04), (-0.64, 0.18))
    brush.ball((0.07, 0), 0.29, 0.26, paints.skin, 115)
    match model.head:
        case "bare":
            _hair(brush, paints)
        case "cap":
            brush.ball((0.25, 0), 0.22, 0.22, cloth.darker(140))
            brush.ball((-0.02, 0), 0.3, 0.3, cloth)
            brush.spot((-0.02, 0), 0.045, 0.045, cloth.darker(190))
        case "beret":
            _hair(brush, paints)
            brush.ball((-0.04, 0.06), 0.3, 0.33, cloth)
            brush.spot((0.14, -0.1), 0.06, 0.06, GOLD)
        case "hat":
            brush.ball((0, 0), 0.45, 0.42, cloth.darker(112))
            brush.spot((0, 0), 0.29, 0.26, BOOT)
            brush.ball((0, 0), 0.23, 0.2, cloth.lighter(112))
            brush.detail(cloth.darker(170), 0.04, (-0.1, 0), (0.12, 0))
        case "helmet" if model.body == "soldier":
            shell = paints.trousers.lighter(120)
            brush.ball((0, 0), 0.37, 0.34, shell.darker(125))
            brush.ball((-0.02, 0), 0.29, 0.27, shell, 165)
        case "helmet":
            brush.ball((0, 0), 0.33, 0.31, "#a3adba", 145)
            brush.limb(MAIL, 0.06, (0, 0), (0.38, 0))
            if paints.hairstyle:
                tail = -0.2 - 0.12 * paints.hairstyle
                brush.blob(cloth, (0.26, 0), (-0.1, 0.14), (tail, 0.1), (tail, -0.1), (-0.1, -0.14))
        case "hood":
            brush.blob(
                cloth, (0.24, -0.36), (0.2, 0), (0.24, 0.36), (-0.2, 0.4), (-0.75, 0), (-0.2, -0.4)
            )
            brush.detail(cloth.darker(170), 0.035, (0.14, 0), (-0.42, 0))
        case "pointed hat":
            brush.ball((0, 0), 0.48, 0.48, cloth)
            brush.ball((0, 0), 0.28, 0.28, GOLD)
            brush.plate(
                cloth.lighter(115),
                (0.2, 0),
                (0.08, 0.2),
                (-0.2, 0.2),
                (-0.72, 0.16),
                (-0.14, -0.18),
                (0.08, -0.2),
            )


def _hair(brush: Brush, paints: Paints) -> None:
    hair = paints.hair
    if paints.hairstyle == 1:
        brush.ball((-0.34, 0), 0.15, 0.15, hair)
    elif paints.hairstyle == 2:
        brush.blob(hair, (0.2, -0.36), (0.2, 0.36), (-0.52, 0.42), (-0.52, -0.42))
    brush.ball((-0.04, 0), 0.28, 0.29, hair, 160)
    for side in (-0.13, 0.0, 0.13):
        brush.detail(
            hair.darker(150), 0.025, (0.14, side * 0.6), (-0.04, side * 1.2), (-0.22, side)
        )
    if paints.hairstyle == 3:
        brush.line(paints.cloth, 0.09, (0.04, -0.26), (0.15, -0.12), (0.15, 0.12), (0.04, 0.26))


def _sprawled(brush: Brush, model: Model, paints: Paints) -> None:
    """Paint it on its back, head away from where it faced, with its weapon dropped."""
    with brush.at((0.15, 1.0), -12, 0.85):
        paint_weapon(brush, model.main, paints)
    _leg(brush, paints, (0.25, -0.16), (0.78, -0.55), (1.25, -0.42))
    _leg(brush, paints, (0.25, 0.16), (0.85, 0.3), (1.38, 0.48))
    for arm in (
        ((-0.5, -0.34), (-0.62, -0.82), (-1.02, -0.98)),
        ((-0.5, 0.34), (-0.45, 0.78), (-0.14, 1.0)),
    ):
        brush.limb(_sleeve(model, paints), ARM, *arm)
        brush.ball(arm[-1], 0.125, 0.125, paints.skin, 115)
    brush.box((-0.18, 0), 0.52, 0.4, paints.coat)
    brush.line(LEATHER, 0.1, (0.22, -0.34), (0.22, 0.34))
    _face(brush, paints, (-0.92, 0.05))


def _curled_up(brush: Brush, model: Model, paints: Paints) -> None:
    _leg(brush, paints, (0.3, -0.1), (0.45, 0.5), (0.92, 0.3))
    brush.box((-0.05, -0.1), 0.52, 0.34, paints.coat)
    brush.limb(_sleeve(model, paints), ARM, (-0.3, -0.1), (-0.15, 0.42), (-0.55, 0.45))
    _face(brush, paints, (-0.7, 0.05))


def _face(brush: Brush, paints: Paints, at: Point) -> None:
    with brush.at(at, paints.glance):
        brush.ball((-0.06, 0), 0.3, 0.3, paints.hair)
        brush.ball((0.04, 0), 0.25, 0.24, paints.skin, 115)
        for side in (-1, 1):
            brush.detail(OUTLINE, 0.03, (0, side * 0.06), (0, side * 0.15))
