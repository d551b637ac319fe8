import pytest

from tabletop.board.facts import Veiled
from tabletop.board.knowledge import ONLOOKERS, REFEREE
from tabletop.files.schema import read
from tabletop.session import queries
from tabletop.session.intents import Resolve
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.systems.ballad.rules.facts import (
    Volunteered,
)
from tests.support import Scripted, run, scenario, shoot, walk
from tests.systems.ballad.cast import (
    BELLY,
    HEAD,
    LEFT_ARM,
    LEFT_LEG,
    MISS,
    POPGUN,
    ada,
    at_least,
    bo,
    extra,
    hit,
    outcomes,
    played,
    topics,
    wins_adr_test,
    wounds,
    written,
)

TAKES, TOO_LATE = 6, 5


def rescue(yards=2, **hers):
    """Dov, the quickest, stands so far from the line of Ada's shot at his friend Bo."""
    return ada(), bo(), extra("Dov", (12, 10 + yards), **{"adr": 14, "mob": 8, **hers})


STEPS_IN = {"Ada": shoot("Bo"), "Dov": run((12, 10))}


def offered(game):
    return ("Dov", "taking a bullet") in topics(game)


def test_a_volunteer_takes_the_bullet_on_an_even_chance():
    game = Scripted(*rescue())
    game.phase("yes", *hit(1, BELLY), TAKES, LEFT_ARM, 2, **STEPS_IN)
    assert (wounds(game), game.asked[-1].count) == ([("Dov", "left arm", 2)], 5)
    assert "Dov steps in, and will take Ada’s bullet on a 50/50." in game.text()


def test_a_volunteer_who_loses_the_even_chance_leaves_it_to_the_target():
    game = Scripted(*rescue())
    game.phase("yes", *hit(1, BELLY), TOO_LATE, **STEPS_IN)
    assert wounds(game) == [("Bo", "belly", 1)]


@pytest.mark.parametrize(("test", "then"), [((3, 2), ()), ((2, 2), (TAKES,))])
def test_an_adr_test_makes_it_certain_and_failing_leaves_the_even_chance(test, then):
    game = Scripted(*rescue())
    game.phase("test", *test, *hit(1, BELLY), *then, BELLY, 1, **STEPS_IN)
    assert [(dice.count, dice.tn) for dice in game.asked[1:3]] == [(14, 7), (12, 7)]
    assert wounds(game) == [("Dov", "belly", 1)]


@pytest.mark.parametrize(
    ("yards", "keys"),
    [(2, ["no", "test", "yes"]), (2.1, ["no", "yes"]), (4, ["no", "yes"]), (4.1, [])],
)
def test_half_of_mob_allows_it_and_a_third_rounded_down_allows_the_test(yards, keys):
    game = Scripted(*rescue(yards))
    game.phase(MISS, **STEPS_IN)
    choices = [choice for choice in game.declined if choice.topic == "taking a bullet"]
    assert [option.key for choice in choices for option in choice.options] == keys


@pytest.mark.parametrize(
    ("sheet", "move"),
    [
        ({}, walk((12, 10))),
        ({}, run((12, 10), stance="crouched")),
        ({}, run((12, 10.4))),
        ({"adr": 9}, run((12, 10))),
        ({"side": "Crew"}, run((12, 10))),
    ],
    ids=["cautious", "crouched", "hides too little", "too late", "not a friend"],
)
def test_nobody_else_is_offered_the_bullet(sheet, move):
    game = Scripted(*rescue(**sheet))
    game.phase(MISS, Ada=shoot("Bo"), Dov=move)
    assert not offered(game)


def test_a_declared_bystander_cannot_halve_its_risk_by_volunteering():
    game = Scripted(*rescue(0))
    game.phase(*hit(1, BELLY), BELLY, 1, Ada=shoot("Bo"), Dov=run((13, 10)))
    assert (offered(game), wounds(game)) == (False, [("Dov", "belly", 1)])


def test_a_volunteer_takes_only_the_locations_that_it_hides():
    game = Scripted(*rescue())
    game.phase("yes", *hit(1, HEAD), Ada=shoot("Bo"), Dov=run((12, 10), end_stance="crouched"))
    assert wounds(game) == [("Bo", "head", 1)]


def test_a_volunteer_lamed_short_of_its_landing_shields_nobody():
    sniper = extra("Cyr", (12, 21), adr=13, weapon={**POPGUN, "band": 10})
    game = Scripted(*rescue(), sniper)
    game.phase("yes", *hit(4, LEFT_LEG), *hit(1, BELLY), Cyr=shoot("Dov"), **STEPS_IN)
    assert outcomes(game) == [("Dov", "gone")]


def orders(*react):
    return [written("Ada", **shoot("Bo")), written("Dov", **run((12, 10), react=list(react)))]


def test_a_written_order_volunteers_only_if_it_says_so():
    assert not played(*rescue(), order=orders(), script=[MISS]).facts(Volunteered)
    game = played(*rescue(), order=orders("taking a bullet"), script=[1, 0, MISS])
    assert "will take Ada’s bullet for certain" in game.text()


@pytest.mark.parametrize(
    ("yards", "adr", "share"),
    [(3, 14, 1 / 2), (2, 14, (1 + wins_adr_test(14, 12)) / 2), (3, 12, 1 / 4), (3, 9, 0)],
)
def test_the_odds_count_a_written_volunteer_if_its_turn_comes_first(yards, adr, share):
    game = Match(scenario(*rescue(yards, adr=adr), order=orders("taking a bullet")))
    assert queries.odds(game, "Ada", "Bo")["struck"]["Bo"] == pytest.approx(
        at_least(4, 10) * (1 - share)
    )


@pytest.mark.parametrize("veil", [None, "hidden"])
def test_onlookers_are_not_shown_a_question_about_a_hidden_figure(veil):
    game = Match(scenario(*rescue()), seed=1)
    game.begin_phase()
    while name := game.declarer:
        game.declare(read(game.system.order, {"figure": name, **STEPS_IN.get(name, {})}))
    game.note(Veiled("Bo", veil))
    (session := Session(game)).player(REFEREE).send(Resolve())
    assert "between Ada and Bo" in game.question.prompt
    assert session.view(ONLOOKERS).question == (None if veil else game.question)
