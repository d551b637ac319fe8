"""What the tactician is said to do, each on a small scene."""

import math

import numpy as np
import pytest
import shapely

from tabletop.board.knowledge import REFEREE
from tabletop.systems.ballad.rules.melee.facts import Manoeuvred
from tabletop.systems.ballad.tactics.tactician.volleys import volleys
from tests.support import shoot, wall
from tests.systems.ballad.test_tactician import (
    ada,
    answer,
    bo,
    first_plan,
    game,
    plans,
    text,
)


def friend(name, at, **more):
    return ada(at, **more) | {"name": name}


def enemy(name, at, **more):
    return bo(at, **more) | {"name": name}


def crate(x, y):
    return wall((x, y - 1.5), (x + 1, y - 1.5), (x + 1, y + 1.5), (x, y + 1.5), closed=True)


def test_it_goes_from_cover_to_cover_and_not_straight_across_the_open():
    crates = [crate(14, 25), crate(24, 26), crate(34, 25)]
    figures = (
        ada((4, 20), weapon="pistol", proficiency=6),
        bo((50, 20), weapon="rifle", proficiency=6, mob=0),
    )
    match = game(*figures, walls=crates, seed=2)
    match.play(3, auto=True)
    stops = [plan.path.end for plan in plans(match, "Ada")]
    cover = shapely.MultiPolygon([shapely.Polygon(each["points"]) for each in crates])
    assert all(cover.distance(shapely.Point(stop)) < 1.5 for stop in stops)
    assert stops[-1][0] > 20


def test_a_quick_figure_waits_for_its_slow_friends():
    squad = ada((3, 10), mob=12), friend("Cyr", (3, 8), mob=4), friend("Eve", (3, 12), mob=4)
    screen = wall((70, 0), (70, 14))
    match = game(*squad, bo((78, 3)), walls=[screen], size=(80, 20))
    for _ in range(5):
        match.play(1, auto=True)
        places = [match.state[name].at for name in ("Ada", "Cyr", "Eve")]
        assert max(math.dist(places[0], at) for at in places) < 18
    assert min(x for x, _ in places) > 15


def test_it_watches_the_corner_by_which_an_unseen_enemy_would_come():
    goal = [{"goal": "last", "side": "Crew", "rounds": 5}]
    match = game(ada((7, 6)), bo((40, 10)), walls=[wall((10, 0), (10, 15))], objective=goal)
    match.play(2, auto=True)
    plan = plans(match, "Ada")[-1]
    (x, y), turn = plan.path.end, plan.facing
    assert plan.order.action == "covering fire"
    assert abs((math.degrees(math.atan2(15 - y, 10 - x)) - turn + 180) % 360 - 180) < 45


def test_it_joins_a_friends_poor_shot_and_leaves_alone_the_target_of_a_sure_one():
    others = bo((20, 14), adr=1), enemy("Dov", (20, 26), adr=1)
    for skill, wanted in ((4, "Dov"), (14, "Bo")):
        figures = ada((5, 20), adr=9), friend("Cyr", (5, 30), proficiency=skill), *others
        assert answer(*figures, Cyr=shoot("Dov")).target == wanted


def test_it_takes_the_target_that_a_friend_who_has_yet_to_declare_cannot():
    ours, nobody_fires = np.array([[0.7, 0.9], [0.6, 0.0]]), np.zeros((2, 2))
    assert (ours[:, 0] * volleys(ours, nobody_fires, np.ones(2)).worth).argmax() == 1
    figures = ada((5, 20)), friend("Cyr", (16, 34), adr=9, proficiency=14)
    others = bo((20, 14), adr=1), enemy("Dov", (20, 22), adr=1)
    screen = wall((17, 17), (23, 17))
    assert first_plan(*figures, *others, walls=[screen]).order.target == "Bo"


def test_it_expects_an_enemy_to_pick_its_easiest_target_and_fires_at_that_enemy_first():
    found = volleys(np.array([[0.5, 0], [0.5, 0]]), np.array([[0.0, 0.0], [0.2, 0.8]]), np.ones(2))
    assert found.worth[1] > found.worth[0]
    assert found.reply[0] == 0 < found.reply[1] < 0.2 / 2


def test_it_climbs_to_see_over_an_enemys_wall():
    roof = {"points": [[8, 4], [14, 4], [14, 12], [8, 12]], "height": 4}
    stairs = {"points": [[4, 11], [8.5, 11]]}
    figures = ada((3, 13), mob=8), bo((26, 13), adr=1, mob=0)
    parapet = wall((23, 0), (23, 16), height="three-quarters")
    match = game(*figures, walls=[parapet], size=(30, 16), platform=[roof], stairs=[stairs])
    match.play(1, auto=True)
    assert match.state.elevation(match.state["Ada"]) == 4
    assert "Ada’s reason: it will have a better shot at Bo from up there." in text(match, REFEREE)


def test_it_steps_out_of_the_lamplight_to_fight():
    lamps = [{"at": [10, 20], "radius": 2}, {"at": [30, 20], "radius": 2}]
    match = game(
        ada((10, 20), adr=5),
        bo((30, 20), adr=4),
        light=lamps,
        map={"size": [40, 30], "light": "black"},
    )
    match.play(1, auto=True)
    assert match.state.light_at(match.state["Ada"]) == "black"


def test_it_fires_a_burst_at_enemies_who_are_bunched():
    others = bo((17, 20), adr=1), enemy("Dov", (17, 21), adr=1), enemy("Fay", (17, 19), adr=1)
    order = first_plan(ada((5, 20), weapon="submachine gun", proficiency=10), *others).order
    assert order.action == "suppressive fire"


def test_it_gives_up_a_good_shot_to_get_clear_of_a_grenade():
    grenade = {"action": "throw", "item": "grenade", "at": (5, 20)}
    figures = ada((5, 20), adr=9, proficiency=14), bo((15, 20), adr=8, kit=["grenade"])
    assert math.dist(answer(*figures, Bo=grenade).path[-1], (5, 20)) > 4


def test_with_a_pistol_it_charges_an_enemy_whose_cover_spoils_its_shot():
    figures = ada((10, 20), weapon="pistol", mob=8), bo((20, 20), adr=2)
    sandbags = wall((19, 18), (19, 21), height="eight-tenths")
    assert first_plan(*figures, walls=[sandbags]).order.action == "charge"
    assert first_plan(ada((10, 20), mob=8), figures[1], walls=[sandbags]).order.action != "charge"


def first_manoeuvres(ours, theirs):
    figures = ada((10, 20), engaged=["Bo"], **ours), bo((11, 20), doctrine="rush", **theirs)
    match = game(*figures)
    match.play(1, auto=True)
    facts = (entry.fact for entry in match.log.entries())
    made = next(fact for fact in facts if isinstance(fact, Manoeuvred) and fact.who == "Ada")
    return made.duels["Ada"].declared


def test_in_melee_it_strikes_where_there_is_no_armour():
    plate = dict.fromkeys(("head", "neck", "torso", "arms"), "plate")
    [blow] = first_manoeuvres({"melee_weapon": "arming sword"}, {"armour": plate}).attacks
    assert "leg" in blow.zone


def test_pistol_to_pistol_it_spends_its_spare_dice_on_being_first():
    wanted = first_manoeuvres({"weapon": "pistol", "adr": 5}, {"weapon": "pistol"})
    assert [blow.kind for blow in wanted.attacks] == ["melee shoot"]
    assert wanted.speed > 0


def test_with_a_long_gun_it_slips_away_from_a_pistol():
    wanted = first_manoeuvres({}, {"weapon": "pistol"})
    assert wanted.step_out and [move.kind for move in wanted.moves] == ["full evasion"]


@pytest.mark.parametrize("sheet", [{}, {"weapon": "none"}])
def test_its_paths_through_a_maze_have_at_most_three_turns_and_no_coils(sheet):
    baffles = [wall((x, 0), (x, 3)) if x % 4 else wall((x, 2), (x, 5)) for x in range(4, 20, 2)]
    match = game(ada((2, 1), mob=10, **sheet), bo((22, 1), adr=1), walls=baffles, size=(24, 5))
    match.play(10, auto=True)
    paths = [plan.path for plan in plans(match, "Ada") if plan.moves]
    assert match.state["Ada"].at[0] > 8
    assert all(len(path.points) <= 5 and path.shape.is_simple for path in paths)
