"""The material of a piece that was given none, guessed from its name, shape and height."""

import re
from functools import lru_cache

from tabletop.geometry.materials import Material
from tabletop.geometry.relief import Platform
from tabletop.geometry.walls import Ground, Wall

WORDS: dict[Material, str] = {
    "sandbags": "sandbag",
    "hedge": "hedge hedgerow bush tree shrub thicket undergrowth forest wood bramble scrub",
    "fence": "fence palisade paling hurdle",
    "railings": "railing portcullis grille grate bar cage",
    "crate": "crate box chest",
    "barrel": "barrel cask keg drum",
    "cart": "cart wain",
    "planks": "plank table bench workbench counter desk sleeper log timber wooden shelf bed dock "
    "deck jetty pier stage bridge barricade shed woodshed",
    "straw": "bale hay straw thatch hut stable crop wheat",
    "water": "water trough pool pond well fountain shallow river stream ford",
    "rock": "rock boulder cave cliff crag milestone",
    "stone": "stone pillar column altar tomb statue shrine parapet stand",
    "brick": "brick warehouse",
    "metal": "metal steel iron wagon car truck container tank machine roof",
    "concrete": "concrete bunker",
    "tiles": "house gatehouse cottage building",
    "smoke": "smoke fog mist",
    "mud": "mud bog marsh swamp ditch trench",
    "grass": "grass meadow lawn hill field",
    "sand": "sand beach dune",
    "snow": "snow ice",
    "gravel": "gravel rubble scree",
    "cobbles": "cobble street road",
    "rails": "track railway",
}
"""The words in a name that suggest each material."""
_BY_WORD = {
    word + plural: material
    for material, words in WORDS.items()
    for word in words.split()
    for plural in ("", "s", "es")
}
TALL = 1.8
"""Yards from which a piece is taken to be built, and not to be furniture."""
SMALL = 2.0
"""Yards across the largest pillar or barrel."""


@lru_cache(maxsize=1024)
def _named(name: str) -> Material | None:
    """What the last telling word suggests, so that a "plank fence" is a fence."""
    words = reversed(re.findall("[a-z]+", name.lower()))
    return next((_BY_WORD[word] for word in words if word in _BY_WORD), None)


def material_of(piece: Wall | Ground | Platform) -> Material:
    if piece.material:
        return piece.material
    if isinstance(piece, Wall):
        return _of_wall(piece)
    if named := _named(piece.name):
        return named
    if isinstance(piece, Ground):
        return "gravel"
    return "flagstones" if piece.height > 0 else "mud"


def _of_wall(wall: Wall) -> Material:
    named = _named(wall.name)
    if wall.kind in ("door", "window"):
        # A "warehouse door" is not made of what the warehouse is.
        return (
            "railings" if wall.blocks == "movement" else "metal" if named == "metal" else "planks"
        )
    if named:
        return named
    if wall.blocks != "both":
        return "hedge" if wall.blocks == "sight" else "railings"
    if wall.kind == "wall":
        return "brick" if wall.top >= TALL else "stone" if wall.armour is None else "fence"
    across = max(max(axis) - min(axis) for axis in zip(*wall.points, strict=True))
    is_box = len(wall.points) == 5
    if across <= SMALL and (wall.top >= TALL or len(wall.points) > 8):
        return "stone" if wall.top >= TALL else "barrel"
    if not is_box:
        return "rock"
    return "slate" if wall.top >= TALL else "crate"
