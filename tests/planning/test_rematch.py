from tabletop.memo import Memo
from tabletop.planning.rematch import ALIKE_KEPT, PHASES_KEPT, Rematch
from tabletop.session.match import Match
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
