"""The order of a round, moving, and the end of a fight."""

import math

import pytest

from tabletop.board.facts import Moved
from tabletop.errors import Refused
from tabletop.session import queries
from tabletop.systems.petal_throne.rules.facts import Attacked, Cast
from tests.support import shoot, walk, wall
from tests.systems.petal_throne.party import DELVERS, KEEPERS, Fight, cast, fighter, strike


def deeds(alternate):
    """Each party lists its sword first and its mover last, the reverse of the order of play."""
    game = Fight(
        *(fighter("Ada", 20), fighter("Cyr", 10, missile="bow")),
        *(fighter("Eve", 10, 14, spells=["bolt"]), fighter("Gil", 5)),
        *(fighter("Bo", 21), fighter("Dov", 30, missile="bow")),
        *(fighter("Fay", 30, 14, spells=["bolt"]), fighter("Hal", 35)),
        options={"alternate": alternate},
    )
    ours = {"Ada": strike("Bo"), "Cyr": shoot("Bo"), "Eve": cast("bolt", "Bo"), "Gil": walk((5, 5))}
    theirs = {"Bo": strike("Ada"), "Dov": shoot("Ada"), "Fay": cast("bolt", "Ada")}
    game.round(*KEEPERS, *[1] * 6, **ours, **theirs, Hal=walk((35, 5)))
    return [fact.who for fact in game.facts(Moved | Cast | Attacked)]


def test_the_winner_moves_casts_shoots_and_strikes_and_then_the_loser():
    assert deeds(alternate=False) == ["Hal", "Fay", "Dov", "Bo", "Gil", "Eve", "Cyr", "Ada"]


def test_by_option_the_parties_alternate_within_each_stage():
    assert deeds(alternate=True) == ["Hal", "Gil", "Fay", "Eve", "Dov", "Cyr", "Bo", "Ada"]


def test_the_loser_gives_its_orders_after_the_winner_has_acted_and_the_slain_give_none():
    game = Fight(fighter("Ada", 20), fighter("Bo", 21, hp=3), fighter("Dov", 40))
    game.round(*DELVERS, 13, 3, Ada=strike("Bo"), Bo=strike("Ada"))
    assert (game["Bo"].status, game.unasked, game.state.ending) == ("dead", ["Bo"], None)


def test_alternating_the_losers_arrow_forestalls_the_winners_blow():
    game = Fight(
        fighter("Ada", 20, hp=2),
        fighter("Bo", 21),
        fighter("Dov", 30, missile="bow"),
        options={"alternate": True},
    )
    game.round(*DELVERS, 15, 2, Ada=strike("Bo"), Dov=shoot("Ada"))
    assert (game["Bo"].hp, game.state.ending.winner) == (10, "Keepers")


def test_alternating_a_target_can_walk_away():
    game = Fight(fighter("Ada", 20), fighter("Bo", 21), options={"alternate": True})
    game.round(*DELVERS, Ada=strike("Bo"), Bo=walk((30, 10)))
    assert "Ada cannot strike as ordered. Bo is 10.0 yd away" in game.text()


@pytest.mark.parametrize("order", [{}, shoot("Bo")])
def test_alternating_the_winner_may_strike_first_at_whoever_charges_it(order):
    game = Fight(fighter("Ada", 20, missile="bow"), fighter("Bo", 40), options={"alternate": True})
    game.round(*DELVERS, "at Bo", 13, 4, 1, Ada=order, Bo=strike("Ada"))
    assert [(a.who, a.weapon) for a in game.facts(Attacked)] == [("Ada", "sword"), ("Bo", "sword")]


def test_a_figure_whose_target_falls_is_offered_others_with_their_odds():
    game = Fight(
        *(fighter("Ada", 20), fighter("Cyr", 20, 11)),
        *(fighter("Bo", 21, hp=1), fighter("Dov", 21, 11, ac=2), fighter("Fay", 21, 12, ac=9)),
    )
    game.round(*DELVERS, 13, 1, "at Dov", 18, 5, Ada=strike("Bo"), Cyr=strike("Bo"))
    choice = game.asked[4]
    assert [option.note[:10] for option in choice.options] == ["", "15% to hit", "50% to hit"]
    assert (choice.default, choice.advice, game["Dov"].hp) == ("hold", "at Fay", 5)


@pytest.mark.parametrize(
    ("setting", "load", "yards"),
    [
        *(("outdoors", "light", 120), ("outdoors", "medium", 90), ("outdoors", "heavy", 60)),
        *(
            ("underground", "light", 40),
            ("underground", "medium", 30),
            ("underground", "heavy", 20),
        ),
    ],
)
def test_movement_by_load_and_setting(setting, load, yards):
    game = Fight(fighter("Ada", 5, load=load), fighter("Bo", 5, 30), options={"setting": setting})
    game.until_orders(*DELVERS)
    with pytest.raises(Refused, match=f"may go {yards}.0 yd"):
        game.declare(game.order("Ada", **walk((5.1 + yards, 10))))
    assert game.round(Ada=walk((5 + yards, 10)))["Ada"].at == (5 + yards, 10)


def test_blows_without_paths_go_round_walls_and_find_room_beside_friends():
    names = ["Ada", "Cyr", "Eve", "Gil"]
    ours = [fighter(name, 5 + n) for n, name in enumerate(names)]
    game = Fight(*ours, fighter("Bo", 30), walls=[wall((15, 5), (15, 15))])
    game.round(*DELVERS, 1, 1, 1, 1, **dict.fromkeys(names, strike("Bo")))
    assert [attack.who for attack in game.facts(Attacked)] == names
    assert all(math.dist(game[name].at, (30, 10)) <= 2 for name in names)


def test_an_attack_that_falls_short_closes_in_and_a_blow_that_does_is_refused():
    game = Fight(fighter("Ada", 5, load="heavy"), fighter("Bo", 100))
    assert "Bo is 35.0 yd away" in game.preview("Ada", **strike("Bo")).objections[0]
    shown = game.preview("Ada", action="attack", target="Bo")
    assert (shown.objections, shown.assessment.headline) == ((), "Out of reach")
    assert "only closes in" in shown.cautions[0]
    with pytest.raises(Refused, match="Even after closing in"):
        queries.odds(game, "Ada", "Bo")
    assert game.round(*DELVERS, Ada={"action": "attack", "target": "Bo"})["Ada"].at == (65, 10)


def test_no_blow_is_struck_through_a_wall():
    game = Fight(fighter("Ada", 20), fighter("Bo", 21.5), walls=[wall((20.7, 0), (20.7, 40))])
    assert game.preview("Ada", **strike("Bo")).objections == ("Ada cannot see Bo.",)


def test_fleeing_needs_the_edge_and_an_enemy_can_bar_the_way():
    game = Fight(fighter("Ada", 20), fighter("Bo", 10))
    assert "map’s edge" in game.preview("Ada", **walk((1, 10), action="flee")).objections[0]
    game.round(*DELVERS, Ada=walk((20, 1), action="flee"))
    assert game.state.ending.winner == "Keepers"


def test_surrender_ends_the_fight():
    game = Fight(fighter("Ada", 20), fighter("Bo", 10)).round(*DELVERS, Bo={"action": "surrender"})
    assert (game["Bo"].withdrawn, game.state.ending.winner) == ("surrendered", "Delvers")


def test_an_objective_is_held_by_rounds():
    zone = {"goal": "hold", "rounds": 2, "points": [[18, 8], [22, 8], [22, 12], [18, 12]]}
    game = Fight(fighter("Ada", 20), fighter("Bo", 60), objective=[zone])
    assert game.round(*DELVERS).state.ending is None
    assert game.round(*DELVERS).state.ending.winner == "Delvers"
