import pytest

from tabletop.errors import BadInput
from tabletop.text import counted, in_order, listed, match, percent, pick, signed


@pytest.mark.parametrize(
    ("share", "shown"), [(0, "0%"), (0.001, "<1%"), (0.5, "50%"), (0.999, ">99%"), (1, "100%")]
)
def test_a_percentage_never_rounds_to_a_certainty(share, shown):
    assert percent(share) == shown


def test_numbers_and_lists_read_as_english():
    assert [counted(n, "door") for n in (0, 1, 1000)] == ["0 doors", "1 door", "1,000 doors"]
    assert [listed("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert [signed(2), signed(-2)] == ["+2", "−2"]


@pytest.mark.parametrize(
    ("typed", "known"),
    [
        (" Three  Quarters", "three-quarters"),
        ("three–quarters", "three-quarters"),
        ("Body_Armor", "body armour"),
        ("Zoe\u0308", "Zoë"),
        ("o'neil", "O’Neil"),
        ("Ada\u200b", "Ada"),
    ],
)
def test_names_match_as_people_type_them(typed, known):
    assert match(typed, ["other", known]) == known


def test_the_exact_name_comes_first_and_a_near_one_is_no_match():
    assert (match("ada", ["Ada", "ada"]), match("Adam", ["Ada"])) == ("ada", None)


@pytest.mark.parametrize(
    ("typed", "known", "mend"),
    [("Adda", ["Ada"], "Did you mean “Ada”"), ("Z", ["Ada", "Bo"], "Ada, Bo"), ("Z", [], "none")],
)
def test_an_unknown_name_comes_with_a_mend(typed, known, mend):
    with pytest.raises(BadInput, match=mend):
        pick(typed, known, "figure")


def test_a_name_written_from_right_to_left_is_fenced_off_from_its_sentence():
    name = "مريم علي"
    assert in_order(f"Ada aims at {name}: +2") == f"Ada aims at \u200e{name}\u200e: +2"
    assert in_order("李雷 aims at Łukasz: +2") == "李雷 aims at Łukasz: +2"
