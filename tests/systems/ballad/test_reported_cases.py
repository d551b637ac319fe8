"""Scenarios in which a reaction was once ruled wrongly, played from their files."""

import pytest

from tabletop.board.facts import Moved
from tabletop.files.opening import open_match
from tabletop.session import queries
from tests.support import CASES


def opened(name):
    return open_match(CASES / f"{name}.toml", 3)


def played(name):
    (match := opened(name)).play()
    return match


def log_of(name):
    return " ".join(line.text for each in played(name).log.phases() for line in each.lines)


@pytest.mark.parametrize(
    ("name", "hit"), [("active-defense-shuffle", 0.828), ("suppression-cannot-hit", 0.1875)]
)
def test_the_chance_to_hit(name, hit):
    assert queries.odds(opened(name), "Ada", "Bo")["hit"] == pytest.approx(hit, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("covering-fire-ignores-charge", "Bo fires at Ada"),
        ("covering-fire-ignores-pop-up", "Bo fires at Ada"),
        ("engaged-target-control", "Bo holds fire"),
        ("engaged-target-shoots-first", "Bo holds fire"),
        ("no-reload-on-ducking", "Ada reloads"),
        ("no-swap-with-a-mover", "Ada swaps places with Cy"),
        ("sprint-two-inches", "Ada engages Bo"),
        ("suppression-cannot-hit", "Bo is pinned"),
    ],
)
def test_what_happens(name, words):
    assert words in log_of(name)


def test_an_engager_walks_no_further_than_its_allowance():
    match = played("engager-overruns-mob")
    moves = (told.fact for told in match.log.entries() if isinstance(told.fact, Moved))
    assert sum(move.path.length for move in moves if move.who == "Ada") <= 6
    assert match.state["Ada"].engaged == ("Bo",)
