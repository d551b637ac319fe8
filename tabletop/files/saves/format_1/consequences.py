"""What the facts of format 1 did to figures by rule, written into those facts."""

from typing import Any

from tabletop.files.saves.format_1.opening import ballad_numbers, placed

Json = dict[str, Any]
NO_AIM = {"aim": None}


def add_consequences(opening: list[Json], entries: list[Json]) -> None:
    """Follow every line of play in the journal, and give each fact its resulting values."""
    after = [_Position(0, {figure["name"]: figure for figure in opening})]
    for entry in entries:
        before = after[entry["parent"]]
        after.append(position := _Position(before.phase, dict(before.figures)))
        for record in entry["records"]:
            name, fact = record["fact"], record["with"]
            _complete(name, fact)
            if consequences := position.consequences(name, fact):
                fact["consequences"] = consequences
            position.follow(name, fact)


def _complete(name: str, fact: Json) -> None:
    if name == "ballad.fired":
        pool, needed = (sum(each["value"] for each in fact[key]) for key in ("pool", "required"))
        fact["hits"] = fact["successes"] >= needed and pool > 0
    elif name == "ballad.joined":
        sheet, stats = fact.pop("sheet"), fact.pop("stats")
        own = {"sheet": sheet, "portrait": sheet["portrait"]}
        fact["figure"] = placed(sheet) | own | ballad_numbers(sheet, stats)


class _Position:
    """As much of a position as the consequences depend on."""

    def __init__(self, phase: int, figures: dict[str, Json]) -> None:
        self.phase, self.figures = phase, figures

    def consequences(self, name: str, fact: Json) -> dict[str, Json]:
        who = fact.get("who", "")
        match name:
            case "ballad.set-out" | "ballad.reloaded" | "ballad.bandaged":
                return {who: self._spend(who)}
            case "ballad.released" if fact["by_choice"]:
                return {who: self._spend(who)}
            case "ballad.grabbed":
                held = {} if fact["outcome"] == "resisted" else {fact["victim"]: NO_AIM}
                return {who: self._spend(who)} | held
            case "ballad.suppressing":
                return {who: self._spend(who) | {"loading": 0}}
            case "ballad.aimed" | "ballad.fired":
                return {fact["shot"]["shooter"]: self._take_sight(name == "ballad.fired", fact)}
            case "ballad.engaged":
                return {who: NO_AIM, fact["target"]: NO_AIM | {"stopped": True}}
            case "ballad.advanced" | "ballad.displaced":
                exposure = self.figures[who].get("exposure")
                heard = (
                    exposure | {"has_moved": True} if exposure and exposure["was_heard"] else None
                )
                return {who: NO_AIM | {"exposure": heard}}
            case "ballad.wounded" if fact["wound"]["level"]:
                effect, is_dead = fact["wound"]["effect"], self.figures[who].get("status") == "dead"
                status = {"status": effect} if effect in ("down", "dead") and not is_dead else {}
                fall = {"stance": "prone", "stopped": True} if fact["falls"] else {}
                return {who: NO_AIM | status | fall}
            case "ballad.bled" if fact["health"] > 0:
                return {who: {"health": fact["health"]}}
            case "ballad.bled":
                return {who: NO_AIM | {"health": 0, "status": "down", "stance": "prone"}}
            case "ballad.rules-changed":
                return {n: _refitted(f, fact["stats"][n]) for n, f in self.figures.items()}
            case "melee.round-began":
                return {fighter: {"stun": 0, "debt": 0} for fighter in fact["pools"]}
            case "petal-throne.wounded":
                return {who: {"status": "up" if fact["hp"] else "dead"}}
            case "petal-throne.enchanted" | "petal-throne.released":
                return {who: {"has_acted": True}}
            case "fantasy-trip.stepped":
                return {who: {"stance": "standing"}}
            case "fantasy-trip.struggled" if fact["is_free"]:
                return {who: {"stance": "standing"}}
            case "fantasy-trip.grappled" if fact["holds"]:
                return {fighter: {"stance": "prone"} for fighter in (who, fact["target"])}
            case "fantasy-trip.hurt":
                sting = {"stung_until": self.phase + 1} if fact["is_stung"] else {}
                return {who: sting | ({"stance": "prone"} if fact["is_felled"] else {})}
            case "step.foiled":
                return {who: {"progress": None}}
            case "step.died":
                return {who: {"readied": False, "guarding": None, "progress": None}}
        return {}

    def _spend(self, who: str) -> Json:
        figure = self.figures[who]
        return NO_AIM | {"acted": figure.get("acted", 0) + (not figure.get("spent")), "spent": True}

    def _take_sight(self, fires: bool, fact: Json) -> Json:
        shot = fact["shot"]
        exposure = {"phase": self.phase, "eye": shot["eye"][:2], "was_heard": fires}
        values = self._spend(shot["shooter"]) | {"exposure": exposure}
        if fires:
            return values | {"loading": 0, "stun": 0, "debt": 0}
        return values | {"aim": {"target": shot["target"], "phases": fact["phases"]}}

    def follow(self, name: str, fact: Json) -> None:
        """Keep track of the phase, and of what Ballad's fighters have spent and lost."""
        if name.startswith("ballad."):
            for who, values in fact.get("consequences", {}).items():
                self._change(who, **values)
        match name:
            case "fantasy-trip.turn-began":
                self.phase = fact["number"]
            case "ballad.phase-began":
                self.phase = fact["phase"]
                for who in self.figures:
                    self._change(who, spent=False, **({"acted": 0} if fact["new_round"] else {}))
            case "ballad.declared" | "melee.wished":
                self._change(fact["plan"]["order"]["figure"], spent=fact["plan"]["spent"])
            case "ballad.took-back":
                for who in fact["names"]:
                    self._change(who, spent=False)
            case "ballad.reloaded" | "ballad.suppressing":
                self._change(fact["who"], ammo=fact["ammo"])
            case "ballad.fired":
                self._change(fact["shot"]["shooter"], ammo=fact["ammo"])
            case "ballad.edited":
                self._change(
                    fact["who"], **{key: fact[key] for key in ("ammo", "health", "status")}
                )
            case "ballad.rules-changed":
                for who in self.figures:
                    self._change(who, stats=fact["stats"][who])
            case "ballad.joined":
                self.figures[fact["figure"]["name"]] = fact["figure"]

    def _change(self, who: str, **values: Any) -> None:
        self.figures[who] = self.figures[who] | values


def _refitted(figure: Json, new: Json) -> Json:
    """A fighter's ammunition and health once house rules have changed its stats."""
    old, rounds = figure["stats"], new["gun"]["rounds"] if new["gun"] else 0
    was_full = old["gun"] is None or figure["ammo"] == old["gun"]["rounds"]
    return {
        "ammo": rounds if was_full else min(rounds, figure["ammo"]),
        "health": new["health"] if figure["health"] == old["health"] else figure["health"],
    }
