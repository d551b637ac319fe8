"""A sample of the monkey's runs: the table in every system, and every other page in one."""

from itertools import cycle

import pytest

from tabletop.files.scenarios.examples import examples
from tabletop.ui.panels.strip import Cards
from tests.monkey import PAGES, run, start_of
from tests.sampling import sample

EXAMPLES = ("underworld", "arena", "shrine", "brawl", "depot")
STARTS = {start_of(seed): seed for seed in range(len(examples()) * len(PAGES))}
SAMPLE = [
    *((example, "table") for example in EXAMPLES),
    *zip(cycle(EXAMPLES), (page for page in PAGES if page != "table")),
]


@pytest.mark.parametrize(("example", "page"), SAMPLE)
def test_the_monkey_raises_nothing(qapp, example, page):
    assert run(STARTS[example, page], steps=sample(20, 30)) == ""


def test_the_monkey_hears_of_an_exception_that_qt_swallows(qapp, monkeypatch):
    monkeypatch.setattr(Cards, "_paint_card", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in run(STARTS["duel", "table"], steps=1)
