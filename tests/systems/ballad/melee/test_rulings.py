"""Results that a table would not believe, each with its right value."""

import pytest

from tabletop.files.opening import open_match
from tabletop.session import queries
from tabletop.systems.ballad.rules.facts import Bought
from tests.support import CASES
from tests.systems.ballad.melee.fencing import (
    CAUTIOUS,
    RED,
    also,
    bout,
    duel,
    fencer,
    flanked,
    flee,
    red_on_red,
    swing,
)


def played(case, phases=1, seed=1):
    game = open_match(str(CASES / f"{case}.toml"), seed)
    game.play(phases)
    return queries.summary(game)["phases"]


def test_an_aggressive_fighter_must_attack_or_surrender():
    game = red_on_red()
    assert "must attack" in game.refusal("Bo", also())
    game.say("Bo", also(surrender=True))
    assert not game["Bo"].is_fighting


def test_an_aggressive_fighter_who_cannot_pay_for_reach_need_not_attack():
    game = red_on_red({"melee_weapon": "spear"}, {"melee_weapon": "fists", "adr": 2, "school": 3})
    assert game.price("Bo", also()) == 0


def test_a_written_order_to_do_nothing_while_aggressive_lapses_for_an_attack():
    log = "\n".join(played("aggressive-does-nothing")[0]["log"])
    for name in ("Ada", "Bo"):
        assert f"{name}’s order lapses. An Aggressive fighter must attack if it can." in log
        assert f"{name} will do nothing" not in log.partition("Second exchange")[0]


@pytest.mark.parametrize(
    ("quicker", "slower", "leaders"), [(0, 1, {"Bo"}), (1, 1, {"Ada"}), (0, 0, set())]
)
def test_the_slower_of_two_keeps_initiative_if_the_quicker_missed(quicker, slower, leaders):
    game = red_on_red().exchange(2, 0, quicker, slower, Ada=swing("Bo", 3), Bo=swing("Ada", 3))
    assert (game.strikers, game.leaders) == (["Ada", "Bo"], leaders)


def test_the_hitter_keeps_initiative_under_written_orders():
    (phase,) = played("red-red-hitter-loses-initiative", seed=2)
    assert phase["exchanges"][1]["initiative"] == ["Bo"]
    assert "Bo keeps initiative over Ada." in phase["log"]


def test_a_fighter_who_evades_everyone_may_stay_paused_and_pick_any_target():
    game = flanked(leader="Bo")
    start, guards = game["Ada"].at, [flee("Bo", 4), flee("Dov", 4)]
    game.exchange(1, 2, 1, 2, Bo=swing("Ada", 3), Dov=swing("Ada", 3), Ada=guards)
    assert game.offered("Ada", "stepping out") == [["stay", "leave"]]
    assert (game["Ada"].at, game.targets, game.paused) == (start, {}, {"Ada", "Bo", "Dov"})
    assert game.round(Ada=(RED, "Dov")).targets["Ada"] == "Dov"


def test_a_written_full_evasion_stays_in_the_bout_unless_it_says_otherwise():
    _, second = played("full-evasion-ejects", phases=2)
    assert second["exchanges"][0]["targets"]["Ada"] == "Dov"
    game = duel().exchange(1, Ada=also(flee("Bo", 2), step_out=True))
    assert game["Ada"].engaged == ()


def test_no_card_claims_an_initiative_that_has_yet_to_be_rolled():
    game = flanked()
    (state,) = (s for s in game.journal.states if s.melee and s.melee.stage == "ladder")
    assert {state[name].duel.orientation for name in state.figures} == {CAUTIOUS}
    assert [game.system.presenter.card(state, name).doing for name in ("Ada", "Bo", "Dov")] == [
        "undecided with Bo",
        "undecided with Ada",
        "initiative over Ada",
    ]
    assert game.system.presenter.card(game.state, "Ada").doing == "initiative over Bo"


def test_each_option_of_a_choice_of_target_names_its_figure():
    (choice,) = (c for c in flanked().choices if c.topic == "target")
    assert [option.figure for option in choice.options] == ["Bo", "Dov"]


def test_the_dead_never_resolve_next():
    game = red_on_red()
    game.say("Bo", swing("Ada", 3))
    game.say("Ada", swing("Bo", 6))
    game.script = [2, 0, 6]
    while game["Bo"].is_fighting:
        assert game.step()
    assert game.turn.who is None
    assert game.step()
    assert "The bout is over." in game.text()


def test_what_a_pool_cannot_pay_for_initiative_is_still_owed():
    game = bout(fencer("Ada", adr=2, school=2), "Bo")
    game.do(lambda referee: referee.record(Bought("Ada", 3, 6)))
    game.round(Bo=RED)
    assert (game["Ada"].duel.pool, game["Ada"].debt) == (0, 2)
    game.finish().round(Bo=RED)
    assert (game["Ada"].duel.pool, game["Ada"].debt) == (2, 0)
