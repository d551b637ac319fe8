"""Finds the files that ship with the program."""

from pathlib import Path


def resource(*parts: str) -> Path:
    """A path under `resources/`: inside the package once built, beside it in a checkout."""
    package = Path(__file__).resolve().parent
    built = package / "resources"
    return (built if built.is_dir() else package.parent / "resources").joinpath(*parts)
