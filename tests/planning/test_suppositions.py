from dataclasses import replace
from fractions import Fraction
from math import comb, sqrt

import pytest

from tabletop.board.knowledge import Viewer
from tabletop.files.opening import open_match
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.wording import cell
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tests.benchmarks.risks import how_often
from tests.planning.scenes import planned
from tests.planning.test_routes import assert_walkable
from tests.support import figure, scenario, wall


def sandbox_of(game, supposition="still", *orders):
    sandbox = Sandbox.of(Session(Match(game, 1)).spectator(Viewer("Crew")))
    return replace(sandbox, supposition=supposition).with_orders(orders)


def round_a_corner():
    """A wall hides all of Ada's side of the map from Bo, until he steps past its end."""
    figures = figure("Ada", (2, 9), adr=9, mob=3), figure("Bo", (11, 1.5), proficiency=11)
    return scenario(*figures, walls=[wall((0, 3), (13, 3))], size=(16, 10))


def test_an_enemy_who_could_step_round_a_wall_is_a_danger_only_if_it_moves():
    still, moving = (sandbox_of(round_a_corner(), each) for each in ("still", "moving"))
    assert still.danger("Ada", "standing").exactly((9, 7)) == 0
    assert still.compare("Ada")[0].risk == 0
    assert moving.danger("Ada", "standing").exactly((9, 7)) > 0.2
    assert moving.compare("Ada")[0].risk > 0


def test_a_stated_risk_is_not_far_under_how_often_a_tactician_strikes():
    game = round_a_corner()
    assert sandbox_of(game).routes_to("Ada", (13, 8))[1].risk == 0
    safest, shortest = sandbox_of(game, "moving").routes_to("Ada", (13, 8))
    struck, _ = how_often(game, "Ada", shortest, "hold", fights=12, more=12)
    two_errors = 2 * sqrt(shortest.risk * (1 - shortest.risk) / 12)
    assert 0.1 < struck < shortest.risk + 0.1 + two_errors and safest.risk <= shortest.risk
    assert_walkable(safest)


def test_plotted_orders_count_in_their_own_phase_and_only_when_they_are_supposed():
    out = BalladOrder(figure="Bo", phase=2, path=((14, 1.5), (14, 4)))
    still, plotted = (
        sandbox_of(round_a_corner(), each, out).routes_to("Ada", (14, 9.5))[1]
        for each in ("still", "plotted")
    )
    assert len(plotted.legs) == 3 and still.risk == 0
    # Eleven dice need six successes: four, and two more against a sprint across the line of fire.
    assert plotted.legs[0].risk == 0 and plotted.legs[2].risk == Fraction(1, 2)


def test_by_a_later_phase_moving_enemies_have_left_their_places():
    still, moving = (sandbox_of(round_a_corner(), each).at(3) for each in ("still", "moving"))
    assert still.exposed("Ada")["Bo"].at == (11, 1.5) != moving.exposed("Ada")["Bo"].at


def test_crossing_the_depot_is_never_free_of_risk():
    depot = open_match("depot").scenario
    match = Match(
        replace(depot, figures=tuple(f for f in depot.figures if f.name in ("Cyr", "Bo")))
    )
    tactics = match.system.tactics
    routes = tactics.routes(tactics.cleared(match.state)[0], "Cyr", (24, 8.5), "moving")
    assert all(route.risk >= 0.01 for route in routes)


@pytest.mark.parametrize(
    ("sheet", "order", "why"),
    [
        ({"adr": 4}, {}, "move, but not act until phase 2"),
        ({}, {"stance": "sprinting", "path": ((5, 15),)}, "A sprint takes the place of an Action"),
        ({"weapon": "none"}, {}, "has no gun"),
    ],
)
def test_the_matrix_gives_a_reason_in_place_of_odds_for_an_illegal_shot(sheet, order, why):
    game = scenario(figure("Ada", (5, 5), **sheet), figure("Bo", (9, 5)))
    sandbox = sandbox_of(game, "still", BalladOrder(figure="Ada", phase=1, **order))
    chance, words = cell(sandbox.attack("Ada", "Bo"))
    assert not chance and why in words


def test_a_hopeless_shot_says_why():
    game = scenario(figure("Ada", (5, 5), proficiency=4), figure("Bo", (17, 5)))
    chance, words = cell(sandbox_of(game).attack("Ada", "Bo"))
    assert chance == "0%" and words.startswith("4 dice for 5 successes")


def test_the_odds_of_an_all_out_attack_are_those_worked_by_hand():
    ada = figure("Ada", (5, 5), adr=4, school=2, melee_weapon="arming sword", engaged=("Bo",))
    bo = figure("Bo", (6, 5), adr=1, school=0)
    tactics, position = planned(*(each | {"weapon": "none"} for each in (ada, bo)))
    found = {each.label: each for each in tactics.gambits(position, "Ada")}

    def at_least(successes):
        hit = Fraction(4, 10)
        return sum(comb(6, n) * hit**n * (1 - hit) ** (6 - n) for n in range(successes, 7))

    # The swing wounds on BS 2, and Bo, who cannot hurt Ada, evades with his one die at TN 5.
    all_out = found["Aggressive, 6 of 6 CP"]
    assert all_out.wounds == Fraction(4, 10) * at_least(2) + Fraction(6, 10) * at_least(3)
    assert len(found) == 9 and all(sum(s.share for s in each.bar) == 1 for each in found.values())
