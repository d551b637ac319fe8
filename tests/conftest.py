import os
import sys
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":
    # Off screen, Qt does not ask Windows for its fonts.
    os.environ["QT_QPA_FONTDIR"] = str(Path(os.environ["SYSTEMROOT"], "Fonts"))
# Whatever a test launches runs this checkout, from any folder.
os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])
# It keeps its settings, autosaves and log out of the user's own folders.
USER_FOLDER = tempfile.TemporaryDirectory(prefix="tabletop-tests-")
os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = USER_FOLDER.name
os.environ["TABLETOP_SETTINGS"] = str(Path(USER_FOLDER.name, "settings.ini"))

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
