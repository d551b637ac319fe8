import re
from dataclasses import replace

import pypdfium2
import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QColor, QImage

import tabletop
from tabletop.cli import main
from tabletop.reports.cards import print_cards
from tabletop.reports.true_scale import print_map
from tabletop.session.match import Match
from tests.reports.test_formats import text_of
from tests.reports.test_paper import pages, report_of
from tests.reports.test_printouts import printed
from tests.support import FIXTURES, Scripted, figure, run, scenario, wall

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def game():
    """Dov is behind the wall throughout, and Bo runs behind it in the second phase."""
    figures = figure("Ada", (5, 10), adr=7), figure("Bo", (22, 3)), figure("Dov", (25, 15), adr=9)
    game = Scripted(*figures, walls=[wall((20, 5), (20, 30))])
    game.phase()
    game.phase(Bo=run((22, 8)))
    return game


def test_a_figure_that_a_side_never_saw_is_in_none_of_its_reports(game, tmp_path):
    assert "Dov" in text_of(game, tmp_path / "all.md")
    assert "Dov" not in text_of(game, tmp_path / "crew.md", side="crew")
    assert "Dov" not in "".join(report_of(game, tmp_path, side="Crew"))
    assert "Dov" not in re.sub('src=".*?"', "", text_of(game, tmp_path / "crew.html", side="Crew"))


def test_an_enemy_out_of_sight_is_listed_where_it_was_last_seen(game, tmp_path):
    text = text_of(game, tmp_path / "crew.md", side="Crew")
    assert "as Crew saw it" in text
    assert "| Bo | Wardens | last seen at (22.0, " in text
    assert "| Bo | Wardens | Out of sight | not known |" in text
    assert "(22.0, 8.0)" not in text


def test_an_unknown_side_is_refused_with_a_suggestion(game, tmp_path):
    with pytest.raises(tabletop.TabletopError, match=r"no side “Crow”\. Did you mean “Crew”"):
        report_of(game, tmp_path, side="Crow")
    assert not list(tmp_path.iterdir())


def test_a_side_gets_its_own_cards_before_play_and_the_game_stays_unstarted(tmp_path):
    match = Match(scenario(figure("Ada", (5, 5)), figure("Bo", (9, 5))), seed=1)
    (page,) = pages(printed(print_cards, match, tmp_path, "Crew"))
    assert ("Ada" in page, "Bo" in page, match.state.phase) == (True, False, 0)


def reported(scenario_text, folder, ending, side):
    """By the command line, from a file of one name, since that is the report's title."""
    (source := folder / "case.toml").write_text(scenario_text, encoding="utf-8")
    out = folder / f"report.{ending}"
    with pytest.raises(SystemExit) as exit:
        main(["report", str(source), str(out), "--side", side, "--seed", "3"])
    assert exit.value.code == 0
    return out.read_text(encoding="utf-8")


def case(name):
    return (FIXTURES / "cases" / f"{name}.toml").read_text(encoding="utf-8")


def test_a_shot_past_a_hidden_figure_is_reported_as_if_nobody_were_in_the_line(tmp_path):
    whole = case("own-shot-vanishes")
    without = (
        whole[: whole.index('[[figure]]\nname = "Lurker"')] + whole[whole.index("[[order]]") :]
    )
    text = reported(whole, tmp_path, "md", "Crew")
    assert "Ada will shoot at Bo" in text
    assert "Ada fires at Bo" in text
    assert text == reported(without, tmp_path, "md", "Crew")


def test_walls_never_seen_leave_no_trace_in_a_sides_report(tmp_path):
    whole = explored = case("fog-route")
    for points in ("[[12, 0], [12, 14]]", "[[16, 20], [16, 6]]", "[[26, 0], [26, 4], [30, 4]]"):
        explored = explored.replace(f"[[wall]]\npoints = {points}", "")
    assert explored.count("[[wall]]") == 1
    assert reported(whole, tmp_path, "html", "a") == reported(explored, tmp_path, "html", "a")


def test_an_unseen_figure_named_as_its_side_leaves_the_victory_in_the_losers_report(tmp_path):
    figures = figure("Ada", (5, 10)), figure("Ghost", (25, 10), "Ghost")
    game = Scripted(*figures, walls=[wall((20, 0), (20, 40))], options={"fog": True})
    game.phase(Ada={"action": "surrender"})
    summary, events = text_of(game, tmp_path / "crew.md", side="Crew").split("## Round")
    assert "Victory to Ghost" in events
    assert "Victory to Ghost" in summary
    assert "| Ghost |" not in events + summary


def through_a_doorway():
    """Ada starts in the left room, and goes through the gap at the top into the middle one."""
    figures = figure("Ada", (1, 5), mob=12), figure("Bo", (6, 5))
    walls = [wall((2, 1.5), (2, 8)), wall((4.5, 0), (4.5, 8))]
    game = Scripted(*figures, walls=walls, size=(7, 8), options={"fog": True})
    game.phase(Ada=run((1, 0.7), (3.2, 0.7), (3.2, 5)))
    return game


def test_the_true_scale_map_is_dark_where_unexplored_and_dim_where_remembered(tmp_path):
    with pypdfium2.PdfDocument(printed(print_map, through_a_doorway(), tmp_path, "Crew")) as sheets:
        picture = sheets[0].render(scale=25.4 / 72, grayscale=True)
        row = bytes(picture.buffer)[(12 + round(6.5 * 25.4)) * picture.stride :]
    remembered, seen, unexplored, ink = (row[14 + round(x * 25.4)] for x in (0.5, 3.5, 5.5, 4.5))
    # Each step is one that a printer without colour keeps.
    assert seen - 40 > remembered > unexplored + 40 > ink + 80


def test_the_picture_of_unexplored_ground_is_not_in_the_pdf_at_all(tmp_path):
    picture = QImage(70, 80, QImage.Format.Format_RGB32)
    picture.fill("white")
    files = []
    for secret in (False, True):
        picture.setPixelColor(60, 60, QColor("red" if secret else "white"))
        picture.save(buffer := QBuffer(), "PNG")
        game = through_a_doorway()
        game.scenario = replace(game.scenario, picture=buffer.data().data())
        with pypdfium2.PdfDocument(printed(print_map, game, tmp_path, "Crew")) as sheets:
            parts = sheets[0].get_objects()
            files.append([bytes(p.get_data()) for p in parts if isinstance(p, pypdfium2.PdfImage)])
    assert files[0] == files[1] != []
