import math
import multiprocessing
from dataclasses import replace

import pytest

from tabletop.board.looks import Look
from tabletop.errors import Refused, TabletopError
from tabletop.files.opening import open_match
from tabletop.files.scenarios.examples import examples
from tabletop.geometry.relief import Platform
from tabletop.planning import verdict
from tabletop.planning.balance import changes
from tabletop.planning.simulation import Simulation, Trial, fight, replayed
from tabletop.planning.tally import Fall, Fight, Tally, wilson
from tabletop.planning.workers import Workers, packed
from tabletop.progress import Cancelled, watched_by
from tabletop.session.match import Match
from tests.support import figure, scenario, wall

DEADLY = {"base": "pistol", "damage": 20, "rounds": 30}


def duel(walls=(), **bo):
    """Any wound fells, and each shoots at the other until then. Ada is the quicker."""
    figures = (
        figure("Ada", (5, 5), adr=9, weapon=DEADLY),
        figure("Bo", (12, 5), weapon=DEADLY, **bo),
    )
    orders = [
        {"figure": one, "phase": phase, "action": "shoot", "target": other}
        for phase in range(1, 21)
        for one, other in (("Ada", "Bo"), ("Bo", "Ada"))
    ]
    return Trial.of(Match(scenario(*figures, walls=walls, order=orders)))


@pytest.mark.parametrize(
    ("trial", "ada", "bo"),
    [
        (duel(), 1 / 2, 1 / 2),
        (duel(proficiency=9), 1 / 2, 382 / 512),
        (duel(walls=[wall((11.4, 2), (11.4, 8), height=1.1)]), 1 / 4, 1 / 2),
    ],
    ids=["even", "a better shot", "half cover"],
)
def test_frequencies_match_the_odds_worked_out_by_hand(trial, ada, bo):
    runs, tally = 700, Tally(trial.position)
    tally.add([fight(trial, 3, number) for number in range(runs)])
    ends = 1 - (1 - ada) * (1 - bo)
    wins, found = ada / ends, tally.as_json()
    assert found["wins"]["Crew"] == pytest.approx(
        wins, abs=3.5 * math.sqrt(wins * (1 - wins) / runs)
    )
    assert found["phases"] == pytest.approx(1 / ends, abs=3.5 * math.sqrt((1 - ends) / runs) / ends)
    assert found["casualties"]["Wardens"] == found["falls"]["Bo"] == found["wins"]["Crew"]
    for each in tally.fights:
        assert each.falls == (
            Fall("Bo", (12, 5), each.phases, "Ada")
            if each.winners == ("Crew",)
            else Fall("Ada", (5, 5), each.phases, "Bo"),
        )


def test_the_interval_is_wilsons():
    # The worked values of Newcombe (1998), Statistics in Medicine 17, table I.
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def finished(simulation):
    while simulation.is_running:
        simulation.collect(None)
    return [tally.as_json() for tally in simulation.tallies]


def test_a_seed_gives_the_same_answer_on_any_number_of_cores():
    trials = [Trial.of(open_match("depot")), duel()]
    here = [Tally(trial.position) for trial in trials]
    for tally, trial in zip(here, trials, strict=True):
        tally.add([fight(trial, 5, number) for number in reversed(range(6))])
    assert finished(Simulation(trials, 6, 5, jobs=2)) == [tally.as_json() for tally in here]


def test_cancel_keeps_what_has_been_counted_and_a_lost_worker_is_reported():
    simulation = Simulation([duel()], 100_000, 1, jobs=1)
    simulation.collect(None)
    simulation.cancel()
    assert not simulation.is_running and 0 < simulation.done < 100
    before = set(multiprocessing.active_children())
    simulation = Simulation([duel()], 100_000, 1, jobs=1)
    for worker in set(multiprocessing.active_children()) - before:
        worker.kill()
    with pytest.raises(TabletopError, match="was ended"):
        finished(simulation)


def test_a_run_stops_at_the_first_batch_that_makes_its_interval_narrow_enough(quick_workers):
    (tally,) = Simulation([duel()], 100_000, 1, within=0.2).finish()
    wins = [each.winners == ("Crew",) for each in tally.fights]
    (low, high), (lower, higher) = (
        wilson(sum(wins), len(wins)),
        wilson(sum(wins[:-2]), len(wins) - 2),
    )
    assert high - low <= 0.4 < higher - lower


def test_a_fight_that_is_watched_is_the_one_that_was_counted(quick_workers):
    with Workers() as workers:
        (tally,) = Simulation([trial := duel()], 20, 4, workers).finish()
    watched = verdict.to_watch(tally, "Crew")
    assert (watched["Best"].winners, watched["Best"].phases) == (("Crew",), 1)
    assert (watched["Worst"].winners, watched["Worst"].phases) == (("Wardens",), 1)
    for each in watched.values():
        end = replayed(trial, 4, each.number).match.state
        assert (end.ending.winners, end.phase) == (each.winners, each.phases)


def tally_of(*fights):
    tally = Tally(duel().position)
    for number, (winner, *falls) in enumerate(fights):
        tally.add(
            [Fight(number, (winner,), 9, tuple(Fall(n, (0, 0), p, by) for n, p, by in falls), {})]
        )
    return tally


def test_falls_are_told_by_figure_with_the_attacker_and_the_middle_phase():
    lost = [("Wardens", ("Ada", phase, by)) for phase, by in ((2, "Bo"), (7, None), (3, "Bo"))]
    assert list(verdict.falls(tally_of(*lost, ("Crew",)), "Wardens")) == [
        ("Bo", "0%", "", ""),
        ("Ada", "75%", "Bo 50%, mishap 25%", "3 (2 to 7)"),
    ]


def test_two_plans_on_the_same_dice_are_compared_fight_by_fight():
    won, lost = [("Crew",)], [("Wardens",)]
    one, other = tally_of(*won * 60, *lost * 40), tally_of(*won * 50, *lost * 50)
    # The interval for paired shares, on 11 pairs one way and 1 the other, out of 102.
    margin = 1.96 * math.sqrt(12 - 10**2 / 102) / 102
    assert verdict.gain(one, other, "Crew") == pytest.approx((0.1, margin), abs=1e-3)


def test_no_fights_is_refused():
    with pytest.raises(Refused, match="from 1 to"):
        Simulation([duel()], 0, 1)


@pytest.mark.parametrize("name", [example.name for example in examples()])
def test_every_bundled_scenario_can_be_sent_to_a_worker_and_fought(name):
    import pickle

    trial = Trial.of(open_match(name))
    assert fight(pickle.loads(pickle.dumps(trial)), 1, 0) == (fought := fight(trial, 1, 0))
    assert all(fall.by in trial.position.figures for fall in fought.falls)


def test_work_that_was_cancelled_starts_no_processes_again():
    """A window closes its workers as it cancels, while the work may be about to send more."""

    def cancelled(doing, share):
        raise Cancelled

    with Workers(1) as workers, watched_by(cancelled), pytest.raises(Cancelled):
        workers.submit(len, packed(()))


def test_a_trial_is_packed_alike_whatever_its_terrain_has_worked_out():
    roof = Platform(((8, 8), (12, 8), (12, 12), (8, 12)), 3)
    flat = scenario(figure("Ada", (5, 5)), figure("Bo", (15, 5)))
    terrain = replace(flat, map=replace(flat.map, platforms=(roof,))).terrain()
    before = packed(terrain)
    assert terrain.relief.elevation((10, 10)) == 3 and terrain.relief.edges
    assert packed(terrain) == before


def test_a_change_of_looks_leaves_a_bench_run_current():
    old = scenario(figure("Ada", (5, 5)), figure("Bo", (15, 5)))
    ada, bo = old.figures
    figures = replace(ada, look=Look(head="hat")), replace(bo, adr=bo.adr + 1)
    new = replace(old, figures=figures, map=replace(old.map, floor="snow"))
    assert list(changes(old, new)) == [("Bo", "adr")]
