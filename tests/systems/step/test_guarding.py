import pytest

from tabletop.files.opening import open_match
from tabletop.systems.protocol.marks import Zone
from tests.support import CASES
from tests.systems.step.cast import (
    DODGE,
    HIT,
    PARRY,
    READY,
    Fight,
    attack,
    duel,
    guard,
    hero,
    run_to,
    to,
)

PIKE = {"weapon": "polearm"}


def test_ready_guard_guard_guard():
    game = duel(PIKE | {"readied": False}, gap=3)
    game.refuses("must be readied", Ada=guard())
    game.phase(Ada=READY)
    for _ in range(3):
        game.phase(Ada=guard(), Bo=run_to(11))
        assert game["Bo"].at == pytest.approx((12.1, 10), abs=1e-3)
        assert "Ada’s guard keeps Bo off." in game.text()
    assert (game["Ada"].readied, game["Bo"].hp) == (True, 10)


def test_it_is_up_in_time_whoever_declares_first():
    game = duel(bo=PIKE, gap=3)
    game.phase(Ada=run_to(12), Bo=guard("Ada"))
    assert game["Ada"].at == pytest.approx((10.9, 10), abs=1e-3)


@pytest.mark.parametrize(
    ("order", "lasts"),
    [({}, True), (guard(), True), (DODGE, False), (READY, False), (to(9.9), False), (PARRY, False)],
)
def test_it_lasts_while_the_guard_stays_still_and_does_nothing_else(order, lasts):
    game = duel(PIKE, gap=3)
    game.phase(Ada=guard())
    game.phase(Ada=order, Bo=run_to(11))
    assert (game["Bo"].at[0] > 12) == lasts == (game["Ada"].guarding == "Bo")


def test_attacking_gives_it_up():
    game = duel(PIKE, gap=3)
    game.phase(Ada=guard())
    game.phase(HIT, Ada=attack(), Bo=run_to(11))
    assert (game["Bo"].at, game["Bo"].hp) == ((11, 10), 5)


def test_an_equal_weapon_cannot_overreach_a_guard():
    game = duel(gap=2)
    game.phase(Ada=guard(), Bo=attack("Ada", **to(11)))
    assert game["Bo"].at == pytest.approx((11.6, 10), abs=1e-3)
    assert (game["Bo"].ep, game["Ada"].hp) == (10, 10)


def test_a_longer_weapon_strikes_over_a_guard():
    game = duel(bo=PIKE, gap=2)
    game.phase(HIT, Ada=guard(), Bo=attack("Ada", **to(11)))
    assert game["Bo"].at == pytest.approx((11.1, 10), abs=1e-3)
    assert (game["Bo"].ep, game["Ada"].hp) == (10, 5)


@pytest.mark.parametrize(
    ("case", "phases", "x"), [("step-free-guard", 2, 11.3), ("step-guard-overreached", 1, 11.6)]
)
def test_written_orders_meet_the_same_guard(case, phases, x):
    game = open_match(str(CASES / f"{case}.toml"), 1)
    game.play(phases)
    assert game.position["Bo"].at[0] == pytest.approx(x, abs=1e-3)


def test_whoever_is_inside_may_leave_but_come_no_nearer():
    game = duel(PIKE, gap=1.5)
    game.phase(Ada=guard(), Bo=to(11))
    assert game["Bo"].at == (11.5, 10)
    game.phase(Bo=to(12.5))
    assert game["Bo"].at == (12.5, 10)


@pytest.mark.parametrize(("against_all", "x"), [(False, 9), (True, 7.9)])
def test_only_its_target_is_kept_off_but_by_option(against_all, x):
    figures = hero("Ada", 10, **PIKE), hero("Bo", 13), hero("Dov", 7)
    game = Fight(*figures, options={"guard_against_all": against_all})
    game.phase(Ada=guard(), Dov=run_to(9))
    assert game["Dov"].at[0] == pytest.approx(x, abs=1e-3)


def test_a_guard_who_is_given_no_order_stays_on_guard():
    game = duel(PIKE, gap=5)
    game.phase(Ada=guard())
    game.phase()
    assert "Ada will stay on guard." in game.text()


def test_a_bow_cannot_guard():
    duel({"weapon": "bow"}).refuses("needs a melee weapon", Ada=guard())


def test_the_map_shows_the_guarded_reach():
    game = duel(PIKE, gap=5)
    game.phase(Ada=guard())
    (zone,) = (mark for mark in game.system.presenter.marks(game.state) if isinstance(mark, Zone))
    assert (zone.points[0], game.system.presenter.card(game.state, "Ada").note) == (
        (12, 10),
        "guarding",
    )
