import os
import tempfile
from pathlib import Path

import pytest

from tabletop.files.locks import InUse, Lock, is_in_use

fcntl = pytest.importorskip("fcntl")


def take(file):
    """As version 0.1.0 locks a file's marker."""
    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_an_older_version_notices_our_lock(tmp_path):
    lock = Lock(tmp_path / "game")
    with (tmp_path / ".game.lock").open() as marker, pytest.raises(BlockingIOError):
        take(marker)
    lock.release()
    assert list(tmp_path.iterdir()) == []


def test_we_notice_an_older_versions_lock_and_leave_it_standing(tmp_path):
    with (tmp_path / ".game.lock").open("w") as marker:
        take(marker)
        assert is_in_use(tmp_path / "game") and is_in_use(tmp_path / "game")
    assert not is_in_use(tmp_path / "game")


def test_a_marker_that_we_may_only_read_is_heeded():
    with tempfile.TemporaryDirectory() as folder, Path(folder, ".game.lock").open("w") as marker:
        Path(folder).chmod(0o755)
        Path(marker.name).chmod(0o444)
        take(marker)
        user = os.geteuid()
        os.seteuid(user or 65534)  # Root may write to anything.
        try:
            with pytest.raises(InUse):
                Lock(Path(folder, "game"))
        finally:
            os.seteuid(user)


def test_a_folder_that_has_gone_is_not_made_again(tmp_path):
    Lock(tmp_path / "gone" / "game").release()
    assert list(tmp_path.iterdir()) == []
