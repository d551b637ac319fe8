import pytest

from tabletop.board.facts import Habituated, Seated
from tabletop.board.seats import Seat
from tabletop.engine.dice import Dice
from tabletop.session.match import Match
from tests.support import run, scenario, shoot
from tests.systems.ballad.cast import (
    POPGUN,
    ada,
    bo,
    corner,
    written,
)


def at_the_table(*figures, **more):
    game = Match(scenario(*figures, **more), seed=1)
    game.begin_phase()
    return game


def play_on(game):
    """By the written orders, until a player is asked something or the phase ends."""
    game.begin_phase()
    while name := game.declarer:
        game.declare_unattended(name)
    while game.turn.stage is not None and game.step():
        pass
    return game.question


def duel(dice="real", **more):
    return at_the_table(
        ada(),
        bo(**more),
        side=[{"name": "Crew", "dice": dice}],
        order=[written("Ada", **shoot("Bo"))],
    )


def enter(game, text):
    return game.answer(game.question.entered(text))


def test_an_ordinary_hit_takes_two_entries_of_real_dice():
    game = duel()
    assert str(play_on(game)) == "10d10 at TN 6"
    assert not enter(game, "0 9 8 7 6 6 5 3 2 1")
    assert enter(game, "6")
    assert [(wound.location, wound.level) for wound in game.state["Bo"].wounds] == [("belly", 2)]


def test_undo_takes_back_one_entry():
    game = duel()
    play_on(game)
    enter(game, "6")
    enter(game, "6")
    game.journal.undo()
    assert (game.question.purpose, game.state["Bo"].wounds) == ("for the location", ())


def test_the_app_rolls_off_ties_even_for_real_dice():
    game = duel(adr=12)
    assert (game.question, len(game.state.turn_order)) == (None, 2)


def test_a_side_takes_up_real_dice_in_mid_game_and_the_other_side_does_not():
    for side, asks in (("Crew", True), ("Wardens", False)):
        game = duel("app")
        game.note(Seated(side, Seat(dice="real")))
        assert isinstance(play_on(game), Dice) == asks


def test_handing_the_dice_to_the_app_in_mid_shot_keeps_what_was_entered():
    game = duel()
    play_on(game)
    enter(game, "5")
    game.do_in_passing(lambda referee: referee.record(Seated("Crew", Seat())))
    assert (game.question, [wound.level for wound in game.state["Bo"].wounds]) == (None, [1])


def test_play_rolls_for_a_side_with_real_dice():
    game = duel()
    game.play()
    assert (game.question, game.state["Ada"].ammo) == (None, 7)


def ambush(**more):
    orders = [written("Bo", n, **run((15, y))) for n, y in ((1, 16), (2, 9), (3, 16))]
    return at_the_table(
        ada((5, 12), weapon={**POPGUN, "damage": 0}),
        bo((15, 9), tou=9),
        walls=[corner()],
        order=orders,
        **more,
    )


def settle(game, habit):
    game.do_in_passing(
        lambda referee: referee.record(Habituated("Ada", "covering fire", habit, "firing"))
    )


@pytest.mark.parametrize(("habit", "spent"), [("always", 1), ("never", 0)])
def test_always_and_never_answer_the_open_question_and_later_ones(habit, spent):
    game = ambush()
    game.note(Habituated("Bo", "opportunity", "never", "opportunity"))
    assert play_on(game).topic == "covering fire"
    settle(game, habit)
    assert (game.question, game.state["Ada"].ammo) == (None, 8 - spent)
    assert [play_on(game) for _ in range(3)] == [None] * 3
    assert (game.state.phase, game.state["Ada"].ammo) == (3, 8 - 2 * spent)


def test_one_undo_takes_back_a_habit_and_asks_again():
    game = ambush()
    question = play_on(game)
    settle(game, "always")
    game.journal.undo()
    assert (game.question, game.state.seats.habits) == (question, {})


def test_a_habit_can_be_dropped():
    game = ambush()
    settle(game, "never")
    settle(game, None)
    assert play_on(game).topic == "covering fire"


def test_a_doctrine_answers_its_own_reactions():
    assert play_on(ambush(side=[{"name": "Crew", "doctrine": "hold"}])) is None
