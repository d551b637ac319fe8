from tabletop.ui.report_dialog import ReportDialog
from tests.reports.test_paper import pages
from tests.support import figure, scenario
from tests.ui.test_window import type_path


def opened(player):
    player.key("Control+P")
    dialog = player.window.findChild(ReportDialog)
    player.qtbot.waitUntil(lambda: dialog.preview.pageCount() > 0)
    return dialog


def save(player, dialog, kind, path):
    player.when_asked(type_path(path), besides=dialog)
    player.press(f"Save as {kind}", dialog)


def test_the_report_is_previewed_and_saved_for_a_phase_or_the_game(player, tmp_path):
    player.open("depot")
    player.key("E", "Return", "E", "Return")
    dialog = opened(player)
    assert dialog.preview.pageCount() == 1
    dialog.scope.setCurrentText("The whole game")
    save(player, dialog, "PDF", tmp_path / "turns")
    saved = pages(tmp_path / "turns.pdf")
    assert dialog.preview.pageCount() == len(saved)
    assert "The fight is not over" in saved[0]
    assert "Round 1 · Phase 1 to Round 1 · Phase 2" in saved[-1]
    dialog.close()


def test_one_sides_phase_is_saved_as_markdown(player, tmp_path):
    player.open("depot")
    player.key("E", "Return")
    dialog = opened(player)
    dialog.whom.setCurrentText("Wardens")
    dialog.format.setCurrentText("Markdown")
    save(player, dialog, "Markdown", tmp_path / "turns")
    assert "as Wardens saw it" in (tmp_path / "turns.md").read_text(encoding="utf-8")
    dialog.close()


def test_before_play_there_are_cards_and_no_report(player, tmp_path):
    player.open("depot")
    dialog = opened(player)
    save(player, dialog, "PDF", tmp_path / "cards")
    assert "Figure cards" in pages(tmp_path / "cards.pdf")[0]
    dialog.what.setCurrentText("Turn report")
    assert "Play a phase first" in dialog.note.text()
    assert not player.button("Print", dialog).isEnabled()
    dialog.what.setCurrentText("Order sheets")
    assert dialog.preview.pageCount() == 2
    dialog.close()


def test_a_huge_map_says_how_many_pages_and_waits(player):
    player.open(scenario(figure("Ada", (5, 5)), figure("Bo", (9, 5)), size=(60, 44)))
    dialog = opened(player)
    dialog.paper.setCurrentText("A4")
    dialog.what.setCurrentText("Map at true scale")
    assert dialog.extent.text().startswith("45 pages, 9 across and 5 down")
    assert not player.button("Save", dialog).isEnabled()
    player.press("Make them all", dialog)
    assert dialog.preview.pageCount() == 45
    dialog.scale.setValue(2)
    assert dialog.preview.pageCount() == 1
    dialog.close()


def test_a_dialog_opened_for_a_side_offers_no_other_view(player):
    player.open("depot")
    dialog = ReportDialog(player.session, player.window, side="Wardens")
    assert (dialog.whom.count(), dialog.whom.currentText()) == (1, "Wardens")
