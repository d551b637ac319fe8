"""What a save may hold changes only by additions that old saves can do without."""

from dataclasses import field, make_dataclass
from typing import Annotated, Literal

import pytest
from annotated_types import Le

from tests import stored_schema
from tests.stored_schema import breaks, described, fields_of, keys_in

ADVICE = """
Users' saves hold these. Choose one:
- To add a field, give it a default that means what old saves meant.
- To reword a roll or a question, keep its key and give it a `wording`.
- For anything else, add a migration to the module `migrations`, and then run
  `python -m tests.stored_schema`. A limit that is only loosened needs no migration.
"""


@pytest.fixture(scope="module")
def snapshot():
    return stored_schema.snapshot()


def test_the_stored_schema_has_only_been_added_to(snapshot):
    if found := breaks(snapshot, stored_schema.schema()):
        pytest.fail("\n".join([*found, ADVICE]), pytrace=False)


def test_renaming_any_stored_field_is_a_break():
    smallest = {}
    for name, root in stored_schema.roots().items():
        records = []
        whole = described(name, root, lambda kind, met=records: met.append(kind) or fields_of(kind))
        for record in records:
            if record not in smallest or len(whole) < len(smallest[record][2]):
                smallest[record] = name, root, whole
    renamed = 0
    for record, (name, root, whole) in smallest.items():
        for old in fields_of(record):
            changed = {"renamed" if n == old else n: how for n, how in fields_of(record).items()}

            def fields(kind, record=record, changed=changed):
                return changed if kind == record else fields_of(kind)

            assert breaks(whole, described(name, root, fields)), f"{name}: {old}"
            renamed += 1
    assert renamed > 1000


@pytest.mark.parametrize(
    "path",
    [
        "fact ballad.declared.plan.chores",
        "fact ballad.fired.consequences{}.exposure.has_moved",
        "fact step.joined.figure.sheet.spells[].name",
        "answer<dice,value>.dice.key",
        "ballad scenario.orders[].react[]",
        "petal-throne scenario.rules.figure.hp_per_level",
        "fantasy-trip opening figure.stung_until",
        "autosave.game_file.path",
        "ballad key covering fire",
        "step key to hit {}",
        "table journal",
    ],
)
def test_the_snapshot_reaches_every_part_of_a_save(snapshot, path):
    assert path in snapshot


WHO, AMMO = ("who", str), ("ammo", Annotated[int, Le(9)], field(default=0))
MODE = "mode", Literal["a", "b"]


@pytest.mark.parametrize(
    ("fields", "is_a_break"),
    [
        ([WHO, MODE, AMMO], False),
        ([WHO, MODE, AMMO, ("new", int, field(default=0))], False),
        ([WHO, MODE, AMMO, ("new", make_dataclass("N", [WHO]) | None, field(default=None))], False),
        ([WHO, ("mode", Literal["a", "b", "c"]), AMMO], False),
        ([("who", str | None), MODE, AMMO], False),
        ([WHO, MODE, ("new", int), AMMO], True),
        ([WHO, MODE], True),
        ([("whom", str), MODE, AMMO], True),
        ([("who", int), MODE, AMMO], True),
        ([WHO, ("mode", Literal["a"]), AMMO], True),
        ([WHO, MODE, (*AMMO[:2], field(default=1))], True),
        ([WHO, MODE, AMMO[:2]], True),
        ([WHO, MODE, ("ammo", Annotated[int, Le(5)], field(default=0))], True),
    ],
)
def test_only_an_addition_with_a_default_passes(fields, is_a_break):
    old, new = make_dataclass("Old", [WHO, MODE, AMMO]), make_dataclass("New", fields)
    assert bool(breaks(described("fact", old), described("fact", new))) == is_a_break


def test_keys_are_found_in_the_source_and_wordings_are_not():
    source = """
def chance(referee, who, key):
    return Dice(who, f"{key} (6 or more)", wording="for luck")

def rule(referee):
    chance(referee, "Ada", "to dodge")
    Choice("Ada", "ducking", "Duck?", ())
"""
    assert keys_in([source]) == ["ducking", "to dodge", "{} (6 or more)"]
