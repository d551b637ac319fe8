"""Height in every system's moves: the log, refusals, reach, ladders and doctrines."""

from dataclasses import replace

import pytest

from tabletop.board.placing import set_down, why_moved
from tabletop.engine.referee import Decision
from tabletop.errors import BadInput, Refused
from tabletop.files.schema import read
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.relief import Stairs
from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.forecast import supposing
from tabletop.systems.ballad.rules.limits import are_adjacent
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.pauses import pause_on_the_way
from tabletop.systems.common.walking import why_not_along
from tabletop.systems.fantasy_trip.rules.footing import adjoins
from tabletop.systems.petal_throne.rules.reach import in_reach
from tabletop.systems.step.rules.weapons import hindrance
from tests.geometry.scenes import path
from tests.support import figure, scenario
from tests.uneven import block, built_up

LADDER, STAIRS = Stairs(((9.5, 7), (10.5, 7)), ladder=True), Stairs(((7, 7), (10.5, 7)))
SHEETS = {
    "ballad": {"adr": 8, "mob": 9},
    "petal-throne": {},
    "step": {},
    "fantasy-trip": {},
}
ATTACKS = {"ballad": "shoot", "petal-throne": "strike", "step": "attack", "fantasy-trip": "attack"}


def rooftop(system, ada, bo, height=3.0, stairs=()):
    """A game with a roof east of x = 10, in its first phase."""
    pair = [
        {"name": name, "side": side, "at": list(at), **SHEETS[system]}
        for name, side, at in (("Ada", "Crew", ada), ("Bo", "Wardens", bo))
    ]
    flat = scenario(*pair, size=(20, 14), system=system)
    game = Match(built_up(flat, [block(10, -1, 21, 15, height, "roof")], stairs), seed=1)
    game.begin_phase()
    return game


def go_on(game):
    """Take one step of the game, in which Ada rushes and Bo holds."""
    if game.question:
        game.answer(Decision(game.question, game.question.default))
    elif game.declarer == "Ada":
        game.declare(game.system.tactics.doctrine(game.position, "Ada", "rush"))
    elif game.declarer:
        game.declare(read(game.system.order, {"figure": game.declarer}))
    else:
        assert game.step() or game.question, log(game)


def declare(game, **ada):
    """Give Ada her order, and let anyone before her hold."""
    while game.declarer != "Ada":
        go_on(game)
    game.declare(read(game.system.order, {"figure": "Ada", **ada}))


def log(game):
    return " ".join(line.text for phase in game.log.phases() for line in phase.lines)


@pytest.mark.parametrize(
    ("height", "way", "may_climb", "reason"),
    [
        (3, [(5, 3), (15, 3)], True, "edge of the roof .* 3.0 yd up, .* stairs or a ladder"),
        (3, [(15, 3), (5, 3)], True, "edge of the roof .* 3.0 yd down, .* drops over 2.5"),
        (1, [(5, 3), (15, 3)], False, "edge of the roof .* the prone cannot climb"),
        (1, [(5, 3), (9.9, 3)], True, "edge of the roof .* a base needs"),
        (3.5, [(9, 7), (9, 3)], True, "side of the stairs .* 2.0 yd high there"),
    ],
)
def test_a_refusal_says_what_is_in_the_way(height, way, may_climb, reason):
    terrain = rooftop("ballad", (2, 2), (18, 2), height, [STAIRS]).position.terrain
    with pytest.raises(Refused, match=reason):
        raise Refused(*why_not_along(terrain, survey(terrain, path(*way), may_climb)))


def test_a_figure_placed_astride_an_edge_is_moved_clear_and_named():
    terrain = rooftop("ballad", (2, 2), (18, 2)).position.terrain
    spot = set_down(terrain, "Cy", (10.1, 5), [])
    assert spot == pytest.approx((10.4, 5), abs=0.01)
    assert why_moved(terrain, "Cy", (10.1, 5), spot).startswith(
        "Cy stood astride the edge of the roof,"
    )


@pytest.mark.parametrize(("height", "is_adjacent"), [(1.2, True), (1.3, False)])
def test_figures_over_a_climb_apart_are_not_adjacent_however_long_their_reach(height, is_adjacent):
    def position(system, **tables):
        known = rooftop(system, (9.55, 7), (10.45, 7), height).position
        changed = {name: replace(getattr(known.rules, name), **new) for name, new in tables.items()}
        return replace(known, rules=replace(known.rules, **changed))

    known = position("ballad", movement={"adjacent": 3})
    assert are_adjacent(known, known["Ada"].at, known["Bo"].at) == is_adjacent
    known = position("petal-throne", hitting={"reach": 3})
    assert in_reach(known, known["Ada"], known["Bo"]) == is_adjacent
    known = position("fantasy-trip")
    assert adjoins(known, known.hex_of(known["Bo"]), known.hex_of(known["Ada"])) == is_adjacent
    game = rooftop("step", (9.55, 7), (10.45, 7), height)
    blow = read(game.system.order, {"figure": "Ada", "action": "attack", "target": "Bo"})
    assert ("1.3 yd above Ada" in str(hindrance(game.position, blow))) != is_adjacent


@pytest.mark.parametrize("system", SHEETS)
def test_a_ladder_bars_an_attack(system):
    end = {"step": 9.6}.get(system, 10.6)
    game = rooftop(system, (9.45, 7), (11.8, 7), 1.0, [LADDER])
    with pytest.raises(Refused, match="ladder"):
        declare(game, path=[[end, 7]], action=ATTACKS[system], target="Bo")


@pytest.mark.parametrize(
    ("flight", "words"), [(LADDER, "and climbs the ladder"), (STAIRS, "and climbs the stairs")]
)
@pytest.mark.parametrize("system", SHEETS)
def test_a_doctrine_gets_onto_the_roof(system, flight, words):
    game = rooftop(system, (8, 3), (17, 3), stairs=[flight])
    for _ in range(150):
        if game.position.elevation(game.position["Ada"]) == 3:
            break
        go_on(game)
    assert game.position.elevation(game.position["Ada"]) == 3, log(game)
    assert words in log(game)


def test_the_log_tells_of_a_drop():
    game = rooftop("ballad", (12, 3), (18, 12), 2.0)
    declare(game, path=[[8, 3]])
    while game.turn.stage is not None:
        go_on(game)
    assert " yd and drops 2.0 yd." in log(game)


def test_the_planner_goes_by_the_ladder():
    game = rooftop("ballad", (8, 3), (17, 12), stairs=[LADDER])
    known = game.position
    for route in game.system.tactics.routes(known, "Ada", (13, 3), "still"):
        points = [known["Ada"].at, *(at for leg in route.legs for at in leg.order.path)]
        way = survey(known.terrain, path(*points))
        assert (way.path.end, way.stop, way.takes_ladder) == (pytest.approx((13, 3)), None, True)


def test_a_figure_that_waits_and_sees_is_offered_no_attack_after_a_ladder():
    def is_offered(flight):
        game = rooftop("fantasy-trip", (9.45, 7), (12, 7), 1.0, [flight])
        declare(game, path=[[10.6, 7]])
        asked = set()
        while game.turn.stage is not None:
            asked.add(game.question and (game.question.who, game.question.key))
            go_on(game)
        return ("Ada", "attacking") in asked

    assert is_offered(replace(LADDER, ladder=False)) and not is_offered(LADDER)


def test_figures_on_different_levels_cannot_start_engaged():
    def start(height):
        pair = figure("Ada", (9.55, 7), engaged=["Bo"]), figure("Bo", (10.45, 7))
        return Match(built_up(scenario(*pair), [block(10, -1, 21, 15, height)]), seed=1).position

    assert start(1.2)["Ada"].engaged == ("Bo",)
    with pytest.raises(BadInput, match=r"Ada: engaged: Bo is 1\.3 yd above Ada"):
        start(1.3)


def test_a_climber_pauses_for_a_grab_where_it_would_be_too_high():
    """Ada is 1.2 up after 0.4 of the ladder, when she is still only 1.44 yd from Bo."""
    game = rooftop("ballad", (9.5, 7), (9.9, 7.8), 3.0, [LADDER])
    position = game.position
    for order in (
        {"figure": "Bo", "action": "take hostage", "target": "Ada"},
        {"figure": "Ada", "path": [[10.6, 7]], "mode": "hasty"},
    ):
        position = supposing(position, draw_up(position, read(game.system.order, order)))
    pause = pause_on_the_way(position, position["Ada"], 1.1)
    assert (pause.at, pause.attack) == (pytest.approx(0.4, abs=0.002), "grab")


@pytest.mark.parametrize("system", SHEETS)
def test_a_path_gives_its_landing_short_of_an_ally(system):
    figures = [
        {"name": name, "side": side, "at": at, **SHEETS[system]}
        for name, side, at in (("Ada", "A", [4, 7]), ("Cy", "A", [6, 7]), ("Bo", "B", [18, 2]))
    ]
    orders = [{"figure": "Ada", "path": [[6, 7]]}]
    game = Match(scenario(*figures, system=system, order=orders), seed=1)
    (x, y), (ally_x, ally_y) = queries.path(game, "Ada", "Bo")["landing"], game.position["Cy"].at
    gap = 4 / 3 if game.position.rules.hexes else 0.8
    assert (x, y) == pytest.approx((ally_x - gap, ally_y), abs=0.01)
