import math
from functools import partial

import pytest

from tabletop.errors import Refused
from tabletop.session import queries
from tabletop.systems.ballad.rules.facts import (
    Paused,
    StruckWall,
)
from tests.support import Scripted, shoot, submit, walk
from tests.systems.ballad.cast import (
    BELLY,
    HEAD,
    LEFT_LEG,
    MISS,
    ada,
    at_least,
    bo,
    corner,
    extra,
    hit,
    near,
    order,
    shots,
    step_until,
    wounds,
)


def overrule(game, **changes):
    commands = game.system.rulings.commands(game.state, "Ada", (0, 0))
    submit(game, next(each for each in commands if each.commands).commands[0], **changes)


def edit(game, who, **changes):
    submit(game, game.system.rulings.commands(game.state, who, (0, 0))[0], **changes)


def join(game, at=(20, 20), **changes):
    submit(game, game.system.rulings.commands(game.state, None, at)[0], **changes)


def move(game, name, at):
    game.do(partial(game.system.rulings.relocate, name=name, at=at))


@pytest.mark.parametrize("declared_first", [True, False])
def test_ruled_cover_and_modifiers_apply_before_or_after_the_declaration(declared_first):
    game = Scripted(ada(), bo())
    if declared_first:
        game.give(Ada=shoot("Bo"))
    overrule(game, cover="half", pool=-2, rs=1, reason="smoke")
    assert queries.odds(game, "Ada", "Bo")["struck"]["Bo"] == pytest.approx(at_least(5, 8) / 2)
    if not declared_first:
        game.give(Ada=shoot("Bo"))
    game.resolve(6, LEFT_LEG)
    assert (game.asked[0].count, len(game.facts(StruckWall)), wounds(game)) == (8, 1, [])
    assert "rules on Ada’s shot at Bo (smoke): half cover, pool −2 and RS +1." in game.text()


def test_a_ruling_lasts_one_phase():
    game = Scripted(ada(), bo())
    overrule(game, pool=3)
    game.phase()
    game.phase(MISS, Ada=shoot("Bo"))
    assert game.asked[0].count == 10


def test_a_ruling_can_open_a_shot_through_a_wall():
    game = Scripted(ada(), bo(), walls=[corner()])
    overrule(game, cover="none")
    game.phase(*hit(1, BELLY), Ada=shoot("Bo"))
    assert wounds(game) == [("Bo", "belly", 1)]


def test_a_ruling_of_full_cover_stops_a_declared_shot():
    game = Scripted(ada(), bo())
    game.give(Ada=shoot("Bo"))
    overrule(game, cover="full")
    game.resolve()
    assert "Ada holds fire: Bo is out of sight." in game.text()


@pytest.mark.parametrize(
    ("y", "grade", "rolls", "victim"), [(10, "none", (), "Bo"), (11.5, "half", (BELLY, 1), "Cyr")]
)
def test_a_bystander_can_be_ruled_out_or_in(y, grade, rolls, victim):
    game = Scripted(ada(), bo(), extra("Cyr", (12, y), adr=14))
    game.give(Ada=shoot("Bo"))
    overrule(game, **{"by Cyr": grade})
    game.resolve(*hit(1, LEFT_LEG), *rolls)
    assert [who for who, _, _ in wounds(game)] == [victim]


def test_an_edit_adds_and_heals_wounds_by_the_table():
    game = Scripted(ada(), bo())
    edit(game, "Bo", location="belly", level=2, ammo=3)
    assert (game["Bo"].pain, game["Bo"].bleeding, game["Bo"].ammo) == (3, 2, 3)
    assert "adds a level 2 wound to the belly" in game.text()
    edit(game, "Bo", **{"wound 0": 0})
    assert game["Bo"].wounds == ()


def test_an_edit_that_changes_nothing_is_refused():
    with pytest.raises(Refused, match="Nothing"):
        edit(Scripted(ada(), bo()), "Bo")


def test_a_figure_edited_down_loses_its_shot():
    game = Scripted(ada(), bo())
    game.give(Bo=shoot("Ada"))
    edit(game, "Bo", location="head", level=3)
    game.resolve()
    assert (game["Bo"].status, shots(game), game.state.ending.winner) == ("down", [], "Crew")


def test_a_figures_own_turn_does_not_undo_an_edited_stance():
    game = Scripted(ada(), bo())
    game.give()
    edit(game, "Bo", stance="crouched")
    game.resolve()
    assert game["Bo"].stance == "crouched"


def test_a_paused_mover_ruled_to_have_surrendered_goes_no_further():
    game = Scripted(ada(weapon="pistol"), bo((14, 10), adr=14))
    game.give(Ada=shoot("Bo"), Bo=walk((18, 10)))
    step_until(game, Paused)
    edit(game, "Bo", condition="surrendered")
    game.resolve()
    assert game["Bo"].at == near((15, 10))


def test_a_revived_figure_makes_room_for_itself_and_has_a_turn():
    game = Scripted(ada(), bo(), extra("Dov", (15, 14)))
    game.phase(*hit(3, HEAD), Ada=shoot("Bo"), Dov=walk((15, 10)))
    game.begin_phase()
    edit(game, "Bo", condition="up", **{"wound 0": 0})
    assert math.dist(game["Bo"].at, game["Dov"].at) >= 0.8 - 1e-6
    assert game.state.turn_order == ("Ada", "Bo", "Dov")


def test_a_moved_figure_drops_its_own_move_and_the_shots_at_it_stand():
    game = Scripted(ada(), bo())
    game.give(Ada=shoot("Bo"), Bo=walk((15, 14)))
    move(game, "Bo", (40, 30))
    game.resolve(*hit(1, BELLY))
    assert (game["Bo"].at, wounds(game)) == ((40, 30), [("Bo", "belly", 1)])
    assert "The referee moves Bo to (40.0, 30.0)." in game.text()


def test_a_move_finds_free_ground_stays_on_the_map_and_can_be_undone():
    game = Scripted(ada(), bo())
    with pytest.raises(Refused, match="no room"):
        move(game, "Bo", (70, 10))
    move(game, "Bo", (5.1, 10))
    assert math.dist(game["Bo"].at, (5, 10)) == near(0.8)
    game.journal.undo()
    assert game["Bo"].at == (15, 10)


def test_a_moved_holder_keeps_its_hostage_in_front():
    game = Scripted(ada(), bo(), extra("Cyr", (15, 11), facing=90))
    game.phase("yes", Bo={"action": "take hostage", "target": "Cyr"})
    game.begin_phase()
    move(game, "Bo", (30, 10))
    assert game["Cyr"].at == near((29.2, 10))


def test_a_figure_that_joins_during_declarations_has_a_turn():
    game = Scripted(ada(), bo())
    order(game, "Bo")
    join(game, name=" Zed ", side="wardens", adr=11, weapon="rifle")
    game.phase(MISS, Zed=shoot("Ada"))
    assert (game.state.turn_order, game["Zed"].ammo) == (("Ada", "Zed", "Bo"), 4)
    assert "Zed joins Wardens at (20.0, 20.0)." in game.text()


def test_a_figure_that_joins_once_turns_have_begun_waits_for_the_next_phase():
    game = Scripted(ada(), bo())
    game.give(Bo=walk((15, 14)))
    game.step()
    join(game, name="Zed", side="Raiders")
    game.resolve()
    assert game.state.turn_order == ("Ada", "Bo")
    game.begin_phase()
    assert game.state.turn_order == ("Ada", "Bo", "Zed")


@pytest.mark.parametrize(("name", "why"), [("ada", "already a figure"), (" ", "needs a name")])
def test_a_newcomer_needs_a_name_of_its_own(name, why):
    with pytest.raises(Refused, match=why):
        join(Scripted(ada(), bo()), name=name)


def roll_to_hit(game):
    lines = game.log.phases()[0].lines
    roll = next(line.rolls[0] for line in lines if line.text.startswith("Ada fires"))
    return roll.entry, roll.answer


def test_an_overruled_roll_takes_its_step_again_and_undo_returns_to_where_play_had_got():
    game = Scripted(ada(), bo())
    game.phase(MISS, Ada=shoot("Bo"))
    game.phase(Bo=walk((15, 14)))
    reached, game.script = game.state, [BELLY]
    game.overrule(*roll_to_hit(game), 6)
    assert (wounds(game), game.state.phase) == ([("Bo", "belly", 2)], 1)
    assert "The referee sets Ada’s roll to hit to 6 successes." in game.text()
    game.journal.undo()
    assert game.state == reached


def test_a_hit_overruled_into_a_miss_drops_the_wound():
    game = Scripted(ada(), bo())
    game.phase(*hit(3, HEAD), Ada=shoot("Bo"))
    game.overrule(*roll_to_hit(game), 3)
    assert (game["Bo"].wounds, game.state.ending) == ((), None)


def test_a_roll_cannot_be_set_to_what_its_dice_cannot_give():
    game = Scripted(ada(), bo())
    game.phase(MISS, Ada=shoot("Bo"))
    with pytest.raises(Refused, match="cannot give 11"):
        game.overrule(*roll_to_hit(game), 11)
    assert game.turn.stage is None
