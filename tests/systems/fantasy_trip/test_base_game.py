import icepool
import pytest

from tabletop.engine.dice import total
from tabletop.errors import Refused
from tabletop.session import queries
from tabletop.systems.fantasy_trip.rules import facts
from tests.support import wall
from tests.systems.fantasy_trip.support import Fight, at, attack, blue, duel, path, red

AT_BO = attack("Bo")
FAR = {"where": (20, 4)}


def at_most(dice, dx):
    return float((dice @ icepool.d6).probability("<=", dx))


def last_dx(fight):
    return total(fight.facts(facts.Attacked)[-1].dx)


@pytest.mark.parametrize(
    ("option", "first"), [("winner last", "Bo"), ("winner first", "Ada"), ("winner chooses", "Bo")]
)
def test_sides_roll_for_who_moves_first_and_roll_again_on_a_tie(option, first):
    fight = duel(initiative=[3, 3, 5, 2], options={"initiative": option})
    assert fight.declarer == first and not fight.initiative


def test_a_move_is_made_before_the_next_figure_is_asked_and_a_side_picks_its_own_order():
    fight = Fight(blue(), blue("Cy", (4, 8)), red(**FAR))
    assert not fight.system.editor.preliminaries(fight.state, ["Red"])
    (offer,) = fight.system.editor.preliminaries(fight.state, ["Blue"])
    fight.do(offer.run)
    fight.declare(fight.system.order(figure="Cy", path=(tuple(at(6, 8)),)))
    assert (fight.hex_of("Cy"), fight.declarer) == ((6, 8), "Ada")


def test_actions_go_from_the_highest_adjusted_dx_down():
    fight = Fight(
        blue(dx=15, armour="plate"), red(dx=12), red("Dee", (9, 9), dx=12, shield="large")
    )
    assert fight.state.turn_order == ("Bo", "Dee", "Ada")


@pytest.mark.parametrize(
    ("order", "sheet", "most"),
    [
        ({}, {}, 10),
        (AT_BO, {}, 5),
        (AT_BO, {"ma": 9}, 4),
        ({"action": "counter"}, {}, 5),
        ({"action": "dodge"}, {}, 5),
        ({"action": "shoot", "target": "Bo"}, {"weapon": "longbow"}, 1),
        ({}, {"armour": "chain"}, 6),
    ],
)
def test_a_figure_moves_its_ma_or_half_and_fights_or_one_hex_and_shoots(order, sheet, most):
    fight = duel(sheet, FAR)
    with pytest.raises(Refused, match=f"may go {most} hex"):
        fight.give(Ada={**order, "path": path((5 + most, 4))})
    fight.give(Ada={**order, "path": path((4 + most, 4))})
    assert fight.hex_of("Ada") == (4 + most, 4)


def test_a_move_ends_in_an_enemys_front_and_not_at_its_back():
    for facing, end in [(240, (8, 3)), (60, (10, 3))]:
        fight = duel({"where": (6, 3)}, {"where": (8, 4), "facing": facing})
        fight.give(Ada={"path": path((7, 3), (8, 3), (9, 3), (10, 3))})
        assert fight.hex_of("Ada") == end


def test_an_engaged_figure_shifts_one_hex_and_stays_next_to_its_enemy():
    fight = duel()
    with pytest.raises(Refused, match="1 hex while engaged"):
        fight.give(Ada={"path": path((5, 3), (6, 3))})
    with pytest.raises(Refused, match="must stay next to Bo"):
        fight.give(Ada=attack("Bo", path=path((3, 4))))
    fight.give(Ada=attack("Bo", path=path((5, 3))))
    assert (fight.hex_of("Ada"), fight["Ada"].facing) == ((5, 3), 60)


@pytest.mark.parametrize(("dx", "rolls"), [(13, ()), (11, (15,))])
def test_a_figure_disengages_at_its_place_so_a_quicker_enemy_still_strikes(dx, rolls):
    fight = duel({"dx": dx})
    fight.phase(*rolls, Ada={"path": path((3, 4))}, Bo=attack("Ada"))
    assert fight.hex_of("Ada") == (3, 4)
    assert ("Bo’s order lapses" in fight.text()) == (not rolls)


def test_a_move_goes_round_a_wall_and_through_a_door_and_no_blow_passes_either():
    walls = [wall((8.7, 0), (8.7, 4)), wall((8.7, 4), (8.7, 5.3), door=True)]
    fight = duel(walls=walls)
    with pytest.raises(Refused, match="door is between"):
        queries.odds(fight, "Ada", "Bo")
    fight = duel(bo=FAR, walls=walls)
    fight.give(Ada={"path": path((4, 4), (5, 4), (6, 4))})
    assert fight.state.terrain.walls[1].open and fight["Ada"].doing.moved == 3


def test_figures_snap_to_hexes_and_to_their_sides_without_a_warning():
    fight = Fight(blue() | {"at": [4.3, 2.1]}, red() | {"at": [9, 9], "facing": 200})
    assert fight["Ada"].at == pytest.approx((4, 2.3094), abs=1e-4)
    assert (fight["Ada"].facing, fight["Bo"].facing, fight.scenario.warnings) == (60, 180, ())


@pytest.mark.parametrize(
    ("facing", "bonus", "shield"),
    [(180, 0, 1), (120, 0, 1), (240, 0, 1), (60, 2, 0), (300, 2, 0), (0, 4, 0)],
)
def test_the_side_gives_two_and_the_rear_four_and_a_shield_guards_the_front(facing, bonus, shield):
    fight = duel(bo={"facing": facing, "shield": "small"})
    fight.phase(10, 4, Ada=AT_BO)
    assert (last_dx(fight), fight.lost("Bo")) == (13 + bonus, 4 - shield)


def test_only_the_front_hexes_can_be_attacked():
    fight = duel()
    fight.phase(Ada=attack("Bo", facing=120))
    assert "Ada is not facing Bo" in fight.text()


@pytest.mark.parametrize(
    ("dx", "roll", "lost"),
    [(13, 13, 4), (13, 14, 0), (13, 3, 12), (13, 4, 8), (2, 5, 4), (2, 6, 0), (18, 15, 4)],
)
def test_an_attack_hits_at_or_under_dx_and_the_lowest_rolls_do_more(dx, roll, lost):
    fight = duel({"dx": dx})
    fight.phase(roll, *[4] * bool(lost), Ada=AT_BO)
    assert fight.lost("Bo") == lost


@pytest.mark.parametrize(
    ("roll", "weapon", "lying"), [(16, "broadsword", 0), (17, "none", 1), (18, "none", 0)]
)
def test_sixteen_misses_seventeen_drops_and_eighteen_breaks(roll, weapon, lying):
    fight = duel({"dx": 20})
    fight.phase(roll, Ada=AT_BO)
    assert (fight.lost("Bo"), fight["Ada"].weapon, len(fight["Ada"].lying)) == (0, weapon, lying)


def test_a_spare_is_drawn_and_a_dropped_weapon_picked_up():
    fight = duel()
    fight.phase(17, Ada=AT_BO)
    fight.phase(Ada={"action": "draw"})
    assert (fight["Ada"].weapon, fight["Ada"].spare) == ("dagger", "none")
    fight.phase(Ada={"action": "pick up"})
    assert (fight["Ada"].weapon, fight["Ada"].spare) == ("broadsword", "dagger")


@pytest.mark.parametrize(
    ("weapon", "guard", "dice"),
    [
        ("saber", "defend", 4),
        ("saber", "dodge", 3),
        ("longbow", "dodge", 4),
        ("longbow", "defend", 3),
    ],
)
def test_defend_and_dodge_make_the_attacker_roll_four_dice(weapon, guard, dice):
    bo = {"where": (9 if weapon == "longbow" else 5, 4)}
    fight = duel({"weapon": weapon}, bo, order=[{"figure": "Bo", "action": guard}])
    assert queries.odds(fight, "Ada", "Bo")["hit"] == pytest.approx(at_most(dice, 13))
    fight.phase(15, Ada=AT_BO, Bo={"action": guard})
    assert fight.asked[0].count == dice


@pytest.mark.parametrize(("hits", "dx"), [(4, 12), (5, 10)])
def test_five_hits_in_a_turn_cost_two_dx_through_the_next(hits, dx):
    fight = duel()
    fight.phase(10, hits, 15, Ada=AT_BO, Bo=attack("Ada"))
    fight.phase(15, Bo=attack("Ada"))
    fight.phase(15, Bo=attack("Ada"))
    assert [total(f.dx) for f in fight.facts(facts.Attacked) if f.who == "Bo"] == [dx, dx, 12]


def test_eight_hits_in_a_turn_knock_down_and_getting_up_takes_the_next():
    fight = Fight(blue(dx=14), blue("Cy", (5, 3), dx=13), red(facing=180))
    fight.phase(10, 4, 10, 4, Ada=AT_BO, Cy=AT_BO, Bo=attack("Ada"))
    assert fight["Bo"].stance == "prone"
    with pytest.raises(Refused, match="on the ground"):
        fight.give(Ada=AT_BO, Bo=attack("Ada"))
    fight.phase(16)
    assert (last_dx(fight), fight["Bo"].stance) == (14 + 4, "standing")


@pytest.mark.parametrize(("st", "dx"), [(4, 13), (3, 10)])
def test_st_of_three_or_less_costs_three_dx(st, dx):
    assert queries.odds(duel({"st": st}), "Ada", "Bo")["hit"] == pytest.approx(at_most(3, dx))


@pytest.mark.parametrize(("hits", "status"), [(3, "up"), (4, "down"), (5, "dead")])
def test_st_of_nothing_is_out(hits, status):
    fight = duel(bo={"st": 4})
    fight.phase(10, hits, Ada=AT_BO)
    assert fight["Bo"].status == status
    assert queries.summary(fight)["winner"] == (None if status == "up" else "Blue")


@pytest.mark.parametrize(
    ("kit", "stops", "dx"),
    [
        *(
            ({"armour": name}, n, n)
            for n, name in enumerate(["cloth", "leather", "chain", "half-plate", "plate"], 1)
        ),
        ({"shield": "small"}, 1, 0),
        ({"shield": "Large Shield"}, 2, 1),
    ],
)
def test_armour_and_shields_stop_hits_and_cost_dx(kit, stops, dx):
    fight = duel(bo=kit)
    assert queries.odds(fight, "Bo", "Ada")["hit"] == pytest.approx(at_most(3, 12 - dx))
    fight.phase(10, 7, Ada=AT_BO)
    assert fight.lost("Bo") == 7 - stops


@pytest.mark.parametrize(
    ("weapon", "dice", "adds"),
    [
        *[("dagger", 1, -1), ("rapier", 1, 0), ("saber", 2, -2), ("shortsword", 2, -1)],
        *[("broadsword", 2, 0), ("two-handed sword", 3, -1), ("great sword", 3, 1)],
        *[("small bow", 1, -1), ("longbow", 1, 2)],
    ],
)
def test_the_odds_of_each_weapons_damage_agree_with_icepool(weapon, dice, adds):
    def hits(roll, damage):
        return max(0, (damage + adds) * {3: 3, 4: 2}.get(roll, int(roll <= 13)) - 2)

    expected = icepool.map(hits, 3 @ icepool.d6, dice @ icepool.d6)
    bo = {"where": (9 if "bow" in weapon else 5, 4), "armour": "leather", "st": 5}
    odds = queries.odds(duel({"weapon": weapon}, bo), "Ada", "Bo")
    wanted = {str(n): float(expected.probability(n)) for n in expected}
    assert odds["wounds"] == pytest.approx(wanted)
    assert odds["down"] == pytest.approx(float(expected.probability(">=", 5)))


@pytest.mark.parametrize(
    ("hexes", "others", "walls", "dx"),
    [
        (12, [], [], 13),
        (13, [], [], 12),
        (6, [blue("Cy", (6, 4))], [], 11),
        (6, [], [wall((15.3, 2), (15.3, 7), height="half")], 9),
    ],
)
def test_range_bystanders_and_cover_spoil_a_shot(hexes, others, walls, dx):
    fight = Fight(blue(weapon="longbow"), red(where=(4 + hexes, 4)), *others, walls=walls)
    assert queries.odds(fight, "Ada", "Bo")["hit"] == pytest.approx(at_most(3, dx))


def test_an_archer_has_one_last_shot_at_an_enemy_who_comes_up():
    fight = duel({"weapon": "longbow"}, {"where": (8, 4)})
    fight.phase(15, Ada=AT_BO, Bo={"path": path((5, 4))})
    with pytest.raises(Refused, match="engaged, and cannot shoot"):
        fight.give(Ada={"action": "shoot", "target": "Bo"})


def test_a_throw_loses_one_a_hex_and_the_weapon_and_a_gun_must_reload():
    fight = duel({"weapon": "javelin"}, {"where": (7, 4), "weapon": "arquebus"})
    fight.phase(11, 15, Ada={"action": "throw", "target": "Bo"}, Bo=attack("Ada"))
    assert total(fight.facts(facts.Attacked)[0].dx) == 10
    assert fight["Ada"].weapon == "none" and fight["Ada"].lying[0].at == fight["Bo"].at
    with pytest.raises(Refused, match="turn 14"):
        fight.give(Bo={"action": "shoot", "target": "Ada"})


@pytest.mark.parametrize(
    ("facing", "rolls", "holds"), [(180, [4], True), (180, [5], False), (0, [], True)]
)
def test_a_grapple_is_fended_off_on_a_five_unless_it_comes_from_behind(facing, rolls, holds):
    fight = duel(bo={"facing": facing})
    fight.phase(*rolls, Ada={"action": "grapple", "target": "Bo"})
    assert fight["Ada"].is_prone == fight["Bo"].is_prone == bool(fight["Bo"].wrestling) == holds


def test_a_wrestler_cannot_move_and_breaks_free_on_four_dice():
    fight = duel()
    fight.phase(1, Ada={"action": "grapple", "target": "Bo"})
    with pytest.raises(Refused, match="0 hexes"):
        fight.give(Ada={"path": path((3, 4))})
    fight.phase(14, 12, Ada={"action": "disengage"}, Bo={"action": "disengage"})
    assert [q.count for q in fight.asked] == [4, 4]
    assert (fight["Bo"].stance, fight["Ada"].wrestling) == ("standing", ())


def test_a_figure_that_waits_is_asked_at_its_place_whom_to_attack():
    fight = duel(bo={"where": (8, 4)})
    fight.phase("0 Bo", 10, 3, Bo={"path": path((5, 4))})
    assert fight.lost("Bo") == 3
    assert fight.asked[0].options[1].note.startswith("Hits 84% with the broadsword")


def test_a_surrender_or_an_objective_ends_the_fight():
    fight = duel()
    fight.phase(Ada={"action": "surrender"})
    assert fight.state.ending.winner == "Red"
    zone = {"goal": "reach", "side": "Blue", "points": [[11, 3], [15, 3], [15, 6], [11, 6]]}
    fight = duel(bo=FAR, objective=[zone])
    fight.phase(Ada={"path": path((8, 4))})
    assert fight.state.ending.winner == "Blue"
