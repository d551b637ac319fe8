"""Words for orders and effects that the panel, the cards and the log share."""

from tabletop.geometry.paths import Path
from tabletop.systems.step.sheet import Power, StepOrder
from tabletop.systems.step.state import Effect, Encounter, Hero
from tabletop.systems.step.weapons import drawn, steps_said
from tabletop.text import counted, listed

PLAIN = {
    "hold": "wait",
    "parry": "parry",
    "dodge": "dodge",
    "resist": "resist",
    "run": "run",
    "surrender": "surrender",
}


def deed(position: Encounter, order: StepOrder) -> str:
    """The general action, to follow "will"."""
    hero, target = position[order.figure], order.target
    if order.action == "attack":
        called = f", as a called shot ({order.call})" if order.call else ""
        return f"attack{f' {target}' if target else ''}{called}"
    if order.action == "guard":
        return f"guard against {target}" if target else "guard"
    if order.action == "ready":
        hand = drawn(position, hero, order)
        weapon = "weapon" if hand is None else position.weapons(hero)[hand]
        return f"{'ready' if hand == hero.hand else 'draw'} the {weapon}"
    if order.action == "concentrate":
        return f"concentrate on {hero.sustaining or 'a spell'}"
    if order.action == "hold" and hero.guarding is not None and not order.path:
        return "stay on guard"
    if order.action in PLAIN:
        return PLAIN[order.action]
    power = hero.power(order)
    on = f" on {target}" if target and target != hero.name else ""
    slow = power and power.counts > 1
    part = f" ({hero.counts_done(order) + 1} of {power.counts})" if power and slow else ""
    return f"{'cast' if order.action == 'cast' else 'use'} {order.using}{on}{part}"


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
