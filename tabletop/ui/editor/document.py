"""The scenario being edited, its history and its selection. Every editor widget shows this."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from tabletop.board.editing import (
    KINDS,
    Item,
    changed,
    formed_up,
    fresh_name,
    pieces,
    with_openings_fitted,
    with_pieces,
)
from tabletop.board.events import MAX_EVENTS
from tabletop.board.mentions import pruned, with_arrivals, with_name
from tabletop.board.placing import Crowd
from tabletop.board.position import AnyPosition
from tabletop.board.roofs import with_parapets
from tabletop.board.scenario import MAX_FIGURES, AnyScenario, Order, Sheet
from tabletop.engine.journal import Entry, Journal
from tabletop.errors import BadInput, TabletopError
from tabletop.files.maps.imports import check_limits
from tabletop.files.scenarios.pieces import check_pieces
from tabletop.files.scenarios.rulebooks import rulebook
from tabletop.planning.balance import BenchRun
from tabletop.session.survivors import Aftermath, in_role
from tabletop.systems.protocol.system import AnySystem
from tabletop.systems.registry import SYSTEMS
from tabletop.text import match

MOST_TOLD = 4
"""The most dropped events and objectives that a message spells out."""


def _has_guards(system: AnySystem) -> bool:
    return any(field.name == "patrol" for field in fields(system.sheet))


class Document(QObject):
    """The editor's model: the scenario, its undo history and the selection."""

    changed = Signal()
    """Emitted when the scenario or the selection changes."""
    said = Signal(str)
    """Emitted with a message for the user to read."""

    def __init__(self, scenario: AnyScenario, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.journal = Journal(scenario)
        self.position: AnyPosition = self.system.rules.opening(scenario)
        self.selection: frozenset[Item] = frozenset()
        self.stamp: Sheet | None = None
        """The figure that a click with the figure tool copies onto the map."""
        self.played: tuple[Order, ...] = ()
        """The orders that were given when the scenario was last played from the editor."""
        self.bench_runs: list[BenchRun] = []
        self._last_topic, self._before_topic = "", scenario

    @property
    def scenario(self) -> AnyScenario:
        return self.journal.state

    @property
    def system(self) -> AnySystem:
        return SYSTEMS[self.scenario.system]

    @property
    def has_guards(self) -> bool:
        """Whether the rule system has unaware figures, and so patrols and alarms."""
        return _has_guards(self.system)

    def before(self, topic: str) -> AnyScenario:
        """The scenario as it was before the changes that were just made with a topic, if any."""
        return self._before_topic if topic == self._last_topic else self.scenario

    def change_system(self, system: AnySystem) -> None:
        """Switch the scenario to another rule system.

        The map stays, and each figure keeps the fields that all systems share. Raises
        TabletopError.
        """
        old = self.scenario
        if system is self.system:
            return
        shared = [field.name for field in fields(Sheet)]
        figures = tuple(system.sheet(**{k: getattr(s, k) for k in shared}) for s in old.figures)
        rules = replace(rulebook(system), geometry=old.rules.geometry)
        note = (
            f"The figures now have the default sheet of {system.title}. Undo brings back "
            "their old sheets and patrols, the written orders and the house rules."
        )
        new = replace(old, system=system.name, rules=rules, figures=figures, orders=())
        self.change(new, note=note if figures else "")

    def change(
        self,
        scenario: AnyScenario,
        topic: str = "",
        select: Iterable[Item] | None = None,
        note: str = "",
    ) -> None:
        """Replace the scenario, as a step that can be undone.

        Raises TabletopError, and changes nothing, if the scenario could not be played. Changes in a
        row with the same topic, such as typing a name, are undone together. `note` is
        said afterwards, with whatever had to be dropped.
        """
        select = self.selection if select is None else select
        if scenario.map.walls != self.scenario.map.walls:
            scenario, select = with_openings_fitted(scenario, select)
        check_limits(scenario.map.size, sum(len(wall.points) - 1 for wall in scenario.map.walls))
        if len(scenario.figures) > MAX_FIGURES:
            raise BadInput(f"The limit is {MAX_FIGURES} figures.")
        if len(scenario.events) > MAX_EVENTS:
            raise BadInput(f"The limit is {MAX_EVENTS} events.")
        scenario, dropped = pruned(scenario, _has_guards(SYSTEMS[scenario.system]))
        scenario = with_arrivals(scenario, self.scenario)
        loose = self._loose_stairs(scenario)
        if loose:
            scenario = changed(scenario, loose, lambda *_: None)
            select = [item for item in select if item[0] != "stairs"]
        if scenario.map != self.scenario.map:
            check_pieces(scenario.map)
        scenario = self._settled(scenario)
        position = SYSTEMS[scenario.system].rules.opening(scenario)
        if scenario != self.scenario:
            joined = bool(topic) and topic == self._last_topic
            self._before_topic = self._before_topic if joined else self.scenario
            self.journal.append(Entry(self.journal.cursor, joined=joined), scenario)
            self._last_topic = topic
        self._show(position, select)
        notes = [note] if note else []
        if loose:
            notes.append(
                "Stairs or ladders that no longer join two levels were removed. Undo brings "
                "them back."
            )
        if dropped:
            more = [f"And {len(dropped) - MOST_TOLD} more."] if dropped[MOST_TOLD:] else []
            notes += ["This is dropped from the mission, until you undo:", *dropped[:MOST_TOLD]]
            notes += more
        if notes:
            self.said.emit("\n".join(notes))

    def _loose_stairs(self, scenario: AnyScenario) -> list[Item]:
        """The stairs that a change has not touched, but has left with both ends on one level."""
        battlemap, before = scenario.map, set(self.scenario.map.stairs)
        return [
            ("stairs", number)
            for number, (first, last) in enumerate(battlemap.relief.stair_levels)
            if first == last and battlemap.stairs[number] in before
        ]

    def attempt(
        self, scenario: AnyScenario, topic: str = "", select: Iterable[Item] | None = None
    ) -> None:
        """Replace the scenario as `change` does, but report a refusal through `said`."""
        try:
            self.change(scenario, topic, select)
        except TabletopError as fault:
            self.said.emit(str(fault))
            self.changed.emit()

    def select(self, items: Iterable[Item]) -> None:
        self._last_topic = ""
        self._show(self.position, items)

    def selected(self, kind: str) -> list[int]:
        return sorted(number for each, number in self.selection if each == kind)

    @property
    def revision(self) -> int:
        return self.journal.cursor

    @property
    def can_undo(self) -> bool:
        return self.journal.can_undo

    @property
    def can_redo(self) -> bool:
        return self.journal.can_redo

    def undo(self) -> None:
        self.journal.undo()
        self._last_topic = ""
        self._show(self.system.rules.opening(self.scenario), self.selection)

    def redo(self) -> None:
        self.journal.redo()
        self._last_topic = ""
        self._show(self.system.rules.opening(self.scenario), self.selection)

    def add_figures(self, sheets: Sequence[Sheet]) -> None:
        """Add figures and select them. A taken name gets a number. Raises TabletopError."""
        scenario = self.scenario
        (width, height), figures = scenario.map.size, list(scenario.figures)
        for sheet in sheets:
            x, y = sheet.at
            name = fresh_name(sheet.name, [other.name for other in figures])
            side = match(sheet.side, [other.side for other in figures]) or sheet.side
            at = min(width, max(0.0, x)), min(height, max(0.0, y))
            figures.append(replace(sheet, name=name, side=side, at=at))
        new: list[Item] = [("figure", n) for n in range(len(scenario.figures), len(figures))]
        self.change(replace(scenario, figures=tuple(figures)), select=new)

    def take_in(self, aftermath: Aftermath) -> None:
        """Bring in the survivors of a game, and select them. Raises TabletopError.

        Each takes the place of any figure of its name, and the dead are taken out.
        """
        scenario, new = self.scenario, {sheet.name: sheet for sheet in aftermath.survivors}
        for sheet in self.scenario.figures:
            if match(sheet.name, aftermath.dead):
                scenario = self._renamed(scenario, sheet.name, None)
        figures = [
            in_role(new.pop(name), sheet) if (name := match(sheet.name, new)) else sheet
            for sheet in scenario.figures
            if not match(sheet.name, aftermath.dead)
        ]
        scenario = replace(scenario, figures=tuple(figures))
        for sheet in formed_up(scenario, list(new.values())):
            beside = next((f for f in scenario.figures if match(sheet.side, [f.side])), sheet)
            figures.append(
                replace(sheet, side=beside.side, at=self.position.terrain.clamped(beside.at))
            )
        names = [sheet.name for sheet in aftermath.survivors]
        came: list[Item] = [("figure", n) for n, f in enumerate(figures) if match(f.name, names)]
        self.change(replace(scenario, figures=tuple(figures)), select=came)

    def replace_figures(self, sheets: Mapping[int, Sheet], topic: str = "") -> None:
        """Replace sheets, by number. Orders follow a change of name. Raises TabletopError."""
        scenario = self.scenario
        for number, sheet in sheets.items():
            old, others = scenario.figures[number], [*scenario.figures]
            del others[number]
            if match(sheet.name, [other.name for other in others]):
                raise BadInput(f"There is already a figure called {sheet.name}.")
            new = replace(sheet, side=match(sheet.side, [o.side for o in others]) or sheet.side)
            scenario = with_pieces(scenario, "figure", [*others[:number], new, *others[number:]])
            scenario = self._renamed(scenario, old.name, new.name)
        self.change(scenario, topic)

    def delete(self) -> None:
        doomed = with_parapets(self.scenario.map, self.selection)
        scenario = changed(self.scenario, doomed, lambda *_: None)
        for number in self.selected("figure"):
            scenario = self._renamed(scenario, self.scenario.figures[number].name, None)
        self.attempt(scenario, select=())

    def _renamed(self, scenario: AnyScenario, old: str, new: str | None) -> AnyScenario:
        def follow(order: Any) -> Any:
            names = {key: new for key in ("figure", "target") if getattr(order, key) == old}
            awaited = new if order.wait_for_down == old else order.wait_for_down
            return None if names and new is None else replace(order, wait_for_down=awaited, **names)

        orders = tuple(filter(None, map(follow, scenario.orders)))
        scenario = replace(scenario, orders=orders)
        if new:
            scenario = with_name(scenario, "figure", old, new)
        return self.system.authoring.renamed(scenario, old, new)

    def _settled(self, scenario: AnyScenario) -> AnyScenario:
        """The scenario with every base on free ground, and no settings for a side that is gone."""
        crowd = Crowd(scenario.terrain())
        old = {sheet.name: sheet.at for sheet in self.scenario.figures}
        placed = {}
        # Those that have not been moved keep their places, and the others make room.
        for sheet in sorted(scenario.figures, key=lambda sheet: old.get(sheet.name) != sheet.at):
            placed[sheet.name] = replace(sheet, at=crowd.set_down(sheet.name, sheet.at))
        sides = {sheet.side for sheet in scenario.figures}
        return replace(
            scenario,
            figures=tuple(placed[sheet.name] for sheet in scenario.figures),
            seats={side: seat for side, seat in scenario.seats.items() if side in sides},
            allegiances=scenario.allegiances.renamed(lambda side: side if side in sides else None),
            colours={side: colour for side, colour in scenario.colours.items() if side in sides},
            warnings=(),
        )

    def _show(self, position: AnyPosition, selection: Iterable[Item]) -> None:
        counts = {kind: len(pieces(self.scenario, kind)) for kind in KINDS}
        self.position = position
        self.selection = frozenset(item for item in selection if item[1] < counts[item[0]])
        self.changed.emit()
