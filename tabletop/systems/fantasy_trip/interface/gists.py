"""What the log's lines add to the story."""

from typing import Any

from tabletop.engine.dice import total
from tabletop.engine.facts import Fact
from tabletop.systems.fantasy_trip.rules import facts
from tabletop.systems.fantasy_trip.rules.state import Arena
from tabletop.systems.fantasy_trip.rules.tables import TIMES
from tabletop.systems.protocol.gist import AFTERMATH, HOLD, LEAD_UP, MOVE, NOTABLE, ROUTINE, Gist
from tabletop.text import counted


def gist(fact: Fact[Any], before: Arena) -> Gist | None:
    match fact:
        case facts.InitiativeWon() | facts.Ranked() | facts.Emptied():
            return ROUTINE
        case facts.Ordered(order) if order.is_idle and not order.path:
            return None if before.is_floored(before[order.figure]) else HOLD
        case facts.Turned(_, _, False):
            return MOVE
        case facts.Committed():
            return LEAD_UP
        case facts.Announced(who, target, _, item):
            return Gist("attack", note=item, by=who, target=target, cause=f"{who}’s {item}")
        case facts.CounterDeclared() | facts.Countered() | facts.Rearmed(_, "throw"):
            return AFTERMATH
        case facts.Attacked(who, target, dx, _, roll, result):
            hits = bool(TIMES[result])
            note = f"{result} damage" if TIMES[result] > 1 else ""
            note = note if hits else f"{roll} against DX {total(dx)}"
            return Gist("result", note=note, target=target, hits=hits)
        case facts.Hurt(who):
            if not fact.hits:
                return Gist("harm", f"{who} is hit", "no harm")
            is_up = fact.status == "up"
            note = counted(fact.hits, "hit") + f", ST {fact.st} left" * is_up
            note += ", knocked down" * (is_up and fact.is_felled)
            fate = None if fact.status == "up" else fact.status
            return Gist("harm", f"{who} is hit", note, "notable", fate=fate)
        case facts.Grappled(_, _, True) | facts.Rearmed(_, "shatter"):
            return NOTABLE
    return None
