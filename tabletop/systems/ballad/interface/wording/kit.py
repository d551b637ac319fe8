"""The log's words for kit and grenades."""

from tabletop.engine.dice import total, working
from tabletop.systems.ballad.interface.phrases import burst_zone
from tabletop.systems.ballad.interface.wording.base import about, words
from tabletop.systems.ballad.rules.facts.kit import Caught, PickedUp, Rearmed, Threw, WentOff
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Mark, Ray, Ring
from tabletop.text import counted, place, yards


@words.register
def _rearmed(fact: Rearmed, before: Firefight) -> Line:
    who, hand = fact.arms.who, fact.arms.hand
    assert hand is not None
    deed = f"picks up {fact.fallen.who}’s" if fact.fallen else "draws the"
    text = f"{who} {deed} {hand.name}: {counted(hand.ammo, 'round')}."
    if fact.fallen and (stats := before[who].stats).gun and stats.sidearm:
        text += f" {who} leaves the {stats.gun_name} in its place."
    return about(before, who, text, "Kit")


@words.register
def _picked_up(fact: PickedUp, before: Firefight) -> Line:
    return about(before, fact.who, f"{fact.who} picks up {fact.fallen}’s {fact.item}.", "Kit")


@words.register
def _threw(fact: Threw, before: Firefight) -> Line:
    grenade, thrower = fact.grenade, before[fact.grenade.by]
    score = f"{counted(fact.successes, 'success', 'successes')} against RS {total(fact.required)}"
    result = f"misses, and it lands at {place(grenade.at)}" if fact.lacking else "it lands there"
    text = f"{thrower.name} throws the {grenade.item} at {place(fact.aimed_at)}"
    text += f"{' but' if fact.lacking else ', and'} {result}: {score}."
    details = (
        f"Pool {total(fact.pool)}: {working(fact.pool)}.",
        f"RS {total(fact.required)}: {working(fact.required)}.",
    )
    marks = (Ray(thrower.at, grenade.at, thrower.side, "fired"),)
    return Line(text, thrower.name, details, "Throwing", marks)


@words.register
def _went_off(fact: WentOff, before: Firefight) -> Line:
    by, item, at = fact.grenade.by, fact.grenade.item, fact.grenade.at
    blast = (zone for zone in burst_zone(before, by, item, at) if zone.style == "blast")
    marks: tuple[Mark, ...] = (*blast, Ring(at, "bad"))
    return Line(f"{by}’s {item} goes off at {place(at)}.", None, (), "Throwing", marks)


@words.register
def _caught(fact: Caught, before: Firefight) -> Line:
    text = f"{fact.who} is {yards(fact.distance)} from a blast"
    if fact.location is None:
        text += ", and has full cover."
    elif fact.wall is None:
        text += "."
    elif fact.armour is None:
        text += f", but the {fact.wall} shelters the {fact.location}."
    else:
        text += f", which goes through the {fact.wall}, armour {fact.armour}."
    return about(before, fact.who, text, "Throwing")
