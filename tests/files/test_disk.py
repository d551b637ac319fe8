import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabletop.errors import TabletopError
from tabletop.files.disk import decode, replacing
from tests.files.samples import write


def test_the_old_file_stays_until_the_new_one_is_whole(tmp_path):
    path = write(tmp_path / "report", "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as new:
        new.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name == "nt", reason="links and modes differ on Windows")
def test_a_link_and_a_files_mode_are_kept(tmp_path):
    path, link = write(tmp_path / "report", "old"), tmp_path / "link"
    path.chmod(0o640)
    link.symlink_to(path)
    with replacing(link) as new:
        new.write_text("new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o640,
    )


@pytest.mark.parametrize("name", [".", "absent/report"])
def test_a_place_that_cannot_take_a_file_is_explained(tmp_path, name):
    with pytest.raises(TabletopError, match="Choose another"), replacing(tmp_path / name) as new:
        new.write_text("new")


UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
WESTERN = ["Zoë", "Çà", "Ægir", "ÉÈÀ", "O’Neil", "½ €5"]
OTHERS = ["🗡️ Bo", "عبد الله", "李雷", "A李b", "Иван", "a\u200bb"]
LAYOUTS = ["name\n{}\n", "name\n{}", 'title = "{}"', "# ********\n# {}\n", "{};;\nname;side\n"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_a_short_file_with_one_foreign_name_is_read_as_it_was_written(encoding):
    names = WESTERN if encoding == "cp1252" else WESTERN + OTHERS
    texts = [layout.format(name) for layout in LAYOUTS for name in names]
    assert [decode(text.replace("\n", "\r\n").encode(encoding)) for text in texts] == texts
    assert [decode(text.encode(encoding)) for text in texts] == texts


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r")))
def test_whatever_we_write_is_read_back(name):
    assert decode(f'title = "{name}"\n'.encode()) == f'title = "{name}"\n'
