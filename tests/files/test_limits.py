import pytest

from tabletop.files.opening import open_match
from tests.files.samples import DUEL, changed, complaint, png, uvtt, write


def crowd(count):
    figures = (
        f'[[figure]]\nname = "F{n}"\nside = "Crew"\nat = [{1 + n % 25}, {1 + n // 25}]\n'
        for n in range(count)
    )
    return "[map]\nsize = [30, 30]\n" + "".join(figures)


def zigzag(points):
    return [[1 + n % 2, 1] for n in range(points)]


PAST = {
    "picture": (lambda: png(16_001, 16_000), "256 megapixels"),
    "embedded picture": (lambda: uvtt(picture=png(16_001, 16_000)), "256 megapixels"),
    "side": (lambda: changed("[30, 20]", "[30, 5000.5]"), "5,000 a side"),
    "imported side": (lambda: uvtt(size=(3001, 10)), "5,000 a side"),
    "segments": (lambda: DUEL + f"[[wall]]\npoints = {zigzag(1001)}\n" * 100, "100,000"),
    "imported segments": (lambda: uvtt(zigzag(100_002)), "100,000"),
    "figures": (lambda: crowd(501), "500"),
    "waypoints": (lambda: DUEL + f"path = {zigzag(1001)}", "1,000"),
    "pool": (lambda: changed("proficiency = 9", "proficiency = 101"), "100"),
    "MOB": (lambda: changed("adr = 8", "mob = 101"), "100"),
    "MOB from attributes": (lambda: changed("adr = 8", "str = 100\nagi = 100"), "MOB 100"),
}


@pytest.mark.parametrize("what", PAST)
def test_one_past_a_limit_is_refused_by_name(tmp_path, what):
    content, limit = PAST[what]
    assert f"the limit is {limit}" in complaint(write(tmp_path / "big", content()))


@pytest.mark.parametrize("name", ["big.toml", "big.dd2vtt", "big.tabletop"])
def test_a_file_past_256_mb_is_refused(tmp_path, name):
    with (tmp_path / name).open("wb") as file:
        file.truncate(256 * 2**20 + 1)
    assert "the limit is 256 MB" in complaint(tmp_path / name)


def test_the_limits_themselves_are_allowed(tmp_path):
    text = changed("proficiency = 9", "proficiency = 100\nmob = 100") + f"path = {zigzag(1000)}"
    path = write(tmp_path / "s.toml", changed("[30, 20]", "[5000, 5000]", text))
    assert len(open_match(path).scenario.orders[0].path) == 1000
    assert len(open_match(write(path, crowd(500))).scenario.figures) == 500
    assert open_match(write(path, png(16_000, 16_000))).scenario.picture
