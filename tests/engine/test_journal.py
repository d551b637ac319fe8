import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabletop.engine.journal import Entry, Journal
from tabletop.errors import Refused
from tests.engine.tally import Noted, Tally, game_of, roll_once


@given(st.lists(st.sampled_from(["undo", "redo"]) | st.integers(1, 3), max_size=30))
def test_undo_and_redo_behave_as_two_stacks_of_states(moves):
    game = game_of(roll_once)
    journal, past, future = game.journal, [game.state], []
    for move in moves:
        entries = list(journal.entries)
        if move == "undo":
            journal.undo()
            future += [past.pop()] if len(past) > 1 else []
        elif move == "redo":
            journal.redo()
            past += [future.pop()] if future else []
        else:
            with game.together():
                for _ in range(move):
                    game.step()
            past, future = [*past, game.state], []
        assert game.state == past[-1]
        assert (journal.can_undo, journal.can_redo) == (len(past) > 1, bool(future))
        assert journal.entries[: len(entries)] == entries


@given(st.lists(st.booleans(), max_size=20))
def test_the_facts_alone_rebuild_every_state_of_every_branch(steps):
    game = game_of(roll_once)
    for forward in steps:
        game.step() if forward else game.journal.undo()
    rebuilt = Journal(Tally())
    for entry in game.journal.entries[1:]:
        rebuilt.append(entry)
    assert rebuilt.states == game.journal.states


def test_together_inside_together_is_still_one_undo():
    game = game_of(roll_once)
    game.note(Noted("kept"))
    with game.together():
        game.step()
        with game.together():
            game.step()
        game.step()
    game.journal.undo()
    assert game.state.notes == ("kept",)


def test_together_can_join_what_was_done_last():
    game = game_of(roll_once)
    game.note(Noted("kept"))
    game.note(Noted("first"))
    with game.together(with_last=True):
        game.note(Noted("second"))
    game.journal.undo()
    assert game.state.notes == ("kept",)
    game.journal.redo()
    assert game.state.notes == ("kept", "first", "second")


def test_what_is_joined_to_the_opening_cannot_be_undone():
    game = game_of(roll_once)
    with game.together(with_last=True):
        game.note(Noted("set up"))
    game.journal.undo()
    assert (game.journal.can_undo, game.state.notes) == (False, ("set up",))


def test_an_error_inside_together_does_not_join_what_comes_after():
    game = game_of(roll_once)
    with pytest.raises(Refused), game.together():
        game.note(Noted("first"))
        raise Refused("No.")
    game.note(Noted("second"))
    game.journal.undo()
    assert game.state.notes == ("first",)


def forked():
    """Entries 1, 2, 3 in a line, and 4, 5 leaving it after 1."""
    journal = Journal(Tally())
    for parent in (0, 1, 2, 1, 4):
        journal.append(Entry(parent))
    return journal


def test_lines_of_play_keep_their_order_when_an_old_one_goes_on():
    journal = forked()
    assert journal.leaves() == [3, 5]
    journal.append(Entry(3))
    assert journal.leaves() == [6, 5]
    assert journal.line_starts() == [0, 0, 0, 0, 4, 4, 0]


@pytest.mark.parametrize("leaf", [3, 5])
def test_redo_follows_the_line_that_was_chosen(leaf):
    journal = forked()
    journal.go_to(leaf)
    journal.go_to(0)
    while journal.can_redo:
        journal.redo()
    assert journal.cursor == leaf


@pytest.mark.parametrize("number", [-1, 6])
def test_there_is_no_going_to_an_entry_that_does_not_exist(number):
    journal = forked()
    with pytest.raises(IndexError):
        journal.go_to(number)
    assert journal.cursor == 5
