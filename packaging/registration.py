"""Tells one user's desktop where the bundle is, and that it opens saved games."""

import ctypes
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

FROM_DESKTOP = "--from-desktop"
PROG_ID = "Tabletop.Game"
PLACES = {
    "tabletop.desktop": "applications",
    "tabletop.xml": "mime/packages",
    "tabletop.png": "icons/hicolor/256x256/apps",
    "tabletop.svg": "icons/hicolor/scalable/apps",
}


def register(program: Path, files: Path) -> str:
    """`files` holds the desktop entry, the file type and the icons. Raises OSError."""
    if sys.platform == "darwin":
        return "Move Tabletop to Applications, and the Finder learns of it."
    if sys.platform == "win32":
        _write_registry(registry_values(program.with_name("tabletopw.exe")))
        return "Tabletop now opens .tabletop files."
    home = _data_home()
    for name, place in PLACES.items():
        (home / place).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(files / name, home / place / name)
    entry = home / "applications" / "tabletop.desktop"
    text = entry.read_text("utf-8").replace("Exec=tabletop", f"Exec={_quoted(program)}")
    entry.write_text(text, "utf-8")
    return "Tabletop is now in your menu, and opens .tabletop files." + _refresh(home)


def unregister() -> str:
    if sys.platform == "darwin":
        return "Move Tabletop to the Trash, and the Finder forgets it."
    if sys.platform == "win32":
        _clear_registry()
        return "Tabletop no longer opens .tabletop files."
    home = _data_home()
    for name, place in PLACES.items():
        (home / place / name).unlink(missing_ok=True)
    return "Tabletop has left your menu, and no longer opens .tabletop files." + _refresh(home)


def registry_values(program: Path) -> dict[str, str]:
    """Each key under the user's Software\\Classes, after its parent, with its default value."""
    return {
        ".tabletop": PROG_ID,
        PROG_ID: "Tabletop saved game",
        rf"{PROG_ID}\DefaultIcon": f'"{program}",0',
        rf"{PROG_ID}\shell": "open",
        rf"{PROG_ID}\shell\open": "",
        rf"{PROG_ID}\shell\open\command": f'"{program}" {FROM_DESKTOP} "%1"',
    }


def _data_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")


def _quoted(program: Path) -> str:
    """A desktop entry is unescaped twice: once as a string, and once as a command."""
    word = re.sub(r'["`$\\]', r"\\\g<0>", str(program))
    return '"' + word.replace("\\", "\\\\").replace("%", "%%") + '"'


def _refresh(home: Path) -> str:
    """Returns a sentence for each of the desktop's indexes that could not be brought up to date."""
    if (icons := home / "icons" / "hicolor").is_dir():
        icons.touch()  # An icon cache is trusted until its folder is newer.
    tools = {"update-mime-database": "mime", "update-desktop-database": "applications"}
    faults = ""
    for tool, folder in tools.items():
        if (home / folder).is_dir() and not _succeeds(tool, str(home / folder)):
            faults += f"\nTo finish, install {tool} and run it on {home / folder}."
    return faults


def _succeeds(*command: str) -> bool:
    # The system's tools must load the system's libraries, and not those in the bundle.
    libraries = {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")}
    try:
        return not subprocess.call(command, env={**os.environ, **libraries})
    except OSError:
        return False


if sys.platform == "win32":
    import winreg

    def _write_registry(values: dict[str, str]) -> None:
        for key, value in values.items():
            path = rf"Software\Classes\{key}"
            winreg.SetValue(winreg.HKEY_CURRENT_USER, path, winreg.REG_SZ, value)
        _tell_explorer()

    def _clear_registry() -> None:
        for key in reversed(registry_values(Path())):
            with suppress(FileNotFoundError):
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, rf"Software\Classes\{key}")
        _tell_explorer()

    def _tell_explorer() -> None:
        associations_changed = 0x08000000
        ctypes.windll.shell32.SHChangeNotify(associations_changed, 0, None, None)
