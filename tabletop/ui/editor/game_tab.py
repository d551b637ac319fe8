"""The editor's Game tab: the title, the rules, fog and the written orders."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout, QWidget

from tabletop.board.editing import with_fog
from tabletop.errors import BadInput
from tabletop.systems.protocol.display import Field
from tabletop.systems.protocol.system import AnySystem
from tabletop.systems.registry import SYSTEMS
from tabletop.text import counted
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, label, say
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.live_form import LiveForm

HOW_TO_ORDER = "To write orders, play the scenario, give them, and come back with Ctrl+E."


def _systems() -> dict[str, AnySystem]:
    return {system.title: system for system in SYSTEMS.values()}


class GameTab(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.form, self.system_form = LiveForm(self._apply), LiveForm(self._choose_system)
        self.orders, self.warnings = label(role="dim"), label(role="warning")
        self._keep = button("Keep the orders just played", lambda: self._set_orders(keep=True))
        self._drop = button("Remove the written orders", lambda: self._set_orders(keep=False))
        self.description = QPlainTextEdit(tabChangesFocus=True)
        self.description.setAccessibleName("Description")
        self.description.setPlaceholderText("A description, for the players")
        self.description.setFixedHeight(text_size() * 11)
        self.description.textChanged.connect(self._describe)
        column = QVBoxLayout(self)
        for widget in (
            self.system_form,
            self.form,
            self.description,
            button("House rules…", self._house_rules),
            self.orders,
            self._keep,
            self._drop,
            self.warnings,
        ):
            column.addWidget(widget)
        column.addStretch(1)
        document.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        document, scenario = self._document, self._document.scenario
        if self.description.toPlainText().strip() != scenario.description.strip():
            with QSignalBlocker(self.description):
                self.description.setPlainText(scenario.description)
        fields = [Field("title", "Title", scenario.title)]
        if hasattr(getattr(scenario.rules, "options", None), "fog"):
            fields.append(Field("fog", "Fog of war", scenario.rules.fog))
        self.form.display(fields)
        system = Field("system", "Rules", document.system.title, tuple(_systems()))
        self.system_form.display([system])
        self.orders.setText(f"{counted(len(scenario.orders), 'written order')}. {HOW_TO_ORDER}")
        self._keep.setVisible(bool(document.played))
        self._drop.setVisible(bool(scenario.orders))
        say(self.warnings, "\n".join(document.system.authoring.warnings(document.position)))

    def _choose_system(self, key: str, title: str) -> None:
        self._document.change_system(_systems()[title])

    def _apply(self, key: str, value: Any) -> None:
        document = self._document
        if key == "fog":
            document.change(with_fog(document.scenario, value))
        elif not value.strip():
            raise BadInput("A scenario needs a title.")
        else:
            document.change(replace(document.scenario, title=value.strip()))

    def _describe(self) -> None:
        text = self.description.toPlainText().strip()
        self._document.attempt(replace(self._document.scenario, description=text), "describing")

    def _set_orders(self, keep: bool) -> None:
        document, names = self._document, {None, *self._document.position.figures}
        played = (order for order in document.played if isinstance(order, document.system.order))
        orders = (o for o in played if keep and {o.figure, o.target} <= names)
        document.attempt(replace(document.scenario, orders=tuple(orders)))

    def _house_rules(self) -> None:
        from tabletop.ui.house_rules.dialog import ScenarioRulesDialog

        dialog = ScenarioRulesDialog(self._document, self.window())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()
