"""The boxes that the Terrain tab shows for each kind of piece, and what typing in them does."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from tabletop.board.editing import Kind
from tabletop.board.roofs import parapet_of
from tabletop.errors import BadInput
from tabletop.files.lengths import length, number
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.materials import FOR_SOLIDS, FOR_WALLS, SURFACES, Material, Scenery
from tabletop.geometry.relief import Platform, Stairs
from tabletop.geometry.walls import Blocks, Ground, Wall, WallKind, repaired
from tabletop.systems.protocol.display import Field
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.lengths import height, height_name, shown

STOPS, USUAL = "stops shots", "as the rules say"
AUTOMATIC = "automatic"
ROUGH = "rough ground"


def material_field(key: str, chosen: Material | None, offered: tuple[str, ...]) -> Field:
    """A box of materials. It has the chosen one too, since a file may give any to any piece."""
    choices = dict.fromkeys([*offered, chosen or AUTOMATIC])
    return Field(key, key.capitalize(), chosen or AUTOMATIC, tuple(choices))


def _material(chosen: Material | None, offered: tuple[Material, ...]) -> Field:
    return material_field("material", chosen, (AUTOMATIC, *offered))


def wall_heights(document: Document) -> tuple[str, ...]:
    return "full", *document.scenario.rules.geometry.heights


def _wall_fields(document: Document, wall: Wall) -> list[Field]:
    tall = height_name(wall.height, document.scenario.rules.geometry)
    armour = STOPS if wall.armour is None else str(wall.armour)
    rs = USUAL if wall.rs is None else str(wall.rs)
    door = [
        Field("open", "Starts open", wall.open),
        Field("locked", "Locked", wall.locked),
        Field("secret", "Secret", wall.secret),
        Field("rs", "RS to force it", rs, (USUAL, "1", "2", "3", "4"), is_open=True),
    ]
    return [
        Field("height", "Height", tall, wall_heights(document), is_open=True),
        Field("kind", "Kind", wall.kind, get_args(WallKind)),
        Field("name", "Name", wall.name),
        _material(wall.material, FOR_SOLIDS if wall.kind == "solid" else FOR_WALLS),
        Field("blocks", "Blocks", wall.blocks, get_args(Blocks)),
        Field("armour", "Armour", armour, (STOPS, "1", "2", "3", "5"), is_open=True),
        Field("bottom", "Lower edge at", shown(wall.bottom)),
        *(door if wall.kind == "door" else []),
    ]


def _wall_value(document: Document, key: str, typed: Any) -> Any:
    if key == "height":
        return height(typed, document.scenario.rules.geometry)
    if key == "bottom":
        return length(typed, least=0)
    if key == "armour":
        return None if typed in (STOPS, "") else min(100, round(number(typed, least=0)))
    if key == "rs":
        return None if typed in (USUAL, "") else min(100, round(number(typed, least=1)))
    return typed.strip() if key == "name" else typed


def _checked_wall(wall: Wall) -> Wall:
    if not wall.bottom < wall.top or (wall.height or 0) > 1000:
        raise BadInput("A wall’s height must be above its lower edge, and at most 1,000 yd.")
    if wall.kind != "door":
        wall = replace(wall, open=False, locked=False, secret=False, rs=None)
    parts = repaired(wall)
    if len(parts) != 1 or parts[0].kind != wall.kind:
        raise BadInput("A solid needs an outline that encloses one area.")
    return parts[0]


def _ground_fields(_: Document, zone: Ground) -> list[Field]:
    return [
        Field("name", "Name", zone.name),
        Field("tn", "Terrain TN", zone.tn, limits=(1, 10)),
        _material(zone.material, (*SURFACES, "hedge", "rails")),
    ]


def with_values(piece: Any, values: dict[str, Any]) -> Any:
    """A piece with new values. Ground that has no name of its own is called by its material."""
    new = replace(piece, **values)
    is_unnamed = isinstance(piece, Ground) and piece.name in (ROUGH, piece.material)
    return replace(new, name=new.material or ROUGH) if is_unnamed and "material" in values else new


def _scenery_fields(_: Document, patch: Scenery) -> list[Field]:
    return [material_field("material", patch.material, (*SURFACES, "rails"))]


def _platform_fields(document: Document, platform: Platform) -> list[Field]:
    return [
        Field("height", "Height", shown(platform.height)),
        Field("parapet", "Parapet", bool(parapet_of(document.scenario.map, platform))),
        Field("name", "Name", platform.name),
        _material(platform.material, SURFACES),
    ]


def _stairs_fields(_: Document, stairs: Stairs) -> list[Field]:
    return [Field("ladder", "A ladder", stairs.ladder), Field("name", "Name", stairs.name)]


def _lamp_fields(_: Document, lamp: Lamp) -> list[Field]:
    return [
        Field("radius", "Radius", shown(lamp.radius)),
        Field("on", "Starts lit", lamp.on),
        Field("name", "Name", lamp.name),
    ]


class PieceForm(NamedTuple):
    noun: str
    fields: Callable[[Document, Any], list[Field]]
    value: Callable[[Document, str, Any], Any] = lambda _, key, typed: typed
    """What was typed in a box, as the piece holds it. Raises BadInput."""
    checked: Callable[[Any], Any] = lambda piece: piece


FORMS: dict[Kind, PieceForm] = {
    "platform": PieceForm(
        "platform",
        _platform_fields,
        lambda _, key, typed: length(typed, least=-1e9) if key == "height" else typed,
    ),
    "wall": PieceForm("wall", _wall_fields, _wall_value, _checked_wall),
    "ground": PieceForm("zone", _ground_fields),
    "stairs": PieceForm("flight", _stairs_fields),
    "lamp": PieceForm(
        "lamp", _lamp_fields, lambda _, key, typed: length(typed) if key == "radius" else typed
    ),
    "scenery": PieceForm("floor", _scenery_fields),
}
"""When several kinds are selected, the first of these is shown."""
