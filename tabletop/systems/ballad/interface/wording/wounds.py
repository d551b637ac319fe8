"""The log's words for wounds."""

from tabletop.engine.dice import total, working
from tabletop.systems.ballad.interface.wording.base import about, words
from tabletop.systems.ballad.rules import facts
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ring


@words.register
def _wounded(fact: facts.Wounded, before: Firefight) -> Line:
    wound, who = fact.wound, fact.who
    text = f"{who} takes a level {wound.level} wound to the {wound.location}"
    if not wound.level:
        text = f"{who} is struck on the {wound.location}, and is not hurt."
    elif wound.effect in ("down", "dead"):
        text += f", and is {wound.effect}."
    else:
        text += f": stun {fact.stun}, pain {wound.pain}, bleeding {wound.bleed}."
    if wound.effect == "useless":
        text += f" The {wound.location} is useless" + (f", and {who} falls." if fact.falls else ".")
    details: tuple[str, ...] = (f"Level {total(fact.working)}: {working(fact.working)}.",)
    if wound.effect == "down" and wound.bleed:
        details += (f"Bleeding {wound.bleed}: {who} may die without First Aid.",)
    if wound.pain and wound.effect not in ("down", "dead") and (grit := before[who].stats.grit):
        details += (f"Grit takes {grit} off {who}’s pain in all.",)
    marks = (Ring(before[who].at, "bad"),)
    return Line(text, who, details, "Wounds", marks, tone="bad" if wound.level else "plain")


@words.register
def _bled(fact: facts.Bled, before: Firefight) -> Line:
    fighter = before[fact.who]
    if fact.health == fighter.health:
        text = f"{fact.who} bleeds, and bears it."
    elif fact.health > 0:
        text = f"{fact.who} bleeds, and is left with {fact.health} health."
    elif fighter.status == "down":
        text = f"{fact.who} bleeds to death."
    else:
        text = f"{fact.who} bleeds, and is down."
    details = (f"RS {fact.required}, for bleeding {fighter.bleeding}.",)
    return Line(text, fact.who, details, "Bleeding", (Ring(fighter.at, "bad"),))


@words.register
def _bandaged(fact: facts.Bandaged, before: Firefight) -> Line:
    location = before[fact.patient].wounds[fact.wound].location
    text = f"{fact.who} gives First Aid, and stops the bleeding from {fact.patient}’s {location}."
    return about(before, fact.who, text, "Bleeding")
