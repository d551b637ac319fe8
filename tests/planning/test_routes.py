import math
import random
from dataclasses import replace
from itertools import combinations

import pytest

from tabletop.errors import Refused
from tabletop.files.opening import open_match
from tabletop.geometry.movement.paths import segments
from tabletop.session import queries
from tabletop.session.match import Match
from tests.planning.brute_force import compare
from tests.planning.scenes import crossing, planned
from tests.sampling import seeds
from tests.support import FIXTURES, figure, scenario, wall


def assert_walkable(route):
    shapes = [leg.path.shape for leg in route.legs if leg.path.length]
    assert all(len(leg.order.path) <= 4 for leg in route.legs)
    assert all(leg.path.direct >= 0.9 for leg in route.legs if leg.path.length)
    assert all(shape.is_simple for shape in shapes)
    assert not any(a.crosses(b) for a, b in combinations(shapes, 2))


@pytest.mark.parametrize("seed", seeds(6, 30))
def test_a_way_through_a_maze_has_few_turns_a_phase(seed):
    rng = random.Random(seed)
    baffles = [
        wall((x, rng.uniform(4, 6)), (x + rng.uniform(-0.4, 0.4), 11 * (n % 2) - 0.5))
        for n, x in enumerate(range(4, 20, 3))
    ]
    figures = figure("Ada", (1, 5), mob=rng.randint(3, 9)), figure("Bo", (23, 1), weapon="none")
    tactics, position = planned(*figures, walls=baffles, size=(24, 10))
    goal = 21, rng.uniform(3, 9)
    route, _ = tactics.routes(position, "Ada", goal)
    assert_walkable(route)
    assert route.path.end == pytest.approx(goal)


def test_no_phase_is_spent_on_a_tenth_of_a_yard():
    tactics, position = planned(figure("Ada", (5, 5)), figure("Bo", (8, 9), weapon="none"))
    route, _ = tactics.routes(position, "Ada", (17.1, 5))
    assert len(route.legs) == 2
    assert_walkable(route)


@pytest.mark.parametrize("seed", seeds(3, 8))
def test_a_route_is_legal_arrives_and_is_no_worse_than_the_shortest(seed):
    tactics, position, goal = crossing(seed)
    safest, shortest = tactics.routes(position, "Ada", goal)
    assert safest.risk <= shortest.risk and shortest.path.length <= safest.path.length + 1e-6
    assert math.dist(safest.path.end, goal) < 1 and safest.path.end == shortest.path.end
    assert_walkable(safest)
    assert_walkable(shortest)
    sheets = [f.sheet for f in position.figures.values()]
    blank = scenario(size=position.terrain.size)
    blank = replace(blank, map=replace(blank.map, walls=position.terrain.walls))
    match = Match(replace(blank, figures=tuple(sheets), orders=tuple(g.order for g in safest.legs)))
    match.play()
    assert match.state["Ada"].at == pytest.approx(safest.path.end)


@pytest.mark.parametrize("seed", range(2))
def test_brute_force_finds_nothing_clearly_safer(seed):
    shortest, safest, found = compare(seed, spacing=2.5, size=(11, 7))
    assert safest - found < 0.03 and safest < shortest


def test_a_run_at_the_shooter_is_made_of_lateral_segments():
    tactics, position = planned(figure("Ada", (5, 10), adr=9), figure("Bo", (14, 10)))
    safest, shortest = tactics.routes(position, "Ada", (10, 10))
    (leg,) = safest.legs
    assert segments(leg.path, (14, 10), position.terrain.measures).non_lateral == 0
    # Four of 7 dice hit one who runs straight, and six a sprinting Moving Target.
    assert (shortest.risk, safest.risk) == (64 / 128, 8 / 128)


def test_a_longer_way_behind_a_wall_is_taken():
    walls = [wall((0, 8), (9, 8)), wall((21, 8), (30, 8)), wall((5, 11), (25, 11))]
    figures = figure("Ada", (3, 9), mob=4), figure("Bo", (15, 1), proficiency=12)
    tactics, position = planned(*figures, walls=walls, size=(30, 16))
    safest, shortest = tactics.routes(position, "Ada", (27, 9))
    assert safest.risk == 0 < shortest.risk
    assert max(y for _, y in safest.path.points) > 11


def test_a_dash_to_cover_is_hasty_for_its_active_defense():
    figures = figure("Ada", (20, 12), adr=10), figure("Bo", (12, 10))
    tactics, position = planned(*figures, walls=[wall((19, 8), (19, 11), height="half")])
    safest, _ = tactics.routes(position, "Ada", (20, 10))
    assert [(leg.order.mode, leg.path.length) for leg in safest.legs] == [("hasty", 2)]
    assert safest.risk < 0.05


def test_with_no_danger_it_is_the_shortest_and_goes_round_an_enemy():
    tactics, position = planned(figure("Ada", (5, 5)), figure("Bo", (8, 5), weapon="none"))
    safest, shortest = tactics.routes(position, "Ada", (10, 5))
    assert safest == shortest and safest.risk == 0 and 5 < safest.path.length < 5.6


@pytest.mark.parametrize(("goal", "why"), [((70, 5), "off the map"), ((25, 5), "no way")])
def test_a_goal_that_cannot_be_reached_is_refused(goal, why):
    figures = figure("Ada", (5, 5)), figure("Bo", (8, 8))
    tactics, position = planned(*figures, walls=[wall((20, -1), (20, 41))])
    with pytest.raises(Refused, match=why):
        tactics.routes(position, "Ada", goal)


def test_a_goal_deep_in_a_solid_is_refused_and_one_by_a_wall_is_moved_off_it():
    block = wall((20, 10), (30, 10), (30, 20), (20, 20), closed=True)
    match = Match(scenario(figure("Ada", (5, 15)), figure("Bo", (8, 30)), walls=[block]))
    with pytest.raises(Refused, match="no room for a base within 2"):
        queries.route(match, "Ada", (25, 15))
    assert queries.route(match, "Ada", (20, 15))["goal"] == pytest.approx([19.6, 15], abs=0.02)
    assert queries.route(match, "Ada", (10, 15))["goal"] == [10, 15]


def test_a_route_leads_round_an_enemy_whose_base_touches_the_mover():
    tactics, position = planned(figure("Ada", (5, 5)), figure("Bo", (5.8, 5), weapon="none"))
    safest, _ = tactics.routes(position, "Ada", (9, 5))
    assert safest.path.end == pytest.approx((9, 5))


def test_in_fog_a_route_goes_round_only_the_walls_that_have_been_seen():
    match = open_match(str(FIXTURES / "cases" / "fog-route.toml"))
    *bends, end = queries.route(match, "A", (20, 10))["path"]
    # Round the top of the wall at x = 6, and then straight through the unseen ones at 12 and 16.
    assert end == pytest.approx([20, 10])
    length = sum(map(math.dist, [(3, 10), *bends], [*bends, end]))
    assert length == pytest.approx(
        math.dist((3, 10), (6, 3)) + math.dist((6, 3), (20, 10)), abs=1.5
    )
