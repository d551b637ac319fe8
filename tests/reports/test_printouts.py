from itertools import groupby, pairwise

import numpy as np
import pypdfium2
import pytest
from PySide6.QtGui import QColor

from tabletop.drawing.frame import Frame
from tabletop.drawing.heatmap import band_colours, paint_heatmap
from tabletop.drawing.labels import canvas
from tabletop.errors import BadInput
from tabletop.planning.heatmap import CHANCES, Heatmap
from tabletop.reports.cards import print_cards
from tabletop.reports.order_sheets import print_order_sheets
from tabletop.reports.printing import page_layout, pdf
from tabletop.reports.scope import reader_for
from tabletop.reports.true_scale import page_label, print_map, tiling
from tabletop.session.match import Match
from tabletop.session.session import Session
from tests.reports.test_paper import pages
from tests.support import figure, scenario, wall

pytestmark = pytest.mark.usefixtures("qapp")


def printed(draw, match, folder, side=None, paper="a4", **options):
    with pdf(folder / "out.pdf", "Test", paper) as writer:
        draw(reader_for(Session(match), side), writer, **options)
    return folder / "out.pdf"


def crowd(count):
    return Match(
        scenario(*(figure(f"{'AB'[n % 2]}-{n}-x", (2 + n % 20, 2 + n // 20)) for n in range(count)))
    )


def walls_across(path, page):
    """The middle of each thick dark line that a line 30 mm down the page meets, in millimetres."""
    with pypdfium2.PdfDocument(path) as document:
        picture = document[page].render(scale=254 / 72, grayscale=True)
        row = bytes(picture.buffer)[300 * picture.stride :][: picture.width]
    runs = (list(xs) for dark, xs in groupby(range(len(row)), lambda x: row[x] < 90) if dark)
    return [(xs[0] + xs[-1]) / 20 for xs in runs if len(xs) > 8]


def test_cards_come_eight_to_a_page_with_room_for_wounds(tmp_path):
    first, second = pages(printed(print_cards, crowd(9), tmp_path))
    assert (first.count("Wounds"), second.count("Wounds")) == (8, 1)
    assert "Pistol: TN" in second


def test_order_sheets_keep_the_sides_apart_and_lose_no_figure(tmp_path):
    sheets = [
        page.replace(" ", "") for page in pages(printed(print_order_sheets, crowd(70), tmp_path))
    ]
    assert [("A-" in page, "B-" in page) for page in sheets] == [(1, 0), (1, 0), (0, 1), (0, 1)]
    assert all(f"-{n}-x" in "".join(sheets) for n in range(70))


@pytest.mark.parametrize(("paper", "millimetres"), [("a4", 25.4), ("letter", 25.4), ("a4", 15)])
def test_walls_five_yards_apart_are_printed_five_yards_apart(tmp_path, paper, millimetres):
    match = Match(scenario(size=(7, 8), walls=[wall((x, 0), (x, 8)) for x in (1, 6)]))
    out = printed(print_map, match, tmp_path, paper=paper, millimetres=millimetres)
    ((left, right),) = pairwise(walls_across(out, 0))
    assert right - left == pytest.approx(5 * millimetres, abs=0.2)


def test_neighbouring_pages_are_labelled_and_overlap_by_a_centimetre(tmp_path):
    match = Match(scenario(size=(12, 12), walls=[wall((7.05, 0), (7.05, 12))]))
    out = printed(print_map, match, tmp_path)
    labels = ["A1", "B1", "A2", "B2"]
    assert [page.replace(" ", "").split("2across")[0][-2:] for page in pages(out)] == labels
    (on_first,), (on_second,) = walls_across(out, 0), walls_across(out, 1)
    assert on_first - on_second == pytest.approx(210 - 2 * 14 - 10, abs=0.6)


def test_a_map_at_true_scale_is_the_same_by_night_as_by_day(tmp_path):
    def ink(light):
        out = printed(print_map, Match(scenario(map={"size": [6, 6], "light": light})), tmp_path)
        with pypdfium2.PdfDocument(out) as document:
            return bytes(document[0].render(grayscale=True).buffer)

    assert ink("dark") == ink("lit")


def test_columns_are_lettered_on_past_z():
    assert [page_label(column, 2) for column in (1, 25, 26)] == ["B3", "Z3", "AA3"]


def test_a_map_of_too_many_pages_is_refused():
    with pytest.raises(BadInput, match="the limit is 1,000"):
        tiling((5000, 5000), page_layout("a4"))


def test_the_key_to_a_shading_has_the_colours_that_it_prints_in():
    heatmap = Heatmap("", (6, 1), np.array([[1, 2, 3, 4, 5, 6]]), CHANCES)
    image, painter = canvas(66, 11, 1)
    image.fill(QColor("white"))
    paint_heatmap(painter, Frame(11, (0, 0), (66, 11), {}, 0), heatmap)
    painter.end()
    for band, key in enumerate(band_colours(heatmap)):
        printed = image.pixelColor(5 + 11 * band, 5)
        assert printed.getRgb() == pytest.approx(QColor(key).getRgb(), abs=4)
