"""Blows, shots and spells as they are acted out on the map."""

from collections.abc import Sequence
from dataclasses import replace

from tabletop.engine.dice import total
from tabletop.systems.common.effects import missile_of, tracer
from tabletop.systems.petal_throne.rules.facts import Attacked, Cast, Enchanted, Wounded
from tabletop.systems.petal_throne.rules.state import Encounter
from tabletop.systems.protocol.effects import Animation, Effect, KnownFact, ResultCard, Swing


def animation(position: Encounter, told: Sequence[KnownFact]) -> Animation:
    blow: Effect
    match fact := told[0].fact:
        case Attacked(who, target, weapon, band, needs, result):
            start, at, hits = position[who].at, position[target].at, result != "miss"
            shot = tracer(position, start, at, missile_of(weapon), hits)
            blow = shot if band else Swing(start, at, hits)
            rolls = told[0].roll(who, f"{total(needs)} needed")
            card = ResultCard(at, result.upper(), target, rolls, hits)
        case Cast(who, target, spell, failure, hits):
            at = position[target].at
            blow = tracer(position, position[who].at, at, "spell", hits)
            rolls = told[0].roll(who, f"over {failure} needed", "to cast")
            card = ResultCard(at, spell.upper() if hits else "FAILS", target, rolls, hits)
        case Wounded(who):
            return Animation((ResultCard(position[who].at, "WOUND", _harm(fact), (), True),))
        case _:
            return Animation()
    match told[1].fact if hits and len(told) > 1 else None:
        case Wounded(victim) as wound if victim == target:
            rolls += told[1].roll(who, "for damage", "for damage")
            return Animation((blow, replace(card, about=_harm(wound), rolls=rolls)), 2)
        case Enchanted(victim) if victim == target:
            return Animation((blow, card), 2)
    return Animation((blow, card))


def _harm(fact: Wounded) -> str:
    return f"{fact.who} · {fact.damage} damage"
