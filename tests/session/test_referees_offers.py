"""The referee's modifiers, rolls, improvised actions, notes and terrain, in every system."""

import pytest

from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.errors import Refused
from tabletop.files.rosters.library import templates
from tabletop.session import queries, wire
from tabletop.session.intents import Draw, Enlist, Intent, Spot, Take, Undo
from tabletop.session.session import Session
from tests.session.test_doors import CREW, SYSTEMS, told
from tests.support import scenario

ADA = Spot((5, 5), "Ada")


def table(system, fog=False, **ada):
    ada |= {"adr": 8} if system == "ballad" else {}
    figures = (
        {"name": "Ada", "side": "Crew", "at": [5, 5], **ada},
        {"name": "Bo", "side": "Wardens", "at": [6, 5]},
    )
    options = {"fog": fog} | ({"surprise": False} if system == "petal-throne" else {})
    session = Session.of(scenario(*figures, system=system, size=(30, 20), options=options), 1)
    session.begin()
    return session.match, session.player(REFEREE)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("on", ["Ada alone", "The side Crew", "Everyone"])
def test_a_modifier_shows_in_the_odds_and_on_the_card_until_its_round_ends(system, on):
    match, referee = table(system)
    plain = queries.odds(match, "Ada", "Bo")["hit"]
    referee.send(Take(("modify",), ADA, {"name": "dazzled", "value": -2, "on": on, "rounds": 1}))
    odds = queries.odds(match, "Ada", "Bo")
    assert odds["hit"] < plain
    assert "dazzled" in [each["reason"] for each in odds["modifiers"]]
    card = match.system.presenter.card
    assert "dazzled" in card(match.known_to(CREW), "Ada").summary
    assert ("dazzled" in card(match.state, "Bo").summary) == (on == "Everyone")
    while match.turn.round == 1:
        assert match.state.lasting_on("Ada")
        match.play(1)
    assert not match.state.lasting_on("Ada")
    assert told(match).count("dazzled") >= 2


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_improvised_action_and_a_free_roll_are_in_the_log(system):
    match, referee = table(system)
    while match.declarer != "Ada":
        match.declare_unattended(match.declarer) if match.declarer else match.step()
    referee.send(Take(("improvise",), ADA, {"deed": "cuts the rope"}))
    match.play(1)
    roll = {"purpose": "to balance", "count": 3, "sides": 10, "tn": 7, "faces": "7 2 10"}
    referee.send(Take(("roll",), ADA, roll))
    referee.send(Take(("roll",), ADA, roll | {"tn": 0, "faces": ""}))
    assert "Ada improvises: cuts the rope." in told(match)
    assert "Ada rolls 3d10 (to balance): 2 successes at TN 7." in told(match)
    assert told(match).count("to balance") == 2


@pytest.mark.parametrize("system", SYSTEMS)
def test_notes_are_the_referees_alone(system):
    match, referee = table(system, notes="A traitor")
    referee.send(Take(("note",), Spot((9, 9)), {"text": "A pit"}))
    referee.send(Take(("note",), Spot((6, 5), "Bo"), {"text": "Asleep"}))
    shown = [wire.view_to_json(Session(match).view(each)) for each in (REFEREE, CREW, Viewer())]
    for words in ("A traitor", "A pit", "Asleep"):
        assert [words in each for each in shown] == [True, False, False]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_template_joins_by_an_intent_in_json(system):
    match, referee = table(system)
    sheet = templates(match.system)[0]
    text = wire.intent_to_json(Intent(REFEREE, "", Enlist(sheet)))
    referee.send(wire.intent_from_json(text, match.system).request)
    assert match.state[sheet.name].side == sheet.side


@pytest.mark.parametrize("fog", [False, True])
def test_a_side_sees_terrain_come_and_go(fog):
    match, referee = table("ballad", fog)
    square = ((10, 2), (12, 2), (12, 4), (10, 4))

    def seen():
        known = match.known_to(CREW)
        walls = [each for each in known.terrain.walls if not each.is_gone]
        return len(walls), len(known.ground), len(known.terrain.relief.platforms)

    for what, key, counts in (
        ("obstacle", "wall", (1, 0, 0)),
        ("rough ground", "ground", (0, 1, 0)),
        ("platform", "platform", (0, 0, 1)),
    ):
        referee.send(Draw(what, square))
        assert seen() == counts
        referee.send(Take((f"remove {key}",), Spot((11, 3))))
        assert seen() == (0, 0, 0)
    referee.send(Undo())
    assert seen() == (0, 0, 1)


def test_smoke_hides_a_figure_until_it_is_removed():
    match, referee = table("ballad")
    referee.send(Enlist(match.system.sheet(name="Dov", side="Wardens", at=(20, 5))))
    referee.send(Take(("put", "smoke"), Spot((13, 5))))
    assert not match.state.sight(match.state["Ada"], match.state["Dov"]).is_detected
    referee.send(Take(("clear smoke",), Spot((13, 5))))
    assert match.state.sight(match.state["Ada"], match.state["Dov"]).is_detected


def test_no_wall_is_drawn_through_a_figure():
    with pytest.raises(Refused, match="Ada is standing in the way"):
        table("ballad")[1].send(Draw("wall", ((5, 0), (5, 9))))
