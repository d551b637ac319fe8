"""Lists of entries on a sheet, for which STEP's spells and spare weapons stand."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tabletop.files.rosters.library import Library
from tabletop.systems.step.rules.sheet import Arm, Power
from tests.systems.step.cast import BOLT, SNARE, hero
from tests.ui.test_figures_panel import Desk


@pytest.fixture
def desk(qtbot, tmp_path):
    desk = Desk(qtbot, tmp_path, hero("Ada", 5, spells=[BOLT, SNARE]), system="step")
    desk.press("Spells (2)")
    return desk


def choose(desk, name, text):
    box = desk.box(name)
    box.setFocus()
    QTest.keyClicks(box, text)
    QApplication.processEvents()


def test_an_entry_is_added_filled_in_and_undone(desk):
    desk.press("Add spell")
    desk.type("spells.2.name", "Mend")
    desk.type("spells.2.amount", "5")
    choose(desk, "spells.2.effect", "r")
    assert desk.figures[0].spells[2] == Power("Mend", "revive", 5)
    assert (
        "spells.2.amount" not in desk.panel.sheet.boxes and desk.box("spells.2.effect").hasFocus()
    )
    while desk.document.journal.can_undo:
        desk.document.undo()
    assert len(desk.figures[0].spells) == 2 and "spells.2.name" not in desk.panel.sheet.boxes


def test_removing_an_entry_moves_the_next_into_its_boxes(desk):
    desk.press("Remove spell 1")
    assert [spell.name for spell in desk.figures[0].spells] == ["Snare"]
    assert desk.box("spells.0.name").text() == "Snare"


@pytest.mark.parametrize(
    ("box", "typed", "fault"),
    [("counts", "0", "at least 1"), ("name", "", "needs “name”"), ("ep", "x", "whole number")],
)
def test_a_bad_value_is_explained_and_changes_nothing(desk, box, typed, fault):
    before = desk.figures
    desk.type(f"spells.0.{box}", typed)
    assert fault in desk.fault(f"spells.0.{box}") and desk.figures == before


def test_an_entry_that_is_only_a_name_stays_one_until_it_is_changed(desk):
    desk.press("Spare weapons")
    desk.press("Add weapon")
    choose(desk, "spare_weapons.0.base", "f")
    assert desk.figures[0].spare_weapons == ("firearm",)
    desk.type("spare_weapons.0.damage", "8")
    assert desk.figures[0].spare_weapons == (Arm("firearm", damage=8),)
    desk.box("spare_weapons.0.base").setFocus()
    QTest.keyClick(desk.box("spare_weapons.0.base"), Qt.Key.Key_Home)
    assert desk.figures[0].spare_weapons == (Arm(damage=8),)


def test_the_library_keeps_the_entries(desk, tmp_path):
    desk.press("Keep in my library")
    assert Library(tmp_path, desk.document.system).sheets()[0].spells == desk.figures[0].spells
