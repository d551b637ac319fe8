"""Blows and shots as they are acted out on the map."""

from collections.abc import Sequence
from dataclasses import replace

from tabletop.engine.dice import total
from tabletop.systems.common.effects import missile_of, tracer
from tabletop.systems.fantasy_trip.rules import facts
from tabletop.systems.fantasy_trip.rules.aiming import RANGED
from tabletop.systems.fantasy_trip.rules.state import Arena
from tabletop.systems.fantasy_trip.rules.tables import TIMES
from tabletop.systems.protocol.effects import Animation, KnownFact, ResultCard, Swing
from tabletop.text import counted


def animation(position: Arena, told: Sequence[KnownFact]) -> Animation:
    match fact := told[0].fact:
        case facts.Announced():
            return _attack(position, fact, told)
        case facts.Hurt(who, _, _, hits):
            word = "WOUND" if hits else "UNHURT"
            return Animation((ResultCard(position[who].at, word, _harm(fact), (), bool(hits)),))
    return Animation()


def _attack(position: Arena, attack: facts.Announced, told: Sequence[KnownFact]) -> Animation:
    """An attack with its Counter and its damage. There is nothing to show until it is rolled."""
    who, target, length = attack.who, attack.target, 1
    start, at = position[who].at, position[target].at
    card = ResultCard(at, "", target)
    for each in told[1:]:
        match each.fact:
            case facts.Attacked(_, _, dx, _, _, result):
                hits = bool(TIMES[result])
                word = result.upper() if TIMES[result] > 1 else "HIT" if hits else "MISS"
                card = ResultCard(at, word, target, each.roll(who, f"against DX {total(dx)}"), hits)
            case facts.Countered(_, _, dx) as counter:
                card = replace(
                    card, rolls=card.rolls + each.roll(target, f"to counter at DX {total(dx)}")
                )
                card = replace(card, word="COUNTERED") if counter.works else card
            case facts.Hurt(victim) as hurt if victim == target:
                rolls = card.rolls + each.roll(who, "for damage", "for damage")
                card = replace(card, about=_harm(hurt), rolls=rolls, is_harm=bool(hurt.hits))
            case facts.CounterDeclared():
                pass
            case _:
                break
        length += 1
    if not card.word:
        return Animation()
    hits = card.word != "MISS"
    shot = tracer(position, start, at, missile_of(attack.item), hits)
    return Animation(
        (shot if attack.manner in RANGED else Swing(start, at, card.is_harm), card), length
    )


def _harm(fact: facts.Hurt) -> str:
    return f"{fact.who} · {counted(fact.hits, 'hit') if fact.hits else 'unhurt'}"
