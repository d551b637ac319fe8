"""What a figure holds and is, which is all that a system says of its miniature."""

import re
from dataclasses import dataclass
from typing import Literal

from tabletop.board.looks import Body, Size

Held = Literal[
    "pistol",
    "rifle",
    "carbine",
    "shotgun",
    "automatic",
    "musket",
    "knife",
    "sword",
    "great sword",
    "axe",
    "mace",
    "spear",
    "polearm",
    "staff",
    "bow",
    "crossbow",
    "sling",
    "shield",
]

WORDS: tuple[tuple[str, Held], ...] = (
    ("pistol|revolver|handgun", "pistol"),
    ("shotgun|blunderbuss", "shotgun"),
    ("machine|smg|assault", "automatic"),
    ("carbine", "carbine"),
    ("rifle", "rifle"),
    ("musket|arquebus|cannon", "musket"),
    ("crossbow|ballista", "crossbow"),
    ("bow", "bow"),
    ("sling", "sling"),
    ("halberd|pole|glaive", "polearm"),
    ("axe|hatchet", "axe"),
    ("spear|javelin|pike|lance", "spear"),
    ("mace|club|hammer|flail", "mace"),
    ("staff|wand|blowgun", "staff"),
    ("knife|dagger|dirk", "knife"),
    ("two.handed|great ?sword|claymore", "great sword"),
    ("sword|sab(er|re)|rapier|cutlass", "sword"),
)


@dataclass(frozen=True)
class Outfit:
    body: Body = "tunic"
    main: Held | None = None
    off: Held | None = None
    """What its other hand holds."""
    size: Size = "normal"
    is_running: bool = False


def held(name: str | None, otherwise: Held = "sword") -> Held | None:
    """What a weapon of this name looks like. None for bare hands."""
    if not name or name in ("none", "fists"):
        return None
    return next((kind for words, kind in WORDS if re.search(words, name, re.I)), otherwise)
