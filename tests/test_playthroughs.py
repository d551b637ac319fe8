from difflib import unified_diff

import pytest

from tests.playthroughs import FOLDER, PHASES, transcript


@pytest.mark.parametrize("name", PHASES)
def test_a_seeded_game_plays_as_it_was_recorded(name):
    recorded = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    played = transcript(name).splitlines()
    if diff := "\n".join(unified_diff(recorded, played, "recorded", "played", lineterm="")):
        advice = "If the change is meant, run `python -m tests.playthroughs`."
        pytest.fail(f"{diff}\n\n{advice}", pytrace=False)
