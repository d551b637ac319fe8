"""The dialog that starts a scenario: which side you play, who plays the rest, and any fog."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QHBoxLayout, QWidget

from tabletop.board.editing import with_fog
from tabletop.board.scenario import AnyScenario
from tabletop.board.seats import DOCTRINES, Doctrine, Seat
from tabletop.files.scenarios.examples import Example
from tabletop.systems.registry import SYSTEMS
from tabletop.text import listed
from tabletop.ui.app.welcome import Picture
from tabletop.ui.common.keys import keep_bare_keys
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, label

PLAYERS = "Everyone gives orders at this screen. Play → Sides and dice changes that later."


def seated(scenario: AnyScenario, seats: dict[str, Seat]) -> AnyScenario:
    """The scenario with these seats. No event then hands a player's side to the app."""
    played = {side for side, seat in seats.items() if not seat.doctrine}
    events = (
        replace(event, then=tuple(then for then in event.then if then.side not in played))
        for event in scenario.events
    )
    return replace(
        scenario,
        seats={side: seat for side, seat in (scenario.seats | seats).items() if seat != Seat()},
        events=tuple(event for event in events if event.then),
    )


class StartDialog(QDialog):
    chosen = Signal(object)
    """The scenario, as it is to be played."""

    def __init__(self, example: Example, scenario: AnyScenario, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(scenario.title)
        keep_bare_keys(self)
        self._scenario = scenario
        self._doctrines = SYSTEMS[scenario.system].rules.doctrines
        sides = dict.fromkeys(sheet.side for sheet in scenario.figures)
        self._sides = [side for side in sides if side not in scenario.allegiances.neutral]
        self.side, self.rest, self._about_rest = QComboBox(), QComboBox(), label(role="dim")
        self.fog = QCheckBox("Fog of war: you see only what your figures can see")
        self.real_dice = QCheckBox("Real dice: you roll, and enter the result")
        for side in sorted(self._sides, key=lambda side: bool(self._doctrine_of(side))):
            names = [s.name for s in scenario.figures if s.side == side and not s.captive]
            self.side.addItem(f"{side}: {', '.join(names[:4])}{'…' * bool(names[4:])}", side)
        for doctrine in DOCTRINES:
            if doctrine in self._doctrines:
                self.rest.addItem(f"The app: {doctrine}", doctrine)
        self.rest.addItem("Other players", None)
        self.fog.setChecked(scenario.rules.fog)
        self._lay_out(example)
        self.side.currentIndexChanged.connect(self._suggest_the_rest)
        self.rest.currentIndexChanged.connect(self._describe_the_rest)
        self._suggest_the_rest()

    def _lay_out(self, example: Example) -> None:
        form, buttons = QFormLayout(self), QHBoxLayout()
        form.setVerticalSpacing(8)
        form.addRow(Picture(example))
        form.addRow(label(example.description))
        form.addRow("You play", self.side)
        form.addRow("The rest", self.rest)
        for widget in (self._about_rest, self.fog, self.real_dice):
            form.addRow("", widget)
        self._about_rest.setMinimumHeight(text_size() * 3)
        buttons.setSpacing(8)
        buttons.addStretch()
        buttons.addWidget(button("Cancel", self.reject))
        buttons.addWidget(start := button("Start", self._start))
        start.setObjectName("primary")
        start.setMinimumWidth(text_size() * 9)
        start.setDefault(True)
        form.addRow(buttons)
        self.setFixedWidth(text_size() * 42)

    @property
    def _others(self) -> list[str]:
        return [side for side in self._sides if side != self.side.currentData()]

    def _doctrine_of(self, side: str) -> Doctrine | None:
        return self._scenario.seats.get(side, Seat()).doctrine

    def _suggest_the_rest(self) -> None:
        """Choose the scenario's own doctrine for the other sides, or else the strongest."""
        own = next(filter(None, map(self._doctrine_of, self._others)), None)
        self.rest.setCurrentIndex(self.rest.findData(own) if own else 0)
        self._describe_the_rest()

    def _describe_the_rest(self) -> None:
        doctrine = self.rest.currentData()
        words = f"It plays {listed(self._others)}. {DOCTRINES[doctrine]}" if doctrine else ""
        self._about_rest.setText(words or PLAYERS)

    def _start(self) -> None:
        player = Seat(dice="real" if self.real_dice.isChecked() else "app")
        rest = Seat(doctrine) if (doctrine := self.rest.currentData()) else player
        seats = {side: rest if side in self._others else player for side in self._sides}
        self.accept()
        self.chosen.emit(with_fog(seated(self._scenario, seats), self.fog.isChecked()))
