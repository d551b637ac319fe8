"""The safest way to a spot, beside the shortest."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from tabletop.geometry.plane import Point
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.timeline import alerts
from tabletop.planning.wording import route_marks, route_words
from tabletop.systems.protocol.marks import Tag, Trail
from tabletop.systems.protocol.tactics import SUPPOSITIONS, Route, Supposition
from tabletop.text import percent
from tabletop.ui.common.widgets import button, label
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.tab import OddsTab

NOT_STEALTHY = "A route avoids shots, not notice, and its risk ends on arrival."
Alerts = list[list[str]]
"""For each leg of a route, the guards who notice it."""


def _search(sandbox: Sandbox, name: str, goal: Point) -> tuple[tuple[Route, Route], list[Alerts]]:
    found = sandbox.routes_to(name, goal)
    return found, [_alerts(sandbox, name, route) for route in found]


def _alerts(sandbox: Sandbox, name: str, route: Route) -> Alerts:
    if all(figure.is_aware for figure in sandbox.start.fighting()):
        return []
    taken = sandbox.with_route(name, route)
    phases = range(sandbox.phase, sandbox.phase + len(route.legs))
    return [alerts(taken.at(phase).preview(name)) for phase in phases]


class RouteTab(OddsTab):
    title = "Safest route"

    def __init__(self, planner: Planner) -> None:
        super().__init__(planner)
        self.found: tuple[Route, Route] | None = None
        self._asked: tuple[str, Point, Supposition] | None = None
        self.hint, sheet, scroller = label(), QWidget(), QScrollArea()
        self._columns: list[tuple[QLabel, QLabel, QWidget]] = []
        grid = QGridLayout(sheet)
        grid.setContentsMargins(0, 0, 0, 0)
        for number, name in enumerate(("safest", "shortest")):
            take = button(f"Take the {name}", partial(self._take, number))
            self._columns.append(parts := (label(role="heading"), label(), take))
            grid.addWidget(take, 0, 2 * number, 2, 1, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(parts[0], 0, 2 * number + 1)
            grid.addWidget(parts[1], 1, 2 * number + 1, Qt.AlignmentFlag.AlignTop)
            grid.setColumnStretch(2 * number + 1, 1)
        grid.setRowStretch(1, 1)
        scroller.setWidget(sheet)
        scroller.setWidgetResizable(True)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        column = QVBoxLayout(self)
        column.addWidget(self.reckoner)
        column.addWidget(self.hint)
        column.addWidget(scroller, 1)

    def refresh(self) -> None:
        name, sandbox = self.planner.figure, self.planner.sandbox
        routes, asked, self._asked = sandbox.routes, self._asked, None
        self.reckoner.cancel()
        if asked and asked[0] == name and asked[2] != sandbox.supposition:
            self.go_to(asked[1])
            return
        taken = (
            f"{name} has a route. {route_words(routes[name])[0]} "
            if name in routes and name
            else ""
        )
        self._show(None, f"{taken}Click the map where {name} should get to." if name else "")

    def go_to(self, goal: Point) -> None:
        if (name := self.planner.figure) is None:
            return
        self._asked = name, goal, self.planner.sandbox.supposition
        self._show(None, "")
        find = partial(_search, name=name, goal=goal)
        self.reckoner.reckon("Finding a route", self.planner.sandbox, find, self._show_found)

    def explain(self, words: str) -> None:
        self._show(None, words)

    def _show_found(self, result: tuple[tuple[Route, Route], list[Alerts]]) -> None:
        found, noticed = result
        position, name = self.planner.known, self.planner.figure
        words = [SUPPOSITIONS[found[0].supposition].explained]
        if not (name and position.enemies(position[name])):
            words = ["No enemy is known."]
        elif not found[0].risk:
            words.append("None of them gets a shot that could strike it.")
        words += ["Enemies who have not been seen are not counted."] * bool(position.explored)
        words += ["The shortest way is also the safest."] * (found[0] == found[1])
        words += [NOT_STEALTHY] * any(map(any, noticed))
        self._show(found, " ".join(words), noticed)

    def _show(
        self, found: tuple[Route, Route] | None, hint: str, noticed: Sequence[Alerts] = ()
    ) -> None:
        self.found = found
        self.hint.setText(hint)
        for number, parts in enumerate(self._columns):
            for part in parts:
                part.setVisible(found is not None and not (number and found[0] == found[1]))
            if found:
                whole, *legs = route_words(found[number])
                for n, heard in enumerate(noticed[number]):
                    legs[n] += f"   ⚠ {' '.join(heard)}" * bool(heard)
                parts[0].setText(whole.replace(". ", ".\n", 1))
                parts[1].setText("\n".join(f"{n}. {leg}" for n, leg in enumerate(legs, 1)))
        if not (found and self.planner.figure):
            self.planner.light([])
            return
        (safest, shortest), side = found, self.planner.known[self.planner.figure].side
        way, words = shortest.path, f"shortest: {percent(shortest.risk)}"
        beside = [Trail(way.points, side, "cut"), Tag(way.at(way.length / 2), words, "bad")]
        self.planner.light([*(beside if shortest != safest else ()), *route_marks(safest, side)])

    def _take(self, number: int) -> None:
        if self.found and (name := self.planner.figure):
            route = self.found[number]
            self.planner.change(lambda sandbox: sandbox.with_route(name, route))
