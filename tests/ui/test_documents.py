from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from tabletop.files.opening import open_match
from tabletop.ui.common import background
from tabletop.ui.common.file_dialogs import file_name
from tests.files.samples import DUEL, write
from tests.ui.test_background import endless

Button = QMessageBox.StandardButton
OUTSIDE = DUEL.replace("adr = 8", "adr = 3")


@pytest.fixture
def edited(player, tmp_path):
    """A scenario's file, with an unsaved change in the editor."""
    documents = player.window.documents
    documents.open(str(path := write(tmp_path / "duel.toml", DUEL)))
    documents.edit_scenario()
    documents.document.change(replace(documents.document.scenario, title="Mine"))
    player.activate()
    return path


def answer(player, button):
    player.when_asked(lambda box: box.button(button).click())


def test_saving_over_an_outside_edit_asks_and_loses_neither(player, edited):
    documents = player.window.documents
    write(edited, OUTSIDE + "\n")
    answer(player, Button.Cancel)
    player.key("Control+S")
    assert edited.read_text() == OUTSIDE + "\n" and documents.is_modified
    player.activate()
    answer(player, Button.Save)
    player.key("Control+S")
    assert open_match(edited).scenario.title == "Mine"
    assert edited.with_stem("duel (other version)").read_text() == OUTSIDE + "\n"
    assert "duel (other version).toml" in documents.notices.message.text()
    assert documents.save() and len(list(edited.parent.glob("duel*"))) == 2


def test_house_rules_ask_before_they_are_saved_over_an_outside_edit(player, edited):
    documents = player.window.documents
    assert documents.save_rules(lambda: write(edited, DUEL + "\n"))
    assert documents.save_rules(lambda: write(edited, DUEL + "\n\n"))
    write(edited, OUTSIDE)
    answer(player, Button.Cancel)
    assert not documents.save_rules(lambda: write(edited, DUEL))
    assert edited.read_text() == OUTSIDE


def test_cancelling_a_slow_file_leaves_unsaved_work_open(player, edited, monkeypatch):
    documents = player.window.documents
    monkeypatch.setattr(background, "DELAY", 0)
    monkeypatch.setattr("tabletop.files.opening.open_session", endless)

    def discard(box):
        player.when_asked(lambda d: QTest.mouseClick(d.cancel, Qt.MouseButton.LeftButton), box)
        box.button(Button.Discard).click()

    player.when_asked(discard)
    documents.open("big.dd2vtt")
    assert documents.document.scenario.title == "Mine" and documents.is_modified


@pytest.mark.parametrize(
    ("title", "name"),
    [("Act 2: Who goes there?", "Act 2 Who goes there"), ("???", "Untitled"), ("Con", "_Con")],
)
def test_a_suggested_name_is_one_that_windows_allows(title, name):
    assert file_name(title, ".toml").name == f"{name}.toml"
