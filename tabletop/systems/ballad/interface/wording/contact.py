"""The log's words for engaging and hostages."""

from dataclasses import replace

from tabletop.systems.ballad.interface.wording.base import about, words
from tabletop.systems.ballad.rules import facts
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Pause
from tabletop.text import listed


@words.register
def _set_out(fact: facts.SetOut, before: Firefight) -> Line | None:
    text = f"{fact.who} must first face the fire of {listed(fact.waits_for)}."
    marks = (Pause(before[fact.who].at),)
    return Line(text, fact.who, (), "Engage and Charge", marks) if fact.waits_for else None


@words.register
def _raced(fact: facts.Raced, before: Firefight) -> Line:
    text = f"{fact.sprinter} {'outruns' if fact.escapes else 'cannot outrun'} {fact.engager}."
    return about(before, fact.sprinter, text, "Engage and Charge", f"It takes BS {fact.needed}.")


@words.register
def _engaged(fact: facts.Engaged, before: Firefight) -> Line:
    line = about(before, fact.who, f"{fact.who} engages {fact.target}.", "Engage and Charge")
    return replace(line, tone="warning")


@words.register
def _fell_short(fact: facts.FellShort, before: Firefight) -> Line:
    return about(before, fact.who, f"{fact.who} does not reach {fact.target}.", "Engage and Charge")


@words.register
def _grabbed(fact: facts.Grabbed, before: Firefight) -> Line:
    text = {
        "yielded": f"{fact.victim} yields, and is {fact.who}’s hostage.",
        "overpowered": f"{fact.who} takes {fact.victim} hostage.",
        "resisted": f"{fact.victim} fights off {fact.who}’s grab.",
    }[fact.outcome]
    return about(before, fact.who, text, "Hostages")


@words.register
def _released(fact: facts.Released, before: Firefight) -> Line:
    text = f"{fact.who} {'releases' if fact.by_choice else 'loses hold of'} {fact.victim}."
    return about(before, fact.victim, text, "Hostages")


@words.register
def _struggled(fact: facts.Struggled, before: Firefight) -> Line:
    deed = "breaks free of" if fact.is_free else "cannot break free of"
    return about(before, fact.who, f"{fact.who} {deed} {fact.holder}.", "Hostages")
