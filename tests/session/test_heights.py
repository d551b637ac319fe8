"""Height as a side meets it: in the odds, in the log and in fog."""

import random
from dataclasses import replace

import pytest

from tabletop.board.knowledge import Viewer
from tabletop.geometry.relief import Platform, Stairs
from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.session.wire import view_from_json, view_to_json
from tabletop.systems.ballad.rules.sighting import terms
from tabletop.systems.registry import SYSTEMS
from tests.geometry.test_heights import ROOF, block
from tests.kinds import KINDS
from tests.support import figure, scenario, wall


def raised(flat, *platforms, stairs=()):
    return replace(flat, map=replace(flat.map, platforms=platforms, stairs=stairs))


def rooftop(**more):
    """Bo crouches on the roof, where its edge hides 11/15 of him from Ada in the street."""
    figures = figure("Ada", (12, 10)), figure("Bo", (4, 10), stance="crouched")
    return raised(scenario(*figures, size=(30, 20), **more), ROOF)


def test_a_shot_at_a_roof_is_measured_on_the_slant_and_names_what_stops_it():
    match = Match(rooftop(), 1)
    answer, position = queries.sight(match, "Ada", "Bo"), match.position
    assert (answer["distance"], answer["hidden"]) == pytest.approx((80**0.5, 11 / 15))
    assert [position.elevation(position[name]) for name in ("Ada", "Bo")] == [0, 4]
    shot = terms(position, position["Ada"], "standing", position["Bo"])
    assert {(each.label, each.armour) for each in shot.walls} == {("roof", None)}


@pytest.mark.parametrize("kind", KINDS)
def test_every_system_gives_the_locations_that_a_platform_hides(kind):
    flat = KINDS[kind].scenario(random.Random(0))
    # Nobody can start in melee with a figure in a pit.
    for sheet in flat.figures:
        flat = SYSTEMS[flat.system].authoring.renamed(flat, sheet.name, None)
    one, other = flat.figures[0], next(f for f in flat.figures if f.side != flat.figures[0].side)
    x, y = other.at
    pit = block(x - 0.35, y - 0.35, x + 0.35, y + 0.35, -50)
    assert len(queries.sight(Match(raised(flat, pit), 1), one.name, other.name)["locations"]) == 10


def test_in_fog_a_side_knows_the_platforms_and_stairs_that_it_has_seen():
    figures = figure("Ada", (12, 10)), figure("Bo", (28, 18))
    flat = scenario(*figures, size=(30, 20), walls=[wall((20, -1), (20, 21))])
    flat = replace(flat, rules=replace(flat.rules, options=replace(flat.rules.options, fog=True)))
    loft = Platform(((24, 2), (28, 2), (28, 6), (24, 6)), 3)
    flights = Stairs(((26, 8), (26, 5))), Stairs(((9, 4), (5, 4)))
    session = Session.of(raised(flat, loft, ROOF, stairs=flights), 1)
    session.begin()
    for side, known in (("Crew", (ROOF, flights[1])), ("Wardens", (loft, flights[0]))):
        view = view_from_json(view_to_json(session.player(Viewer(side)).view))
        relief = view.position.terrain.relief
        assert (*relief.platforms, *relief.stairs) == known
