import pytest

from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.facts import (
    Engaged,
    FellShort,
    Fired,
)
from tests.support import Scripted, run, scenario, shoot, walk, wall
from tests.systems.ballad.cast import (
    HEAD,
    LEFT_LEG,
    MISS,
    ada,
    allows,
    at_least,
    bo,
    by_reason,
    corner,
    extra,
    hit,
    near,
    played,
    refusal,
    shots,
    step_until,
    written,
)


def engage(target="Bo", **more):
    return {"action": "engage", "target": target, **more}


def charge(target="Bo", **more):
    return {"action": "charge", "target": target, **more}


def sprint(*path):
    return walk(*path, stance="sprinting")


def closed(*figures, script=(), until=Engaged, walls=(), ground=(), **orders):
    game = Scripted(*figures, walls=walls, ground=list(ground))
    game.give(**orders)
    step_until(game, until, *script)
    return game


@pytest.mark.parametrize(
    ("action", "gap", "allowed"),
    [(engage, 7.5, True), (engage, 7.6, False), (charge, 13.5, True), (charge, 13.6, False)],
)
def test_engage_reaches_mob_and_charge_twice_that_to_within_a_yard_and_a_half(action, gap, allowed):
    assert allows(Scripted(ada(mob=6), bo((5 + gap, 10))), "Ada", **action()) == allowed


def test_contact_engages_both_and_spends_the_action():
    game = closed(ada(), bo((10, 10)), Ada=engage())
    assert (game["Ada"].at, game["Ada"].acted) == (near((8.5, 10)), 1)
    assert (game["Ada"].engaged, game["Bo"].engaged) == (("Bo",), ("Ada",))


def test_an_engager_needs_no_sight_and_finds_its_own_way_round():
    game = closed(ada((8, 10), mob=8), bo((12, 10)), walls=[corner()], Ada=engage())
    assert game["Ada"].at[0] > 10


def test_a_wall_keeps_apart_two_who_are_otherwise_adjacent():
    game = Scripted(ada((9.4, 10)), bo((10.6, 10)), walls=[wall((10, 0), (10, 40))])
    assert "no way" in refusal(game, "Ada", **engage())


def test_a_target_that_runs_pauses_at_the_edge_of_the_reach_and_is_caught_there():
    game = closed(ada(mob=6), bo((10, 10), adr=14), Ada=engage(), Bo=run((18, 10)))
    assert (game["Bo"].at, game["Ada"].at) == (near((12.5, 10)), near((11, 10)))
    assert "Bo pauses for Ada’s Engage" in game.text()


def test_a_slower_target_is_caught_before_it_moves_or_fires():
    game = Scripted(ada(), bo((10, 10)))
    game.phase(Ada=engage(), Bo=shoot("Ada", **run((18, 10))))
    assert (game["Bo"].at, shots(game)) == ((10, 10), [])
    assert "Bo holds fire: Bo is engaged." in game.text()


def test_a_quicker_target_fires_first():
    game = closed(ada(), bo((10, 10), adr=14), script=[MISS], Ada=engage(), Bo=shoot("Ada"))
    assert shots(game) == [("Bo", "Ada")]


@pytest.mark.parametrize(
    ("action", "yards", "needed"),
    [
        (engage, 0, 4),
        (engage, 2, 2),
        (engage, 2.1, 1),
        (engage, 6, 0),
        (charge, 4, 2),
        (charge, 5, 1),
    ],
)
@pytest.mark.parametrize("escapes", [True, False])
def test_a_sprinter_needs_four_less_the_yards_that_the_engager_covers(
    action, yards, needed, escapes
):
    game = Scripted(ada(mob=6), bo((6.5 + yards, 10)))
    game.phase(needed + escapes, 1, Ada=action(), Bo=sprint((22, 10)))
    assert [(dice.who, dice.count, dice.tn) for dice in game.asked] == [("Bo", 8, 4), ("Ada", 6, 4)]
    assert (game["Bo"].at == (22, 10), game["Bo"].engaged == ()) == (escapes, escapes)
    assert f"Bo {'outruns' if escapes else 'cannot outrun'} Ada." in game.text()


def test_each_runs_at_the_tn_of_the_ground_under_it():
    mud = {"points": [[9, 8], [12, 8], [12, 12], [9, 12]], "tn": 8}
    game = closed(
        ada(), bo((10, 10)), ground=[mud], script=[0, 1], Ada=engage(), Bo=sprint((22, 10))
    )
    assert [dice.tn for dice in game.asked] == [8, 4]


def skirmish(**his):
    return ada(), bo((10, 10)), extra("Dov", (5, 20), **his)


def test_the_shots_of_others_come_before_contact_and_are_not_into_melee():
    game = closed(*skirmish(), script=[MISS], Ada=engage(), Dov=shoot("Ada"))
    assert by_reason(game.facts(Fired)[0].required) == {"base": 4}
    assert "Ada must first face the fire of Dov." in game.text()


def test_a_slower_target_waits_with_the_engager_and_loses_its_shot():
    game = closed(*skirmish(), script=[MISS], Ada=engage(), Bo=shoot("Ada"), Dov=shoot("Ada"))
    assert shots(game) == [("Dov", "Ada")]


def test_the_target_fires_if_the_engager_is_stopped():
    game = Scripted(*skirmish())
    game.phase(*hit(4, LEFT_LEG), MISS, Ada=engage(), Bo=shoot("Ada"), Dov=shoot("Ada"))
    assert shots(game) == [("Dov", "Ada"), ("Bo", "Ada")]


def test_two_engagers_do_not_wait_for_ever_for_each_others_targets():
    game = Scripted(*skirmish(), extra("Cyr", (9, 20), adr=11))
    game.phase(MISS, Ada=engage(), Cyr=engage("Dov"), Bo=shoot("Cyr"), Dov=shoot("Ada"))
    assert (game["Ada"].engaged, game["Cyr"].engaged) == (("Bo",), ("Dov",))


def test_reach_is_measured_round_a_wall():
    game = closed(
        ada(mob=6),
        bo((11, 10), adr=14, mob=12),
        walls=[wall((0, 11), (11, 11))],
        Ada=engage(),
        Bo=walk((11.6, 10.6), (11.6, 11.6), (2, 11.6)),
    )
    assert "Bo pauses for Ada’s Engage" in game.text()
    assert game["Ada"].plan.path.length <= 6 + 1e-5


def test_a_sprint_that_ends_in_reach_has_no_contest():
    game = closed(ada(), bo((11, 10), adr=14), Ada=engage(), Bo=sprint((11.05, 10)))
    assert game.asked == []


@pytest.mark.parametrize("wound", [hit(3, HEAD), hit(4, LEFT_LEG)], ids=["down", "lamed"])
def test_an_engager_stopped_by_those_shots_never_sets_out(wound):
    game = Scripted(*skirmish())
    game.phase(*wound, Ada=engage(), Dov=shoot("Ada"))
    assert (game["Ada"].at, game.facts(Engaged)) == ((5, 10), [])


@pytest.mark.parametrize("centre", [(4, 10), (8, 9)], ids=["stands in it", "must cross it"])
def test_an_engager_cannot_outrun_suppressive_fire(centre):
    burst = {"action": "suppressive fire", "at": list(centre)}
    game = closed(*skirmish(weapon="submachine gun"), script=[MISS], Ada=engage(), Dov=burst)
    assert shots(game) == [("Dov", "Ada")]


def test_an_engager_whose_target_has_fallen_stays_put():
    game = Scripted(*skirmish(), extra("Cyr", (10, 20), adr=14))
    game.phase(*hit(3, HEAD), Ada=engage(), Cyr=shoot("Bo"))
    assert (game["Ada"].at, game["Ada"].acted) == ((5, 10), 0)


def test_an_engager_sidesteps_another_enemy_in_the_way():
    game = closed(ada(), bo((11, 10)), extra("Dov", (8, 10)), Ada=engage())
    assert game["Ada"].at == near((9.5, 10))
    assert game["Ada"].plan.path.length > 4.5


def test_another_enemy_in_a_narrow_passage_stops_an_engager_short():
    passage = [wall((6, 9.4), (10, 9.4)), wall((6, 10.6), (10, 10.6))]
    figures = ada(), bo((11, 10)), extra("Dov", (8, 10))
    game = closed(*figures, walls=passage, until=FellShort, Ada=engage())
    assert game["Ada"].at == near((7.2, 10))


@pytest.mark.parametrize("his_order", [charge("Ada"), run((7, 10))], ids=["charge", "dash"])
def test_a_slower_target_cannot_block_its_engager_by_meaning_to_come_nearer(his_order):
    game = closed(ada(), bo((10, 10)), Ada=engage(), Bo=his_order)
    assert (game["Ada"].at, game["Bo"].at) == (near((8.5, 10)), (10, 10))


def test_a_written_charge_makes_contact():
    game = played(ada(), bo(), order=[written("Ada", **charge())])
    assert "Ada will charge Bo (8.5 yd)." in game.text() and "Ada engages Bo." in game.text()


def test_the_odds_against_a_charger_count_its_run_across_the_line_of_fire():
    game = Match(scenario(ada(), bo(), extra("Dov", (9, 25)), order=[written("Ada", **charge())]))
    assert queries.odds(game, "Dov", "Ada")["hit"] == pytest.approx(at_least(5, 10))
