import subprocess
import sys
from pathlib import Path

from tabletop.files import saves
from tabletop.files.opening import open_match

ROOT = Path(__file__).parents[1]

# In a process of its own, since launching makes the one application that a process may have.
FINDER = """
import sys
from PySide6.QtCore import QSettings
from PySide6.QtGui import QFileOpenEvent
from tabletop.ui import launch

def open_from_the_finder(app):
    app.sendEvent(app, QFileOpenEvent(sys.argv[1]))
    app.processEvents()
    (window,) = (w for w in app.topLevelWidgets() if isinstance(w, launch.Window))
    print(window.documents.path.name, window.table.session.match.seed)

launch.QSettings = lambda: QSettings(sys.argv[2], QSettings.Format.IniFormat)
launch.Application.exec = open_from_the_finder
launch.launch(None, None)
"""


def test_a_file_from_the_finder_is_laid_on_the_table(tmp_path):
    game = tmp_path / "Friday night.tabletop"
    saves.save(open_match("depot", 41), game)
    command = [sys.executable, "-c", FINDER, game, tmp_path / "settings.ini"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "Friday night.tabletop 41\n"), done.stderr
