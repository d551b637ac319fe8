"""The kinds of file that a report can be. A name is checked here before Qt is loaded."""

from pathlib import Path

from tabletop.errors import BadInput

FORMATS = {"PDF": ".pdf", "HTML": ".html", "Markdown": ".md"}


def check_name(out: Path) -> None:
    if out.suffix.lower() not in FORMATS.values():
        raise BadInput(f"{out}: end a report’s name in .pdf, .html or .md.")
