"""The House rules page: every option and table of the system in play, and where to keep them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QHBoxLayout,
    QListWidget,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from tabletop.board.scenario import Rulebook
from tabletop.bundled import resource
from tabletop.errors import BadInput, TabletopError
from tabletop.files.scenarios.house_rules import (
    read_house_rules,
    save_in_scenario,
    write_house_rules,
)
from tabletop.files.scenarios.rulebooks import rulebook
from tabletop.session.intents import ChangeRules
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import capital, counted
from tabletop.ui.app.documents import Documents
from tabletop.ui.app.file_guard import Button
from tabletop.ui.common.file_dialogs import ask_where, ask_which
from tabletop.ui.common.theme import ACCENT, text_size
from tabletop.ui.common.widgets import button, label, say, tooltip
from tabletop.ui.editor.document import Document
from tabletop.ui.house_rules.draft import RulesDraft
from tabletop.ui.house_rules.outline import title
from tabletop.ui.house_rules.page import SectionPage
from tabletop.ui.models.table_model import TableModel

KEY = (
    "“House rules” values are their author’s own. “Base game” and “Tabletop’s ruling” values are "
    "our defaults. An arrow marks a change, and resets it."
)
NO_SCENARIO = "This game has no scenario file. Use the rules in this game, then save the game."


class RulesDialog(QDialog):
    """The dialog that edits rules. A subclass says whose they are, and how they are applied."""

    def __init__(self, system: AnySystem, owner: str, parent: QWidget) -> None:
        super().__init__(parent)
        self._system, self._owner = system, owner
        self.setWindowTitle(f"House rules – {self._system.title}")
        self._draft = RulesDraft(system, self._in_use)
        self._kept = dict(self._draft.values)
        self._keys = self._draft.outline.sections(list(self._draft.defaults))
        self.sections, self._scroll = QListWidget(), QScrollArea()
        self.sections.addItems([title(key) for key in self._keys])
        self.sections.setFixedWidth(text_size() * 14)
        self.sections.setStyleSheet(f"""
            QListWidget {{ border: none; border-radius: 8px; padding: 4px; }}
            QListWidget::item {{ padding: 3px 6px; border-radius: 4px; }}
            QListWidget::item:selected {{ background: {ACCENT}; color: white; }}
        """)
        self._scroll.setWidgetResizable(True)
        self.fault, self.note = label(role="bad"), label()
        self._reset = self._button("Reset all", self._reset_all)
        self._to_file = self._button("Save as a file…", self._save_file)
        self._more = self._more_buttons()
        self._use = self._button(f"Use in this {owner}", self._use_them)
        self._use.setObjectName("primary")
        self._lay_out()
        self.resize((parent.size() - QSize(40, 40)).boundedTo(QSize(text_size() * 95, 800)))
        self.sections.currentRowChanged.connect(self._turn_page)
        self.sections.setCurrentRow(0)

    def _lay_out(self) -> None:
        panel = QFrame()
        panel.setObjectName("panel")
        QVBoxLayout(panel).addWidget(self._scroll)
        middle, buttons, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        middle.addWidget(self.sections)
        middle.addWidget(panel, 1)
        load = self._button("Load a file…", self._load_file)
        for each in (self._reset, load, self._to_file, *(made for made, _ in self._more)):
            buttons.addWidget(each)
        buttons.addStretch(1)
        buttons.addWidget(self._button("Close", self.reject))
        buttons.addWidget(self._use)
        column.addWidget(label(KEY, "dim"))
        column.addLayout(middle, 1)
        foot = QFrame()
        foot.setObjectName("panel")
        lines = QVBoxLayout(foot)
        lines.addWidget(self.fault)
        lines.addWidget(self.note)
        lines.addLayout(buttons)
        column.addWidget(foot)

    def _button(self, text: str, act: Callable[[], None]) -> QPushButton:
        def attempt() -> None:
            try:
                act()
            except TabletopError as fault:
                self._refuse(str(fault))

        made = button(text, attempt)
        # Enter after typing a number must not press a button.
        made.setAutoDefault(False)
        return made

    def _turn_page(self) -> None:
        if old := self._scroll.takeWidget():
            old.deleteLater()
        self.page = SectionPage(self._draft, self._keys[self.sections.currentRow()])
        self.page.edited.connect(self._refresh)
        self.page.rows_changed.connect(self._turn_page)
        self.page.refused.connect(self._refuse)
        self._scroll.setWidget(self.page)
        self._refresh()

    def _refresh(self) -> None:
        draft, fault = self._draft, ""
        try:
            draft.rules()
        except BadInput as bad:
            fault = capital(str(bad))
        # A new row is one change, however many columns it has.
        changed = {
            key if key in draft.defaults else key[: len(draft.outline.section(key)) + 1]
            for key in draft.values
            if draft.is_changed(key)
        }
        counts = Counter(map(draft.outline.section, changed))
        for row, key in enumerate(self._keys):
            item = self.sections.item(row)
            item.setText(f"{title(key)}  ({counts[key]})" if counts[key] else title(key))
            face = item.font()
            face.setBold(bool(counts[key]))
            item.setFont(face)
        waiting = len(draft.sentences(self._in_use))
        for each, why_not in (
            (self._reset, "" if changed else "Every value is at its default."),
            (self._to_file, fault),
            *((made, objection() or fault) for made, objection in self._more),
            (
                self._use,
                fault or ("" if waiting else f"The {self._owner} already uses these rules."),
            ),
        ):
            each.setEnabled(not why_not)
            each.setToolTip(tooltip(why_not))
        state = f"This {self._owner} is {'not using them yet' if waiting else 'using them'}."
        differ = f"with {counted(len(changed), 'change')}" if changed else "unchanged"
        say(self.note, "" if fault else f"These are the default rules, {differ}. {state}")
        say(self.fault, fault)

    def _refuse(self, reason: str) -> None:
        say(self.note, "")
        say(self.fault, reason)

    def _show(self, rules: Rulebook) -> None:
        self._draft.load(rules)
        self._turn_page()

    def _reset_all(self) -> None:
        self._show(rulebook(self._system))

    @property
    def _in_use(self) -> Rulebook:
        raise NotImplementedError

    def _use_them(self) -> None:
        raise NotImplementedError

    @property
    def _folder(self) -> Path:
        return Path()

    def _more_buttons(self) -> list[tuple[QPushButton, Callable[[], str]]]:
        """The extra buttons, each with a function that says why it cannot be pressed."""
        return []

    def _load_file(self) -> None:
        if name := ask_which(self, "Load house rules", str(self._folder), "House rules (*.toml)"):
            self._show(read_house_rules(Path(name), self._system))
            self._kept = dict(self._draft.values)

    def _save_file(self) -> None:
        suggested = self._folder / "house-rules.toml"
        if path := ask_where(self, "Save the house rules", suggested, "House rules"):
            write_house_rules(path, self._system, self._draft.rules())
            self._saved(path)

    def _saved(self, path: Path) -> None:
        self._kept = dict(self._draft.values)
        self._refresh()
        say(self.note, f"Saved in {path}. {self.note.text()}")

    def reject(self) -> None:
        draft = self._draft
        if draft.values != self._kept and draft.sentences(self._in_use):
            text = "These changes have not been used or saved. Discard them?"
            choices = Button.Discard | Button.Cancel
            if QMessageBox.warning(self, "House rules", text, choices) != Button.Discard:
                return
        super().reject()


class HouseRulesDialog(RulesDialog):
    """The house rules dialog for the game on the table."""

    def __init__(self, model: TableModel, documents: Documents, parent: QWidget) -> None:
        self._model, self._documents = model, documents
        super().__init__(model.system, "game", parent)
        model.refused.connect(self._refuse)

    @property
    def _in_use(self) -> Rulebook:
        rules: Rulebook = self._model.true_position.rules
        return rules

    def _more_buttons(self) -> list[tuple[QPushButton, Callable[[], str]]]:
        save = self._button("Save with the scenario", self._save_scenario)
        return [(save, lambda: "" if self._documents.scenario_file else NO_SCENARIO)]

    def _use_them(self) -> None:
        rules = self._draft.rules()
        self._model.send(ChangeRules(rules, self._draft.sentences(self._in_use)))
        if self._in_use == rules:
            self.accept()

    @property
    def _folder(self) -> Path:
        source = self._documents.scenario_file or self._documents.path
        return source.parent if source and not source.is_relative_to(resource()) else Path()

    def _save_scenario(self) -> None:
        source, copy = self._documents.scenario_file, None
        assert source is not None
        if source.is_relative_to(resource()):
            copy = ask_where(self, "Save a copy of this example", Path(source.name), "Scenarios")
            if copy is None:
                return
        write = partial(save_in_scenario, source, self._system, self._draft.rules(), copy)
        if copy:
            write()
            self._documents.adopt_copy(copy)
        elif not self._documents.save_rules(write):
            return
        self._saved(copy or source)


class ScenarioRulesDialog(RulesDialog):
    """The house rules dialog for the scenario in the editor, which saves them with the rest."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        self._document = document
        super().__init__(document.system, "scenario", parent)

    @property
    def _in_use(self) -> Rulebook:
        rules: Rulebook = self._document.scenario.rules
        return rules

    def _use_them(self) -> None:
        self._document.change(replace(self._document.scenario, rules=self._draft.rules()))
        self.accept()
