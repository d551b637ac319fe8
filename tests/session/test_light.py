import random
from dataclasses import replace

import pytest
import shapely

from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.files.saves import store
from tabletop.planning.sandbox import Sandbox
from tabletop.session import queries
from tabletop.session.intents import Declare, Place, Spot, Take, Undo
from tabletop.session.session import Session
from tabletop.session.wire import view_to_json
from tabletop.systems.protocol.display import Plot, Press
from tabletop.systems.protocol.marks import Tag
from tests.support import figure, run, scenario, wall

FOG = {"rules": {"options": {"fog": True}}}
CORNER = wall((40, 0), (40, 12))


def night(*figures, stage="dark", lamps=(), **more):
    lights = [{"at": list(at), "radius": radius} for at, radius in lamps]
    read = scenario(*figures, map={"size": [60, 40], "light": stage}, light=lights, **more)
    session = Session.of(read, 1)
    session.begin()
    return session


def crew(session):
    return session.spectator(Viewer("Crew")).view


def text(view):
    return " ".join(line.text for page in view.log for line in page.lines)


def test_an_enemy_comes_into_sight_when_a_lamp_is_lit_and_undo_takes_it_back(tmp_path):
    session = night(figure("Ada", (5, 10)), figure("Bo", (35, 10)), lamps=[((36, 10), 2)], **FOG)
    referee, lamp = session.player(REFEREE), Spot((36, 10))
    referee.send(Take(("lamp",), lamp))
    assert "Bo" not in crew(session).position.figures
    assert "The referee puts out the lamp" in text(crew(session))
    store.save(session.match, tmp_path / "night.tabletop")
    assert not store.load(tmp_path / "night.tabletop").state.lamps[0].on
    referee.send(Take(("light", "dim"), Spot((20, 20))))
    assert "Bo" in crew(session).position.figures
    referee.send(Undo())
    assert "Bo" not in crew(session).position.figures
    referee.send(Take(("lamp",), lamp))
    assert "Bo" in crew(session).position.figures


def test_light_from_round_a_corner_shows_but_its_lamp_and_its_carrier_do_not():
    figures = figure("Ada", (5, 14)), figure("Bo", (43, 8), lamp=5), figure("Di", (42, 16))
    session = night(*figures, lamps=[((42, 5), 5)], walls=[CORNER], **FOG)
    view = crew(session)
    assert (list(view.position.figures), view.position.lamps) == (["Ada", "Di"], ())
    assert view.position.light_at(view.position["Di"]) == "dim"
    assert view.position.light_at((43, 7)) == "dark"
    assert '"Bo"' not in view_to_json(view)
    session.player(REFEREE).send(Take(("lamp",), Spot((42, 5))))
    assert "lamp" not in text(crew(session))


def test_a_hidden_carrier_shows_only_by_its_light():
    view = crew(night(figure("Ada", (5, 10)), figure("Bo", (35, 10), lamp=3, hidden=True)))
    assert "Bo" not in view.position.figures
    assert [view.position.light_at((x, 10)) for x in (33, 30, 28)] == ["lit", "dim", "dark"]


def test_dark_ground_beyond_sight_is_not_explored_but_lit_ground_is():
    walls = [wall((15, 2), (15, 4)), wall((35, 2), (35, 4)), wall((50, 29), (50, 31))]
    figures = figure("Ada", (5, 20)), figure("Bo", (58, 2))
    known = crew(night(*figures, lamps=[((48, 30), 3)], walls=walls, **FOG)).position
    assert [each.points[0][0] for each in known.terrain.walls] == [15, 50]
    ground = shapely.union_all([shapely.Polygon(outline) for outline in known.explored.ever])
    assert [shapely.contains_xy(ground, *at) for at in ((24, 20), (26, 20), (47, 30))] == [
        *(True, False, True)
    ]


@pytest.mark.parametrize("seed", range(5))
def test_a_side_lights_all_that_it_sees_as_the_referee_does(seed):
    rng = random.Random(seed)

    def spot():
        return rng.uniform(2, 58), rng.uniform(2, 38)

    walls = [
        wall(at, (at[0] + rng.uniform(-6, 6), at[1] + 4)) for at in (spot() for _ in range(25))
    ]
    figures = [figure(name, spot(), lamp=rng.choice([0, 4])) for name in "ABCDFH"]
    session = night(*figures, lamps=[(spot(), 5) for _ in range(5)], walls=walls, **FOG)
    session.player(REFEREE).send(Place("A", spot()))
    true, known = session.match.state, crew(session).position
    for each in known.figures.values():
        assert known.light_at(each) == true.light_at(true[each.name])
    seen = shapely.union_all([shapely.Polygon(o).buffer(0) for o in known.explored.now])
    sure = seen.buffer(-0.05) - shapely.union_all(shapely.boundary(true.lighting.regions)).buffer(
        0.05
    )
    points = [at for at in (spot() for _ in range(300)) if shapely.contains_xy(sure, *at)]
    assert len(points) > 20
    assert [known.light_at(at) for at in points] == [true.light_at(at) for at in points]


@pytest.mark.parametrize("system", ["ballad", "petal-throne", "fantasy-trip", "step"])
def test_in_every_system_the_dark_limits_sight_and_an_order_switches_a_lamp(system):
    figures = [
        {"name": name, "side": name, "at": [x, 10], "lamp": 2} for name, x in (("A", 5), ("B", 35))
    ]
    session = night(*figures, system=system)
    referee = session.player(REFEREE)
    while not referee.view.draft:
        session.match.step()
    name = referee.view.draft.figure
    other = "B" if name == "A" else "A"
    (switch,) = referee.view.draft.controls[-1]
    referee.send(Press(switch.key))
    referee.send(Declare())
    answers = queries.sight(session.match, other, name), queries.sight(session.match, name, other)
    assert [(each["light"], each["seen"]) for each in answers] == [("dark", False), ("lit", True)]


def test_a_lit_map_has_no_switch_in_the_panel():
    draft = (
        night(figure("Ada", (5, 10), lamp=2), figure("Bo", (9, 9), lamp=2), stage="lit")
        .view(REFEREE)
        .draft
    )
    assert "lamp" not in repr(draft.controls)


def test_a_drafted_move_shows_the_light_at_its_landing():
    session = night(figure("Ada", (5, 10)), figure("Bo", (35, 10), adr=12), lamps=[((10, 10), 1.5)])
    referee = session.player(REFEREE)
    referee.send(Plot(((8, 10),)))
    assert Tag((8, 10), "in dim light", "plain") in referee.view.draft.preview.marks


def test_a_figure_that_has_not_arrived_gives_no_light_and_explores_nothing():
    def views(*late):
        figures = figure("Ada", (5, 10)), figure("Bo", (58, 38)), *late
        session = night(*figures, walls=[CORNER], **FOG)
        session.match.play(2)
        assert session.match.state.light_at((20, 10)) == "dark"
        known = crew(session).position
        return known.explored, known.glow, known.terrain.walls, known.heard

    late = figure("Cy", (45, 5), lamp=9, arrives=5), figure("Di", (20, 10), lamp=9, arrives=5)
    assert views(*late) == views()


def test_a_carried_lamp_explores_all_along_a_move():
    """The post is 3.5 yd from the middle of her run, and over 6 from either end."""
    post = wall((10, 13.5), (11, 13.5))
    figures = figure("Ada", (5, 10), lamp=2, mob=12), figure("Bo", (58, 38))
    orders = [{"figure": "Ada", **run((17, 10))}]
    session = night(*figures, stage="black", walls=[post], order=orders, **FOG)
    assert not crew(session).position.terrain.walls
    session.match.play(1)
    assert len(crew(session).position.terrain.walls) == 1


def test_the_planner_weighs_an_order_with_its_own_lamp_switched():
    figures = figure("Ada", (5, 10), lamp=6), figure("Bo", (10, 10), adr=9, proficiency=9)
    session = night(*figures, stage="black")
    sandbox = Sandbox.of(session.spectator(Viewer("Crew")))

    def drafted(**order):
        plan = sandbox.with_order("Ada", session.match.system.order(figure="Ada", **order))
        return plan.compare("Ada")[0], plan.position.light_at((10, 10))

    (lit, then), (unlit, now) = drafted(), drafted(lamp="off")
    assert (then, now) == ("lit", "black")
    assert lit.risk > 0 == unlit.risk


def test_a_written_shot_may_light_the_lamp_that_shows_its_target():
    figures = figure("Ada", (5, 10), lamp=6), figure("Bo", (10, 10))
    session = night(*figures, stage="black")
    match = session.match
    dark = match.journal.states[0].changed("Ada", lamp_on=False)
    shot = match.system.order(figure="Ada", phase=1, action="shoot", target="Bo")
    assert list(match.system.authoring.impossible(dark, [shot]))
    assert not list(match.system.authoring.impossible(dark, [replace(shot, lamp="on")]))
