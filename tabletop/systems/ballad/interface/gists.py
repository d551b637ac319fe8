"""What the lines of a firefight and of a melee add to the story."""

from dataclasses import replace
from typing import Any

from tabletop.engine.dice import total
from tabletop.engine.facts import Fact
from tabletop.secrecy import UNSEEN, named
from tabletop.systems.ballad.interface.melee.wording import noun
from tabletop.systems.ballad.interface.phrases import gait, intended, intent
from tabletop.systems.ballad.interface.stealth import noise_words
from tabletop.systems.ballad.rules import facts
from tabletop.systems.ballad.rules.facts import kit, stealth
from tabletop.systems.ballad.rules.melee import facts as bout
from tabletop.systems.ballad.rules.melee.bout import current
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.protocol.gist import (
    AFTERMATH,
    DECISIVE,
    HOLD,
    LEAD_UP,
    MOVE,
    NOTABLE,
    ORDER,
    ROUTINE,
    Gist,
)
from tabletop.text import counted, signed

SHOTS = {
    "declared": "shot",
    "covering": "Covering Fire",
    "suppressive": "Suppressive Fire",
    "sudden": "snap shot",
}


def gist(fact: Fact[Any], before: Firefight) -> Gist | None:
    for subject in (_turns, _shots, _wounds, _grenades, _discoveries, _melee):
        if found := subject(fact, before):
            return found
    return None


def _turns(fact: Fact[Any], before: Firefight) -> Gist | None:
    match fact:
        case facts.Declared(plan=plan):
            unplaced = replace(plan, order=replace(plan.order, at=None))
            if not intended(before, unplaced):
                return HOLD
            if before.foes(before[plan.order.figure]):
                return ROUTINE
            headline = f"{plan.order.figure} will {intent(before, unplaced, named(UNSEEN))}"
            return Gist("order", headline)
        case facts.Advanced(who=who):
            return Gist("move", gait=f"{gait(before[who].plan)}s")
        case facts.Displaced(who=who, why="referee"):
            return Gist(headline=f"The referee moves {who}")
        case facts.Displaced():
            return Gist()
        case facts.ChangedStance() | facts.Paused() | facts.Landed() | facts.Halted():
            return MOVE
        case facts.HeldAction(who=who):
            plan = before[who].plan
            if plan.order.at:  # The reason may give the place.
                return Gist(headline=f"{who} cannot {plan.order.action} as ordered")
            return None if plan.acts else ROUTINE
        case facts.SetOut() | facts.LostAim():
            return ROUTINE
    return None


def _shots(fact: Fact[Any], before: Firefight) -> Gist | None:
    match fact:
        case facts.Aimed(shot=shot):
            aims = f"{shot.shooter} aims at {shot.target}"
            return Gist(headline=aims, note=f"{signed(fact.bonus)} dice")
        case facts.Zigzagged() | facts.Defended() | facts.Drew() | facts.TookCover():
            return LEAD_UP
        case facts.Met(kind="covering" | "suppressive"):
            return LEAD_UP
        case facts.Met():
            return MOVE
        case facts.Fired(shot=shot, hits=hits):
            score = _score(fact.successes, total(fact.required))
            note = "" if hits else score if total(fact.pool) > 0 else _hopeless(fact)
            cause = f"{shot.shooter}’s {SHOTS[shot.kind]}"
            return Gist(
                "attack", "", note, by=shot.shooter, target=shot.target, hits=hits, cause=cause
            )
        case facts.FiredAtLamp(who=who):
            if fact.hits:
                return ROUTINE
            score = _score(fact.successes, total(fact.required))
            return Gist(headline=f"{who} misses a lamp", note=score)
        case facts.StruckWall(target=target, wall=wall):
            is_through = fact.armour is not None
            note = f"{'through' if is_through else 'stopped by'} the {wall}"
            return Gist("result", note=note, target=target, hits=is_through)
        case facts.InTheLine(who=who, target=target, outcome="hit"):
            return Gist("result", note=f"in the way of {target}", target=who, hits=True)
        case facts.InTheLine(who=who, target=target, outcome="passed through"):
            headline, cause = f"The bullet goes on into {target}", f"a bullet through {who}"
            return Gist("attack", headline, target=target, hits=True, cause=cause)
        case facts.InTheLine(target=target):
            return Gist("result", target=target, hits=True)
        case facts.Strayed(victim=None):
            return AFTERMATH
        case facts.Strayed(victim=victim):
            return Gist("result", note="a stray bullet", target=victim or UNSEEN, hits=True)
        case facts.Pinned(who=who):
            return Gist(headline=f"{who} is pinned", note=f"by {named(fact.gunner)}")
    return None


def _hopeless(shot: facts.Fired) -> str:
    """Why a shot had no dice, such as “no chance: Hasty −6”."""
    costs = sorted((each for each in shot.pool if each.value < 0), key=lambda each: each.value)
    why = ", ".join(f"{each.reason} {signed(each.value)}" for each in costs[:2])
    return f"no chance: {why or 'no skill with the weapon'}"


def _score(successes: int, needed: int) -> str:
    return f"{counted(successes, 'success', 'successes')}, {needed} needed"


def _wounds(fact: Fact[Any], before: Firefight) -> Gist | None:
    match fact:
        case facts.Wounded(who=who, wound=wound):
            if not wound.level:
                return Gist("harm", f"{who} is hit", f"{wound.location}, no harm")
            note = f"{wound.location}, level {wound.level}"
            hurt = Gist("harm", f"{who} is hit", note, "notable")
            if wound.effect == "down" or wound.effect == "dead":
                is_news = before[who].status not in ("dead", wound.effect)
                return replace(hurt, fate=wound.effect if is_news else None)
            return hurt
        case facts.Bled(who=who, health=health):
            if health == before[who].health:
                return ROUTINE
            if health > 0:
                return Gist(
                    headline=f"{who} is losing blood", target=who, plural="are losing blood"
                )
            return Gist(cause="loss of blood")
    return None


def _grenades(fact: Fact[Any], before: Firefight) -> Gist | None:
    match fact:
        case kit.Threw(grenade=grenade):
            note = "it goes wide" if fact.lacking else "on target"
            return Gist(headline=f"{grenade.by} throws the {grenade.item}", note=note)
        case kit.WentOff(grenade=grenade):
            burst = before.rules.burst(grenade.item)
            headline = f"{grenade.by}’s {grenade.item} goes off"
            return Gist(
                headline=headline, weight="notable" if burst and burst.damage else "routine"
            )
        case kit.Caught(who=who):
            if fact.location is None or (fact.wall and fact.armour is None):
                return Gist(headline=f"{who} is sheltered from the blast")
            return Gist("attack", f"The blast hits {who}", target=who, hits=True, cause="a blast")
    return None


def _discoveries(fact: Fact[Any], before: Firefight) -> Gist | None:
    match fact:
        case stealth.Noticed(who=who, cause="noise"):
            return Gist(weight="notable", target=who, plural="are startled by the noise")
        case stealth.Noticed() | facts.Engaged():
            return NOTABLE
        case facts.Grabbed(outcome="yielded" | "overpowered"):
            return NOTABLE
        case stealth.AlarmRaised():
            return DECISIVE
        case stealth.AwarenessChanged(who=who, unaware=False):
            return Gist(
                "news",
                f"{who} is aware",
                "about to raise the alarm",
                target=who,
                plural="are aware",
            )
        case stealth.Heard(who=who, noise=noise):
            sound = noise_words(noise.kind)
            return Gist(headline=f"{who} hears {sound}", target=who, plural=f"hear {sound}")
    return None


def _melee(fact: Fact[Any], before: Firefight) -> Gist | None:
    match fact:
        case bout.ExchangeBegan():
            number = current(fact.apply(before)).exchange
            return Gist(headline=f"{('First', 'Second')[number - 1]} exchange")
        case bout.Manoeuvred(who=who):
            wanted = fact.duels[who].manoeuvres
            return (
                Gist("order", target=wanted.moves[0].against)
                if wanted.moves and not wanted.attacks
                else ORDER
            )
        case bout.Responded():
            return Gist("order", target=fact.against)
        case bout.Clashed(clash=clash):
            by, hits = clash.attacker, clash.margin > 0
            score = counted(clash.successes, "success", "successes")
            score += f" against a {clash.defence.title()} of {clash.saves}" if clash.defence else ""
            note, cause = "" if hits else score, f"{by}’s {noun(clash.blow)}"
            return Gist(
                "attack", "", note, by=by, target=clash.blow.against, hits=hits, cause=cause
            )
        case bout.Discharged():
            return LEAD_UP
        case bout.Shaken():
            return Gist("aftermath", target=fact.who)
        case bout.SteppedOut() | bout.Targeted(how="seized") | bout.Contested(over="steal"):
            return Gist()
        case bout.RoundBegan() | bout.TookGuard() | bout.Targeted() | bout.Contested():
            return ROUTINE
    return None
