import gc
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.sampling import sample

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":
    # Off screen, Qt does not ask Windows for its fonts.
    os.environ["QT_QPA_FONTDIR"] = str(Path(os.environ["SYSTEMROOT"], "Fonts"))
# Whatever a test launches runs this checkout, from any folder.
os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])
# It compiles the package once, and not at every launch.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# It keeps its settings, autosaves and log out of the user's own folders.
USER_FOLDER = tempfile.TemporaryDirectory(prefix="tabletop-tests-")
os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = USER_FOLDER.name
os.environ["TABLETOP_SETTINGS"] = str(Path(USER_FOLDER.name, "settings.ini"))
# Every core already has a worker.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# At the default of 700, the collector takes about a tenth of the time.
gc.set_threshold(20_000)

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=sample(30, 60),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture
def quick_workers(monkeypatch):
    """Fights are played on a thread, since a new process takes a second to start."""
    monkeypatch.setattr("tabletop.planning.workers._new_pool", lambda _: ThreadPoolExecutor(1))
    monkeypatch.setattr("tabletop.planning.proposing.HEATS", ((2, 1),))
