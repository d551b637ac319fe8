"""The engine, the files, the window and the report, under a system that is not Ballad."""

from fractions import Fraction

import pytest

from tabletop.board.knowledge import REFEREE
from tabletop.engine.odds import odds
from tabletop.files.saves import store
from tabletop.reports.paper import write_report
from tabletop.systems.registry import SYSTEMS
from tests.reports.test_paper import pages
from tests.support import scenario
from tests.toy import SNOWBALLS, throw


@pytest.fixture
def match(player, monkeypatch):
    monkeypatch.setitem(SYSTEMS, "snowballs", SNOWBALLS)
    ann = {"name": "Ann", "side": "Hill", "at": [5, 5]}
    ben = {"name": "Ben", "side": "Dale", "at": [15, 5]}
    return player.open(scenario(ann, ben, size=(20, 12), system="snowballs"))


def throw_until_asked(player):
    while not player.model.question:
        player.click("Ben")
        player.key("Return", "Return", "Return")


def test_it_is_played_in_the_window_with_a_choice_in_the_side_panel(player, match, tmp_path):
    player.drag("Ann", (15, 10))
    throw_until_asked(player)
    assert player.table.panel.name.text() == "Ben"
    player.press("Duck")
    assert {"Ann moves 3.0 yd.", "Ann is ducked by Ben."} <= set(player.log())
    throw_until_asked(player)
    player.key("Return")
    assert player.table.strip.prompt.text() == "Victory to Hill"
    write_report(player.session.spectator(REFEREE), tmp_path / "report.pdf")
    assert "Ann hits Ben." in pages(tmp_path / "report.pdf")[-1]


def test_it_is_saved_and_undone_at_an_open_question(player, match, tmp_path):
    throw_until_asked(player)
    question = match.question
    store.save(match, tmp_path / "game.tabletop")
    loaded = player.open(str(tmp_path / "game.tabletop"))
    assert loaded.question == question
    player.press("Take it")
    player.key("Control+Z")
    assert (loaded.question, loaded.state["Ben"].status) == (question, "up")


def test_its_odds_come_from_the_rule_that_plays(player, match):
    player.click("Ben")
    player.key("Return")
    half = Fraction(1, 2)
    assert odds(lambda referee: throw(referee, "Ann"), match.state) == {
        "hits": half,
        "misses": half,
    }


def test_it_words_its_own_headings(player, match, tmp_path):
    assert player.table.strip.title.text() == "Volley 1"
    throw_until_asked(player)
    player.key("Return")
    write_report(player.session.spectator(REFEREE), tmp_path / "report.pdf")
    text = " ".join(pages(tmp_path / "report.pdf"))
    assert "Volley 1" in text
    assert f"in volley {match.state.phase}" in text
    assert "Round" not in text
