"""Finds the files that ship with the program."""

from pathlib import Path


def resource(*parts: str) -> Path:
    return _folder("resources").joinpath(*parts)


def manual(page: str) -> Path:
    return _folder("docs") / f"{page}.md"


def _folder(name: str) -> Path:
    """The path of a bundled folder: inside the package once built, and beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name
