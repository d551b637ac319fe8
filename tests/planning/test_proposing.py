import json
from dataclasses import replace

import pytest

from tabletop.cli import main
from tabletop.errors import Refused
from tabletop.files.opening import open_match
from tabletop.files.scenarios.writing import write_scenario
from tabletop.planning import proposing
from tabletop.planning.guesses import guessed
from tabletop.planning.rehearsal import rehearse
from tabletop.planning.simulation import Trial
from tabletop.planning.workers import Workers
from tabletop.planning.written_plan import known_trial, proposal
from tabletop.progress import Cancelled, watched_by
from tabletop.session.match import Match
from tests.support import figure, scenario, wall

pytestmark = pytest.mark.usefixtures("quick_workers")
DEADLY = {"base": "pistol", "damage": 20, "rounds": 30}


def yard(*more, bo=(12, 4), **rest):
    figures = figure("Ada", (3, 4), adr=9, weapon=DEADLY), figure("Bo", bo, weapon=DEADLY)
    return scenario(*figures, *more, size=(16, 8), **rest)


def proposed(scene, phases=2):
    with Workers() as workers:
        return proposal(Match(scene, 1), "Crew", phases, workers).new


def test_the_race_prefers_the_first_shot_to_standing_about():
    trial = Trial.from_the_start(yard())
    shooting = rehearse(trial, "Crew", ["Ada"], ["hold"] * 2, 1)
    idle = tuple(
        replace(each, order=type(each.order)(figure="Ada", phase=each.order.phase))
        for each in shooting
    )
    with Workers() as workers, pytest.MonkeyPatch.context() as patch:
        patch.setattr(proposing, "HEATS", ((12, 1),))
        assert proposing.raced(trial, "Crew", [idle, shooting], 1, workers) is shooting
    assert (shooting[0].order.action, shooting[0].order.target) == ("shoot", "Bo")


def test_a_plan_counts_on_no_shot_landing():
    figures = (
        figure(name, (x, 4), proficiency=20, weapon=DEADLY) for name, x in (("Ada", 3), ("Bo", 6))
    )
    found = rehearse(Trial.from_the_start(scenario(*figures)), "Crew", ["Ada"], ["hold"] * 3, 1)
    assert [(each.order.action, each.order.target) for each in found] == [("shoot", "Bo")] * 3


def test_a_figure_is_not_sent_back_the_way_that_it_came():
    goal = {"goal": "hold", "side": "Crew", "rounds": 3, "points": [[0, 2], [4, 2], [4, 6], [0, 6]]}
    away = {"figure": "Ada", "mode": "hasty", "path": [[7.5, 4]]}
    scene = yard(bo=(15, 4), walls=[wall((12, 0), (12, 8))], objective=[goal], order=[away])
    (advice,) = rehearse(Trial.from_the_start(scene), "Crew", ["Ada"], ["advance"] * 2, 1)
    assert (advice.order.phase, advice.order.path) == (2, ())


def test_orders_that_are_plotted_stay_and_nothing_moves_a_figure_before_them():
    written = {"figure": "Cyr", "phase": 2, "path": [[3, 7]]}
    orders = proposed(yard(figure("Cyr", (1, 7), adr=3), order=[written]))
    assert [(o.phase, o.action, o.path) for o in orders if o.figure == "Cyr"] == [(1, "hold", ())]
    assert any(order.figure == "Ada" and order.fallback == "tactician" for order in orders)


def test_in_fog_a_plan_does_not_depend_on_where_an_unseen_enemy_is():
    screen = {"walls": [wall((8, 0), (8, 6.5))], "options": {"fog": True}}
    here, there = (proposed(yard(bo=at, **screen)) for at in ((10, 1), (15, 3)))
    assert here == there and here and not any(order.target for order in here)
    supposed = guessed(known_trial(Match(yard(**screen)), "Crew"), "Crew").position
    assert {f.name: f.at for f in supposed.fighting()} == {"Ada": (3, 4), "Unseen": (13, 4)}


def test_an_enemy_in_a_sides_trial_searches_from_where_it_stands():
    known = known_trial(Match(yard()), "Crew")
    assert (
        known.position["Bo"].sheet.at != (12, 4) == guessed(known, "Crew").position["Bo"].sheet.at
    )


@pytest.mark.parametrize("name", ["arena", "shrine", "underworld"])
def test_every_system_gets_orders_that_a_scenario_can_hold(name):
    match = open_match(name)
    side = match.state.sides[0]
    known = guessed(known_trial(match, side), side)
    found = rehearse(known, side, proposing.to_be_ordered(known, side), ["advance"] * 2, 1)
    assert {each.order.phase for each in found} == {1, 2}
    assert all(each.order.figure in each.words and each.reason for each in found)
    targets = (each.order.target for each in found if "best target" in each.reason)
    assert all(match.state[name].side != side for name in targets)
    Match(replace(match.scenario, orders=tuple(each.order for each in found))).check_orders()


def test_a_proposal_can_be_cancelled_and_one_for_nobody_is_refused():
    def cancel(*_):
        raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        proposed(yard())
    with pytest.raises(Refused, match="Nobody of Crew needs orders"):
        proposed(scenario(figure("Ada", (3, 4), doctrine="hold"), figure("Bo", (9, 4))))


def test_the_command_states_what_a_simulation_of_its_file_finds(tmp_path, monkeypatch, capsys):
    def ask(words):
        with pytest.raises(SystemExit) as ending:
            main([*words.split(), "--seed", "3", "--json"])
        assert ending.value.code == 0
        return json.loads(capsys.readouterr().out)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tabletop.planning.written_plan.RUNS", 4)
    write_scenario(yard(), tmp_path / "yard.toml")
    answer = ask("plan yard.toml --side crew --phases 1 --out planned.toml")
    assert [(order["figure"], order["phase"]) for order in answer["orders"]] == [("Ada", 1)]
    assert len(open_match("planned.toml").scenario.orders) == 1
    assert answer["wins"].keys() == {"hold", "advance", "rush", "tactician"}
    for doctrine in ("hold", "rush"):
        with_it, without = (
            ask(f"simulate {name}.toml --runs 4 --doctrine Wardens={doctrine}")
            for name in ("planned", "yard")
        )
        assert answer["wins"][doctrine] == with_it["wins"]["Crew"]
        assert answer["intervals"][doctrine] == with_it["intervals"]["Crew"]
        assert answer["baseline"][doctrine] == without["wins"]["Crew"]
