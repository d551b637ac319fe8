"""All that decides how one miniature looks, and the paints that its name picks."""

import random
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from PySide6.QtGui import QColor

from tabletop.board.looks import Body, Head, Look, Size
from tabletop.board.position import Figure
from tabletop.drawing.palette import blended
from tabletop.systems.protocol.outfit import Held, Outfit

Pose = Literal["standing", "running", "crouched", "prone", "hands up", "bound", "asleep", "fallen"]
POSES: dict[str, Pose] = {
    "down": "fallen",
    "dead": "fallen",
    "asleep": "asleep",
    "surrendered": "hands up",
    "held": "bound",
    "captive": "bound",
}
SCALES: dict[Size, float] = {"small": 0.8, "normal": 1.0, "large": 1.4, "huge": 2.0}
CREATURES: tuple[tuple[str, Body], ...] = (
    ("wolf|dog|hound|bear|boar|rat|lion|tiger|beast", "beast"),
    ("spider|scorpion|beetle", "spider"),
    ("snake|serpent|worm", "serpent"),
    ("dragon|wyvern|drake", "dragon"),
)
HEADS: dict[Body, tuple[Head, ...]] = {
    "soldier": ("bare", "bare", "cap", "beret", "hat", "helmet"),
    "tunic": ("bare", "bare", "bare", "hood"),
    "armour": ("helmet",),
    "robe": ("pointed hat", "hood"),
}
SKINS = "#f3cfae", "#e3b088", "#c98f62", "#a06a42", "#74492d"
HAIRS = "#2b211c", "#5a3820", "#8a5a2b", "#b5481f", "#e0bd62", "#d5d2cc", "#47403c"
CLOTHS = "#66753c", "#b09a66", "#8c2f2a", "#4b5563", "#ded6bf", "#6b4a2e", "#2f5d50", "#d1a52c"
FURS = "#8b8a86", "#7a5634", "#4d453f", "#b58a4c", "#cfc8ba"
SCALY = "#4f8a3c", "#9a3528", "#3f7d78", "#8a7a2c", "#5d4a86"


@dataclass(frozen=True)
class Model:
    seed: str = ""
    body: Body = "tunic"
    head: Head = "bare"
    main: Held | None = None
    off: Held | None = None
    pose: Pose = "standing"
    scale: float = 1.0


def model_of(figure: Figure, outfit: Outfit) -> Model:
    """A figure's model: what its look has chosen, and otherwise what its outfit suggests."""
    look: Look = figure.look
    seed = f"{figure.name} {look.variation}"
    body = look.body or (None if outfit.main else _creature(figure.name)) or outfit.body
    pose: Pose = "running" if outfit.is_running and figure.stance == "standing" else figure.stance
    return Model(
        seed,
        body,
        look.head or _usual_head(seed, body),
        outfit.main,
        outfit.off,
        POSES.get(figure.condition, pose),
        SCALES[look.size or outfit.size],
    )


def _creature(name: str) -> Body | None:
    return next((b for words, b in CREATURES if re.search(rf"\b({words})\b", name, re.I)), None)


@lru_cache(maxsize=1024)
def _usual_head(seed: str, body: Body) -> Head:
    return random.Random(f"head {seed}").choice(HEADS.get(body, ("bare",)))


class Paints(NamedTuple):
    side: QColor
    coat: QColor
    skin: QColor
    hair: QColor
    cloth: QColor
    """Of its hat, its cloak or its pack."""
    trousers: QColor
    fur: QColor
    scales: QColor
    hairstyle: int
    gear: int
    build: float
    """How broad it is, around 1."""
    glance: float
    """Degrees by which its head is turned."""


@lru_cache(maxsize=1024)
def paints_for(seed: str, side: str) -> Paints:
    """The paints of one miniature. Its coat is always close to its side's colour."""
    pick = random.Random(seed)
    return Paints(
        QColor(side),
        QColor(side).lighter(pick.randint(92, 114)),
        QColor(pick.choice(SKINS)),
        QColor(pick.choice(HAIRS)),
        QColor(pick.choice(CLOTHS)),
        blended(pick.choice(CLOTHS), "#5b6068", 0.6),
        QColor(pick.choice(FURS)),
        QColor(pick.choice(SCALY)),
        pick.randrange(5),
        pick.randrange(4),
        pick.uniform(0.94, 1.08),
        pick.uniform(-14, 14),
    )
