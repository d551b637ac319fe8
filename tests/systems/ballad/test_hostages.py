import pytest

from tabletop.engine.dice import total
from tabletop.session import queries
from tabletop.systems.ballad.rules.facts import (
    Paused,
    Wounded,
)
from tests.support import Scripted, run, shoot, walk
from tests.systems.ballad.cast import (
    BELLY,
    CHEST,
    HEAD,
    LEFT_ARM,
    LEFT_LEG,
    MISS,
    VITALS,
    ada,
    allows,
    at_least,
    bo,
    extra,
    hit,
    near,
    played,
    refusal,
    shots,
    wounds,
    written,
)

GRAB = {"action": "take hostage", "target": "Cyr"}
WINS, TIES = (3, 2), (2, 2)


def standoff(gap=1.2, **his):
    """Cyr, of Ada's side, is within Bo's reach and has his back to him."""
    return ada(proficiency=14), bo(), extra("Cyr", (15, 10 + gap), facing=90, **his)


def holding(**his):
    game = Scripted(*standoff(**his))
    game.phase("yes", Bo={**GRAB, "facing": 180})
    return game


@pytest.mark.parametrize(("rolls", "condition"), [(WINS, "held"), (TIES, "up")])
def test_a_grab_must_win_an_adr_test(rolls, condition):
    game = played(*standoff(), order=[written("Bo", **GRAB)], script=rolls)
    assert [(dice.who, dice.count, dice.tn) for dice in game.asked] == [
        ("Bo", 10, 7),
        ("Cyr", 8, 7),
    ]
    assert (game["Cyr"].condition, game["Bo"].acted) == (condition, 1)


def test_a_written_order_may_yield():
    game = played(*standoff(), order=[written("Bo", **GRAB), written("Cyr", react=["yielding"])])
    assert "Cyr yields, and is Bo’s hostage." in game.text()


@pytest.mark.parametrize(("gap", "allowed"), [(1.5, True), (1.51, False)])
def test_the_victim_must_be_adjacent(gap, allowed):
    assert allows(Scripted(*standoff(gap)), "Bo", **GRAB) == allowed


def test_a_quicker_victim_pauses_for_the_grab_and_goes_on_if_it_fails():
    game = Scripted(*standoff(adr=14))
    game.phase(*TIES, Bo=GRAB, Cyr=run((15, 16), facing=90))
    assert ([fact.who for fact in game.facts(Paused)], game["Cyr"].at) == (["Cyr"], (15, 16))


def test_a_hostage_loses_its_declared_shot_and_has_no_turn():
    game = Scripted(*standoff())
    game.phase(*WINS, Bo=GRAB, Cyr=shoot("Bo"))
    game.begin_phase()
    assert (shots(game), game.state.turn_order) == ([], ("Ada", "Bo"))


@pytest.mark.parametrize("face", [LEFT_LEG, CHEST])
def test_a_hostage_takes_locations_one_to_seven_and_never_dodges(face):
    game = holding()
    game.phase(*hit(1, face), LEFT_ARM, 2, Ada=shoot("Bo"))
    assert wounds(game) == [("Cyr", "left arm", 2)]


def test_the_vitals_neck_and_head_show_past_a_hostage():
    game = holding()
    assert queries.odds(game, "Ada", "Bo")["struck"]["Cyr"] == pytest.approx(at_least(4, 14) * 0.7)
    game.phase(*hit(1, VITALS), Ada=shoot("Bo"))
    assert wounds(game) == [("Bo", "vitals", 1)]


@pytest.mark.parametrize(("facing", "bystanders"), [(90, ["Cyr"]), (89, [])])
def test_a_hostage_shields_the_front_half_and_is_turned_with_its_holder(facing, bystanders):
    game = holding()
    game.phase(MISS, Ada=shoot("Bo"), Bo={"facing": facing})
    game.phase(MISS, *TIES, Ada=shoot("Bo"))
    assert [each.name for each in game["Ada"].plan.shot.bystanders] == bystanders
    assert game["Cyr"].at == pytest.approx((15, 10.8), abs=0.05)


def test_a_holder_that_keeps_still_does_not_haul_its_hostage_about():
    game = holding()
    game.phase()
    assert "hauls" not in game.text()


def test_a_call_past_a_hostage_costs_two_more():
    game = holding()
    game.phase(5, Ada=shoot("Bo", call="head"))
    assert (game.asked[0].count, wounds(game)) == (6, [("Bo", "head", 1)])


@pytest.mark.parametrize(("bs", "hurt"), [(1, ["Cyr"]), (2, ["Cyr", "Bo"])])
def test_a_bullet_goes_through_a_level_three_wound_less_tou_and_armour(bs, hurt):
    game = holding(tou=2, armour=1)
    game.phase(*hit(0, BELLY), LEFT_ARM, bs, Ada=shoot("Bo"))
    struck = game.facts(Wounded)
    assert [fact.who for fact in struck] == hurt
    assert [total(fact.working) for fact in struck] == [4 + bs - 1 - 2, 4 + bs - 3 - 4][: len(hurt)]


def test_a_holder_drags_its_hostage_at_half_its_allowance():
    game = holding()
    assert "may go 4.0 yd" in refusal(game, "Bo", **walk((15, 14.1)))
    game.phase(Bo=walk((15, 14), facing=180))
    assert game["Cyr"].at == near((14.2, 14))


def test_the_pace_is_halved_from_the_grab_until_the_release():
    assert not allows(Scripted(*standoff()), "Bo", **GRAB, **walk((20, 10)))
    assert allows(holding(), "Bo", action="release", **walk((23, 10)))


def test_a_released_hostage_is_back_in_the_next_phase():
    game = holding()
    game.phase(Bo={"action": "release"})
    assert "Bo releases Cyr." in game.text()
    game.phase(MISS, Cyr=shoot("Bo"))
    assert shots(game) == [("Cyr", "Bo")]


def test_a_hold_ends_when_the_holder_falls():
    game = holding()
    game.phase(*hit(3, HEAD), Ada=shoot("Bo"))
    assert game["Cyr"].is_fighting and "Bo loses hold of Cyr." in game.text()


def test_a_hold_ends_when_the_hostage_falls():
    game = holding()
    game.phase(*hit(0, BELLY), HEAD, 3, Ada=shoot("Bo"))
    assert (game["Bo"].hostage, game["Cyr"].condition) == (None, "down")


def test_one_who_has_surrendered_is_taken_without_a_roll_and_stays_out_afterwards():
    game = Scripted(*standoff())
    game.phase(Cyr={"action": "surrender"})
    game.phase(Bo=GRAB)
    assert game["Cyr"].condition == "held"
    game.phase(Bo={"action": "release"})
    assert game["Cyr"].condition == "surrendered"
