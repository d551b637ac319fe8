"""What is kept from one position to the next, against the same worked out afresh."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tabletop import memo, secrecy
from tabletop.board.knowledge import Sightings, Viewer, as_known, known_to
from tabletop.memo import Memo, Reading, altered
from tabletop.session.match import Match
from tests.kinds import firefight
from tests.sampling import seeds
from tests.support import figure, scenario


@pytest.mark.parametrize("seed", seeds(2, 8))
def test_a_doctrines_position_is_the_one_built_from_nothing(seed, monkeypatch):
    match, found = Match(firefight(random.Random(seed)), seed), []
    viewers = [Viewer(side, by_sight=True, knows_the_map=True) for side in match.state.sides]
    match.play(3, auto=True)
    for number in match.journal.line():
        match.journal.go_to(number)
        found += [(match.state, viewer, match.known_to(viewer)) for viewer in viewers]
    assert len(found) > 20
    for state, viewer, known in found:
        monkeypatch.setattr(secrecy, "_latest", Memo(100))
        figures = pickle.loads(pickle.dumps(dict(state.figures)))
        afresh = altered(state, figures=figures)
        knows = Sightings(viewer).after(afresh).acquaintance()
        assert known.figures == as_known(afresh, knows).figures


@pytest.mark.parametrize("seed", seeds(2, 8))
def test_a_game_is_the_same_whether_its_figures_are_read_as_a_crowd_or_afresh(seed, monkeypatch):
    def played(crowd):
        monkeypatch.setattr(memo, "CROWD", crowd)
        match = Match(firefight(random.Random(seed)), seed)
        match.play(3, auto=True)
        states = match.journal.states
        return states, [known_to(state, side) for state in states for side in state.sides]

    assert played(crowd=1) == played(crowd=1000)


def test_only_the_new_members_of_a_crowd_are_read_again():
    rng, asked = random.Random(1), []
    reading = Reading(lambda member: asked.append(member) or member[0] % 3)
    crowd = [[number] for number in range(memo.CROWD)]
    reading.of(crowd).clear()
    for number in range(100):
        asked.clear()
        crowd[rng.randrange(1, len(crowd))] = new = [number]
        assert reading.of(crowd) == [member[0] % 3 for member in crowd]
        assert reading.among(crowd) == [member for member in crowd if member[0] % 3]
        assert asked == [new]
    for other in (crowd[::-1], crowd[:1] + crowd[:0:-1], crowd + crowd, []):
        assert reading.of(other) == [member[0] % 3 for member in other]


def test_a_thread_takes_nothing_from_what_another_is_working_out(monkeypatch):
    """The other thread is let in at the worst moment: just as a kept figure is found to fit."""
    monkeypatch.setattr(secrecy, "_latest", Memo(100))
    ada = altered(Match(scenario(figure("Ada", (5, 5)))).state["Ada"], engaged=("Bo",))
    theirs = ThreadPoolExecutor(1)

    def knowing(**figures):
        return secrecy.Acquaintance("Crew", figures, ())

    class Interrupting(str):
        def __eq__(self, other):
            theirs.submit(knowing(Ada="Crew", Bo="Wardens").of_figure, ada).result()
            return super().__eq__(other)

    with theirs:
        assert theirs.submit(knowing(Ada="Crew").of_figure, ada).result().engaged == ()
        assert knowing(Ada=Interrupting("Crew")).of_figure(altered(ada)).engaged == ()
