import math

import pytest

from tabletop.systems.ballad.rules.facts import ChangedStance, Fired, Landed, Paused
from tests.support import Scripted, figure, run, shoot, walk, wall
from tests.systems.ballad.cast import (
    BELLY,
    HEAD,
    LEFT_ARM,
    LEFT_LEG,
    MISS,
    POPGUN,
    ada,
    aim,
    bo,
    half_wall,
    hit,
    near,
)

SHORT_GUN = {**POPGUN, "band": 12}
"""From Ada's place, its first band ends at x = 17."""


def chase(*others, **more):
    """Bo is quicker than Ada, and two yards inside her first range band."""
    return Scripted(ada(weapon=SHORT_GUN), bo(adr=14), *others, **more)


def pauses(game):
    entries = (told for told in game.log.entries() if isinstance(told.fact, Paused))
    return [told.after[told.fact.who].at for told in entries]


def sequence(game, *kinds):
    return [type(fact) for fact in game.facts(kinds)]


def test_a_mover_waits_at_the_edge_of_the_band_and_finishes_after_the_shot():
    game = chase()
    game.phase(MISS, Ada=shoot("Bo"), Bo=walk((21, 10)))
    assert (pauses(game), game["Bo"].at) == ([near((17, 10))], (21, 10))
    assert game.facts(Paused)[0].landing == (21, 10)
    assert sequence(game, Paused, Fired) == [Paused, Fired]


def test_coming_into_a_nearer_band_pauses_too():
    game = Scripted(ada(weapon=SHORT_GUN), bo((20, 10), adr=14))
    game.phase(MISS, Ada=shoot("Bo"), Bo=walk((14, 10)))
    assert pauses(game) == [near((17, 10))]


def test_a_mover_waits_where_its_cover_would_change():
    # Half of Bo is hidden as his centre passes the line from Ada's eye to the wall's end.
    game = Scripted(ada(), bo(adr=14), walls=[wall((10, 11), (10, 20))])
    game.phase(MISS, Ada=shoot("Bo"), Bo=walk((15, 16)))
    assert pauses(game) == [near((15, 12))]


@pytest.mark.parametrize(
    ("rolls", "hers", "his"),
    [((MISS,), shoot("Bo"), walk((16.9, 10))), ((), aim("Bo"), walk((21, 10)))],
    ids=["same terms", "only aimed at"],
)
def test_nothing_pauses_a_mover_unless_a_shot_would_change(rolls, hers, his):
    game = chase()
    game.phase(*rolls, Ada=hers, Bo=his)
    assert pauses(game) == []


def test_a_shot_that_is_over_pauses_nobody():
    game = Scripted(ada(weapon=SHORT_GUN), bo())
    game.phase(MISS, Ada=shoot("Bo"), Bo=walk((21, 10)))
    assert (pauses(game), game["Bo"].at) == ([], (21, 10))


def test_a_shooter_felled_by_the_movers_own_action_pauses_nobody():
    game = chase()
    game.phase(*hit(3, HEAD), Ada=shoot("Bo"), Bo=shoot("Ada", **walk((19, 10))))
    assert (pauses(game), game["Bo"].at) == ([], (19, 10))


def test_a_suspended_movers_action_happens_in_its_own_turn():
    game = chase()
    game.phase(MISS, MISS, Ada=shoot("Bo"), Bo=shoot("Ada", **walk((19, 10))))
    assert sequence(game, Paused, Fired) == [Fired, Paused, Fired]


def test_the_earliest_pause_holds_until_every_shot_is_over():
    game = chase(figure("Cyr", (6, 10.9), weapon="pistol"))
    game.phase(MISS, MISS, Ada=shoot("Bo"), Cyr=shoot("Bo"), Bo=walk((21, 10)))
    assert pauses(game) == [near((6 + math.sqrt(10**2 - 0.9**2), 10))]
    assert game.facts(Landed)[-1].who == "Bo"


@pytest.mark.parametrize(
    ("wound", "x", "stance"),
    [
        (hit(3, LEFT_LEG), 21, "crouched"),
        (hit(4, LEFT_ARM), 21, "crouched"),
        (hit(4, LEFT_LEG), 17, "prone"),
        (hit(4, BELLY), 17, "prone"),
        (hit(5, HEAD), 17, "prone"),
    ],
    ids=["wounded", "maimed", "lamed", "down", "dead"],
)
def test_a_paused_mover_goes_on_unless_lamed_or_felled(wound, x, stance):
    game = chase()
    game.phase(*wound, Ada=shoot("Bo"), Bo=walk((21, 10), end_stance="crouched"))
    assert (game["Bo"].at, game["Bo"].stance) == (near((x, 10)), stance)


def test_a_paused_mover_keeps_its_landing_from_later_movers():
    game = chase(figure("Dov", (21, 14)))
    game.phase(MISS, Ada=shoot("Bo"), Bo=walk((21, 10)), Dov=walk((21, 10)))
    assert (game["Bo"].at, game["Dov"].at) == ((21, 10), near((21, 10.8)))


def test_a_lamed_mover_gives_up_its_landing():
    game = chase(figure("Dov", (21, 14)))
    game.phase(*hit(4, LEFT_LEG), Ada=shoot("Bo"), Bo=walk((21, 10)), Dov=walk((21, 10)))
    assert game["Dov"].at == (21, 10)


def test_a_paused_enemy_blocks_at_its_landing_and_not_where_it_waits():
    game = chase(figure("Cyr", (17, 12), adr=13), figure("Eve", (19, 12), adr=9))
    orders = {"Cyr": walk((17, 8)), "Eve": walk((19, 8))}
    game.phase(MISS, Ada=shoot("Bo"), Bo=run((19, 10)), **orders)
    assert (game["Cyr"].at, game["Eve"].at) == ((17, 8), near((19, 10.8)))


def test_a_lamed_mover_backs_up_if_its_pause_point_was_taken():
    game = chase(figure("Dov", (17, 14), adr=13))
    game.phase(*hit(4, LEFT_LEG), Ada=shoot("Bo"), Bo=walk((21, 10)), Dov=walk((17, 10)))
    assert (game["Dov"].at, game["Bo"].at) == ((17, 10), near((16.2, 10)))


def test_a_lamed_mover_with_no_path_to_back_along_takes_the_nearest_free_point():
    game = Scripted(ada(weapon=SHORT_GUN), bo((16.9, 10), adr=14), figure("Dov", (17, 14), adr=13))
    game.phase(*hit(4, LEFT_LEG), Ada=shoot("Bo"), Bo=walk((21, 10)), Dov=walk((17, 10.2)))
    assert game["Bo"].at == pytest.approx((17, 9.4), abs=0.05)


def test_a_mover_lamed_on_top_of_a_wall_falls_back_off_it():
    game = chase(walls=[wall((17.1, 0), (17.1, 40), height="low")])
    game.phase(*hit(4, LEFT_LEG), Ada=shoot("Bo"), Bo=walk((20, 10)))
    assert game["Bo"].at == near((16.7, 10))


def test_a_door_shut_during_the_pause_stops_the_rest_of_the_move():
    door = wall((19, 9), (19, 11), door=True, open=True)
    game = chase(figure("Cyr", (19.5, 11.5)), walls=[door])
    game.phase(MISS, Ada=shoot("Bo"), Bo=walk((21, 10)), Cyr={"door": [19, 10]})
    assert game["Bo"].at == near((18.6, 10))


def test_the_suspended_finish_in_turn_order():
    cast = figure("Cyr", (5, 20), weapon=SHORT_GUN), figure("Dov", (15, 20), adr=15)
    game = chase(*cast)
    moves = {"Bo": walk((21, 10)), "Dov": walk((21, 20))}
    game.phase(MISS, MISS, Ada=shoot("Bo"), Cyr=shoot("Dov"), **moves)
    assert [fact.who for fact in game.facts(Landed)] == ["Ada", "Cyr", "Dov", "Bo"]


@pytest.mark.parametrize(
    ("his_order", "waits_at"),
    [
        ({"stance": "crouched"}, (15, 10)),
        (walk((15, 11), end_stance="prone"), (15, 11)),
    ],
)
def test_a_change_of_stance_that_alters_cover_waits_for_the_shot(his_order, waits_at):
    game = chase(walls=[half_wall()])
    game.phase(MISS, Ada=shoot("Bo"), Bo=his_order)
    assert pauses(game) == [waits_at]
    assert sequence(game, Paused, Fired, ChangedStance) == [Paused, Fired, ChangedStance]


def test_creeping_behind_a_half_wall_is_no_better_than_standing_there_so_does_not_wait():
    game = chase(walls=[half_wall()])
    game.phase(MISS, Ada=shoot("Bo"), Bo=walk((15, 11), stance="crouched"))
    assert pauses(game) == []


def test_a_change_of_stance_in_the_open_does_not_wait():
    game = chase()
    game.phase(MISS, Ada=shoot("Bo"), Bo={"stance": "prone"})
    assert sequence(game, Paused, Fired, ChangedStance) == [ChangedStance, Fired]
