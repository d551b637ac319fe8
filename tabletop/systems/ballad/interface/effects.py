"""Shots, blows and grenades as they are acted out on the map."""

import math
from collections.abc import Sequence
from dataclasses import replace

from tabletop.board.facts import LampChanged
from tabletop.engine.dice import total
from tabletop.geometry.plane import Point, between
from tabletop.secrecy import named
from tabletop.systems.ballad.interface.melee.wording import noun
from tabletop.systems.ballad.rules import facts
from tabletop.systems.ballad.rules.declarations import Shot
from tabletop.systems.ballad.rules.facts.kit import Threw, WentOff
from tabletop.systems.ballad.rules.melee.facts import Clashed
from tabletop.systems.ballad.rules.melee.state import Clash
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.common.effects import tracer
from tabletop.systems.protocol.effects import (
    Animation,
    Burst,
    Effect,
    KnownFact,
    ResultCard,
    Swing,
    Tracer,
)


def animation(position: Firefight, told: Sequence[KnownFact]) -> Animation:
    match fact := told[0].fact:
        case facts.Fired():
            return _shot(position, fact, told)
        case Clashed(clash):
            return _blow(position, clash, told)
        case facts.Wounded(who, wound):
            word = "WOUND" if wound.level else "UNHURT"
            return Animation(
                (ResultCard(position[who].at, word, _wound(fact), (), bool(wound.level)),)
            )
        case facts.FiredAtLamp(who):
            return _lamp_shot(position, fact, told)
        case facts.Suppressing(who) if (at := position[who].plan.order.at) is not None:
            spread = position.rules.suppression.radius * 0.6
            ends = ((at[0] + spread * math.cos(n), at[1] + spread * math.sin(n)) for n in (0, 2, 4))
            return Animation(tuple(Tracer(position[who].at, end, "bullet", None) for end in ends))
        case Threw(grenade):
            rolls = told[0].roll(grenade.by, f"{total(fact.required)} needed", "to throw")
            card = ResultCard(
                grenade.at, "WIDE" if fact.lacking else "ON TARGET", grenade.item, rolls
            )
            return Animation((Tracer(position[grenade.by].at, grenade.at, "thrown", None), card))
        case WentOff(grenade) if burst := position.rules.burst(grenade.item):
            return Animation((Burst(grenade.at, burst.radius, not burst.damage),))
    return Animation()


def _wound(fact: facts.Wounded) -> str:
    wound = fact.wound
    return f"{fact.who} · {wound.location} · {f'level {wound.level}' if wound.level else 'unhurt'}"


def _shot(position: Firefight, fired: facts.Fired, told: Sequence[KnownFact]) -> Animation:
    """A shot, followed through the lines that say where its bullet went."""
    shot, length = fired.shot, 1
    rolls = told[0].roll(shot.shooter, f"{total(fired.required)} needed", "to hit")
    at, start = position[shot.target].at, _muzzle(position, shot)
    card = ResultCard(at, "HIT" if fired.hits else "MISS", shot.target, rolls, fired.hits)
    path = tracer(position, start, at, "bullet", fired.hits)
    victim = shot.target if fired.hits else None
    for fact, _ in told[1:]:
        match fact:
            case facts.StruckWall(target, _, wall, None) if target == victim:
                path = Tracer(start, _on_the_wall(shot, fact), "bullet", "wall")
                card, victim = ResultCard(at, "COVER", f"the {wall} saves {target}", rolls), None
            case facts.InTheLine(who, _, _, "hit") | facts.Strayed(_, str(who)) if who:
                path, victim = Tracer(start, position[who].at, "bullet", "figure"), who
                card = ResultCard(path.end, "STRAY", who, rolls, True)
            case facts.InTheLine(_, target, _, "passed through"):
                # The holder's wound has a card of its own.
                path = replace(path, end=position[target].at)
            case facts.Wounded(who) if who == victim:
                card, victim = replace(card, about=_wound(fact)), None
            case facts.Strayed(_, whoever) if whoever is not None:
                card = replace(card, about=f"it finds {named(whoever)}")
            case facts.StruckWall() | facts.InTheLine() | facts.Strayed():
                pass
            case _:
                break
        length += 1
    # While real dice are rolled for the location, nobody knows where the bullet will end.
    is_in_flight = victim is not None and length == len(told)
    return Animation((card,) if is_in_flight else (path, card), length)


def _muzzle(position: Firefight, shot: Shot) -> Point:
    """Where the shooter stands, or its eye if it leans out from there."""
    at = position[shot.shooter].at
    return shot.eye[:2] if at == shot.origin else at


def _on_the_wall(shot: Shot, struck: facts.StruckWall) -> Point:
    eye, target = shot.eye[:2], shot.body.at
    whole = math.dist(eye, target)
    depths = (
        w.depth for w in shot.walls if w.label == struck.wall and w.armour is None and w.depth
    )
    return between(eye, target, min(depths, default=max(0, whole - 0.6)) / whole) if whole else eye


def _lamp_shot(
    position: Firefight, fact: facts.FiredAtLamp, told: Sequence[KnownFact]
) -> Animation:
    shooter = position[fact.who]
    at = shooter.plan.order.at or shooter.at
    rolls = told[0].roll(fact.who, f"{total(fact.required)} needed")
    card = ResultCard(at, "HIT" if fact.hits else "MISS", "the lamp", rolls)
    path = tracer(position, shooter.at, at, "bullet", False)
    if not fact.hits:
        return Animation((path, card))
    goes_out = any(isinstance(each.fact, LampChanged) for each in told[1:2])
    return Animation((Tracer(shooter.at, at, "bullet", "wall"), card), 1 + goes_out)


def _blow(position: Firefight, clash: Clash, told: Sequence[KnownFact]) -> Animation:
    target, lands = clash.blow.against, clash.margin > 0
    start, at = position[clash.attacker].at, position[target].at
    rolls = told[0].roll(clash.attacker) + (told[0].roll(target) if clash.defence else ())
    word = "HIT" if lands else (clash.defence or "miss").upper() if clash.successes else "MISS"
    card = ResultCard(at, word, f"{clash.attacker}’s {noun(clash.blow)} at {target}", rolls, lands)
    blow: Effect = Swing(start, at, lands)
    if clash.blow.kind == "melee shoot":
        blow = tracer(position, start, at, "bullet", lands)
    # Several blows may be rolled before any lands, and then each wound has its own card.
    match told[1].fact if lands and len(told) > 1 else None:
        case facts.Wounded(who, wound) as hurt if (who, wound.location) == (
            target,
            clash.blow.zone,
        ):
            return Animation((blow, replace(card, about=_wound(hurt))), 2)
    return Animation((blow, card))
