"""Builds the desktop bundle in dist/, and tries it away from the checkout."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage

ROOT = Path(__file__).resolve().parent.parent
INSIDE = {"darwin": "Tabletop.app/Contents/MacOS/tabletop", "win32": "Tabletop/tabletop.exe"}
PROGRAM = ROOT / "dist" / INSIDE.get(sys.platform, "Tabletop/tabletop")
SOURCE = [sys.executable, "-m", "tabletop"]
WINDOW_SECONDS = 8
WEBP_SCENARIO = """
title = "WebP"
map = { file = "map.webp", size = [20, 20] }
figure = [
    { name = "Ada", side = "Blue", at = [5, 5] },
    { name = "Bo", side = "Red", at = [15, 15] },
]
"""


def build() -> None:
    options = ["--noconfirm", "--clean", "--log-level", "WARN"]
    command = [sys.executable, "-m", "PyInstaller", *options, "packaging/tabletop.spec"]
    if subprocess.call(command, cwd=ROOT):
        sys.exit("PyInstaller failed, for the reason given above.")


def answer(command: list[str], scratch: Path) -> Any:
    done = subprocess.run([*command, "--json"], cwd=scratch, capture_output=True, timeout=600)
    if done.returncode:
        sys.exit(f"This failed: {' '.join(command)}\n{done.stderr.decode(errors='replace')}")
    return json.loads(done.stdout)


def agreed(words: str, scratch: Path) -> Any:
    """The bundle's answer, which must be the checkout's. It runs last, so the files are its own."""
    print(f"Trying tabletop {words}", flush=True)
    expected = answer([*SOURCE, *words.split()], scratch)
    if (found := answer([str(PROGRAM), *words.split()], scratch)) != expected:
        sys.exit(f"The checkout answers {expected}\nThe bundle answers {found}")
    return found


def try_commands(scratch: Path) -> None:
    examples = agreed("examples", scratch)["examples"]
    for name in {example["system"]: example["name"] for example in examples}.values():
        agreed(f"play {name} --auto --seed 7 --phases 2", scratch)
    agreed("play depot --auto --seed 7 --save g.tabletop --report g.pdf", scratch)
    agreed("check g.tabletop", scratch)
    agreed("simulate depot --runs 8 --seed 7 --jobs 2", scratch)
    if b"/FontFile" not in (scratch / "g.pdf").read_bytes():
        sys.exit("The bundle’s report has no text in it.")
    picture = QImage(64, 64, QImage.Format.Format_RGB32)
    picture.fill(0x7A9A5A)
    picture.save(str(scratch / "map.webp"))
    (scratch / "webp.toml").write_text(WEBP_SCENARIO, encoding="utf-8")
    agreed("play webp.toml --auto --seed 7 --phases 1 --report webp.pdf", scratch)


def try_window(scratch: Path) -> None:
    print("Trying the window", flush=True)
    settings = str(scratch / "settings.ini")
    environment = {**os.environ, "TABLETOP_SETTINGS": settings, "QT_QPA_PLATFORM": "offscreen"}
    command = [str(PROGRAM), "g.tabletop"]
    try:
        done = subprocess.run(
            command, cwd=scratch, env=environment, capture_output=True, timeout=WINDOW_SECONDS
        )
    except subprocess.TimeoutExpired as still_open:
        if b"Traceback" not in (said := still_open.stderr or b""):
            return
    else:
        said = done.stderr
    sys.exit(f"The bundle’s window failed.\n{said.decode(errors='replace')}")


def main() -> None:
    build()
    with tempfile.TemporaryDirectory() as scratch:
        try_commands(Path(scratch))
        try_window(Path(scratch))
    print(f"The bundle works: {PROGRAM}")


if __name__ == "__main__":
    main()
