"""Gathers the licence of everything that goes into a bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

HERE = Path(__file__).resolve().parent
LICENCE = re.compile(r"(licen[cs]e|copying|notice|authors)(?!.*\.pyc?$)", re.IGNORECASE)
# These wheels name their licence without holding its text, so `licences/` has it.
WITHOUT_TEXT = {"pyside6_essentials", "shiboken6"}


def gather(sources: Iterable[Path], out: Path) -> list[Path]:
    """Fills `out` for a bundle of those files. Returns the libraries of unknown licence."""
    shutil.rmtree(out, ignore_errors=True)
    shutil.copytree(HERE / "licences", out / "texts")
    for name in ("LICENSE", "NOTICES.md"):
        shutil.copyfile(HERE.parent / name, out / name)
    left = {source.resolve() for source in sources}
    index = [_python(out / "Python")]
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = {Path(str(file.locate())).resolve() for file in package.files or []}
        # PyInstaller's bootloader is the program itself, and so is never among the sources.
        if (files & left or package.name == "pyinstaller") and package.name != "tabletop":
            index.append(copy_texts(package, out / package.name))
            left -= files
    unknown = []
    for library in sorted(filter(_is_system_library, left)):
        if owner := _debian_notice(library, out / "system"):
            index.append(f"{library.name}: see system/{owner}")
        else:
            index.append(f"{library.name}: from the machine that built this bundle")
            unknown.append(library)
    (out / "INDEX.txt").write_text("\n".join(index) + "\n", encoding="utf-8")
    return unknown


def copy_texts(package: Distribution, out: Path) -> str:
    """Returns its line of the index. Raises LookupError if it comes with no licence."""
    texts = [file for file in package.files or [] if LICENCE.match(file.name)]
    if not texts and package.name.lower().replace("-", "_") not in WITHOUT_TEXT:
        raise LookupError(f"{package.name} has no licence text. Add one to packaging/licences.")
    for text in texts:
        target = out.joinpath(*(p for p in text.parts[1:] or text.parts if p != "licenses"))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(str(text.locate()), target)
    return f"{package.name} {package.version}: {_declared(package)}"


def _declared(package: Distribution) -> str:
    fields = package.metadata
    named = fields.get_all("License-Expression") or fields.get_all("License") or []
    classed = [c for c in fields.get_all("Classifier") or [] if c.startswith("License ::")]
    short = [name for name in named if "\n" not in name] or [c.split(" :: ")[-1] for c in classed]
    return ", ".join(short) or "see its folder"


def _python(out: Path) -> str:
    folders = sysconfig.get_path("stdlib"), sys.base_prefix
    # The second name is conda's, on Windows.
    places = (Path(f, name) for name in ("LICENSE.txt", "LICENSE_PYTHON.txt") for f in folders)
    if (text := next(filter(Path.is_file, places), None)) is None:
        raise LookupError("This Python has no LICENSE.txt. Build with one that has.")
    out.mkdir()
    shutil.copyfile(text, out / text.name)
    return f"Python {sys.version.split()[0]}: PSF-2.0"


def _is_system_library(path: Path) -> bool:
    is_python = path.name.startswith(("libpython", "python")) or ".cpython-" in path.name
    return not is_python and bool({".so", ".dll", ".dylib"} & set(path.suffixes))


def _debian_notice(library: Path, out: Path) -> str | None:
    if not shutil.which("dpkg-query"):
        return None
    # Without its first folders, since dpkg may know /usr/lib as /lib.
    command = ["dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"]
    owner = subprocess.run(command, capture_output=True, text=True).stdout.partition(":")[0]
    notice = Path("/usr/share/doc", owner, "copyright")
    if not owner or not notice.is_file():
        return None
    (out / "common-licenses").mkdir(parents=True, exist_ok=True)
    shutil.copyfile(notice, out / owner)
    for cited in re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text("utf-8")):
        if Path(cited).is_file():
            shutil.copy(cited, out / "common-licenses")
    return owner
