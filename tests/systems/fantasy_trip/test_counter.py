"""Ada acts first, at DX 13 with a broadsword. Answers: the Counter, her roll, Bo's, the damage."""

import icepool
import pytest

from tabletop.engine.dice import Dice, total
from tabletop.engine.referee import Choice
from tabletop.errors import Refused
from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.fantasy_trip.rules import facts
from tests.support import scenario
from tests.systems.fantasy_trip.support import (
    SHIELD,
    WEAPON,
    WITH_ATTACK,
    Fight,
    attack,
    blue,
    duel,
    path,
    red,
)

AT_BO = attack("Bo")


def dx_of(fight, kind):
    return [total(fact.dx) for fact in fight.facts(kind)]


def test_it_is_offered_after_the_attack_is_announced_and_before_it_is_rolled():
    match = Match(scenario(blue(), red(), system="fantasy-trip"), 1)
    match.begin_phase()
    while name := match.declarer:
        target = "Bo" if name == "Ada" else None
        match.declare(match.system.order(figure=name, target=target))
    assert not match.step()
    assert (match.question.who, match.question.topic) == ("Bo", "countering")
    assert match.log.phases()[-1].lines[-1].text == "Ada attacks Bo with the broadsword."
    assert match.attempt.answers == []


@pytest.mark.parametrize(
    ("attack_roll", "counter_roll", "lost"),
    [(10, 8, 4), (10, 9, 4), (10, 10, 10), (13, 12, 4), (13, 13, 10)],
    ids=["better", "equal", "worse", "both by nothing", "failed"],
)
def test_it_works_if_it_succeeds_by_as_much_as_the_attack(attack_roll, counter_roll, lost):
    fight = duel()
    fight.phase(WEAPON, attack_roll, counter_roll, 10, Ada=AT_BO)
    assert fight.lost("Bo") == lost


def test_a_failed_counter_does_nothing_though_the_attack_hit_by_less():
    fight = duel({"dx": 3}, {"dx": 12})
    fight.phase("no", WEAPON, 5, 13, 10, Ada=AT_BO)
    assert fight.lost("Bo") == 10


def test_it_is_spent_even_if_the_attack_misses():
    fight = duel()
    fight.phase(WEAPON, 14, 6, Ada=AT_BO, Bo=attack("Ada"))
    assert fight.lost("Bo") == fight.lost("Ada") == 0
    assert "spent on a miss" in fight.text()


@pytest.mark.parametrize(
    ("sheet", "cut"),
    [
        ({"weapon": "rapier"}, 3),
        ({"weapon": "saber"}, 6),
        ({"weapon": "bastard sword"}, 6),
        ({"weapon": "great sword"}, 9),
        ({"weapon": "none", "st": 8}, 1),
        ({"weapon": "none", "st": 10}, 2),
        ({"weapon": "none", "st": 12}, 3),
        ({"weapon": "none", "st": 35}, 6),
    ],
)
def test_a_weapon_or_a_hand_cuts_three_a_die_and_a_feeble_hand_less(sheet, cut):
    fight = duel(bo=sheet)
    fight.phase(WEAPON, 12, 6, 11, Ada=AT_BO)
    assert fight.lost("Bo") == 11 - cut


@pytest.mark.parametrize(("shield", "stopped"), [("small", 3 + 1), ("large", 6 + 2)])
def test_a_shield_cuts_three_times_what_it_stops_and_still_stops_that(shield, stopped):
    fight = duel(bo={"shield": shield})
    fight.phase(SHIELD, 12, 6, 12, Ada=AT_BO)
    assert fight.lost("Bo") == 12 - stopped


@pytest.mark.parametrize(("roll", "cut"), [(5, 3), (4, 6), (3, 9)])
def test_a_four_doubles_the_cut_and_a_three_triples_it(roll, cut):
    fight = duel(bo={"weapon": "rapier"})
    fight.phase(WEAPON, 12, roll, 12, Ada=AT_BO)
    assert fight.lost("Bo") == 12 - cut


def test_the_cut_comes_off_damage_that_has_been_doubled_and_never_heals():
    fight = duel(bo={"dx": 13, "armour": "cloth"})
    fight.phase(WEAPON, 4, 3, 12, Ada=AT_BO)
    assert fight.lost("Bo") == 24 - 18 - 1
    fight.phase(WEAPON, 12, 6, 2, Ada=AT_BO)
    assert fight.lost("Bo") == 5


def test_it_meets_one_attack_and_no_other():
    fight = Fight(blue(dx=14), blue("Cy", (5, 3), dx=13), red(facing=180))
    fight.phase(WEAPON, 12, 6, 7, 12, 4, Ada=AT_BO, Cy=AT_BO)
    assert [hurt.hits for hurt in fight.facts(facts.Hurt)] == [1, 4]
    assert not fight.offered()


@pytest.mark.parametrize(
    ("weapon", "action", "sheet", "hands"),
    [
        ("longbow", "shoot", {}, set()),
        ("longbow", "shoot", {"shield": "small"}, {"off"}),
        ("javelin", "throw", {"second_weapon": "dagger"}, set()),
        ("javelin", "throw", {"shield": "small"}, {"off"}),
        ("arquebus", "shoot", {"shield": "large"}, set()),
    ],
)
def test_only_a_shield_meets_a_missile_and_nothing_meets_a_bullet(weapon, action, sheet, hands):
    fight = duel({"weapon": weapon}, {"where": (7, 4), **sheet})
    fight.phase(15, Ada={"action": action, "target": "Bo"})
    assert {key.split()[0] for each in fight.offered() for key in each} - {"no"} == hands


def test_a_shield_cuts_an_arrow_and_an_order_to_counter_falls_back_on_it():
    fight = duel({"weapon": "longbow"}, {"where": (9, 4), "shield": "small"})
    fight.phase(12, 8, 6, Ada=AT_BO, Bo={"action": "counter"})
    assert fight.lost("Bo") == 8 - 3 - 1


@pytest.mark.parametrize(
    ("sheet", "item"),
    [({"weapon": "dagger"}, "dagger"), ({"weapon": "broadsword", "shield": "large"}, "bare hand")],
)
def test_in_hand_to_hand_whatever_could_attack_can_counter(sheet, item):
    fight = duel({"weapon": "dagger"}, sheet)
    fight.phase(1, Ada={"action": "grapple", "target": "Bo"})
    fight.phase(WEAPON, 12, 8, 6, Ada=AT_BO)
    assert fight.facts(facts.CounterDeclared)[0].item == item
    assert dx_of(fight, facts.Attacked) + dx_of(fight, facts.Countered) == [13 + 4, 12 + 4]
    assert fight.lost("Bo") == 5 - 3


def test_it_takes_the_place_of_the_attack():
    fight = duel()
    fight.phase(WEAPON, 12, 6, 7, Ada=AT_BO, Bo=attack("Ada"))
    assert [fact.who for fact in fight.facts(facts.Attacked)] == ["Ada"]


def test_a_figure_that_has_attacked_has_no_counter():
    fight = duel()
    fight.phase(14, 14, Ada=AT_BO, Bo=attack("Ada"))
    assert [choice.who for choice in fight.declined] == ["Bo"]


def test_it_is_rolled_with_the_attack_whether_that_comes_before_or_after_its_own_place():
    fight = duel()
    fight.phase(12, 6, 8, Ada={"action": "counter"}, Bo=attack("Ada"))
    rolls = [(q.who, q.purpose) for q in fight.asked if isinstance(q, Dice)]
    assert rolls == [("Bo", "to hit"), ("Ada", "to counter"), ("Bo", "for damage")]
    assert fight.lost("Ada") == 2


@pytest.mark.parametrize(("hexes", "is_offered"), [(5, True), (6, False)])
def test_it_allows_half_a_move_as_an_attack_does(hexes, is_offered):
    fight = duel(bo={"where": (5 + hexes, 4)})
    fight.phase(14, Ada=AT_BO, Bo={"path": path((5, 4))})
    assert bool(fight.offered()) == is_offered


def test_it_suffers_what_an_attack_would():
    fight = duel({"dx": 15}, {"dx": 18, "st": 3, "armour": "chain", "shield": "large"})
    fight.phase(WEAPON, 16, 17, Ada=AT_BO)
    assert dx_of(fight, facts.Countered) == [18 - 3 - 1 - 3]
    assert fight["Bo"].weapon == "none"


@pytest.mark.parametrize(
    ("sheet", "order", "options"),
    [
        ({"facing": 60}, {}, {}),
        ({"stance": "prone"}, {}, {}),
        ({}, {"action": "defend"}, {}),
        ({}, {}, {"counters": False}),
    ],
)
def test_it_is_not_offered_where_an_attack_could_not_be_made(sheet, order, options):
    fight = duel({"dx": 13}, sheet, options=options)
    fight.phase(16, Ada=AT_BO, Bo=order)
    assert not fight.offered()


def test_countering_first_and_then_attacking_costs_four_on_both():
    fight = duel()
    fight.phase(WITH_ATTACK, 14, 9, 8, 4, Ada=AT_BO, Bo=attack("Ada"))
    assert dx_of(fight, facts.Countered) == [8] and dx_of(fight, facts.Attacked) == [13, 8]
    assert fight.lost("Ada") == 4
    text = fight.text()
    assert text.index("Bo announces Attack and Counter") < text.index("Ada rolls")


def test_attacking_first_and_then_countering_costs_four_on_both():
    fight = duel()
    both = attack("Bo", action="attack and counter")
    fight.phase(10, 12, 9, 8, Ada=both, Bo=attack("Ada"))
    assert dx_of(fight, facts.Attacked) == [9, 12] and dx_of(fight, facts.Countered) == [9]
    assert fight.lost("Ada") == 2


def test_it_is_announced_and_paid_for_though_no_attack_comes():
    fight = duel()
    fight.phase(10, Ada=attack("Bo", action="attack and counter"))
    text = fight.text()
    assert text.index("Ada announces Attack and Counter") < text.index("against DX 9: a miss")


def test_a_weapon_dropped_in_the_counter_makes_no_attack():
    fight = duel()
    fight.phase(WITH_ATTACK, 14, 17, Ada=AT_BO, Bo=attack("Ada"))
    assert [fact.who for fact in fight.facts(facts.Attacked)] == ["Ada"]


def test_attack_and_counter_gives_one_counter_only():
    fight = Fight(blue(dx=14), blue("Cy", (5, 3), dx=13), red(facing=180))
    fight.phase(WITH_ATTACK, 15, 12, 15, 12, Ada=AT_BO, Cy=AT_BO, Bo=attack("Ada"))
    assert len(fight.facts(facts.Countered)) == 1 and not fight.offered()


@pytest.mark.parametrize(("talent", "main", "off"), [(True, 12, 8), (False, 6, 6)])
def test_a_counter_with_one_item_and_an_attack_with_another_are_two_weapons(talent, main, off):
    fight = duel(bo={"shield": "small", "two_weapons": talent})
    fight.phase("off 1 1", 14, 15, 15, Ada=AT_BO, Bo=attack("Ada"))
    assert dx_of(fight, facts.Countered) == [off] and dx_of(fight, facts.Attacked) == [13, main]


def test_two_items_make_two_counters():
    bo = red(facing=180, second_weapon="dagger", two_weapons=True)
    fight = Fight(blue(dx=14), blue("Cy", (5, 3), dx=13), bo)
    fight.phase("main 1 1", 12, 6, 7, "off 1 1", 12, 6, 7, Ada=AT_BO, Cy=AT_BO)
    assert [(total(f.dx), f.cut) for f in fight.facts(facts.Countered)] == [(12, 6), (8, 3)]


def test_attack_and_counter_with_each_hand_adds_both_penalties():
    both = attack("Bo", action="attack and counter", off_hand="attack and counter")
    fight = duel({"dx": 18, "second_weapon": "dagger", "two_weapons": True})
    fight.phase(15, 15, 15, 15, Ada=both, Bo=attack("Ada"))
    assert dx_of(fight, facts.Attacked) == [14, 10, 12] and dx_of(fight, facts.Countered) == [14]


def test_a_shield_bash_keeps_the_shields_protection_and_a_great_sword_leaves_no_hand():
    fight = duel({"shield": "large", "dx": 14})
    fight.phase(10, 6, 10, 7, Ada={"off_hand": "attack", "target": "Bo"}, Bo=attack("Ada"))
    assert (fight.lost("Bo"), fight.lost("Ada")) == (4, 5)
    with pytest.raises(Refused, match="both hands"):
        duel({"weapon": "great sword"}).give(Ada=attack("Bo", off_hand="counter"))


def mean_damage(counter_dx, cut):
    """DX 13 and 2d against leather and a small shield, written out afresh from the rules."""

    def times(roll, dx):
        return {3: 3, 4: 2, 5: 1}.get(roll, int(roll <= min(dx, 15)))

    def hits(blow, counter, damage):
        works = counter_dx - counter >= 13 - blow
        return max(0, damage * times(blow, 13) - 3 - works * cut * times(counter, counter_dx))

    return float(icepool.map(hits, 3 @ icepool.d6, 3 @ icepool.d6, 2 @ icepool.d6).mean())


def test_the_offer_gives_the_expected_damage_with_and_without_each_counter():
    fight = duel(bo={"dx": 14, "armour": "leather", "shield": "small"})
    fight.phase(14, Ada=AT_BO)
    (options,) = fight.offered()
    cases = {
        "no": (12, 0),
        WEAPON: (12, 6),
        WITH_ATTACK: (8, 6),
        SHIELD: (12, 3),
        "off 1 1": (6, 3),
    }
    for key, case in cases.items():
        assert options[key].note.startswith(f"Takes {mean_damage(*case):.1f} on average")
    assert isinstance(fight.declined[0], Choice) and fight.declined[0].eager == WEAPON


def test_the_odds_count_a_counter_that_is_ordered():
    bo = red(dx=14, armour="leather", shield="small")
    orders = [{"figure": "Bo", "action": "counter"}]
    odds = queries.odds(
        Match(scenario(blue(), bo, system="fantasy-trip", order=orders)), "Ada", "Bo"
    )
    mean = sum(int(points) * share for points, share in odds["wounds"].items())
    assert mean == pytest.approx(mean_damage(12, 6))


def test_an_order_to_counter_one_enemy_lets_anothers_blow_pass():
    game = Fight(blue(), blue("Cyr", (5, 3), dx=11), red(facing=180))
    orders = {"Ada": attack("Bo"), "Cyr": attack("Bo")}
    game.phase(10, 7, 10, 8, 7, **orders, Bo={"action": "counter", "target": "Cyr"})
    assert [fact.against for fact in game.facts(facts.CounterDeclared)] == ["Cyr"]
    assert game.lost("Bo") == 7 + (7 - 6)
    assert "Bo: counter Cyr with the broadsword." in game.text()


def test_an_order_to_counter_takes_a_shield_before_a_bare_hand():
    game = duel(bo={"weapon": "none", "shield": "large"})
    game.phase(12, 8, 11, Ada=attack("Bo"), Bo={"action": "counter"})
    assert game.lost("Bo") == 11 - 3 * 2 - 2
