"""Shading the map by the chance of being struck there, or of striking from there."""

from functools import partial
from typing import get_args

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from tabletop.board.scenario import Stance
from tabletop.geometry.movement.landing import is_free
from tabletop.planning.heatmap import Heatmap, shaded
from tabletop.planning.sandbox import Sandbox
from tabletop.systems.protocol.marks import Ghost, Tag
from tabletop.systems.protocol.tactics import SUPPOSITIONS, Shading
from tabletop.text import percent, place
from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.common.widgets import label
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.tab import OddsTab, choice, offer

DANGER, OPENINGS, NOTHING = "the danger", "the shot at", "nothing"
STANCES: tuple[Stance, ...] = get_args(Stance)
ABOUT = "Point at the map for a closer reading. The shading leaves out bystanders."


def _shade(sandbox: Sandbox, name: str, stance: Stance, enemy: str) -> tuple[Shading, Heatmap]:
    """The shots that the figure would have at an enemy or, with none named, its danger."""
    tactics, size = sandbox.system.tactics, sandbox.base.terrain.size
    if enemy:
        shading = tactics.openings(sandbox.position, name, stance, enemy)
    else:
        shading = sandbox.danger(name, stance)
    return shading, shaded(shading, size, is_good=bool(enemy))


class DangerTab(OddsTab):
    title = "Danger map"

    def __init__(self, planner: Planner) -> None:
        super().__init__(planner)
        self.kind, self.enemy = choice("Shade", [DANGER, OPENINGS, NOTHING]), choice("Enemy")
        self.stance, self.reading = choice("Stance", STANCES), label(role="title")
        self._shading: Shading | None = None
        self.about = label(role="dim")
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
        column.addWidget(self.reckoner)
        column.addWidget(self.reading)
        column.addWidget(self.about)
        column.addStretch(1)
        for box in (self.kind, self.enemy, self.stance):
            box.currentIndexChanged.connect(self.refresh)

    def refresh(self) -> None:
        planner, kind = self.planner, self.kind.currentText()
        position, name = planner.known, planner.figure
        offer(self.enemy, (e.name for e in position.enemies(position[name])) if name else ())
        self.enemy.setVisible(kind == OPENINGS)
        stance, enemy = STANCES[self.stance.currentIndex()], self.enemy.currentText()
        self._shading = None
        self.reading.setText("")
        explained = SUPPOSITIONS[planner.sandbox.supposition].explained
        self.about.setText(f"{ABOUT} {explained}" if kind == DANGER else ABOUT)
        self.reckoner.cancel()
        planner.shade(None)
        if name and (kind == DANGER or (kind == OPENINGS and enemy)):
            how = partial(_shade, name=name, stance=stance, enemy=enemy * (kind == OPENINGS))
            self.reckoner.reckon("Shading the map", planner.sandbox, how, self._show)

    def explain(self, words: str) -> None:
        self.reading.setText(words)

    def _show(self, found: tuple[Shading, Heatmap]) -> None:
        self._shading, heatmap = found
        self.planner.shade(heatmap)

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
        words = f"{float(chance):.1%} at {place(at)}"
        if self.kind.currentText() == DANGER:
            words += f", {SUPPOSITIONS[self.planner.sandbox.supposition].clause}"
            words += "" if chance else ": none has a shot there that could strike"
        self.reading.setText(words)
        self.planner.light([Ghost(at, position[name].side), Tag(at, percent(chance))])
