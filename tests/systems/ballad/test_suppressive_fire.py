import pytest

from tabletop.session import queries
from tabletop.systems.ballad.rules.facts import (
    Fired,
)
from tests.support import Scripted, shoot, walk, wall
from tests.systems.ballad.cast import (
    HEAD,
    MISS,
    ada,
    aim,
    allows,
    at_least,
    bo,
    by_reason,
    extra,
    half_wall,
    hit,
    near,
    played,
    shots,
    wounds,
    written,
)

BURST = {"action": "suppressive fire", "at": [15, 10]}
SPRAYER = {"base": "submachine gun", "damage": 4, "band": 25}


def gunner(**sheet):
    return ada(**{"weapon": SPRAYER, "proficiency": 11, **sheet})


def test_everyone_in_the_circle_is_shot_once_at_two_dice_less_for_five_rounds():
    others = extra("Cyr", (15, 12)), extra("Dov", (15, 7.9))
    game = played(gunner(), bo(), *others, order=[written("Ada", **BURST)], script=[MISS, MISS])
    assert shots(game) == [("Ada", "Bo"), ("Ada", "Cyr")]
    assert ([dice.count for dice in game.asked], game["Ada"].ammo, game["Ada"].acted) == (
        [9, 9],
        25,
        1,
    )
    assert "Ada lays Suppressive Fire, spending 5 rounds." in game.text()


@pytest.mark.parametrize(
    ("sheet", "allowed"),
    [({"ammo": 5}, True), ({"ammo": 4}, False), ({"weapon": "carbine"}, False)],
)
def test_it_takes_an_automatic_weapon_and_five_rounds(sheet, allowed):
    assert allows(Scripted(gunner(**sheet), bo()), "Ada", **BURST) == allowed


def test_a_figure_in_full_cover_is_safe():
    game = Scripted(gunner(), bo(stance="crouched"), walls=[half_wall()])
    game.phase(Ada=BURST)
    assert (shots(game), game["Ada"].ammo) == ([], 25)


@pytest.mark.parametrize("adr", [10, 14], ids=["after the burst begins", "before"])
def test_a_mover_is_shot_once_where_its_path_enters_the_circle(adr):
    game = Scripted(gunner(), bo((15, 14), adr=adr))
    game.phase(MISS, Ada=BURST, Bo=walk((15, 11), (15, 13), (15, 10)))
    assert [fact.shot.body.at for fact in game.facts(Fired)] == [near((15, 12))]
    assert game["Bo"].at == (15, 10)


@pytest.mark.parametrize(
    "escape", [walk((15, 16)), {"stance": "crouched"}, {"end_stance": "prone"}], ids=str
)
def test_a_quicker_figure_can_neither_leave_the_circle_nor_duck_in_time(escape):
    game = Scripted(gunner(), bo(adr=14), walls=[half_wall()])
    game.phase(*hit(1, HEAD), Ada=BURST, Bo=escape)
    assert wounds(game) == [("Bo", "head", 1)]


def test_a_gunner_who_has_been_engaged_stops_firing():
    game = Scripted(gunner(), bo((5, 13)), extra("Dov", (15, 14)))
    game.phase(Ada=BURST, Bo={"action": "engage", "target": "Ada"}, Dov=walk((15, 10)))
    assert shots(game) == []


def test_the_odds_are_those_of_two_dice_less_and_no_aim():
    game = Scripted(gunner(), bo(), order=[written("Ada", 2, **BURST)])
    game.phase(Ada=aim("Bo"))
    assert queries.odds(game, "Ada", "Bo")["hit"] == pytest.approx(at_least(4, 9))


def test_a_pin_costs_two_dice_once_until_the_end_of_the_next_phase():
    game = Scripted(gunner(), bo(), extra("Cyr", (5, 14), adr=11, weapon=SPRAYER))
    game.phase(MISS, MISS, MISS, Ada=BURST, Cyr=BURST, Bo=shoot("Ada"))
    assert "pinned" in game.system.presenter.card(game.state, "Bo").summary
    game.phase(MISS, Bo=shoot("Ada"))
    game.phase(MISS, Bo=shoot("Ada"))
    pools = [by_reason(fact.pool) for fact in game.facts(Fired) if fact.shot.shooter == "Bo"]
    assert [pool.get("pinned") for pool in pools] == [-2, -2, None]


@pytest.mark.parametrize(("proficiency", "is_pinned"), [(6, True), (5, False)])
def test_a_ducked_figure_is_pinned_by_a_burst_that_could_hit(proficiency, is_pinned):
    game = Scripted(gunner(proficiency=proficiency), bo(stance="crouched"), walls=[half_wall()])
    game.phase(Ada=BURST)
    assert bool(game["Bo"].pin) == is_pinned


@pytest.mark.parametrize(("x", "ammo"), [(13.5, 25), (10, 30)], ids=["sees cover", "sees nothing"])
def test_a_written_burst_at_an_unseen_circle_lapses(x, ammo):
    game = played(gunner(), bo(), walls=[wall((x, 0), (x, 40))], order=[written("Ada", **BURST)])
    assert (game["Ada"].ammo, "can see neither" in game.text()) == (ammo, ammo == 30)
