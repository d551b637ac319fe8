import math

import pytest

from tabletop.systems.ballad.rules.facts import Fired
from tests.support import Scripted, figure, run, shoot, walk, wall
from tests.systems.ballad.cast import (
    HEAD,
    MISS,
    ada,
    allows,
    bo,
    by_reason,
    hit,
    near,
    order,
    refusal,
)

FOOT = 1 / 3


@pytest.mark.parametrize(
    ("stance", "mob", "yards"),
    [
        ("standing", 7, 7),
        ("sprinting", 7, 14),
        ("crouched", 8, 2),
        ("crouched", 7, 1),
        ("crouched", 3, FOOT),
        ("prone", 12, FOOT),
    ],
)
def test_each_stance_goes_as_far_as_its_allowance_and_no_further(stance, mob, yards):
    game = Scripted(ada(mob=mob), bo())
    assert allows(game, "Ada", **walk((5, 10 + yards), stance=stance))
    assert "may go" in refusal(game, "Ada", **walk((5, 10.001 + yards), stance=stance))


def test_the_allowance_is_spent_along_the_path_and_not_as_the_crow_flies():
    game = Scripted(ada(mob=6), bo())
    assert "7.0 yd" in refusal(game, "Ada", **walk((5, 14), (5, 11)))


def test_the_allowances_can_be_overridden():
    game = Scripted(ada(mob=6), bo(), rules={"movement": {"sprint": 3, "crawl_feet": 3}})
    assert allows(game, "Ada", **walk((5, 28), stance="sprinting"))
    assert allows(game, "Ada", **walk((5, 11), stance="prone"))


def test_the_prone_cannot_be_hasty():
    assert "Cautious" in refusal(Scripted(ada(stance="prone"), bo()), "Ada", **run((5, 10.2)))


def test_a_sprint_is_hasty_open_in_any_phase_and_spends_no_action():
    game = Scripted(ada(adr=1), bo())
    game.phase(Ada=walk((5, 22), stance="sprinting"))
    sprinter = game["Ada"]
    assert (sprinter.plan.order.mode, sprinter.acted) == ("hasty", 0)
    assert (sprinter.at, sprinter.stance) == ((5, 22), "standing")


def test_a_sprinter_takes_no_action():
    game = Scripted(ada(ammo=1), bo())
    assert "sprint" in refusal(game, "Ada", action="reload", stance="sprinting")


@pytest.mark.parametrize(
    ("move", "dice"),
    [
        ({}, 10),
        ({"mode": "hasty"}, 10),
        ({"stance": "prone"}, 10),
        (walk((5, 10.1)), 8),
        (walk((5, 13.5)), 8),
        (walk((5, 13.51)), 6),
        (run((5, 10.99)), 8),
        (run((5, 11)), 6),
        (run((5, 11), stance="crouched"), 8),
        (walk((5, 10.3), stance="prone"), 8),
    ],
)
def test_moving_slowly_costs_two_dice_and_moving_faster_four(move, dice):
    game = Scripted(ada(mob=7), bo())
    game.phase(MISS, Ada=shoot("Bo", **move))
    assert game.asked[0].count == dice


def test_the_action_comes_before_the_move():
    game = Scripted(ada(), bo())
    game.phase(MISS, Ada=shoot("Bo", **walk((5, 12))))
    (told,) = (told for told in game.log.entries() if isinstance(told.fact, Fired))
    assert (told.before["Ada"].at, game["Ada"].at) == ((5, 10), (5, 12))
    assert by_reason(told.fact.pool) == {"proficiency": 10, "Moving Slowly": -2}


def test_an_ally_never_blocks():
    game = Scripted(ada(), bo(), figure("Cyr", (8, 10)))
    game.phase(Ada=walk((11, 10)))
    assert game["Ada"].at == (11, 10)


@pytest.mark.parametrize("bo_adr", [10, 14], ids=["mover first", "blocker first"])
@pytest.mark.parametrize(
    ("start", "his_order", "ends"),
    [
        ((8, 10), {}, 7.2),
        ((8, 10), {"stance": "prone"}, 7.2),
        ((8, 14), run((8, 10)), 7.2),
        ((8, 14.1), run((8, 10)), 11),
        ((8, 12), walk((8, 10)), 11),
        ((8, 12), run((8, 10), stance="crouched"), 11),
        ((8, 10), run((8, 12)), 11),
        ((8, 10.8), {}, 11),
    ],
    ids=["still", "ducks", "half MOB", "further", "cautious", "crouched", "steps off", "brushed"],
)
def test_an_enemy_blocks_if_still_or_at_the_end_of_a_short_hasty_move(
    bo_adr, start, his_order, ends
):
    game = Scripted(ada(), bo(start, adr=bo_adr))
    game.phase(Ada=walk((11, 10)), Bo=his_order)
    assert game["Ada"].at == near((ends, 10))


def test_the_mover_stops_at_the_first_of_several_blockers_and_the_log_names_it():
    game = Scripted(ada(), bo((10, 10)), figure("Dov", (8, 10)))
    game.phase(Ada=walk((11, 10)))
    assert game["Ada"].at == near((7.2, 10))
    assert "Dov is in the way" in game.text()


def test_a_figure_in_base_contact_can_walk_away_but_not_through():
    game = Scripted(ada(), bo((5.8, 10)))
    game.phase(Ada=walk((9, 10)))
    assert game["Ada"].at == near((5, 10))
    game.phase(Ada=walk((2, 10)))
    assert game["Ada"].at == (2, 10)


def test_the_fallen_block_nothing_and_can_be_stood_on():
    game = Scripted(ada(), bo((8, 10)), figure("Dov", (30, 30)))
    game.phase(*hit(3, HEAD), Ada=shoot("Bo", **walk((8, 10))))
    assert game["Ada"].at == game["Bo"].at


def test_of_two_who_want_one_spot_the_quicker_has_it_and_the_other_lands_short():
    game = Scripted(ada(), bo())
    game.phase(Ada=walk((10, 10)), Bo=walk((10, 10)))
    assert (game["Ada"].at, game["Bo"].at) == ((10, 10), near((10.8, 10)))


def test_two_hasty_enemies_who_want_one_spot_do_not_overlap():
    game = Scripted(ada((8, 10)), bo((12, 10)))
    game.phase(Ada=run((10, 10)), Bo=run((10, 10)))
    assert math.dist(game["Ada"].at, game["Bo"].at) == near(0.8)


def test_a_mover_backs_along_its_path_past_a_whole_queue():
    game = Scripted(ada(), bo(), figure("Cyr", (10, 10)), figure("Eve", (9, 10), adr=7))
    game.phase(Ada=walk((10, 10)))
    assert game["Ada"].at == near((8.2, 10))


def doorway(**door):
    """A wall down x = 8, with a door in it from y = 9 to 11. The door is wall 0."""
    return [wall((8, 9), (8, 11), door=True, **door), wall((8, 0), (8, 9)), wall((8, 11), (8, 40))]


def is_open(game):
    return game.state.terrain.walls[0].open


def test_a_base_must_clear_a_wall():
    game = Scripted(ada(), bo(), walls=[wall((8, 10.4), (8, 20))])
    assert allows(game, "Ada", **walk((11, 10)))
    assert "blocks the path" in refusal(game, "Ada", **walk((10, 10.1)))


def test_a_shut_door_on_the_path_is_opened_for_a_yard():
    game = Scripted(ada(mob=6), bo(), walls=doorway())
    assert "doors and climbs" in refusal(game, "Ada", **walk((10.1, 10)))
    game.phase(Ada=walk((10, 10)))
    assert (game["Ada"].at, is_open(game)) == ((10, 10), True)


def test_an_open_door_costs_nothing():
    assert allows(Scripted(ada(mob=6), bo(), walls=doorway(open=True)), "Ada", **walk((11, 10)))


def test_a_door_is_worked_from_within_a_yard():
    game = Scripted(ada((6.9, 10)), bo(), walls=doorway())
    assert "no door" in refusal(game, "Ada", door=[8, 10])
    game.phase(Ada=walk((7, 10), door=[8, 10]))
    assert is_open(game)
    game.phase(Ada={"door": [8, 10]})
    assert not is_open(game)


def test_opening_a_door_and_shutting_it_behind_costs_two_yards():
    game = Scripted(ada(mob=7), bo(), walls=doorway())
    assert not allows(game, "Ada", **walk((10.1, 10), door=[8, 10]))
    game.phase(Ada=walk((10, 10), door=[8, 10]))
    assert (game["Ada"].at, is_open(game)) == ((10, 10), False)


def test_a_door_shut_in_the_meantime_stops_the_mover():
    game = Scripted(ada(adr=9), bo((9, 10.9)), walls=doorway(open=True))
    game.phase(Bo={"door": [8, 10]}, Ada=walk((11, 10)))
    assert (game["Ada"].at, is_open(game)) == (near((7.6, 10)), False)


def test_a_door_shut_behind_a_paused_mover_stops_it_on_the_way_back():
    sniper = figure("Dov", (20, 10), adr=9, weapon="pistol")
    cast = ada((10.5, 9.6), mob=12), bo((8.9, 12), adr=11), sniper
    game = Scripted(*cast, walls=doorway(open=True))
    game.phase(Dov=walk((17, 9.6)), Bo=walk((8.9, 11.3)))
    there_and_back = walk((6, 9.6), (10.5, 9.6))
    game.phase(MISS, Dov=shoot("Ada"), Ada=there_and_back, Bo={"door": [8, 10]})
    assert (game["Ada"].at, is_open(game)) == (near((7.6, 9.6)), False)


def test_a_door_opened_in_the_meantime_is_walked_through():
    game = Scripted(ada(adr=9), bo((9, 10.9)), walls=doorway())
    game.phase(Bo={"door": [8, 10]}, Ada=walk((10, 10)))
    assert (game["Ada"].at, is_open(game)) == ((10, 10), True)


def test_a_door_cannot_be_shut_on_a_figure_in_the_doorway():
    game = Scripted(ada((7, 10)), bo((8, 10)), walls=doorway(open=True))
    game.phase(Ada={"door": [8, 10]})
    assert is_open(game)
    assert "Bo is in the doorway" in game.text()


def test_a_mover_crowded_back_from_beyond_a_door_lands_in_the_doorway():
    game = Scripted(ada(), bo(), figure("Cyr", (9, 10)), walls=doorway())
    game.phase(Ada=walk((9, 10)))
    assert (game["Ada"].at, is_open(game)) == (near((8.2, 10)), True)


def test_a_mover_blocked_before_a_door_leaves_it_shut():
    game = Scripted(ada(), bo((7, 10)), walls=doorway())
    game.phase(Ada=walk((10, 10)))
    assert (game["Ada"].at, is_open(game)) == (near((6.2, 10)), False)


def test_undo_shuts_the_door_again():
    game = Scripted(ada(), bo(), walls=doorway())
    with game.together():
        game.phase(Ada=walk((10, 10)))
    game.journal.undo()
    assert (game["Ada"].at, is_open(game)) == ((5, 10), False)


def fence(height):
    return [wall((8, 0), (8, 40), height=height)]


@pytest.mark.parametrize("height", ["low", "half"])
def test_a_climb_costs_two_more_yards(height):
    game = Scripted(ada(mob=6), bo(), walls=fence(height))
    assert not allows(game, "Ada", **walk((9.1, 10)))
    game.phase(Ada=walk((9, 10)))
    assert game["Ada"].at == (9, 10)


def test_a_wall_over_half_height_cannot_be_climbed():
    assert "blocks" in refusal(Scripted(ada(), bo(), walls=fence(1.21)), "Ada", **walk((9, 10)))


def test_the_prone_cannot_climb():
    far_crawl = {"movement": {"crawl_feet": 30}}
    game = Scripted(ada(stance="prone"), bo(), walls=fence("low"), rules=far_crawl)
    assert "blocks" in refusal(game, "Ada", **walk((9, 10)))


def test_a_climb_counts_towards_the_movement_penalty():
    game = Scripted(ada((7, 10), mob=6), bo(), walls=fence("low"))
    game.phase(MISS, Ada=shoot("Bo", **walk((9, 10))))
    assert game.asked[0].count == 6


def test_a_climber_with_no_room_beyond_the_wall_stays_on_the_near_side():
    game = Scripted(ada(), bo((8.9, 10)), walls=fence("half"))
    order(game, "Ada", **walk((9, 10)))
    game.resolve()
    assert game["Ada"].at == near((7.6, 10))
