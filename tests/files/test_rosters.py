import csv
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings

from tabletop.errors import BadInput
from tabletop.files.rosters.roster import Roster, read_roster, write_roster
from tabletop.systems.ballad.rules.sheet import BalladSheet, CustomGun, stats
from tests.files.samples import write
from tests.files.strategies import BALLAD, RULES, squads

CLEAN = "name,side,x,y,adr,weapon\nZoë,Crew,4.5,10,8,carbine\nBo,Wardens,14,9,,\n"
SQUAD = (
    BalladSheet(name="Zoë", side="Crew", at=(4.5, 10), adr=8, weapon="carbine"),
    BalladSheet(name="Bo", side="Wardens", at=(14, 9)),
)


def roster(path):
    return read_roster(path, BALLAD, RULES[0])


@pytest.fixture
def typed(tmp_path):
    return lambda content: roster(write(tmp_path / "r.csv", content))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx"])
@settings(max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))
@given(squad=squads)
def test_export_then_import_gives_the_same_figures(tmp_path_factory, name, squad):
    write_roster(squad, path := tmp_path_factory.mktemp("roster") / name)
    assert roster(path) == Roster(squad, True, ())


def test_nested_values_are_written_as_a_person_would_type_them(tmp_path):
    perks, armour = ("sentinel", "free targeting"), {"torso": "mail", "head": 2}
    bo = replace(SQUAD[1], weapon=CustomGun("rifle", damage=9), perks=perks, armour=armour)
    write_roster([bo], path := tmp_path / "r.csv")
    (row,) = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    assert row["weapon"] == "base: rifle, damage: 9"
    assert (row["perks"], row["armour"]) == ("sentinel, free targeting", "torso: mail, head: 2")


def test_a_nested_value_may_have_a_decimal_comma(typed):
    (ada,) = typed("name;weapon;shield\nAda;Base = rifle, band = 12,5, tn = 5;Yes").sheets
    assert (ada.weapon, ada.shield) == (CustomGun("rifle", band=12.5, tn=5), True)


HABITS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal comma": CLEAN.replace("4.5", '"4,5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "title": "Friday, at Jo’s; bring dice\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "case and spaces": CLEAN.replace("name,side,x,y,adr", " Name , SIDE,X,Y,Adr"),
    "whole decimals": CLEAN.replace(",8,", ",8.0,"),
    "pasted": f"```csv\n{CLEAN}```\n",
    "total": CLEAN + "Total,,18.5,19,8,\n",
    "wide digits": CLEAN.replace("14", "\uff11\uff14"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_roster_as_people_have_it_gives_the_same_figures(typed, habit):
    assert typed(HABITS[habit]).sheets == SQUAD


@pytest.mark.parametrize("cell", ["1,200.5", "1.200,5", "1\u00a0200,5"])
def test_thousands_may_be_marked_beside_a_decimal(typed, cell):
    assert typed(f"name;x;y\nAda;{cell};1").sheets[0].at == (1200.5, 1)


def test_the_eight_attributes_give_the_derived_stats(typed):
    (ada,) = typed("Name,STR,AGI,END,HLT,WIL,WIT,INT,PER\nAda,5,6,3,4,2,8,7,1").sheets
    derived = stats(ada, RULES[0])
    assert (derived.adr, derived.mob, ada.intelligence) == ((6 + 8) // 2, (5 + 6 + 3) // 2, 7)


def test_names_alone_are_enough(typed):
    found = typed("name\nAda\n")
    assert found.sheets == (BalladSheet(name="Ada", side="Side 1", at=(0, 0)),)
    assert not found.placed
    assert "Side 1" in found.notes[0]


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("name,side,Remarks\nAda,Crew,Tall", "“Remarks”"),
        ("name,side,adr\nAda,Crew,4\nTotal,,4", "Row 3 is a total"),
        ("name,,side\nAda,9,Crew", "Column 2"),
        ("Our crew\nname,side\nAda,Crew", "Our crew"),
        ("name,side\nGuard,Crew\nguard,Crew", "guard 2"),
        ("name,side,x,y\nAda,Crew,1,1\nBo,Crew,,", "row 3"),
        ("name;side;x;y\nAda;Crew;1,250;1", "1.25"),
    ],
)
def test_nothing_is_left_out_or_assumed_in_silence(typed, text, noted):
    (note,) = typed(text).notes
    assert noted in note


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,profiency\nAda,9", "row 1: .*Did you mean “proficiency”"),
        ("name,str,Strength\nAda,1,2", "row 1: .*twice"),
        ("Title\n\nname,adr\nAda,eight", "row 4: adr: .*whole number"),
        ("name,adr\n,8", "row 2: .*“name”"),
        ("name,x,y\nAda,4,5,10", "row 2: “10” is under no heading"),
        ("name,x,y\nAda,4,", "row 2: .*both x and y"),
        ("name;ammo\nAda;1,000", "row 2: ammo: .*two ways"),
        ("name,weapon\nAda,\nBo,carbin", "row 3: .*Did you mean “carbine”"),
        ("name,weapon\nAda,damag: 9", "row 2: weapon: .*Did you mean “damage”"),
        ('name,side\n"Ada,Crew\nBo,Crew', "row 2: .*quotation marks"),
        ("Ada,Crew\nBo,Crew", "headed “name”"),
        ("name,side\n", "no figures"),
        (b"PK\x03\x04 cut off", "damaged"),
    ],
)
def test_a_fault_is_named_with_its_row(typed, text, message):
    with pytest.raises(BadInput, match=f"r.csv: .*{message}"):
        typed(text)


@pytest.mark.parametrize("name", ["=1+1", "+Ada", "-7", "@Ada", "'=Ada"])
def test_a_name_like_a_formula_stays_text(tmp_path, name):
    for path in (text := tmp_path / "r.csv", book := tmp_path / "r.xlsx"):
        write_roster([replace(SQUAD[1], name=name)], path)
        assert roster(path).sheets[0].name == name
    assert text.read_text(encoding="utf-8").splitlines()[1].startswith(f"'{name},")
    cell = openpyxl.load_workbook(book).active["A2"]
    assert (cell.value, cell.data_type) == (name, "s")


def test_the_roster_is_found_among_a_workbooks_sheets(tmp_path):
    rows = [["Title"], [], *(line.split(",") for line in CLEAN.splitlines())]
    found = roster(workbook(tmp_path / "r.xlsx", Cover=[["Read me"]], Figures=rows))
    assert found.sheets == SQUAD
    assert "“Cover”" in found.notes[0]


@pytest.mark.parametrize(("cell", "fault"), [("=4+4", "a formula"), ("#REF!", "the error")])
def test_a_cell_without_a_value_is_not_taken_for_empty(tmp_path, cell, fault):
    with pytest.raises(BadInput, match=f"row 2: cell B2 holds {fault}"):
        roster(workbook(tmp_path / "r.xlsx", Figures=[["name", "adr"], ["Ada", cell]]))


def test_500_figures_are_allowed(typed):
    assert len(typed("name\n" + "".join(f"F{n}\n" for n in range(500))).sheets) == 500
