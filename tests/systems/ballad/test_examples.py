"""The worked examples. Shares are a ray caster's, and chances are binomial sums."""

import tomllib

import pytest

from tabletop.files.scenarios.reading import read_scenario
from tabletop.session import queries
from tabletop.session.match import Match
from tests.support import EXAMPLES, REAL_MAPS, needs_real_maps


def example(name, folder=EXAMPLES, seed=1):
    document = tomllib.loads((folder / f"{name}.toml").read_text(encoding="utf-8"))
    return Match(read_scenario(document, folder, name), seed)


def share(value):
    return pytest.approx(value, abs=0.003)


def point(*value):
    return pytest.approx(list(value), abs=0.02)


def chance(value):
    return pytest.approx(value, abs=1e-6)


def rs(odds):
    return sum(m["value"] for m in odds["modifiers"] if m["applies_to"] == "rs")


def test_a_low_wall_half_hides_the_standing_and_wholly_hides_the_crouched():
    game = example("low-wall")
    bo, dov = queries.sight(game, "Ada", "Bo"), queries.sight(game, "Ada", "Dov")
    assert (bo["distance"], bo["hidden"], bo["cover"]) == (10.5, share(0.585), "half")
    assert (dov["hidden"], dov["cover"]) == (share(1), "full")


def test_a_low_wall_stops_half_of_the_hits():
    odds = queries.odds(example("low-wall"), "Ada", "Bo")
    assert (odds["pool"], odds["tn"], rs(odds)) == (9, 6, 4)
    assert (odds["hit"], odds["struck"]) == (chance(0.746094), chance({"Bo": 0.373047}))


def test_a_friend_in_the_way_is_a_bystander_and_not_cover():
    sight = queries.sight(example("bystander"), "Ada", "Bo")
    assert sight["cover"] == "none"
    assert sight["bystanders"] == [
        {"name": "Cyr", "hidden": share(0.778), "cover": "three-quarters"}
    ]


def test_a_friend_in_the_way_takes_the_hits_that_it_fails_to_dodge():
    odds = queries.odds(example("bystander"), "Ada", "Bo")
    assert odds["hit"] == chance(0.746094)
    assert odds["struck"] == chance({"Cyr": 0.261133, "Bo": 0.484961})


def test_a_dash_for_cover_is_measured_and_pauses_short_of_the_wall():
    path = queries.path(example("dash"), "Bo", "Ada")
    assert (path["length"], path["direct"]) == pytest.approx((7.001, 4.310), abs=0.001)
    assert (path["lateral"], path["non_lateral"]) == (4, 3)
    assert (path["moving_target"], path["pause"]) == (chance(0.467968), point(22.195, 7.415))


def test_a_dash_for_cover_is_shot_at_in_the_open():
    odds = queries.odds(example("dash"), "Ada", "Bo")
    assert (odds["hit"], odds["cover"]) == (chance(0.630930), "none")
    assert odds["struck"] == chance({"Bo": 0.630930})


def test_a_dash_for_cover_ends_behind_the_wall_or_where_the_runner_fell():
    endings = set()
    for seed in range(20):
        game = example("dash", seed=seed)
        game.play()
        summary = queries.summary(game)
        runner = summary["figures"][1]
        on_his_feet = game.state["Bo"].stance == "standing"
        assert summary["phases"][0]["order"] == ["Bo", "Ada"]
        assert runner["at"] == (point(20.7, 9.3) if on_his_feet else point(22.195, 7.415))
        endings.add((runner["status"] == "up", on_his_feet))
    assert endings >= {(True, True), (False, False)}


@pytest.fixture(scope="module")
def tomb():
    return example("tomb", REAL_MAPS.parent / "examples")


@needs_real_maps
def test_the_altar_rail_covers_only_the_one_behind_it(tomb):
    there, back = queries.sight(tomb, "Cyr", "Dov"), queries.sight(tomb, "Dov", "Cyr")
    assert (there["hidden"], there["cover"]) == (share(0.588), "half")
    assert (back["hidden"], back["cover"]) == (share(0), "none")


@needs_real_maps
def test_shut_doors_give_full_cover(tomb):
    assert queries.sight(tomb, "Ada", "Edda")["cover"] == "full"


@needs_real_maps
def test_a_run_across_the_hall_is_a_moving_target_for_certain(tomb):
    path, odds = queries.path(tomb, "Bo", "Ada"), queries.odds(tomb, "Ada", "Bo")
    assert (path["lateral"], path["non_lateral"], path["moving_target"]) == (6, 0, 1)
    assert path["pause"] == point(68, 22.58)
    assert (odds["pool"], rs(odds), odds["hit"]) == (10, 5, chance(0.623047))


@needs_real_maps
def test_the_tombs_written_orders_play_through(tomb):
    game = Match(tomb.scenario, seed=1)
    game.play()
    assert [phase["phase"] for phase in queries.summary(game)["phases"]] == [1, 2, 3]
