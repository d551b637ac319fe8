"""What the shared code asks of a system: files, doctrines, previews, secrets and the referee."""

from dataclasses import replace
from itertools import permutations

import pytest

from tabletop.board.knowledge import Viewer
from tabletop.errors import BadInput, Refused
from tabletop.files.opening import open_match
from tabletop.files.rosters.roster import read_roster, write_roster
from tabletop.files.saves import store
from tabletop.files.scenarios.rulebooks import rulebook
from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.protocol.display import Pick, Plot, Press
from tabletop.systems.protocol.marks import Ray
from tests.support import FIXTURES, scenario, submit, wall
from tests.systems.fantasy_trip.support import Fight, at, attack, blue, duel, path, red

SCREEN = wall((14, 0), (14, 12))


def written(*figures, **more):
    return Match(scenario(*figures, system="fantasy-trip", **more), 1)


@pytest.mark.parametrize(
    ("sheet", "more", "message"),
    [
        ({"weapon": "brodsword"}, {}, "Ada.*Did you mean “broadsword”"),
        ({"shield": "small", "second_weapon": "dagger"}, {}, "shield or a second weapon"),
        ({"second_weapon": "longbow"}, {}, "off hand cannot use"),
        ({"st": 0}, {}, "at least 1"),
        ({}, {"rules": {"weapons": {"axe": {"damage": "lots"}}}}, "axe.*“lots” is no damage"),
        ({}, {"rules": {"rolls": {"usual": {"miss": 4}}}}, "totals must rise"),
        ({}, {"order": [{"figure": "ada", "action": "conter"}]}, "Did you mean “counter”"),
    ],
)
def test_bad_input_names_its_cause(sheet, more, message):
    with pytest.raises(BadInput, match=message):
        written(blue(**sheet), red(), **more)


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ({"path": path((15, 4))}, "may go 10 hexes"),
        ({"phase": 3, "path": path((4, 8), (10, 8)), **attack("Bo")}, "may go 5 hexes"),
        ({"path": [[-3, 4]]}, "leaves the map"),
        ({"phase": 2, "action": "shoot", "target": "Bo"}, "nothing to shoot with"),
        (attack("Ada"), "own side"),
        (attack("Bo"), "cannot come within reach"),
        ({"action": "dodge", "off_hand": "counter"}, "whole action"),
    ],
)
def test_an_order_that_could_never_be_legal_is_refused(order, message):
    match = written(blue(), red(where=(20, 4)), order=[{"figure": "Ada", **order}])
    with pytest.raises(Refused, match=message):
        match.check_orders()


def test_written_orders_are_played_measured_and_lapse_when_overtaken():
    orders = [
        {"figure": "ada", "path": path((7, 4)), **attack("BO")},
        {"figure": "Bo", "action": "Attack-and-Counter", "target": "Ada"},
        {"figure": "Ada", "phase": 2, "action": "pick up"},
    ]
    match = written(blue(), red(where=(8, 4)), order=orders)
    assert queries.path(match, "Ada", "Bo")["length"] == pytest.approx(4)
    assert queries.sight(match, "Ada", "Bo")["distance"] == pytest.approx(16 / 3)
    assert queries.odds(match, "Bo", "Ada")["hit"] == pytest.approx(56 / 216)
    match.play()
    first, second = queries.summary(match)["phases"]
    assert first["order"] == ["Ada", "Bo"] and "Bo counters with the broadsword." in first["log"]
    assert any("order lapses" in line for line in second["log"])


@pytest.mark.parametrize("seed", range(3))
def test_doctrines_finish_the_bundled_fight_and_every_pair_can_be_assessed(seed):
    match = open_match("arena", seed)
    system = match.system
    for turns in (0, 2, None):
        match.play(turns, auto=True)
        position = match.state
        for one, other in permutations(position.fighting(), 2):
            if one.side != other.side:
                preview = system.editor.preview(
                    position, system.rules.hold(position, one.name), other.name
                )
                assert preview.assessment.headline
                assert any(isinstance(mark, Ray) for mark in preview.marks)
    assert match.state.ending and match.state.phase < 25


@pytest.mark.parametrize(("style", "hexes"), [("hold", 0), ("advance", 5), ("rush", 10)])
def test_the_doctrines_stand_come_on_warily_or_run(style, hexes):
    fight = duel(bo={"where": (18, 4)})
    assert len(fight.system.tactics.doctrine(fight.state, "Ada", style).path) == hexes


def test_a_doctrine_goes_for_a_flank():
    fight = duel({"dx": 10}, {"facing": 120})
    assert fight.system.tactics.doctrine(fight.state, "Ada", "advance").path == (
        pytest.approx(at(5, 3)),
    )


def test_a_doctrine_takes_no_notice_of_an_enemy_that_its_side_cannot_see():
    fights = (duel({"facing": 0}, {"where": w}, walls=[SCREEN]) for w in [(10, 4), (12, 1)])
    one, other = (fight.system.tactics.doctrine(fight.state, "Ada", "advance") for fight in fights)
    assert one == other


def test_gestures_shorten_the_move_to_fit_the_action_and_turn_the_figure():
    fight = duel(bo={"where": (18, 4)})
    system, position, far = fight.system, fight.state, Plot((tuple(at(16, 4)),))
    order = system.editor.amend(position, system.rules.hold(position, "Ada"), far)
    assert len(order.path) == 10
    order = system.editor.amend(position, system.editor.amend(position, order, Pick("Bo")), far)
    assert (order.action, len(order.path)) == ("attack", 5)
    assert system.editor.preview(position, order, None).assessment.headline == "Out of reach"
    assert system.editor.amend(position, order, Press("left")).facing == 300


def test_a_control_that_is_not_allowed_gives_the_rule():
    fight = duel({"stance": "prone"})
    rows = fight.system.editor.controls(fight.state, fight.system.rules.hold(fight.state, "Ada"))
    assert [bool(control.objection) for control in rows[0]] == [False, True, True]
    assert "on the ground" in rows[0][1].objection


def test_a_side_is_told_of_a_blow_from_hiding_but_not_who_struck():
    fight = Fight(
        blue(), red(where=(20, 4)), red("Dee", (5, 4), hidden=True), options={"fog": True}
    )
    fight.phase(10, 4, Dee=attack("Ada"))
    log = fight.log_for(Viewer("Blue"))
    told = [text for line in log.phases()[-1].lines for text in (line.text, *line.details)]
    assert "An unseen enemy strikes. Ada takes 4 hits, and has ST 26 left." in told
    assert "Dee" not in repr((told, log.position())) and not fight.offered()


def test_an_unseen_enemy_halts_a_move_and_refuses_nothing():
    fight = Fight(blue(), red(where=(20, 4)), red("Dee", (8, 4), hidden=True, facing=180))
    order = fight.system.order(figure="Ada", path=tuple(tuple(at(q)) for q in range(5, 11)))
    fight.declare(order, Viewer("Blue"))
    assert fight.hex_of("Ada") == (7, 4)


def rule(fight, who, spot, **changes):
    submit(fight, fight.system.rulings.commands(fight.state, who, spot)[0], **changes)


def test_the_referee_moves_adds_and_edits_figures_on_hexes():
    fight = duel()
    fight.phase(1, Ada={"action": "grapple", "target": "Bo"})
    fight.do(lambda referee: fight.system.rulings.relocate(referee, "Bo", (16.2, 4.4)))
    assert fight["Bo"].at == pytest.approx(at(10)) and not fight["Ada"].wrestling
    rule(fight, None, (12.1, 4.5), name="Dee", side="Red")
    assert fight["Dee"].at == pytest.approx(at(7)) and fight["Dee"].facing == 180
    rule(fight, "Ada", (0, 0), st=2, weapon="rapier")
    assert (
        fight.system.presenter.card(fight.state, "Ada").summary
        == "ST 2/30 · DX 10 · MA 10 · rapier"
    )


def test_house_rules_change_in_mid_game_and_a_new_hex_moves_everyone():
    fight = duel()
    rules = rulebook(fight.system, {"movement": {"hex_feet": 6}, "counter": {"per_die": 2}})
    fight.do(lambda referee: fight.system.rulings.change_rules(referee, rules, ("hexes",)))
    assert fight["Bo"].at == pytest.approx((9, 3 * 3**0.5))
    assert fight["Ada"].at == rules.hexes.snapped(fight["Ada"].at)
    assert "counters 4" in fight.system.presenter.card(fight.state, "Ada").kit[0]


def test_the_scenario_and_the_save_of_format_1_open_whole():
    match = open_match(FIXTURES / "format-1" / "fantasy-trip.toml", 1)
    match.play()
    assert not match.scenario.warnings and match.state.phase == 2
    saved = store.load(FIXTURES / "format-1" / "fantasy-trip.tabletop")
    assert (saved.question.who, saved.question.purpose) == ("Bo", "to counter")
    assert not saved.misfits()
    saved.play(auto=True)
    assert saved.state.ending


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_roster_goes_out_and_comes_back(tmp_path, suffix):
    match = open_match("arena", 1)
    write_roster(match.scenario.figures, file := tmp_path / f"roster.{suffix}")
    back = read_roster(file, match.system, match.scenario.rules).sheets
    assert [replace(s, at=()) for s in back] == [replace(s, at=()) for s in match.scenario.figures]


@pytest.mark.parametrize(
    ("typed", "armour"), [("Chain mail", "chain"), ("leather armor", "leather")]
)
def test_armour_goes_by_its_everyday_names(typed, armour):
    assert duel({"armour": typed})["Ada"].armour == armour


@pytest.mark.parametrize("step", [(3, 4), (4, 3), (5, 3), (3, 5), (4, 5)])
def test_an_engaged_figure_can_step_to_any_free_hex(step):
    game = duel()
    game.phase(Ada={"path": path(step)})
    assert game.hex_of("Ada") == step


def test_doctrines_find_each_other_among_walls():
    walls = [wall((x, 0), (x, 24)) for x in (15, 45)] + [wall((30, 6), (30, 30))]
    figures = blue(where=(2, 2), st=8), red(where=(40, 2), st=8)
    match = Match(scenario(*figures, walls=walls, size=(60, 30), system="fantasy-trip"), 1)
    match.play(auto=True)
    assert match.state.ending
