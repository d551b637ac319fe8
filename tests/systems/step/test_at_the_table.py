"""Written orders, gestures, doctrines, secrets and the files."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from tabletop.board.facts import Seated
from tabletop.board.knowledge import Viewer
from tabletop.board.seats import Seat
from tabletop.bundled import manual
from tabletop.errors import Refused
from tabletop.files.opening import open_match
from tabletop.files.rosters.library import templates
from tabletop.files.scenarios.reading import read_scenario
from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.protocol.display import Pick, Plot, Press
from tabletop.systems.protocol.marks import Ray
from tabletop.systems.step.rules.actions import ACTIONS
from tests.support import scenario, wall
from tests.systems.step.cast import (
    BOLT,
    HIT,
    SNARE,
    Fight,
    attack,
    duel,
    guard,
    hero,
    run_to,
    to,
    use,
)


def written(*orders, gap=1, **ada):
    figures = hero("Ada", 10, **ada), hero("Bo", 10 + gap, hp=50), hero("Cy", 5)
    orders = [{"figure": "Ada", **order} for order in orders]
    return Match(scenario(*figures, system="step", order=orders), seed=2)


@pytest.mark.parametrize("phase", [1, 3])
@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ({"action": "attack"}, "It needs a target"),
        ({"target": "Bo"}, "has no target"),
        (attack("Cy"), "Cy is not an enemy"),
        (attack(call="blnd"), "Did you mean “blind”"),
        (use("cast", "Bo", using="Blot"), "Did you mean “Bolt”"),
        (use("item"), "Ada has no item"),
        ({"action": "concentrate"}, "no lasting spell"),
        ({"action": "ready", "using": "bow"}, "no weapon “bow”"),
        ({"path": [[10, 11], [10, 14]]}, "may go 1.0 yd"),
        (run_to(10, 30), "may go|could not get that far"),
    ],
)
def test_a_written_order_that_could_never_be_legal_is_refused(order, reason, phase):
    with pytest.raises(Refused, match=reason):
        written(order | {"phase": phase}, spells=[BOLT]).check_orders()


def test_a_written_attack_with_an_unready_weapon_lapses():
    match = written(attack(), attack(phase=2))
    match.play()
    assert "Ada’s order lapses. Ada’s broadsword must be readied first." in [
        line.text for line in match.log.phases()[1].lines
    ]


def test_a_figure_without_an_order_finishes_its_spell_and_keeps_it_up():
    match = written(use("cast", "bo", spell=" SNARE"), spells=[SNARE | {"counts": 2}], accuracy=99)
    match.play(phases=3)
    assert (match.state["Ada"].last.action, len(match.state["Bo"].effects)) == ("concentrate", 1)


def test_the_odds_are_refused_where_there_is_no_attack():
    with pytest.raises(Refused, match="5 steps away"):
        queries.odds(written(gap=5), "Ada", "Bo")


def test_sight_gives_the_band_of_range():
    bands = [queries.sight(written(gap=gap), "Ada", "Bo")["range_band"] for gap in (5, 10, 15, 16)]
    assert bands == [0, 1, 2, 3]


def drafted(game, *gestures):
    order = game.system.rules.hold(game.state, "Ada")
    for gesture in gestures:
        order = game.system.editor.amend(game.state, order, gesture)
    return order


def test_a_long_drag_is_a_run_until_an_enemy_is_picked():
    game, far = duel(gap=2), Plot(((10, 15),))
    assert (drafted(game, far).action, drafted(game, far).path) == ("run", ((10, 12),))
    order = drafted(game, far, Pick("Bo"))
    assert (order.action, order.target, order.path) == ("attack", "Bo", ((10, 11),))


def test_picking_an_enemy_readies_a_weapon_that_cannot_attack():
    assert drafted(duel({"readied": False}), Pick("Bo")).action == "ready"


def test_a_remedy_goes_to_a_hurt_friend_unless_another_is_chosen():
    mend = {"name": "Mend: lesser", "effect": "heal", "amount": 2}
    game = Fight(hero("Ada", 10, spells=[mend]), hero("Cy", 11, hp_lost=3), hero("Bo", 9))
    assert drafted(game, Press("cast:Mend: lesser")).target == "Cy"
    assert drafted(game, Press("cast:Mend: lesser"), Press("target:Ada")).target == "Ada"


@pytest.mark.parametrize(
    ("bo", "gap", "headline"),
    [
        ({}, 1, "50% to hit"),
        ({}, 4, "Out of reach"),
        ({"readied": False}, 1, "Not readied"),
        ({"weapon": "bow"}, 1, "Too close"),
        ({"weapon": "none"}, 1, "No weapon"),
    ],
)
def test_any_figure_is_assessed_against_any_enemy_out_of_turn(bo, gap, headline):
    game = duel(bo=bo, gap=gap)
    preview = game.system.editor.preview(
        game.state, game.system.rules.hold(game.state, "Bo"), "Ada"
    )
    assert preview.assessment.headline == headline
    assert (preview.assessment.chance is None) == ("%" not in headline)
    assert any(isinstance(mark, Ray) for mark in preview.marks)


def test_the_preview_allows_for_a_guard_that_has_been_declared():
    game = duel({"weapon": "polearm"}, gap=3)
    game.declare(game.system.order(figure="Ada", **guard()))
    order = game.system.order(figure="Bo", action="run", path=((11, 10),))
    assert (
        "Ada’s guard will stop this move."
        in game.system.editor.preview(game.state, order, None).cautions
    )


def test_same_again_repeats_the_action_from_the_spot():
    game = duel({"spells": [BOLT]}, gap=5)
    game.phase(HIT, Ada=use("cast", "Bo", **to(11)))
    game.begin_phase()
    again = game.system.editor.again(game.state, "Ada")
    assert (again.using, again.target, again.path) == ("Bolt", "Bo", ())


@pytest.mark.parametrize(
    ("style", "action", "moves"),
    [("hold", "attack", 0), ("advance", "attack", 0), ("rush", "ready", 1)],
)
def test_doctrines_differ(style, action, moves):
    game = duel({"weapon": "bow", "spare_weapons": ["mace"]}, gap=8)
    order = game.system.tactics.doctrine(game.state, "Ada", style)
    assert (order.action, len(order.path)) == (action, moves)


@pytest.mark.parametrize("style", ["hold", "advance", "rush"])
def test_a_doctrine_is_not_swayed_by_an_enemy_that_it_cannot_see(style):
    screen = [wall((12, 0), (12, 40))]
    games = [Fight(hero("Ada", 10), hero("Bo", 13, y), walls=screen) for y in (10, 35)]
    viewer = Viewer("Crew", by_sight=True, knows_the_map=True)
    one, other = (g.system.tactics.doctrine(g.known_to(viewer), "Ada", style) for g in games)
    assert one == other


def test_doctrines_find_each_other_round_a_wall():
    figures = hero("Ada", 3, 3), hero("Bo", 17, 3)
    match = Match(
        scenario(*figures, walls=[wall((10, 0), (10, 7))], size=(20, 12), system="step"), 1
    )
    match.play(auto=True)
    assert match.state.ending


def test_a_sides_view_never_names_a_hidden_enemy():
    bo = hero("Bo", 15, spells=[SNARE], hidden=True)
    game = Fight(hero("Ada", 10), bo, hero("Dov", 20), options={"fog": True})
    game.phase(HIT, Bo=use("cast", "Ada"))
    game.begin_phase()
    log = game.log_for(Viewer("Crew"))
    told = [line.text for phase_log in log.phases() for line in phase_log.lines]
    assert "Someone unseen hits Ada." in told
    assert not re.search(r"\bBo\b", f"{told} {log.position()!r}")
    assert "held" in game.system.presenter.card(log.position(), "Ada").note


@pytest.mark.parametrize("seed", range(3))
def test_doctrines_finish_the_bundled_scenario(seed):
    match = open_match("shrine", seed)
    match.play(auto=True)
    assert match.state.ending and not match.scenario.warnings


def test_the_bundled_caster_outlives_a_shot_in_the_first_count():
    odds = queries.odds(open_match("shrine"), "Fizzwick", "Isaude")
    assert odds["hit"] > 0.5 and odds["down"] == 0


def test_every_template_is_playable():
    game = duel()
    sheets = tuple(templates(game.system))
    position = game.system.rules.opening(replace(game.scenario, figures=sheets))
    assert len(position.figures) > 5 and not list(game.system.authoring.warnings(position))


def test_the_manuals_links_headings_and_example_hold():
    text = manual("step").read_text(encoding="utf-8")
    headings = set(re.findall("^## (.+)", text, re.MULTILINE))
    assert {action.heading for action in ACTIONS.values() if "#" not in action.heading} <= headings
    assert set(re.findall(r"\]\(#(.+?)\)", text)) <= {h.lower().replace(" ", "-") for h in headings}
    example = tomllib.loads(re.search("```toml\n(.*?)```", text, re.DOTALL)[1])
    match = Match(read_scenario(example | {"system": "step", "map": {"size": [9, 9]}}, Path(), ""))
    match.play()
    assert match.state["Isaude"].progress.done == 1


@pytest.mark.parametrize(
    ("order", "line"),
    [
        ({"action": "shoot", "target": "Bo"}, "Ada will attack Bo."),
        (to(11, action="move"), "Ada will move 1 step."),
        (use("Cast a spell", "Bo"), "Ada will cast Bolt on Bo."),
        (use("use an ability", "Bo"), "Ada will use Snare on Bo."),
        (use("use an item"), "Ada will use Salve."),
        (use("parry", "Bo"), "Ada will parry."),
    ],
)
def test_an_order_may_be_written_in_the_rules_own_words(order, line):
    kit = {"spells": [BOLT], "abilities": [SNARE], "items": [{"name": "Salve", "effect": "heal"}]}
    match = written(order, gap=4, weapon="bow", **kit)
    match.play()
    assert line in queries.summary(match)["phases"][0]["log"]


def test_the_judges_question_does_not_name_a_hidden_attacker():
    game = duel(bo={"hidden": True}, options={"judge_rules": True})
    game.note(Seated("Wardens", Seat("hold")))
    game.phase(HIT, Bo=attack("Ada"))
    (question,) = game.declined
    assert question.who == "Ada" and "an unseen enemy’s attack against Ada" in question.prompt
