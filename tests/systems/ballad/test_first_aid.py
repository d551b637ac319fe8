import pytest

from tests.support import Scripted, shoot, walk
from tests.systems.ballad.cast import (
    BELLY,
    LEFT_ARM,
    ada,
    allows,
    bo,
    extra,
    hit,
    played,
    refusal,
    written,
)


def aid(target=None):
    return {"action": "first aid", "target": target} if target else {"action": "first aid"}


def bleeding(gap=1.5, **more):
    """Bo has a wound that bleeds 1, and his friend Dov stands by."""
    game = Scripted(ada(), bo(), extra("Dov", (15, 10 + gap)), **more)
    game.phase(*hit(2, LEFT_ARM), Ada=shoot("Bo"))
    return game


def test_first_aid_stops_the_worst_bleeding_and_leaves_the_pain():
    game = bleeding()
    game.phase(*hit(2, BELLY), Ada=shoot("Bo"), Dov=aid("Bo"))
    assert ([wound.bleed for wound in game["Bo"].wounds], game["Bo"].pain) == ([1, 0], 7)
    assert "Dov gives First Aid, and stops the bleeding from Bo’s belly." in game.text()


def test_a_written_order_without_a_target_treats_the_figure_itself():
    orders = [written("Ada", **shoot("Bo")), written("Bo", 2, **aid()), written("Bo", 3)]
    game = played(ada(), bo(), order=orders, script=hit(2, LEFT_ARM))
    assert (game["Bo"].bleeding, game["Bo"].health) == (0, 4)


@pytest.mark.parametrize(("gap", "allowed"), [(1.5, True), (1.51, False)])
def test_the_patient_must_be_adjacent(gap, allowed):
    assert allows(bleeding(gap), "Dov", **aid("Bo")) == allowed


def test_there_must_be_bleeding_to_stop():
    assert "no bleeding" in refusal(bleeding(), "Dov", **aid())


@pytest.mark.parametrize("his_order", [walk((15, 6)), aid()], ids=["has walked off", "is treated"])
def test_first_aid_that_comes_too_late_spends_no_action(his_order):
    game = bleeding()
    game.phase(Dov=aid("Bo"), Bo=his_order)
    assert game["Dov"].acted == 0 and "Dov does not act" in game.text()
