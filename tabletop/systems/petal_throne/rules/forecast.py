"""The odds of a blow, a shot or a spell, from the rule that plays it."""

from dataclasses import replace
from functools import partial

from tabletop.engine.dice import Modifier, stack
from tabletop.engine.odds import odds
from tabletop.systems.common.attacks import Prospect
from tabletop.systems.petal_throne.rules.actions import ACTIONS
from tabletop.systems.petal_throne.rules.combat import arm, effect_of, needed
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.reach import RANGES, range_of
from tabletop.systems.petal_throne.rules.state import Encounter
from tabletop.systems.petal_throne.rules.tables import D100


def prospect(position: Encounter, order: PetalOrder) -> Prospect:
    fighter, target = position[order.figure], position[order.target or ""]
    found = Prospect(
        fighter.name,
        target.name,
        odds(partial(ACTIONS[order.action].carry_out, order=order), position),
    )
    if order.action == "cast":
        failure = position.rules.failure(fighter.level)
        chances = stack(Modifier(D100, "out of"), Modifier(-failure, f"level {fighter.level}"))
        note = f"It {effect_of(position.rules.spells[order.spell or ''])}."
        return replace(
            found, sums={"percent that work": chances}, terms=order.spell or "", notes=(note,)
        )
    is_shot = order.action == "shoot"
    weapon, damage = arm(position, fighter, is_shot)
    band = f", {RANGES[range_of(position, fighter, target)]} range" if is_shot else ""
    return replace(
        found,
        sums={"needed on a d20": needed(position, fighter, target, is_shot)},
        terms=weapon + band,
        notes=(f"The {weapon} deals {damage.notation}, and {target.name} has {target.hp} HP.",),
    )
