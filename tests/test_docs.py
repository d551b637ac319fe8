"""The manual's links and examples."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tabletop.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "NOTICES.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")([^)":]+)[)"]', page.read_text(encoding="utf-8")):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_planning_example_gives_the_risks_that_the_page_states(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("closing-in.toml").write_text(blocks("planning.md", "toml")[0], encoding="utf-8")
    command = blocks("planning.md", "sh")[0].splitlines()[0]
    with pytest.raises(SystemExit):
        main([*shlex.split(command)[1:], "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert (answer["shortest_risk"], answer["risk"]) == (64 / 128, 8 / 128)


def test_the_python_example_plays_the_scenario_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toll-gate.toml").write_text(blocks("scenarios.md", "toml")[0], encoding="utf-8")
    exec(blocks("command-line.md", "python")[0], {})
    assert Path("toll-gate.tabletop").stat().st_size
