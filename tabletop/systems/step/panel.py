"""The order panel's controls, and what each gesture does to an order."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tabletop.errors import BadInput
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import exceeds
from tabletop.systems.step.legality import AIMED, objections, spelt_out, why_not_act
from tabletop.systems.step.moving import allowance, along
from tabletop.systems.step.phrases import does, power_said
from tabletop.systems.step.powers import why_not_on
from tabletop.systems.step.sheet import NOUNS, Action, StepOrder
from tabletop.systems.step.state import Encounter, Hero
from tabletop.systems.step.weapons import may_be_at_a_thing, why_not_armed, why_not_call
from tabletop.systems.views import Control, Gesture, Menu, Pick, Plot, Press
from tabletop.text import capital, counted

BUTTONS: dict[Action, tuple[str, str]] = {
    "attack": ("A", "Needs a readied weapon, and unreadies it."),
    "ready": ("Y", "Readies the weapon in hand, to attack or guard in a later count."),
    "guard": ("U", "Keeps one enemy out of the weapon’s reach until the guard moves."),
    "parry": ("B", "Adds Tough to Defense. Readies a light weapon, and unreadies any other."),
    "dodge": ("D", "Adds Quick to Defense."),
    "resist": ("S", "Adds a spell’s save to Resistance, and may shake off a lasting one."),
    "run": ("R", "Moves further, in place of an action."),
    "concentrate": ("C", "Keeps a lasting spell going through this count."),
}
MENUS: dict[Action, str] = {"cast": "Cast", "ability": "Ability", "item": "Item"}
MOST_TARGETS = 15
Item = Control | Menu


def controls(position: Encounter, order: StepOrder) -> list[list[Item]]:
    hero, order = position[order.figure], tidied(position, order)

    def button(action: Action) -> Control:
        key, hint = BUTTONS[action]
        why = why_not_act(position, StepOrder(figure=hero.name, action=action))
        chosen = order.action == action
        return Control(f"action:{action}", action.title(), hint, chosen, why, key)

    more = (
        Control(
            "overreach",
            "Overreach if need be",
            f"Spends {position.rules.called_shots.ep} EP if the target ends just out of reach.",
            order.overreach,
        ),
        Control("action:surrender", "Surrender", chosen=order.action == "surrender"),
    )
    return [
        [button("attack"), button("ready"), button("guard"), button("run")],
        [button("parry"), button("dodge"), button("resist"), _draw(position, hero, order)],
        [*(_powers(position, hero, order, action) for action in MENUS), _targets(position, order)],
        [_calls(position, hero, order), button("concentrate"), Menu("More", more, False)],
    ]


def _menu(label: str, entries: list[Control], if_none: str) -> Item:
    return Menu(label, tuple(entries)) if entries else Control("", label, objection=if_none)


def _draw(position: Encounter, hero: Hero, order: StepOrder) -> Item:
    entries = [
        Control(
            f"ready:{weapon.name}",
            capital(str(weapon)),
            f"{weapon.damage} damage. Drawing readies it.",
            (order.action, order.using) == ("ready", weapon.name),
            why_not_act(position, StepOrder(figure=hero.name, action="ready")),
        )
        for number, weapon in position.weapons(hero).items()
        if number != hero.hand
    ]
    return _menu("Draw", entries, f"{hero.name} has no other weapon.")


def _powers(position: Encounter, hero: Hero, order: StepOrder, action: Action) -> Item:
    entries = [
        Control(
            f"{action}:{power.name}",
            f"{power.name}: {power_said(position, hero, action, power)}",
            chosen=(order.action, order.using) == (action, power.name),
            objection=why_not_act(
                position, StepOrder(figure=hero.name, action=action, using=power.name)
            ),
        )
        for power in hero.sheet.powers(action)
    ]
    return _menu(MENUS[action], entries, f"{hero.name} has no {NOUNS[action]}.")


def _calls(position: Encounter, hero: Hero, order: StepOrder) -> Item:
    attack = StepOrder(figure=hero.name, action="attack")
    why = why_not_act(position, attack) or why_not_call(position, hero)
    entries = [
        Control(
            f"call:{name}",
            f"{capital(name)}: {does(feat.effect, feat.score, feat.amount)}"
            + f" for {counted(feat.lasts, 'count')}" * bool(feat.lasts),
            f"Costs {position.rules.called_shots.ep} EP, hit or miss.",
            order.call == name,
        )
        for name, feat in position.rules.feats.items()
        if not why
    ]
    return _menu("Called shot", entries, why or "The house rules have no feats.")


def _targets(position: Encounter, order: StepOrder) -> Item:
    """The only way to pick oneself, since a press on one's own figure begins a move."""
    entries = [
        Control(
            f"target:{each.name}", each.name, chosen=each.name == (order.target or order.figure)
        )
        for each in candidates(position, order)[:MOST_TARGETS]
    ]
    if may_be_at_a_thing(position, order):
        entries.append(Control("target:", "Something else", "Such as a rope.", not order.target))
    why = "There is nobody to choose." if order.action in AIMED else "This action has no target."
    return (
        Menu("Target", tuple(entries), False) if entries else Control("", "Target", objection=why)
    )


def candidates(position: Encounter, order: StepOrder) -> list[Hero]:
    """Whom its action could be for, the nearest first."""
    hero = position[order.figure]
    if power := hero.power(order):
        found = [h for h in position.figures.values() if not why_not_on(position, hero, power, h)]
    else:
        found = position.enemies(hero) if order.action in AIMED else []
    return sorted(found, key=lambda other: math.dist(other.at, hero.at))


def tidied(position: Encounter, order: StepOrder) -> StepOrder:
    """A written order may spell its names loosely."""
    try:
        return spelt_out(position, order)
    except BadInput:
        return order


def amend(position: Encounter, order: StepOrder, gesture: Gesture) -> StepOrder:
    order = tidied(position, order)
    match gesture:
        case Plot(waypoints):
            walking = along(position, order, waypoints)
            if order.action != "hold" or not waypoints:
                return walking
            running = along(position, replace(order, action="run"), waypoints)
            start = position[order.figure].at
            lengths = (Path.through(start, each.path).length for each in (running, walking))
            return running if exceeds(*lengths) else walking
        case Pick(name):
            return _refitted(position, _picked(position, order, name))
        case Press(key):
            return _refitted(position, _pressed(position, order, key))
    return order


def _refitted(position: Encounter, order: StepOrder) -> StepOrder:
    length = Path.through(position[order.figure].at, order.path).length
    return (
        along(position, order, order.path) if exceeds(length, allowance(position, order)) else order
    )


def _doing(order: StepOrder, action: Action, using: str | None = None) -> StepOrder:
    return replace(order, action=action, using=using, target=None, call=None)


def _picked(position: Encounter, order: StepOrder, name: str) -> StepOrder:
    hero, other = position[order.figure], position[name]
    if hero.power(order):
        return replace(order, target=name)
    if other.side == hero.side or not other.is_fighting:
        return order
    if order.action in AIMED:
        return replace(order, target=name)
    if position.weapons(hero) and why_not_armed(position, hero):
        return _doing(order, "ready")
    return replace(_doing(order, "attack"), target=name)


def _pressed(position: Encounter, order: StepOrder, key: str) -> StepOrder:
    """Pressing what is chosen unchooses it."""
    kind, _, value = key.partition(":")
    if kind == "overreach":
        return replace(order, overreach=not order.overreach)
    if kind == "target":
        return replace(order, target=value or None)
    if kind == "call":
        wanted = replace(_doing(order, "attack"), call=None if order.call == value else value)
    else:
        action, using = (value, None) if kind == "action" else (kind, value)
        wanted = _doing(order, action, using)  # type: ignore[arg-type]
        if (order.action, order.using) == (action, using):
            return _doing(order, "hold")
    return replace(wanted, target=next(_likely_targets(position, wanted, order.target), None))


def _likely_targets(position: Encounter, order: StepOrder, before: str | None) -> Iterator[str]:
    hero, found = position[order.figure], candidates(position, order)
    power = hero.power(order)
    if power and not power.is_hostile and power.effect != "other":
        found = [each for each in found if each.side == hero.side]
        if power.effect == "heal":
            near = power.range + position.pace(hero)
            hurt = [h for h in found if h.hp < position.number(h, "hp")]
            found = [h for h in hurt if position.steps(h.at, hero.at) <= near] + found
    yield from (each.name for each in found if each.name == before)
    yield from (each.name for each in found)


def again(position: Encounter, name: str) -> StepOrder | None:
    """The same action from the spot."""
    last = position[name].last
    if last is None or last.action in ("hold", "run"):
        return None
    target = last.target if last.target in position.figures else None
    return replace(last, phase=position.phase, path=(), target=target, facing=None)


def carrying_on(position: Encounter, name: str) -> StepOrder | None:
    """Nobody should lose a spell by an oversight, so it is the figure's first draft."""
    hero = position[name]
    order = StepOrder(figure=name, phase=position.phase)
    if now := hero.progress:
        order = replace(order, action=now.action, using=now.name)
        aimed = hero.last.target if hero.last else None
    elif hero.sustaining:
        order, aimed = replace(order, action="concentrate"), None
    else:
        return None
    target = position.figures.get(aimed or "")
    tries = [replace(order, target=aimed)] if target and position.is_spotted(hero, target) else []
    return next((each for each in (*tries, order) if not objections(position, each)), None)
