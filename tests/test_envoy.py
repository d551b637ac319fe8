"""The bundled rescue can be won by stealth or by force."""

from dataclasses import replace

import pytest

from tabletop.files.opening import open_match
from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.declarations import BalladOrder


@pytest.fixture(scope="module")
def mission():
    return open_match("envoy", 1).scenario


def walk(name, phase, *stops):
    return [BalladOrder(figure=name, phase=phase + n, path=(at,)) for n, at in enumerate(stops)]


def creeping(crossing):
    """Bram goes in alone. He starts across the yard in that phase, and the envoy a lap later."""
    there = [(x, 28.5) for x in (20, 26, 32, 37.5)] + [(41.75, 27), (41.75, 24.5)]
    back = [(41.75, 14), (41.75, 19.5), (41.75, 24.5), (41.75, 27.5), (46, 29)]
    return (
        *walk("Bram", 1, *there),
        *walk("Bram", crossing, (41.75, 18.6), (41.75, 12.7), (41.75, 11.6)),
        *(
            BalladOrder(figure="Bram", phase=crossing + n, action="force", door=(41.75, 11))
            for n in (3, 4, 6)
        ),
        *walk("Bram", crossing + 7, (42.4, 8.3)),
        BalladOrder(figure="Bram", phase=crossing + 9, action="free", target="Envoy"),
        *walk("Envoy", crossing + 10, (41.5, 10), *back),
    )


def test_it_is_won_unnoticed_by_timing_the_patrol(mission):
    match = Match(replace(mission, orders=creeping(13)), 1)
    match.play()
    assert match.state.ending.reason == "Crew made the rescue."
    assert not any(match.state[name].is_aware for name in ("Marl", "Oster", "Kestrel"))
    assert match.state["Corvin"].is_waiting


def test_crossing_in_front_of_the_patrol_brings_the_reinforcements(mission):
    match = Match(replace(mission, orders=creeping(10)), 1)
    match.play(13)
    assert not match.state["Corvin"].is_waiting


def test_it_can_be_won_by_force(mission):
    def is_stormed(seed):
        (match := Match(mission, seed)).play(auto=True)
        return queries.summary(match)["winner"] == "Crew" and not match.state["Corvin"].is_waiting

    assert any(map(is_stormed, range(1, 6)))
