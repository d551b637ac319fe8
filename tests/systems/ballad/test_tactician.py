"""The doctrine that searches. Its strength is measured in tests/benchmarks/strength.py."""

import math
from dataclasses import replace

import pytest

from tabletop.board.facts import Lapsed
from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.errors import BadInput
from tabletop.files.opening import open_match
from tabletop.files.saves import store
from tabletop.geometry.sight.cover import Bystander, Cover
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.facts import Declared
from tabletop.systems.ballad.rules.forecast import forecast, supposing, worth_of_reacting
from tabletop.systems.ballad.rules.orders import draw_up
from tests.support import Scripted, figure, run, scenario, shoot, wall

CREW = [{"name": "Crew", "doctrine": "tactician"}]
HOUSE = wall((10, 5), (14, 5), (14, 20), (10, 20), closed=True)
ZONE = [[26, 16], [34, 16], [34, 24], [26, 24]]


def ada(at, **more):
    return figure("Ada", at, **{"proficiency": 9, "weapon": "carbine"} | more)


def bo(at, **more):
    return figure("Bo", at, **{"adr": 5, "proficiency": 9, "weapon": "carbine"} | more)


def game(*figures, seed=1, **more):
    wardens = {"name": "Wardens", "doctrine": "hold"}
    sides = [*CREW, wardens, *more.pop("side", [])]
    return Match(scenario(*figures, side=sides, **more), seed)


def plans(match, name):
    facts = (entry.fact for entry in match.log.entries())
    return [f.plan for f in facts if isinstance(f, Declared) and f.plan.order.figure == name]


def first_plan(*figures, **more):
    match = game(*figures, **more)
    match.play(1, auto=True)
    return plans(match, "Ada")[0]


def text(match, viewer):
    return [entry.line.text for entry in match.log_for(viewer).entries() if entry.line]


def test_it_shoots_an_enemy_in_the_open_and_tells_only_its_side_and_the_referee_why():
    match = game(ada((5, 20)), bo((20, 20)))
    match.play(1, auto=True)
    order = plans(match, "Ada")[0].order
    assert (order.action, order.target) == ("shoot", "Bo")
    reason = "Ada’s reason: Bo is its best target."
    assert reason in text(match, REFEREE)
    assert not any("reason" in line for line in text(match, Viewer("Wardens")))
    assert set(match.known_to(Viewer("Crew")).hunches) == {"Crew"}
    assert not match.known_to(Viewer("Wardens")).hunches


def test_an_unseen_enemy_makes_no_difference_to_its_order():
    one, other = (first_plan(ada((7, 12)), bo(at), walls=[HOUSE]) for at in ((16, 12), (40, 10)))
    assert one.order == other.order


def test_it_fights_from_a_corner_where_it_has_cover_and_the_enemy_has_none():
    match = game(ada((9, 18)), bo((30, 22), adr=2), figure("Cyr", (2, 38), adr=1), walls=[HOUSE])
    match.play(1, auto=True)
    position, me = match.state, match.state["Ada"]
    enemy = position.body((30, 22), "standing")
    assert plans(match, "Ada")[0].order.mode == "cautious"
    assert position.sight(me, enemy).look.grade == "none"
    assert position.sight(enemy, me).look.grade in ("eight-tenths", "full")


@pytest.mark.parametrize("between", [{"side": "Crew"}, {"side": "Wardens", "captive": True}])
def test_it_does_not_fire_through_a_friend_or_a_captive(between):
    other = figure("Cyr", (12, 20), adr=1, mob=0, **between)
    assert first_plan(ada((5, 20)), other, bo((20, 20))).order.action != "shoot"


def test_it_spares_allies_and_neutrals_who_are_nearer_than_the_enemy():
    others = figure("Ivy", (8, 26), side="Guild"), figure("Ned", (8, 14), side="Folk")
    sides = [{"name": "Guild", "allies": ["Crew"]}, {"name": "Folk", "neutral": True}]
    assert first_plan(ada((5, 20), adr=9), bo((25, 20)), *others, side=sides).order.target == "Bo"


def test_it_prefers_the_enemy_that_it_must_defeat():
    goal = [{"goal": "defeat", "side": "Crew", "figure": "Dov"}]
    enemies = bo((15, 20)), figure("Dov", (22, 30), adr=2)
    assert first_plan(ada((5, 20)), *enemies, objective=goal).order.target == "Dov"


def answer(*figures, **declared):
    """Ada's order, once the others have declared."""
    match = Scripted(*figures)
    while (name := match.declarer) != "Ada":
        match.declare(replace(match.system.order(figure=name), **declared.get(name, {})))
    return match.system.tactics.doctrine(match.state, "Ada", "tactician")


def test_it_shoots_first_at_whichever_enemy_has_declared_a_shot():
    figures = ada((5, 20), adr=9), bo((20, 14), adr=8), bo((20, 26), adr=8) | {"name": "Dov"}
    for name in ("Bo", "Dov"):
        assert answer(*figures, **{name: shoot("Ada")}).target == name


def test_it_does_not_aim_at_an_enemy_who_is_running():
    figures = ada((5, 20), adr=9, proficiency=5), bo((25, 20))
    assert answer(*figures).action == "aim"
    assert answer(*figures, Bo=run() | {"path": ((25, 25),)}).action != "aim"


def test_it_finds_and_attacks_an_enemy_that_only_waits_by_plain_paths():
    match = game(ada((5, 12)), bo((50, 12), proficiency=1), walls=[HOUSE])
    match.play(20, auto=True)
    assert match.state.ending.winner == "Crew"
    assert all(len(plan.path.points) <= 3 for plan in plans(match, "Ada"))
    assert not any(isinstance(entry.fact, Lapsed) for entry in match.log.entries())


@pytest.mark.parametrize("goal", ["reach", "hold"])
def test_it_wins_by_a_zone(goal):
    cell = wall((54, 0), (54, 6), (60, 6))
    objective = [{"goal": goal, "side": "Crew", "points": ZONE}]
    match = game(ada((5, 12)), bo((58, 2)), walls=[HOUSE, cell], objective=objective)
    match.play(12, auto=True)
    assert match.state.ending.winner == "Crew"


def test_it_frees_a_captive_and_sees_it_home():
    cell, envoy = wall((54, 0), (54, 6), (60, 6)), figure("Envoy", (20, 12), captive=True)
    goal = [{"goal": "rescue", "side": "Crew", "figure": "Envoy", "points": ZONE}]
    match = game(ada((5, 12)), envoy, bo((58, 2)), walls=[HOUSE, cell], objective=goal)
    match.play(15, auto=True)
    assert match.state.ending.reason == "Crew made the rescue."


def test_a_saved_game_goes_on_as_it_would_have(tmp_path):
    match = game(ada((5, 12)), bo((50, 12)), walls=[HOUSE])
    match.play(3, auto=True)
    store.save(match, tmp_path / "game.tabletop")
    again = open_match(tmp_path / "game.tabletop")
    for each in (match, again):
        each.play(3, auto=True)
    assert again.state.hunches["Crew"].searched
    assert text(again, REFEREE) == text(match, REFEREE)


@pytest.mark.parametrize(
    ("whose", "sheet", "more"),
    [
        ("side Crew", {}, {"side": CREW}),
        ("figure Ada", {"doctrine": "tactician"}, {}),
        (
            "event 1",
            {},
            {
                "event": [
                    {"when": {"round": 2}, "then": [{"side": "Crew", "doctrine": "tactician"}]}
                ]
            },
        ),
    ],
)
def test_another_system_refuses_it(whose, sheet, more):
    with pytest.raises(BadInput, match=f"{whose}: only Ballad has the “tactician” doctrine"):
        scenario({"name": "Ada", "side": "Crew", "at": [2, 2]} | sheet, system="step", **more)


SANDBAGS = [wall((19, 15), (19, 25), height="eight-tenths")]


def test_it_throws_a_grenade_at_enemies_who_are_bunched_behind_cover_unless_a_captive_is_by():
    figures = [ada((5, 20), adr=9, kit=["grenade"]), bo((20, 20)), figure("Dov", (20, 21), adr=2)]
    assert first_plan(*figures, walls=SANDBAGS).order.action == "throw"
    captive = figure("Envoy", (22, 23), captive=True)
    assert first_plan(*figures, captive, walls=SANDBAGS).order.action != "throw"


def test_it_runs_from_a_grenade_that_has_been_declared():
    grenade = {"action": "throw", "item": "grenade", "at": (5, 20)}
    order = answer(ada((5, 20), adr=9), bo((20, 20), adr=8, kit=["grenade"]), Bo=grenade)
    assert math.dist(order.path[-1], (5, 20)) > 4


def test_it_throws_smoke_when_it_is_outranged_in_the_open():
    sniper = bo((55, 20), weapon="rifle", proficiency=14)
    order = first_plan(ada((10, 20), weapon="pistol", kit=["smoke grenade"]), sniper).order
    assert (order.action, order.at) == ("throw", (14, 20))


@pytest.mark.parametrize(("stance", "height"), [("crouched", "half"), ("prone", "low")])
def test_it_finds_an_enemy_that_lies_low_behind_a_wall_and_never_moves(stance, height):
    hide = wall((25, 4), (24, 5), (24, 11), (25, 12), height=height)
    orders = [{"figure": "Bo", "phase": phase} for phase in range(1, 31)]
    figures = ada((3, 8)), bo((24.6, 8), stance=stance)
    match = game(*figures, walls=[hide], size=(30, 16), order=orders)
    match.play(30, auto=True)
    assert match.state.ending.winner == "Crew"


def test_it_finds_an_enemy_that_waits_behind_a_shut_door():
    room = [wall((24, 7), (24, 0)), wall((24, 9), (24, 16)), wall((24, 7), (24, 9), door=True)]
    match = game(ada((3, 8)), bo((28, 2), proficiency=1), walls=room, size=(30, 16))
    match.play(30, auto=True)
    assert match.state.ending.winner == "Crew"


@pytest.mark.parametrize(("doctrine", "fires"), [("tactician", False), ("hold", True)])
def test_it_lets_an_enemy_pass_whom_it_could_only_shoot_past_a_friend(doctrine, fires):
    figures = ada((5, 20), doctrine=doctrine), figure("Cyr", (6, 20)), bo((20, 20))
    position = Scripted(*figures).state
    plan = draw_up(position, BalladOrder(figure="Ada", action="shoot", target="Bo"))
    position = supposing(position.changed("Cyr", declared=replace(plan, shot=None)), plan)
    shot = replace(plan.shot, bystanders=(Bystander("Cyr", Cover(0.7, "half", (1, 2, 3, 4, 5))),))
    chances = forecast(position, shot)
    assert chances.struck("Cyr") > 0.3
    assert (worth_of_reacting(position, chances) >= 0.1) == fires
