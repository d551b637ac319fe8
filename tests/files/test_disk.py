import os

import pytest

from tabletop.errors import TabletopError
from tabletop.files.disk import replacing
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
