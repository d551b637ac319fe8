"""What users stored in format 1 must open, whole, for good. These fixtures are never remade."""

import pytest

from tabletop.engine.dice import Throw
from tabletop.files.opening import open_match
from tests.support import FIXTURES

FOLDER = FIXTURES / "format-1"


@pytest.mark.parametrize("name", ["scenario.toml", "mid-phase.tabletop", "mid-exchange.tabletop"])
def test_each_holds_the_whole_scenario_and_plays_on(name):
    match = open_match(FOLDER / name, seed=1)
    scenario, opening = match.scenario, match.journal.states[0]
    assert [wall.kind for wall in scenario.map.walls] == ["wall", "solid", "door", "window"]
    assert (scenario.map.ground[0].tn, scenario.objectives[0].rounds) == (6, 5)
    assert scenario.colours == {"Wardens": "#7d4fc2"}
    assert scenario.rules.options.any_miss_strays
    assert (opening["Ada"].gun.damage, opening["Bo"].gun.tn) == (6, 5)
    assert opening["Bo"].stats.armour["belly"].pierce == 4
    assert (opening["Dov"].stats.adr, opening["Dov"].stats.mob) == (5, 7)
    assert (len(scenario.orders), opening.foes(opening["Cyr"])) == (3, ["Dov"])
    assert not match.misfits()
    match.play(phases=2)
    assert match.state.phase == 2


def test_the_mid_phase_save_waits_for_a_location_with_its_mover_paused():
    match = open_match(FOLDER / "mid-phase.tabletop")
    assert match.position["Bo"].at == pytest.approx((22.195, 7.415), abs=0.02)
    assert (match.question.who, match.question.count, match.position["Ada"].ammo) == ("Ada", 1, 9)
    match.answer(Throw(match.question, 8))
    # Called low, an 8 is the groin.
    assert match.state["Bo"].wounds[0].location == "groin"
    while match.journal.can_undo:
        match.journal.undo()
    assert match.state["Bo"].at == (21, 5)


def test_the_mid_exchange_save_waits_for_the_defender():
    match = open_match(FOLDER / "mid-exchange.tabletop")
    (blow,) = match.state["Cyr"].duel.manoeuvres.moves
    assert (match.declarer, blow.kind, blow.dice, blow.zone) == ("Dov", "thrust", 6, "belly")
    # School 6 and ADR 6, less the 6 dice and 2 steps of reach.
    assert match.state["Cyr"].duel.pool == 4
