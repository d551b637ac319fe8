"""Two random games that differ only in a secret give a side equal views, as JSON.

Each random map gets a cellar behind a wall, with an enemy in it. One twin is played at random, and
the other is given the same orders. The figure in the cellar goes its own way in each, and
the other sides keep plans in the first twin alone.
"""

import json
import random
from collections import defaultdict, deque
from copy import deepcopy
from dataclasses import replace
from functools import cache

import pytest

from tabletop.board.knowledge import Viewer
from tabletop.board.plans import Plan
from tabletop.engine.dice import Dice
from tabletop.errors import Refused
from tabletop.geometry.lamps import Lamp
from tabletop.geometry.relief import Platform, Stairs
from tabletop.geometry.walls import Ground, Wall
from tabletop.session.intents import Choose, Declare, KeepPlan, Resolve, Restart, Roll
from tabletop.session.session import Session
from tabletop.session.viewing import Views
from tabletop.session.wire import view_to_json
from tabletop.systems.protocol.display import Plot
from tests.kinds import KINDS
from tests.players import draft_an_order, take_turn
from tests.sampling import IS_THOROUGH

SPY, CELLAR, MOST_VIEWS = "Spy", 12, 14


def with_a_cellar(scenario):
    (width, height), rules = scenario.map.size, scenario.rules
    x = width + 1
    wall = Wall(((x, -1.0), (x, height + 1.0)))
    enemy = next(s for s in scenario.figures if s.side != scenario.figures[0].side)
    # Petal Throne may set whole parties down afresh, which would bring the spy out.
    options = {"fog": True} | ({"sighting": False} if hasattr(rules.options, "sighting") else {})
    return replace(
        scenario,
        map=replace(scenario.map, size=(width + CELLAR, height), walls=(*scenario.map.walls, wall)),
        rules=replace(rules, options=replace(rules.options, **options)),
        figures=(*scenario.figures, spy(scenario, enemy, enemy.side, (x + 4, height / 2))),
    )


def in_the_dark(scenario):
    """With no wall at all: the spy stands in open ground, but further off than the dark allows.

    There are no events, since one might bring the dawn.
    """
    cellar, (width, height) = with_a_cellar(scenario), scenario.map.size
    *others, old = cellar.figures
    lamps = (Lamp((width / 2, height / 2), 3),)
    return replace(
        cellar,
        map=replace(scenario.map, size=(width + 200, height), light="dark", lamps=lamps),
        figures=(*others, spy(cellar, old, old.side, (width + 190, height / 2))),
        events=(),
    )


def walled_at_night(scenario):
    cellar = with_a_cellar(scenario)
    lamps = (Lamp(tuple(side / 2 for side in scenario.map.size), 3),)
    return replace(cellar, map=replace(cellar.map, light="dark", lamps=lamps))


def with_hidden_lamps(scenario):
    """The spy carries one and another hangs in the cellar. The wall keeps their light in."""
    *others, old = scenario.figures
    lamps = Lamp((old.at[0] + 2, 1.0), 9), *scenario.map.lamps
    battlemap = replace(scenario.map, lamps=lamps)
    return replace(scenario, map=battlemap, figures=(*others, replace(old, lamp=8.0)))


def spy(scenario, like, side, at):
    alone = {"engaged": ()} if hasattr(like, "engaged") else {}
    at = scenario.rules.hexes.snapped(at) if scenario.rules.hexes else at
    return replace(like, name=SPY, side=side, at=at, hidden=False, **alone)


def elsewhere(scenario):
    *others, old = scenario.figures
    return replace(scenario, figures=(*others, spy(scenario, old, old.side, (old.at[0] + 4, 1.3))))


def another_sheet(scenario):
    *others, old = scenario.figures
    return replace(scenario, figures=(*others, spy(scenario, others[0], old.side, old.at)))


def absent(scenario):
    return replace(scenario, figures=scenario.figures[:-1])


def more_walls(scenario):
    """They come first, so that every other wall has another number."""
    x = scenario.map.size[0] - 2
    walls = Wall(((x, 0.0), (x, 2.0))), Wall(((x, 2.0), (x, 3.5)), "door")
    mud = Ground(((x, 0.0), (x + 1, 0.0), (x + 1, 1.0)), 8)
    old = scenario.map
    return replace(
        scenario, map=replace(old, walls=(*walls, *old.walls), ground=(mud, *old.ground))
    )


def a_platform(scenario):
    """It comes first, with its stairs, in a corner of the cellar."""
    old, x = scenario.map, scenario.map.size[0] - 2
    loft = Platform(((x, 0.0), (x + 2, 0.0), (x + 2, 2.0), (x, 2.0)), 3.0, "loft")
    stairs = Stairs(((x + 1, 3.0), (x + 1, 1.0)))
    return replace(
        scenario, map=replace(old, platforms=(loft, *old.platforms), stairs=(stairs, *old.stairs))
    )


def of_another_side(scenario):
    *others, old = scenario.figures
    return replace(scenario, figures=(replace(old, side="Ghosts"), *others))


def views_of(scenario, seed, script):
    """The first side's view whenever it has something to decide, before and after its gestures.

    The other sides' orders and answers are taken from the script, or added to it if it is empty.
    """
    session, is_first = Session.of(scenario, seed), not script
    match, ours = session.match, next(s.side for s in scenario.figures if s.name != SPY)
    we, views, rngs = session.player(Viewer(ours)), [], defaultdict(lambda: random.Random(seed))
    session.begin()
    while len(views) < MOST_VIEWS and not match.state.ending and match.state.phase < 6:
        side, question = session.awaited_side, match.question
        if side is None:
            we.send(Resolve())
            continue
        if is_first and side != ours:
            session.player(Viewer(side)).send(KeepPlan(Plan(f"Plan {len(views)}", side)))
        client, who = session.player(Viewer(side)), question.who if question else match.declarer
        if side == ours:
            views.append(view_to_json(we.view))
            if not question:
                draft_an_order(lambda: we.view, we.send, rngs[ours])
                views.append(view_to_json(we.view))
                we.send(Declare())
            else:
                take_turn(lambda: we.view, we.send, rngs[ours])
        elif who == SPY and not question:
            (x, y), rng = match.state[SPY].at, rngs[SPY]
            client.send(Plot(((x + rng.uniform(-1, 1), y),)))
            client.send(Restart() if client.view.draft.preview.objections else Declare())
            if match.declarer == SPY:
                client.send(Declare())
        elif question:
            answer = question.options[-1].key if not isinstance(question, Dice) else None
            client.send(Choose(answer) if answer else Roll())
        else:
            if is_first:
                script[who].append(_order_without_the_spy(client, rngs[side]))
            if not _gives(match, script[who][-1] if is_first else script[who].popleft(), side):
                break
            session.begin()
    return views


def _order_without_the_spy(client, rng):
    while True:
        draft_an_order(lambda client=client: client.view, client.send, rng)
        if SPY not in repr(order := client.view.draft.order):
            return order
        client.send(Restart())


def _gives(match, order, side):
    """An order may be refused in one twin, since the spy shows its own side more of the map."""
    try:
        match.declare(order, Viewer(side))
    except Refused:
        return False
    return True


def first_twin(kind, seed, setting):
    one = setting(KINDS[kind].scenario(random.Random(seed)))
    script = defaultdict(deque)
    return one, views_of(one, seed, script), script


shared_first_twin = cache(first_twin)


def compared(twin, secret, seed):
    """Returns how many views were compared."""
    one, first, script = twin
    try:
        second = views_of(secret(one), seed, deepcopy(script))
    except IndexError:  # The first twin ended sooner, and its script has run out.
        return 0
    for ours, theirs in zip(first, second, strict=False):
        assert json.loads(ours) == json.loads(theirs)
        assert SPY not in ours
    return min(len(first), len(second))


def compare_more_than(views, kind, secret, setting=with_a_cellar):
    """Plays twins until more than so many views have been compared. Some games end early."""
    total = 0
    for seed in range(6):
        total += compared(shared_first_twin(kind, seed, setting), secret, seed)
        if total > views and not IS_THOROUGH:
            break
    assert total > views


@pytest.mark.parametrize("secret", [elsewhere, another_sheet, absent, more_walls, a_platform])
@pytest.mark.parametrize("kind", KINDS)
def test_a_secret_changes_nothing_in_a_sides_view(kind, secret):
    compare_more_than(MOST_VIEWS, kind, secret)


@pytest.mark.parametrize(
    ("setting", "secret"),
    [(in_the_dark, elsewhere), (in_the_dark, absent), (walled_at_night, with_hidden_lamps)],
)
@pytest.mark.parametrize("kind", KINDS)
def test_a_secret_in_the_night_changes_nothing_in_a_sides_view(kind, setting, secret):
    compare_more_than(MOST_VIEWS / 2, kind, secret, setting)


def test_an_unseen_side_changes_neither_the_order_of_sides_nor_their_colours():
    """In the other systems a side rolls for initiative, and so is known from the start."""
    compare_more_than(MOST_VIEWS, "firefight", of_another_side)


def test_a_leak_is_caught(monkeypatch):
    monkeypatch.setattr(Views, "moment", lambda views, viewer: str(views._match.journal.cursor))
    with pytest.raises(AssertionError):
        compared(first_twin("firefight", 0, with_a_cellar), absent, 0)
