"""Miniatures, names and effects, judged by their pixels and boxes."""

import random
from dataclasses import replace
from typing import get_args

import pytest
import shapely

from tabletop.board.looks import Body, Head, Look
from tabletop.drawing.dice_cards import dice_card, faces
from tabletop.drawing.frame import Frame
from tabletop.drawing.ground import scale_box
from tabletop.drawing.labels import canvas
from tabletop.drawing.miniatures.model import Model, Pose
from tabletop.drawing.sprites import radii, sprite
from tabletop.drawing.table import paint_table
from tabletop.drawing.tokens import Token, token_of, tokens
from tabletop.engine.dice import Dice, Throw
from tabletop.files.opening import open_match
from tabletop.session.match import Match
from tabletop.systems.protocol.effects import CardRoll, Playing, ResultCard, Tracer
from tabletop.systems.protocol.marks import Trail, Zone, arc, objective_marks
from tabletop.systems.protocol.outfit import Held, held
from tests.support import figure, scenario, wall

pytestmark = pytest.mark.usefixtures("qapp")
COLOURS = ("Crew", "#2372c8"), ("Wardens", "#cf6a0a")
FRAME = Frame(20, (0, 0), (600, 400), COLOURS, 0.4, painted=True)
ADA = Token("Ada", "Crew", (5, 5), 0, "standing", "up", 0, (0, 0))


def pixels(image):
    return bytes(image.constBits())


def picture(frame, token):
    return sprite(frame, token, *radii(frame, [token]))


def painted(figures, marks, terrain=None, frame=FRAME):
    image, painter = canvas(*frame.size, 1)
    boxes = paint_table(painter, frame, figures, [t.label() for t in figures], marks, terrain)
    painter.end()
    return image, boxes


@pytest.mark.parametrize(
    "key, kind", [("body", Body), ("head", Head), ("main", Held), ("pose", Pose)]
)
def test_every_choice_gives_another_picture(key, kind):
    models = [Model(**{key: value}) for value in get_args(kind)]
    assert len({pixels(picture(FRAME, replace(ADA, model=m))) for m in models}) == len(models)


def test_no_two_of_a_squad_look_alike():
    match = Match(scenario(*(figure(f"Guard {n}", (n * 2, 5), facing=0) for n in range(1, 13))))
    assert len({pixels(picture(FRAME, token)) for token in tokens(match.system, match.state)}) == 12


def test_sides_and_the_referees_marks_differ_in_shape_even_far_out():
    same_colour = tuple((side, "#2372c8") for side, _ in COLOURS)
    kinds = (
        ADA,
        replace(ADA, side="Wardens"),
        replace(ADA, is_hidden=True),
        replace(ADA, is_seen=True),
    )
    for scale in (20, 5):
        frame = replace(FRAME, scale=scale, colours=same_colour)
        assert len({pixels(picture(frame, token)) for token in kinds}) == 4


def test_far_out_a_figure_is_its_initial_and_has_no_name():
    far = replace(FRAME, scale=5)
    ada, ann, bo = (picture(far, replace(ADA, name=name)) for name in ("Ada", "Ann", "Bo"))
    assert ada == ann != bo
    assert painted([ADA], [], frame=far)[1] == []


def test_a_weapon_is_known_by_its_name():
    names = "Heavy Crossbow", "submachine gun", "two-handed sword", "heavy axe", "fists", "katar"
    assert list(map(held, names)) == ["crossbow", "automatic", "great sword", "axe", None, "sword"]


@pytest.mark.parametrize(
    "name, who, looks",
    [
        ("envoy", "Bram", ("soldier", "shotgun", "standing")),
        ("envoy", "Envoy", ("tunic", None, "bound")),
        ("arena", "Wren", ("tunic", "bow", "standing")),
        ("underworld", "Issa", ("robe", "staff", "standing")),
        ("shrine", "Garrick", ("armour", "polearm", "standing")),
    ],
)
def test_a_sheet_with_no_look_is_dressed_by_its_system(name, who, looks):
    match = open_match(name, seed=1)
    model = token_of(match.system, match.state, who).model
    assert (model.body, model.main, model.pose) == looks


def test_a_creature_is_known_by_its_name_unless_it_is_armed_or_its_look_is_chosen():
    bare = {"weapon": "none", "melee_weapon": "fists"}
    sheets = (
        figure("Dire wolf", (2, 2), **bare),
        figure("Wolf", (5, 2)),
        figure("Rat", (8, 2), look={"body": "spider", "size": "huge"}, **bare),
    )
    match = Match(scenario(*sheets))
    models = [token.model for token in tokens(match.system, match.state)]
    assert [(m.body, m.scale) for m in models] == [("beast", 1), ("soldier", 1), ("spider", 2)]
    assert match.state["Rat"].look == Look("spider", size="huge")


@pytest.mark.parametrize("seed", range(6))
def test_names_cover_no_door_path_scale_bar_or_other_name(seed):
    rng, frame = random.Random(seed), replace(FRAME, painted=seed % 2 == 0)

    def spot():
        return rng.uniform(1, 27), rng.uniform(1, 19)

    figures = [replace(ADA, name=f"Guard {n}", at=spot()) for n in range(10)]
    figures.append(replace(ADA, at=(3, 17.2)))
    doors = [((x - 1, y + 1.2), (x + 1, y + 1.2)) for x, y in (each.at for each in figures[:5])]
    terrain = scenario(
        figure("Ada", (50, 30)), walls=[wall(*d, door=True) for d in doors]
    ).terrain()
    paths = [(each.at, spot()) for each in figures[5:9]]
    _, boxes = painted(figures, [Trail(path, "Crew") for path in paths], terrain, frame)
    assert len(boxes) == len(figures)
    shapes = [shapely.box(*box.getCoords()) for box in (*boxes, scale_box(frame))]
    assert shapely.union_all(shapes).area == pytest.approx(sum(shape.area for shape in shapes))
    lines = shapely.transform(shapely.MultiLineString(doors + paths), lambda yards: yards * 20)
    assert not any(lines.intersects(shape) for shape in shapes[:-1])


def test_an_arc_stops_at_a_wall():
    terrain = scenario(figure("Ada", (5, 10)), walls=[wall((10, 0), (10, 10))]).terrain()
    fan = Zone(((5, 10), *arc((5, 10), 10, -45, 90)), "Crew", "watched", (5, 10))
    image, _ = painted([], [fan], terrain)
    shaded = [image.pixelColor(x * 20, y * 20).alpha() > 0 for x, y in [(9, 8), (12, 8), (12, 12)]]
    assert shaded == [True, False, True]


def test_a_tracer_reaches_its_end_and_no_further():
    shot = Tracer((2, 10), (20, 10), "bullet", "wall")
    for age, reached in (0.1, [True, False, False]), (1.0, [True, True, False]):
        image, _ = painted([], [Playing((shot,), age)])
        assert [image.pixelColor(x * 20, 200).alpha() > 0 for x in (5, 19, 22)] == reached


@pytest.mark.parametrize("at", [(1, 1), (15, 10), (29, 19)])
def test_a_card_is_whole_on_the_screen_and_leaves_its_figure_in_view(at):
    throw = Dice("Ada", "to hit", 14, tn=6).throw("seed")
    card = ResultCard(at, "HIT", "W" * 200, (CardRoll(throw, "4 needed"),))
    image, _ = painted([], [Playing((card,), 1)])
    assert image.pixelColor(at[0] * 20, at[1] * 20).alpha() == 0
    whole = dice_card(card, 16, 1)
    assert pixels(image)[3::4].count(255) >= pixels(whole)[3::4].count(255)


@pytest.mark.parametrize(
    "needs, counts",
    [({"at_least": 9}, True), ({"at_least": 10}, False), ({"at_most": 8}, False), ({}, True)],
)
def test_dice_whose_total_falls_short_are_dark(needs, counts):
    throw = Throw(Dice("Ada", "to hit", 2, 6, **needs), 9, (4, 5))
    assert faces(throw) == [(4, counts), (5, counts)]


def test_miniatures_that_are_larger_than_life_shrink_so_as_not_to_overlap():
    close, far, fallen = (replace(ADA, at=(x, 5)) for x in (6.1, 15, 15.5))
    sizes = radii(FRAME, [ADA, close, far, replace(fallen, condition="down")])
    assert sizes == pytest.approx([11, 11, FRAME.radius, FRAME.radius]) and FRAME.radius > 11


def test_an_objectives_caption_is_at_its_edge_and_counts_the_rounds_held():
    position = open_match("depot", 1).state
    zone, caption = objective_marks(position)
    assert caption.text == "Hold the loading bay for 3 rounds"
    assert caption.at[1] == max(y for _, y in zone.points)
    _, caption = objective_marks(replace(position, holdings={0: ("Crew", 2)}))
    assert caption.text == "Crew holds the loading bay: 2 of 3"


def test_successes_come_first_and_a_bare_result_has_no_faces():
    pool = Dice("Ada", "to hit", 3, tn=6)
    assert faces(Throw(pool, 2, (6, 1, 9))) == [(9, True), (6, True), (1, False)]
    assert faces(Throw(pool, 2)) == []
