"""Whoever can shoot can be shot back."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tabletop.session import queries
from tests.support import Scripted, shoot, walk, wall
from tests.systems.ballad.cast import MISS, ada, aim, allows, bo, order

EYES = {"standing": 1.8, "crouched": 0.9, "prone": 0.3}


def slit(height):
    """A wall just before Bo, with a gap too thin to show a twentieth of him."""
    line = (14.55, 0), (14.55, 40)
    return [wall(*line, height=height - 0.02), wall(*line, bottom=height + 0.045)]


CORNER = [wall((14.4, 0), (14.4, 10.265))]


@pytest.mark.parametrize("walls", [slit(1.8), CORNER], ids=["slit", "corner"])
@pytest.mark.parametrize("action", [shoot, aim])
def test_a_hidden_figure_that_declares_a_shot_or_aim_has_eight_tenths_cover(walls, action):
    game = Scripted(ada(), bo(), walls=walls)
    assert queries.sight(game, "Ada", "Bo")["cover"] == "full"
    order(game, "Bo", **action("Ada"))
    assert queries.sight(game, "Ada", "Bo")["cover"] == "eight-tenths"
    assert allows(game, "Ada", **shoot("Bo"))


def test_the_exposure_lasts_through_the_next_phase_and_no_longer():
    game = Scripted(ada(), bo(adr=14), walls=slit(1.8))
    game.phase(MISS, Bo=shoot("Ada"))
    assert allows(game, "Ada", **shoot("Bo"))
    game.phase()
    assert queries.sight(game, "Ada", "Bo")["cover"] == "full"
    assert not allows(game, "Ada", **shoot("Bo"))


@pytest.mark.parametrize("then", [walk((15, 11)), {"end_stance": "crouched"}])
def test_moving_off_or_ducking_after_the_shot_ends_the_exposure(then):
    game = Scripted(ada(), bo(adr=14), walls=slit(1.8))
    game.phase(MISS, Bo=shoot("Ada", **then))
    assert not allows(game, "Ada", **shoot("Bo"))


def test_a_figure_that_drops_to_fire_through_a_low_slit_can_be_shot_through_it():
    game = Scripted(ada(stance="crouched"), bo(), walls=slit(0.9))
    order(game, "Bo", **shoot("Ada", stance="crouched"))
    assert allows(game, "Ada", **shoot("Bo"))


def test_declaring_to_stand_up_from_a_low_slit_does_not_end_the_exposure():
    game = Scripted(ada(stance="crouched"), bo(stance="crouched"), walls=slit(0.9))
    game.phase(MISS, Bo=shoot("Ada"))
    order(game, "Bo", stance="standing")
    assert allows(game, "Ada", **shoot("Bo"))


stances = st.sampled_from(list(EYES))


@given(stances, stances, st.floats(6, 14), st.floats(0.05, 0.25))
def test_whoever_fires_through_a_slit_at_an_eye_can_be_shot_back(was, fires, y, gap):
    line, eye = ((14.55, 0), (14.55, 40)), EYES[fires]
    walls = [wall(*line, height=eye - gap / 2), wall(*line, bottom=eye + gap / 2)]
    game = Scripted(ada((5, y), stance=fires), bo(stance=was), walls=walls)
    assume(allows(game, "Bo", **shoot("Ada", stance=fires)))
    order(game, "Bo", **shoot("Ada", stance=fires))
    assert allows(game, "Ada", **shoot("Bo"))
