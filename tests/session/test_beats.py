"""What is acted out on the map: where a bullet ends, which dice show, and what stays secret."""

import math
import re

import pytest

from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.files.opening import open_match
from tabletop.session.beats import beats, effects_of
from tabletop.session.session import Session
from tabletop.systems.common.effects import tracer as tracer_to
from tabletop.systems.protocol.effects import Burst, ResultCard, Swing, Tracer
from tests.support import Scripted, figure, shoot, wall
from tests.systems.ballad.cast import (
    BELLY,
    CHEST,
    HEAD,
    POPGUN,
    RIGHT_ARM,
    ada,
    bo,
    half_wall,
    hit,
    near,
)

FOG = {"rules": {"options": {"fog": True}}}


def staged(game, viewer=REFEREE):
    entries = Session(game).spectator(viewer).log.entries()
    return [beat.effects for beat in beats(game.system, entries) if beat.effects]


def test_a_hit_ends_at_its_target_with_its_dice_and_wound_on_one_card():
    game = Scripted(ada(), bo())
    game.phase(*hit(2, RIGHT_ARM), Ada=shoot("Bo"))
    ((tracer, card),) = staged(game)
    assert tracer == Tracer((5, 10), (15, 10), "bullet", "figure")
    assert (card.at, card.word, card.about) == ((15, 10), "HIT", "Bo · right arm · level 2")
    ((throw, needs),) = [(roll.throw, roll.needs) for roll in card.rolls]
    assert (throw.dice.count, throw.value, needs, card.fall) == (10, 6, "4 needed", "")


@pytest.mark.parametrize("y", [8.5, 11.5])
def test_a_miss_does_not_seem_to_end_in_a_bystander(y):
    game = Scripted(ada(), bo(), figure("Dov", (20, y)))
    miss = tracer_to(game.state, (5, 10), (15, 10), "bullet", False)
    assert miss.end[0] > 15 and math.dist(miss.end, (20, y)) > 1


def test_a_bullet_that_cover_stops_ends_at_the_wall():
    game = Scripted(ada(), bo(), walls=[half_wall(name="fence")])
    game.phase(8, BELLY, Ada=shoot("Bo"))
    ((tracer, card),) = staged(game)
    assert (tracer.end[0], tracer.strikes) == (pytest.approx(14.5, abs=0.05), "wall")
    assert (card.word, card.about, card.is_harm) == ("COVER", "the fence saves Bo", False)


def test_a_bullet_that_a_bystander_takes_ends_there():
    game = Scripted(ada(), bo(), figure("Cyr", (12, 10), weapon=POPGUN))
    game.phase(*hit(2, BELLY), 5, RIGHT_ARM, 1, Ada=shoot("Bo"))
    ((tracer, card),) = staged(game)
    assert tracer.end == card.at == (12, 10)
    assert (card.word, card.about) == ("STRAY", "Cyr · right arm · level 1")


@pytest.mark.parametrize("height, stop", [(None, 17), ("half", 20)])
def test_a_miss_goes_past_as_far_as_a_tall_wall(height, stop):
    behind = wall((17, 0), (17, 20), **({"height": height} if height else {}))
    game = Scripted(ada(), bo(), walls=[behind])
    game.phase(3, Ada=shoot("Bo"))
    ((tracer, card),) = staged(game)
    assert tracer.end[0] == pytest.approx(stop, abs=0.05) and abs(tracer.end[1] - 10) > 1
    assert card.word == "MISS"


@pytest.mark.parametrize("side", [-1, 1])
def test_a_miss_does_not_fly_through_a_wall_that_its_target_stands_beside(side):
    game = Scripted(ada(), bo(), walls=[wall((14, 10 + side * 0.6), (14, 10 + side * 5))])
    miss = tracer_to(game.state, (5, 10), (15, 10), "bullet", False)
    assert miss.end[0] > 15 and (miss.end[1] - 10) * side < 0


def test_a_miss_at_someone_in_a_narrow_doorway_strikes_the_wall():
    jambs = [wall((14, 10 + side * 0.6), (14, 10 + side * 5)) for side in (-1, 1)]
    miss = tracer_to(Scripted(ada(), bo(), walls=jambs).state, (5, 10), (15, 10), "bullet", False)
    assert (miss.end[0], miss.strikes) == (pytest.approx(14), "wall")


def test_a_miss_stays_on_the_map():
    game = Scripted(ada(), bo(), size=(17, 20))
    game.phase(3, Ada=shoot("Bo"))
    assert staged(game)[0][0].end[0] == pytest.approx(17)


def test_a_fall_is_on_the_card_of_its_shot_and_any_of_their_lines_recalls_it():
    game = Scripted(ada(), bo())
    game.phase(*hit(5, HEAD), Ada=shoot("Bo"))
    (effects,) = staged(game)
    assert effects[1].fall == "Bo is dead"
    lines = [e.line for e in game.log.entries() if e.line and re.search("fires|wound", e.line.text)]
    assert [effects_of(game.system, game.log, line) for line in lines] == [effects, effects]


def test_no_tracer_flies_before_the_location_has_been_rolled():
    game = Scripted(ada(), bo())
    game.phase(*hit(1, CHEST), Ada=shoot("Bo"))
    entries = game.log.entries()
    fired = next(n for n, e in enumerate(entries) if e.line and "fires" in e.line.text)
    *_, last = beats(game.system, entries[: fired + 1])
    assert [type(effect) for effect in last.effects] == [ResultCard]


def test_a_grenade_flies_and_bursts():
    game = Scripted(ada(kit=["grenade"]), bo((40, 30)))
    game.give(Ada={"action": "throw", "item": "grenade", "at": [12, 10]})
    game.resolve(game.state.rules.throwing.base_rs + 2)
    game.phase()
    (tracer, card), (burst,) = staged(game)
    assert (tracer.end, tracer.missile, card.word) == (near((12, 10)), "thrown", "ON TARGET")
    assert burst == Burst((12, 10), 4.0)


@pytest.mark.parametrize("rolls", [[(2,), (0,)], [hit(1, CHEST)] * 2, [hit(5, HEAD)] * 2])
def test_an_unseen_shooter_gives_away_no_place_name_or_dice(rolls):
    shown = []
    for (name, at, pool), dice in zip(
        [("Ada", (5, 10), 10), ("Cyr", (22, 19), 12)], rolls, strict=True
    ):
        sniper = ada(at, hidden=True, proficiency=pool) | {"name": name}
        game = Scripted(sniper, bo(), figure("Dov", (15, 30), weapon=POPGUN), **FOG)
        game.phase(*dice, **{name: shoot("Bo")})
        assert staged(game)[0][0].start == at
        shown.append(staged(game, Viewer("Wardens")))
    assert shown[0] == shown[1] != []
    for card in (effect for effects in shown[0] for effect in effects):
        assert isinstance(card, ResultCard) and card.at == (15, 10) and not card.rolls


@pytest.mark.parametrize(
    "name, sides", [("duel", 10), ("arena", 6), ("underworld", 20), ("shrine", 100)]
)
def test_every_system_shows_its_own_dice_for_a_blow(name, sides):
    match = open_match(name, seed=2)
    for _ in range(8):
        match.play(phases=1, auto=True)
        if blows := [effects for effects in staged(match) if isinstance(effects[0], Swing)]:
            break
    swing, card = blows[0]
    throw = card.rolls[0].throw
    assert card.at == swing.end and throw.dice.sides == sides
    details = [d for e in match.log.entries() if e.line for d in e.line.details]
    assert f"{throw}." in details
