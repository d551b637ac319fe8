"""What a report says, whatever it is printed on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tabletop.board.position import AnyPosition, Figure
from tabletop.reports.scope import by_side, out_of_sight, turns
from tabletop.session.log import PhaseLog
from tabletop.session.outcome import outcome
from tabletop.session.session import Spectator
from tabletop.session.story import Chapter, Episode, chapter
from tabletop.systems.protocol.gist import HOLD, ROUTINE
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import place

MOST_QUIET = 9
"""The most quiet phases that share a map, beyond which its paths are a tangle."""


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[list[str]]


NO_TABLE = Table([], [])


@dataclass(frozen=True)
class Opening:
    """What a whole game's report opens with."""

    result: str
    remarks: list[str]
    forces: Table
    turning_points: Table
    last_look: PhaseLog
    """Where everyone ended up, for a map."""


@dataclass(frozen=True)
class Account:
    """What happened in a phase, or in each of several that were all alike."""

    title: str
    episodes: list[tuple[Episode, str]]
    """Each with its lines and their dice."""
    routine: str
    """The moves, the holds and the lesser rulings."""


@dataclass(frozen=True)
class Section:
    """An eventful phase, or a run of quiet ones."""

    phase_log: PhaseLog
    """All its phases as one, for the map."""
    orders: Table
    accounts: list[Account]
    figures: Table


@dataclass(frozen=True)
class Report:
    title: str
    opening: Opening | None
    sections: list[Section]

    @property
    def maps(self) -> list[PhaseLog]:
        """What each section's map shows, and then the opening's."""
        last = [self.opening.last_look] if self.opening else []
        return [*(each.phase_log for each in self.sections), *last]


def compose(reader: Spectator, phase_logs: Sequence[PhaseLog], whole_game: bool = False) -> Report:
    """The report of some phases, which must come from the reader's own log."""
    side = reader.viewer.side
    title = reader.view.title + (f", as {side} saw it" if side else "")
    # One phase of an unfinished game is summed up by its own table of figures.
    opens = whole_game and (len(phase_logs) > 1 or phase_logs[-1].after.ending)
    *earlier, last = _runs(phase_logs)
    sections = [_section(reader.system, run, is_brief=run[0][1].is_quiet) for run in earlier]
    sections.append(_section(reader.system, last, is_brief=False))
    return Report(title, _opening(reader, phase_logs) if opens else None, sections)


def _opening(reader: Spectator, phase_logs: Sequence[PhaseLog]) -> Opening:
    summary = outcome(reader, phase_logs)
    remarks = [f"{summary.reason} Length: {summary.length}.".lstrip()]
    remarks += [f"{force.side}: {force.tally}." for force in summary.forces]
    fates = [
        [fate.name, force.side, fate.in_words, fate.wounds]
        for force in summary.forces
        for fate in force.figures
    ]
    points = [[p.when, p.episode.headline, p.episode.note] for p in summary.turning_points]
    forces = Table(["Figure", "Side", "Fate", "Wounds"], fates)
    last_look = replace(phase_logs[0], after=replace(phase_logs[-1].after, turn_order=()), lines=[])
    turning_points = Table(["When", "What", "How"], points)
    return Opening(summary.result, remarks, forces, turning_points, last_look)


Stretch = list[tuple[PhaseLog, Chapter]]


def _runs(phase_logs: Sequence[PhaseLog]) -> Iterator[Stretch]:
    told = ((each, chapter(each)) for each in phase_logs)
    for is_quiet, group in groupby(told, lambda pair: pair[1].is_quiet):
        alike, most = list(group), MOST_QUIET if is_quiet else 1
        yield from (alike[start : start + most] for start in range(0, len(alike), most))


def _section(system: AnySystem, run: Stretch, is_brief: bool) -> Section:
    """A brief section has no tables, and nor has a run of several phases one of orders."""
    has_orders = not (is_brief or run[1:])
    first, last = run[0][0], run[-1][0]
    lines = [line for each, _ in run for line in each.lines]
    whole = replace(first, after=last.after, lines=lines, title=_span(first.title, last.title))
    orders = _orders(system, first) if has_orders else NO_TABLE
    accounts = []
    each_phase = (_account(each, has_orders) for _, each in run)
    for _, group in groupby(each_phase, lambda account: (account.episodes, account.routine)):
        alike = list(group)
        accounts.append(replace(alike[0], title=_span(alike[0].title, alike[-1].title)))
    return Section(whole, orders, accounts, NO_TABLE if is_brief else _figures(system, last.after))


def _span(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"


def _orders(system: AnySystem, phase_log: PhaseLog) -> Table:
    """The orders in turn order, but for those to hold or to fight on."""
    position, numbers = phase_log.after, turns(phase_log)
    known = {**phase_log.before.figures, **position.last_seen, **position.figures}
    orders = (line for line in phase_log.lines if line.kind == "order")
    given = {line.who: line for line in orders if line.who}
    rows = [
        [
            str(numbers.get(name, "")),
            name,
            known[name].side if name in known else "",
            system.presenter.card(position, name).rank if name in position.figures else "",
            given[name].text,
        ]
        for name in dict.fromkeys([*numbers, *given])
        if name in given and given[name].gist not in (HOLD, ROUTINE)
    ]
    return Table(["Turn", "Figure", "Side", "Rank", "Order"], rows)


def _account(story: Chapter, has_orders: bool) -> Account:
    """`has_orders` says that a table gives the orders, so that they are left out here."""
    left_out = ("note", "order") if has_orders else ("note",)
    episodes = [
        (each, _working(each))
        for each in story.episodes
        if not each.lines or any(line.kind not in left_out for line in each.lines)
    ]
    routine = []
    for each in story.routine:
        if each.kind in ("move", "hold"):
            routine.append(f"{each.headline}{each.note and f' ({each.note})'}.")
        else:
            told = (line for line in each.lines if line.kind not in left_out)
            routine += [words for line in told for words in (line.text, *line.details)]
    lead = ["Meanwhile:"] if episodes and routine else []
    return Account(story.title, episodes, " ".join(lead + routine))


def _working(episode: Episode) -> str:
    """The lines under an episode, with their details, where they add to its headline."""
    lines = [line for line in episode.lines if line.kind != "order" and episode.kind != "ending"]
    return " ".join(
        words
        for line in lines
        for words in (line.text, *line.details)
        if not episode.is_headed_by(words)
    )


def _figures(system: AnySystem, position: AnyPosition) -> Table:
    columns = {
        name: dict(system.presenter.card(position, name).columns) for name in position.figures
    }
    every = dict.fromkeys(heading for own in columns.values() for heading in own)
    headings = [h for h in every if any(own.get(h) for own in columns.values())]
    rows = [
        [figure.name, figure.side, *(columns[figure.name].get(h, "") for h in headings)]
        for figure in by_side(position)
    ]
    rows += [[figure.name, figure.side, _last_seen(figure)] for figure in out_of_sight(position)]
    return Table(["Figure", "Side", *(headings or ["State"])], rows)


def _last_seen(figure: Figure) -> str:
    condition = "" if figure.is_fighting else f", {figure.condition}"
    return f"last seen at {place(figure.at)}{condition}"
