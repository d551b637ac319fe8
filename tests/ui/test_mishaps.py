import subprocess
import sys
import tempfile
from pathlib import Path

from tabletop.ui.app.crash_handler import MOST_BYTES, CrashHandler

CRASH = """import os, pathlib, sys
from tabletop.ui.app.crash_handler import CrashHandler
CrashHandler(pathlib.Path(sys.argv[1])).watch()
os.chdir(sys.argv[1])
sys.excepthook(ValueError, ValueError("100% of Zoë"), None)
os.abort()"""


def test_a_full_log_is_set_aside_and_the_new_one_takes_exceptions_and_crashes(tmp_path):
    (log := tmp_path / "tabletop.log").write_text("x" * MOST_BYTES)
    command = [sys.executable, "-c", CRASH, tmp_path]
    subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, timeout=120)
    text = log.read_text(encoding="utf-8")
    assert "ValueError: 100% of Zoë" in text and "Fatal Python error" in text
    assert (tmp_path / "tabletop.log.1").stat().st_size == MOST_BYTES > len(text)


def test_a_log_that_cannot_be_written_goes_to_a_temporary_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    CrashHandler(tmp_path / "absent").handle(ValueError, ValueError("lost"), None)
    (log,) = tmp_path.glob("tabletop-*/tabletop.log")
    assert "ValueError: lost" in log.read_text() and f"The log is {log}" in capsys.readouterr().err
