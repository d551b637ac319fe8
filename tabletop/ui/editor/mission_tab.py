"""The editor's Mission tab: the sides, how they win, and what happens meanwhile."""

from dataclasses import replace
from typing import Any, get_args

from PySide6.QtWidgets import QVBoxLayout, QWidget

from tabletop.board.allegiances import Allegiances
from tabletop.board.seats import Doctrine, Seat
from tabletop.files.scenarios.events import idle_parts
from tabletop.systems.protocol.display import Field
from tabletop.text import listed
from tabletop.ui.common.widgets import label, say
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.event_list import EventList
from tabletop.ui.editor.live_form import LiveForm
from tabletop.ui.editor.objective_list import ObjectiveList

ALONE, NEUTRAL = "on its own", "neutral"
SEATS = {
    "a player": Seat(),
    "a player, with real dice": Seat(dice="real"),
    **{f"the app: {doctrine}": Seat(doctrine) for doctrine in get_args(Doctrine)},
}


class MissionTab(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.sides, self._no_sides = LiveForm(self._apply), label(role="dim")
        self.objectives, self.events = ObjectiveList(document), EventList(document)
        self.warnings = label(role="warning")
        column = QVBoxLayout(self)
        column.addWidget(label("Sides", "heading"))
        for widget in (self._no_sides, self.sides, self.objectives, self.events, self.warnings):
            column.addWidget(widget)
        column.addStretch(1)
        document.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        document, fields = self._document, []
        for side in (sides := document.position.sides):
            seat, stands = document.position.seats[side], self._stands(side)
            shown = Seat(seat.doctrine) if seat.doctrine else seat
            who = next(text for text, each in SEATS.items() if each == shown)
            doctrines = None, *self._document.system.rules.doctrines
            seats = tuple(text for text, each in SEATS.items() if each.doctrine in doctrines)
            fields.append(Field(f"seat:{side}", f"{side[:12]}: played by", who, seats))
            # Of two sides, neither can be allied or neutral and leave a fight.
            if (now := self._standing(side)) != ALONE or len(sides) > 2:
                choices = tuple(dict.fromkeys([*stands, now]))
                fields.append(Field(f"stands:{side}", "   and is", now, choices))
        self.sides.display(fields)
        say(self._no_sides, "" if sides else "Put some figures on the map first.")
        self.objectives.refresh()
        self.events.refresh()
        say(self.warnings, "\n".join(idle_parts(document.scenario)))

    def _standing(self, side: str) -> str:
        allegiances = self._document.scenario.allegiances
        allies = [other for other in allegiances.team(side) if other != side]
        if side in allegiances.neutral:
            return NEUTRAL
        return f"allied with {listed(allies)}" if allies else ALONE

    def _stands(self, side: str) -> dict[str, Allegiances]:
        """The allegiances that follow from each way in which a side might stand."""
        old = self._document.scenario.allegiances
        alone = old.renamed(lambda other: None if other == side else other)
        others = (s for s in self._document.position.sides if s != side and s not in old.neutral)
        return {
            ALONE: alone,
            NEUTRAL: replace(alone, neutral=tuple(sorted([*alone.neutral, side]))),
            **{f"allied with {listed(alone.team(s))}": alone.allied([side, s]) for s in others},
        }

    def _apply(self, key: str, value: Any) -> None:
        scenario, (what, _, side) = self._document.scenario, key.partition(":")
        if what == "stands":
            self._document.change(replace(scenario, allegiances=self._stands(side)[value]))
        else:
            seats = scenario.seats | {side: SEATS[value]}
            seats = {name: seat for name, seat in seats.items() if seat != Seat()}
            self._document.change(replace(scenario, seats=seats))
