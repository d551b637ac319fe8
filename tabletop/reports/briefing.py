"""A plan on paper: its map, its orders with their odds, and what was worked out for it."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QSizeF, QUrl
from PySide6.QtGui import QPagedPaintDevice, QTextDocument

from tabletop.drawing.heatmap import band_colours
from tabletop.planning.heatmap import Heatmap
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.wording import cell, route_marks, route_words, under_fire
from tabletop.reports.content import Table
from tabletop.reports.html import template
from tabletop.reports.layout import blank
from tabletop.reports.maps import backdrop_of, phase_map
from tabletop.reports.paper import print_document
from tabletop.reports.printing import Span, room
from tabletop.session.log import PhaseLog
from tabletop.session.session import Spectator
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Mark, Ray, Trail, Zone

MAP_SHARE = 0.38
TARGETS_ACROSS = 5


@dataclass(frozen=True)
class Briefing:
    reader: Spectator
    """The spectator that the sandbox was made from."""
    sandbox: Sandbox
    heatmap: Heatmap | None = None
    simulation: Table | None = None


def print_briefing(briefing: Briefing, device: QPagedPaintDevice, span: Span = None) -> None:
    reader = briefing.reader
    (width, height), sandbox, heatmap = (
        room(device.pageLayout()),
        briefing.sandbox,
        briefing.heatmap,
    )
    image = phase_map(
        reader,
        _as_a_phase(sandbox),
        backdrop_of(reader),
        width - 2,
        round(height * MAP_SHARE),
        heatmap,
    )
    tables = [("Orders", _orders(sandbox)), *_routes(sandbox), *_matrices(sandbox)]
    tables += [("Simulated", briefing.simulation)] if briefing.simulation else []
    document = blank(width)
    document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("map:0"), image)
    document.setHtml(
        template("briefing.html").render(
            side=sandbox.side,
            subject=f"{reader.view.title} · {sandbox.system.presenter.turn(sandbox.base).title}",
            width=width - 2,
            heatmap=heatmap,
            bands=heatmap and zip(band_colours(heatmap), heatmap.labels(), strict=True),
            tables=[(heading, table) for heading, table in tables if table.rows],
        )
    )
    document.setPageSize(QSizeF(width, height))
    footer = f"Briefing for {sandbox.side} · {reader.view.title}"
    print_document(document, [footer] * document.pageCount(), device, span)


def _as_a_phase(sandbox: Sandbox) -> PhaseLog:
    """The plan as a phase's log with everyone in view, to be drawn as a report's map is."""
    position = sandbox.position
    marks: list[Mark] = []
    for name in sandbox.orders:
        side = position[name].side
        for mark in sandbox.preview(name).marks:
            if isinstance(mark, Trail) and mark.style != "cut":
                marks.append(replace(mark, style="walked"))
            elif isinstance(mark, Ray) and mark.end != mark.start and sandbox.orders[name].target:
                marks.append(replace(mark, style="fired" if mark.style == "sight" else mark.style))
            elif isinstance(mark, Zone):
                marks.append(mark)
        if name in sandbox.routes:
            marks += route_marks(sandbox.routes[name], side)
    lines = [Line("", marks=tuple(marks), kind="note")]
    return PhaseLog(0, 0, replace(position, figures={}), position, lines)


def _orders(sandbox: Sandbox) -> Table:
    rows, position = [], sandbox.position
    for name in position.turn_order:
        side = position[name].side
        if not position[name].is_fighting or (side != sandbox.side and name not in sandbox.orders):
            continue
        words, odds = "No order.", ""
        if name in sandbox.orders:
            preview = sandbox.preview(name)
            is_attack = sandbox.orders[name].target and preview.assessment
            words = " ".join([preview.summary, *preview.objections])
            odds = preview.assessment.headline if is_attack and preview.assessment else ""
        is_supposed = side != sandbox.side and name not in sandbox.given
        rows.append(
            [name, f"{side}{', supposed' * is_supposed}", words, odds, under_fire(sandbox, name)]
        )
    return Table(["Figure", "Side", "Order", "Odds", "Danger"], rows)


def _routes(sandbox: Sandbox) -> list[tuple[str, Table]]:
    tables = []
    for name, route in sandbox.routes.items():
        whole, *legs = route_words(route)
        rows = [[str(number), leg] for number, leg in enumerate(legs, 1)]
        tables.append((f"{name}’s route. {whole}", Table(["Phase", "Move, and its risk"], rows)))
    return tables


def _matrices(sandbox: Sandbox) -> list[tuple[str, Table]]:
    everyone = sandbox.position.fighting()
    ours = [figure.name for figure in everyone if figure.side == sandbox.side]
    theirs = [figure.name for figure in everyone if sandbox.position.is_enemy(figure, sandbox.side)]
    tables = []
    for heading, attackers, targets in (("We hit", ours, theirs), ("They hit", theirs, ours)):
        for first in range(0, len(targets), TARGETS_ACROSS):
            some = targets[first : first + TARGETS_ACROSS]
            rows = [
                [name, *(": ".join(filter(None, cell(sandbox.attack(name, t)))) for t in some)]
                for name in attackers
            ]
            tables.append((heading, Table(["", *some], rows)))
    return tables
