import tomllib

from hypothesis import given
from hypothesis import strategies as st

from tabletop.files.toml.dumping import lines

WORDS = st.text(st.characters(codec="utf-8"), max_size=8) | st.just("\x1b\x7f\\\"'\r\n")
VALUES = st.recursive(
    WORDS | st.booleans() | st.integers(-99, 99) | st.floats(allow_nan=False),
    lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner),
    max_leaves=12,
)


@given(st.dictionaries(WORDS, VALUES, max_size=4))
def test_what_is_written_reads_back(table):
    assert tomllib.loads(lines(table)) == table


def test_tables_are_inline_and_only_a_long_list_is_wrapped():
    table = {"at": [1, 2.5], "weapon": {"base": "rifle", "loud": True}, "path": [[10, 20]] * 11}
    assert lines(table).splitlines() == [
        "at = [1, 2.5]",
        'weapon = { base = "rifle", loud = true }',
        "path = [",
        *["    [10, 20],"] * 11,
        "]",
    ]
