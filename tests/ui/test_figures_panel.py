import base64
from dataclasses import fields

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QScrollArea

from tabletop.board.editing import formed_up
from tabletop.files.rosters.library import Library, templates
from tabletop.systems.registry import SYSTEMS
from tabletop.ui.common.theme import apply_theme
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.figures import FiguresPanel
from tabletop.ui.house_rules.dialog import ScenarioRulesDialog
from tests.support import scenario
from tests.toy import SNOWBALLS

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
ADA = {"name": "Ada", "side": "Crew", "at": [5, 5]}
BO = {"name": "Bo", "side": "Guards", "at": [6, 5]}
CY = {"name": "Cy", "side": "Guards", "at": [20, 5]}


class Desk:
    """The panel alone in its scroll area, with the first figure selected."""

    def __init__(self, qtbot, library, *figures, **more):
        self.document, self.said = Document(scenario(*figures, **more)), []
        self.document.said.connect(self.said.append)
        self.qtbot, self.area = qtbot, QScrollArea()
        apply_theme(self.area, "light", 14)
        self.panel = FiguresPanel(self.document, library)
        self.area.setWidgetResizable(True)
        self.area.setWidget(self.panel)
        self.area.resize(320, 560)
        qtbot.addWidget(self.area)
        self.area.show()
        self.area.activateWindow()
        qtbot.waitUntil(self.area.isActiveWindow)
        self.select(0)

    @property
    def figures(self):
        return self.document.scenario.figures

    def select(self, *numbers):
        self.document.select(("figure", number) for number in numbers)
        QApplication.processEvents()

    def box(self, name):
        return self.panel.sheet.boxes[name].editor

    def fault(self, name):
        return self.panel.sheet.faults[name].text()

    def type(self, where, text):
        box = self.box(where) if isinstance(where, str) else where
        assert box.isVisible()
        box.setFocus()
        QTest.keyClick(box, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        if not text:
            QTest.keyClick(box, Qt.Key.Key_Backspace)
        for letter in text:
            QTest.keyClicks(QApplication.focusWidget(), letter)
            QApplication.processEvents()

    def press(self, text, path=None):
        if path:
            answer_with(path)
        QApplication.processEvents()
        buttons = (b for b in self.panel.findChildren(QAbstractButton) if b.isVisible())
        QTest.mouseClick(
            next(b for b in buttons if (b.accessibleName() or b.text()).startswith(text)), LEFT
        )
        QApplication.processEvents()

    def pick(self, button, text, path=None):
        """From the menu of a button."""

        done = []

        def click(menu):
            action = next(a for a in menu.actions() if a.text().startswith(text))
            menu.setActiveAction(action)
            if path:
                answer_with(path)
            QTest.keyClick(menu, Qt.Key.Key_Return)
            done.append(menu)

        when(QApplication.activePopupWidget, click)
        self.press(button)
        self.qtbot.waitUntil(lambda: bool(done))

    def take(self, row):
        tiles = self.panel.shelf.tiles
        QTest.mouseClick(
            tiles.viewport(), LEFT, NONE, tiles.visualItemRect(tiles.item(row)).center()
        )


def when(found, act):
    if widget := found():
        act(widget)
    else:
        QTimer.singleShot(5, lambda: when(found, act))


def answer_with(path):
    def name_it(chooser):
        chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        chooser.accept()

    when(QApplication.activeModalWidget, name_it)


@pytest.fixture
def desk_of(qtbot, tmp_path):
    return lambda *figures, **more: Desk(qtbot, tmp_path / "library", *figures, **more)


@pytest.fixture
def desk(desk_of):
    return desk_of(ADA, BO, CY)


def test_every_field_has_a_box_and_long_names_do_not_widen_the_panel(desk_of):
    long = "W" * 150
    order = {"figure": long, "target": long + "2", "action": "shoot"}
    desk = desk_of(ADA | {"name": long, "side": long}, BO | {"name": long + "2"}, order=[order])
    for title in (
        "Attributes",
        "Melee",
        "Changes",
        "Armour by",
        "Stance,",
        "Part in",
        "Sidearm",
        "Wounds",
    ):
        desk.press(title)
    desk.press("Add wound")
    desk.type("adr", "W" * 70)
    boxes = desk.panel.sheet.boxes.values()
    assert all(box.isVisible() for box in boxes)
    keys = {box.field.key for box in boxes} | {"side", "portrait", "look"}
    assert keys == {field.name for field in fields(desk.figures[0])}
    assert desk.area.horizontalScrollBar().maximum() == 0


def test_typing_keeps_the_focus_and_the_cursor_and_is_one_undo(desk):
    desk.type("name", "Ada Vance")
    line = desk.box("name")
    QTest.keyClick(line, Qt.Key.Key_Home)
    QTest.keyClicks(line, "Dr ")
    assert (desk.figures[0].name, line.cursorPosition()) == ("Dr Ada Vance", 3)
    assert line.hasFocus()
    desk.document.undo()
    assert (desk.figures[0].name, line.text()) == ("Ada", "Ada")


def test_tab_goes_down_the_sheet(desk):
    desk.box("name").setFocus()
    QTest.keyClick(desk.box("name"), Qt.Key.Key_Tab)
    assert desk.panel.looks.side.hasFocus()
    desk.box("adr").setFocus()
    QTest.keyClick(desk.box("adr"), Qt.Key.Key_Tab)
    assert desk.box("mob").hasFocus()


@pytest.mark.parametrize(
    ("name", "typed", "reason"),
    [
        ("adr", "0", "at least 1"),
        ("mob", "far", "a whole number"),
        ("ammo", "9", "from 0 to 8"),
        ("name", "", "empty"),
        ("armour.all", "male", "Did you mean “mail”?"),
    ],
)
def test_a_bad_value_shows_its_reason_and_changes_nothing(desk, name, typed, reason):
    before = desk.document.scenario
    desk.type(name, typed)
    assert reason in desk.fault(name)
    assert desk.panel.sheet.boxes[name].text() == typed
    assert desk.document.scenario == before
    desk.select(1)
    assert desk.fault(name) == ""


def test_an_empty_box_means_the_default_which_follows_the_attributes(desk):
    desk.press("Attributes")
    for name, typed in [("adr", "9"), ("agi", "6"), ("wit", "8"), ("adr", "")]:
        desk.type(name, typed)
    assert (desk.figures[0].adr, desk.box("adr").placeholderText()) == (None, "7")


def test_a_gun_is_changed_and_is_plain_again_once_the_changes_are_gone(desk):
    QTest.keyClicks(desk.box("weapon.base"), "ri")
    desk.press("Changes")
    assert desk.box("weapon.damage").placeholderText() == "8"
    desk.type("weapon.band", "12,5")
    QTest.keyClicks(desk.box("weapon.automatic"), "y")
    gun = desk.figures[0].weapon
    assert (gun.base, gun.band, gun.automatic) == ("rifle", 12.5, True)
    desk.type("weapon.band", "")
    QTest.keyClick(desk.box("weapon.automatic"), Qt.Key.Key_Up)
    assert desk.figures[0].weapon == "rifle"


def test_armour_on_a_part_covers_the_armour_all_over(desk):
    desk.press("Armour by")
    desk.type("armour.head", "iron")
    desk.type("armour.all", "2")
    assert list(desk.figures[0].armour.items()) == [("all", 2), ("head", "iron")]
    desk.type("armour.head", "")
    assert desk.figures[0].armour == 2


def test_a_refused_tick_goes_back(desk_of):
    desk = desk_of(ADA | {"second_weapon": "knife"})
    desk.press("Melee")
    tick = desk.box("shield")
    QTest.mouseClick(tick, LEFT, NONE, QPoint(6, tick.height() // 2))
    assert "one hand" in desk.fault("shield")
    assert not tick.isChecked()


def test_enemies_and_perks_are_ticked_in_menus(desk):
    desk.press("Melee")
    desk.pick("Engaged", "Bo")
    desk.pick("Perks", "free")
    assert (desk.figures[0].engaged, desk.figures[0].perks) == (("Bo",), ("free targeting",))
    desk.pick("Engaged", "Bo")
    assert desk.figures[0].engaged == ()


def test_stance_facing_and_place(desk):
    desk.press("Stance,")
    QTest.keyClicks(desk.box("stance"), "p")
    desk.type("facing", "90")
    desk.type("at", "12.5, 30")
    ada = desk.figures[0]
    assert (ada.stance, ada.facing, ada.at) == ("prone", 90, (12.5, 30))


def test_a_renamed_side_keeps_its_colour(desk):
    desk.press("Green")
    desk.type(desk.panel.looks.side, "The Owls")
    assert desk.document.scenario.colours == {"The Owls": "#1d8a5b"}
    assert desk.document.stamp.side == "The Owls"
    desk.press("Green")
    assert desk.document.scenario.colours == {}


def test_what_is_typed_goes_to_every_selected_figure_as_one_undo(desk_of):
    desk = desk_of(ADA | {"adr": 6}, BO | {"adr": 9}, CY | {"adr": 5})
    desk.select(0, 1)
    assert not {"name", "at"} & desk.panel.sheet.boxes.keys()
    assert (desk.box("adr").text(), desk.box("adr").placeholderText()) == ("", "varies")
    desk.type("adr", "12")
    assert [(f.name, f.adr) for f in desk.figures] == [("Ada", 12), ("Bo", 12), ("Cy", 5)]
    desk.type("adr", "x")
    assert "ADR" in desk.fault("adr")
    desk.document.undo()
    assert [f.adr for f in desk.figures] == [6, 9, 5]


def test_several_figures_change_side_at_once(desk):
    desk.select(0, 1)
    assert desk.panel.heading.text() == "2 figures selected"
    desk.type(desk.panel.looks.side, "guards")
    assert {sheet.side for sheet in desk.figures} == {"Guards"}


def test_a_portrait_is_cropped_shrunk_and_removed(desk, tmp_path):
    wide = QImage(900, 300, QImage.Format.Format_ARGB32)
    wide.fill("red")
    wide.save(str(tmp_path / "face.png"))
    desk.press("Choose a picture", tmp_path / "face.png")
    kept = QImage.fromData(base64.b64decode(desk.figures[0].portrait))
    assert (kept.width(), kept.height(), kept.pixelColor(9, 9).name()) == (128, 128, "#ff0000")
    (tmp_path / "notes.png").write_text("no picture")
    desk.press("Change…", tmp_path / "notes.png")
    assert "not a PNG" in desk.said[-1]
    desk.press("Remove the portrait")
    assert desk.figures[0].portrait == ""


def test_written_orders_are_listed_as_text_and_removed(desk_of):
    shot = {"figure": "Ada", "action": "shoot", "target": "<b>Bo"}
    run = {"figure": "Ada", "phase": 2, "path": [[9, 9]]}
    desk = desk_of(ADA, CY | {"name": "<b>Bo"}, order=[shot, run])
    (words,) = [each for each in desk.panel.findChildren(QLabel) if "<b>Bo" in each.text()]
    assert words.textFormat() == Qt.TextFormat.PlainText
    desk.press("Remove the order for phase 1")
    assert [order.phase for order in desk.document.scenario.orders] == [2]


def test_a_template_becomes_the_stamp_on_the_chosen_side(desk_of, qtbot):
    desk = desk_of()
    assert (desk.document.stamp.name, desk.document.stamp.side) == ("Rifleman", "Blue")
    QTest.keyClick(desk.panel.shelf.side, Qt.Key.Key_Down)
    with qtbot.waitSignal(desk.panel.stamp_chosen):
        desk.take(1)
    assert (desk.document.stamp.name, desk.document.stamp.side) == ("Gunhand", "Red")


def test_every_template_can_be_put_down(desk):
    desk.document.add_figures(formed_up(desk.document.scenario, templates(desk.document.system)))
    assert len(desk.figures) == 11


def test_the_library_outlasts_the_scenario_and_forgets_its_enemies(desk_of):
    gun, armour = {"base": "rifle", "damage": 9}, {"all": 1, "left arm": "iron"}
    first = desk_of(ADA | {"engaged": ["Bo"], "weapon": gun, "armour": armour, "adr": 7}, BO)
    first.press("Keep in my library")
    first.press("Keep in my library")
    second = desk_of(CY)
    assert second.panel.shelf.tiles.count() == 9
    second.take(8)
    stamp, ada = second.document.stamp, first.figures[0]
    assert (stamp.adr, stamp.weapon, stamp.armour) == (7, ada.weapon, armour)
    assert (stamp.side, stamp.engaged) == ("Guards", ())
    second.press("Remove entry")
    assert desk_of().panel.shelf.tiles.count() == 8


def test_a_damaged_library_is_reported_and_left_alone(desk_of, tmp_path):
    path = Library(tmp_path / "library", SYSTEMS["ballad"]).path
    path.parent.mkdir()
    path.write_text("[[figure]\n")
    desk = desk_of(ADA)
    assert "cannot be read" in desk.panel.shelf.fault.text()
    desk.press("Keep in my library")
    assert "left as it is" in desk.said[-1]
    assert path.read_text() == "[[figure]\n"


def test_a_roster_forms_up_by_sides_as_one_undo(desk_of, tmp_path):
    desk, path = desk_of(), tmp_path / "roster.csv"
    path.write_text("name,side,adr\nA,Blue,5\nB,Red,4\nC,Blue,6\nD,Red,3\n")
    desk.press("Import roster", path)
    assert [sheet.at[0] < 30 for sheet in desk.figures] == [True, False, True, False]
    assert desk.said[-1].startswith("Added 4 figures")
    desk.document.undo()
    assert desk.figures == ()
    desk.panel.import_roster(tmp_path / "missing.csv")
    assert "no such file" in desk.said[-1]


@pytest.mark.parametrize(("choice", "name"), [("As CSV", "ours.csv"), ("As a work", "ours.xlsx")])
def test_an_exported_roster_comes_back_the_same(desk, desk_of, tmp_path, choice, name):
    desk.pick("Export roster", choice, tmp_path / name)
    other = desk_of()
    other.panel.import_roster(tmp_path / name)
    assert other.figures == desk.figures


def test_another_system_gets_a_sheet_and_a_stamp(desk_of, monkeypatch):
    monkeypatch.setitem(SYSTEMS, "snowballs", SNOWBALLS)
    desk = desk_of(ADA, BO, system="snowballs")
    desk.type("name", "Ann")
    desk.document.add_figures(formed_up(desk.document.scenario, [desk.document.stamp]))
    assert [sheet.name for sheet in desk.figures] == ["Ann", "Bo", "Figure"]
    assert set(desk.panel.sheet.boxes) == {
        *("captive", "doctrine", "kit", "notes"),
        "name",
        "stance",
        "facing",
        "at",
        "lamp",
        "arrives",
        "hidden",
    }


def test_house_rules_change_the_scenario_and_the_sheets_defaults(desk):
    dialog = ScenarioRulesDialog(desk.document, desk.area)
    dialog.show()
    while ("figure", "mob") not in dialog.page.cells:
        QTest.keyClick(dialog.sections, Qt.Key.Key_Down)
    line = dialog.page.cells["figure", "mob"].editor
    line.selectAll()
    QTest.keyClicks(line, "9\r")
    QTest.mouseClick(dialog.findChild(QAbstractButton, "primary"), LEFT)
    assert not dialog.isVisible()
    assert desk.box("mob").placeholderText() == "9"
    desk.document.undo()
    assert desk.document.scenario.rules.figure.mob == 6


@pytest.mark.parametrize("system", ["ballad", "step"])
def test_only_ballad_offers_the_tactician_for_a_figure(desk_of, system):
    desk = desk_of(ADA, BO, system=system)
    box = desk.box("doctrine")
    offered = [box.itemData(row) for row in range(box.count())]
    assert {"advance", "player"} <= set(offered)
    assert ("tactician" in offered) == (system == "ballad")
