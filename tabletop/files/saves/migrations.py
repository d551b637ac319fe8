"""The version of the save format, and the migrations that bring an older save up to it.

A migration changes raw JSON in place. It imports no rule and no stored class, since those go on
changing and a released format does not. To add one, write it and append it to `MIGRATIONS`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from tabletop.files.saves.format_1.ballad import complete_ballad_facts
from tabletop.files.saves.format_1.consequences import add_consequences
from tabletop.files.saves.format_1.opening import opening_figures

Json = dict[str, Any]


@dataclass
class RawSave:
    """A save's JSON, parsed but not checked."""

    scenario: Json
    entries: list[Json]
    """The journal from entry 1 on. Each has its `parent`, `records` and `answers`."""
    is_game: bool
    """False for the editor's autosave of a scenario, which has no opening position."""

    def records(self) -> Iterator[Json]:
        """Every record: its `fact`'s stored name, the fields under `with`, and its `throws`."""
        return (record for entry in self.entries for record in entry["records"])

    def facts(self, name: str) -> Iterator[Json]:
        """The fields of each fact with this stored name."""
        return (record["with"] for record in self.records() if record["fact"] == name)

    def answers(self) -> Iterator[Json]:
        """Every throw and decision, in the entries' answers and beside their facts."""
        yield from (answer for entry in self.entries for answer in entry["answers"])
        yield from (throw for record in self.records() for throw in record["throws"])


def _to_format_2(save: RawSave) -> None:
    """Give rolls and questions keys, and store what loading used to work out by the rules."""
    for answer in save.answers():
        question, old = ("dice", "purpose") if "dice" in answer else ("choice", "topic")
        answer[question]["key"] = answer[question].pop(old)
    for habit in save.facts("habituated"):
        habit["key"] = habit["topic"]
    for fact in save.facts("petal-throne.thwarted"):
        order = fact["order"]
        fact["reason"] = {"text": fact["reason"], "about": order.get("target") or order["figure"]}
    for fact in save.facts("step.foiled"):
        fact["reason"] = {"text": fact["reason"], "about": fact.get("target") or fact["who"]}
    if save.is_game:
        save.scenario["opening"] = opening_figures(save.scenario)
        add_consequences(save.scenario["opening"], save.entries)
        complete_ballad_facts(save.scenario["opening"], list(save.records()))


MIGRATIONS: dict[int, Callable[[RawSave], None]] = {
    1: _to_format_2,
}
"""The migrations, by the format that each one reads."""
FORMAT = max(MIGRATIONS) + 1
"""The format that is written."""


def migrate(save: RawSave, version: int) -> None:
    """Bring a save of this version up to `FORMAT`. A damaged one may raise anything."""
    for number in range(version, FORMAT):
        MIGRATIONS[number](save)
