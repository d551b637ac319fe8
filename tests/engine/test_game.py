from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabletop.engine.dice import Dice, Throw
from tabletop.engine.game import Game
from tabletop.engine.referee import Decision
from tabletop.errors import Refused
from tabletop.session import queries
from tabletop.session.match import Match
from tests.engine.tally import (
    D100,
    POOL,
    PUSH_ON,
    NextPhase,
    Noted,
    RealDice,
    Tally,
    game_of,
    push_your_luck,
    roll_once,
)
from tests.support import figure, scenario, shoot

seeds = st.integers(0, 10**9)
YES, NO = Decision(PUSH_ON, "yes"), Decision(PUSH_ON, "no")
DUEL = scenario(
    figure("Ada", (5, 10), proficiency=9),
    figure("Bo", (20, 10), proficiency=9),
    order=[
        {"figure": name, "phase": phase, **shoot(target)}
        for phase in (1, 2, 3, 4)
        for name, target in (("Ada", "Bo"), ("Bo", "Ada"))
    ],
)


def after(steps, game):
    for _ in range(steps):
        game.step()
    return game


def reopened(game, rule):
    """The same journal under another rule, as when a save is loaded after a rule is mended."""
    other = game_of(rule, kind=RealDice)
    for entry in game.journal.entries[1:]:
        other.journal.append(entry)
    return other


# The app's rolls


@settings(max_examples=20)
@given(seeds)
def test_the_same_seed_gives_the_same_firefight_even_after_undoing_it(seed):
    one, other = Match(DUEL, seed), Match(DUEL, seed)
    one.play()
    other.play()
    for _ in range(seed % 40):
        other.journal.undo()
    other.play()
    assert (queries.summary(one), one.state) == (queries.summary(other), other.state)


def test_rolls_differ_by_seed_by_phase_and_by_occurrence():
    first = after(8, game_of(roll_once, seed=1))
    later = game_of(roll_once, seed=1)
    later.note(NextPhase())
    games = first, after(8, later), after(8, game_of(roll_once, seed=2))
    assert len({game.state.notes for game in games}) == 3
    assert len(set(first.state.notes)) > 1


@given(seeds, st.integers(1, 5))
def test_undoing_buys_no_new_roll_whatever_is_done_in_between(seed, undone):
    game = after(5, game_of(roll_once, seed))
    rolled = game.state.notes
    for _ in range(undone):
        game.journal.undo()
    game.do(lambda referee: referee.roll(replace(D100, who="Bo")))
    game.do(lambda referee: referee.roll(replace(D100, key="to stall")))
    assert after(undone, game).state.notes == rolled


@given(seeds)
def test_a_roll_is_the_same_however_the_steps_are_cut(seed):
    def roll_twice(referee):
        roll_once(referee)
        roll_once(referee)

    waiting = game_of(push_your_luck, seed)
    for _ in range(4):
        waiting.step()
        waiting.answer(NO)
    singly = after(4, game_of(roll_once, seed))
    assert waiting.state == singly.state == after(2, game_of(roll_twice, seed)).state


def test_a_fact_carries_the_dice_thrown_since_the_one_before():
    game = after(1, game_of(push_your_luck))
    game.answer(YES)
    records = game.journal.entry.records
    assert [[throw.dice for throw in record.throws] for record in records] == [[D100], [POOL]]


# Commands


def test_a_command_that_raises_changes_nothing():
    def think_better_of_it(referee):
        referee.record(Noted("half done"))
        raise Refused("No.")

    game = game_of(roll_once)
    with pytest.raises(Refused):
        game.do(think_better_of_it)
    assert (game.state, len(game.journal.entries)) == (Tally(), 1)


def test_a_game_with_no_step_takes_none():
    game = Game(Tally(), lambda state: None, seed=1)
    assert (game.step(), len(game.journal.entries)) == (False, 1)


# Questions


def test_a_half_finished_step_shows_its_facts_but_keeps_none():
    game = game_of(push_your_luck, kind=RealDice)
    assert (game.step(), game.question) == (False, D100)
    assert (game.answer(Throw(D100, 42)), game.question) == (False, PUSH_ON)
    assert (game.attempt.state.notes, game.state.notes) == ((42,), ())
    game.answer(YES)
    assert game.answer(Throw(POOL, 2))
    assert (game.state.notes, game.question) == ((42, 2), None)


def test_an_empty_pool_is_not_asked_for():
    def rule(referee):
        referee.record(Noted(referee.roll(Dice("Ada", "to hit", 0, tn=6))))

    assert after(1, game_of(rule, kind=RealDice)).state.notes == (0,)


def test_stepping_again_at_an_open_question_adds_nothing_to_undo():
    game = after(3, game_of(push_your_luck))
    game.journal.undo()
    assert (game.question, game.journal.can_undo) == (None, False)


def test_undo_takes_back_one_answer_and_keeps_the_roll_before_it():
    game = after(1, game_of(push_your_luck))
    rolled = game.attempt.state.notes
    game.answer(YES)
    game.journal.undo()
    assert game.question == PUSH_ON
    game.answer(NO)
    assert game.state.notes == rolled


def test_no_command_is_taken_while_a_question_is_open():
    game = after(1, game_of(push_your_luck))
    with pytest.raises(Refused, match="open question"):
        game.note(Noted("meanwhile"))


def test_an_answer_is_refused_when_nothing_is_asked():
    with pytest.raises(Refused):
        game_of(push_your_luck).answer(YES)


@pytest.mark.parametrize(
    ("earlier", "answer"),
    [
        ([], YES),
        ([], Throw(POOL, 2)),
        ([], Throw(D100, 0)),
        ([], Throw(D100, 101)),
        ([Throw(D100, 1)], Decision(PUSH_ON, "maybe")),
        ([Throw(D100, 1), YES], Throw(POOL, 4)),
        ([Throw(D100, 1), YES], Throw(POOL, 2, (9, 9))),
        ([Throw(D100, 1), YES], Throw(POOL, 2, (9, 11, 1))),
        ([Throw(D100, 1), YES], Throw(POOL, 2, (9, 1, 1))),
    ],
)
def test_an_answer_that_the_question_does_not_allow_is_refused(earlier, answer):
    game = after(1, game_of(push_your_luck, kind=RealDice))
    for each in earlier:
        game.answer(each)
    before = game.question, len(game.journal.entries)
    with pytest.raises(Refused):
        game.answer(answer)
    assert (game.question, len(game.journal.entries)) == before


# Answers given under other rules


@pytest.fixture
def half_done():
    game = after(1, game_of(push_your_luck, kind=RealDice))
    game.answer(Throw(D100, 42))
    game.answer(YES)
    return game


def test_a_half_finished_step_is_taken_up_where_it_was_left(half_done):
    game = reopened(half_done, push_your_luck)
    assert (game.question, game.attempt.misfits) == (POOL, [])


def test_a_reworded_choice_keeps_its_answer(half_done):
    def reworded(referee):
        roll_once(referee)
        referee.record(Noted(referee.choose(replace(PUSH_ON, prompt="Again?"))))
        referee.roll(POOL)

    assert reopened(half_done, reworded).attempt.state.notes == (42, "yes")


def test_a_changed_roll_sets_aside_its_answer_and_all_after_it(half_done):
    d20 = replace(D100, sides=20)

    def mended(referee):
        referee.record(Noted((referee.roll(d20), referee.choose(PUSH_ON))))

    game = reopened(half_done, mended)
    assert (game.question, game.attempt.misfits) == (d20, [Throw(D100, 42), YES])
    assert not game.answer(Throw(d20, 7))
    assert (game.question, game.attempt.misfits) == (PUSH_ON, [])
    game.answer(NO)
    assert game.state.notes == ((7, "no"),)


def test_a_choice_whose_option_has_gone_is_asked_again(half_done):
    narrower = replace(PUSH_ON, options=PUSH_ON.options[:1])

    def mended(referee):
        roll_once(referee)
        referee.choose(narrower)

    game = reopened(half_done, mended)
    assert (game.question, game.attempt.misfits) == (narrower, [YES])


def test_a_step_that_now_asks_less_finishes_with_the_answers_that_fit(half_done):
    game = reopened(half_done, roll_once)
    assert (game.question, game.attempt.misfits) == (None, [YES])
    assert game.step()
    assert game.state.notes == (42,)
