import json
import re

import pypdfium2
import pytest

import tabletop
from tabletop.cli import main
from tabletop.reports.content import compose
from tabletop.reports.layout import lay_out
from tabletop.reports.scope import chosen, reader_for
from tabletop.session.session import Session
from tests.support import EXAMPLES, Scripted, figure, run, shoot, walk

pytestmark = pytest.mark.usefixtures("qapp")


def pages(path):
    with pypdfium2.PdfDocument(path) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def report_of(match, folder, **options):
    tabletop.report(tabletop.Game(match), folder / "report.pdf", **options)
    return pages(folder / "report.pdf")


def test_a_phase_is_one_page_with_its_orders_dice_and_aftermath(tmp_path):
    game = Scripted(figure("Ada", (5, 5), adr=9), figure("Bo", (10, 5)))
    game.phase(4, 1, Ada=shoot("Bo"))
    (page,) = report_of(game, tmp_path)
    assert "Round 1 · Phase 1" in page
    assert page.index("1 Ada Crew ADR 9") < page.index("Ada hits Bo") < page.index("Bo will hold.")
    assert "7d10 at TN 6" in page
    assert "Bo takes a level 2 wound to the left leg" in page
    assert "pistol 7/8" in page
    assert page.endswith("Page 1 of 1")


def test_a_phase_in_which_four_a_side_all_fire_fits_a_letter_page(tmp_path):
    names = "ABCDEFGH"
    game = Scripted(
        *(figure(n, (5 + 9 * (i % 2), 3 + i // 2 * 4), tou=5) for i, n in enumerate(names))
    )
    game.phase(*[4, 1] * 4, *[0] * 4, **{n: shoot(names[i ^ 1]) for i, n in enumerate(names)})
    assert len(report_of(game, tmp_path, paper="letter")) == 1
    with pypdfium2.PdfDocument(tmp_path / "report.pdf") as document:
        assert document[0].get_size() == (612, 792)
        assert any(isinstance(part, pypdfium2.PdfImage) for part in document[0].get_objects())


def test_a_long_table_repeats_its_header_and_loses_no_row(tmp_path):
    crowd = [figure(f"{'AB'[n % 2]}-{n}-x", (2 + n % 20, 2 + n // 20)) for n in range(90)]
    game = Scripted(*crowd)
    game.phase(**{sheet["name"]: {"stance": "prone"} for sheet in crowd})
    # On a page that is all table, the reader guesses wrongly where the spaces are.
    printed = [page.replace(" ", "") for page in report_of(game, tmp_path)]
    assert all("TurnFigureSideRankOrder" in page for page in printed[:2])
    assert all(f"{sheet['name']}willdropprone." in "".join(printed) for sheet in crowd)


def test_markup_and_other_scripts_in_names_stay_text(tmp_path):
    game = Scripted(figure("<i>Ada</i> & co", (5, 5), "Crew"), figure("Ярослав", (9, 5), "Ωmega"))
    game.phase(Ярослав={"stance": "prone"})
    (page,) = report_of(game, tmp_path)
    assert "<i>Ada</i> & co will hold." in page
    assert "Ярослав Ωmega" in page


def test_one_round_can_be_reported_and_a_round_not_played_is_refused(tmp_path):
    game = Scripted(figure("Ada", (5, 5)), figure("Bo", (10, 5)))
    for _ in range(4):
        game.phase()
    assert [page[:17] for page in report_of(game, tmp_path, round=2)] == ["Round 2 · Phase 1"]
    with pytest.raises(tabletop.TabletopError, match="no round 3"):
        report_of(game, tmp_path, round=3)
    assert len(pages(tmp_path / "report.pdf")) == 1


def test_the_command_plays_a_scenario_and_reports_it(tmp_path, capsys):
    out = tmp_path / "dash.pdf"
    with pytest.raises(SystemExit) as exit:
        main(["report", str(EXAMPLES / "dash.toml"), str(out), "--seed", "1", "--json"])
    assert (exit.value.code, json.loads(capsys.readouterr().out)) == (0, {"report": str(out)})
    assert "Bo pauses for Ada’s shot" in pages(out)[0]


@pytest.mark.parametrize(("name", "cause"), [("out.docx", ".pdf"), ("no/out.pdf", "written")])
def test_a_report_that_cannot_be_written_says_why(tmp_path, capsys, name, cause):
    with pytest.raises(SystemExit) as exit:
        main(["report", "depot", str(tmp_path / name)])
    assert exit.value.code == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_every_page_of_a_long_report_says_which_part_it_is_about(tmp_path):
    crowd = (figure(f"{'AB'[n % 2]}{n}", (2 + n, 20)) for n in range(20))
    game = Scripted(figure("Ada", (5, 5), adr=9), figure("Bo", (10, 5)), *crowd)
    for _ in range(2):
        game.phase(0, Ada=shoot("Bo"))
    printed = (page.replace(" ", "") for page in report_of(game, tmp_path))
    footers = [re.search(r"(Summary|Phase\d)·TestPage", page)[1] for page in printed]
    assert footers == ["Summary", "Phase1", "Phase2"]


@pytest.mark.parametrize("room", range(740, 820, 16))
def test_a_phase_that_fits_a_page_is_never_split_at_the_foot_of_one(room):
    game = Scripted(figure("Ada", (5, 5), adr=9), figure("Bo", (10, 5)))
    game.phase(Ada=walk((7, 5)))
    game.phase(0, Ada=shoot("Bo"))
    reader = reader_for(Session(game), None)
    document, _ = lay_out(reader, compose(reader, chosen(reader), whole_game=True), 680, room)
    blocks = (document.find(words).block() for words in ("Round 1 · Phase 1", "Ada walks"))
    first, last = (document.documentLayout().blockBoundingRect(each) for each in blocks)
    assert first.bottom() // room == last.bottom() // room


def test_quiet_phases_share_a_page_and_their_holds_are_one_line(tmp_path):
    game = Scripted(figure("Ada", (5, 5), adr=9), figure("Bo", (10, 5)))
    for _ in range(5):
        game.phase()
    game.phase(Ada=walk((7, 5)))
    (page,) = report_of(game, tmp_path)
    assert "Round 1 · Phase 1 to Round 2 · Phase 2 Bo and Ada will hold." in page
    assert "Round 2 · Phase 3 Ada walks 2.0 yd. Bo will hold." in page


def test_every_map_has_one_scale_and_shows_everyone_still_fighting(monkeypatch, tmp_path):
    figures = figure("Ada", (5, 5), adr=9), figure("Bo", (10, 5)), figure("Cy", (30, 30))
    game, frames = Scripted(*figures), []
    game.phase(0, Ada=shoot("Bo"))
    game.phase(Cy=run((30, 36)))
    # The scale bar is painted once on each map, with that map's frame.
    monkeypatch.setattr("tabletop.reports.maps.paint_scale", lambda _, frame: frames.append(frame))
    report_of(game, tmp_path)
    assert (len(frames), len({frame.scale for frame in frames})) == (3, 1)
    for frame, cy in zip(frames, [(30, 30), (30, 36), (30, 36)], strict=True):
        assert all(frame.rect.contains(frame.to(at)) for at in [(5, 5), (10, 5), cy])
