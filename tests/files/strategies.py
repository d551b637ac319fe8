"""Random scenarios and figures, such as the editor could make."""

import base64
from dataclasses import replace

from hypothesis import strategies as st

from tabletop.board.looks import Look
from tabletop.board.objectives import Objective
from tabletop.board.scenario import Battlemap
from tabletop.board.seats import Seat
from tabletop.files.scenarios.reading import blank_scenario
from tabletop.files.scenarios.rulebooks import rulebook
from tabletop.geometry.walls import Ground, Wall
from tabletop.systems.ballad.rules.sheet import BalladSheet, CustomGun
from tabletop.systems.registry import SYSTEMS
from tabletop.text import loose
from tests.files.samples import png

BALLAD = SYSTEMS["ballad"]
RULES = [
    rulebook(BALLAD, changes)
    for changes in (
        {},
        {"options": {"fixed_phases": True}, "weapons": {"rifle": {"damage": 11}}},
        {"geometry": {"heights": {"half": 1.25, "hedge": 2.5}}},
    )
]
PORTRAITS = [base64.b64encode(png(side, side)).decode() for side in (4, 8)]
names = st.text("aB7é雪 =+-@'\"#\\,;:[{", min_size=1, max_size=6).map(str.strip).filter(bool)
labels = st.just("") | names
points = st.tuples(st.floats(0, 40), st.floats(10, 25))


def maybe(strategy):
    return st.none() | strategy


def one_of(*values):
    return st.sampled_from(values)


def some(strategy, most=3, **more):
    return st.lists(strategy, max_size=most, **more).map(tuple)


rings = points.map(lambda p: (p, (p[0] + 2, p[1]), (p[0], p[1] + 1.5), p))
lines = points.map(lambda p: (p, (p[0] + 1 / 3, p[1] + 2)))
heights = one_of(None, 1.2, 2.5, 2 / 3)
walls = st.one_of(
    st.builds(Wall, lines, one_of("wall", "window"), heights, one_of(0.0, 0.6), name=labels),
    st.builds(Wall, lines, st.just("door"), open=st.booleans(), armour=one_of(None, 0, 3)),
    st.builds(Wall, rings, st.just("solid"), heights, blocks=one_of("both", "sight")),
)
armour = one_of(0, 3, "mail")
figures = st.builds(
    BalladSheet,
    name=names,
    side=one_of("Crew", "=Wardens"),
    at=points,
    stance=one_of("standing", "prone"),
    facing=maybe(st.floats(-360, 360)),
    portrait=one_of("", "", *PORTRAITS),
    look=one_of(Look(), Look("beast", size="huge"), Look(None, "pointed hat", None, 3, True)),
    adr=maybe(st.integers(1, 12)),
    intelligence=maybe(st.integers(0, 9)),
    shield=st.booleans(),
    perks=some(one_of("sentinel", "free targeting"), unique=True),
    armour=maybe(armour | st.dictionaries(one_of("all", "torso", "head"), armour)),
    weapon=one_of(None, "carbine", "none")
    | st.builds(
        CustomGun,
        one_of("pistol", "rifle"),
        maybe(names),
        damage=one_of(None, 0, 9),
        band=one_of(None, 12.5),
        automatic=one_of(None, True, False),
    ),
)
squads = some(figures, 4, min_size=1, unique_by=lambda sheet: loose(sheet.name))


@st.composite
def scenarios(draw):
    # The walls keep south of y = 10, so that no figure needs to be moved.
    squad = tuple(replace(s, at=(2 + n * 7 / 3, 2.0)) for n, s in enumerate(draw(squads)))
    who, sides = one_of(*(s.name for s in squad)), one_of(*(s.side for s in squad))
    orders = st.builds(
        BALLAD.order,
        figure=who,
        phase=st.integers(1, 3),
        path=some(points),
        target=maybe(who),
        mode=one_of("cautious", "hasty"),
    )
    objectives = st.builds(Objective, one_of("reach", "hold"), maybe(sides), rings, name=labels)
    seats = st.builds(Seat, one_of(None, "rush"), one_of("app", "real"))
    return replace(
        blank_scenario(draw(names)),
        description=draw(one_of("", 'Two lines,\n[[and]] "quotes" # here')),
        map=Battlemap(
            (40.0, draw(one_of(25.0, 30.5))),
            draw(some(walls)),
            draw(some(st.builds(Ground, rings, st.integers(1, 10), labels))),
            draw(one_of(1.0, 5 / 3)),
            draw(one_of((0.0, 0.0), (0.25, 0.5))),
        ),
        rules=draw(st.sampled_from(RULES)),
        figures=squad,
        orders=draw(some(orders, unique_by=lambda order: (order.figure, order.phase))),
        objectives=draw(some(objectives | st.builds(Objective, st.just("last"), sides), 2)),
        seats=draw(st.dictionaries(sides, seats)),
        colours=draw(st.dictionaries(sides, one_of("#aa3300", "#0011ff"))),
    )
