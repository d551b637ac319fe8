"""The log's words for reactions to a move."""

from tabletop.systems.ballad.interface.wording.base import about, words
from tabletop.systems.ballad.rules import facts
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ray
from tabletop.text import listed


@words.register
def _met(fact: facts.Met, before: Firefight) -> Line:
    mover, other = before[fact.who], before[fact.other]
    text, rule = {
        "covering": (f"{fact.who} comes into {fact.other}’s sights.", "Covering Fire"),
        "suppressive": (f"{fact.who} is in {fact.other}’s beaten zone.", "Suppressive Fire"),
        "unforeseen": (f"{fact.who} catches sight of {fact.other}.", "Unforeseen enemies"),
    }[fact.kind]
    viewer, seen = (mover, other) if fact.kind == "unforeseen" else (other, mover)
    return Line(text, fact.who, (), rule, (Ray(viewer.at, seen.at, viewer.side, "sight"),))


@words.register
def _halted(fact: facts.Halted, before: Firefight) -> Line:
    return about(before, fact.who, f"{fact.who} halts.", "Unforeseen enemies")


@words.register
def _volunteered(fact: facts.Volunteered, before: Firefight) -> Line:
    shield = fact.shield
    odds = "for certain" if shield.for_certain else "on a 50/50"
    text = f"{shield.name} steps in, and will take {fact.shooter}’s bullet {odds}."
    hidden = listed(map(before.terrain.measures.location, shield.locations))
    return about(before, shield.name, text, "Taking a bullet", f"That covers the {hidden}.")
