import json

import pytest

import tabletop
from tabletop.cli import main
from tests.files.samples import DUEL, write
from tests.support import EXAMPLES


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "duel.toml", DUEL)


def test_the_names_that_are_kept_for_good():
    assert {"load", "measure", "odds", "play", "report", "TabletopError"} <= set(tabletop.__all__)


@pytest.mark.parametrize(
    ("function", "command", "names"),
    [
        (tabletop.measure, ["sight"], ["Ada", "Bo"]),
        (tabletop.odds, ["odds"], ["Ada", "Bo"]),
        (tabletop.play, ["play", "--seed", "1"], []),
    ],
)
def test_answers_are_those_of_the_command_line(path, capsys, function, command, names):
    with pytest.raises(SystemExit):
        main([*command, str(path), *names, "--json"])
    assert function(tabletop.load(path, seed=1), *names) == json.loads(capsys.readouterr().out)


def test_asking_changes_nothing(path):
    asked, unasked = tabletop.load(path, seed=1), tabletop.load(str(path), seed=1)
    tabletop.measure(asked, "Ada", "Bo")
    tabletop.odds(asked, "Ada", "Bo")
    assert tabletop.play(asked) == tabletop.play(unasked)


def test_play_goes_on_from_where_it_stopped_and_can_save(tmp_path):
    game = tabletop.load(EXAMPLES / "low-wall.toml", seed=1)
    tabletop.play(game, phases=1, auto=True)
    answer = tabletop.play(game, phases=1, auto=True, save=tmp_path / "game.tabletop")
    assert [phase["phase"] for phase in answer["phases"]] == [1, 2]
    assert tabletop.play(tabletop.load(tmp_path / "game.tabletop"), phases=0) == answer


def test_a_save_over_the_scenario_is_refused_before_anything_is_played(path):
    game = tabletop.load(path)
    with pytest.raises(tabletop.TabletopError, match="not a saved game"):
        tabletop.play(game, save=path)
    assert (tabletop.play(game, phases=0)["phases"], path.read_text()) == ([], DUEL)


def test_bad_input_raises_one_kind_of_error(path):
    with pytest.raises(tabletop.TabletopError, match="no such file"):
        tabletop.load(path.with_name("gone.toml"))
    with pytest.raises(tabletop.TabletopError, match="Did you mean “Ada”"):
        tabletop.odds(tabletop.load(path), "Adda", "Bo")
    with pytest.raises(tabletop.TabletopError, match="at least 0"):
        tabletop.play(tabletop.load(path), phases=-1)
