"""Who can hit whom."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QTableView, QVBoxLayout

from tabletop.drawing.palette import faded
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.wording import cell
from tabletop.progress import go_on, report
from tabletop.systems.protocol.display import Pick, Preview
from tabletop.ui.common.theme import ACCENT, text_size
from tabletop.ui.common.widgets import label, tooltip
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.tab import OddsTab, choice, offer

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


Attacks = dict[tuple[str, str], Preview]


def _attacks(sandbox: Sandbox, attackers: list[str], targets: list[str]) -> Attacks:
    found = {}
    for number, name in enumerate(attackers):
        report("Working out the shots", number / len(attackers))
        for target in targets:
            go_on()
            found[name, target] = sandbox.attack(name, target)
    return found


class Matrix(QAbstractTableModel):
    """The table of each figure's odds against each enemy. Its cells are blank until they come."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.attackers: list[str] = []
        self.targets: list[str] = []
        self._attacks: Attacks = {}

    def lay_out(self, sandbox: Sandbox, side: str) -> None:
        self.beginResetModel()
        everyone = sandbox.position.fighting()
        self.attackers = [figure.name for figure in everyone if figure.side == side]
        self.targets = [f.name for f in everyone if sandbox.position.is_enemy(f, side)]
        self._attacks = {}
        self.endResetModel()

    def fill(self, attacks: Attacks) -> None:
        self.beginResetModel()
        self._attacks = attacks
        self.endResetModel()

    def attack(self, index: Index) -> Preview:
        pair = self.attackers[index.row()], self.targets[index.column()]
        return self._attacks.get(pair) or Preview("")

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.attackers)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.targets)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_target = orientation == Qt.Orientation.Horizontal
        if role == Role.DisplayRole:
            return f"at {self.targets[section]}" if is_target else self.attackers[section]
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (Role.DisplayRole, Role.BackgroundRole, Role.ToolTipRole):
            return None
        attack = self.attack(index)
        odds, (chance, terms) = attack.assessment, cell(attack)
        if role == Role.DisplayRole:
            return f"{chance}   {terms}" if chance else terms
        if role == Role.BackgroundRole:
            return faded(ACCENT, 0.15 + 0.6 * float(odds.chance)) if odds and odds.chance else None
        return tooltip(terms, *(odds.notes if odds else ()))


class MatrixTab(OddsTab):
    title = "Who can hit whom"

    def __init__(self, planner: Planner) -> None:
        super().__init__(planner)
        self.side, self.table = choice("Attackers"), QTableView()
        # One model for good, since replacing a view's model leaves its selection model dangling.
        self.matrix = Matrix(self)
        self.table.setModel(self.matrix)
        self.table.selectionModel().currentChanged.connect(self._light_up)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setMinimumSectionSize(text_size() * 15)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setDefaultSectionSize(round(text_size() * 2.7))
        self.table.doubleClicked.connect(self._take_up)
        self.side.currentIndexChanged.connect(self.refresh)
        row = QHBoxLayout()
        row.addWidget(label("Attacks by", wrap=False))
        row.addWidget(self.side)
        hint = "Click for the line of fire, double-click to give the order."
        row.addWidget(label(hint, "dim"), 1)
        row.addWidget(self.reckoner, 1)
        column = QVBoxLayout(self)
        column.addLayout(row)
        column.addWidget(self.table)
        self._side = ""

    def refresh(self) -> None:
        sandbox = self.planner.sandbox
        sides = dict.fromkeys([sandbox.side, *(f.side for f in sandbox.position.fighting())])
        offer(self.side, sides, sandbox.side if sandbox.side != self._side else None)
        self._side = sandbox.side
        matrix = self.matrix
        matrix.lay_out(sandbox, self.side.currentText())
        how = partial(_attacks, attackers=matrix.attackers, targets=matrix.targets)
        self.reckoner.reckon("Working out the shots", sandbox, how, matrix.fill)
        self.planner.light([])

    def _light_up(self, index: Index) -> None:
        self.planner.light(list(self.matrix.attack(index).marks) if index.isValid() else [])

    def _take_up(self, index: Index) -> None:
        name, target = self.matrix.attackers[index.row()], self.matrix.targets[index.column()]
        self.planner.choose(name)
        if (draft := self.planner.draft) and draft.figure == name and draft.order.target != target:
            self.planner.send(Pick(target))
