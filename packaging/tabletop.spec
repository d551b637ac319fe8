"""The desktop bundle, for PyInstaller. `python3 packaging/start.py bundle` builds and tries it."""

import shutil
import sys
import tomllib
from pathlib import Path

HERE = Path(SPECPATH)
ROOT = HERE.parent
sys.path[:0] = [str(HERE), str(ROOT)]

from icons import DRAWING, write_icon
from notices import gather

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
IDENTIFIER = "org.tabletop.Tabletop"
GAME_TYPE = "org.tabletop.game"

icon = write_icon(Path(workpath), sys.platform)
data = [(ROOT / name, f"tabletop/{name}") for name in ("resources", "docs")]
if sys.platform == "linux":
    data += [(source, "desktop") for source in (HERE / "linux", icon, DRAWING)]

analysis = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    datas=[(str(source), place) for source, place in data],
    # Every module, so that none depends on PyInstaller's noticing how it is imported.
    hiddenimports=[
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for path in sorted((ROOT / "tabletop").rglob("*.py"))
        if path.stem != "__main__"
    ]
    # For its font.
    + ["qtawesome"],
    hookspath=[str(HERE / "hooks")],
    # Dependencies import these if they happen to be installed. Readline is also under the GPL.
    excludes=[
        *("readline", "curses", "tkinter", "setuptools", "pkg_resources", "_distutils_hack"),
        *("mypy", "hypothesis", "pytest", "PySide6.QtNetwork"),
    ],
)
# Tabletop is in English only, and loads none of Qt's translations.
analysis.datas = [entry for entry in analysis.datas if not entry[0].endswith(".qm")]
# A newer system's graphics drivers fail with an older C++ runtime in their way.
analysis.binaries = [
    entry for entry in analysis.binaries if entry[0] not in ("libstdc++.so.6", "libgcc_s.so.1")
]

licences = Path(workpath, "licences")
contents = [*analysis.pure, *analysis.scripts, *analysis.binaries, *analysis.datas]
sources = [Path(source) for _, source, kind in contents if source and kind != "SYMLINK"]
for library in gather(sources, licences):
    print(f"Before sharing this bundle, add the licence of {library}", file=sys.stderr)

# A Windows program either always has a console or never has one, so there is one of each.
consoles = {"tabletop": sys.platform != "darwin"}
if sys.platform == "win32":
    consoles["tabletopw"] = False
modules = PYZ(analysis.pure)
programs = [
    EXE(
        modules,
        analysis.scripts,
        # As on other systems, piped output is then UTF-8 and not the Windows code page.
        [("X utf8", None, "OPTION")] if sys.platform == "win32" else [],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else str(icon),
    )
    for name, console in consoles.items()
]
# A folder and not one file: it starts sooner, and its LGPL libraries can be replaced.
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="Tabletop")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        # Nothing may be added to an application once it has been signed.
        Tree(str(licences), prefix="licences"),
        name="Tabletop.app",
        icon=str(icon),
        version=VERSION,
        bundle_identifier=IDENTIFIER,
        info_plist={
            "NSPrincipalClass": "NSApplication",
            "LSApplicationCategoryType": "public.app-category.board-games",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Tabletop saved game",
                    "CFBundleTypeRole": "Editor",
                    "CFBundleTypeIconFile": icon.name,
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [GAME_TYPE],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": GAME_TYPE,
                    "UTTypeDescription": "Tabletop saved game",
                    "UTTypeConformsTo": ["public.data", "public.content"],
                    "UTTypeTagSpecification": {
                        "public.filename-extension": ["tabletop"],
                        "public.mime-type": ["application/x-tabletop"],
                    },
                }
            ],
        },
    )
else:
    shutil.copytree(licences, Path(folder.name, "licences"))
