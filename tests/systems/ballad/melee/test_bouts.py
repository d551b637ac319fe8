import pytest

from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.melee.facts import RoundBegan
from tests.support import scenario, shoot
from tests.systems.ballad.melee.fencing import (
    DEFENSIVE,
    POOL,
    RED,
    Fight,
    also,
    block,
    bout,
    duel,
    engaged,
    fencer,
    flanked,
    flee,
    parry,
    swing,
)

POPGUN = {"base": "pistol", "damage": 4, "band": 25}
BELLY = 6


def gunner(name, at):
    return fencer(name, at, adr=10, proficiency=10, weapon=POPGUN)


def bouts(game):
    """Those fought in the latest phase."""
    told = game.log.phases()[-1].entries
    return [set(each.fact.pools) for each in told if isinstance(each.fact, RoundBegan)]


def pairs():
    return (
        fencer("Ada", (20, 20), engaged=["Bo"]),
        fencer("Bo", (21, 20)),
        fencer("Cyr", (24.4, 20), engaged=["Dov"]),
        fencer("Dov", (23.4, 20)),
    )


def test_the_pool_is_school_and_reflex_halved_when_prone_and_refills_each_round():
    game = duel({"school": 6}, {"school": 7, "stance": "prone"})
    assert (game["Ada"].duel.pool, game["Bo"].duel.pool) == (15, 7)
    game.exchange(1, Ada=swing("Bo", 9))
    assert game["Ada"].duel.pool == 6
    assert game.exchange(1, Ada=swing("Bo", 6)).round()["Ada"].duel.pool == 15


def test_stun_comes_off_the_unspent_pool_at_once_and_pain_off_later_rounds():
    game = duel().exchange(3, Ada=swing("Bo", 3))
    assert game["Bo"].duel.pool == POOL - 3
    assert game.exchange(1, Ada=swing("Bo", 1)).round()["Bo"].duel.pool == POOL - (5 - 2)


def test_stun_beyond_the_pool_comes_off_a_blow_not_yet_struck():
    game = duel().exchange(3, 1, Ada=swing("Bo", 3), Bo=swing("Ada", POOL - 1))
    assert game.dice()[1] == ("Bo", POOL - 1 - 2, 7)


def test_stun_comes_off_a_defence_not_yet_rolled_and_not_off_one_that_was():
    game = flanked(leader="Bo")
    guards = [parry("Bo", 7), parry("Dov", 7)]
    game.exchange(4, 1, 1, 1, Bo=swing("Ada", 4), Dov=swing("Ada", 4), Ada=guards)
    assert game.dice()[3] == ("Ada", 7 - 3, 7)


def test_stun_comes_off_an_unopposed_full_evasion_that_is_still_to_be_rolled():
    game = flanked({"school": 0}, leader="Bo")
    game.exchange(4, 1, 0, Bo=swing("Ada", 4), Ada=[flee("Bo", 4), flee("Dov", 5)])
    assert game.dice()[2] == ("Ada", 5 - 3, 5)


def test_stun_that_finds_no_dice_comes_off_the_next_round_only():
    game = duel().exchange(4, 1, Ada=swing("Bo", 4), Bo=parry("Ada", POOL))
    assert game.exchange(1, Ada=swing("Bo", 1)).round()["Bo"].duel.pool == POOL - 3 - (5 - 2)
    game.exchange(1, Ada=swing("Bo", 1)).exchange(1, Ada=swing("Bo", 1))
    assert game.round()["Bo"].duel.pool == POOL - (5 - 2)


def test_a_useless_arm_cannot_hold_a_shield():
    game = duel(bo={"shield": True, "grit": 9}).exchange(5, Ada=swing("Bo", 5, "left arm"))
    assert "an arm for it" in game.refusal("Bo", block("Ada", 2))


@pytest.mark.parametrize(("action", "gap"), [("engage", 6), ("charge", 12)])
def test_closing_starts_a_bout_in_the_next_phase_and_the_shots_come_first(action, gap):
    game = Fight(fencer("Ada", (20 - gap, 20)), fencer("Bo", (20, 20)), gunner("Cyr", (20, 30)))
    game.phase(Ada={"action": action, "target": "Bo"})
    assert "exchanges" not in queries.summary(game)["phases"][0]
    game.give(Cyr=shoot("Bo"))
    game.go_on(4 + 2 + 2, BELLY, 1, 0)
    assert game.wounds == [("Bo", "belly", 2)]
    assert (game["Ada"].duel.pool, game["Bo"].duel.pool) == (POOL, POOL - 3 - (5 - 2))
    assert game.targets == {"Ada": "Bo", "Bo": "Ada"}


def test_a_fighter_whose_foe_is_shot_down_has_no_round_and_is_free_next_phase():
    figures = fencer("Ada", engaged=["Bo"]), fencer("Bo"), fencer("Dov", (50, 5))
    game = Fight(*figures, gunner("Cyr", (20, 30)))
    game.phase(10, BELLY, Cyr=shoot("Bo"))
    assert (game["Bo"].status, bouts(game)) == ("down", [])
    game.give(Ada={"path": [[24, 20]]})
    assert game["Ada"].plan.moves


def test_a_sword_wound_comes_off_a_later_shot():
    game = duel(bo={"proficiency": 12, "weapon": "pistol"}).exchange(3, Ada=swing("Bo", 3))
    game.will("Bo", "stepping out", "leave").exchange(1, Bo=flee("Ada", 2))
    game.phase(0, Bo=shoot("Ada"))
    assert game.dice()[-1] == ("Bo", 12 - (5 - 2), 6)


def test_a_sword_wound_bleeds_at_the_end_of_the_ballad_round():
    game = duel().exchange(3, Ada=swing("Bo", 3)).finish()
    game.round(1, 0).finish().round(1, 0).exchange(0)
    assert game["Bo"].health == 3


def test_melee_is_fought_in_phases_where_the_slow_have_no_action():
    game = bout(fencer("Ada", adr=2), fencer("Bo", adr=1)).round(Ada=RED)
    game.exchange(2, Ada=swing("Bo", 2))
    assert (game.state.phase, game.wounds, game["Ada"].acted) == (1, [("Bo", "chest", 1)], 0)


def test_those_who_start_engaged_have_no_targets_until_they_choose():
    game = bout("Ada", "Bo")
    assert (game.targets, game.declarer) == ({}, None)
    assert game.round(Ada=RED).targets == {"Ada": "Bo", "Bo": "Ada"}


def test_separate_bouts_are_fought_apart_and_share_the_phases_two_exchanges():
    game = Fight(*pairs()).round(Ada=RED, Dov=RED)
    game.exchange(1, Ada=swing("Bo", 2)).exchange(1, Ada=swing("Bo", 2)).finish()
    assert bouts(game) == [{"Ada", "Bo"}, {"Cyr", "Dov"}]
    targets = {"Ada": "Bo", "Bo": "Ada", "Cyr": "Dov", "Dov": "Cyr"}
    assert game.exchanges == [
        {
            "targets": targets,
            "initiative": ["Ada", "Dov"],
            "declared": ["Ada", "Bo", "Dov", "Cyr"],
            "paused": [],
        },
        {
            "targets": targets,
            "initiative": ["Ada"],
            "declared": ["Ada", "Bo"],
            "paused": ["Cyr", "Dov"],
        },
    ]


@pytest.mark.parametrize(
    ("landing", "expected"),
    [
        ((22.2, 20.5), [{"Ada", "Bo", "Cyr", "Dov", "Eli"}]),
        ((21, 21.2), [{"Ada", "Bo", "Eli"}, {"Cyr", "Dov"}]),
    ],
)
def test_a_newcomer_in_contact_with_opponents_of_two_bouts_merges_them(landing, expected):
    game = Fight(*pairs(), fencer("Eli", (landing[0], 25), adr=10))
    for name in ("Ada", "Bo", "Cyr", "Dov"):
        game.will(name, "orientation", DEFENSIVE, DEFENSIVE)
    game.give(Eli={"action": "engage", "target": "Bo", "path": [list(landing)]})
    game.go_on().finish().round(Eli=RED).finish()
    assert bouts(game) == expected


def test_a_bout_splits_when_the_fighter_who_linked_it_falls():
    game = Fight(
        fencer("Ada", (10, 20), engaged=["Bo"]),
        fencer("Bo", (11, 20)),
        fencer("Cyr", (16, 20), engaged=["Dov"]),
        fencer("Dov", (15, 20)),
        fencer("Eli", (13, 20), engaged=["Bo", "Dov"]),
    )
    game.round(Bo=(RED, "Eli"), Ada=(DEFENSIVE, "Bo"), Cyr=(RED, "Dov"))
    game.exchange(6, Bo=swing("Eli", 6)).finish()
    assert bouts(game) == [{"Ada", "Bo", "Cyr", "Dov", "Eli"}]
    game.round(Ada=RED, Cyr=RED).finish()
    assert bouts(game) == [{"Ada", "Bo"}, {"Cyr", "Dov"}]


def test_opponents_within_three_yards_stay_in_the_bout_when_their_own_foe_falls():
    figures = fencer("Ada", engaged=["Bo"]), fencer("Bo"), fencer("Cyr", engaged=["Bo", "Dov"])
    game = Fight(*figures, fencer("Dov")).round(Ada=(RED, "Bo"), Cyr=(RED, "Dov"))
    game.exchange(6, Ada=swing("Bo", 6)).finish()
    assert game.position.foes(game["Ada"]) == ["Dov"]


def test_the_last_blow_ends_the_bout_and_the_game():
    game = duel().exchange(6, Ada=swing("Bo", 6))
    assert (game["Ada"].engaged, queries.summary(game)["winner"], len(game.exchanges)) == (
        (),
        "Crew",
        1,
    )


def test_an_exchange_lists_targets_and_initiative_as_they_were_before_the_declarations():
    game = flanked().exchange(1, Ada=also(swing("Dov", 2), change_target="Dov"))
    assert game.exchanges[0] == {
        "targets": {"Ada": "Bo", "Bo": "Ada", "Dov": "Ada"},
        "initiative": ["Ada", "Dov"],
        "declared": ["Dov", "Ada", "Bo"],
        "paused": [],
    }


def played(figures, *orders, phases=1):
    game = Match(scenario(*figures, order=[{"phase": 1, **order} for order in orders]), seed=1)
    game.play(phases)
    return queries.summary(game)["phases"][-1]


def test_written_orientations_and_targets_are_followed():
    first = played(
        engaged("Ada", "Bo", "Cyr", "Dov"),
        {"figure": "Ada", "orientation": DEFENSIVE, "target": "Dov"},
        {"figure": "Bo", "orientation": RED, "target": "Cyr"},
        {"figure": "Dov", "orientation": RED, "target": "Ada"},
    )["exchanges"][0]
    assert first == {
        "targets": {"Ada": "Dov", "Bo": "Cyr", "Cyr": "Bo", "Dov": "Ada"},
        "initiative": ["Bo", "Dov"],
        "declared": ["Dov", "Bo", "Cyr", "Ada"],
        "paused": [],
    }


def test_a_written_target_gives_way_to_the_rule_for_the_cautious():
    phase = played(
        engaged("Ada", "Bo", "Dov"),
        {"figure": "Ada", "target": "Bo"},
        {"figure": "Dov", "orientation": RED},
    )
    assert phase["exchanges"][0]["targets"]["Ada"] == "Dov"


@pytest.mark.parametrize(("later", "target"), [({}, "Bo"), ({"target": "Dov"}, "Dov")])
def test_an_order_to_engage_carries_its_wishes_into_the_bout_unless_replaced(later, target):
    tough = {"tou": 15}
    phase = played(
        [
            fencer("Ada", (25, 21), **tough),
            fencer("Bo", **tough),
            fencer("Cyr", engaged=["Bo", "Dov"], **tough),
            fencer("Dov", **tough),
        ],
        {"figure": "Ada", "action": "engage", "target": "Bo", "orientation": RED},
        {"figure": "Ada", "phase": 2, **later},
        phases=2,
    )
    assert any("Ada Aggressive" in line for line in phase["log"])
    assert phase["exchanges"][0]["targets"]["Ada"] == target


def test_written_manoeuvres_are_made_in_the_first_exchange():
    moves = [{"kind": "thrust", "against": "Bo", "dice": 2, "zone": "left leg"}]
    order = {"figure": "Ada", "orientation": RED, "manoeuvres": {"moves": moves}}
    log = played(engaged("Ada", "Bo"), order)["log"]
    assert log.count("Ada will thrust at Bo’s left leg with 2 dice.") == 1
