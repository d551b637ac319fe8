import gc
import random
import weakref

import pytest

from tabletop.board.seats import Seat
from tabletop.bundled import resource
from tabletop.files.opening import open_match
from tabletop.memo import Memo
from tabletop.planning.rematch import ALIKE_KEPT, PHASES_KEPT, Rematch
from tabletop.planning.simulation import Trial, fight
from tabletop.session.match import Match
from tests.kinds import firefight, mission
from tests.sampling import seeds
from tests.support import figure, scenario, wall


def approach(**more):
    """Two who tie for the turn order, and walk for a phase or two before they meet."""
    figures = (
        figure("Ada", (2, 5), weapon="carbine"),
        figure("Bo", (28, 5), "Wardens", weapon="carbine"),
    )
    return scenario(*figures, walls=[wall((15, 1), (15, 9))], size=(30, 10), **more)


def story(match):
    return [[line.text for line in phase.lines] for phase in match.log.phases()]


def skipped(match, others):
    """How many of a match's positions are the very ones of earlier matches."""
    earlier = {id(state) for other in others for state in other.journal.states[1:]}
    return sum(id(state) in earlier for state in match.journal.states)


def played(scene, seeds, phases):
    start, precedents = Match(scene).state, Memo(PHASES_KEPT)
    matches = [Rematch(scene, seed, start, precedents) for seed in range(seeds)]
    for match in matches:
        match.play_on(phases, auto=True)
    return matches


def test_a_fight_that_follows_precedents_is_the_fight_played_afresh():
    matches = played(scene := approach(), 10, 6)
    for match in matches:
        afresh = Match(scene, match.seed)
        afresh.play_on(6, auto=True)
        assert story(match) == story(afresh)
        assert match.system.rules.comparable(match.state) == (
            match.system.rules.comparable(afresh.state)
        )
    assert all(skipped(match, matches[:8]) for match in matches[8:])
    assert len({str(story(match)) for match in matches}) > 2


def test_in_fog_every_fight_is_played_afresh():
    *earlier, last = played(approach(options={"fog": True}), 6, 1)
    assert not skipped(last, earlier)


def test_only_so_many_phases_that_look_alike_are_kept():
    """Shots that miss or only hurt leave everyone in place, in ever new positions."""
    figures = figure("Ada", (5, 5), adr=9), figure("Bo", (12, 5), "Wardens", adr=8)
    scene, precedents = scenario(*figures), Memo(PHASES_KEPT)
    start = Match(scene).state
    for seed in range(30):
        Rematch(scene, seed, start, precedents).play_on(2, auto=True)
    kept = precedents.recall((2, ("Ada", "Bo"), ((5, 5), (12, 5))), list)
    assert len(kept) == ALIKE_KEPT


class Checked(Rematch):
    """Works out every declaration afresh, and notes it under its situation."""

    found = None

    def declare_unattended(self, name, thought=None):
        situation, known = self._situation(name), self._doctrines_view(name)[1]
        start = self.journal.cursor
        Match.declare_unattended(self, name, thought)
        if situation and known.enemies(known[name]):
            fact = self.journal.entries[start + 1].records[0].fact
            self.found.append((situation, self.state, fact))


def repeats(trial, fights, phases):
    """How often a situation comes again. Each time, the same must have been declared."""
    found, first = [], {}
    for seed in range(fights):
        match = Checked(trial.scenario, seed, trial.position, Memo(PHASES_KEPT))
        match.found = found
        match.play_on(phases, auto=True)
    for situation, state, fact in found:
        assert match.system.tactics.repeated(state, first.setdefault(situation, fact)) == fact
    return len(found) - len(first)


def test_the_same_situation_in_the_depot_brings_the_same_declaration():
    trial = Trial.of(open_match(resource("scenarios", "depot.toml")))
    assert repeats(trial.seated(dict.fromkeys(trial.position.sides, Seat("advance"))), 8, 12) > 40


@pytest.mark.parametrize("kind", [firefight, mission])
def test_so_it_does_in_random_fights(kind):
    trials = [Trial.from_the_start(kind(random.Random(seed))) for seed in seeds(8, 24)]
    assert sum(repeats(trial, 3, 5) for trial in trials) > 10


def test_a_declaration_that_is_known_is_not_worked_out_again(monkeypatch):
    figures = figure("Ada", (5, 5), adr=9), figure("Bo", (12, 5), "Wardens", adr=8)
    first = Rematch(scene := scenario(*figures), 1, Match(scene).state, Memo(PHASES_KEPT))
    again = Rematch(scene, 1, first.state, Memo(PHASES_KEPT))
    first.play_on(4, auto=True)
    monkeypatch.setattr(type(first.system.tactics), "deliberate", None)
    again.play_on(4, auto=True)
    assert again.journal.entries == first.journal.entries


def test_a_fight_is_freed_without_the_garbage_collector(monkeypatch):
    journals, play_on = [], Rematch.play_on

    def noting(match, *arguments, **more):
        journals.append(weakref.ref(match.journal))
        play_on(match, *arguments, **more)

    monkeypatch.setattr(Rematch, "play_on", noting)
    gc.disable()
    try:
        fight(Trial.from_the_start(approach()), 1, 0)
        assert [journal() for journal in journals] == [None]
    finally:
        gc.enable()
