"""A plan as a table with a row for each figure and a column for each phase, and on the map."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import shapely

from tabletop.board.scenario import Fallback, Order
from tabletop.geometry.movement.paths import Path
from tabletop.planning.sandbox import Sandbox
from tabletop.progress import go_on, report
from tabletop.systems.protocol.display import Card, Preview
from tabletop.systems.protocol.marks import Ghost, Mark, Tag, Trail
from tabletop.systems.protocol.tactics import SUPPOSITIONS
from tabletop.text import capital, counted, listed, loose, percent

SUPPOSED = "Later phases suppose that nobody is hit, signals are on time and enemies go as plotted."
MEASURES = re.compile(r" \(\d[^()]*\)")
"""The range and cover in an order's summary, for which a cell has no room."""


@dataclass(frozen=True)
class Cell:
    """One figure in one phase."""

    order: Order | None = None
    words: str = ""
    odds: str = ""
    notes: tuple[str, ...] = ()
    """Such as its fallback and a route's risk. Its signal and what it waits for are in `words`."""
    left: str = ""
    """The Actions and rounds with which the figure begins the phase."""
    warnings: tuple[str, ...] = ()


Move = tuple[Order, Trail]


@dataclass
class Outlook:
    """A plan's moves and cells. One thread may show them while another fills them in."""

    moves: list[Move] | None = None
    cells: dict[tuple[str, int], Cell] = field(default_factory=dict)
    """By figure and phase."""

    def fill(self, sandbox: Sandbox, last: int) -> None:
        """Work out the moves, and then the cells up to the `last` phase. Raises Cancelled."""
        self.moves, names = list(moves(sandbox)), rows(sandbox)
        for number, name in enumerate(names):
            for phase in range(sandbox.base.phase, last + 1):
                report("Looking ahead", number / len(names))
                self.cells[name, phase] = cell(sandbox.at(phase), name)

    def over(self, earlier: "Outlook") -> "Outlook":
        """What has been filled in so far, and an earlier outlook for the rest."""
        found = earlier.moves if self.moves is None else self.moves
        return Outlook(found, earlier.cells | self.cells.copy())


def rows(sandbox: Sandbox) -> list[str]:
    """The figures that can be given orders, the planning side first."""
    position, tactics = sandbox.base, sandbox.system.tactics
    names = (name for name in position.figures if tactics.may_be_ordered(position, name))
    return sorted(names, key=lambda name: position[name].side != sandbox.side)


def heading(sandbox: Sandbox, phase: int) -> str:
    """A phase's place in the plan, by which the map marks it, and its name in the game."""
    turn = sandbox.system.presenter.turn(replace(sandbox.base, phase=phase))
    return f"{phase - sandbox.base.phase + 1}. {turn.title}"


def cell(sandbox: Sandbox, name: str) -> Cell:
    """A figure's cell in the phase that the sandbox looks at."""
    start, order = sandbox.start, sandbox.orders.get(name)
    if not sandbox.system.tactics.may_be_ordered(start, name):
        state = "In melee" if start[name].is_fighting else capital(start[name].condition)
        return Cell(order, left=state)
    left = _left(sandbox.system.presenter.card(start, name))
    if order is None:
        has_declared = name in sandbox.given and sandbox.phase == sandbox.base.phase
        return Cell(notes=("has declared already",) * has_declared, left=left)
    preview = sandbox.preview(name)
    words = MEASURES.sub("", preview.summary.removeprefix(f"{name} will ")).rstrip(".")
    words += f", signal “{order.signal}”" * bool(order.signal)
    chance = preview.assessment.chance if order.target and preview.assessment else None
    return Cell(
        order,
        f"{cue}: {words}" if (cue := _cue(order)) else capital(words),
        "" if chance is None or preview.objections else percent(chance),
        tuple(_notes(sandbox, order)),
        left,
        (
            *_objections(sandbox, order, preview),
            *_friends_in_the_line(order, preview),
            *_late(sandbox, order),
            *alerts(preview),
        ),
    )


def fallback_name(fallback: Fallback) -> str:
    """A fallback in a word or two. Not every system's attack is a shot."""
    return "attack" if fallback == "shoot" else fallback


def _objections(sandbox: Sandbox, order: Order, preview: Preview) -> Iterator[str]:
    """Why the order would be refused. What is said of an enemy may not hold by a later phase."""
    start, target = sandbox.start, order.target
    is_later = sandbox.phase > sandbox.base.phase
    for each in preview.objections:
        if (
            is_later
            and target
            and target in each
            and start.is_enemy(start[target], start[order.figure])
        ):
            yield f"Unless {target} moves: {each}"
        else:
            yield each


def _left(card: Card) -> str:
    actions = [counted(card.actions[0], "Action")] if card.actions[1] else []
    rounds = [counted(left, "round") for name, left, _ in card.tracks if name == "Rounds"]
    return ", ".join(actions + rounds)


def _cue(order: Order) -> str:
    code = [f"on “{order.wait_for}”"] if order.wait_for else []
    down = [f"once {order.wait_for_down} is down"] if order.wait_for_down else []
    return capital(listed(code + down))


def _notes(sandbox: Sandbox, order: Order) -> Iterator[str]:
    if sandbox.is_declared(order):
        yield "has declared already"
    if (risk := sandbox.risk_of(order)) is not None:
        supposition = sandbox.routes[order.figure].supposition
        yield f"struck {percent(risk)} {SUPPOSITIONS[supposition].clause}"
    if order.fallback != "hold":
        yield f"fallback: {fallback_name(order.fallback)}"


def alerts(preview: Preview) -> list[str]:
    """Which unaware guards would notice an order."""
    return [f"{mark.text}." for mark in preview.marks if isinstance(mark, Tag) and mark.is_alert]


def _friends_in_the_line(order: Order, preview: Preview) -> Iterator[str]:
    for each in preview.assessment.bar if order.target and preview.assessment else ():
        if each.label == "friendly fire" and each.share:
            yield f"A friend is in the line: {percent(each.share)} friendly fire."


def _late(sandbox: Sandbox, order: Order) -> Iterator[str]:
    """A warning if the plan gives the order's signal only in a later phase."""
    side = sandbox.base[order.figure].side
    givers = [
        each
        for each in sandbox.all_orders()
        if order.wait_for and loose(each.signal) == loose(order.wait_for)
        if sandbox.base[each.figure].side == side
    ]
    if givers and (delay := givers[0].phase - order.phase) > 0:
        yield f"The signal comes {counted(delay, 'phase')} later, from {givers[0].figure}."


def moves(sandbox: Sandbox) -> Iterator[Move]:
    """Each order that moves its figure, with the way that it goes."""
    for phase in sandbox.phases:
        go_on()
        for name, order in sandbox.at(phase).orders.items():
            before, after = (sandbox.at(phase + n).start[name] for n in (0, 1))
            if before.at != after.at:
                # The move may stop short of the path's end.
                way = shapely.LineString([before.at, *(order.path or [after.at])])
                gone = Path.through(before.at, order.path).part(
                    0, way.project(shapely.Point(after.at))
                )
                yield order, Trail((before.at, *gone.points[1:-1], after.at), before.side)


def ghosts(sandbox: Sandbox, planned: Iterable[Move], but: str | None = None) -> Iterator[Mark]:
    """Every planned move: with ghosts where figures have been, and where they are still to go.

    `but` is the figure whose move in the phase that is looked at is left out, as it has a draft.
    """
    for order, trail in planned:
        if order.phase < sandbox.phase:
            yield from (replace(trail, style="walked"), Ghost(trail.points[0], trail.side))
        if order.phase < sandbox.phase or (order.phase, order.figure) == (sandbox.phase, but):
            continue
        number, end = order.phase - sandbox.base.phase + 1, trail.points[-1]
        yield from (trail, Ghost(end, trail.side), Tag(end, str(number), side=trail.side))
