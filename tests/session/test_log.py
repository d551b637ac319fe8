"""The log is kept from call to call, and must always read as one worked out afresh."""

import random

import pytest

from tabletop.session.log import Log
from tabletop.session.match import Match
from tabletop.session.session import Session
from tests.harness import move_on
from tests.kinds import firefight


@pytest.mark.parametrize("seed", range(4))
def test_it_follows_undo_redo_branches_and_open_questions(seed):
    rng = random.Random(seed)
    match = Match(firefight(rng), seed)
    journal, session = match.journal, Session(match)
    for _ in range(120):
        wander = [
            journal.undo,
            journal.redo,
            lambda: journal.go_to(rng.randrange(len(journal.entries))),
        ]
        if match.state.ending or rng.random() < 0.08:
            rng.choice(wander)()
        else:
            move_on(session, rng)
        facts = [r.fact for n in journal.line() for r in journal.entries[n].records]
        facts += [record.fact for record in match.attempt.records] if match.attempt else []
        assert [told.fact for told in match.log.entries() if told.fact] == facts
        pages = [(phase.title, phase.lines) for phase in match.log.phases()]
        assert [(page.title, list(page.lines)) for page in match.log.pages()] == pages
    whole = Log(match, match.system).phases()
    assert match.log.phases() == whole
    assert [c.lines for c in match.log.phases(last=1)] == [c.lines for c in whole[-1:]]
