import pytest

from tabletop.systems.ballad.rules.facts import Bled
from tests.support import Scripted, figure, shoot, walk
from tests.systems.ballad.cast import (
    BELLY,
    CHEST,
    GROIN,
    HEAD,
    LEFT_ARM,
    LEFT_LEG,
    MISS,
    NECK,
    RIGHT_ARM,
    RIGHT_LEG,
    VITALS,
    ada,
    allows,
    bo,
    hit,
    refusal,
)

TABLE = {
    (LEFT_LEG, RIGHT_LEG, LEFT_ARM, RIGHT_ARM): [
        (1, 2, 0),
        (2, 4, 1),
        (4, 6, 3),
        (5, 8, 6),
        "down",
    ],
    (GROIN, BELLY, CHEST): [(1, 3, 0), (3, 5, 2), (5, 8, 5), "down", "dead"],
    (VITALS, NECK, HEAD): [(2, 4, 1), (4, 7, 4), "down", "dead", "dead"],
}


def wounded(*wounds, rules=None, **sheet):
    """Ada wounds Bo once a phase. Dov keeps the fight going if he falls."""
    game = Scripted(ada(), bo(**sheet), figure("Dov", (40, 30)), rules=rules or {})
    for wound in wounds:
        game.phase(*wound, Ada=shoot("Bo"))
    return game


@pytest.mark.parametrize(
    ("face", "column"), [(face, column) for faces, column in TABLE.items() for face in faces]
)
def test_each_location_and_level_does_what_the_table_says(face, column):
    victims = [wounded(hit(level, face), grit=0)["Bo"] for level in range(1, 6)]
    found = [(v.stun, v.pain, v.bleeding) if v.status == "up" else v.status for v in victims]
    assert found == column


@pytest.mark.parametrize(
    ("weapon", "sheet", "bs", "level"),
    [
        ("pistol", {}, 0, 2),
        ("pistol", {"tou": 5}, 2, 3),
        ("pistol", {}, 6, 5),
        ("carbine", {"armour": 3}, 0, 2),
        ("carbine", {"armour": 1}, 0, 3),
        ("carbine", {"armour": "mail"}, 0, 1),
        ("carbine", {"armour": {"torso": 4}}, 0, 1),
        ("carbine", {"armour": {"head": 9}}, 0, 3),
    ],
)
def test_the_level_is_damage_and_bs_less_tou_and_what_ap_leaves_of_armour(weapon, sheet, bs, level):
    game = Scripted(ada(weapon=weapon), bo((10, 10), **sheet))
    game.phase(4 + bs, BELLY, Ada=shoot("Bo"))
    assert [wound.level for wound in game["Bo"].wounds] == [level]


@pytest.mark.parametrize("tou", [4, 9])
def test_under_level_one_is_no_wound(tou):
    victim = wounded(hit(0, HEAD), tou=tou)["Bo"]
    assert (victim.wounds, victim.stun, victim.status) == ((), 0, "up")


def test_the_wound_table_can_be_overridden():
    rules = {"wounds": {"limb": {"1": {"effect": "dead"}}}}
    assert wounded(hit(1, LEFT_ARM), rules=rules)["Bo"].status == "dead"


def test_stun_comes_off_the_next_pool_only_and_pain_less_grit_off_every_one():
    game = wounded(hit(1, BELLY), hit(1, LEFT_ARM))
    pools = []
    for _ in range(2):
        game.phase(MISS, Bo=shoot("Ada"))
        pools.append(game.asked[0].count)
    assert pools == [10 - (1 + 1) - (3 + 2 - 2), 10 - (3 + 2 - 2)]


def test_grit_to_spare_adds_no_dice():
    game = wounded(hit(1, LEFT_ARM), grit=9)
    game.phase(MISS, Bo=shoot("Ada"))
    assert game.asked[0].count == 10 - 1


def test_a_useless_leg_drops_the_figure_prone_for_good():
    game = wounded(hit(4, RIGHT_LEG))
    assert game["Bo"].stance == "prone"
    for rising in ({"stance": "crouched"}, {"stance": "sprinting"}, {"end_stance": "standing"}):
        assert "useless leg" in refusal(game, "Bo", **rising)
    assert allows(game, "Bo", **shoot("Ada", **walk((15, 10.3))))


def test_a_figure_lamed_before_its_turn_stays_where_it_fell():
    game = Scripted(ada(), bo(stance="crouched"))
    game.phase(*hit(4, LEFT_LEG), Ada=shoot("Bo"), Bo=walk((15, 14), stance="standing"))
    assert (game["Bo"].at, game["Bo"].stance) == ((15, 10), "prone")


@pytest.mark.parametrize(("weapon", "usable"), [("pistol", True), ("carbine", False)])
def test_a_useless_arm_bars_two_handed_weapons(weapon, usable):
    game = wounded(hit(4, LEFT_ARM), weapon=weapon)
    assert allows(game, "Bo", **shoot("Ada")) == usable


@pytest.mark.parametrize(("second", "usable"), [(LEFT_ARM, True), (RIGHT_ARM, False)])
def test_a_pistol_needs_one_good_arm(second, usable):
    game = wounded(hit(4, LEFT_ARM), hit(4, second))
    assert allows(game, "Bo", **shoot("Ada")) == usable


def test_an_arm_lost_before_its_turn_stops_a_declared_rifle_shot():
    game = Scripted(ada(), bo(weapon="rifle"))
    game.phase(*hit(4, LEFT_ARM), Ada=shoot("Bo"), Bo=shoot("Ada"))
    assert (game["Bo"].ammo, game["Bo"].acted) == (5, 0)


@pytest.mark.parametrize(
    ("wound", "successes", "health"),
    [
        (hit(2, LEFT_ARM), 0, 3),
        (hit(3, BELLY), 1, 4),
        (hit(4, LEFT_ARM), 1, 3),
        (hit(4, LEFT_ARM), 2, 4),
    ],
    ids=["1 fails", "5 needs one", "6 fails with one", "6 needs two"],
)
def test_at_the_rounds_end_a_bleeding_figure_rolls_end_or_loses_health(wound, successes, health):
    game = wounded(wound, end=5)
    game.phase()
    game.phase(successes)
    assert [(dice.count, dice.tn) for dice in game.asked] == [(5, 7)]
    assert game["Bo"].health == health


def test_the_bleeding_of_several_wounds_adds_up():
    game = wounded(hit(3, LEFT_ARM), hit(3, RIGHT_ARM))
    game.phase(1)
    assert game["Bo"].health == 3


def test_a_figure_that_does_not_bleed_rolls_nothing():
    game = wounded(hit(1, BELLY))
    game.play(2)
    assert not game.facts(Bled)


def test_bleeding_to_no_health_fells_a_figure_and_can_end_the_fight():
    game = Scripted(ada(), bo(health=1))
    game.phase(*hit(2, BELLY), Ada=shoot("Bo"))
    game.phase()
    game.phase(0)
    assert (game["Bo"].status, game.state.ending.winner) == ("down", "Crew")
