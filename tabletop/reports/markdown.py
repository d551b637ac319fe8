"""A report as Markdown, for a forum or a chat. It has no pictures."""

import re

from tabletop.reports.content import Passage, Report, Table
from tabletop.systems.protocol.display import Line


def markdown(report: Report) -> str:
    blocks = [f"# {_text(report.title)}"]
    for page in report.pages:
        blocks.append(f"## {page.phase_log.title}")
        if page.orders.rows:
            blocks += ["### Orders", _table(page.orders)]
        blocks += [
            "### What happened",
            *(map(_passage, page.passages) if page.passages else ["Nothing."]),
        ]
        blocks += ["### Afterwards", _table(page.figures)]
    if closing := report.closing:
        blocks += [f"## {closing.title}", f"**{_text(closing.result)}**"]
        blocks += ["\n".join(f"- {_text(r)}" for r in closing.remarks), _table(closing.figures)]
    return "\n\n".join(blocks) + "\n"


def _text(words: str) -> str:
    """The words escaped, so that a name can start no link, tag, emphasis, list or table cell."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&#$]", r"\\\g<0>", " ".join(words.split()))
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+]))", r"\1\\", escaped)


def _table(table: Table) -> str:
    width = len(table.headings)
    head, *body = (
        [*map(_text, row), *[""] * (width - len(row))] for row in [table.headings, *table.rows]
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * width, *body])


def _passage(passage: Passage) -> str:
    events = "\n".join(map(_event, passage.lines))
    if not (opening := passage.opening):
        return events
    parts = f"#### {_text(opening.text)}", _text(" ".join(opening.details)), events
    return "\n\n".join(filter(None, parts))


def _event(line: Line) -> str:
    if line.kind == "said":
        return f"- > {_text(line.text)}"
    stress = "*" if line.kind == "ruling" else "" if line.tone == "plain" else "**"
    working = f"\n  - {_text(' '.join(line.details))}" if line.details else ""
    return f"- {stress}{_text(line.text)}{stress}{working}"
