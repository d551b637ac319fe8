from functools import cache

import pytest

from tabletop.systems.protocol.display import Line
from tabletop.systems.registry import SYSTEMS
from tabletop.ui.app.menus import MENUS, _editing
from tests.harness import Kind, play
from tests.kinds import KINDS
from tests.sampling import sample, seeds
from tests.support import scenario
from tests.toy import SNOWBALLS
from tests.uneven import with_height

SEEDS = sample((0, 1, 2, 9), range(12))
"""The four are in fog, at night, in neither and in both."""


@cache
def played(kind, seed):
    """Returns how often each fact came up, and the keys of the controls that were shown."""
    keys = set()
    return play(KINDS[kind], seed, keys), keys


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_random_legal_game_breaks_nothing(kind, seed):
    facts, _ = played(kind, seed)
    assert facts.total() > 5


@pytest.mark.parametrize("seed", seeds(2, 4))
@pytest.mark.parametrize("kind", KINDS)
def test_a_random_game_on_uneven_ground_breaks_nothing(kind, seed):
    assert play(with_height(KINDS[kind]), seed).total() > 5


@pytest.mark.parametrize(
    "seed",
    [57, 222, 408, 1143, 1284],
    ids=["hidden bystander", "unseen dice", "unseen swap", "let pass unseen", "hidden grabber"],
)
def test_a_rare_case_of_fog_breaks_nothing(seed):
    assert play(KINDS["firefight"], seed).total() > 5


@pytest.mark.parametrize("kind", KINDS)
def test_no_controls_key_is_taken_by_the_window(kind, qapp):
    """The window's would win. Those of the editor alone are off while a game is played."""
    commands = [c for menu in MENUS.values() for c in menu if c and c.enabled is not _editing]
    taken = {keys.toString() for command in commands for keys in command.shortcuts()}
    used = {key for seed in SEEDS for key in played(kind, seed)[1]}
    assert used and "T" in taken
    assert not used & taken


def test_a_name_that_leaks_through_fog_is_caught(monkeypatch):
    def gossip(fact):
        return [Line(repr(fact), f"F{number}") for number in range(6)]

    monkeypatch.setattr(SYSTEMS["step"].presenter, "rumours", gossip)
    with pytest.raises(AssertionError, match="has never seen"):
        play(KINDS["step"], seed=0)


def test_the_harness_plays_any_system(monkeypatch):
    monkeypatch.setitem(SYSTEMS, "snowballs", SNOWBALLS)
    pair = [{"name": name, "side": name, "at": [x, 5]} for name, x in (("Ann", 2), ("Ben", 18))]
    kind = Kind(lambda rng: scenario(*pair, size=(20, 10), system="snowballs"), phases=2)
    assert play(kind, seed=3)["toy.threw"] > 0
