"""What a report says, whatever it is printed on."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabletop.board.position import AnyPosition, Figure
from tabletop.reports.scope import by_side, opening_turn, out_of_sight, turns
from tabletop.session.log import PhaseLog
from tabletop.session.session import Spectator
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import capital, counted, place

FATES = {"up": "still fighting", "left": "left the field", "waiting": "yet to arrive"}


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Passage:
    """A run of events that belong together, such as an exchange of blows."""

    opening: Line | None
    lines: list[Line]


@dataclass(frozen=True)
class Page:
    phase_log: PhaseLog
    orders: Table
    passages: list[Passage]
    figures: Table


@dataclass(frozen=True)
class Closing:
    title: str
    result: str
    remarks: list[str]
    figures: Table


@dataclass(frozen=True)
class Report:
    title: str
    pages: list[Page]
    closing: Closing | None


def compose(reader: Spectator, phase_logs: Sequence[PhaseLog], whole_game: bool = False) -> Report:
    """The report of some phases, which must come from the reader's own log."""
    side = reader.viewer.side
    title = reader.view.title + (f", as {side} saw it" if side else "")
    # One phase of an unfinished game is summed up by its own table of figures.
    closes = whole_game and (len(phase_logs) > 1 or phase_logs[-1].after.ending)
    pages = [_page(reader.system, phase_log) for phase_log in phase_logs]
    return Report(title, pages, _closing(reader, phase_logs) if closes else None)


def _page(system: AnySystem, phase_log: PhaseLog) -> Page:
    figures = _figures(system, phase_log.after)
    return Page(phase_log, _orders(system, phase_log), _passages(phase_log), figures)


def _orders(system: AnySystem, phase_log: PhaseLog) -> Table:
    position, numbers = phase_log.after, turns(phase_log)
    known = {**phase_log.before.figures, **position.last_seen, **position.figures}
    given = {line.who: line.text for line in phase_log.lines if line.kind == "order" and line.who}
    rows = [
        [
            str(numbers.get(name, "")),
            name,
            known[name].side if name in known else "",
            system.presenter.card(position, name).rank if name in position.figures else "",
            given.get(name, "–"),
        ]
        for name in dict.fromkeys([*numbers, *given])
    ]
    return Table(["Turn", "Figure", "Side", "Rank", "Order"], rows if given else [])


def _passages(phase_log: PhaseLog) -> list[Passage]:
    passages = [Passage(None, [])]
    for line in phase_log.lines:
        if line.kind in ("order", "note"):
            continue
        if line.is_heading:
            passages.append(Passage(line, []))
        else:
            passages[-1].lines.append(line)
    return [passage for passage in passages if passage.opening or passage.lines]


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


def _closing(reader: Spectator, phase_logs: Sequence[PhaseLog]) -> Closing:
    last = phase_logs[-1].after
    units = [unit.lower() for unit in opening_turn(reader, phase_logs[-1]).units]
    within = f" in {counted(phase_logs[-1].round, units[0])}" if units[1:] else ""
    remarks = [f"Length: {counted(len(phase_logs), units[-1])}{within}."]
    for side in last.sides:
        own = [figure for figure in last.figures.values() if figure.side == side]
        fates = [FATES.get(figure.condition, figure.condition) for figure in own]
        counts = [f"{fates.count(fate)} {fate}" for fate in sorted(set(fates), reverse=True)]
        unseen = sum(figure.side == side for figure in out_of_sight(last))
        counts += [f"{unseen} out of sight"] if unseen else []
        remarks += [f"{side}: {', '.join(counts)}."] if counts else []
    rows = []
    for figure in by_side(last):
        card = reader.system.presenter.card(last, figure.name)
        wounds = card.wounds_in_words or str(card.wounds or "none")
        rows.append([figure.name, figure.side, _fate(reader, figure, phase_logs), wounds])
    rows += [[f.name, f.side, capital(_last_seen(f)), "not known"] for f in out_of_sight(last)]
    table = Table(["Figure", "Side", "Fate", "Wounds"], rows)
    if last.ending:
        return Closing("Summary", f"{last.ending.result}. {last.ending.reason}", remarks, table)
    return Closing("Summary so far", "The fight is not over.", remarks, table)


def _fate(reader: Spectator, figure: Figure, phase_logs: Sequence[PhaseLog]) -> str:
    """What became of a figure, with the time if it was in view when that happened."""
    fate = capital(FATES.get(figure.condition, figure.condition))
    for phase_log in reversed([] if figure.is_fighting else phase_logs):
        before, after = (p.figures.get(figure.name) for p in (phase_log.before, phase_log.after))
        if before and after and before.condition != after.condition == figure.condition:
            return f"{fate} in {opening_turn(reader, phase_log).in_prose}"
    return fate
