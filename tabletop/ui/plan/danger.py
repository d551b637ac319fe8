"""Shading the map by the chance of being struck there, or of striking from there."""

from typing import get_args

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from tabletop.board.scenario import Stance
from tabletop.errors import TabletopError
from tabletop.geometry.movement.landing import is_free
from tabletop.planning.heatmap import shaded
from tabletop.systems.protocol.marks import Ghost, Tag
from tabletop.systems.protocol.tactics import Shading
from tabletop.text import percent, place
from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.common.widgets import label
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.tab import Tab, choice, offer

DANGER, OPENINGS, NOTHING = "the danger", "the shot at", "nothing"
STANCES: tuple[Stance, ...] = get_args(Stance)
ABOUT = (
    "Point at the map for the exact chance. The shading is close, and leaves out bystanders. "
    "The danger supposes that every known enemy who can act shoots at the figure."
)


class DangerTab(Tab):
    title = "Danger map"

    def __init__(self, planner: Planner) -> None:
        super().__init__(planner)
        self.kind, self.enemy = choice("Shade", [DANGER, OPENINGS, NOTHING]), choice("Enemy")
        self.stance, self.reading = choice("Stance", STANCES), label(role="title")
        self._shading: Shading | None = None
        row = QHBoxLayout()
        for widget in (
            label("Shade", wrap=False),
            self.kind,
            self.enemy,
            label("when", wrap=False),
        ):
            row.addWidget(widget)
        row.addWidget(self.stance)
        row.addStretch(1)
        column = QVBoxLayout(self)
        column.addLayout(row)
        column.addWidget(self.reading)
        column.addWidget(label(ABOUT, "dim"))
        column.addStretch(1)
        for box in (self.kind, self.enemy, self.stance):
            box.currentIndexChanged.connect(self.refresh)

    def refresh(self) -> None:
        planner, kind = self.planner, self.kind.currentText()
        position, name, tactics = planner.known, planner.figure, planner.system.tactics
        offer(self.enemy, (e.name for e in position.enemies(position[name])) if name else ())
        self.enemy.setVisible(kind == OPENINGS)
        stance, enemy = STANCES[self.stance.currentIndex()], self.enemy.currentText()
        self._shading = None
        self.reading.setText("")
        try:
            if name and kind == DANGER:
                self._shading = tactics.danger(position, name, stance)
            elif name and enemy and kind == OPENINGS:
                self._shading = tactics.openings(position, name, stance, enemy)
        except TabletopError as fault:
            self.reading.setText(str(fault))
        size = position.terrain.size
        planner.shade(shaded(self._shading, size, kind == OPENINGS) if self._shading else None)

    def hover(self, pointer: Pointer) -> None:
        position, name = self.planner.known, self.planner.figure
        if not (self._shading and name):
            return
        at = position[name].at if pointer.figure == name else pointer.at
        others = (spot for other, spot in position.bases().items() if other != name)
        if not (position.terrain.holds(at) and is_free(position.terrain, at, others)):
            self.reading.setText("There is no room to stand there.")
            self.planner.light([])
            return
        chance = self._shading.exactly(at)
        self.reading.setText(f"{float(chance):.1%} at {place(at)}")
        self.planner.light([Ghost(at, position[name].side), Tag(at, percent(chance))])
