import pytest

from tabletop.errors import Refused
from tests.support import walk, wall
from tests.systems.petal_throne.party import DELVERS, Fight, cast, fighter, strike


def test_a_mover_stops_on_coming_within_reach_and_is_warned():
    game = Fight(fighter("Ada", 5), fighter("Bo", 15, 11.2))
    warning = "Ada will stop on coming within reach of Bo."
    assert warning in game.preview("Ada", **walk((30, 10))).cautions
    game.round(*DELVERS, Ada=walk((30, 10)))
    assert game["Ada"].at == pytest.approx((15 - 1.6, 10), abs=0.02)
    assert "Ada stops, within reach of Bo." in game.text()


def test_a_front_rank_shields_those_behind_it():
    corridor = [wall((0, 8), (40, 8)), wall((0, 12), (40, 12))]
    game = Fight(fighter("Ada", 5), fighter("Bo", 15, 9.5), fighter("Dov", 19), walls=corridor)
    game.until_orders(*DELVERS)
    with pytest.raises(Refused):
        game.declare(game.order("Ada", **strike("Dov")))


@pytest.mark.parametrize(("goal", "end"), [((2, 10), (2, 10)), ((20, 10), (13.5, 10))])
def test_whoever_starts_within_reach_may_leave_but_not_push_past(goal, end):
    game = Fight(fighter("Ada", 13.5), fighter("Bo", 15, 11))
    assert game.round(*DELVERS, Ada=walk(goal))["Ada"].at == end


def test_neither_a_sleeper_nor_an_enemy_behind_a_wall_stops_anyone():
    figures = fighter("Ada", 5, level=9, spells=["sleep"]), fighter("Bo", 10, 11.5)
    game = Fight(*figures, fighter("Dov", 20, 8.5), walls=[wall((15, 9.2), (25, 9.2))])
    game.round(*DELVERS, Ada=cast("sleep", "Bo"))
    assert game.round(*DELVERS, Ada=walk((24, 10)))["Ada"].at == (24, 10)


def test_the_parties_do_not_alternate_in_the_surprisers_round():
    figures = fighter("Ada", 10), fighter("Bo", 11.5), fighter("Dov", 20, 14, missile="bow")
    game = Fight(*figures, options={"alternate": True, "surprise": True}).round(1, 6)
    orders = {"Ada": strike("Bo"), "Dov": {"action": "shoot", "target": "Ada"}}
    game.round(1, 1, **orders)
    assert [question.who for question in game.asked] == ["Ada", "Dov"]
    game.round(*DELVERS, 1, 1, **orders)
    assert [question.who for question in game.asked][2:] == ["Dov", "Ada"]
