import numpy as np
import pytest

from tabletop.board.knowledge import REFEREE
from tabletop.engine.dice import total
from tabletop.session import queries
from tabletop.session.session import Session
from tabletop.systems.ballad.rules.facts import Fired, Paused
from tabletop.systems.ballad.tactics.shading import danger
from tabletop.systems.protocol.display import Indicate, Press
from tests.support import Scripted, shoot, walk, wall
from tests.systems.ballad.cast import (
    MISS,
    ada,
    aim,
    at_least,
    bo,
    near,
    order,
    refusal,
    shots,
    topics,
)


def night(*figures, stage="dark", lamps=(), **more):
    lights = [{"at": list(at), "radius": radius} for at, radius in lamps]
    return Scripted(*figures, map={"size": [90, 40], "light": stage}, light=lights, **more)


@pytest.mark.parametrize(
    ("stage", "distance", "lost"), [("dim", 10, 2), ("dark", 10, 5), ("black", 2, 8)]
)
def test_poor_light_takes_its_share_last_rounding_down(stage, distance, lost):
    game = night(ada(proficiency=11), bo((5 + distance, 10)), stage=stage)
    game.phase(MISS, Ada=shoot("Bo"))
    pool = game.facts(Fired)[0].pool
    assert (pool[-1].value, total(pool)) == (-lost, 11 - lost)


@pytest.mark.parametrize(("stage", "limit"), [("dim", 60), ("dark", 20), ("black", 2)])
def test_a_target_is_seen_as_far_as_its_light_allows(stage, limit):
    for distance, is_seen in ((limit, True), (limit + 0.1, False)):
        answer = queries.sight(night(ada(), bo((5 + distance, 10)), stage=stage), "Ada", "Bo")
        assert (answer["light"], answer["seen"], answer["cover"]) == (stage, is_seen, "none")


@pytest.mark.parametrize("action", [shoot, aim])
def test_sight_is_one_way_and_the_refusal_says_why(action):
    game = night(ada(), bo((30, 10)), lamps=[((5, 11), 2)])
    assert queries.sight(game, "Bo", "Ada")["seen"]
    reason = refusal(game, "Ada", **action("Bo"))
    assert reason == "Ada cannot see Bo, who is in the dark and over 20 yd away."


def test_a_flash_lights_the_shooter_for_this_phase_and_the_next_even_if_it_aims():
    game = night(ada(), bo((30, 10), lamp=2))
    game.phase(MISS, Ada=shoot("Bo"))
    assert queries.sight(game, "Bo", "Ada")["light"] == "lit"
    game.phase(Ada=aim("Bo"))
    assert queries.sight(game, "Bo", "Ada")["light"] == "dark"


def test_a_mover_pauses_before_its_light_changes_and_is_shot_in_the_declared_light():
    game = night(ada(), bo(adr=14), lamps=[((15, 10), 2)])
    game.phase(MISS, Ada=shoot("Bo"), Bo=walk((15, 16)))
    paused = next(told for told in game.log.entries() if isinstance(told.fact, Paused))
    assert paused.after["Bo"].at == near((15, 12))
    assert total(game.facts(Fired)[0].pool) == 10


@pytest.mark.parametrize(("lamps", "fired"), [([], []), ([((30, 13), 0.5)], [("Ada", "Bo")])])
def test_covering_fire_is_set_off_by_crossing_a_pool_of_light(lamps, fired):
    game = night(ada(), bo((30, 10)), lamps=lamps)
    game.phase(
        *[MISS] * len(fired), Ada={"action": "covering fire", "facing": 0}, Bo=walk((30, 17))
    )
    assert shots(game) == fired


@pytest.mark.parametrize(("sheet", "halts"), [({}, False), ({"lamp": 6}, True)])
def test_a_walker_comes_upon_an_enemy_only_once_its_lamp_reaches_it(sheet, halts):
    game = night(ada(mob=8, **sheet), bo((20, 10)), stage="black")
    game.phase(Ada=walk((11, 10)))
    assert (("Ada", "halting") in topics(game)) == halts


def test_a_lamp_that_an_order_lights_counts_for_its_own_shot():
    game = night(ada(), bo((8, 10)), stage="black", lamps=[((5, 11), 4)])
    game.phase(Ada={"lamp": "off", "lamp_at": [5, 11]})
    assert "Ada puts out the lamp" in game.text()
    assert "pitch darkness" in refusal(game, "Ada", **shoot("Bo"))
    order(game, "Ada", **shoot("Bo", lamp="on", lamp_at=[5, 11]))
    assert game["Ada"].plan.shot.light == "lit"


def test_a_lamp_out_of_reach_or_behind_a_wall_cannot_be_switched():
    game = night(
        ada(), bo(), lamps=[((7, 10), 4), ((5, 11), 4)], walls=[wall((3, 10.6), (7, 10.6))]
    )
    for at in ([7, 10], [5, 11]):
        assert "no working lamp" in refusal(game, "Ada", lamp="off", lamp_at=at)
    assert refusal(game, "Ada", lamp="off") == "Ada carries no lamp."


def test_a_fallen_figures_lamp_shines_on():
    position = night(ada(), bo(lamp=3)).state.changed("Bo", status="dead")
    assert position.light_at((17, 10)) == "lit"


@pytest.mark.parametrize(("successes", "light"), [(4, "lit"), (5, "dark")])
def test_a_lamp_is_shot_out_at_one_more_success_than_a_figure(successes, light):
    game = night(ada(), bo(), lamps=[((16, 10), 3)])
    rounds = game["Ada"].ammo
    game.phase(successes, Ada={"action": "shoot lamp", "at": [16, 10]})
    assert (queries.sight(game, "Ada", "Bo")["light"], game["Ada"].ammo) == (light, rounds - 1)
    assert game.state.lamps[0].broken == (light == "dark")


def test_the_odds_of_shooting_out_a_lamp_are_shown():
    game = night(ada(), bo(), lamps=[((16, 10), 3)])
    order(game, "Bo")
    player = Session(game).player(REFEREE)
    player.send(Press("action:shoot lamp"))
    player.send(Indicate((16.2, 10.1)))
    assert float(player.view.draft.preview.assessment.bar[1].share) == at_least(5, 10)


def test_a_lamp_behind_a_wall_cannot_be_shot():
    game = night(ada(), bo(), lamps=[((16, 10), 3)], walls=[wall((10, 0), (10, 20))])
    assert "no clear line" in refusal(game, "Ada", action="shoot lamp", at=[16, 10])


def test_the_danger_map_goes_by_the_light():
    game = night(ada(), bo(), lamps=[((38, 10), 1)])
    points = [(38, 10), (39.5, 10), (25, 10), (36, 20)]
    wanted = [at_least(4, 10), at_least(4, 8), at_least(4, 5), 0]
    shading = danger(game.state, "Ada", "standing")
    assert shading.roughly(np.array(points, dtype=float)) == pytest.approx(wanted)
    assert [float(shading.exactly(at)) for at in points] == pytest.approx(wanted)
