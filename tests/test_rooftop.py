"""The claims that the bundled rooftop scenario makes in its description."""

from dataclasses import replace

import pytest

from tabletop.files.opening import open_match
from tabletop.session import queries
from tabletop.session.match import Match


@pytest.fixture(scope="module")
def raid():
    return open_match("rooftop", 1).scenario


def with_map(scenario, **changes):
    return Match(replace(scenario, map=replace(scenario.map, **changes)), 1)


def test_only_the_roof_lets_vesna_shoot_ilya(raid):
    assert queries.odds(with_map(raid), "Vesna", "Ilya")["hit"] > 0
    assert queries.sight(with_map(raid), "Brock", "Ilya")["cover"] == "full"
    assert (
        queries.sight(with_map(raid, platforms=(), stairs=()), "Vesna", "Ilya")["cover"] == "full"
    )


def test_the_gate_lamp_makes_an_easy_mark_of_a_figure_under_it(raid):
    figures = tuple(replace(s, at=(18.0, 13.0)) if s.name == "Maud" else s for s in raid.figures)
    at_the_gate = replace(raid, figures=figures)
    lit = queries.odds(with_map(at_the_gate), "Vesna", "Maud")
    dark = queries.odds(with_map(at_the_gate, lamps=()), "Vesna", "Maud")
    # The dark takes half of seven dice, rounding down. Four successes are needed, at even odds.
    assert (lit["pool"], dark["pool"]) == (7, 4)
    assert (lit["hit"], dark["hit"]) == pytest.approx((1 / 2, 1 / 16))
