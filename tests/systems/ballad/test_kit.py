import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from tabletop.board.knowledge import Viewer
from tabletop.engine.odds import chance, endings
from tabletop.errors import BadInput
from tabletop.files.schema import read
from tabletop.geometry.sight.cover_field import Lookout
from tabletop.systems.ballad.rules.carrying import carried
from tabletop.systems.ballad.rules.facts import Bled
from tabletop.systems.ballad.rules.facts.kit import Threw
from tabletop.systems.ballad.rules.forecast import supposing
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.throwing import throw_odds
from tests.support import Scripted, run, shoot, walk, wall
from tests.systems.ballad.cast import (
    CHEST,
    HEAD,
    LEFT_LEG,
    MISS,
    ada,
    allows,
    at_least,
    bo,
    extra,
    half_wall,
    hit,
    near,
    refusal,
    wounds,
)

KIT = ["grenade", "Smoke Grenade"]
FOG = {"rules": {"options": {"fog": True}}}


def throw(at, item="grenade"):
    return {"action": "throw", "item": item, "at": list(at)}


def take(item=None):
    return {"action": "pick up", "target": "Bo", **({"item": item} if item else {})}


def felled(cy=None, his=None, **more):
    """Bo is down with a level 4 chest wound, and Cy is beside him."""
    others = extra("Cy", (15, 11), **cy or {}), extra("Dov", (50, 30))
    game = Scripted(ada(), bo(**his or {}), *others, **more)
    game.phase(*hit(4, CHEST), Ada=shoot("Bo"))
    return game


def guns(fighter):
    return fighter.stats.gun_name, fighter.ammo, fighter.stats.sidearm_name, fighter.sidearm_ammo


def test_drawing_is_an_action_and_each_gun_keeps_its_rounds():
    game = Scripted(ada(weapon="rifle", sidearm="revolver"), bo())
    game.phase(MISS, Ada=shoot("Bo"))
    game.phase(Ada={"action": "draw"})
    assert (guns(game["Ada"]), game["Ada"].acted) == (("revolver", 6, "rifle", 4), 2)
    assert "no sidearm" in refusal(game, "Bo", action="draw")


@pytest.mark.parametrize(
    ("sidearm", "ours", "left"),
    [
        ("none", ("rifle", 3, "carbine", 10), "none"),
        ("revolver", ("rifle", 3, "revolver", 6), "carbine"),
    ],
)
def test_a_gun_that_is_picked_up_goes_in_hand_and_none_is_lost(sidearm, ours, left):
    game = felled({"weapon": "carbine", "sidearm": sidearm}, {"weapon": "rifle", "ammo": 3})
    game.phase(Cy=take())
    assert (guns(game["Cy"]), game["Bo"].stats.gun_name) == (ours, left)


def test_kit_is_secret_until_its_owner_falls_and_can_then_be_taken():
    game = felled(his={"kit": ["vault key"]}, **FOG)
    assert game.known_to(Viewer("Crew"))["Bo"].kit == ("vault key",)
    assert Scripted(ada(), bo(kit=KIT), **FOG).known_to(Viewer("Crew"))["Bo"].kit == ()
    assert "Did you mean “vault key”?" in refusal(game, "Cy", **take("valt key"))
    game.phase(Cy=take("Vault Key"))
    assert (game["Cy"].kit, game["Bo"].kit) == (("vault key",), ())
    assert "not adjacent" in refusal(game, "Ada", **take())


def test_the_fallen_are_dragged_at_half_allowance():
    game, drag = felled(), {"action": "drag", "target": "Bo"}
    assert not allows(game, "Cy", **drag, **walk((18.1, 11)))
    game.phase(Cy=drag | walk((18, 11)))
    assert game["Bo"].at == near((18 - game.state.terrain.measures.base, 11))
    assert game["Cy"].acted == 0


@pytest.mark.parametrize(("aid", "status"), [(False, "dead"), (True, "down")])
def test_the_fallen_bleed_to_death_without_first_aid(aid, status):
    game = felled(his={"end": 0, "health": 2})
    assert game["Bo"].bleeding == 5
    game.phase()
    game.phase()
    assert (game["Bo"].status, game["Bo"].health) == ("down", 1)
    game.phase(Cy={"action": "first aid", "target": "Bo"} if aid else {})
    for _ in range(5):
        game.phase()
    assert (game["Bo"].status, len(game.facts(Bled))) == (status, 2 - aid)


def test_a_throw_needs_the_item_the_reach_and_no_full_wall():
    walls = [wall((0, 14), (9, 14)), wall((0, 6), (9, 6), height="half")]
    game = Scripted(ada(kit=KIT, strength=3), bo(), walls=walls)
    assert "nothing to throw" in refusal(game, "Bo", **throw((20, 10)))
    assert allows(game, "Ada", **throw((20, 10))) and allows(game, "Ada", **throw((5, 2)))
    assert "can throw 15.0 yd" in refusal(game, "Ada", **throw((20.1, 10)))
    assert "A wall hides" in refusal(game, "Ada", **throw((5, 16)))
    assert "Did you mean “grenade”?" in refusal(game, "Ada", **throw((9, 9), "granade"))


@pytest.mark.parametrize(
    ("successes", "face", "landing"), [(1, 1, (25, 7)), (0, 6, (25, 11.95))], ids=["open", "wall"]
)
def test_a_miss_lands_a_yard_away_for_each_success_lacking(successes, face, landing):
    game = Scripted(ada(kit=KIT), bo(), walls=[wall((20, 12), (30, 12))])
    game.phase(successes, face, Ada=throw((25, 10)))
    assert game.facts(Threw)[0].grenade.at == near(landing)
    assert game["Ada"].kit == ("Smoke Grenade",)


def test_a_blast_comes_after_landings_and_weakens_by_the_whole_yard():
    others = extra("Dov", (15, 13.9)), extra("Fay", (19, 10)), extra("Hal", (15, 5.9))
    game = Scripted(ada(kit=KIT), bo(), *others)
    game.phase(3, CHEST, CHEST, Ada=throw((15, 10)), Bo=run((10, 10)))
    assert wounds(game) == [("Dov", "chest", 3), ("Fay", "chest", 2)]


@pytest.mark.parametrize(("height", "rolls"), [("half", [LEFT_LEG]), ("full", [])])
def test_walls_shelter_from_a_blast(height, rolls):
    game = Scripted(ada(kit=KIT), bo(), walls=[wall((14.5, 8), (14.5, 12), height=height)])
    game.phase(2, *rolls, Ada=throw((11.5, 10)))
    assert not wounds(game) and "from a blast" in game.text()


def test_a_low_wall_leaves_the_head_open_to_a_blast():
    game = Scripted(ada(kit=KIT), bo(), extra("Dov", (50, 30)), walls=[half_wall()])
    game.phase(2, HEAD, Ada=throw((11.5, 10)))
    assert wounds(game) == [("Bo", "head", 3)]


def test_the_odds_of_a_throw_are_those_of_playing_the_phase_every_way():
    dov = extra("Dov", (11, 15), armour={"torso": 2}, adr=3)
    game = Scripted(ada(kit=KIT, proficiency=3), bo(), dov, walls=[half_wall()])
    game.give(Ada=throw((12, 9)), Dov=walk((11, 13.5)))
    start, rules = game.state, game.system.rules
    shown = throw_odds(start, start["Ada"].plan)
    assert shown.landings[12, 9] == Fraction(at_least(2, 3))
    assert {round(math.dist(at, (12, 9)), 6) for at in shown.landings} == {0, 1, 2}

    def gist(state):
        levels = [tuple(w.level for w in f.wounds) for f in state.figures.values()]
        progress = [(f.at, f.plan.progress, f.status) for f in state.figures.values()]
        return *levels, *progress, state.grenades, state.between_phases

    ends = endings(start, lambda s: None if s.between_phases else rules.next(s).step, gist)
    for name in ("Bo", "Dov"):
        played = Counter()
        for state, share in ends:
            played[sum(wound.level for wound in state[name].wounds)] += share
        assert len(played) > 1
        for level in range(6):
            fates = shown.blows[name]
            assert played[level] == chance(fates, lambda b, n=level: (b.level if b else 0) == n)


def test_the_thrower_is_counted_where_its_move_ends():
    game = Scripted(ada(kit=KIT), bo((50, 30)))
    order = read(game.system.order, {"figure": "Ada", **throw((14, 10)), **walk((11, 10))})
    plan = draw_up(game.state, order)
    assert "Ada" in throw_odds(supposing(game.state, plan), plan).blows


def smoked(*others, **more):
    game = Scripted(ada(kit=KIT), bo(), *others, **more)
    game.phase(2, Ada=throw((10, 10), "smoke grenade"))
    return game


def sees(game, one, other):
    return game.state.sight(game[one], game[other]).is_detected


def test_smoke_blocks_sight_for_two_rounds():
    game = smoked(**FOG)
    for _ in range(6):
        game.begin_phase()
        assert not sees(game, "Ada", "Bo") and "Bo" not in game.known_to(Viewer("Crew")).figures
        game.phase()
    game.begin_phase()
    assert sees(game, "Ada", "Bo") and "clears" in game.text()


def test_a_figure_in_smoke_neither_sees_nor_is_seen():
    game = smoked(extra("Cy", (10, 12.95)), extra("Dov", (10, 8)), extra("Fay", (20, 13)))
    for other in ("Ada", "Bo", "Dov", "Fay"):
        assert not sees(game, "Cy", other) and not sees(game, other, "Cy")
    assert sees(game, "Bo", "Fay")
    terrain, spots = game.state.terrain, np.array([(10.0, 9.0), (20.0, 10.0)])
    for name in ("Cy", "Ada"):
        lookout = Lookout(terrain, game.state.body_of(game[name]))
        assert lookout.hidden(spots, [1.8]).min() == pytest.approx(1)


def test_in_fog_smoke_is_known_only_once_it_is_seen():
    game = smoked(walls=[wall((14, 0), (14, 40))], **FOG)
    known = {side: game.known_to(Viewer(side)).terrain.smoke for side in ("Crew", "Wardens")}
    assert known == {"Crew": game.state.terrain.smoke, "Wardens": ()} and known["Crew"]


def test_a_sidearm_that_is_misspelt_is_an_error():
    with pytest.raises(BadInput, match="Did you mean “pistol”"):
        Scripted(ada(sidearm="pistle"), bo())


@pytest.mark.parametrize(("item", "is_heard"), [("grenade", True), ("smoke grenade", False)])
def test_a_blast_makes_a_distant_guard_aware(item, is_heard):
    game = Scripted(ada(kit=KIT), bo((50, 10), unaware=True, facing=0))
    game.phase(2, Ada=throw((12, 10), item))
    assert game["Bo"].is_aware == is_heard


def test_both_guns_and_their_rounds_are_carried_into_the_next_game():
    game = felled({"weapon": "carbine", "ammo": 7}, {"weapon": "rifle", "ammo": 3})
    game.phase(Cy=take())
    rules = game.state.rules
    cy, his = (game.system.rules.enlist(carried(game[n], rules, 0), rules) for n in ("Cy", "Bo"))
    assert (guns(cy), guns(his)) == (("rifle", 3, "carbine", 7), ("none", 0, "none", 0))


@pytest.mark.parametrize(("item", "runs"), [("grenade", True), ("smoke grenade", False)])
def test_a_doctrine_runs_from_a_grenade_that_it_has_seen_declared(item, runs):
    game = Scripted(ada((5, 10), adr=6, kit=KIT), bo((20, 10), adr=12), **FOG)
    game.phase()
    game.begin_phase()
    game.declare(read(game.system.order, {"figure": "Ada", **throw((19, 10), item)}))
    order = game.system.tactics.doctrine(game.known_to(Viewer("Wardens")), "Bo", "hold")
    assert (math.dist((19, 10), [(20, 10), *order.path][-1]) > 4) == runs
