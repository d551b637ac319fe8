"""Nobody goes further in a phase than their allowance, whatever the others do."""

import random
from collections import Counter

import pytest

from tabletop.errors import Refused
from tabletop.files.schema import read
from tabletop.geometry.movement.path_cost import survey
from tabletop.session.match import Match
from tabletop.systems.ballad.interface.editor import plotted
from tabletop.systems.ballad.rules.facts import Advanced, Displaced, DoorTried
from tests.sampling import seeds
from tests.support import figure, scenario, wall

WALLS = [
    wall((6, 0), (6, 3)),
    wall((6, 3), (6, 5), door=True),
    wall((6, 5), (6, 7), height="half"),
]
PLACES = [(x, y) for x in (3, 4.5, 7.5, 9) for y in (2, 4, 6, 8)]


def random_order(rng, game, name):
    state = game.state
    other = state[rng.choice([each for each in state.figures if each != name])]
    fields = {"figure": name, "stance": rng.choice(["standing", "standing", "sprinting"])}
    goal = rng.uniform(1, 11), rng.uniform(1, 9)
    if other.side == state[name].side:
        fields["swap"] = [other.name]
    elif rng.random() < 0.6:
        action = rng.choice(["engage", "charge"])
        return read(game.system.order, {"figure": name, "action": action, "target": other.name})
    waypoints = [other.at, goal] if "swap" in fields else [goal]
    return plotted(state, read(game.system.order, fields), waypoints)


@pytest.mark.parametrize("seed", seeds(8, 16))
def test_nobody_moves_further_than_their_allowance(seed):
    rng = random.Random(seed)
    places = zip(["Ada", "Bo", "Cy", "Di"], rng.sample(PLACES, 4), strict=True)
    figures = [figure(name, at, mob=rng.randint(3, 6), weapon="none") for name, at in places]
    game, limits, used = Match(scenario(*figures, walls=WALLS, size=(12, 10)), seed), {}, Counter()
    game.begin_phase()
    while name := game.declarer:
        try:
            game.declare(order := random_order(rng, game, name))
        except Refused:
            continue
        is_doubled = order.stance == "sprinting" or order.action == "charge"
        limits[name] = game.state[name].stats.mob * (1 + is_doubled)
    game.play()
    for told in game.log.entries():
        match told.fact:
            case Advanced(who=who, path=path, gone=gone) if gone > told.before[who].plan.gone:
                climbs = [h for h in survey(told.before.terrain, path).hurdles if not h.is_door]
                used[who] += gone - told.before[who].plan.gone + 2 * len(climbs)
            case DoorTried(who=who) | Displaced(by=who):
                used[who] += 1
    assert used
    assert {name: yards for name, yards in used.items() if yards > limits[name] + 1e-3} == {}
