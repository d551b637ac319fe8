import pytest
from pytest import approx

from tabletop.errors import BadInput
from tabletop.files.lengths import length, number
from tabletop.files.opening import open_match
from tests.files.samples import changed, write

INCHES = {
    **dict.fromkeys(["2", "2 yds", "6'", "6’", "6 ft.", "6 Feet", "72 inches", '72"'], 72),
    **dict.fromkeys(["5'6\"", "5′ 6″", "5'6", "5'6''", "5 ft. 6 in.", "5'-6\"", "5,5 ft"], 66),
    **dict.fromkeys(["254cm", "2.54 m", "2,54m", "2540 mm"], 100),
    "0,500": 18,
}


@pytest.mark.parametrize(("typed", "inches"), INCHES.items())
def test_a_length_is_read_as_people_type_it(typed, inches):
    assert length(typed) == approx(inches / 36)


@pytest.mark.parametrize(
    ("read", "typed", "question"),
    [
        (length, "1,200", "1200 or 1.2"),
        (length, "1,000 ft", "1000 or 1"),
        (number, "2,500", "2500"),
    ],
)
def test_a_comma_that_may_mark_thousands_is_asked_about(read, typed, question):
    with pytest.raises(BadInput, match=f"mean {question}"):
        read(typed)


@pytest.mark.parametrize("typed", ["", "ft", "5 6", "5 m 6", "5'6 m", "3 cubits", "1.2.3", "-2"])
def test_what_is_no_length_is_refused(typed):
    with pytest.raises(BadInput):
        length(typed)


@pytest.mark.parametrize(("typed", "yards"), [('"6\'"', 2), ('"4\'6\\""', 1.5), ('"3 ft."', 1)])
def test_a_scenarios_height_may_have_a_unit(tmp_path, typed, yards):
    path = write(tmp_path / "s.toml", changed('"half"', typed))
    assert open_match(path).scenario.map.walls[0].height == approx(yards)
