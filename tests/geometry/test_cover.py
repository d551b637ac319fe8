import math
import random
from dataclasses import replace

import pytest
import shapely
from pytest import approx

from tabletop.geometry.plane import bearing
from tabletop.geometry.sight.cover import bystanders, look, sees
from tests.geometry.raycaster import blocked, hidden_share
from tests.geometry.scenes import Turn, across, body, crate, duel, eye_of, field, wall

SHOOTER, TARGET = body((0, 0)), body((10, 0))
EYE = eye_of(SHOOTER)


def eyes_allowed(walls, shooter, target):
    """The centre and the leaning eyes, by rays."""
    centre, (x, y) = eye_of(shooter), shooter.at
    near = [
        piece
        for w in walls
        for piece in ([w] if w.kind == "solid" else segments_of(w))
        if shapely.LineString(piece.points).distance(shapely.Point(x, y)) <= 1.5
    ]
    if hidden_share(near, centre, target) == 0:
        return [centre]
    angle = math.atan2(target.at[1] - y, target.at[0] - x)
    sides = [(x - d * math.sin(angle), y + d * math.cos(angle), shooter.eye) for d in (-0.3, 0.3)]
    return [centre, *(eye for eye in sides if not blocked(walls, centre, *eye))]


def segments_of(w):
    return [replace(w, points=ends) for ends in w.segments()]


def loophole(rng, shooter, target):
    """Two walls just in front of the shooter, with anything from a slit to a corner between."""
    turn = Turn(bearing(shooter.at, target.at), shooter.at)
    x, half = rng.uniform(0.4, 1), rng.uniform(0.003, 0.03)
    middle = rng.choice([0, rng.uniform(0.2, 0.3)])
    left, right = wall((x, -3), (x, middle - half)), wall((x, middle + half), (x, 3))
    return map(turn, [left, right][: rng.randint(1, 2)])


def test_the_best_eye_is_the_one_that_rays_would_choose():
    leant = 0
    for seed in range(600):
        terrain, shooter, target = duel(seed)
        eyes = eyes_allowed(terrain.walls, shooter, target)
        view = look(terrain, shooter, target)
        best = min(hidden_share(terrain.walls, eye, target) for eye in eyes)
        assert view.cover.hidden == approx(best, abs=0.005), seed
        leant += view.eye != eye_of(shooter)
    assert leant > 40


def test_turning_and_shifting_a_scene_changes_no_answer():
    rng = random.Random(1)
    for seed in range(400):
        terrain, shooter, target = duel(seed)
        turn = Turn(rng.uniform(0, 360), (rng.uniform(-900, 900), rng.uniform(-900, 900)))
        before = look(terrain, shooter, target)
        after = look(turn(terrain), turn(shooter), turn(target))
        assert after.eye == approx(turn(before.eye), abs=1e-6), seed
        assert after.cover.hidden == approx(before.cover.hidden, abs=1e-6), seed
        assert (after.grade, after.cover.locations) == (before.grade, before.cover.locations), seed


@pytest.mark.parametrize(("x", "grade", "side"), [(1.5, "none", -0.3), (1.51, "full", 0)])
def test_a_shooter_leans_only_round_a_wall_within_reach(turn, x, grade, side):
    view = look(turn(field(wall((x, -0.1), (x, 5)))), turn(SHOOTER), turn(TARGET))
    assert view.grade == grade
    assert view.eye == approx(turn((0, side, 1.8)))


def test_a_near_wall_that_hides_nothing_allows_no_lean():
    terrain = field(wall((-1, 1), (1, 1)), wall((3, -0.1), (3, 5)))
    assert look(terrain, SHOOTER, TARGET).grade == "full"


def test_a_shooter_leans_round_a_crate_by_its_near_side():
    assert look(field(crate(1, -0.1, 2, 3, height=1.7)), SHOOTER, TARGET).cover.hidden == 0


def test_a_shooter_never_leans_through_a_wall(turn):
    terrain = field(wall((-1, -0.2), (1, -0.2), (1, 5)))
    assert look(turn(terrain), turn(SHOOTER), turn(TARGET)).grade == "full"


def test_the_centre_eye_wins_a_tie(turn):
    assert look(turn(field(across(1))), turn(SHOOTER), turn(TARGET)).eye == turn(EYE)


@pytest.mark.parametrize(
    "walls",
    [
        [wall((0.5, -0.27), (0.5, 5))],
        [wall((0.5, -5), (0.5, -0.01)), wall((0.5, 0.01), (0.5, 5))],
    ],
    ids=["round a corner", "through a slit"],
)
def test_a_hidden_shooter_can_be_shot_back_once_it_fires(turn, walls):
    terrain, shooter, target = turn(field(*walls)), turn(SHOOTER), turn(TARGET)
    shot = look(terrain, shooter, target)
    assert shot.grade != "full"
    assert look(terrain, target, shooter).grade == "full"
    back = look(terrain, target, shooter, shot.eye[:2]).cover
    assert (back.grade, len(back.locations)) == ("eight-tenths", 8)


def test_whoever_fires_can_be_shot_back_by_whoever_it_could_shoot():
    exposed = 0
    for seed in range(400):
        terrain, shooter, target = duel(seed)
        terrain = field(*terrain.walls[:2], *loophole(random.Random(seed), shooter, target))
        shot = look(terrain, shooter, target)
        if shot.grade == "full":
            continue
        plain = look(terrain, target, shooter).grade
        back = look(terrain, target, shooter, shot.eye[:2]).grade
        if plain != "full":
            assert back == plain, seed
            continue
        assert back == "eight-tenths", seed
        exposed += 1
    assert exposed > 20


def test_a_ray_through_the_join_of_two_walls_is_stopped(turn):
    terrain = field(wall((5, -5), (5, 0)), wall((5, 0), (6, 5)))
    assert not sees(turn(terrain), turn(EYE), turn((10, 0, 1.8)))


def test_a_ray_that_grazes_the_top_of_a_wall_is_stopped_in_every_direction(turn):
    assert not sees(turn(field(across(5, height=1.35))), turn(EYE), turn((10, 0, 0.9)))
    assert sees(turn(field(across(5, height=1.349))), turn(EYE), turn((10, 0, 0.9)))


def test_bystanders_are_listed_nearest_first_each_with_its_own_cover():
    others = {
        "far": body((8, 0)),
        "aside": body((5, 1)),
        "near": body((3, 0)),
        "past": body((11, 0)),
    }
    found = bystanders(field(), EYE, TARGET, others)
    assert [(b.name, b.cover.grade) for b in found] == [("near", "full"), ("far", "full")]


@pytest.mark.parametrize(("y", "grades"), [(0, ["half"]), (0.2, [])])
def test_a_bystander_must_hide_half_of_the_target(turn, y, grades):
    # From half-way, a head at 1.4 is thrown down to 1.0.
    others = {"Bo": turn(body((5, y), "crouched-moving"))}
    found = bystanders(field(), turn(EYE), turn(TARGET), others)
    assert [b.cover.grade for b in found] == grades


def test_a_figure_that_the_shooter_cannot_see_is_no_bystander():
    others = {"Bo": body((9, 0), "crouched-moving")}
    assert bystanders(field(across(8.5, height=1.2)), EYE, TARGET, others)
    assert not bystanders(field(across(8.5, height=1.5)), EYE, TARGET, others)
