"""A report as Markdown, for a forum or a chat. It has no pictures."""

import re
from collections.abc import Iterator
from itertools import groupby

from tabletop.reports.content import Account, Report, Table
from tabletop.session.story import Episode


def markdown(report: Report) -> str:
    blocks = [f"# {_text(report.title)}"]
    if opening := report.opening:
        blocks += ["## Summary", f"**{_text(opening.result)}**"]
        blocks += ["\n".join(f"- {_text(remark)}" for remark in opening.remarks)]
        blocks += ["### The forces", _table(opening.forces)]
        if opening.turning_points.rows:
            blocks += ["### Turning points", _table(opening.turning_points)]
    for section in report.sections:
        blocks.append(f"## {section.phase_log.title}")
        if section.orders.rows:
            blocks += ["### Orders", _table(section.orders)]
        blocks.append("### What happened")
        for account in section.accounts:
            blocks += [f"#### {account.title}"] if section.accounts[1:] else []
            blocks += list(_account(account)) or ["Nothing."]
        if section.figures.rows:
            blocks += ["### Afterwards", _table(section.figures)]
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


def _account(account: Account) -> Iterator[str]:
    for is_heading, run in groupby(account.episodes, lambda pair: pair[0].kind == "heading"):
        if is_heading:
            for episode, working in run:
                yield from filter(None, [f"#### {_text(episode.headline)}", _text(working)])
        else:
            yield "\n".join(_episode(*pair) for pair in run)
    if account.routine:
        yield _text(account.routine)


def _episode(episode: Episode, working: str) -> str:
    if episode.kind == "said":
        return f"- > {_text(episode.headline)}"
    stress = "**" if episode.stands_out else "*" if episode.kind == "ruling" else ""
    note = episode.note and f": {_text(episode.note)}"
    under = working and f"\n  - {_text(working)}"
    return f"- {stress}{_text(episode.headline)}{stress}{note}{under}"
