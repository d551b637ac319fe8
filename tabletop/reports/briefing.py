"""A plan on paper: its map, its timeline, its routes, and what was worked out for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import dist

from PySide6.QtCore import QSizeF, QUrl
from PySide6.QtGui import QPagedPaintDevice, QTextDocument

from tabletop.board.position import AnyPosition
from tabletop.drawing.heatmap import band_colours
from tabletop.geometry.plane import Point
from tabletop.planning import timeline
from tabletop.planning.heatmap import Heatmap
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.wording import cell, under_fire
from tabletop.progress import report
from tabletop.reports.content import Table
from tabletop.reports.html import template
from tabletop.reports.layout import blank
from tabletop.reports.maps import backdrop_of, phase_map
from tabletop.reports.paper import print_document
from tabletop.reports.printing import Span, room
from tabletop.session.log import PhaseLog
from tabletop.session.session import Spectator
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ghost, Mark, Ray, Tag, Zone
from tabletop.systems.protocol.tactics import SUPPOSITIONS
from tabletop.text import capital, counted, percent, place, yards

MAP_SHARE = 0.38
PHASES_ACROSS = 4
TARGETS_ACROSS = 5
NEAR = 1.5
"""Yards within which a destination is named by a wall."""
AS_THEY_STAND = "Odds take each attack as the figures then stand, with reactions declined."


@dataclass(frozen=True)
class Part:
    heading: str
    supposes: str
    """What its numbers suppose."""
    table: Table


@dataclass(frozen=True)
class Briefing:
    """All that is printed of a plan, worked out."""

    reader: Spectator
    """The spectator that the sandbox was made from."""
    sandbox: Sandbox
    heatmap: Heatmap | None
    map: PhaseLog
    parts: Sequence[Part]

    @classmethod
    def of(
        cls,
        reader: Spectator,
        sandbox: Sandbox,
        heatmap: Heatmap | None = None,
        tried: Sequence[Part] = (),
    ) -> "Briefing":
        """`tried` is what came of playing the plan many times. Raises Cancelled."""
        first = sandbox.at(sandbox.base.phase)
        parts = [*_timeline(first), _routes(first), *tried, *_matrices(first)]
        return cls(reader, sandbox, heatmap, _as_a_phase(first), parts)


def print_briefing(briefing: Briefing, device: QPagedPaintDevice, span: Span = None) -> None:
    reader, heatmap, shown = briefing.reader, briefing.heatmap, briefing.sandbox
    (width, height), sandbox = room(device.pageLayout()), shown.at(shown.base.phase)
    size = width - 2, round(height * MAP_SHARE)
    image = phase_map(reader, briefing.map, backdrop_of(reader), *size, heatmap)
    document = blank(width)
    document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("map:0"), image)
    subject = sandbox.name, reader.view.title, sandbox.system.presenter.turn(sandbox.base).title
    document.setHtml(
        template("briefing.html").render(
            side=sandbox.side,
            subject=" · ".join(filter(None, subject)),
            width=width - 2,
            has_moves=any(timeline.moves(sandbox)),
            heatmap=heatmap,
            shaded_in=sandbox.system.presenter.turn(shown.start).in_prose
            if shown.phase != sandbox.phase
            else "",
            bands=heatmap and zip(band_colours(heatmap), heatmap.labels(), strict=True),
            parts=[
                replace(p, table=_without_blanks(p.table)) for p in briefing.parts if p.table.rows
            ],
        )
    )
    document.setPageSize(QSizeF(width, height))
    footer = f"Briefing for {sandbox.side} · {reader.view.title}"
    print_document(document, [footer] * document.pageCount(), device, span)


def _without_blanks(table: Table) -> Table:
    kept = [n for n in range(len(table.headings)) if any(row[n] for row in table.rows)]
    return Table([table.headings[n] for n in kept], [[row[n] for n in kept] for row in table.rows])


def _as_a_phase(sandbox: Sandbox) -> PhaseLog:
    """The whole plan as a phase's log with everyone in view, to be drawn as a report's map is."""
    marks: list[Mark] = []
    moves = list(timeline.moves(sandbox))
    last = {order.figure: order for order, _ in moves}
    for order, trail in moves:
        end, number = trail.points[-1], order.phase - sandbox.base.phase + 1
        marks += [replace(trail, style="walked"), Ghost(end, trail.side)]
        whose = f"{order.figure} " * (order is last[order.figure])
        marks.append(Tag(end, f"{whose}{number}", side=trail.side))
    for then in map(sandbox.at, sandbox.phases):
        for name, order in then.orders.items():
            preview = then.preview(name)
            for mark in () if preview.objections else preview.marks:
                if isinstance(mark, Ray) and mark.end != mark.start and order.target:
                    marks.append(replace(mark, style="fired") if mark.style == "sight" else mark)
                elif isinstance(mark, Zone):
                    marks.append(mark)
    # Numbers on this map are phases, so its figures have none for their turns.
    position = replace(sandbox.base, turn_order=())
    lines = [Line("", marks=tuple(dict.fromkeys(marks)), kind="note")]
    return PhaseLog(0, 0, replace(position, figures={}), position, lines)


def _timeline(sandbox: Sandbox) -> Iterator[Part]:
    for first in range(0, len(sandbox.phases), PHASES_ACROSS):
        phases, rows = sandbox.phases[first : first + PHASES_ACROSS], []
        for name in timeline.rows(sandbox):
            side = sandbox.base[name].side
            whose = "" if side == sandbox.side else f"\n{side}, supposed"
            if any(cells := [_cell(sandbox.at(phase), name) for phase in phases]):
                rows.append([name + whose, *cells])
        headings = ["Figure", *(timeline.heading(sandbox, phase) for phase in phases)]
        supposes = f"{AS_THEY_STAND} {timeline.SUPPOSED * (phases[-1] > sandbox.base.phase)}"
        yield Part("Timeline" + ", continued" * bool(first), supposes, Table(headings, rows))


def _cell(sandbox: Sandbox, name: str) -> str:
    report(f"Working out {name}’s odds")
    found = timeline.cell(sandbox, name)
    is_ours = sandbox.base[name].side == sandbox.side and name in sandbox.start.figures
    danger = under_fire(sandbox, name) if is_ours and sandbox.start[name].is_fighting else ""
    if not found.words:
        return danger
    lines = (
        f"{found.words}{found.odds and f': {found.odds} to strike'}.",
        *(f"{capital(each)}." for each in found.notes),
        *(f"Warning: {each}" for each in found.warnings),
        danger,
        found.left and f"Has {found.left}.",
    )
    return "\n".join(filter(None, lines))


def _routes(sandbox: Sandbox) -> Part:
    """A row for each of the side's figures that moves, with the risk if its route was searched."""
    rows, moves = [], list(timeline.moves(sandbox))
    for name in timeline.rows(sandbox):
        own = [(order, trail) for order, trail in moves if order.figure == name]
        if not own or sandbox.base[name].side != sandbox.side:
            continue
        length = sum(dist(a, b) for _, trail in own for a, b in pairwise(trail.points))
        (order, trail), risk = own[-1], "Not worked out" * bool(sandbox.routes)
        if route := sandbox.routes.get(name):
            risk = f"{percent(route.risk)} {SUPPOSITIONS[route.supposition].clause}"
        way = f"{yards(length)} in {counted(len(own), 'phase')}"
        arrival = sandbox.system.presenter.turn(sandbox.at(order.phase).start).title
        rows.append(
            [f"{name}’s route", _destination(sandbox.base, trail.points[-1]), way, arrival, risk]
        )
    supposed = dict.fromkeys(route.supposition for route in sandbox.routes.values())
    supposes = " ".join(SUPPOSITIONS[each].explained for each in supposed)
    return Part("Routes", supposes, Table(["Route", "To", "Length", "Arrives", "Struck"], rows))


def _destination(position: AnyPosition, at: Point) -> str:
    terrain = position.terrain
    if goal := next((each for each in position.objectives if each.zone and each.holds(at)), None):
        return f"{capital(goal.place)}, at {place(at)}"
    if (number := terrain.nearest_wall(at, NEAR)) is not None:
        return f"By the {terrain.walls[number].label}, at {place(at)}"
    return f"Open ground, at {place(at)}"


def _matrices(sandbox: Sandbox) -> Iterator[Part]:
    """Who can hit whom as the plan begins, leaving out all who have no chance."""
    everyone = sandbox.position.fighting()
    ours = [figure.name for figure in everyone if figure.side == sandbox.side]
    theirs = [figure.name for figure in everyone if sandbox.position.is_enemy(figure, sandbox.side)]
    for heading, attackers, targets in (("We hit", ours, theirs), ("They hit", theirs, ours)):
        cells = {(a, t): cell(sandbox.attack(a, t)) for a in attackers for t in targets}
        targets = [t for t in targets if any(cells[a, t][0] for a in attackers)]
        for first in range(0, len(targets), TARGETS_ACROSS):
            some = targets[first : first + TARGETS_ACROSS]
            rows = [
                [name, *(": ".join(filter(None, cells[name, t])) for t in some)]
                for name in attackers
                if any(cells[name, t][0] for t in some)
            ]
            supposes = "As the figures stand in the first phase, with reactions declined."
            yield Part(heading, supposes, Table(["", *some], rows))
