import pytest

from tabletop.engine.dice import total
from tabletop.systems.ballad.rules.facts import Fired, Wounded, Zigzagged
from tests.support import Scripted, figure, run, shoot, walk, wall
from tests.systems.ballad.cast import (
    BELLY,
    HEAD,
    LEFT_ARM,
    LEFT_LEG,
    MISS,
    ada,
    aim,
    allows,
    bo,
    by_reason,
    half_wall,
    hit,
    order,
    refusal,
)


def last_shot(game):
    return game.facts(Fired)[-1]


def rs(game):
    return total(last_shot(game).required)


def aim_dice(game):
    return by_reason(last_shot(game).pool).get("aim", 0)


# Declaring


def test_a_target_that_moves_first_is_shot_on_the_declared_terms():
    game = Scripted(ada(), bo(adr=14), walls=[half_wall()])
    game.phase(*hit(1, LEFT_LEG), Ada=shoot("Bo"), Bo=walk((15, 16)))
    assert (last_shot(game).shot.cover.grade, game["Bo"].wounds) == ("half", ())


def test_a_shooter_cannot_declare_from_where_it_is_going():
    game = Scripted(ada(), bo(), walls=[wall((10, 0), (10, 11))])
    assert "cannot see" in refusal(game, "Ada", **shoot("Bo", **walk((5, 16))))


def test_a_door_shut_after_the_declaration_does_not_stop_the_shot():
    door = wall((14, 9), (14, 11), door=True, open=True)
    game = Scripted(ada(), bo(adr=14), walls=[door])
    game.phase(*hit(1, BELLY), Ada=shoot("Bo"), Bo={"door": [14, 10]})
    assert len(game["Bo"].wounds) == 1


def test_a_figure_that_steps_in_afterwards_is_shot_through():
    game = Scripted(ada(), bo(), figure("Dov", (12, 12), adr=14))
    game.phase(*hit(1, BELLY), Ada=shoot("Bo"), Dov=walk((12, 10)))
    assert [fact.who for fact in game.facts(Wounded)] == ["Bo"]


@pytest.mark.parametrize("bo_adr", [10, 14])
def test_ducking_saves_nobody(bo_adr):
    game = Scripted(ada(), bo(adr=bo_adr), walls=[half_wall()])
    game.phase(*hit(1, HEAD), Ada=shoot("Bo"), Bo={"stance": "crouched"})
    assert (len(game["Bo"].wounds), game["Bo"].stance) == (1, "crouched")


@pytest.mark.parametrize(
    ("his_order", "seen"),
    [
        ({}, False),
        ({"stance": "standing"}, True),
        ({"end_stance": "standing"}, True),
        (walk((15, 10.5)), True),
    ],
)
def test_standing_up_or_creeping_behind_a_half_wall_exposes_at_once(his_order, seen):
    game = Scripted(ada(), bo(stance="crouched"), walls=[half_wall()])
    order(game, "Bo", **his_order)
    assert allows(game, "Ada", **shoot("Bo")) == seen


def test_a_crawler_who_will_rise_to_a_crouch_is_as_tall_as_any_crouched_mover():
    game = Scripted(ada(), bo(stance="prone"), walls=[half_wall()])
    order(game, "Bo", **walk((15, 10.3), end_stance="crouched"))
    assert allows(game, "Ada", **shoot("Bo"))


def test_the_shooter_looks_from_its_declared_stance():
    game = Scripted(ada(), bo(stance="crouched"), walls=[half_wall()])
    assert not allows(game, "Bo", **shoot("Ada"))
    assert allows(game, "Bo", **shoot("Ada", stance="standing"))


def test_a_wound_taken_before_its_turn_reduces_the_shooters_pool():
    game = Scripted(ada(), bo())
    game.phase(*hit(2, BELLY), MISS, Ada=shoot("Bo"), Bo=shoot("Ada"))
    assert by_reason(last_shot(game).pool) == {"proficiency": 10, "stun": -3, "pain": -3}


def test_a_shooter_who_is_down_does_not_fire():
    game = Scripted(ada(), bo())
    game.phase(*hit(3, HEAD), Ada=shoot("Bo"), Bo=shoot("Ada"))
    assert [fact.shot.shooter for fact in game.facts(Fired)] == ["Ada"]


def test_a_shot_at_a_target_already_out_is_held_and_spends_nothing():
    game = Scripted(ada(), bo(), figure("Cyr", (5, 15)))
    game.phase(*hit(3, HEAD), Ada=shoot("Bo"), Cyr=shoot("Bo"))
    assert (game["Cyr"].ammo, game["Cyr"].acted) == (8, 0)
    assert "Cyr holds fire" in game.text()


# The roll


@pytest.mark.parametrize(("yards", "needed"), [(9.99, 4), (10, 5), (19.99, 5), (20, 6), (45, 8)])
def test_each_whole_range_band_adds_one_to_rs(yards, needed):
    game = Scripted(ada(weapon="pistol"), bo((5 + yards, 10)))
    game.phase(MISS, Ada=shoot("Bo"))
    assert rs(game) == needed


def test_the_pool_is_rolled_at_the_weapons_tn():
    game = Scripted(ada(weapon="shotgun", proficiency=9), bo())
    game.phase(MISS, Ada=shoot("Bo"))
    assert (game.asked[0].count, game.asked[0].tn) == (9, 5)


@pytest.mark.parametrize(("rolls", "hits"), [((3,), False), ((4, BELLY), True)])
def test_successes_equal_to_rs_hit(rolls, hits):
    game = Scripted(ada(), bo())
    game.phase(*rolls, Ada=shoot("Bo"))
    assert last_shot(game).hits == hits


@pytest.mark.parametrize("proficiency", [1, 2])
def test_a_pool_of_nothing_misses_without_a_roll_even_against_no_rs(proficiency):
    game = Scripted(ada(proficiency=proficiency), bo(), rules={"shooting": {"base_rs": 0}})
    game.phase(Ada=shoot("Bo", **walk((5, 11))))
    assert (last_shot(game).hits, game["Ada"].ammo) == (False, 7)


def test_the_numbers_of_a_shot_can_be_overridden():
    rules = {"shooting": {"base_rs": 2, "band_rs": 3}, "weapons": {"pistol": {"tn": 8, "band": 5}}}
    game = Scripted(ada(weapon="pistol"), bo(), rules=rules)
    game.phase(MISS, Ada=shoot("Bo"))
    assert (game.asked[0].tn, rs(game)) == (8, 8)


# Moving Target


@pytest.mark.parametrize("bo_adr", [10, 14], ids=["shooter first", "mover first"])
@pytest.mark.parametrize(
    ("move", "bonus"),
    [
        (run((15, 15)), 1),
        (run((15, 15), stance="sprinting"), 2),
        (run((15, 14.01)), 1),
        (run((15, 14)), 0),
        (run((15, 15), (15, 13)), 0),
        (walk((15, 15)), 0),
        (run((9, 10)), 0),
        (run((21, 10)), 0),
    ],
    ids=["across", "sprint", "over half", "half", "doubles back", "cautious", "at", "away"],
)
def test_a_hasty_run_across_the_line_of_fire_adds_to_rs_without_a_roll(bo_adr, move, bonus):
    game = Scripted(ada(), bo(adr=bo_adr))
    game.phase(MISS, Ada=shoot("Bo"), Bo=move)
    assert rs(game) == 4 + bonus


@pytest.mark.parametrize(("lateral", "along", "bonus"), [(2, 1, 1), (2, 2, 0), (0, 1, 0)])
def test_a_mixed_run_must_win_a_contest_of_its_segments(lateral, along, bonus):
    game = Scripted(ada(), bo())
    game.phase(lateral, along, MISS, Ada=shoot("Bo"), Bo=run((18, 10), (18, 14)))
    assert [(dice.count, dice.tn) for dice in game.asked[:2]] == [(4, 7), (3, 7)]
    assert rs(game) == 4 + bonus


def test_the_contest_is_against_each_shooter_from_where_it_stands():
    game = Scripted(ada(), bo(), figure("Cyr", (15, 2)))
    game.phase(MISS, MISS, Ada=shoot("Bo"), Cyr=shoot("Bo"), Bo=run((15, 15)))
    assert [(z.shooter, z.bonus) for z in game.facts(Zigzagged)] == [("Ada", 1), ("Cyr", 0)]


@pytest.mark.parametrize("bo_adr", [10, 14])
def test_a_run_is_counted_only_as_far_as_a_known_blocker(bo_adr):
    game = Scripted(ada(), bo(adr=bo_adr), figure("Cyr", (15, 14)))
    game.phase(MISS, Ada=shoot("Bo"), Bo=run((15, 18)))
    assert rs(game) == 4


def test_a_runner_who_has_been_lamed_is_no_moving_target_for_the_next_shooter():
    game = Scripted(ada(), bo(), figure("Cyr", (5, 11), weapon="carbine"))
    game.phase(9, LEFT_LEG, MISS, Ada=shoot("Bo"), Cyr=shoot("Bo"), Bo=run((15, 15)))
    assert [total(fired.required) for fired in game.facts(Fired)] == [5, 4]


# Aiming


@pytest.mark.parametrize(
    ("weapon", "proficiency", "bonuses"),
    [
        ("carbine", 7, [2, 4, 6, 6]),
        ("carbine", 3, [2, 4, 6, 6]),
        ("pistol", 4, [2, 4, 4, 4]),
        ("pistol", 3, [2, 4, 5, 5]),
        ("pistol", 1, [2, 4, 6, 6]),
    ],
)
def test_aim_gives_two_dice_a_phase_up_to_its_limit(weapon, proficiency, bonuses):
    for phases, bonus in enumerate(bonuses, 1):
        game = Scripted(ada(weapon=weapon, proficiency=proficiency), bo())
        for _ in range(phases):
            game.phase(Ada=aim("Bo"))
        game.phase(MISS, Ada=shoot("Bo"))
        assert game.asked[0].count == proficiency + bonus


@pytest.mark.parametrize(
    ("rolls", "orders", "left"),
    [
        ((), {}, 0),
        ((), {"Ada": aim("Bo", stance="crouched")}, 4),
        ((), {"Ada": aim("Bo"), "Bo": walk((15, 13))}, 4),
        (hit(0, BELLY), {"Ada": aim("Bo"), "Bo": shoot("Ada")}, 4),
        (hit(1, LEFT_ARM), {"Ada": aim("Bo"), "Bo": shoot("Ada")}, 0),
        ((), {"Ada": walk((5, 10.1))}, 0),
        ((), {"Ada": aim("Bo", **walk((5, 10.1)))}, 0),
        ((), {"Ada": {"action": "reload"}}, 0),
        ((MISS,), {"Ada": shoot("Bo")}, 0),
        ((), {"Ada": aim("Dov")}, 0),
    ],
    ids=[
        *("holds", "crouches", "target moves", "unhurt"),
        *("wounded", "moves", "aims and moves", "reloads", "fires", "new target"),
    ],
)
def test_an_aim_is_kept_until_a_move_a_wound_another_action_or_a_new_target(rolls, orders, left):
    game = Scripted(ada(ammo=5), bo(), figure("Dov", (15, 20)))
    game.phase(Ada=aim("Bo"))
    game.phase(*rolls, **orders)
    game.phase(MISS, Ada=shoot("Bo"))
    assert aim_dice(game) == left


@pytest.mark.parametrize("shot", [shoot("Dov"), shoot("Bo", **walk((5, 11)))])
def test_a_shot_at_someone_else_or_with_a_move_gets_no_aim(shot):
    game = Scripted(ada(), bo(), figure("Dov", (15, 20)))
    game.phase(Ada=aim("Bo"))
    game.phase(MISS, Ada=shot)
    assert aim_dice(game) == 0


def test_an_aim_outlasts_phases_in_which_the_figure_may_not_act():
    game = Scripted(ada(adr=2), bo(), options={"fixed_phases": True})
    game.play(2)
    game.phase(Ada=aim("Bo"))
    game.play(2)
    game.phase(MISS, Ada=shoot("Bo"))
    assert aim_dice(game) == 2


@pytest.mark.parametrize(("path", "kept"), [((15, 13), False), ((15, 17), True)])
def test_sight_of_the_target_is_judged_where_it_ends_the_phase(path, kept):
    game = Scripted(ada(), bo(), walls=[wall((14, 11), (14, 14))])
    game.phase(Ada=aim("Bo"), Bo=walk(path))
    assert (game["Ada"].aim is not None) == kept


def test_an_aim_is_lost_on_a_target_that_creeps_to_a_halt_behind_a_half_wall():
    game = Scripted(ada(), bo(stance="crouched"), walls=[half_wall()])
    game.phase(Ada=aim("Bo"), Bo=walk((15, 10.5)))
    assert game["Ada"].aim is None


# Walls


@pytest.mark.parametrize("face", range(1, 11))
def test_half_cover_stops_a_hit_on_the_five_most_hidden_locations(face):
    # The legs and groin are wholly hidden, the belly mostly, and the arms tie.
    game = Scripted(ada(), bo(), walls=[half_wall()])
    game.phase(*hit(1, face), Ada=shoot("Bo"))
    assert bool(game["Bo"].wounds) == (face not in (1, 2, 3, 4, 6))


def test_a_walls_armour_adds_to_the_targets_before_ap_comes_off():
    game = Scripted(ada(weapon="rifle"), bo(armour=2), walls=[half_wall(armour=4)])
    game.phase(5, LEFT_LEG, Ada=shoot("Bo"))
    assert game["Bo"].wounds[0].level == 8 + 1 - (2 + 4 - 3) - 4


def test_a_wall_of_armour_zero_hides_but_stops_nothing():
    game = Scripted(ada(), bo(), walls=[half_wall(armour=0)])
    game.phase(*hit(2, LEFT_LEG), Ada=shoot("Bo"))
    assert game["Bo"].wounds[0].level == 2


def test_a_solid_wall_behind_a_soft_one_still_stops_the_shot():
    walls = [half_wall(), wall((14.4, 8), (14.4, 12), height="half", armour=0)]
    game = Scripted(ada(), bo(), walls=walls)
    game.phase(*hit(2, LEFT_LEG), Ada=shoot("Bo"))
    assert not game.facts(Wounded)


@pytest.mark.parametrize(
    ("height", "more", "exposed"),
    [("half", 2, 5), ("three-quarters", 3, 3), ("eight-tenths", 4, 2)],
)
def test_an_option_makes_walls_add_to_rs_and_the_hit_fall_in_the_open(height, more, exposed):
    walls = [wall((14.5, 8), (14.5, 12), height=height)]
    game = Scripted(ada(), bo(), walls=walls, options={"cover_adds_rs": True})
    game.phase(4 + more + 1, exposed, Ada=shoot("Bo"))
    assert (rs(game), game.asked[1].sides) == (4 + more, exposed)
    assert [(wound.location, wound.level) for wound in game["Bo"].wounds] == [("head", 1)]
