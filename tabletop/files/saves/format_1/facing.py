"""Which way each figure of The Fantasy Trip faced when a game of format 1 opened."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

from tabletop.files.saves.format_1.sight import TOLERANCE, Sight

Json = dict[str, Any]


def first_facings(scenario: Json) -> list[int]:
    """Its own facing, or towards the nearest known enemy, or towards the middle of the map."""
    sheets, rules = scenario["figures"], scenario["rules"]
    sight = Sight(scenario["map"]["walls"], rules["geometry"])
    close = 1.01 * (rules["movement"]["hex_feet"] / 3)

    @cache
    def is_known(side: str, number: int) -> bool:
        enemy = sheets[number]
        if enemy["hidden"] or not rules["options"]["fog"]:
            return not enemy["hidden"]
        return any(sight.sees(sheet, enemy) for sheet in sheets if sheet["side"] == side)

    def facing(sheet: Json) -> int:
        if sheet["facing"] is not None:
            return _hexside(sheet["facing"])
        at, side = sheet["at"], sheet["side"]
        away = {n: math.dist(e["at"], at) for n, e in enumerate(sheets) if e["side"] != side}
        nearest_first = sorted(away, key=lambda n: round(away[n], 6))
        if (target := next((n for n in nearest_first if is_known(side, n)), None)) is None:
            return _hexside(_bearing(at, [length * 0.5 for length in scenario["map"]["size"]]))
        line = _bearing(at, sheets[target]["at"])
        near = (n for n in away if away[n] <= close and is_known(side, n))
        threats = [_bearing(at, sheets[n]["at"]) for n in near]
        ways = (_hexside(line + turn) for turn in (0, -60, 60))
        return min(
            (way for way in ways if _off_facing(way, line) <= 1),
            key=lambda way: sum(max(0, _off_facing(way, threat) - 1) for threat in threats),
        )

    return [facing(sheet) for sheet in sheets]


def _bearing(a: Sequence[float], b: Sequence[float]) -> float:
    return math.degrees(math.atan2(b[1] - a[1], b[0] - a[0])) % 360


def _hexside(degrees: float) -> int:
    return math.floor(degrees / 60 + 0.5 + TOLERANCE) % 6 * 60


def _off_facing(facing: float, bearing: float) -> int:
    turn = abs((bearing - facing + 180) % 360 - 180)
    return math.ceil(turn / 60 - 0.5 - TOLERANCE)
