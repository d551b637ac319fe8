"""Who gives each side's orders, and who rolls its dice."""

from PySide6.QtWidgets import QComboBox, QDialog, QGridLayout, QWidget

from tabletop.board.position import AnyPosition
from tabletop.board.seats import DOCTRINES, Doctrine, Seat
from tabletop.session.intents import SetSeats
from tabletop.text import listed
from tabletop.ui.common.keys import keep_bare_keys
from tabletop.ui.common.widgets import button, label
from tabletop.ui.models.table_model import TableModel

HOW = (
    "None of them looks at an enemy that its side cannot see. "
    "To play one figure differently from its side, right-click it."
)


def _allegiance(position: AnyPosition, side: str) -> str:
    if allies := [ally for ally in position.allegiances.team(side) if ally != side]:
        return f", allied with {listed(allies)}"
    return ", neutral" if position.is_neutral(side) else ""


class SidesDialog(QDialog):
    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sides and dice")
        keep_bare_keys(self)
        self._model = model
        self._doctrines: list[Doctrine | None] = [None, *model.system.rules.doctrines]
        self.boxes: dict[str, tuple[QComboBox, QComboBox]] = {}
        grid = QGridLayout(self)
        grid.setSpacing(10)
        for column, heading in enumerate(("Side", "Orders", "Dice")):
            grid.addWidget(label(heading, "heading"), 0, column)
        position, known = model.true_position, model.position
        for row, side in enumerate(position.sides, 1):
            orders, dice = self.boxes[side] = QComboBox(), QComboBox()
            orders.addItems(
                [f"The app: {name}" if name else "A player" for name in self._doctrines]
            )
            orders.setCurrentIndex(self._doctrines.index(position.seats[side].doctrine))
            dice.addItems(["The app rolls", "We roll real dice"])
            dice.setCurrentIndex(position.seats[side].dice == "real")
            names = [name for name, figure in known.figures.items() if figure.side == side]
            title = side + _allegiance(position, side)
            who = label(f"{title}\n{', '.join(names[:3])}{'…' * bool(names[3:])}".strip())
            colour = dict(model.colours).get(side, "transparent")
            who.setStyleSheet(f"border-left: 6px solid {colour}; padding-left: 4px;")
            for column, widget in enumerate((who, orders, dice)):
                grid.addWidget(widget, row, column)
        about = (words for name, words in DOCTRINES.items() if name in self._doctrines)
        last = grid.rowCount()
        grid.addWidget(label(" ".join([*about, HOW]), "dim"), last, 0, 1, 3)
        grid.addWidget(button("Cancel", self.reject), last + 1, 1)
        grid.addWidget(done := button("Apply", self._apply), last + 1, 2)
        done.setDefault(True)

    def _apply(self) -> None:
        seats = {
            side: Seat(
                self._doctrines[orders.currentIndex()], "real" if dice.currentIndex() else "app"
            )
            for side, (orders, dice) in self.boxes.items()
        }
        self._model.send(SetSeats(seats))
        self.accept()
