import pytest

import tabletop
from tabletop.reports.cards import print_cards
from tabletop.session.match import Match
from tests.reports.test_formats import text_of
from tests.reports.test_paper import pages, report_of
from tests.reports.test_printouts import printed
from tests.support import Scripted, figure, run, scenario, wall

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
    assert "Dov will" not in text_of(game, tmp_path / "crew.html", side="Crew")


def test_an_enemy_out_of_sight_is_listed_where_it_was_last_seen(game, tmp_path):
    text = text_of(game, tmp_path / "crew.md", side="Crew")
    assert "as Crew saw it" in text
    assert "| Bo | Wardens | last seen at (22.0, " in text
    assert "| Bo | Wardens | Last seen at (22.0, " in text.split("## Summary")[1]
    assert "(22.0, 8.0)" not in text


def test_an_unknown_side_is_refused_with_a_suggestion(game, tmp_path):
    with pytest.raises(tabletop.TabletopError, match=r"no side “Crow”\. Did you mean “Crew”"):
        report_of(game, tmp_path, side="Crow")
    assert not list(tmp_path.iterdir())


def test_a_side_gets_its_own_cards_before_play_and_the_game_stays_unstarted(tmp_path):
    match = Match(scenario(figure("Ada", (5, 5)), figure("Bo", (9, 5))), seed=1)
    (page,) = pages(printed(print_cards, match, tmp_path, "Crew"))
    assert ("Ada" in page, "Bo" in page, match.state.phase) == (True, False, 0)
