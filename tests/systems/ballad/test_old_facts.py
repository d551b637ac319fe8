"""Format 1 kept some names in sentences. The migration gives each a field of its own."""

import pytest

from tabletop.files.saves.format_1.ballad import complete_ballad_facts


def migrated(name, **fields):
    opening = [{"name": "Ada"}, {"name": "Bo"}]
    complete_ballad_facts(opening, [{"fact": f"ballad.{name}", "with": fields}])
    return fields


@pytest.mark.parametrize(
    ("old", "obstacle", "blocker"),
    [("Bo", None, "Bo"), ("the door", "the door", None), (None, None, None)],
)
def test_a_figure_in_the_way_is_told_from_a_wall(old, obstacle, blocker):
    landed = migrated("landed", who="Ada", obstacle=old)
    assert (landed["obstacle"], landed.get("blocker")) == (obstacle, blocker)


@pytest.mark.parametrize(
    ("reason", "about", "expected"),
    [
        ("Bo is let pass.", "Bo", ("Bo", "is let pass.")),
        ("Bo is not adjacent to Ada.", None, ("Bo", "is not adjacent to Ada.")),
        ("Ada is engaged.", "Bo", (None, "Ada is engaged.")),
    ],
)
def test_the_target_is_taken_out_of_the_reason_for_a_held_action(reason, about, expected):
    held = migrated("held-action", who="Ada", reason=reason, about=about)
    assert (held["about"], held["reason"]) == expected
