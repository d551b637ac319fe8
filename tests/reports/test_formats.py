import base64
import re
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

import tabletop
from tabletop.files.opening import open_match
from tests.reports.test_paper import report_of
from tests.support import Scripted, figure, shoot

pytestmark = pytest.mark.usefixtures("qapp")


def text_of(match, out, **options):
    tabletop.report(tabletop.Game(match), out, **options)
    return out.read_text(encoding="utf-8")


def test_html_is_one_file_with_its_maps_and_names_stay_text(tmp_path):
    game = Scripted(figure("<script>Ada", (5, 5), "Crew", adr=9), figure("Bo", (10, 5)))
    game.phase()
    game.phase()
    page = text_of(game, tmp_path / "game.HTML")
    assert "<script>" not in page
    assert "Bo and &lt;script&gt;Ada will hold." in page
    maps = [source.split("data:image/png;base64,")[1] for source in re.findall('src="(.*?)"', page)]
    assert [QImage.fromData(base64.b64decode(m)).isNull() for m in maps] == [False, False]
    assert list(tmp_path.iterdir()) == [tmp_path / "game.HTML"]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("A|*b*_c_", r"A\|\*b\*\_c\_"),
        ("![x](y) <b>", r"!\[x\](y) \<b\>"),
        ("1. Ada", r"1\. Ada"),
        ("- `Ada`", r"\- \`Ada\`"),
    ],
)
def test_markup_in_a_name_stays_text_in_markdown(tmp_path, name, written):
    game = Scripted(figure(name, (5, 5), "Crew", adr=9), figure("Bo", (10, 5)))
    game.phase(**{name: {"stance": "prone"}})
    assert f"| 1 | {written} | Crew | ADR 9 | {written} will drop prone. |" in text_of(
        game, tmp_path / "a.md"
    )


def test_the_whole_game_opens_with_a_summary_and_a_round_does_not(tmp_path):
    game = Scripted(figure("Ada", (5, 5), adr=9), figure("Bo", (10, 5)))
    game.phase(4, 1, Ada=shoot("Bo"))
    game.phase(Bo={"action": "surrender"})
    summary = text_of(game, tmp_path / "game.md").split("## Round 1")[0]
    assert "**Victory to Crew**" in summary
    assert "| Round 1 · Phase 1 | Ada hits Bo | left leg, level 2 |" in summary
    assert "2 phases in 1 round" in summary
    assert "| Ada | Crew | Still fighting | none |" in summary
    assert "| Bo | Wardens | Surrendered in round 1, phase 2 | left leg 2 |" in summary
    assert "Surrendered in round 1, phase 2" in report_of(game, tmp_path)[0]
    assert "Summary" not in text_of(game, tmp_path / "round.md", round=1)


def test_each_exchange_of_a_melee_has_its_own_heading(tmp_path):
    duel = open_match("duel", seed=4)
    duel.play(phases=1, auto=True)
    headings = re.findall(r"^#### (\w+ \w+)", text_of(duel, tmp_path / "duel.md"), re.MULTILINE)
    assert headings == ["First exchange", "Second exchange"]


def test_play_writes_a_web_page_in_a_process_of_its_own(tmp_path):
    out = tmp_path / "depot.html"
    command = ["-m", "tabletop", "play", "depot", "--phases", "1", "--report", str(out)]
    subprocess.run([sys.executable, *command], check=True, capture_output=True)
    assert "Round 1 · Phase 1" in out.read_text(encoding="utf-8")
