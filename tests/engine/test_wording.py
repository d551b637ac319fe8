"""Rewording a roll or a question changes no seed, stored answer or habit."""

from dataclasses import replace

from tabletop.board.facts import Habituated
from tabletop.engine.dice import Throw
from tabletop.engine.game import Game
from tabletop.engine.referee import Decision
from tabletop.engine.run import Run
from tabletop.session.match import Match
from tests.engine.tally import D100, PUSH_ON, Noted, Tally
from tests.support import figure, scenario

REWORDED = replace(D100, wording="to tempt fate")


def rolled(*dice):
    game = Game(Tally(), lambda state: None, seed=7)
    for each in dice:
        game.do(lambda referee, each=each: referee.record(Noted(referee.roll(each))))
    return game.state.notes


def test_a_roll_is_seeded_and_counted_by_its_key():
    seeded = tuple(D100.throw(f"7|1|Ada|for luck|{n}").value for n in range(3))
    assert rolled(D100, REWORDED, REWORDED) == rolled(D100, D100, D100) == seeded


def test_a_roll_is_shown_in_its_wording():
    assert str(Throw(REWORDED, 5)) == "Ada rolls to tempt fate, d100: 5"


def test_stored_answers_fit_reworded_questions():
    def rule(referee):
        referee.roll(REWORDED)
        referee.choose(replace(PUSH_ON, wording="pressing on", prompt="Press on?"))

    given = [Throw(D100, 5), Decision(PUSH_ON, "yes")]
    run = Run(rule, Tally(), given, lambda *_: None)
    assert (run.answers, run.misfits, run.question) == (given, [], None)


def test_a_habit_answers_a_reworded_question_and_no_other():
    match = Match(scenario(figure("Ada", (5, 5)), figure("Bo", (9, 5))), seed=1)
    match.note(Habituated("Ada", PUSH_ON.key, "always", "going on"))
    assert match.log.entries()[-1].line.text == "Ada, on going on: always yes."
    run = Run(lambda referee: None, match.state, (), match.reply)
    assert match.reply(replace(PUSH_ON, wording="pressing on"), run).key == "yes"
    assert match.reply(replace(PUSH_ON, key="rest", wording="going on"), run) is None
