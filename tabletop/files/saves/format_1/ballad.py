"""The fields of Ballad's facts that format 1 left in sentences, or worked out on reading."""

import math
from typing import Any

Json = dict[str, Any]
OF_THE_TARGET = (
    "is already out of the fight.",
    "is out of sight.",
    "is let pass.",
    "cannot be taken hold of.",
    "has no bleeding to stop.",
)
"""What followed the target's name in the reason why an Action was held."""
FREE = "hold", "surrender", "leave", "fight"
"""The orders that spent no Action."""


def complete_ballad_facts(opening: list[Json], records: list[Json]) -> None:
    """Move names out of text into fields of their own, and store what used to be worked out."""
    joined = (r["with"]["figure"] for r in records if r["fact"] == "ballad.joined")
    names = {figure["name"] for figure in (*opening, *joined)}
    for record in records:
        fact = record["with"]
        match record["fact"]:
            case "ballad.landed" if fact.get("obstacle") in names:
                fact["blocker"], fact["obstacle"] = fact["obstacle"], None
            case "ballad.held-action":
                fact["about"], fact["reason"] = _subject_and_rest(fact)
            case "ballad.declared" | "melee.wished":
                fact["plan"]["acts"] = fact["plan"]["order"].get("action", "hold") not in FREE
                _measure(fact["plan"].get("shot"))
            case "ballad.aimed" | "ballad.fired" | "ballad.overruled":
                _measure(fact["shot"])


def _subject_and_rest(held: Json) -> tuple[str | None, str]:
    for rest in (*OF_THE_TARGET, f"is not adjacent to {held['who']}."):
        if held["reason"].endswith(f" {rest}"):
            return held["reason"].removesuffix(f" {rest}"), rest
    return None, held["reason"]


def _measure(shot: Json | None) -> None:
    if shot:
        shot["distance"] = math.dist(shot["origin"], shot["body"]["at"])
