"""Views and intents are plain data, and a game can be played with nothing else."""

import json
import random
import subprocess
import sys
from typing import get_args

import pytest

from tabletop.board.knowledge import ONLOOKERS, REFEREE, Viewer
from tabletop.board.plans import Plan
from tabletop.board.seats import Seat
from tabletop.errors import BadInput
from tabletop.session import intents
from tabletop.session.session import Session
from tabletop.session.wire import intent_from_json, intent_to_json, view_from_json, view_to_json
from tabletop.systems.protocol.display import Indicate, Pick, Plot, Press
from tabletop.systems.registry import SYSTEMS
from tests.harness import in_fog, move_on
from tests.kinds import KINDS
from tests.support import FIXTURES, figure, scenario


def test_a_whole_game_of_each_system_is_played_through_json_with_no_qt():
    command = [sys.executable, "-m", "tests.session.remote"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=FIXTURES.parents[1])
    assert done.returncode == 0, done.stderr
    played = json.loads(done.stdout)
    assert played["qt"] == [] and played["games"].keys() == SYSTEMS.keys()
    for winner, lines in played["games"].values():
        assert winner in ("Crew", "Guards") and lines > 5


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", KINDS)
def test_a_view_survives_a_round_trip(kind, seed):
    rng = random.Random(seed)
    made = KINDS[kind].scenario(rng)
    session = Session.of(in_fog(made, rng) if seed else made, seed)
    session.begin()
    for turn in range(24):
        if session.match.state.ending:
            break
        move_on(session, rng)
        viewer = (REFEREE, ONLOOKERS, Viewer(session.awaited_side))[turn % 3]
        view = session.view(viewer)
        copy = view_from_json(text := view_to_json(view))
        assert copy == view and view_to_json(copy) == text
        assert copy.position.terrain.walls == view.position.terrain.walls


def test_every_kind_of_intent_survives_a_round_trip():
    game = scenario(figure("Ada", (1, 1)))
    system = SYSTEMS[game.system]
    requests = [
        *(Press("action:aim"), Pick("Ada"), Plot(((1.0, 2.0),)), Indicate((3.0, 4.0))),
        *(intents.Face(90.0), intents.PointAt(None), intents.Restart(), intents.Repeat()),
        *(intents.Declare(True), intents.Resolve(True), intents.Choose("no")),
        *(intents.Roll(1, (7, 2)), intents.SetHabit("never"), intents.Place("Ada", (2.0, 2.0))),
        intents.Take(("edit",), intents.Spot((1.0, 1.0), "Ada"), {"a": 1, "b": True, "c": "1"}),
        intents.Adopt("Crew", (system.order(figure="Ada", action="reload"),)),
        intents.KeepPlan(Plan("Left", "Crew", (system.order(figure="Ada", signal="Go"),))),
        intents.DropPlan("Crew", "Left"),
        *(intents.Draw("door", ((1.0, 1.0), (2.0, 1.0))), intents.Enlist(game.figures[0])),
        intents.SetSeats({"Crew": Seat("rush", "real")}),
        intents.ChangeRules(game.rules, ("Fog is off.",)),
        *(intents.Overrule(3, 0, 5), intents.CallADraw(), intents.Undo(), intents.Redo()),
        *(intents.GoToPhase(2), intents.GoToLine(7)),
    ]
    assert set(map(type, requests)) == set(get_args(intents.Request))
    for request in requests:
        intent = intents.Intent(Viewer("Crew"), "0.1.0", request)
        assert intent_from_json(intent_to_json(intent), system) == intent


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"sender": {}, "moment": "1", "Fly": {}}'])
def test_what_is_not_an_intent_is_refused(text):
    with pytest.raises(BadInput, match="not an intent"):
        intent_from_json(text, SYSTEMS["ballad"])
