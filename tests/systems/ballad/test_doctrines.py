import math

import pytest

from tabletop.board.knowledge import Viewer
from tabletop.files.opening import open_match
from tabletop.session import queries
from tests.support import Scripted, figure, wall


def order_of(style, *others, walls=(), **sheet):
    sheet = {"proficiency": 10, "weapon": "carbine", **sheet}
    game = Scripted(figure("Ada", (5, 10), **sheet), *others, walls=walls)
    known = game.known_to(Viewer("Crew", by_sight=True, knows_the_map=True))
    return game.system.tactics.doctrine(known, "Ada", style)


def bo(at, **sheet):
    return figure("Bo", at, adr=9, **sheet)


@pytest.mark.parametrize("style", ["hold", "advance", "rush"])
def test_where_an_unseen_enemy_stands_makes_no_difference(style):
    screen = [wall((12, 0), (12, 30))]
    here, there = (order_of(style, bo(at), walls=screen) for at in [(14, 3), (40, 20)])
    assert here == there


def test_it_shoots_the_enemy_that_it_is_likeliest_to_wound():
    covered = bo((15, 10))
    in_the_open = figure("Dov", (18, 20), adr=9)
    order = order_of(
        "hold", covered, in_the_open, walls=[wall((14.5, 9), (14.5, 11), height="half")]
    )
    assert (order.action, order.target) == ("shoot", "Dov")


def test_it_aims_when_the_odds_are_poor_and_reloads_when_empty():
    assert order_of("hold", bo((20, 10)), proficiency=5).action == "aim"
    assert order_of("hold", bo((20, 10)), ammo=0).action == "reload"


def test_it_runs_for_cover_when_it_cannot_yet_shoot():
    order = order_of("hold", bo((25, 10)), walls=[wall((8, 11), (8, 14), height="half")], adr=4)
    x, y = order.path[-1]
    assert 6.5 < x < 8 and 11 <= y <= 14.5


def test_hold_stays_put_advance_walks_and_rush_sprints_or_charges():
    screen = [wall((30, 0), (30, 35))]
    hold, advance, rush = (
        order_of(s, bo((40, 10)), walls=screen) for s in ("hold", "advance", "rush")
    )
    assert hold.path == ()
    assert [math.dist((5, 10), o.path[-1]) for o in (advance, rush)] == pytest.approx(
        [6, 12], abs=0.5
    )
    assert order_of("rush", bo((15, 10))).action == "charge"


def test_the_bundled_firefight_starts_out_of_sight_with_matched_tiers_and_is_fought_out():
    match = open_match("depot", seed=1)
    position = match.state
    crew, wardens = ([f for f in position.fighting() if f.side == side] for side in position.sides)
    assert {queries.sight(match, a.name, b.name)["cover"] for a in crew for b in wardens} == {
        "full"
    }
    ours, theirs = (
        sorted(position.rules.tier(f.stats.adr).adr for f in s) for s in (crew, wardens)
    )
    assert ours == theirs
    match.play(auto=True)
    assert queries.summary(match)["winner"] in position.sides
