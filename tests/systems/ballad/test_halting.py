import pytest

from tabletop.engine.dice import total
from tabletop.systems.ballad.rules.facts import (
    Fired,
    Halted,
)
from tests.support import Scripted, run, shoot, walk, wall
from tests.systems.ballad.cast import (
    MISS,
    ada,
    aim,
    bo,
    by_reason,
    corner,
    extra,
    near,
    played,
    shots,
    topics,
    written,
)


def patrol(**his):
    """Bo walks out from behind the corner, and finds Ada with her back to him."""
    return ada((5, 12), facing=180), bo((15, 9), **his)


def game_of(**his):
    return Scripted(*patrol(**his), walls=[corner()])


ON = walk((15, 16))
SEES_HER = (15, 11.73)


def keys(game, topic):
    return {o.key for choice in game.declined if choice.topic == topic for o in choice.options}


def test_a_cautious_mover_may_go_on():
    game = game_of()
    game.phase(Bo=ON)
    assert (game["Bo"].at, keys(game, "halting")) == ((15, 16), {"no", "halt", "shoot Ada", "aim"})


def test_a_cautious_mover_may_halt_where_it_first_sees_the_enemy():
    game = game_of()
    game.phase("halt", Bo=ON)
    assert (game["Bo"].at, game["Bo"].acted) == (near(SEES_HER), 0)
    assert "Bo catches sight of Ada.\nBo halts." in game.text()


def test_a_shot_on_halting_pays_only_for_the_distance_gone():
    game = game_of()
    game.phase("shoot Ada", MISS, Bo=ON)
    assert by_reason(game.facts(Fired)[0].pool) == {"proficiency": 10, "Moving Slowly": -2}


def test_a_door_opened_on_the_way_counts_towards_that_distance():
    walls = [wall((10, 0), (10, 9)), wall((10, 9), (10, 11), door=True), wall((10, 11), (10, 40))]
    game = Scripted(ada(facing=180), bo((14, 10)), walls=walls)
    game.phase("shoot Ada", MISS, Bo=walk((8, 10)))
    assert total(game.facts(Fired)[0].pool) == 6


def test_an_aim_taken_on_halting_counts_in_the_next_phase():
    game = game_of()
    game.phase("aim", Bo=ON)
    game.phase(MISS, Bo=shoot("Ada"))
    assert total(game.facts(Fired)[0].pool) == 12


@pytest.mark.parametrize(("sheet", "action"), [({"adr": 7}, "hold"), ({"ammo": 1}, "reload")])
def test_with_no_action_left_it_can_only_halt(sheet, action):
    game = game_of(**sheet)
    game.phase(Bo={**ON, "action": action})
    assert keys(game, "halting") == {"no", "halt"}


def test_a_hasty_mover_neither_halts_nor_shoots_at_an_enemy_that_it_did_not_foresee():
    game = game_of()
    game.phase(Bo=run((15, 16)))
    assert topics(game) == []


def test_a_mover_that_halts_is_shot_there_before_it_acts():
    game = game_of()
    game.phase("shoot Ada", MISS, MISS, Ada={"action": "covering fire", "facing": 0}, Bo=ON)
    assert (shots(game), len(game.facts(Halted))) == ([("Ada", "Bo"), ("Bo", "Ada")], 1)
    assert game.facts(Fired)[0].shot.body.at == near(SEES_HER)


def test_a_written_order_halts_only_if_it_says_so():
    def end(*react, script=()):
        orders = [written("Bo", **ON, react=list(react))]
        return played(*patrol(), walls=[corner()], order=orders, script=script)["Bo"].at

    assert (end(), end("halting", script=[MISS])) == ((15, 16), near(SEES_HER))


def test_a_shot_of_opportunity_is_measured_from_the_landing_and_is_free_at_a_new_enemy():
    game = game_of()
    game.phase("no", "shoot Ada", MISS, Bo=ON)
    (fired,) = game.facts(Fired)
    assert (fired.shot.origin, fired.shot.cover.grade, total(fired.pool)) == ((15, 16), "none", 6)


def test_a_shot_of_opportunity_at_a_target_already_in_sight_costs_two_dice():
    orders = [written("Bo", **walk((15, 12), react=["opportunity"]))]
    game = played(ada(), bo(), order=orders, script=[MISS])
    assert (game.asked[0].count, game["Bo"].acted) == (6, 1)
    assert "Bo takes a snap shot at Ada and misses" in game.text()


@pytest.mark.parametrize(
    ("move", "is_offered"),
    [
        (walk((15, 11)), True),
        (run((15, 12)), True),
        (walk((15, 10.9)), False),
        (walk((15, 12), stance="sprinting"), False),
        (aim("Ada", **walk((15, 12))), False),
    ],
)
def test_an_opportunity_needs_a_yard_of_moving_no_sprint_and_an_unspent_action(move, is_offered):
    game = Scripted(ada(), bo())
    game.phase(Bo=move)
    assert (("Bo", "opportunity") in topics(game)) == is_offered


@pytest.mark.parametrize(("ammo", "after"), [(5, 5), (4, 8), (0, 8)])
def test_a_reload_alone_is_an_opportunity_at_half_a_gun_or_less(ammo, after):
    orders = [written("Bo", **walk((15, 5), react=["opportunity"]))]
    assert played(*patrol(ammo=ammo), walls=[corner()], order=orders)["Bo"].ammo == after


def test_a_paused_mover_has_its_opportunity_when_it_lands():
    game = Scripted(ada(weapon="pistol"), bo((14, 10), adr=14))
    game.phase(MISS, "shoot Ada", MISS, Ada=shoot("Bo"), Bo=walk((18, 10)))
    assert shots(game) == [("Ada", "Bo"), ("Bo", "Ada")]


def test_nobody_reacts_to_a_figure_that_the_referee_hides():
    def offered(hidden):
        game = Scripted(ada((5, 12), facing=0, hidden=hidden), bo((15, 9)), walls=[corner()])
        game.phase(Bo=ON)
        return {choice.topic for choice in game.declined if choice.who == "Bo"}

    assert offered(False) == {"halting", "opportunity"} and not offered(True)


def test_a_door_opened_on_three_enemies_raises_one_question_with_the_best_shot_first():
    walls = [wall((30, 0), (30, 9)), wall((30, 9), (30, 11), door=True), wall((30, 11), (30, 40))]
    others = extra("Cyr", (15, 12), facing=180), extra("Eli", (26, 7), facing=180)
    game = Scripted(ada(facing=180), bo((32, 10), weapon="pistol"), *others, walls=walls)
    game.phase(Bo=walk((28, 10)))
    (question,) = [choice for choice in game.declined if choice.topic == "halting"]
    shooting = [option.key for option in question.options if option.key.startswith("shoot")]
    assert shooting == ["shoot Eli", "shoot Cyr", "shoot Ada"]


def test_a_mover_that_goes_on_is_asked_again_only_after_a_yard():
    game = Scripted(*patrol(), extra("Cyr", (3, 11.5), facing=180), walls=[corner()])
    game.phase("no", "halt", Bo=ON)
    assert game["Bo"].at == near((15, SEES_HER[1] + 1))


@pytest.mark.parametrize(("x", "ammo"), [(14.5, 8), (30, 0)], ids=["into cover", "in the open"])
def test_ducking_into_better_cover_allows_a_reload(x, ammo):
    orders = [written("Bo", stance="crouched", react=["opportunity"])]
    walls = [wall((x, 8), (x, 12), height="half")]
    assert played(ada(), bo(ammo=0), walls=walls, order=orders)["Bo"].ammo == ammo
