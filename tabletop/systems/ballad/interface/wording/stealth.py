"""The log's words for being seen and heard."""

from dataclasses import replace

from tabletop.secrecy import named
from tabletop.systems.ballad.interface.stealth import noise_words
from tabletop.systems.ballad.interface.wording.base import about, words
from tabletop.systems.ballad.rules.facts import stealth as facts
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ring
from tabletop.text import capital, place


@words.register
def _noticed(fact: facts.Noticed, before: Firefight) -> Line:
    what = {
        "enemy": f"sees {named(fact.other)}",
        "body": f"sees that {named(fact.other)} has fallen",
        "noise": "is startled by the noise",
        "attacked": "is startled by the attack",
        "engaged": "is taken by surprise, and cannot defend in the first exchange",
    }[fact.cause]
    line = about(before, fact.who, f"{fact.who} {what}.", "The unaware")
    return replace(line, tone="warning")


@words.register
def _awareness_changed(fact: facts.AwarenessChanged, before: Firefight) -> Line:
    if fact.unaware:
        return about(before, fact.who, f"{fact.who} is now unaware.", "The unaware")
    when = "this" if fact.aware_from == before.phase else "the next"
    text = f"{fact.who} is aware, and raises the alarm if still fighting as {when} phase ends."
    return about(before, fact.who, text, "The unaware")


@words.register
def _alarm_raised(fact: facts.AlarmRaised, before: Firefight) -> Line:
    marks = (Ring(before[fact.who].at, "bad"),) if fact.who else ()
    text = f"{capital(named(fact.who))} raises the alarm."
    details = ("Everyone on that side is aware.",)
    return Line(text, fact.who or None, details, "The unaware", marks, tone="warning")


@words.register
def _turned(fact: facts.Turned, before: Firefight) -> Line | None:
    text = f"{fact.who} hears something, and turns to look."
    return about(before, fact.who, text, "Noise") if fact.at_a_noise else None


@words.register
def _heard(fact: facts.Heard, before: Firefight) -> Line:
    noise = fact.noise
    text = f"{fact.who} hears {noise_words(noise.kind)}, from somewhere near {place(noise.at)}."
    return Line(text, fact.who, (), "Noise", (Ring(noise.at, "warning"),))
