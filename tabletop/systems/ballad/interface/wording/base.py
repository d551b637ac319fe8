"""What the sentences of the log share."""

from functools import singledispatch
from typing import Any

from tabletop.engine.facts import Fact
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ring


@singledispatch
def words(fact: Fact[Any], before: Firefight) -> Line | None:
    return None


def about(before: Firefight, who: str, text: str, rule: str, *details: str) -> Line:
    """A line that rings one figure on the map."""
    return Line(text, who, details, rule, (Ring(before[who].at),))
