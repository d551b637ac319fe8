import tomllib

import pytest

from tabletop.engine.dice import total
from tabletop.files.scenarios.reading import read_scenario
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.facts import (
    Fired,
    Met,
)
from tabletop.systems.ballad.tactics.peril import risk
from tests.support import CASES, Scripted, run, scenario, shoot, walk, wall
from tests.systems.ballad.cast import (
    HEAD,
    MISS,
    ada,
    bo,
    by_reason,
    corner,
    extra,
    half_wall,
    hit,
    near,
    refusal,
    shots,
    topics,
    written,
)

COVERS = {"action": "covering fire", "facing": 0}
CROSSES = walk((15, 16))


def ambush(*others, hers=None, **more):
    """Bo walks out from behind the corner, whose shadow from Ada ends at y = 12."""
    return Scripted(ada((5, 12), **(hers or {})), bo((15, 9)), *others, walls=[corner()], **more)


def offers(game):
    return [who for who, topic in topics(game) if topic == "covering fire"]


def test_a_mover_is_shot_where_it_first_has_least_cover_at_two_dice_less_and_goes_on():
    game = ambush()
    game.phase(MISS, Ada=COVERS, Bo=CROSSES)
    (fired,) = game.facts(Fired)
    # Under half of it is hidden once its centre is past the shadow's edge.
    assert (fired.shot.body.at, fired.shot.cover.grade) == (near((15, 12)), "none")
    assert (total(fired.pool), game["Ada"].acted, game["Bo"].at) == (8, 1, (15, 16))
    assert "Bo comes into Ada’s sights.\nAda fires at Bo and misses" in game.text()


def test_a_mover_in_the_open_is_shot_where_it_enters_the_arc():
    game = Scripted(ada(), bo((10, 18)))
    game.phase(MISS, Ada=COVERS, Bo=walk((10, 12)))
    assert game.facts(Fired)[0].shot.body.at == near((10, 15))


@pytest.mark.parametrize(
    ("hers", "his"),
    [({}, CROSSES), ({**COVERS, "facing": 180}, CROSSES), (COVERS, walk((15, 10.9)))],
    ids=["seen all along by an implied watcher", "outside the arc", "under a yard"],
)
def test_a_mover_that_does_not_come_into_the_sights_draws_no_fire(hers, his):
    game = Scripted(ada(), bo())
    game.phase(Ada=hers, Bo=his)
    assert (game.facts(Met), game["Ada"].acted) == ([], 0)


def test_a_felled_mover_stays_where_it_was_shot():
    game = Scripted(ada(), bo((10, 18)))
    game.phase(*hit(3, HEAD), Ada=COVERS, Bo=walk((10, 12)))
    assert game["Bo"].at == near((10, 15))


def test_standing_up_to_move_draws_fire_on_the_spot():
    game = Scripted(ada(), bo(stance="crouched"), walls=[half_wall()])
    game.phase(MISS, Ada=COVERS, Bo=walk((15, 11), stance="standing"))
    assert game.facts(Fired)[0].shot.body.at == (15, 10)


def test_opening_a_door_draws_fire():
    walls = [wall((10, 0), (10, 9)), wall((10, 9), (10, 11), door=True), wall((10, 11), (10, 40))]
    game = Scripted(ada(), bo((12, 10)), walls=walls)
    game.phase(MISS, Ada=COVERS, Bo=run((8, 10)))
    assert game.facts(Fired)[0].shot.body.at[0] > 10


def test_a_watcher_is_asked_once_a_mover_and_keeps_its_action_by_declining():
    game = ambush()
    game.phase(Bo=walk((15, 12.5), (15, 11), (15, 13)))
    assert (offers(game), game["Ada"].acted) == (["Ada"], 0)


def test_a_watcher_has_one_shot_a_phase():
    game = ambush(extra("Dov", (17, 9), mob=8))
    game.phase(MISS, Ada=COVERS, Bo=CROSSES, Dov=walk((17, 16)))
    assert shots(game) == [("Ada", "Bo")]


@pytest.mark.parametrize(
    ("sheet", "her_order", "is_asked"),
    [
        ({}, {}, True),
        ({}, walk((4.5, 12)), True),
        ({}, run((4.5, 12)), False),
        ({"adr": 7}, {}, False),
        ({"ammo": 0}, {}, False),
        ({"ammo": 1}, {"action": "reload"}, False),
        ({"ammo": 1, "adr": 9}, {"action": "reload"}, False),
    ],
    ids=["still", "cautious", "hasty", "not its phase", "empty", "has acted", "will act"],
)
def test_a_ready_figure_covers_without_declaring_it(sheet, her_order, is_asked):
    game = ambush(hers=sheet)
    game.phase(Ada=her_order, Bo=CROSSES)
    assert bool(offers(game)) == is_asked


def test_an_option_leaves_only_declared_covering_fire():
    game = ambush(extra("Cyr", (3, 12)), options={"implied_covering": False})
    game.phase(MISS, Ada=COVERS, Bo=CROSSES)
    assert offers(game) == ["Ada"]


def test_a_hasty_figure_cannot_declare_it():
    assert "Hasty" in refusal(ambush(), "Ada", **COVERS, **run((5, 14)))


@pytest.mark.parametrize(("at", "first"), [((5, 14), "Cyr"), ((7, 12), "Ada")])
def test_watchers_fire_in_the_order_met_and_then_by_adr(at, first):
    game = ambush(extra("Cyr", at))
    game.phase(MISS, MISS, Ada=COVERS, Cyr=COVERS, Bo=CROSSES)
    assert shots(game)[0] == (first, "Bo")


def test_a_runner_is_a_moving_target_for_covering_fire():
    game = ambush()
    game.phase(MISS, Ada=COVERS, Bo=run((15, 16)))
    assert by_reason(game.facts(Fired)[0].required)["Moving Target"] == 1


@pytest.mark.parametrize(
    ("her_order", "fires"), [(COVERS, True), ({"react": ["covering fire"]}, True), ({}, False)]
)
def test_a_written_order_fires_if_it_declares_or_accepts_covering_fire(her_order, fires):
    orders = [written("Ada", **her_order), written("Bo", **CROSSES)]
    game = Match(scenario(ada((5, 12)), bo((15, 9)), walls=[corner()], order=orders), seed=1)
    game.play()
    assert game.state["Ada"].ammo == 8 - fires


@pytest.mark.parametrize("case", ["charge", "pop-up"])
def test_a_declared_watcher_fires_on_a_charge_and_on_a_pop_up(case):
    game = Match(
        read_scenario(
            tomllib.loads(
                (CASES / f"covering-fire-ignores-{case}.toml").read_text(encoding="utf-8")
            ),
            CASES,
            case,
        ),
        seed=1,
    )
    game.play()
    assert game.state["Bo"].ammo == 7


def test_a_watcher_waits_through_a_door_for_the_clear_shot():
    walls = [wall((10, 0), (10, 9)), wall((10, 9), (10, 11), door=True), wall((10, 11), (10, 40))]
    game = Scripted(ada(), bo((12, 13)), walls=walls)
    game.phase(MISS, Ada=COVERS, Bo=walk((11, 10), (8, 10)))
    assert game.facts(Fired)[0].shot.cover.grade == "none"


def pop_up():
    return Scripted(ada(), bo(stance="crouched"), walls=[half_wall()])


POPS_UP = shoot("Ada", stance="standing")


@pytest.mark.parametrize(("test", "first"), [((3, 2), "Ada"), ((2, 2), "Bo")])
def test_one_who_rises_to_act_is_shot_first_only_if_the_watcher_wins_an_adr_test(test, first):
    game = pop_up()
    game.phase(*test, MISS, MISS, Ada=COVERS, Bo=POPS_UP)
    assert (len(shots(game)), shots(game)[0][0]) == (2, first)


def test_one_who_is_felled_as_it_rises_never_fires():
    game = pop_up()
    game.phase(3, 2, *hit(3, HEAD), Ada=COVERS, Bo=POPS_UP)
    assert shots(game) == [("Ada", "Bo")]


def test_a_side_is_asked_once_with_each_watchers_odds_and_spares_a_fallen_mover():
    game = ambush(extra("Cyr", (5, 14)))
    game.phase("no", "shoot Bo", *hit(3, HEAD), Bo=CROSSES)
    note = game.asked[1].options[1].note
    # 4 or more of 8 coins is 163 in 256.
    assert "Cyr, 64% to strike" in note and "Ada, 64% to strike" in note
    assert (shots(game), game["Ada"].acted) == ([("Cyr", "Bo")], 0)
    assert "Ada holds fire: Bo has fallen." in game.text()


def test_a_side_may_let_one_watcher_fire_alone():
    game = ambush(extra("Cyr", (5, 14)))
    game.phase("no", "only Ada", MISS, Bo=CROSSES)
    assert (shots(game), offers(game)) == ([("Ada", "Bo")], [])


def test_the_planners_risk_is_that_of_the_shot_in_the_open():
    order = BalladOrder(figure="Bo", path=((15, 16),))
    assert risk(ambush().state, order) == 163 / 256
