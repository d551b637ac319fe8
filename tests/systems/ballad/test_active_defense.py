import pytest

from tabletop.engine.dice import total
from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.facts import (
    Defended,
    Fired,
)
from tests.support import Scripted, run, scenario, shoot, walk, wall
from tests.systems.ballad.cast import (
    LEFT_LEG,
    MISS,
    ada,
    aim,
    at_least,
    bo,
    by_reason,
    extra,
    hit,
    played,
    successes,
    topics,
    wins_adr_test,
    wounds,
    written,
)


def dash(yards=2, **his):
    """Bo, the quicker, stands so far from the middle of a short half wall."""
    figures = ada(), bo((15, 10 + yards), **{"adr": 14, **his})
    return figures, [wall((14.5, 9), (14.5, 10.6), height="half")]


def game_of(yards=2, **his):
    figures, walls = dash(yards, **his)
    return Scripted(*figures, walls=walls)


DIVES = {"Ada": shoot("Bo"), "Bo": run((15, 10))}


def test_a_dash_within_a_third_of_mob_adds_its_adr_successes_to_rs():
    game = game_of()
    game.phase(3, 6, **DIVES)
    assert (game.asked[0].count, game.asked[0].tn) == (14, 7)
    assert by_reason(game.facts(Fired)[0].required) == {"base": 4, "Active Defense": 3}
    assert "Bo has Active Defense against Ada: RS +3." in game.text()


def test_the_shot_keeps_the_cover_that_was_declared():
    game = game_of()
    game.phase(0, *hit(1, LEFT_LEG), **DIVES)
    assert (wounds(game), game["Bo"].at) == ([("Bo", "left leg", 1)], (15, 10))


@pytest.mark.parametrize(("rolls", "needed"), [((3, 2, 2), 6), ((2, 2), 4)])
@pytest.mark.parametrize("yards", [2.1, 3])
def test_a_longer_dash_must_win_an_adr_test(yards, rolls, needed):
    game = game_of(yards)
    game.phase(*rolls, MISS, **DIVES)
    assert total(game.facts(Fired)[0].required) == needed


@pytest.mark.parametrize(
    ("yards", "sheet", "move"),
    [
        (3.1, {}, run((15, 10))),
        (2.6, {"mob": 5}, run((15, 10))),
        (2, {}, walk((15, 10))),
        (2, {}, run((15, 10), stance="crouched")),
        (2, {}, run((15, 14))),
        (2, {"adr": 10}, run((15, 10))),
        (2, {}, aim("Ada", **run((15, 10)))),
    ],
    ids=["over 3 yards", "over half MOB", "cautious", "crouched", "no cover", "slower", "acts"],
)
def test_no_other_move_earns_it(yards, sheet, move):
    game = game_of(yards, **sheet)
    game.phase(MISS, Ada=shoot("Bo"), Bo=move)
    assert not game.facts(Defended)


def test_it_is_judged_against_each_shooter():
    figures, walls = dash()
    game = Scripted(*figures, extra("Cyr", (25, 12)), walls=walls)
    game.phase(1, MISS, MISS, Cyr=shoot("Bo"), **DIVES)
    assert [fact.shooter for fact in game.facts(Defended)] == ["Ada"]


def test_it_leaves_no_action_of_opportunity():
    game = game_of()
    game.phase(0, MISS, **DIVES)
    assert ("Bo", "opportunity") not in topics(game)


@pytest.mark.parametrize(("yards", "share"), [(2, 1), (3, wins_adr_test(14, 12))])
def test_the_odds_count_it(yards, share):
    figures, walls = dash(yards)
    game = Match(scenario(*figures, walls=walls, order=[written(n, **o) for n, o in DIVES.items()]))
    defended = float((successes(10, 6) >= 4 + successes(14, 7)).probability(True))
    assert queries.odds(game, "Ada", "Bo")["hit"] == pytest.approx(
        share * defended + (1 - share) * at_least(4, 10)
    )


def test_it_is_no_choice_so_a_written_order_need_not_ask_for_it():
    figures, walls = dash()
    game = played(
        *figures, walls=walls, order=[written(n, **o) for n, o in DIVES.items()], script=[2, 5]
    )
    assert "misses: 5 successes against RS 6" in game.text()


def test_a_shuffle_behind_the_same_cover_earns_nothing():
    figures, walls = dash(0)
    orders = [written("Ada", **shoot("Bo")), written("Bo", **run((15, 10.01)))]
    game = Match(scenario(*figures, walls=walls, order=orders))
    assert queries.odds(game, "Ada", "Bo")["hit"] == pytest.approx(at_least(4, 10))
