"""What STEP, Petal Throne and The Fantasy Trip tell a side that cannot see everything."""

import math
import re

import pytest

from tabletop.board.facts import Veiled
from tabletop.board.knowledge import Viewer
from tabletop.systems.common.facts import Blocked
from tabletop.systems.protocol.display import Plot
from tabletop.systems.step.rules.facts import Declared
from tests.support import shoot, wall
from tests.systems.fantasy_trip import support as trip
from tests.systems.petal_throne import party as petal
from tests.systems.step import cast as step

FOG = {"fog": True}
CORNER = wall((8, 0), (8, 6))
"""Ada starts at about (6, 4.6), and cannot see behind this."""


def petal_game(walls):
    figures = petal.fighter("Ada", 6, 4.6), petal.fighter("Bo", 2, 2)
    return petal.Fight(*figures, walls=walls, size=(30, 20), options=FOG).until_orders(
        *petal.DELVERS
    )


def step_game(walls):
    figures = step.hero("Ada", 6, 4.6, move=14), step.hero("Bo", 2, 2)
    return step.Fight(*figures, walls=walls, size=(30, 20), options=FOG)


def trip_game(walls):
    figures = trip.blue(where=(2, 4), ma=14), trip.red(where=(1, 1))
    return trip.Fight(*figures, walls=walls, size=(30, 20), options=FOG)


def told(game, side):
    return [line.text for phase in game.log_for(Viewer(side)).phases() for line in phase.lines]


def facts_told(game, side):
    return repr([entry.fact for entry in game.log_for(Viewer(side)).entries()])


def move_behind_the_corner(game):
    viewer = Viewer(game["Ada"].side)
    known = game.known_to(viewer)
    plot = Plot(((8, 7.5), (9.4, 4.6), (14, 4.6)))
    game.declare(game.system.editor.amend(known, game.first_draft("Ada", viewer), plot), viewer)
    while game["Ada"].at[0] < 8:
        game.declare_unattended(game.declarer) if game.declarer else game.step()
    return told(game, viewer.side)


@pytest.mark.parametrize("begin", [petal_game, step_game, trip_game])
def test_a_move_into_unexplored_ground_stops_at_the_wall_that_it_meets(begin):
    free, walled = begin([CORNER]), begin([CORNER, wall((11.3, 3), (11.3, 5.5))])
    move_behind_the_corner(free)
    assert free["Ada"].at[0] > 13 and not free.facts(Blocked)
    assert "Ada stops short: a wall is in the way." in move_behind_the_corner(walled)
    assert walled["Ada"].at == pytest.approx((10.8, 4.6), abs=0.2)


def test_an_unseen_low_wall_is_paid_for_out_of_the_move():
    low = wall((11.3, 3), (11.3, 5.5), height=1)
    figures = step.hero("Ada", 6, 4.6, move=11), step.hero("Bo", 2, 2)
    game = step.Fight(*figures, walls=[CORNER, low], size=(30, 20), options=FOG)
    assert "Ada stops short: a door or a low wall slows the move." in move_behind_the_corner(game)
    # A run is 12 yards, of which the climb takes 2 and the way round the corner these.
    left = 12 - 2 - math.hypot(2, 2.9) - math.hypot(1.4, 2.9)
    assert game["Ada"].at[0] == pytest.approx(9.4 + left)


def test_a_shot_at_a_target_that_has_slipped_from_sight_fails_without_naming_it():
    figures = petal.fighter("Ada", 6, 4.6, missile="bow"), petal.fighter("Bo", 2, 2)
    game = petal.Fight(*figures, petal.fighter("Dov", 2, 15), walls=[CORNER], options=FOG)
    game.until_orders(*petal.DELVERS).declare(game.order("Ada", **shoot("Bo")))
    game.do(lambda referee: game.system.rulings.relocate(referee, "Bo", (10, 2)))
    game.round()
    assert "Ada cannot shoot as ordered. The target is out of sight." in told(game, "Delvers")
    assert "cannot see Bo" in game.text() and "cannot see Bo" not in facts_told(game, "Delvers")
    assert game.declined[-1].prompt.startswith("The target is out of sight. Does Ada")


def test_a_party_surprised_by_an_unseen_one_is_not_told_its_name():
    figures = petal.fighter("Ada", 6, 4.6), petal.fighter("Bo", 10, 2)
    game = petal.Fight(*figures, walls=[CORNER], options={**FOG, "surprise": True})
    game.round(6, 1)
    lines = told(game, "Delvers")
    assert "Surprise! A free round for someone unseen, and no action for Delvers." in lines
    assert "Keepers" not in f"{lines} {facts_told(game, 'Delvers')}"


def test_a_hidden_bystander_changes_no_question():
    def questions(*others):
        game = trip.Fight(trip.blue(weapon="longbow"), trip.red(where=(10, 4)), *others)
        game.phase(16, Ada={"action": "shoot"})
        return game.declined[0], game.asked[0].note

    assert questions(trip.red("Dee", (7, 4), hidden=True)) == questions()


def test_a_spell_from_hiding_is_resisted_without_naming_its_caster():
    bo = step.hero("Bo", 15, spells=[step.SNARE], hidden=True)
    game = step.Fight(step.hero("Ada", 10), bo, step.hero("Dov", 20))
    game.phase(step.HIT, Bo=step.use("cast", "Ada"))
    game.phase(step.MISS, Ada=step.RESIST, Bo=step.CONCENTRATE)
    lines = told(game, "Crew")
    assert any(line.endswith("while someone unseen concentrates.") for line in lines)
    assert "Ada overcomes Snare." in lines
    assert not re.search(r"\bBo\b", facts_told(game, "Crew"))


def test_a_roll_against_a_target_that_has_been_hidden_gives_no_odds():
    game = step.duel({"readied": True})
    game.give(Ada=step.attack("Bo"))
    game.note(Veiled("Bo", "hidden"))
    game.resolve(step.MISS)
    (dice,) = game.asked
    assert dice.purpose.endswith("against someone unseen") and not dice.note


def test_a_figure_remembers_only_an_enemy_that_its_side_saw():
    game = step.Fight(step.hero("Ada", 10), step.hero("Bo", 11, hidden=True), step.hero("Dov", 20))
    game.give()
    assert [f.quarry for f in game.facts(Declared) if f.order.figure == "Ada"] == [(20, 10)]
