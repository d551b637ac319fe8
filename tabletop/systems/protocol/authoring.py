"""The facet that helps to write a scenario: its sheets, and the faults in it."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any, Generic

from tabletop.board.scenario import AnyScenario, Sheet
from tabletop.systems.protocol.display import SheetField, SheetGroup
from tabletop.systems.protocol.rules import O, P
from tabletop.text import capital

MISSION = "Part in the mission, kit and notes"
"""The title of a group that every sheet has. A system's group of this title is joined to it."""


class Authoring(Generic[P, O]):
    def sheet_layout(self, scenario: AnyScenario, sheet: Any) -> Sequence[SheetGroup]:
        """The boxes for what the system adds to a sheet. Defaults may follow from other boxes."""
        common = {field.name for field in fields(Sheet)}
        own = (field.name for field in fields(sheet) if field.name not in common)
        return [SheetGroup("", tuple(SheetField(k, capital(k.replace("_", " "))) for k in own))]

    def renamed(self, scenario: AnyScenario, old: str, new: str | None) -> AnyScenario:
        """The scenario with the system's own mentions of a figure changed, or else dropped."""
        return scenario

    def condition(self, sheet: Any) -> str:
        """The wounds with which a figure starts, in a few words."""
        return "unhurt"

    def warnings(self, position: P) -> Iterable[str]:
        """What is legal in an opening position, but probably a mistake."""
        return ()

    def impossible(self, position: P, orders: Sequence[O]) -> Iterable[tuple[O, str]]:
        """Written orders that no fall of the dice could make legal, each with a reason."""
        return ()
