"""Runs Tabletop from a checkout, installing what it needs the first time.

python3 packaging/start.py [ARGS]   runs `tabletop ARGS`
python3 packaging/start.py test     runs the tests on every core; any more arguments go to pytest
python3 packaging/start.py bundle   builds the desktop bundle in dist/, and tries it
"""

# An old Python must get as far as being told that it is too old.
from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"

# The Debian package for each library that Qt loads.
ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libfontconfig.so.1": "libfontconfig1",
}
FOR_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def say(message: str) -> None:
    # Standard output belongs to the command, which may be printing JSON.
    print(message, file=sys.stderr, flush=True)


def run(*command: object) -> None:
    words = [str(word) for word in command]
    if subprocess.run(words, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"This failed, for the reason given above: {' '.join(words)}")


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages() -> list[str]:
    if sys.platform != "linux":
        return []
    libraries = {**ALWAYS, **(FOR_X11 if os.environ.get("DISPLAY") else {})}
    missing = [package for library, package in libraries.items() if not loads(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append("fonts-dejavu-core")
    # A failed attempt leaves a Python in the folder, so the stamp is what shows success.
    if not (VENV / "installed").exists() and importlib.util.find_spec("ensurepip") is None:
        missing.append("python3-venv")
    return missing


def missing_for_bundle() -> list[str]:
    if sys.platform != "linux":
        return []
    # A bundle takes its X11 libraries from this machine, even if this one has no display.
    missing = [package for library, package in FOR_X11.items() if not loads(library)]
    if not shutil.which("objdump"):
        missing.append("binutils")
    python = "libpython{}.{}".format(*sys.version_info)
    if sys.base_prefix == "/usr" and not loads(f"{python}.so.1.0"):
        missing.append(python)
    return missing


def install_system_packages(bundling: bool = False) -> None:
    packages = sorted({*missing_packages(), *(missing_for_bundle() if bundling else [])})
    if not packages:
        return
    say(f"This system lacks {', '.join(packages)}.")
    if not shutil.which("apt-get"):
        sys.exit("Install them with your package manager. Those are their names on Debian.")
    install = ["apt-get", "install", "-y", "--no-install-recommends", *packages]
    if os.geteuid() != 0:
        command = f"sudo apt-get update && sudo {' '.join(install)}"
        sys.exit(f"Run this, and then start again:\n  {command}")
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    run("apt-get", "update")
    run(*install)


def requirements(extra: str | None) -> list[str]:
    import tomllib  # An old Python has none.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [*project["dependencies"], *project["optional-dependencies"].get(extra, [])]


def install_python_packages(extra: str | None) -> None:
    """A stamp remembers what was installed, so that later starts need no network."""
    recipe = CONSTRAINTS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    wanted = hashlib.sha256(recipe).hexdigest()
    stamp = VENV / (f"installed-for-{extra}" if extra else "installed")
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    say(f"Installing Tabletop’s packages in {VENV}. This takes a minute or two, once.")
    run(sys.executable, "-m", "venv", VENV)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    run(*pip, "--constraint", CONSTRAINTS, *requirements(extra))
    for done in {stamp, VENV / "installed"}:
        done.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Tabletop needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    extra = arguments[0] if arguments[:1] in (["test"], ["bundle"]) else None
    install_system_packages(bundling=extra == "bundle")
    install_python_packages(extra)
    # Not an editable install: Python misreads its .pth file under C:\José, and skips it once iCloud
    # has marked it hidden.
    os.environ["PYTHONPATH"] = str(ROOT)
    if extra == "bundle":
        return subprocess.call([str(PYTHON), str(ROOT / "packaging" / "bundle.py")])
    if extra == "test":
        pytest = [str(PYTHON), "-m", "pytest", "--numprocesses=auto", "--dist=worksteal"]
        return subprocess.call([*pytest, *arguments[1:]], cwd=ROOT)
    return subprocess.call([str(PYTHON), "-P", "-m", "tabletop", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
