import pytest

from tabletop.errors import BadInput
from tabletop.session.match import Match
from tests.support import Scripted, scenario, walk
from tests.systems.ballad.cast import (
    ada,
    bo,
    extra,
    written,
)


def zone(goal, **more):
    return {"goal": goal, "points": [[8, 14], [12, 14], [12, 18], [8, 18]], **more}


def result(*objectives, figures=None, orders=(), phases=9):
    figures = figures or (ada((10, 10)), bo((10, 22)))
    game = Match(scenario(*figures, objective=list(objectives), order=list(orders)), seed=1)
    game.play(phases)
    ending = game.state.ending
    return ending and (ending.winner, game.state.phase)


INSIDE = ada((9, 15)), bo((10, 22))


@pytest.mark.parametrize(("y", "expected"), [(14, ("Crew", 1)), (13.9, None)])
def test_a_zone_is_reached_by_ending_a_phase_with_ones_centre_in_it(y, expected):
    assert result(zone("reach"), orders=[written("Ada", **walk((10, y)))]) == expected


def test_passing_through_is_not_reaching():
    assert result(zone("reach"), orders=[written("Ada", **walk((10, 14.5), (10, 13)))]) is None


@pytest.mark.parametrize("goal", ["reach", "hold"])
def test_one_sides_objective_is_nothing_to_another(goal):
    assert result(zone(goal, side="wardens"), figures=INSIDE) is None


def test_two_sides_that_meet_objectives_in_one_phase_draw():
    orders = [written("Ada", **walk((10, 15))), written("Bo", **walk((10, 17)))]
    assert result(zone("reach"), orders=orders) == (None, 1)


def test_a_zone_is_held_at_the_ends_of_rounds():
    assert result(zone("hold", rounds=2), figures=INSIDE) == ("Crew", 6)


def test_an_enemy_in_the_zone_at_a_rounds_end_starts_the_count_again():
    orders = [written("Bo", 6, **walk((11, 17))), written("Bo", 7, **walk((11, 22)))]
    assert result(zone("hold", rounds=2), figures=INSIDE, orders=orders, phases=15) == ("Crew", 12)


def test_a_figure_that_has_surrendered_contests_nothing():
    figures = ada((9, 15)), bo((11, 17)), extra("Dov", (30, 30))
    orders = [written("Bo", action="surrender")]
    assert result(zone("hold"), figures=figures, orders=orders) == ("Crew", 3)


def test_a_side_lasts_if_anyone_of_it_is_still_fighting():
    lasts = {"goal": "last", "side": "Wardens", "rounds": 2}
    assert result(lasts) == ("Wardens", 6)
    assert result(lasts, orders=[written("Bo", 6, action="surrender")]) == ("Crew", 6)


@pytest.mark.parametrize("name", ["vault", "The vault"])
def test_the_log_names_the_zone(name):
    game = Scripted(*INSIDE, objective=[zone("hold", name=name, rounds=2)])
    game.play(3)
    assert "Crew has held the vault for 1 round." in game.text()
    game.play(3)
    assert "Crew held the vault for 2 rounds. Victory to Crew." in game.text()


@pytest.mark.parametrize(
    "objective",
    [{"goal": "last"}, {"goal": "hold"}, zone("last", side="Crew"), zone("reach", side="Elves")],
)
def test_an_objective_that_makes_no_sense_is_refused(objective):
    with pytest.raises(BadInput, match="objective"):
        scenario(*INSIDE, objective=[objective])
