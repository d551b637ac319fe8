"""The log's sentences."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tabletop.board.climbing import with_climbs
from tabletop.board.facts import Moved, Placed, Withdrew
from tabletop.engine.dice import total, working
from tabletop.engine.facts import Fact
from tabletop.secrecy import (
    named,
)
from tabletop.systems.common.facts import reason_words
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.gist import Gist
from tabletop.systems.protocol.marks import Arrow, Mark, Ray, Ring, Tone, Trail, Zone, arc
from tabletop.systems.step.interface.phrases import effect_said, intention
from tabletop.systems.step.rules import facts as f
from tabletop.systems.step.rules.actions import ACTIONS
from tabletop.systems.step.rules.orders import NOUNS
from tabletop.systems.step.rules.state import Encounter
from tabletop.systems.step.rules.weapons import steps_said
from tabletop.text import counted, listed


def words(fact: Fact[Any], before: Encounter) -> Line | None:
    for chapter in (_count, _weapons, _powers, _wounds):
        if line := chapter(fact, before):
            return line
    return None


def _about(
    before: Encounter, who: str, text: str, rule: str, tone: Tone = "plain", *details: str
) -> Line:
    return Line(text, who, details, rule, (Ring(before[who].at, tone),), tone=tone)


def _count(fact: Fact[Any], before: Encounter) -> Line | None:
    match fact:
        case f.CountCalled():
            return Line("The judge calls “Step!”", rule="Counts", kind="note")
        case f.Declared(order):
            text = intention(before, order)
            return Line(text, order.figure, rule=ACTIONS[order.action].heading, kind="order")
        case Moved(who, path) if not isinstance(fact, Placed):
            verb = "runs" if before[who].action == "run" else "moves"
            far = steps_said(round(path.length / before.yards(1), 1))
            trail = Trail(path.points, before[who].side, "walked")
            text = with_climbs(f"{who} {verb} {far}", before.terrain, path)
            return Line(f"{text}.", who, rule="Moving", marks=(trail,))
        case Withdrew(who, "surrendered"):
            return _about(before, who, f"{who} surrenders.", "Winning", "warning")
        case f.Obstructed(who):
            return Line(f"{who} stops short: someone is in the way.", who, rule="Moving")
        case f.Guarded(who, None):
            return Line(f"{who}’s guard ends.", who, rule="Guarding")
        case f.Guarded(who, target, reach):
            zone = Zone(arc(before[who].at, reach), before[who].side, "watched")
            return Line(
                f"{who} guards against {named(target)}.", who, rule="Guarding", marks=(zone,)
            )
        case f.KeptOff(who, guard):
            return _about(before, who, f"{guard}’s guard keeps {who} off.", "Guarding", "warning")
        case f.Foiled(who, action, reason):
            plan = before[who].plan
            what = action if action not in NOUNS else plan and plan.using
            text = f"{who}’s {what} comes to nothing. {reason_words(reason)}"
            return Line(text, who, rule=ACTIONS[action].heading, tone="warning")
    return None


def _weapons(fact: Fact[Any], before: Encounter) -> Line | None:
    match fact:
        case f.Readied(who, hand, readied, by) if by != "attack":
            weapon = before.weapons(before[who]).get(hand, "weapon")
            if by == "parry":
                text = f"{who}’s parry {'readies' if readied else 'unreadies'} the {weapon}."
            else:
                text = f"{who} {'readies' if hand == before[who].hand else 'draws'} the {weapon}."
            return Line(text, who, rule="Readying")
        case f.ShotCalled(who, feat, overreaches, ep):
            what = f"calls a shot ({feat})" if feat else "must overreach"
            what += " and overreaches" * bool(feat and overreaches)
            text = f"{who} {what}, for {before[who].ep - ep} EP."
            return Line(text, who, (f"{ep} EP left.",), "Called shots")
        case f.FeatDone(who, None):
            return _about(before, who, f"The judge decides {who}’s feat.", "Called shots")
        case f.FeatDone(who, target):
            text = f"{who}’s feat against {named(target)} comes off, as the judge describes."
            return Line(text, who, rule="Called shots", tone="good")
        case f.Fired(who, shots, risk, exploded, damage):
            gun, why = before.weapon(before[who]), f"On use {shots} the chance is {risk}%."
            if exploded:
                text = f"{who}’s {gun} explodes, for {damage} damage to {who}."
                return _about(before, who, text, "Firearms", "bad", why)
            return Line(f"{who}’s {gun} does not explode.", who, (why,), "Firearms")
        case f.Checked():
            return _checked(fact, before)
        case f.ArmourTried(who, result):
            what = "is of high quality, and holds" if result == "high quality" else result
            tone: Tone = "bad" if result == "breaks" else "plain"
            return _about(before, who, f"{who}’s armour {what}.", "Armour", tone)
    return None


def _checked(fact: f.Checked, before: Encounter) -> Line:
    who, target, means, hits = fact.who, fact.target, fact.means, fact.result != "miss"
    if fact.manner == "lasting":
        text = f"{target} {'struggles against' if hits else 'overcomes'} {means}"
    elif fact.manner == "power":
        text = f"{means} {'hits' if hits else 'misses'} {target}"
    else:
        text = f"{who} {'hits' if hits else 'misses'} {target} with the {means}"
    if fact.damage or fact.soaked:
        text += f", for {fact.damage} damage"
        text += f" after armour soaks {fact.soaked}" * bool(fact.soaked)
    if defence := _defence_met(fact):
        text += f", {'through' if hits else 'against'} a {defence}"
    text += "." + f" {target}’s defence fails critically." * (fact.result == "critical")
    ends = before[who].at, before[target].at, before[who].side
    mark: Mark = Arrow(*ends, "blow") if fact.manner == "melee" else Ray(*ends, "fired")
    return Line(
        f"The judge rules: {text}" if fact.is_ruled else text,
        who,
        (f"It needs {total(fact.modifiers)} or less: {working(fact.modifiers)}.",),
        "Resisting" if fact.manner == "lasting" else "Checks",
        (mark,),
        tone="bad" if hits and fact.manner != "lasting" else "plain",
    )


def _defence_met(fact: f.Checked) -> str | None:
    firsts = (modifier.reason.partition(" (")[0] for modifier in fact.modifiers)
    return next((word for word in firsts if word in ("parry", "dodge")), None)


def _powers(fact: Fact[Any], before: Encounter) -> Line | None:
    match fact:
        case f.Progressed(who, None) if old := before[who].progress:
            text = f"{who} breaks off {old.name}, and must begin it again."
            return Line(text, who, rule=ACTIONS[old.action].heading, tone="warning")
        case f.Progressed(who, now) if now:
            verb = "is casting" if now.action == "cast" else "is working at"
            text = f"{who} {verb} {now.name}: count {now.done} of {now.needed}."
            return _about(before, who, text, ACTIONS[now.action].heading)
        case f.Used(who, action, name, target, ep, spent):
            hero = before[who]
            text = f"{who} {'casts' if action == 'cast' else 'uses'} {name}"
            text += f" on {target}" * (target != who) + f", for {hero.ep - ep} EP" * (ep != hero.ep)
            if spent is not None:
                text += f", leaving {counted(hero.charges(name) - 1, 'charge')}"
            return _about(before, who, f"{text}.", ACTIONS[action].heading)
        case f.Affected(who, effect):
            text = f"{who} is under {effect_said(effect)}"
            text += (
                f", while {named(effect.by)} concentrates." if effect.needs_concentration else "."
            )
            return _about(before, who, text, "Lasting effects", "warning")
        case f.Faded(who, effect, why):
            cause = {
                "time": "its time is up",
                "concentration": f"{named(effect.by)} is not concentrating",
                "resisted": "it has been resisted",
                "death": f"{who} is dead",
                "judge": "the judge lifts it",
            }[why]
            return Line(f"{effect.name} on {who} ends: {cause}.", who, rule="Lasting effects")
        case f.Healed(who, points):
            text = f"{who} is healed by up to {points} HP."
            return _about(before, who, text, "Wounds and death", "good")
        case f.Repaired(who):
            return _about(before, who, f"{who}’s armour is repaired.", "Armour", "good")
    return None


def _wounds(fact: Fact[Any], before: Encounter) -> Line | None:
    match fact:
        case f.Tallied(who, hp) if hp and hp != before[who].hp:
            hero, after = before[who], fact.apply(before)
            parts = [f"{who} has {hp} of {before.number(hero, 'hp')} HP"]
            was, is_now = before.is_wounded(hero), after.is_wounded(after[who])
            if is_now and not was:
                parts.append(f"is wounded: −{before.rules.wounds.penalty} on all actions")
            elif was and not is_now:
                parts.append("is no longer wounded")
            tone: Tone = "warning" if is_now else "plain"
            return Line(f"{listed(parts)}.", who, rule="Wounds and death", tone=tone)
        case f.Died(who):
            return _about(
                before, who, f"{who} has no HP left, and dies.", "Wounds and death", "bad"
            )
        case f.Revived(who, hp, ep):
            text = f"{who} returns to life, with {hp} HP and {ep} EP."
            return _about(before, who, text, "Revival", "good")
    return None


def rumours(fact: Fact[Any]) -> Iterator[Line]:
    """Lines for a side that knows only one of the two figures in a fact."""
    match fact:
        case f.Checked(_, target, means, "lasting", _, result):
            verb = "overcomes" if result == "miss" else "struggles against"
            yield Line(f"{target} {verb} {means}.", target, rule="Resisting")
        case f.Checked(who, target):
            verb = "misses" if fact.result == "miss" else "hits"
            harm = f", for {fact.damage} damage" * bool(fact.damage)
            gist = Gist("attack", target=target, hits=fact.result != "miss", cause="someone unseen")
            if fact.damage:
                gist = replace(gist, note=f"{fact.damage} damage", weight="notable")
            yield Line(f"Someone unseen {verb} {target}{harm}.", target, rule="Checks", gist=gist)
            yield Line(f"{who} attacks someone unseen.", who, rule="Checks")
        case f.KeptOff(who):
            yield Line(f"Someone unseen keeps {who} off.", who, rule="Guarding", tone="warning")
