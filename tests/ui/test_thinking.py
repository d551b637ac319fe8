"""The tactician thinks off the drawing thread."""

import gc
import threading

import pytest

from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.session.intents import Declare, Resolve
from tabletop.session.session import Session
from tabletop.systems.ballad.tactics.tactician import policy
from tests.support import figure, scenario, wall


def skirmish(**more):
    """The two sides declare by turns: Bo, Ada, Dov, Cyr."""
    return scenario(
        figure("Bo", (24, 8), adr=3, side="Wardens"),
        figure("Ada", (4, 8), adr=4, side="Crew", tou=20),
        figure("Dov", (24, 12), adr=5, side="Wardens"),
        figure("Cyr", (4, 12), adr=6, side="Crew", tou=20),
        walls=[wall((14, 4), (14, 11))],
        size=(28, 16),
        side=[{"name": "Wardens", "doctrine": "tactician"}],
        **more,
    )


@pytest.fixture
def gate(monkeypatch):
    """The tactician waits for this to be set. It lists each thought's thread and terrain."""
    made, deliberate = threading.Event(), policy.deliberate
    made.thoughts = []

    def waiting(known, name):
        made.thoughts.append((threading.current_thread(), known.terrain))
        assert made.wait(30)
        return deliberate(known, name)

    monkeypatch.setattr(policy, "deliberate", waiting)
    yield made
    made.set()


def settle(player):
    player.qtbot.waitUntil(lambda: not player.model.is_thinking, timeout=30_000)


def test_the_window_says_that_it_is_thinking_and_takes_no_order_meanwhile(player, gate):
    match = player.open(skirmish())
    assert player.table.strip.prompt.text() == "The tactician is thinking…"
    assert not player.button("Thinking…").isEnabled()
    player.key("Return")
    assert (player.model.draft, match.declarer) == (None, "Bo")
    gate.set()
    settle(player)
    assert player.order.figure == "Ada"
    assert any(line.startswith("Bo’s reason: ") for line in player.log())
    [(thread, terrain)] = gate.thoughts
    assert thread is not threading.main_thread()
    assert terrain is not match.state.terrain and terrain.is_like(match.state.terrain)
    assert not player.window.documents.is_modified
    player.qtbot.waitUntil(gc.isenabled)


def test_the_game_and_its_undos_are_the_same_as_without_the_window(player):
    alone, match = Session.of(skirmish(), 1), player.open(skirmish())
    alone.begin()
    for request in (Declare(rest_hold=True), Resolve(), Declare(), Declare()):
        settle(player)
        player.model.send(request)
        alone.player(REFEREE).send(request)
    assert match.state.phase == 2
    assert match.journal.entries == alone.match.journal.entries


def test_an_order_that_an_undo_has_overtaken_is_dropped_and_redo_thinks_again(player, gate):
    gate.set()
    match = player.open(skirmish())
    settle(player)
    gate.clear()
    player.key("Return")
    assert match.declarer == "Dov"
    player.key("Control+Z")
    entries = len(match.journal.entries)
    gate.set()
    player.qtbot.waitUntil(gc.isenabled, timeout=30_000)
    player.qtbot.wait(30)
    assert (player.order.figure, len(match.journal.entries)) == ("Ada", entries)
    player.model.redo()
    settle(player)
    assert player.order.figure == "Cyr"


def test_a_game_that_is_closed_gets_no_order(player, gate):
    match = player.open(skirmish())
    player.window.welcome()
    gate.set()
    player.qtbot.waitUntil(gc.isenabled, timeout=30_000)
    player.qtbot.wait(30)
    assert match.declarer == "Bo"


def test_in_fog_the_screen_is_never_handed_to_the_tactician(player, gate):
    player.open(skirmish(options={"fog": True}))
    assert player.model.is_thinking
    assert player.model.viewer == Viewer("Crew")
