import pytest

from tabletop.engine.dice import Dice
from tabletop.errors import BadInput

POOL, D10, TWO_D6 = Dice("Ada", "to hit", 4, tn=6), Dice("Ada", "x"), Dice("Ada", "x", 2, 6)


@pytest.mark.parametrize(
    ("dice", "text", "value", "faces"),
    [
        (POOL, "6 5 10 1", 2, (6, 5, 10, 1)),
        (POOL, " 0,0;7+1 ", 3, (10, 10, 7, 1)),
        (POOL, "4", 4, ()),
        (POOL, "0", 0, ()),
        (D10, "0", 10, (10,)),
        (TWO_D6, "3 4", 7, (3, 4)),
        (TWO_D6, "12", 12, ()),
        (Dice("Ada", "to hit", 1, tn=6), "1", 0, (1,)),
    ],
)
def test_real_dice_are_entered_as_faces_or_as_the_result(dice, text, value, faces):
    throw = dice.entered(text)
    assert (throw.value, throw.faces, throw.is_possible) == (value, faces, True)


@pytest.mark.parametrize(
    ("dice", "text", "why"),
    [
        (POOL, "", "Type all 4 faces"),
        (POOL, "6 6", "all 4 faces, or the number of successes"),
        (POOL, "5", "from 0 to 4"),
        (POOL, "six", "in figures"),
        (POOL, "-1", "in figures"),
        (POOL, "1 2 3 11", "cannot show 11"),
        (TWO_D6, "0 3", "cannot show 0"),
        (TWO_D6, "1", "from 2 to 12"),
    ],
)
def test_an_entry_that_the_dice_cannot_give_says_what_to_type(dice, text, why):
    with pytest.raises(BadInput, match=why):
        dice.entered(text)
