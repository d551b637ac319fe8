import pytest

from tabletop.systems.registry import SYSTEMS
from tests.harness import Kind, play
from tests.kinds import KINDS
from tests.support import scenario
from tests.toy import Snowballs


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", KINDS)
def test_a_random_legal_game_breaks_nothing(kind, seed):
    assert play(KINDS[kind], seed).total() > 5


def test_the_harness_plays_any_system(monkeypatch):
    monkeypatch.setitem(SYSTEMS, "snowballs", Snowballs())
    pair = [{"name": name, "side": name, "at": [x, 5]} for name, x in (("Ann", 2), ("Ben", 18))]
    kind = Kind(lambda rng: scenario(*pair, size=(20, 10), system="snowballs"), phases=2)
    assert play(kind, seed=3)["toy.threw"] > 0
