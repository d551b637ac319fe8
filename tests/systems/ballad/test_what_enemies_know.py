"""Questions, facts and positions keep back what the side that is shown them does not know."""

import pytest

from tabletop.board.knowledge import Viewer
from tabletop.engine.dice import Dice
from tabletop.systems.ballad.rules.facts import HeldAction, Landed
from tests.support import Scripted, shoot, walk
from tests.systems.ballad.cast import HEAD, MISS, ada, aim, bo, extra, hit
from tests.systems.ballad.melee.fencing import RED, Fight, engaged, fencer

CREW, WARDENS = Viewer("Crew"), Viewer("Wardens")


def told(game, viewer, kind):
    entries = game.log_for(viewer).entries()
    return [entry.fact for entry in entries if isinstance(entry.fact, kind)]


def test_a_hidden_figure_that_stops_a_move_is_not_named():
    game = Scripted(ada(), bo(), extra("Dov", (8, 10), hidden=True))
    game.phase(Ada=walk((8, 10)))
    assert "Ada stops short, for Dov is in the way." in game.text()
    assert "Dov" not in repr(told(game, CREW, Landed))
    lines = [line.text for line in game.log_for(CREW).phases()[0].lines]
    assert "Ada stops short, for someone unseen is in the way." in lines


def test_a_held_action_does_not_name_a_hidden_target():
    game = Scripted(ada(hidden=True), bo(), extra("Cyr", (5, 20)), extra("Dov", (15, 20), adr=11))
    game.phase(*hit(5, HEAD), Dov=shoot("Ada"), Bo=shoot("Ada"))
    assert "Bo holds fire: Ada is already out of the fight." in game.text()
    held = told(game, WARDENS, HeldAction)
    assert held and "Ada" not in repr(held)


def test_the_roll_for_a_burst_does_not_name_a_hidden_victim():
    gun = {"base": "pistol", "automatic": True, "rounds": 30}
    game = Scripted(ada(weapon=gun), bo(hidden=True), extra("Dov", (40, 30)))
    game.phase(MISS, Ada={"action": "suppressive fire", "at": [15, 10]})
    assert [q.note for q in game.asked if isinstance(q, Dice)] == [
        "The burst falls on someone unseen."
    ]


def test_a_hidden_bystander_changes_neither_the_odds_offered_nor_the_advice():
    def question(at):
        game = Scripted(ada(), bo(), extra("Dov", at, hidden=True))
        game.phase(Ada=walk((5, 11)))
        return next(choice for choice in game.declined if choice.key == "opportunity")

    assert question((10, 10.5)) == question((10, 30))


def test_a_figure_that_moves_on_leaves_no_trace_of_where_it_aimed_from():
    game = Scripted(ada(), bo())
    game.phase(Ada=aim("Bo"))
    assert game.known_to(WARDENS)["Ada"].exposure
    game.phase(Ada=walk((5, 14)))
    assert game.known_to(WARDENS)["Ada"].exposure is None


@pytest.mark.parametrize(("is_hidden", "shown"), [(True, ()), (False, ("sentinel",))])
def test_enemies_know_a_sentinel_unless_sentinels_are_hidden(is_hidden, shown):
    figures = engaged(fencer("Ada", perks=["sentinel"]), fencer("Bo"))
    game = Fight(*figures, options={"hidden_sentinels": is_hidden}).round(Ada=RED, Bo=RED)
    assert game.known_to(CREW)["Ada"].perks == ("sentinel",)
    assert game.known_to(WARDENS)["Ada"].perks == shown


def test_only_its_own_side_knows_whom_an_engaged_figure_means_to_target():
    orders = [{"figure": "Ada", "action": "fight", "target": "Dov"}]
    game = Fight(*engaged(fencer("Ada"), fencer("Bo"), fencer("Dov")), order=orders)
    assert game.known_to(CREW)["Ada"].plan.wished_target == "Dov"
    assert "Dov" not in repr(game.known_to(WARDENS)["Ada"].plan)
