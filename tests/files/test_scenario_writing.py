import base64
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings

from tabletop.board import editing
from tabletop.errors import BadInput
from tabletop.files.opening import open_match
from tabletop.files.saves import store
from tabletop.files.scenarios.examples import examples
from tabletop.files.scenarios.reading import blank_scenario
from tabletop.files.scenarios.writing import write_scenario
from tabletop.files.toml.parsing import parse_toml
from tabletop.geometry.walls import Wall
from tests.files.samples import DUEL, changed, complaint, png, uvtt, write
from tests.files.strategies import PORTRAITS, RULES, scenarios
from tests.sampling import sample

BY_HAND = """\
# Friday's game
Title = 'Low wall'   # working title

[Map]
size = [30.0, 20]

# The garden wall
[[wall]]
points = [
  [14, 4],  # north end
  [14, 16],
]
height = 1.2

# Our heroine
[[figure]]
Name = "Ada"
side = "Crew"
at = [4, 10]
STR = 5      # she lifts
armor = 2
weapon = { Base = "carbine", damage = 9 }

[[order]]
figure = "ada"   # first
action = "Shoot"
target = "bo"

# The villain
[[figure]]
name = "Bo"
side = "Wardens"
at = [20, 10]
stance = "standing"

[figure.armour]
head = 1  # a cap
"""


def opened(path):
    return replace(open_match(path).scenario, warnings=())


def with_piece(scenario, kind, number, **changes):
    return editing.changed(scenario, [(kind, number)], lambda _, piece: replace(piece, **changes))


def resaved(tmp_path, edit, text=BY_HAND):
    path = write(tmp_path / "s.toml", text)
    scenario = edit(opened(path))
    write_scenario(scenario, path, path)
    assert opened(path) == scenario
    return path.read_text(encoding="utf-8")


@settings(max_examples=sample(8, 15), deadline=None, suppress_health_check=list(HealthCheck))
@given(scenarios(), scenarios())
def test_a_scenario_reads_back_equal_whether_new_or_written_over_another(
    tmp_path_factory, first, second
):
    path = tmp_path_factory.mktemp("written") / "s.toml"
    write_scenario(first, path)
    assert opened(path) == first
    write(path, "# mine\n" + path.read_text(encoding="utf-8"))
    write_scenario(second, path, path)
    assert opened(path) == second
    assert path.read_text(encoding="utf-8").startswith("# mine\n")


def test_a_blank_scenario_is_written_in_a_few_lines(tmp_path):
    write_scenario(blank_scenario(), path := tmp_path / "s.toml")
    assert path.read_text() == 'format = 1\ntitle = "Untitled"\n\n[map]\nsize = [40, 25]\n'


def test_a_new_file_has_named_heights_whole_numbers_and_no_defaults(tmp_path):
    write_scenario(opened(write(tmp_path / "duel.toml", DUEL)), path := tmp_path / "s.toml")
    assert sorted(path.read_text().split("\n")) == sorted(changed("phase = 1\n", "").split("\n"))


@pytest.mark.parametrize(
    "text", [BY_HAND, *(e.path.read_text("utf-8") for e in examples())], ids=len
)
def test_saving_without_a_change_changes_nothing(tmp_path, text):
    assert resaved(tmp_path, lambda scenario: scenario, text) == text


@pytest.mark.parametrize(
    ("kind", "number", "changes", "old", "new"),
    [
        ("figure", 0, {"strength": 6}, "STR = 5", "STR = 6"),
        ("figure", 0, {"armour": 3}, "armor = 2", "armor = 3"),
        ("figure", 0, {"armour": None}, "armor = 2\n", ""),
        ("figure", 0, {"adr": 8}, "damage = 9 }\n", "damage = 9 }\nadr = 8\n"),
        ("figure", 1, {"at": (21.5, 10.0)}, "[20, 10]", "[21.5, 10]"),
        ("figure", 1, {"armour": {"head": 4}}, "head = 1", "head = 4"),
        ("wall", 0, {"height": 0.6}, "height = 1.2", 'height = "low"'),
    ],
)
def test_only_the_key_that_changed_is_touched(tmp_path, kind, number, changes, old, new):
    text = resaved(tmp_path, lambda scenario: with_piece(scenario, kind, number, **changes))
    assert text == changed(old, new, BY_HAND)


def test_a_comment_outlives_the_value_it_was_on(tmp_path):
    def edit(scenario):
        scenario = with_piece(scenario, "wall", 0, points=((1.0, 1.0), (2.0, 1.0)))
        return with_piece(scenario, "figure", 0, strength=None)

    text = resaved(tmp_path, edit)
    assert text.index("# north end") < text.index("# Our heroine") < text.index("# she lifts")


def test_comments_follow_figures_that_are_changed_and_put_in_another_order(tmp_path):
    def edit(scenario):
        return replace(scenario, figures=tuple(replace(f, adr=9) for f in scenario.figures[::-1]))

    text = resaved(tmp_path, edit)
    assert '# The villain\n[[figure]]\nname = "Bo"' in text
    assert '# Our heroine\n[[figure]]\nName = "Ada"' in text


def test_deleting_a_figure_leaves_the_next_one_as_it_was(tmp_path):
    text = resaved(tmp_path, lambda s: replace(s, figures=s.figures[1:], orders=()))
    assert text.endswith(BY_HAND[BY_HAND.index("# The villain") :])
    assert "Ada" not in text


def test_changed_rules_are_added_and_move_nothing_else(tmp_path):
    assert resaved(tmp_path, lambda s: replace(s, rules=RULES[1])).startswith(BY_HAND)


def test_tables_written_inline_can_be_changed(tmp_path):
    text = 'map.size = [9, 9] # small\nfigure = [{ name = "A", side = "B", at = [1, 1] }]\n'
    text = resaved(tmp_path, lambda s: editing.rescaled(s, 2), text)
    assert text.startswith("map.size = [18, 18] # small\n")


def test_a_file_from_notepad_keeps_its_line_endings(tmp_path):
    resaved(tmp_path, lambda scenario: scenario, BY_HAND.replace("\n", "\r\n").encode("utf-16"))
    assert (tmp_path / "s.toml").read_bytes() == BY_HAND.replace("\n", "\r\n").encode()


def test_an_original_that_was_broken_meanwhile_gives_its_comments(tmp_path):
    scenario = opened(path := write(tmp_path / "s.toml", BY_HAND))
    write_scenario(scenario, write(path, BY_HAND + "oops"), path)
    assert opened(path) == scenario
    assert "# Our heroine" in path.read_text(encoding="utf-8")


def test_a_scenario_that_would_not_load_leaves_the_folder_as_it_was(tmp_path):
    path = write(tmp_path / "s.toml", DUEL)
    broken = with_piece(opened(path), "figure", 0, weapon="wand", portrait=PORTRAITS[0])
    with pytest.raises(BadInput, match=r"nothing was saved.*wand"):
        write_scenario(broken, path, path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], DUEL)


@pytest.fixture
def tavern(tmp_path):
    (tmp_path / "maps").mkdir()
    data = uvtt([(1, 1), (5, 1)], [(1, 4), (5, 4)], picture=png(70, 70))
    return write(tmp_path / "maps" / "tavern.dd2vtt", data)


def written(scenario, path, original=None):
    write_scenario(scenario, path, original)
    assert replace(opened(path), map_file="") == replace(scenario, map_file="")
    return parse_toml(path.read_bytes())


def test_a_map_is_named_by_a_relative_path_and_only_added_walls_are_written(tmp_path, tavern):
    scenario = opened(tavern)
    assert scenario.map_file == str(tavern.resolve())
    walls = (*scenario.map.walls, Wall(((1.0, 9.0), (2.0, 9.0))))
    document = written(editing.with_pieces(scenario, "wall", walls), tmp_path / "s.toml")
    assert document["map"] == {"file": "maps/tavern.dd2vtt"}
    assert document["wall"] == [{"points": [[1, 9], [2, 9]]}]


@pytest.mark.parametrize(
    ("change", "left"), [(lambda _, wall: replace(wall, height=1.2), 2), (lambda *_: None, 1)]
)
def test_changing_an_imported_wall_writes_them_all(tmp_path, tavern, change, left):
    document = written(editing.changed(opened(tavern), [("wall", 0)], change), tmp_path / "s.toml")
    assert document["map"] == {"file": "maps/tavern.dd2vtt", "walls": False}
    assert len(document["wall"]) == left


@pytest.mark.parametrize("factor", [2, 0.7, 1 / 3])
def test_a_map_keeps_a_new_scale(tmp_path, tavern, factor):
    for source in (tavern, write(tmp_path / "bare.png", png(900, 600))):
        document = written(editing.rescaled(opened(source), factor), tmp_path / "s.toml")
        assert document["map"]["square"] == pytest.approx(5 / 3 * factor)


def test_a_picture_whose_file_is_gone_is_written_beside_and_over_nothing(tmp_path, tavern):
    scenario, other = opened(tavern), write(tmp_path / "s-map.png", b"someone else's")
    tavern.unlink()
    document = written(scenario, tmp_path / "s.toml")
    assert (tmp_path / document["map"]["file"]).read_bytes() == png(70, 70)
    assert other.read_bytes() == b"someone else's"


def test_a_scenario_is_never_written_over_its_map(tavern):
    with pytest.raises(BadInput, match="the map itself"):
        write_scenario(opened(tavern), tavern)


@pytest.fixture
def dressed(tmp_path, tavern):
    write(tmp_path / "ada.png", png(4, 4))
    write(tmp_path / "ours.toml", "[options]\nfixed_phases = true\n")
    text = (
        'house_rules = "ours.toml"\n[map]\nfile = "maps/tavern.dd2vtt"\ngrid_origin = [0.5, 1]\n'
        '[[side]]\nname = "crew"\ncolor = "#AA3300"\n'
        '[[figure]]\nname = "Ada"\nside = "Crew"\nat = [4, 10]\nportrait = "ada.png"\n'
    )
    return write(tmp_path / "s.toml", text)


def test_grid_origin_colours_and_portraits_are_read(dressed):
    scenario = opened(dressed)
    assert (scenario.map.grid_origin, scenario.colours) == ((0.5, 1), {"Crew": "#aa3300"})
    assert base64.b64decode(scenario.figures[0].portrait) == png(4, 4)


def test_a_copy_in_another_folder_still_finds_every_file(tmp_path, dressed):
    document = written(opened(dressed), tmp_path / "maps" / "copy.toml", dressed)
    assert (document["house_rules"], document["map"]["file"]) == ("../ours.toml", "tavern.dd2vtt")
    assert document["figure"][0]["portrait"] == "../ada.png"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("ada.png", png(4, 4) + bytes(2 * 2**20), "the limit is 2 MB"),
        ("ada.png", b"words", "not a PNG, JPEG or WebP"),
        ("s.toml", DUEL + '[[side]]\nname = "Crew"\ncolour = "red"', "#rrggbb"),
        ("s.toml", DUEL + '[[side]]\nname = "Crew"\n' * 2, "already has a [[side]]"),
    ],
    ids=["big", "no picture", "colour", "side twice"],
)
def test_a_bad_portrait_or_side_is_refused(tmp_path, dressed, name, content, message):
    write(tmp_path / name, content)
    assert message in complaint(dressed)


def test_a_saved_game_needs_none_of_those_files(tmp_path, dressed, tavern):
    game = open_match(dressed)
    store.save(game, path := tmp_path / "g.tabletop")
    for file in (dressed, tavern, tmp_path / "ada.png", tmp_path / "ours.toml"):
        file.unlink()
    assert open_match(path).scenario == replace(game.scenario, map_file="")
    with closing(sqlite3.connect(path)) as database:
        assert "tavern" not in database.execute("SELECT scenario FROM game").fetchone()[0]
