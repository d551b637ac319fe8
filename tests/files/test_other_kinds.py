import io
import zipfile

import pytest

from tests.files.samples import complaint, picture, write


def zipped(*names):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "x")
    return out.getvalue()


KINDS = {
    "a GIF picture": b"GIF89a\1\0\1\0\0\0\0;",
    "a BMP picture": picture("BMP", 2, 2),
    "a PDF": b"%PDF-1.7\n",
    "a video": b"\x1aE\xdf\xa3\x9fB\x86\x81",
    "a zip archive": zipped("inn.dd2vtt"),
    "a MapTool file": zipped("assets/0a1b", "content.xml", "properties.xml"),
    "an Excel workbook": zipped("[Content_Types].xml", "xl/workbook.xml"),
    "a Tiled map": b'<?xml version="1.0"?>\n<map version="1.10" width="9" tilewidth="32"></map>',
    "a Tiled map,": b'{"type": "map", "tilewidth": 32, "layers": []}',
    "an SVG drawing": b'<?xml version="1.0"?>\n<svg width="9"></svg>',
    "Dungeondraft’s own file": b'{"header": {}, "world": {}}',
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_that_is_not_read_is_named_whatever_it_is_called(tmp_path, kind):
    scenario = write(tmp_path / "s.toml", '[map]\nfile = "inn.png"')
    for name in ("inn.png", "inn.uvtt", "inn"):
        assert f"it is {kind}" in complaint(write(tmp_path / name, KINDS[kind]))
    assert f"it is {kind}" in complaint(scenario)
