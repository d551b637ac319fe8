"""Sheets, written orders, previews, doctrines, fog and the referee."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest

from tabletop.board.facts import Veiled
from tabletop.board.knowledge import Viewer
from tabletop.bundled import manual
from tabletop.errors import BadInput, Refused
from tabletop.files.opening import open_match
from tabletop.session import queries
from tabletop.session.match import Match
from tests.support import scenario, shoot, submit, walk, wall
from tests.systems.petal_throne.party import (
    DELVERS,
    KEEPERS,
    Fight,
    cast,
    fighter,
    strike,
    unscripted,
)

SCREEN = [wall((30, 0), (30, 20))]


def test_a_figure_needs_only_a_name_a_side_and_a_place():
    bare = {"name": "Ada", "side": "Delvers", "at": [5, 5]}
    match = Match(scenario(bare, bare | {"name": "Cyr", "Level": 3}, system="petal-throne"))
    ada = match.state["Ada"]
    assert (ada.level, ada.ac, ada.hp, match.state["Cyr"].hp) == (1, 7, 5, 15)


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ({"weapon": "sward"}, "Did you mean “sword”"),
        ({"spells": ["slep"]}, "Did you mean “sleep”"),
        ({"ac": 10}, "the limit is 9"),
        ({"weapon": "bow", "missile": "sling"}, "two missile weapons"),
    ],
)
def test_a_bad_sheet_names_its_fault(sheet, words):
    with pytest.raises(BadInput, match=f"Ada.*{words}"):
        unscripted(fighter("Ada", 5, **sheet))


@pytest.mark.parametrize(
    ("order", "words"),
    [
        (shoot("Bo"), "no missile weapon"),
        (cast("blot", "Bo"), "Did you mean “bolt”"),
        (cast("sleep", "Bo"), "does not know sleep"),
        ({"action": "strike"}, "needs a target"),
        ({"target": "Bo"}, "its action should be"),
        (strike("Cyr"), "same party"),
        (strike("Ada"), "its own target"),
        (walk((200, 10)), "may go 120"),
        (walk((1, 1), (200, 1), phase=3), "over 199.0 yd long, and Ada may go 120"),
        (walk((400, 1), phase=3), "leaves the map"),
        ({"action": "flee"}, "map’s edge"),
    ],
)
def test_a_written_order_that_could_never_be_legal_is_refused(order, words):
    figures = fighter("Ada", 5, spells=["bolt"]), fighter("Cyr", 7), fighter("Bo", 20)
    with pytest.raises(Refused, match=words):
        unscripted(*figures, order=[{"figure": "Ada", **order}]).check_orders()


def test_written_orders_play_and_one_that_is_overtaken_lapses():
    orders = [{"figure": "ada", "phase": n, **cast("BOLT", "bo")} for n in (1, 2)]
    caster = fighter("Ada", 5, level=9, spells=["bolt"])
    match = unscripted(caster, fighter("Bo", 20, hp=2), fighter("Dov", 25), order=orders)
    match.play()
    first, second = (" ".join(phase["log"]) for phase in queries.summary(match)["phases"])
    assert "Ada casts bolt at Bo, and it works." in first
    assert "Ada’s order lapses. Bo is out of the fight." in second


def test_the_odds_are_taken_from_the_end_of_the_written_path():
    figures = fighter("Ada", 5, missile="longbow"), fighter("Bo", 55)
    order = [{"figure": "Ada", **walk((40, 10))}]
    assert queries.odds(unscripted(*figures), "Ada", "Bo")["hit"] == 0.4
    assert queries.odds(unscripted(*figures, order=order), "Ada", "Bo")["hit"] == 0.45


def test_every_enemy_has_an_assessment_whoever_is_to_act():
    figures = fighter("Ada", 20), fighter("Cyr", 5, missile="bow"), fighter("Bo", 21)
    game = Fight(*figures, fighter("Dov", 40), walls=SCREEN)
    pairs = ("Ada", "Bo"), ("Cyr", "Bo"), ("Bo", "Cyr"), ("Dov", "Ada")
    shown = [game.preview(name, enemy).assessment for name, enemy in pairs]
    assert [(a.chance, a.terms) for a in shown] == [
        (Fraction(8, 20), "sword"),
        (Fraction(9, 20), "bow, close range"),
        (None, "Out of reach"),
        (None, "Out of sight"),
    ]
    assert shown[2].notes == ("Click to close in and strike: 40% to hit.",)


@pytest.mark.parametrize(
    ("style", "action", "moves"),
    [("hold", "shoot", False), ("advance", "shoot", False), ("rush", "strike", True)],
)
def test_an_archer_under_each_doctrine(style, action, moves):
    game = Fight(fighter("Ada", 5, missile="bow"), fighter("Bo", 50))
    order = game.system.tactics.doctrine(game.state, "Ada", style)
    assert (order.action, bool(order.path)) == (action, moves)


@pytest.mark.parametrize("style", ["hold", "advance", "rush"])
def test_a_doctrine_takes_no_account_of_an_unseen_enemy(style):
    games = [Fight(fighter("Ada", 25), fighter("Bo", 33, y), walls=SCREEN) for y in (3, 12)]
    viewer = Viewer("Delvers", by_sight=True, knows_the_map=True)
    one, other = (g.system.tactics.doctrine(g.known_to(viewer), "Ada", style) for g in games)
    assert one == other
    assert one.target is None


def test_a_doctrine_spares_a_controlled_friend():
    caster = fighter("Ada", 20, level=9, spells=["control person"])
    game = Fight(caster, fighter("Bo", 25, hp=1), fighter("Dov", 26))
    game.round(*DELVERS, Ada=cast("control person", "Bo"))
    assert game.system.tactics.doctrine(game.state, "Dov", "rush").target == "Ada"


def test_an_advance_makes_for_its_objective():
    zone = {"goal": "reach", "side": "Delvers", "points": [[2, 30], [6, 30], [6, 34], [2, 34]]}
    match = unscripted(fighter("Ada", 5), fighter("Bo", 290), objective=[zone])
    match.play(auto=True)
    assert match.state.ending.reason == "One of Delvers has reached the objective."


def test_a_party_is_never_told_the_name_of_a_figure_that_it_has_not_seen():
    figures = fighter("Ada", 20), fighter("Bo", 35, missile="bow"), fighter("Dov", 22, 30)
    game = Fight(*figures, walls=SCREEN, options={"fog": True, "surprise": True, "sighting": True})
    game.round(3, 4, 5, *KEEPERS, Bo=walk((35, 5)))
    log = game.log_for(Viewer("Delvers"))
    lines = [line for phase_log in log.phases() for line in phase_log.lines]
    assert "Reaction time: Delvers 1, Keepers 6." in " ".join(line.text for line in lines)
    assert not re.search(r"\bBo\b", repr(lines) + repr(log.position()))


def test_a_shot_from_someone_unseen_is_felt_but_not_traced():
    game = Fight(fighter("Ada", 20), fighter("Bo", 35, missile="bow"), options={"fog": True})
    game.note(Veiled("Bo", "hidden"))
    game.round(*KEEPERS, 15, 4, Bo=shoot("Ada"))
    lines = game.log_for(Viewer("Delvers")).phases()[0].lines
    told = [line.text for line in lines[-5:]]
    assert {"Someone unseen shoots at Ada.", "Ada takes 4 damage, and has 6 HP left."} <= set(told)
    assert "Bo" not in repr(lines[-5:])


def rule(game, name, label, **changes):
    offer = next(
        o for o in game.system.rulings.commands(game.state, name, (9, 9)) if label in o.label
    )
    if offer.run:
        return game.do(offer.run)
    return submit(game, offer, **changes)


def test_the_referee_edits_a_sleeper_and_wakes_it():
    caster = fighter("Ada", 20, level=9, spells=["sleep"])
    game = Fight(caster, fighter("Bo", 25), fighter("Dov", 30))
    game.round(*DELVERS, Ada=cast("sleep", "Bo"))
    rule(game, "Bo", "Edit", hp=3)
    assert (game["Bo"].hp, game["Bo"].condition) == (3, "asleep")
    rule(game, "Bo", "End the spell")
    assert game["Bo"].is_fighting
    with pytest.raises(Refused, match="0 HP"):
        rule(game, "Bo", "Edit", hp=0)


def test_a_newcomer_acts_from_the_next_round():
    game = Fight(fighter("Ada", 20), fighter("Bo", 25)).until_orders(*DELVERS)
    submit(
        game,
        game.system.rulings.commands(game.state, None, (9, 9))[0],
        name="Cyr",
        spells="Sleep, bolt",
    )
    assert game.state.spells_left(game["Cyr"]) == ["sleep", "bolt"]
    assert "Cyr" not in game.round().state.turn_order
    assert "Cyr" in game.round(*DELVERS).state.turn_order


def test_a_change_to_the_order_of_play_waits_for_the_next_round():
    game = Fight(fighter("Ada", 20), fighter("Bo", 25)).until_orders(*DELVERS)
    rules = replace(game.state.rules, options=replace(game.state.rules.options, alternate=True))
    game.do(lambda referee: game.system.rulings.change_rules(referee, rules, ("Alternate: on.",)))
    assert "Next to act: Keepers." in game.round().text()
    assert "Movement: Delvers, then Keepers." in game.round(*DELVERS).text()


@pytest.mark.parametrize("seed", range(3))
def test_the_bundled_scenario_is_fought_to_a_finish(seed):
    match = open_match("underworld", seed)
    match.play(auto=True)
    assert match.state.ending.winner
    headings = set(re.findall(r"^## (.*)", manual("petal-throne").read_text("utf-8"), re.M))
    assert {line.rule for c in match.log.phases() for line in c.lines} - {""} <= headings


def test_to_move_is_to_hold_and_melee_is_a_blow():
    game = Fight(fighter("Ada", 5), fighter("Bo", 10))
    game.round(
        *DELVERS, 1, Ada=walk((8, 10), action="move"), Bo={"action": "Melee", "target": "Ada"}
    )
    assert game["Ada"].at == (8, 10)
    assert "Bo strikes at Ada" in game.text()


def test_a_hidden_enemy_is_not_offered_as_a_new_target():
    figures = fighter("Ada", 5), fighter("Bo", 6, hidden=True), fighter("Dov", 4)
    game = Fight(*figures, options={"alternate": True}).round(*DELVERS)
    (offer,) = (choice for choice in game.declined if choice.who == "Ada")
    assert [option.label for option in offer.options] == ["Hold", "Strike at Dov"]
