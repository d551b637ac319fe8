import json
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tabletop.files.opening import open_match
from tests.files.samples import DUEL, changed, complaint, foundry, png, uvtt, watabou, write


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
    "scene's side": (lambda: foundry(width=500_100), "5,000 a side"),
    "scene's walls": (lambda: foundry(*[{"c": [0, 0, 9, 9], "move": 20}] * 100_001), "100,000"),
    "dungeon's side": (lambda: watabou((0, 0, 3, 3), (3000, 0, 3, 3)), "5,000 a side"),
    "dungeon's rooms": (lambda: watabou(*[(0, 0, 1, 1)] * 25_001), "100,000"),
    "dungeon's crossings": (
        lambda: watabou(
            *(r for n in range(0, 2000, 2) for r in [(n, 0, 1, 2000), (0, n, 2000, 1)])
        ),
        "100,000",
    ),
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


UNDER_A_CAP = """
import json, resource, sys
from pathlib import Path
from tabletop.errors import BadInput
from tabletop.files.opening import open_match
from tabletop.files.rosters.roster import read_roster
import openpyxl

game = open_match("duel")
# Too little room to hold a file or a picture that is past its limit.
cap = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + 200 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
messages = {}
for path in Path(sys.argv[1]).iterdir():
    try:
        if path.suffix in (".csv", ".xlsx"):
            read_roster(path, game.system, game.scenario.rules)
        else:
            open_match(path)
    except BadInput as fault:
        messages[path.name] = str(fault)
print(json.dumps(messages))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
def test_every_limit_refuses_under_a_cap_on_memory(tmp_path):
    limits = {"crowd.csv": "500", "crowd.xlsx": "500", "packed.xlsx": "256 MB"}
    for name, (content, limit) in PAST.items():
        write(tmp_path / name, content())
        limits[name] = limit
    for name in ("big.toml", "big.dd2vtt", "big.tabletop", "big.csv", "big.xlsx"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(256 * 2**20 + 1)
        limits[name] = "256 MB"
    write(tmp_path / "crowd.csv", "name,side\n" + "Ada,Crew\n" * 3_000_000)
    book = openpyxl.Workbook()
    for name in ["name", *range(501)]:
        book.active.append([name])
    book.save(tmp_path / "crowd.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED, True, 1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(257):
            member.write(bytes(2**20))
    command = [sys.executable, "-c", UNDER_A_CAP, tmp_path]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    messages = json.loads(done.stdout)
    for name, limit in limits.items():
        assert f"the limit is {limit}" in messages[name]
