from collections import Counter
from fractions import Fraction

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabletop.engine.dice import Dice, Modifier, Throw, stack, total, working


@given(st.integers(1, 12), st.integers(1, 12), st.none() | st.integers(1, 13))
def test_the_ways_of_a_roll_agree_with_icepool(count, sides, tn):
    die = icepool.d(sides)
    oracle = count @ (die if tn is None else die.map(lambda face: int(face >= tn)))
    ways = Dice("Ada", "a test", count, sides, tn).ways()
    assert {value: Fraction(number, sides**count) for value, number in ways.items()} == {
        value: oracle.probability(value) for value in oracle.outcomes()
    }


def test_a_die_at_the_target_number_succeeds():
    assert Dice("Ada", "to hit", 4, tn=6).value([5, 6, 10, 1]) == 2


def test_without_a_target_number_the_faces_are_added():
    assert Dice("Ada", "for damage", 3, sides=6).value([1, 6, 4]) == 11


@given(st.text(), st.integers(0, 20), st.integers(1, 20))
def test_a_larger_pool_from_the_same_seed_only_adds_faces(seed, count, more):
    small, large = (Dice("Ada", "to hit", n, tn=6).throw(seed) for n in (count, count + more))
    assert large.faces[:count] == small.faces
    assert large.value == sum(face >= 6 for face in large.faces)


def test_seeds_that_differ_by_a_digit_give_every_face_fairly():
    counts = Counter(Dice("Ada", "a test").throw(f"1|{n}").value for n in range(5000))
    assert sorted(counts) == list(range(1, 11))
    # Chi-squared with nine degrees of freedom passes 27.9 once in a thousand times.
    assert sum((seen - 500) ** 2 / 500 for seen in counts.values()) < 27.9


@pytest.mark.parametrize(
    ("throw", "words"),
    [
        (Throw(Dice("Ada", "to hit", 2, tn=6), 1, (3, 9)), "2d10 at TN 6: 3 9 → 1 success"),
        (Throw(Dice("Ada", "to hit", 2, tn=6), 2), "2d10 at TN 6: 2 successes"),
        (Throw(Dice("Ada", "to hit"), 7, (7,)), "d10: 7"),
    ],
)
def test_a_throw_shows_its_faces_when_they_add_something(throw, words):
    assert str(throw) == f"Ada rolls to hit, {words}"


def test_a_stack_keeps_its_base_and_drops_what_changes_nothing():
    pool = stack(Modifier(0, "skill"), Modifier(0, "stun"), Modifier(2, "aim"))
    assert (total(pool), working(pool)) == (2, "skill 0, aim +2")
