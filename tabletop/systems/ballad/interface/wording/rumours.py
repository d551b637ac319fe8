"""What a side is told of a fact that also concerns a figure which it does not know."""

from collections.abc import Iterator
from typing import Any

from tabletop.engine.facts import Fact
from tabletop.systems.ballad.rules.facts import Fired, Paused
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.gist import MOVE, Gist


def rumours(fact: Fact[Any]) -> Iterator[Line]:
    if isinstance(fact, Fired):
        shooter, target = fact.shot.shooter, fact.shot.target
        text = f"Someone unseen fires at {target}, and {'hits' if fact.hits else 'misses'}."
        gist = Gist("attack", target=target, hits=fact.hits, cause="a shot from someone unseen")
        yield Line(text, target, rule="Shooting", tone="warning", gist=gist)
        gist = Gist("attack", by=shooter, cause=f"{shooter}’s shot")
        yield Line(f"{shooter} fires at someone unseen.", shooter, rule="Shooting", gist=gist)
    elif isinstance(fact, Paused):
        yield Line(f"{fact.who} pauses.", fact.who, rule="Pauses", gist=MOVE)
