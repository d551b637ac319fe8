"""What a roll says that it needs, and why a chance is 0%."""

import pytest

from tabletop.board.knowledge import REFEREE
from tabletop.engine.dice import Dice
from tabletop.session.intents import PointAt
from tabletop.session.session import Session
from tabletop.session.wording import needs_words
from tests.support import Scripted, figure, shoot


@pytest.mark.parametrize(
    ("dice", "words"),
    [
        (Dice("Ada", "", 9, tn=6, at_least=4), "4 needed · 75% likely"),  # 382 of 512
        (Dice("Ada", "", 3, 6, at_most=10), "10 or less needed · 50% likely"),
        (Dice("Ada", "", 1, 20, at_least=16), "16 or more needed · 25% likely"),
        (Dice("Ada", "", 3, tn=6, at_least=4), "4 needed · 0%: the dice can give no more than 3"),
        (
            Dice("Ada", "", 1, 100, at_most=-5),
            "-5 or less needed · 0%: the dice can give no lower than 1",
        ),
        (Dice("Ada", "", 1, 6), ""),
    ],
)
def test_a_roll_says_what_it_needs_and_how_likely_that_is(dice, words):
    assert needs_words(dice) == words


def test_a_shots_roll_needs_its_rs():
    game = Scripted(figure("Ada", (5, 5), adr=9), figure("Bo", (10, 5)))
    game.phase(0, Ada=shoot("Bo"))
    assert game.asked[0].at_least == 4


@pytest.mark.parametrize(
    ("dice", "why"), [(3, "It needs 4 successes, and has only 3 dice."), (4, "")]
)
def test_a_shot_with_no_chance_says_why(dice, why):
    game = Scripted(figure("Ada", (5, 5), proficiency=dice), figure("Bo", (10, 5), adr=9))
    (player := Session(game).player(REFEREE)).send(PointAt("Bo"))
    assert player.view.draft.preview.assessment.why_not == why
