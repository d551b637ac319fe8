import random

import pytest
from pytest import approx

from tabletop.geometry.sight.cover import behind_walls, look
from tabletop.geometry.sight.silhouette import Body
from tests.benchmarks.scenes import free_pair, scattered
from tests.geometry.raycaster import hidden_cells, hidden_share
from tests.geometry.scenes import MEASURES, STANCES, across, body, crate, duel, eye_of, field, wall

# In cells of the ray caster's grid: across from the shooter's left, then up.
LOCATIONS = {
    1: (100, 200, 0, 80),
    2: (0, 100, 0, 80),
    3: (0, 200, 80, 96),
    4: (150, 200, 96, 164),
    5: (0, 50, 96, 164),
    6: (50, 150, 96, 124),
    7: (50, 100, 124, 164),
    8: (100, 150, 124, 164),
    9: (0, 200, 164, 174),
    10: (0, 200, 174, 200),
}
EYE, TARGET = (0, 0, 1.8), body((10, 0))


def test_the_hidden_share_agrees_with_rays():
    partly = 0
    for seed in range(1000):
        terrain, shooter, target = duel(seed)
        expected = hidden_share(terrain.walls, eye_of(shooter), target)
        hidden = behind_walls(terrain, eye_of(shooter), target).hidden
        assert hidden == approx(expected, abs=0.005), seed
        partly += 0.02 < expected < 0.98
    assert partly > 300


def test_the_hidden_share_agrees_with_rays_on_a_crowded_map():
    terrain, rng = scattered(400, ground_per_wall=8), random.Random(1)
    for case in range(40):
        shooter, target = map(body, free_pair(rng, terrain, 5, 50))
        expected = hidden_share(terrain.walls, eye_of(shooter), target)
        hidden = behind_walls(terrain, eye_of(shooter), target).hidden
        assert hidden == approx(expected, abs=0.005), case


def test_a_class_hides_the_locations_that_rays_find_most_hidden():
    counts = {"half": 5, "three-quarters": 7, "eight-tenths": 8}
    tried = 0
    for seed in range(500):
        terrain, shooter, target = duel(seed)
        view = look(terrain, shooter, target)
        if view.grade in counts:
            cells = hidden_cells(terrain.walls, view.eye, target)
            shares = {face: cells[a:b, c:d].mean() for face, (a, b, c, d) in LOCATIONS.items()}
            hidden = [shares.pop(face) for face in view.cover.locations]
            assert len(hidden) == counts[view.grade], seed
            assert min(hidden) >= max(shares.values()) - 0.05, seed
            tried += 1
    assert tried > 50


def test_the_stances_and_named_heights_are_those_of_the_rules():
    assert {name: (s.height, s.eye) for name, s in MEASURES.stances.items()} == STANCES
    assert MEASURES.heights == {"low": 0.6, "half": 1.2, "three-quarters": 1.5, "eight-tenths": 1.7}


@pytest.mark.parametrize(
    ("share", "grade", "below"),
    [
        (0.5, "half", "none"),
        (0.7, "three-quarters", "half"),
        (0.8, "eight-tenths", "three-quarters"),
        (0.95, "full", "eight-tenths"),
    ],
)
def test_a_share_exactly_on_a_threshold_reaches_it(turn, share, grade, below):
    def grades(share):
        # Half-way to the target, everything is thrown twice as large.
        low = across(5, height=(1.8 + 2 * share) / 2)
        edge = (0.6 * share - 0.3) / 2
        side = [wall((5, -9), (5, -0.1)), wall((5, -0.1), (5, edge))]
        scenes = field(low), field(*side)
        return {behind_walls(turn(s), turn(EYE), turn(TARGET)).grade for s in scenes}

    assert grades(share) == {grade}
    assert grades(share - 0.001) == {below}


@pytest.mark.parametrize(
    ("screen", "locations"),
    [
        (wall((5, 0), (5, 9)), (1, 3, 4, 6, 8)),
        (wall((5, 0), (5, -9)), (2, 3, 5, 6, 7)),
        (across(5, height=1.4), (1, 2, 3, 4, 6)),
        (across(5, bottom=1.4), (4, 7, 8, 9, 10)),
    ],
    ids=["its left", "its right", "from below", "from above"],
)
def test_half_cover_hides_the_five_most_hidden_locations_lower_face_first(turn, screen, locations):
    cover = look(turn(field(screen)), turn(body((0, 0))), turn(TARGET)).cover
    assert (cover.grade, cover.locations) == ("half", locations)


@pytest.mark.parametrize(
    ("stance", "height", "is_hidden"),
    [
        ("crouched", 1.2, True),
        ("prone", 1.2, True),
        ("standing", 1.2, False),
        ("crouched-moving", 1.2, False),
        ("crouched-moving", 1.5, True),
    ],
)
def test_a_figure_close_behind_a_wall_is_hidden_if_it_is_low_enough(stance, height, is_hidden):
    seen = behind_walls(field(across(9.5, height=height)), EYE, body((10, 0), stance))
    assert (seen.grade == "full") == is_hidden


@pytest.mark.parametrize(
    ("screen", "hidden"),
    [
        (across(5), 1),
        (across(5, kind="door"), 1),
        (across(5, kind="door", open=True), 0),
        (across(5, blocks="sight"), 1),
        (across(5, blocks="movement"), 0),
        (across(5, kind="window"), 0.3),
        (across(5, bottom=1.0, height=1.5), 0.5),
        (crate(4, -1, 5, 1, height=1.2), 0.3),
    ],
)
def test_each_kind_of_wall_hides_what_it_should(screen, hidden):
    assert behind_walls(field(screen), EYE, TARGET).hidden == approx(hidden)


def test_a_lintel_hides_the_head_from_someone_looking_up():
    # The sill is thrown up to 2.1 and the lintel to 3.9.
    tall = Body((10, 0), 5.0, 4.8)
    seen = behind_walls(field(across(5, kind="window")), (0, 0, 0.3), tall)
    assert seen.hidden == approx((2.1 + 1.1) / 5)


def test_overlapping_shadows_are_counted_once():
    terrain = field(across(5, height=1.4), wall((7, 0), (7, 9)))
    assert behind_walls(terrain, EYE, TARGET).hidden == approx(0.75)


def test_a_wall_seen_edge_on_hides_nothing(turn):
    view = look(turn(field(wall((1, 0), (2, 0)))), turn(body((0, 0))), turn(body((4, 0))))
    assert (view.cover.hidden, view.eye) == (0, turn(EYE))


@pytest.mark.parametrize("x", [5.5, -0.5])
def test_a_wall_behind_either_figure_hides_nothing(turn, x):
    assert look(turn(field(across(x))), turn(body((0, 0))), turn(body((5, 0)))).cover.hidden == 0


def test_a_hidden_location_names_the_wall_that_hides_it():
    seen = behind_walls(field(across(5, height=1.3), across(6, bottom=1.6)), EYE, TARGET)
    assert (seen.walls_over(1), seen.walls_over(10)) == ((0,), (1,))
