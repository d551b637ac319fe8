"""Smoke at the table: the referee's menu, and the log's words."""

from collections.abc import Iterator

from tabletop.board.position import AnyPosition
from tabletop.board.smoke import SmokeCleared, SmokeRose
from tabletop.geometry.plane import Point
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.gist import Gist
from tabletop.systems.protocol.marks import Ring
from tabletop.systems.protocol.rulings import Command
from tabletop.text import counted, place, yards


def clearing(position: AnyPosition, at: Point) -> Iterator[Command]:
    """The command that clears the smoke at a spot, if there is any."""
    if cloud := next((each for each in position.terrain.smoke if each.holds(at)), None):
        yield Command("clear smoke", "Clear the smoke", lambda r: r.record(SmokeCleared(cloud)))


def smoke_line(fact: SmokeRose | SmokeCleared, before: AnyPosition) -> Line:
    cloud = fact.smoke
    text = f"The smoke at {place(cloud.at)} clears."
    gist = Gist(headline="The smoke clears")
    if isinstance(fact, SmokeRose):
        text = f"Smoke rises at {place(cloud.at)}, and hides all within {yards(cloud.radius)}"
        more = None if cloud.last_phase is None else cloud.last_phase - before.phase
        text += "." if more is None else f" for {counted(more, 'more phase')}."
        note = f"for {counted(more, 'more phase')}" if more else ""
        gist = Gist(headline="Smoke rises", note=note, weight="notable")
    return Line(text, marks=(Ring(cloud.at),), gist=gist)
