"""Rosters as they come from other programs and other countries."""

import json

import openpyxl
import pytest

from tabletop.cli import main
from tabletop.errors import BadInput
from tabletop.files.opening import open_match
from tabletop.files.rosters.roster import read_roster, roster_alone, write_roster
from tabletop.files.scenarios.examples import examples
from tabletop.files.scenarios.rulebooks import rulebook
from tabletop.systems.registry import SYSTEMS
from tests.files.samples import write
from tests.support import CASES

CLEAN = "name,side,mob\nAda,Red,5\nBo,Red,6\nCy,Blue,7\n"


def read(path):
    return read_roster(path, SYSTEMS["ballad"], rulebook(SYSTEMS["ballad"]))


@pytest.fixture
def clean(tmp_path):
    return read(write(tmp_path / "clean.csv", CLEAN))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("Bo,Red", "Bo,red."),
        CLEAN.replace("name,side,mob", "Character,Team,Mobility"),
        "| **Name** | Side | MOB |\n|:--|---|--:|\n|Ada|Red|5|\n|Bo|Red|6|\n|Cy|Blue|7|\n",
    ],
)
def test_other_headings_and_markdown_read_as_the_clean_file(tmp_path, clean, text):
    assert read(write(tmp_path / "r.csv", text)) == clean


def test_a_keys_own_column_wins_over_another_heading_for_it(tmp_path):
    roster = read(write(tmp_path / "r.csv", "name,team,side\nAda,Alpha,Red\n"))
    assert roster.sheets[0].side == "Red" and "“team”" in roster.notes[0]


def test_a_side_merged_over_rows_is_each_rows_side(tmp_path, clean):
    book = openpyxl.Workbook()
    for line in CLEAN.split():
        book.active.append(line.split(","))
    book.active.merge_cells("B2:B3")
    book.save(path := tmp_path / "r.xlsx")
    assert read(path) == clean
    exported = read(write(tmp_path / "r.csv", CLEAN.replace("Bo,Red", "Bo,")))
    assert exported.sheets == clean.sheets and "the row above" in exported.notes[0]


def test_text_that_is_not_unicode_gets_a_note_or_a_refusal(tmp_path):
    (note,) = read(CASES / "roster-cp1251.csv").notes
    assert "Windows-1252" in note and "UTF-8" in note
    japanese = (CASES / "roster-shift_jis.csv").read_bytes()
    for padding in (b"", b"\n"):  # An even number of bytes could pass for UTF-16.
        with pytest.raises(BadInput, match=r"Unicode.*UTF-8"):
            read(write(tmp_path / "r.csv", japanese + padding))


def test_check_takes_a_roster(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["check", str(CASES / "roster-markdown.csv"), "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert [(f["name"], f["side"], f["status"]) for f in answer["figures"]] == [
        ("Ada", "Red", "up")
    ]
    assert answer["warnings"] == []


@pytest.mark.parametrize("example", {each.system: each.path for each in examples()}.values())
def test_a_roster_alone_is_read_by_the_system_that_wrote_it(tmp_path, example):
    scenario = open_match(example).scenario
    write_roster(scenario.figures, path := tmp_path / "r.txt")
    assert roster_alone(path).figures == scenario.figures
