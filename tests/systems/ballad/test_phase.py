import pytest

from tabletop.engine.dice import Throw
from tabletop.errors import Refused
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.facts import Declared, TurnBegan
from tabletop.systems.ballad.rules.limits import actions
from tests.support import Scripted, figure, run, scenario, shoot, walk, wall
from tests.systems.ballad.cast import MISS, ada, allows, bo, order, refusal


def phases_acted(game, count):
    """Ada shoots whenever she is allowed to."""
    acted = []
    for phase in range(1, count + 1):
        if allows(game, "Ada", **shoot("Bo")):
            acted.append(phase)
            game.phase(MISS, Ada=shoot("Bo"))
        else:
            game.phase()
    return acted


def test_a_round_has_three_phases_and_the_slowest_figure_may_move_in_each():
    game = Scripted(ada(adr=1), bo())
    for step in range(1, 5):
        game.phase(Ada=walk((5, 10 + step)))
        assert game["Ada"].at == (5, 10 + step)
    assert [(c.round, c.phase) for c in game.log.phases()] == [(1, 1), (1, 2), (1, 3), (2, 1)]


def test_the_slowest_declares_first_and_the_quickest_resolves_first():
    game = Scripted(ada(adr=5), bo(adr=9), figure("Cyr", (5, 20), adr=2))
    game.phase()
    assert [fact.plan.order.figure for fact in game.facts(Declared)] == ["Cyr", "Ada", "Bo"]
    assert [fact.who for fact in game.facts(TurnBegan)] == ["Bo", "Ada", "Cyr"]


def test_ties_roll_off_before_declaring_and_only_those_still_tied_roll_again():
    faces = {"Ada": [4, 7, 2], "Bo": [4, 7, 9], "Cyr": [5], "Dov": []}

    class Loaded(Match):
        def reply(self, question, run):
            return Throw(question, faces[question.who].pop(0))

    cast = ada(adr=8), bo(adr=8), figure("Cyr", (5, 20)), figure("Dov", (15, 20), adr=7)
    game = Loaded(scenario(*cast))
    game.begin_phase()
    assert game.state.turn_order == ("Cyr", "Bo", "Ada", "Dov")
    assert not any(faces.values())


def test_ties_roll_off_afresh_in_each_phase():
    game = Scripted(ada(adr=8), bo(adr=8))
    game.play(20)
    assert {c.after.turn_order for c in game.log.phases()} == {("Ada", "Bo"), ("Bo", "Ada")}


@pytest.mark.parametrize(
    ("adr", "phases"),
    [(1, [3, 4]), (2, [3, 4]), (3, [2, 3, 4, 5]), (7, [2, 3, 4, 5]), (8, [1, 2, 3, 4, 5, 6])],
)
def test_a_tier_has_set_phases_in_round_one_and_then_a_quota(adr, phases):
    assert phases_acted(Scripted(ada(adr=adr), bo()), 6) == phases


def test_the_quota_is_refilled_each_round():
    assert phases_acted(Scripted(ada(adr=2), bo()), 9) == [3, 4, 7]


def test_an_option_keeps_the_phases_of_round_one():
    game = Scripted(ada(adr=5), bo(), options={"fixed_phases": True})
    assert phases_acted(game, 6) == [2, 3, 5, 6]


def test_the_tiers_can_be_overridden():
    game = Scripted(ada(adr=5), bo(), rules={"tiers": {"average": {"phases": [1]}}})
    assert phases_acted(game, 6) == [1, 4]


def test_the_marker_counts_down_as_actions_are_spent():
    game = Scripted(ada(adr=5), bo())
    game.play(3)
    game.give(Ada=shoot("Bo"))
    assert actions(game.state, game["Ada"]) == (2, 2)
    game.resolve(MISS)
    assert actions(game.state, game["Ada"]) == (1, 2)


@pytest.mark.parametrize("phases_held", [2, 5])
def test_the_marker_shows_no_more_actions_than_there_are_phases_left(phases_held):
    game = Scripted(ada(), bo())
    game.play(phases_held)
    game.begin_phase()
    assert actions(game.state, game["Ada"]) == (1, 3)


def test_moving_and_changing_stance_spend_no_action():
    game = Scripted(ada(), bo())
    game.phase(Ada=walk((5, 12), end_stance="prone"))
    assert (game["Ada"].stance, game["Ada"].acted) == ("prone", 0)


def test_a_figure_changes_stance_before_or_after_its_move_but_not_both():
    game = Scripted(ada(stance="crouched"), bo())
    assert allows(game, "Ada", stance="standing")
    assert allows(game, "Ada", stance="crouched", end_stance="prone")
    assert "once a phase" in refusal(game, "Ada", stance="standing", end_stance="crouched")
    assert "once a phase" in refusal(game, "Ada", stance="sprinting", end_stance="prone")


def test_a_refusal_gives_every_reason():
    game = Scripted(ada(adr=2, ammo=0), bo(), walls=[wall((10, 0), (10, 40))])
    bad = shoot("Bo", **run((30, 10), (30, 50)), stance="sprinting", end_stance="prone")
    reasons = refusal(game, "Ada", **bad).splitlines()
    expected = ["leaves the map", "may go 12", "blocks", "sprint", "phase 3", "empty", "cannot see"]
    assert len(reasons) == len(expected)
    assert all(any(words in reason for reason in reasons) for words in expected)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"action": "shoot"}, "Choose a target"),
        ({"action": "aim", "target": "Nobody"}, "Choose a target"),
        ({"target": "Bo"}, "no Action"),
        (shoot("Cyr"), "same side"),
        (shoot("Ada"), "same side"),
    ],
)
def test_a_shot_needs_an_enemy_for_a_target_and_a_target_needs_a_shot(fields, words):
    game = Scripted(ada(), bo(), figure("Cyr", (5, 20)))
    assert words in refusal(game, "Ada", **fields)


@pytest.mark.parametrize(
    "declare",
    [
        lambda game: game.declare(BalladOrder(figure="Bo", action="surrender")),
        lambda game: game.declare_unattended("Bo"),
    ],
)
def test_an_order_out_of_turn_is_refused_and_replaces_nothing(declare):
    game = Scripted(ada(), bo())
    order(game, "Bo", **shoot("Ada"))
    before = game.state
    with pytest.raises(Refused, match="Ada declares next"):
        declare(game)
    assert game.state == before


def test_attributes_give_adr_and_mob_rounded_down():
    sheet = {"name": "Ada", "side": "Crew", "at": [5, 5], "agi": 5, "wit": 4, "str": 6, "end": 4}
    stats = Scripted(sheet, bo())["Ada"].stats
    assert (stats.adr, stats.mob) == (4, 7)


def test_a_bare_figure_has_the_usual_numbers():
    s = Scripted({"name": "Ada", "side": "Crew", "at": [5, 5]}, bo())["Ada"].stats
    assert (s.adr, s.mob, s.proficiency, s.gun_name, s.armour) == (4, 6, 7, "pistol", {})
    assert (s.tou, s.grit, s.end, s.health, s.per) == (4, 2, 4, 4, 4)
