"""Allies, neutrals, captives, goals about a figure, and a doctrine for one figure."""

from dataclasses import replace
from pathlib import Path

import pytest

from tabletop.board.facts import Freed
from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.engine.referee import Decision
from tabletop.errors import BadInput, Refused
from tabletop.files.scenarios.reading import read_scenario
from tabletop.files.scenarios.writing import write_scenario
from tabletop.files.toml.parsing import parse_toml
from tabletop.planning.simulation import Trial, fight
from tabletop.planning.tally import Tally
from tabletop.session import queries
from tabletop.session.draft import Draft
from tabletop.session.intents import Spot, Take
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.systems.protocol.display import Pick
from tabletop.systems.registry import SYSTEMS
from tests.support import wall

in_every_system = pytest.mark.parametrize("system", SYSTEMS)
EXIT = [[0, 6], [4, 6], [4, 14], [0, 14]]
ALLIED = {"name": "Militia", "allies": ["Crew"]}
NEUTRAL = {"name": "Villagers", "neutral": True}
RESCUE = {"goal": "rescue", "side": "Crew", "figure": "Envoy", "points": EXIT}
CELL = wall((26, 1), (29, 1), (29, 4), (26, 4), (26, 1))
"""It keeps an enemy in the fight, and out of everyone's way."""


def one(name, side, x, y=10, **sheet):
    return {"name": name, "side": side, "at": [x, y], **sheet}


ADA, SHUT_IN = one("Ada", "Crew", 6), one("Bo", "Wardens", 27.5, 2.5, doctrine="hold")


def mission(system, *figures, **more):
    if system == "ballad":
        figures = [{"adr": 8, **figure} for figure in figures]
    if system == "petal-throne":
        more["options"] = {"surprise": False, "sighting": False, **more.get("options", {})}
    document = {"system": system, "map": {"size": [30, 20]}, "figure": list(figures)}
    return read_scenario({**document, "wall": [CELL], **more}, Path(), "Test")


def fell(game, name):
    """The game begun again with a figure down."""
    return Match(game.scenario, 1, game.state.changed(name, status="down"))


def facts_of(game):
    return [entry.fact for phase in game.log.phases() for entry in phase.entries]


def log_of(game, viewer=REFEREE):
    return [line.text for phase in game.log_for(viewer).phases() for line in phase.lines]


@in_every_system
def test_allies_win_together_and_a_neutral_keeps_no_fight_going(system):
    figures = one("Vi", "Villagers", 3, 3), ADA, one("Mo", "Militia", 9), SHUT_IN
    game = fell(Match(mission(system, *figures, side=[ALLIED, NEUTRAL])), "Bo")
    trial = Trial(system=system, position=fell(game, "Ada").state, orders=())
    game.play(1)
    assert (queries.summary(game)["winner"], queries.summary(game)["winners"]) == (
        "Crew",
        ["Crew", "Militia"],
    )
    assert "No enemy is left fighting. Victory to Crew and Militia." in log_of(game)
    tally = Tally(trial.position)
    tally.add([fight(trial, 1, 0)])
    assert tally.as_json()["wins"] == {"Villagers": 0, "Crew": 1, "Militia": 1, "Wardens": 0}
    assert tally.as_json()["draws"] == 0


@in_every_system
def test_no_doctrine_attacks_an_ally_a_neutral_or_a_captive(system):
    others = one("Mo", "Militia", 8), one("Vi", "Villagers", 6, 12)
    figures = ADA, *others, one("Envoy", "Wardens", 6, 8, captive=True), SHUT_IN
    game = Match(mission(system, *figures, side=[ALLIED, NEUTRAL]), 1)
    game.play(3, auto=True)
    orders = [game.system.rules.order_in(fact) for fact in facts_of(game)]
    assert {order.figure for order in orders if order} == {"Ada", "Mo", "Vi", "Bo"}
    assert not any(order.target for order in orders if order)
    assert game.state["Envoy"].is_captive


@in_every_system
def test_a_neutral_runs_from_fighters_or_hides(system):
    figures = ADA, one("Vi", "Villagers", 10, doctrine="hold"), SHUT_IN
    game = Match(mission(system, *figures, side=[NEUTRAL]), 1)
    game.play_on(1, auto=None)
    assert game.state.distance(game.state["Ada"], game.state["Vi"]) > 5
    screen = wall((10, 11.5), (10, 20))
    game = Match(mission(system, *figures, side=[NEUTRAL], wall=[CELL, screen]), 1)
    game.play_on(4, auto=None)
    assert not game.state.sight(game.state["Ada"], game.state["Vi"]).is_detected


def test_allies_share_what_they_see():
    figures = ADA, one("Mo", "Militia", 20), one("Bo", "Wardens", 25)
    keys = {"wall": [wall((15, 0), (15, 20))], "options": {"fog": True}}
    for sides, known in (([], {"Ada"}), ([ALLIED], {"Ada", "Mo", "Bo"})):
        game = Match(mission("ballad", *figures, side=sides, **keys))
        assert game.known_to(Viewer("Crew")).figures.keys() == known


@in_every_system
def test_a_doctrine_finds_frees_and_brings_out_the_captive(system):
    figures = one("Envoy", "Guests", 18, 15, captive=True), ADA, one("Cy", "Crew", 6, 12), SHUT_IN
    screen = wall((14, 8), (14, 20))
    game = Match(mission(system, *figures, objective=[RESCUE], wall=[CELL, screen]), 1)
    game.play(auto=True)
    assert game.state.ending.winners == ("Crew",)
    assert game.state["Envoy"].side == "Crew"
    assert "Envoy has been brought to the objective." in log_of(game)
    assert game.state.sides == ("Guests", "Crew", "Wardens")
    assert game.known_to(Viewer("Crew")).sides == game.state.sides


@in_every_system
def test_a_click_frees_an_adjacent_captive_and_only_approaches_a_far_one(system):
    near, far = one("Envoy", "Crew", 6.9, captive=True), one("Fay", "Crew", 250, 18, captive=True)
    game = Match(
        mission(system, ADA, near, far, SHUT_IN, options={"fog": True}, map={"size": [300, 20]}), 1
    )
    while game.declarer != "Ada":
        if question := game.question:
            game.answer(Decision(question, question.default))
        elif game.declarer:
            game.declare_unattended(game.declarer)
        else:
            game.step()
    editor, position = game.system.editor, game.state
    hold = game.system.rules.hold(position, "Ada")
    going = Draft.of(game.system, position, hold).after(Pick("Fay")).order
    assert going.path and going.action != "free"
    with pytest.raises(Refused, match="Fay is not adjacent to Ada"):
        game.declare(replace(hold, action="free", target="Fay"))
    order = editor.amend(position, hold, Pick("Envoy"))
    assert "free envoy" in editor.preview(position, order, "Envoy").summary.lower()
    game.declare(order)
    game.play(1)
    assert "Ada frees Envoy, who joins Crew." in log_of(game, Viewer("Crew"))
    assert not any("Envoy" in line for line in log_of(game, Viewer("Wardens")))


@in_every_system
def test_a_written_order_frees_a_captive_who_then_has_turns(system):
    figures = ADA, one("Envoy", "Wardens", 6.9, captive=True), SHUT_IN
    order = {"figure": "Ada", "action": "free", "target": "envoy"}
    game = Match(mission(system, *figures, order=[order]), 1)
    game.play(2)
    assert game.state["Envoy"].is_fighting and "Envoy" in game.state.turn_order
    assert [fact for fact in facts_of(game) if isinstance(fact, Freed)] == [
        Freed("Envoy", "Ada", "Crew")
    ]


@pytest.mark.parametrize(("y", "shoots"), [(10, False), (16, True)])
def test_a_guard_holds_fire_while_the_captive_is_in_the_way(y, shoots):
    envoy = one("Envoy", "Guests", 9, y + 0.2, captive=True)
    game = Match(mission("ballad", ADA, envoy, one("Bo", "Wardens", 12, doctrine="hold")), 1)
    game.play_on(4, auto=None)
    assert (game.state["Bo"].ammo < game.state["Bo"].gun.rounds) == shoots


@in_every_system
@pytest.mark.parametrize(
    ("goal", "side", "winner"), [("defeat", "Crew", "Crew"), ("protect", "Wardens", "Crew")]
)
def test_a_named_figures_fall_settles_the_game(system, goal, side, winner):
    objective = {"goal": goal, "side": side, "figure": "rook"}
    game = Match(mission(system, ADA, one("Rook", "Wardens", 20), SHUT_IN, objective=[objective]))
    fallen = fell(game, "Rook")
    for each in (game, fallen):
        each.play(1)
    assert game.state.ending is None
    assert fallen.state.ending.winners == (winner,)


def test_others_fight_on_when_one_of_three_has_lost():
    figures = ADA, one("Cy", "Crew", 2), one("Mo", "Militia", 20), SHUT_IN
    goals = [
        {"goal": "protect", "side": "Crew", "figure": "Ada"},
        {"goal": "reach", "side": "Crew", "points": EXIT},
    ]
    game = fell(Match(mission("ballad", *figures, objective=goals)), "Ada")
    game.play(2)
    assert game.state.ending is None
    assert log_of(game).count("Ada, whom Crew had to protect, has fallen.") == 1


def test_only_the_side_with_the_goal_is_told_an_unseen_figures_name():
    figures = ADA, one("Envoy", "Guests", 28, 3.3, captive=True), one("Bo", "Wardens", 20)
    game = Match(mission("ballad", *figures, objective=[RESCUE], options={"fog": True}))
    ours, theirs = (game.known_to(Viewer(side)) for side in ("Crew", "Wardens"))
    assert "Envoy" not in ours.figures
    assert str(ours.objectives[0]) == "Crew: rescue Envoy to the objective"
    assert "Envoy" not in repr(theirs)


@in_every_system
def test_the_referee_plays_the_leader_hands_it_over_and_names_the_winner(system):
    figures = ADA, one("Rook", "Wardens", 20, doctrine="player"), one("Bo", "Wardens", 22)
    session = Session.of(mission(system, *figures, side=[{"name": "Wardens", "doctrine": "rush"}]))
    referee, game = session.player(REFEREE), session.match
    doctrines = [game.state.doctrine_of(each) for each in game.state.figures.values()]
    assert doctrines == [None, None, "rush"]
    referee.send(Take(("doctrine", "side"), spot=Spot((20, 10), "Rook")))
    assert game.state.doctrine_of(game.state["Rook"]) == "rush"
    referee.send(Take(("winner", "Wardens"), spot=Spot((1, 1))))
    assert game.state.ending.winners == ("Wardens",)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"side": [{"name": "Crew", "allies": ["Wardns"]}]}, "Wardens"),
        ({"side": [{"name": "Crew", "allies": ["Wardens"], "neutral": True}]}, "cannot be an ally"),
        ({"objective": [{"goal": "defeat", "side": "Crew", "figure": "Boo"}]}, "Bo\\b"),
        ({"objective": [{"goal": "defeat", "side": "Crew"}]}, "side and figure"),
        ({"objective": [{**RESCUE, "goal": "protect"}]}, "takes no zone"),
        ({"objective": [{"goal": "rescue", "side": "Crew", "figure": "Bo"}]}, "needs points"),
    ],
)
def test_a_bad_side_or_goal_is_explained(keys, words):
    with pytest.raises(BadInput, match=words):
        mission("ballad", ADA, SHUT_IN, **keys)


def test_the_keys_are_written_back_as_they_were_typed(tmp_path):
    others = one("Mo", "Militia", 9), one("Vi", "Villagers", 3, 3)
    figures = ADA, *others, one("Envoy", "Crew", 20, captive=True), SHUT_IN
    scenario = mission("ballad", *figures, side=[ALLIED, NEUTRAL], objective=[RESCUE])
    write_scenario(scenario, path := tmp_path / "mission.toml")
    assert read_scenario(parse_toml(path.read_bytes()), tmp_path, "Test") == scenario
    text = path.read_text().replace('"Crew"\nallies = ["Militia"]', '"Militia"\nallies = ["crew"]')
    assert '["crew"]' in text
    path.write_text(text)
    write_scenario(scenario, path, path)
    assert path.read_text() == text
