"""A plan in words and marks, for the screen and for paper."""

from collections.abc import Iterator

from tabletop.planning.sandbox import Sandbox
from tabletop.systems.protocol.display import Preview
from tabletop.systems.protocol.marks import Ghost, Mark, Tag, Trail
from tabletop.systems.protocol.tactics import SUPPOSITIONS, Route
from tabletop.text import capital, counted, listed, percent, yards


def cell(attack: Preview) -> tuple[str, str]:
    """The odds of one figure against another, and what decides them."""
    if (odds := attack.assessment) is None:
        return "", ""
    if odds.chance is None:
        return "", odds.headline
    return percent(odds.chance), odds.terms


def under_fire(sandbox: Sandbox, name: str) -> str:
    peril = sandbox.system.tactics.peril(sandbox.position, name)
    if peril is None or not peril.attackers:
        return ""
    return (
        f"Under fire from {listed(peril.attackers)}: struck {percent(peril.struck)}, "
        f"down or dead {percent(peril.down)}."
    )


def route_words(route: Route) -> list[str]:
    """A sentence for the whole route, and then one for each phase."""
    length = f"{yards(route.path.length)} in {counted(len(route.legs), 'phase')}"
    legs = (f"{capital(leg.words)}: {percent(leg.risk)}" for leg in route.legs)
    supposing = SUPPOSITIONS[route.supposition].clause
    return [f"Struck {percent(route.risk)} {supposing}. {length}.", *legs]


def route_marks(route: Route, side: str) -> Iterator[Mark]:
    for number, leg in enumerate(route.legs, 1):
        yield Trail(leg.path.points, side, "walked")
        yield Ghost(leg.path.end, side)
        yield Tag(leg.path.end, f"{number}: {percent(leg.risk)}", side=side)
