"""Who may send what, and when."""

import pytest

from tabletop.board.knowledge import ONLOOKERS, REFEREE, Viewer
from tabletop.board.seats import Seat
from tabletop.errors import Refused
from tabletop.session import intents
from tabletop.session.session import Session
from tabletop.systems.protocol.display import Pick, Plot
from tests.support import figure, scenario

CREW, WARDENS = Viewer("Crew"), Viewer("Wardens")


@pytest.fixture
def session():
    """Ada declares first."""
    made = Session.of(scenario(figure("Ada", (5, 5)), figure("Bo", (15, 5), adr=9)), 1)
    made.begin()
    return made


def test_only_the_side_whose_turn_it_is_has_a_draft(session):
    assert session.view(CREW).draft.figure == "Ada" and session.view(WARDENS).draft is None
    for request in (Plot(((6, 5),)), intents.Declare()):
        with pytest.raises(Refused, match="not your turn"):
            session.player(WARDENS).send(request)


def test_an_intent_decided_on_before_the_game_moved_on_is_refused(session):
    referee = session.player(REFEREE)
    moment = referee.view.moment
    referee.send(intents.Declare(), moment)
    with pytest.raises(Refused, match="moved on"):
        referee.send(intents.Declare(), moment)
    assert referee.view.draft.figure == "Bo"


def test_a_sides_intent_is_stale_after_an_undo(session):
    moment = session.view(CREW).moment
    session.player(CREW).send(intents.Declare(), moment)
    session.player(REFEREE).send(intents.Undo())
    with pytest.raises(Refused, match="moved on"):
        session.player(CREW).send(intents.Declare(), moment)


@pytest.mark.parametrize(
    "request_",
    [
        intents.Undo(),
        intents.Place("Bo", (1, 1)),
        intents.SetSeats({"Wardens": Seat("hold")}),
        intents.Take(("edit",), intents.Spot((15, 5), "Bo"), {"condition": "dead"}),
        intents.Adopt("Wardens", ()),
    ],
)
def test_a_side_cannot_do_what_is_the_referees_or_anothers(session, request_):
    revision = session.revision
    with pytest.raises(Refused):
        session.player(CREW).send(request_)
    assert session.revision == revision


def test_a_question_is_shown_to_and_answered_by_its_own_side_alone(session):
    session.player(REFEREE).send(intents.SetSeats({"Crew": Seat(dice="real")}))
    crew, wardens = session.player(CREW), session.player(WARDENS)
    crew.send(Pick("Bo"))
    crew.send(intents.Declare())
    wardens.send(intents.Declare())
    wardens.send(intents.Resolve())
    assert crew.view.question.key == "to hit" and wardens.view.question is None
    with pytest.raises(Refused, match="no question for you"):
        wardens.send(intents.Roll(0))
    with pytest.raises(Refused, match="not a possible answer"):
        crew.send(intents.Roll(99))
    crew.send(intents.Roll(0))
    assert "Ada fires at Bo and misses" in repr(wardens.view.log)


def test_a_value_outside_a_forms_limits_is_refused(session):
    edit = intents.Take(("edit",), intents.Spot((15, 5), "Bo"), {"ammo": 500})
    with pytest.raises(Refused, match="Rounds in the gun cannot be 500"):
        session.player(REFEREE).send(edit)


def test_onlookers_watch_the_referees_draft_and_cannot_play(session):
    session.player(REFEREE).send(Plot(((7, 5),)))
    assert session.view(ONLOOKERS).draft.order.path == ((7, 5),)
    assert not hasattr(session.spectator(ONLOOKERS), "send")
    with pytest.raises(Refused, match="Onlookers"):
        session.player(ONLOOKERS).send(intents.Resolve())
