"""The log's words for reactions to a move."""

from tabletop.secrecy import named
from tabletop.systems.ballad.interface.phrases import TAKES_STANCE
from tabletop.systems.ballad.interface.wording.base import about, words
from tabletop.systems.ballad.rules import facts
from tabletop.systems.ballad.rules.sighting import cover_words
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ray
from tabletop.text import listed, signed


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


@words.register
def _drew(fact: facts.Drew, before: Firefight) -> Line:
    winner, loser = (fact.watcher, fact.other) if fact.is_first else (fact.other, fact.watcher)
    detail = "A watcher must win an ADR test to fire before a figure that comes out of cover."
    return about(before, winner, f"{winner} is quicker than {loser}.", "Covering Fire", detail)


@words.register
def _pinned(fact: facts.Pinned, before: Firefight) -> Line:
    text = (
        f"{fact.who} is pinned by {named(fact.gunner)}: "
        f"{signed(-fact.pin.dice)} dice until the end of the next phase."
    )
    return about(before, fact.who, text, "Suppressive Fire")


@words.register
def _took_cover(fact: facts.TookCover, before: Firefight) -> Line:
    how = "in time" if fact.is_in_time else "too late"
    text = (
        f"{fact.who} {TAKES_STANCE[fact.stance]} to take cover from {named(fact.shooter)}, {how}: "
        f"the shot meets {cover_words(fact.grade)}."
    )
    return about(before, fact.who, text, "Take Cover", "It spends the Action, and ends any move.")
