"""Words for orders and effects that the panel, the cards and the log share."""

from tabletop.geometry.movement.paths import Path
from tabletop.systems.step.rules.actions import ACTIONS
from tabletop.systems.step.rules.orders import StepOrder
from tabletop.systems.step.rules.sheet import Power
from tabletop.systems.step.rules.state import Effect, Encounter, Hero
from tabletop.systems.step.rules.weapons import steps_said
from tabletop.text import counted, listed


def deed(position: Encounter, order: StepOrder) -> str:
    """What the figure will do besides moving, in words that follow "will"."""
    return ACTIONS[order.action].describe(position, order)


def intention(position: Encounter, order: StepOrder) -> str:
    length = Path.through(position[order.figure].at, order.path).length
    far = steps_said(round(length / position.yards(1), 1))
    if not length:
        return f"{order.figure} will {deed(position, order)}."
    if order.action in ("run", "hold"):
        return f"{order.figure} will {'run' if order.action == 'run' else 'move'} {far}."
    return f"{order.figure} will move {far} and {deed(position, order)}."


def _score(name: str) -> str:
    return "Attack and Accuracy" if name == "offence" else name.title()


def does(kind: str, score: str, amount: int) -> str:
    return {
        "damage": f"{amount} damage",
        "heal": f"heals {amount} HP",
        "hold": "no moving or acting",
        "weaken": f"{_score(score)} −{amount}",
        "boost": f"{_score(score)} +{amount}",
        "revive": "revives the dead",
        "repair": "repairs armour",
    }.get(kind, "as the judge describes")


def effect_said(effect: Effect) -> str:
    what = does(effect.kind, effect.score, effect.amount)
    return f"{effect.name} ({what}) to the end of count {effect.until}"


def power_said(position: Encounter, hero: Hero, action: str, power: Power) -> str:
    is_touch = power.range <= position.rules.reach.touch
    parts = [
        does(power.effect, power.score, power.amount)
        + (f" for {counted(power.duration, 'count')}" if power.duration else ""),
        "self" if not power.range else "touch" if is_touch else steps_said(power.range),
        f"{power.save.title()} save" * (power.is_hostile and power.against == "resistance"),
        "against Defense" * (power.is_hostile and power.against == "defense"),
        f"{power.ep} EP" * bool(power.ep),
        f"takes {power.counts} counts" * (power.counts > 1),
        counted(hero.charges(power.name), "charge") if action == "item" else "",
    ]
    return ", ".join(filter(None, parts))


def weapons_said(position: Encounter, hero: Hero) -> str:
    return listed(
        f"{weapon} ({weapon.damage} damage, {'reach' if weapon.is_melee else 'range'} "
        f"{weapon.reach:g})"
        for weapon in position.weapons(hero).values()
    )
