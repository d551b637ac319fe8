"""Opening a map of 100,000 walls in the window, as far as its first paint.

Name the folder of another checkout to measure that too, and get the ratios.
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

WALLS = 100_000
SHOWN = """
import os, resource, sys, time
from pathlib import Path
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
try:
    from tabletop.ui.app.window import Window
except ImportError:  # The first release had it here.
    from tabletop.ui.window import Window
app, path = QApplication([]), Path(sys.argv[1])
window = Window(QSettings(str(path.with_name("settings.ini")), QSettings.Format.IniFormat))
window.prefer("guided", True)
window.show()
window.documents.open(str(path))
app.processEvents()
window.grab()
print(time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, flush=True)
os._exit(0)
"""


def big_map():
    """A Universal VTT file of separate short walls, one in a hundred of them a door."""
    rng, side, lines = random.Random(1), 600, []
    for _ in range(WALLS):
        x, y, angle = rng.uniform(1, side - 1), rng.uniform(1, side - 1), rng.uniform(0, math.tau)
        lines.append([{"x": x, "y": y}, {"x": x + math.cos(angle), "y": y + math.sin(angle)}])
    doors = WALLS // 100
    return {
        "resolution": {"map_size": {"x": side, "y": side}},
        "line_of_sight": lines[doors : WALLS - doors],
        "portals": [{"bounds": ends} for ends in lines[:doors]],
    }


def cost(checkout):
    """Seconds of processor time, and megabytes at the peak."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "big.uvtt")).write_text(json.dumps(big_map()))
        homes = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_DATA_HOME"], folder)
        settings = os.environ | homes | {"PYTHONPATH": checkout, "QT_QPA_PLATFORM": "offscreen"}
        command = [sys.executable, "-B", "-c", SHOWN, path]
        return list(map(float, subprocess.check_output(command, cwd=folder, env=settings).split()))


if __name__ == "__main__":
    seconds, megabytes = cost(str(Path(__file__).parents[2]))
    print(f"A map of 100,000 walls opens in {seconds:.1f} s, with {megabytes:.0f} MB at the peak")
    for other in sys.argv[1:]:
        old_seconds, old_megabytes = cost(str(Path(other).resolve()))
        print(
            f"In {other}: {old_seconds:.1f} s and {old_megabytes:.0f} MB. Ratios "
            f"{seconds / old_seconds:.2f} and {megabytes / old_megabytes:.2f} (target: at most 0.5)"
        )
