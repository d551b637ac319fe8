import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox, QScrollArea

from tabletop.files.opening import open_match
from tabletop.files.saves import store
from tabletop.files.scenarios.house_rules import leaves, plain
from tabletop.ui.house_rules.dialog import HouseRulesDialog

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
DAMAGE = ("weapons", "rifle", "damage")


class Editor:
    def __init__(self, player, source="depot"):
        self.player, self.match = player, player.open(source)
        self.reopen()

    def reopen(self):
        self.player.activate()
        self.player.menu("Play", "House rules")
        self.dialog = self.player.window.findChildren(HouseRulesDialog)[-1]

    def turn_to(self, title):
        sections = self.dialog.sections
        item = sections.findItems(title, Qt.MatchFlag.MatchStartsWith)[0]
        sections.scrollToItem(item)
        QTest.mouseClick(sections.viewport(), LEFT, NONE, sections.visualItemRect(item).center())
        QApplication.processEvents()

    def cell(self, key):
        return self.dialog.page.cells[key]

    def type(self, where, text):
        line = self.cell(where).editor if isinstance(where, tuple) else where
        QTest.keyClick(line, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        QTest.keyClick(line, Qt.Key.Key_Backspace)
        QTest.keyClicks(line, text)
        QTest.keyClick(line, Qt.Key.Key_Return)
        QApplication.processEvents()

    def press(self, text, path=None):
        def name_it(chooser):
            chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            chooser.accept()

        if path:
            self.player.when_asked(name_it, besides=self.dialog)
        self.player.press(text, self.dialog)

    def can(self, text):
        return self.player.button(text, self.dialog).isEnabled()


@pytest.fixture
def editor(player):
    return Editor(player)


def test_every_value_has_a_place_and_no_page_scrolls_sideways(editor):
    dialog, seen = editor.dialog, set()
    for _ in range(dialog.sections.count()):
        editor.player.qtbot.wait(1)
        seen |= set(dialog.page.cells)
        assert dialog.findChild(QScrollArea).horizontalScrollBar().maximum() == 0
        QTest.keyClick(dialog.sections, Qt.Key.Key_Down)
    assert seen == set(dict(leaves(plain(editor.match.state.rules))))
    assert dialog.width() <= 1280
    assert dialog.height() <= 720


@pytest.mark.parametrize(
    ("section", "key", "source"),
    [
        ("Options", ("options", "fixed_phases"), "House rules"),
        ("Shooting", ("shooting", "base_rs"), "Base game"),
        ("Shooting", ("shooting", "moving_rs"), "House rules"),
        ("Weapons", ("weapons", "rifle"), "Tabletop’s ruling"),
        ("Cover", ("geometry", "cover", "half"), "House rules"),
        ("Cover", ("geometry", "cover", "full"), "Tabletop’s ruling"),
    ],
)
def test_a_value_says_where_it_comes_from(editor, section, key, source):
    editor.turn_to(section)
    assert editor.dialog.page.sources[key].text() == source


def test_changes_are_used_logged_and_undone(editor, player):
    tick = editor.cell(("options", "fixed_phases")).editor
    QTest.mouseClick(tick, LEFT, NONE, QPoint(8, tick.height() // 2))
    editor.turn_to("Weapons")
    editor.type(DAMAGE, "9")
    editor.turn_to("Wounds, limb")
    QTest.keyClick(editor.cell(("wounds", "limb", "1", "effect")).editor, Qt.Key.Key_Down)
    editor.press("Use in this game")
    rules = editor.match.state.rules
    assert (rules.options.fixed_phases, rules.weapons["rifle"].damage) == (True, 9)
    assert rules.wounds["limb"]["1"].effect == "useless"
    assert "Weapons › Rifle › Damage: from 8 to 9." in repr(editor.match.log.phases()[-1].lines)
    player.activate()
    player.key("Control+Z")
    assert editor.match.state.rules.weapons["rifle"].damage == 8


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("101", "the limit is 100"), ("lots", "a whole number"), ("1.5", "whole"), ("", "empty")],
)
def test_a_bad_value_is_refused_with_its_reason_until_it_is_reset(editor, typed, reason):
    editor.turn_to("Weapons")
    editor.type(DAMAGE, typed)
    assert editor.dialog.fault.text().startswith("Weapons › Rifle › Damage: ")
    assert reason in editor.dialog.fault.text()
    assert not any(map(editor.can, ["Use in", "Save as", "Save with"]))
    editor.press("Reset to 8")
    assert (editor.cell(DAMAGE).editor.text(), editor.dialog.fault.text()) == ("8", "")


def test_two_values_that_must_differ_can_be_swapped(editor):
    editor.turn_to("Locations")
    editor.type(("geometry", "locations", "head", "face"), "9")
    assert "one each" in editor.dialog.fault.text()
    editor.type(("geometry", "locations", "neck", "face"), "10")
    editor.press("Use in")
    assert editor.match.state.rules.geometry.location(9) == "head"


def test_a_row_is_added_as_a_copy_and_removed(editor):
    editor.turn_to("Weapons")
    editor.type(editor.dialog.page.new_name, "RIFLE")
    assert "already a “rifle”" in editor.dialog.fault.text()
    for name in ("<b>musket", "sling"):
        editor.type(editor.dialog.page.new_name, name)
    editor.type(("weapons", "<b>musket", "rounds"), "1")
    editor.press("Remove sling")
    editor.press("Use in")
    weapons = editor.match.state.rules.weapons
    assert (weapons["<b>musket"].rounds, weapons["<b>musket"].damage) == (1, 6)
    assert "sling" not in weapons


def test_a_refusal_by_the_game_is_shown_on_the_page(editor, player):
    editor.press("Close")
    player.activate()
    player.key("Return")
    editor.reopen()
    editor.turn_to("Aim")
    editor.type(("aim", "bonus"), "3")
    editor.press("Use in")
    assert "before the first order" in editor.dialog.fault.text()
    assert editor.match.state.rules.aim.bonus == 2


def test_rules_are_saved_as_a_file_reset_and_loaded_again(editor, tmp_path):
    editor.turn_to("Weapons")
    editor.type(DAMAGE, "9")
    editor.press("Save as a file", tmp_path / "ours")
    editor.press("Reset all")
    assert editor.cell(DAMAGE).editor.text() == "8"
    editor.press("Load a file", tmp_path / "ours.toml")
    assert editor.cell(DAMAGE).editor.text() == "9"


def test_an_example_is_saved_as_a_copy_which_later_saves_go_to(editor, tmp_path):
    editor.turn_to("Weapons")
    editor.type(DAMAGE, "9")
    editor.press("Save with the scenario", tmp_path / "mine")
    editor.type(DAMAGE, "10")
    editor.press("Save with the scenario")
    assert open_match(tmp_path / "mine.toml").state.rules.weapons["rifle"].damage == 10
    assert open_match("depot").state.rules.weapons["rifle"].damage == 8


def test_a_saved_game_has_no_scenario_to_save_in(player, tmp_path):
    store.save(open_match("depot"), tmp_path / "game.tabletop")
    assert not Editor(player, str(tmp_path / "game.tabletop")).can("Save with the scenario")


def test_closing_asks_before_changes_are_lost(editor, player):
    editor.turn_to("Aim")
    editor.type(("aim", "bonus"), "3")
    assert editor.dialog.page.sources["aim", "bonus"].text() == "House rules (was 2)"
    cancel = QMessageBox.StandardButton.Cancel
    player.when_asked(lambda box: QTest.mouseClick(box.button(cancel), LEFT), editor.dialog)
    QTest.keyClick(editor.dialog, Qt.Key.Key_Escape)
    assert editor.dialog.isVisible()
