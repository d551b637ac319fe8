"""The figures with which a game of format 1 opened."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from tabletop.files.saves.format_1.facing import first_facings

Json = dict[str, Any]
PLAIN = str.maketrans("‘’‐–—", "''---", "\u00ad\u200b\u200e\u200f\u2060\ufeff")
TRIP_ALIASES = {
    **dict.fromkeys(("unarmed", "fists", "bare hands"), "none"),
    "sabre": "saber",
    "short sword": "shortsword",
    "greatsword": "great sword",
    **dict.fromkeys(("chainmail", "chain mail"), "chain"),
    "plate mail": "plate",
    **{f"{name} armour": name for name in ("cloth", "leather", "chain", "half-plate", "plate")},
    "small shield": "small",
    "large shield": "large",
}


def opening_figures(scenario: Json) -> list[Json]:
    """The figures in the scenario's order, without a sheet or portrait that is the scenario's."""
    system, sheets, rules = scenario["system"], scenario["figures"], scenario["rules"]
    enlist = {
        "ballad": _ballad_fighter,
        "petal-throne": _petal_fighter,
        "fantasy-trip": _trip_fighter,
        "step": _step_hero,
    }[system]
    figures = [placed(sheet) | enlist(sheet, rules) for sheet in sheets]
    if system == "ballad":
        _engage(figures, sheets)
    elif system == "fantasy-trip":
        for figure, facing in zip(figures, first_facings(scenario), strict=True):
            figure["facing"] = facing
    return figures


def placed(sheet: Json) -> Json:
    """The fields that every system's figure copies from its sheet."""
    return {key: sheet[key] for key in ("name", "side", "at", "stance", "facing")}


def _loose(name: str) -> str:
    plain = unicodedata.normalize("NFKC", name).casefold().translate(PLAIN)
    return re.sub(r"\barmor\b", "armour", re.sub(r"[\s_-]+", " ", plain).strip())


def _match(typed: str, known: Iterable[str]) -> str | None:
    if typed in (names := list(known)):
        return typed
    wanted = _loose(typed)
    return next((name for name in names if _loose(name) == wanted), None)


def _pick(typed: str, known: Iterable[str]) -> str:
    if (found := _match(typed, known)) is None:
        raise ValueError(f"there is no “{typed}”")
    return found


def _given(value: Any, usual: Any) -> Any:
    return usual if value is None else value


# Ballad


def ballad_numbers(sheet: Json, stats: Json) -> Json:
    """A fighter's stats, with the health and ammunition that it starts with."""
    ammo = _given(sheet["ammo"], stats["gun"]["rounds"] if stats["gun"] else 0)
    return {"stats": stats, "health": stats["health"], "ammo": ammo}


def _ballad_fighter(sheet: Json, rules: Json) -> Json:
    usual, blades = rules["figure"], rules["melee_weapons"]
    stats = {key: value for key, value in usual.items() if "weapon" not in key}
    if sheet["agi"] is not None and sheet["wit"] is not None:
        stats["adr"] = max(1, (sheet["agi"] + sheet["wit"]) // 2)
    if sheet["agi"] is not None and sheet["strength"] is not None:
        stats["mob"] = (sheet["strength"] + sheet["agi"] + _given(sheet["end"], usual["end"])) // 2
    stats = {key: _given(sheet[key], value) for key, value in stats.items()}
    stats["gun"], stats["gun_name"] = _gun(sheet["weapon"] or usual["weapon"], rules["weapons"])
    stats["melee_weapon"] = _pick(sheet["melee_weapon"] or usual["melee_weapon"], blades)
    stats["second_weapon"] = sheet["second_weapon"] and _pick(sheet["second_weapon"], blades)
    stats["armour"] = _armour(sheet["armour"], rules)
    return ballad_numbers(sheet, stats)


def _gun(weapon: str | Json, guns: Json) -> tuple[Json | None, str]:
    if isinstance(weapon, str):
        name = _pick(weapon, [*guns, "none"])
        return guns.get(name), name
    changes = {key: value for key, value in weapon.items() if value is not None}
    base = _pick(changes.pop("base"), guns)
    name = changes.pop("name", base)
    return guns[base] | changes, name


def _armour(written: Any, rules: Json) -> Json:
    body = rules["body"]
    groups = {"all": list(body)} | {location: [location] for location in body}
    for limb in ("arm", "leg"):
        groups[f"{limb}s"] = [location for location, part in body.items() if part == limb]
    groups["torso"] = ["groin", "belly", "chest", "vitals"]
    worn: Json = {}
    for where, kind in (written if isinstance(written, dict) else {"all": written or 0}).items():
        if isinstance(kind, str) and _loose(kind) != "none":
            value = rules["armour"][_pick(kind, rules["armour"])]
        else:
            value = dict.fromkeys(("cut", "pierce", "blunt"), kind if isinstance(kind, int) else 0)
        worn |= dict.fromkeys(groups[_pick(where, groups)], value)
    return {location: value for location, value in worn.items() if any(value.values())}


def _engage(figures: list[Json], sheets: list[Json]) -> None:
    for figure, sheet in zip(figures, sheets, strict=True):
        for typed in sheet["engaged"]:
            enemies = {other["name"]: other for other in figures if other["side"] != sheet["side"]}
            foe = enemies[_pick(typed, enemies)]
            for one, other in ((figure, foe), (foe, figure)):
                one["engaged"] = list(dict.fromkeys([*one.get("engaged", ()), other["name"]]))


# The other systems


def _petal_fighter(sheet: Json, rules: Json) -> Json:
    usual = rules["figure"]
    level = sheet["level"] or usual["level"]
    hp = sheet["hp"] or level * usual["hp_per_level"]
    return {
        "sheet": sheet | {"portrait": ""},
        "level": level,
        "ac": sheet["ac"] or usual["ac"],
        "hp": hp,
        "full_hp": hp,
    }


def _trip_fighter(sheet: Json, rules: Json) -> Json:
    def row(typed: str | None, table: str) -> str:
        names = [*rules[table], "none"]
        alias = TRIP_ALIASES.get(_match(typed or "", TRIP_ALIASES) or "", "")
        return _match(typed or "none", names) or _pick(alias, names)

    usual = rules["figure"]
    return {
        "full_st": sheet["st"] or usual["st"],
        "st": sheet["st"] or usual["st"],
        "dx": sheet["dx"] or usual["dx"],
        "ma": _given(sheet["ma"], usual["ma"]),
        "weapon": row(sheet["weapon"] or usual["weapon"], "weapons"),
        "second_weapon": row(sheet["second_weapon"], "weapons"),
        "spare": row(sheet["spare"] or usual["spare"], "weapons"),
        "shield": row(sheet["shield"], "shields"),
        "armour": row(sheet["armour"], "armour"),
    }


def _step_hero(sheet: Json, rules: Json) -> Json:
    usual, is_dead = rules["figure"], sheet["hours_dead"] is not None
    weapon = sheet["weapon"] or usual["weapon"]
    names = [*rules["melee_weapons"], *rules["ranged_weapons"], "firearm", "siege", "none"]
    is_armed = _pick(weapon if isinstance(weapon, str) else weapon["base"], names) != "none"
    return {
        "status": "dead" if is_dead else "up",
        "hp": 0 if is_dead else (sheet["hp"] or usual["hp"]) - sheet["hp_lost"],
        "ep": _given(sheet["ep"], usual["ep"]),
        "readied": _given(sheet["readied"], usual["readied"]) and is_armed and not is_dead,
        "hours_dead": sheet["hours_dead"] or 0,
    }
