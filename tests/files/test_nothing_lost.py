"""No writer destroys what the user has not agreed to lose, and failures give their true cause."""

import shutil
from pathlib import Path

import pytest

import tabletop
from tabletop.cli import main
from tabletop.errors import BadInput, TabletopError
from tabletop.files.opening import open_match
from tabletop.files.rosters.library import Library
from tabletop.files.rosters.roster import write_roster
from tabletop.files.saves import store
from tabletop.files.scenarios.house_rules import save_in_scenario, write_house_rules
from tabletop.files.scenarios.writing import write_scenario
from tabletop.progress import Cancelled, watched_by
from tabletop.systems.registry import SYSTEMS
from tests.files.samples import DUEL, posix_only, write
from tests.support import CASES

BALLAD = SYSTEMS["ballad"]


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("n.md"), DUEL)
    write(Path("rules.md"), 'system = "ballad"\n')
    write(Path("ruled.toml"), 'house_rules = "rules.md"\n' + DUEL)
    store.save(match := open_match("n.md", 1), Path("g.tabletop"))
    shutil.copy("g.tabletop", "g.pdf")
    return match


def contents():
    return {path.name: path.is_file() and path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("report n.md n.md", "is an input"),
        ("report ruled.toml rules.md", "is an input"),
        ("play n.md --report n.md", "is an input"),
        ("report g.pdf g.pdf", "is an input"),
        ("report n.md g.pdf", "is a saved game"),
        ("play g.tabletop --save g.tabletop --report nope/r.md", "the folder is not there"),
        ("play g.tabletop --save nope/g.tabletop --report r.md", "the folder is not there"),
        ("play g.pdf --save g.pdf --report g.previous.pdf", "its own file"),
    ],
)
def test_a_command_that_would_lose_a_file_writes_nothing(capsys, command, cause):
    before = contents()
    with pytest.raises(SystemExit) as ending:
        main(command.split())
    assert ending.value.code == 2 and cause in capsys.readouterr().err
    assert contents() == before


def test_python_callers_are_refused_too():
    with pytest.raises(TabletopError, match="is an input"):
        tabletop.report(game := tabletop.load("n.md"), "n.md")
    with pytest.raises(TabletopError, match="the folder is not there"):
        tabletop.play(game, save="nope/g.tabletop")
    assert tabletop.play(game, phases=0)["phases"] == []


@pytest.mark.parametrize(
    "writer",
    [
        write_scenario,
        lambda scenario, path: write_roster(scenario.figures, path),
        lambda scenario, path: write_house_rules(path, BALLAD, scenario.rules),
        lambda scenario, path: save_in_scenario(Path("n.md"), BALLAD, scenario.rules, path),
    ],
)
def test_only_a_save_replaces_a_save(game, writer):
    before = contents()
    with pytest.raises(TabletopError):
        writer(game.scenario, Path("g.pdf"))
    assert contents() == before


def test_a_scenario_does_not_replace_its_own_house_rules():
    before, source = contents(), Path("ruled.toml")
    with pytest.raises(TabletopError, match="is an input"):
        write_scenario(open_match(source).scenario, Path("rules.md"), source)
    assert contents() == before


def test_text_that_may_have_been_misread_is_kept_when_it_is_rewritten():
    path = write(Path("ru.toml"), original := f"# Иван\n{DUEL}".encode("cp1251"))
    write_scenario(open_match(path).scenario, path, path)
    assert Path("ru (before UTF-8).toml").read_bytes() == original


def test_the_library_keeps_its_owners_comments(game):
    library = Library(Path(), BALLAD)
    write(library.path, '# Painted in May\n[[figure]]\nname = "Cy"\n')
    library.keep(game.scenario.figures)
    assert "# Painted in May" in library.path.read_text()
    assert [sheet.name for sheet in library.sheets()] == ["Cy", "Ada", "Bo"]


def test_a_scenario_with_portraits_is_copied_to_another_folder():
    original = open_match(CASES / "portraits.toml").scenario
    save_in_scenario(CASES / "portraits.toml", BALLAD, original.rules, Path("copy.toml"))
    assert open_match("copy.toml").scenario.figures == original.figures


def test_a_cancelled_load_is_not_called_damage(game):
    def cancel(doing, share):
        raise Cancelled

    game.play(1)
    store.save(game, path := Path("g.tabletop"))
    with pytest.raises(Cancelled), watched_by(cancel):
        store.load(path)
    assert store.is_whole(path)


@posix_only
def test_a_save_at_a_very_long_path_is_not_called_damaged(game):
    (folder := Path(*["f" * 130] * 4)).mkdir(parents=True)
    path = Path(shutil.copy("g.tabletop", folder))
    for attempt in (open_match, lambda p: store.save(game, p)):
        with pytest.raises(TabletopError, match="too long"):
            attempt(path)
    with pytest.raises(TabletopError, match="too long"):
        store.save(game, folder / "new.tabletop")


@posix_only
def test_a_loop_of_links_is_named(game):
    (loop := Path("loop.md")).symlink_to("loop.md")
    with pytest.raises(BadInput, match="in a circle"):
        open_match(loop)
    for writer in (write_scenario, lambda s, p: write_roster(s.figures, p)):
        with pytest.raises(TabletopError, match="in a circle"):
            writer(game.scenario, loop)
    with pytest.raises(TabletopError, match="in a circle"):
        store.save(game, loop)
    with pytest.raises(SystemExit, match="2"):
        main(["play", "n.md", "--save", "s.tabletop", "--report", "loop.md"])
