"""The runs of a balancing bench: what each changed, and how even it came out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Literal

from tabletop.board.scenario import AnyScenario
from tabletop.board.seats import Doctrine
from tabletop.planning.tally import Tally, wilson

MOST_STEPS = 9
"""The most values that a sweep tries."""
PARTS = {
    "map": "the map",
    "rules": "the house rules",
    "orders": "the written orders",
    "objectives": "the objectives",
    "events": "the events",
    "seats": "who plays the sides",
    "allegiances": "the alliances",
}
"""What bears on a fight, apart from the figures."""
FOR_SHOW = "notes", "portrait", "look"
"""The keys of a sheet that no rule reads."""


@dataclass(frozen=True)
class BenchRun:
    """One version of a scenario, and the fights that were played of it."""

    words: str
    scenario: AnyScenario
    doctrines: Mapping[str, Doctrine]
    tally: Tally
    base: AnyScenario
    """The scenario as it stood in the editor. A sweep's runs differ from it."""

    def standing(
        self, scenario: AnyScenario, doctrines: Mapping[str, Doctrine]
    ) -> Literal["current", "what if", "stale"]:
        """Whether it was of this fight, of a sweep from this fight, or of neither."""
        if doctrines != self.doctrines:
            return "stale"
        if not any(changes(self.scenario, scenario)):
            return "current"
        return "stale" if any(changes(self.base, scenario)) else "what if"


def changes(old: AnyScenario, new: AnyScenario) -> Iterator[tuple[str, str | None]]:
    """What differs in a way that bears on the fight: each figure with a key, or else some words."""
    if old.system != new.system:
        yield "another rule system", None
        return
    before, after = ({sheet.name: sheet for sheet in each.figures} for each in (old, new))
    yield from ((f"without {name}", None) for name in before if name not in after)
    for name, sheet in after.items():
        if name not in before:
            yield f"with {name}", None
        elif sheet != before[name]:
            keys = (each.name for each in fields(sheet) if each.name not in FOR_SHOW)
            yield from ((name, k) for k in keys if getattr(sheet, k) != getattr(before[name], k))
    if old.map is not new.map:
        new = replace(new, map=replace(new.map, floor=old.map.floor, scenery=old.map.scenery))
    for key, words in PARTS.items():
        if getattr(old, key) != getattr(new, key):
            yield f"{words} changed", None


def lead(tally: Tally) -> float:
    """How much more often the strongest side wins than the weakest."""
    wins = [tally.share(tally.wins[side]) for side in tally.may_win]
    return max(wins, default=0) - min(wins, default=0)


def balance(tally: Tally) -> str:
    """Whom the fight favours, if the fights so far can tell."""
    rivals = len({tally.position.allegiances.team(side) for side in tally.may_win})
    if rivals < 2 or (decided := tally.runs - tally.wins[None]) < max(1, tally.runs / 2):
        return "mostly undecided" if tally.runs else ""
    leader = max(tally.may_win, key=tally.wins.__getitem__)
    low, high = wilson(tally.wins[leader], decided)
    if low > 1 / rivals:
        return f"favours {leader}"
    return "about even" if high - low < 0.4 else "too few fights"


def steps(low: int, high: int) -> list[int]:
    """The values that a sweep tries: every one from low to high, or some evenly spread."""
    low, high = sorted((low, high))
    spread = (low + (high - low) * step / (MOST_STEPS - 1) for step in range(MOST_STEPS))
    return list(dict.fromkeys(map(round, spread)))
