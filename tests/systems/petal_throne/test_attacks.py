"""The table, damage, critical hits and range."""

import icepool
import pytest

from tabletop.errors import Refused
from tabletop.session import queries
from tests.support import shoot, wall
from tests.systems.petal_throne.party import DELVERS, Fight, fighter, strike, unscripted

TABLE = {
    (1, 3): [19, 18, 17, 16, 15, 14, 13, 12, 11],
    (4, 6): [16, 15, 14, 13, 12, 11, 10, 9, 8],
    (7, 9): [13, 12, 11, 10, 9, 8, 7, 6, 5],
    (10, 12): [10, 9, 8, 7, 6, 5, 4, 3, 2],
    (13, 40): [7, 6, 5, 4, 3, 2, 2, 2, 2],
}
"""By the first and last level of a band: what is needed against AC 1 to 9."""


def needed(match, attacker="Ada", target="Bo"):
    return round(21 - 20 * queries.odds(match, attacker, target)["hit"])


@pytest.mark.parametrize("levels", TABLE)
def test_the_whole_table(levels):
    for level in levels:
        targets = [fighter(f"B{ac}", 20, 2 * ac, ac=ac) for ac in range(1, 10)]
        match = unscripted(fighter("Ada", 10, level=level), *targets)
        assert [needed(match, target=target["name"]) for target in targets] == TABLE[levels]


def test_the_roll_hits_at_the_number_and_misses_below_it():
    def duel():
        return Fight(fighter("Ada", 20, level=4), fighter("Bo", 21, ac=5))

    assert duel().round(*DELVERS, 11, Ada=strike("Bo"))["Bo"].hp == 10
    game = duel().round(*DELVERS, 12, 4, Ada=strike("Bo"))
    assert game["Bo"].hp == 6
    details = [detail for line in game.log.phases()[0].lines for detail in line.details]
    assert "Needs 12: table 20, AC 5 −5, level 4 −3." in details


@pytest.mark.parametrize(
    ("weapon", "damage"),
    [
        ("dagger", icepool.d4),
        *((name, icepool.d6) for name in ("sword", "spear", "bow", "longbow")),
        *((name, icepool.d6 + 1) for name in ("axe", "mace")),
        ("two-handed sword", icepool.d6 + 2),
    ],
)
def test_the_odds_of_damage_and_death_agree_with_icepool(weapon, damage):
    match = unscripted(fighter("Ada", 10, weapon=weapon), fighter("Bo", 60, ac=6, hp=6))

    def dealt(face, points):
        return 2 * points if face == 20 else points if face >= 14 else 0

    def dies(face, points, second):
        return dealt(face, points) >= 6 or (face == 20 and second >= 19)

    wounds = icepool.map(dealt, icepool.d20, damage)
    death = icepool.map(dies, icepool.d20, damage, icepool.d20)
    answer = queries.odds(match, "Ada", "Bo")
    assert answer["wounds"] == {str(n): float(wounds.probability(n)) for n in wounds}
    assert answer["down"] == float(death.probability(True))


@pytest.mark.parametrize(("second", "hp"), [(18, 42), (19, 0), (20, 0)])
def test_a_twenty_doubles_the_damage_and_a_second_roll_may_kill(second, hp):
    game = Fight(fighter("Ada", 20, weapon="axe"), fighter("Bo", 21, hp=50))
    game.round(*DELVERS, 20, 3, second, Ada=strike("Bo"))
    assert (game["Bo"].hp, game["Bo"].status) == (hp, "up" if hp else "dead")
    assert ("killed outright" in game.text()) == (not hp)


def archery(feet, level=4, ac=5, **more):
    archer = fighter("Ada", 5, level=level, missile="longbow")
    return unscripted(archer, fighter("Bo", 5 + feet / 3, ac=ac), **more)


@pytest.mark.parametrize(
    ("feet", "band", "by_row", "by_band"),
    [(100, 0, 11, 9), (101, 1, 12, 12), (450, 1, 12, 12), (451, 2, 13, 15), (600, 2, 13, 15)],
)
def test_range_shifts_the_table_by_a_row_or_by_a_band(feet, band, by_row, by_band):
    assert queries.sight(archery(feet), "Ada", "Bo")["range_band"] == band
    assert needed(archery(feet)) == by_row
    assert needed(archery(feet, options={"range_shifts": "band"})) == by_band


def test_a_shift_off_the_table_keeps_between_two_and_twenty():
    assert needed(archery(600, level=1, ac=1, options={"range_shifts": "band"})) == 20
    assert needed(archery(50, level=10, ac=9)) == 2


def test_nothing_is_shot_beyond_long_range():
    with pytest.raises(Refused, match="the longbow reaches 200"):
        queries.odds(archery(601), "Ada", "Bo")


def test_partial_cover_counts_only_by_house_rule():
    low = [wall((54, 5), (54, 15), height="half")]
    assert needed(archery(150, walls=low)) == 12
    assert needed(archery(150, walls=low, rules={"shifts": {"cover": 2}})) == 14
    assert needed(archery(150, rules={"shifts": {"cover": 2}})) == 12


@pytest.mark.parametrize("allowed", [False, True])
def test_shooting_with_an_enemy_in_reach_is_an_option(allowed):
    figures = fighter("Ada", 20, missile="bow"), fighter("Bo", 21), fighter("Dov", 40)
    game = Fight(*figures, options={"shoot_in_melee": allowed})
    assert bool(game.preview("Ada", **shoot("Dov")).objections) != allowed


def test_javelins_run_out_and_an_attack_is_then_a_blow():
    game = Fight(fighter("Ada", 20, missile="javelin"), fighter("Bo", 28))
    for _ in range(3):
        game.round(*DELVERS, 1, Ada={"action": "attack", "target": "Bo"})
    assert "Ada strikes at Bo with the sword" in game.text()
    assert game["Ada"].shots_fired == 2
