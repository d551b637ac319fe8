"""The log's sentences."""

from dataclasses import replace
from typing import Any

from tabletop.board.climbing import with_climbs
from tabletop.engine.dice import Modifier, total, working
from tabletop.engine.facts import Fact
from tabletop.secrecy import (
    UNSEEN,
    named,
)
from tabletop.systems.fantasy_trip.rules import arms, facts
from tabletop.systems.fantasy_trip.rules.actions import ACTIONS, is_attacking
from tabletop.systems.fantasy_trip.rules.aiming import RANGED
from tabletop.systems.fantasy_trip.rules.footing import COMPASS
from tabletop.systems.fantasy_trip.rules.orders import IDLE, TripOrder
from tabletop.systems.fantasy_trip.rules.state import Arena
from tabletop.systems.fantasy_trip.rules.tables import TIMES
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Arrow, Ray, Ring, Trail
from tabletop.text import counted, listed, signed


def order_words(position: Arena, order: TripOrder) -> str:
    fighter = position[order.figure]
    held, target = arms.items(position, fighter), order.target or "whoever comes"
    parts = ["move"] if order.path and order.action != "disengage" else []
    for use in dict.fromkeys(order.use(hand) for hand in held):
        items = listed(f"the {item.name}" for h, item in held.items() if order.use(h) == use)
        deed = use.replace("attack", f"attack {target}")
        deed += f" {target}" if order.target and not is_attacking(order) else ""
        parts += [f"{deed} with {items}"] * (use != "none")
    if order.is_idle:
        is_down = position.is_floored(fighter)
        parts = parts or ["stand up" if is_down else "wait and see"]
    elif order.use("main") == "none" and order.action not in IDLE:
        parts.append(ACTIONS[order.action].describe(position, replace(order, target=target)))
    return listed(parts)


def words(fact: Fact[Any], before: Arena) -> Line | None:
    return _turn_words(fact, before) or _attack_words(fact, before) or _other_words(fact, before)


def _turn_words(fact: Fact[Any], before: Arena) -> Line | None:
    match fact:
        case facts.InitiativeWon(winner, sides):
            text = f"The initiative goes to {named(winner)}. Moves: {', then '.join(sides)}."
            return Line(text, rule="The turn")
        case facts.Ranked(by_dx):
            text = f"Actions, by adjusted DX: {', '.join(f'{name} {dx}' for name, dx in by_dx)}."
            return Line(text, rule="The turn")
        case facts.Waited(who, after):
            return Line(f"{who} will move after {after}.", who, rule="The turn", kind="note")
        case facts.Ordered(order):
            text = f"{order.figure}: {order_words(before, order)}."
            return Line(text, order.figure, rule="Orders", kind="order")
        case facts.Stepped(who, path, cost, why):
            far = with_climbs(counted(cost, "hex", "hexes"), before.terrain, path)
            text, rule = {
                "move": (f"{who} moves {far}.", "Moving"),
                "halt": (f"{who} moves {far}, and is engaged.", "Engagement"),
                "shift": (f"{who} shifts {far}.", "Engagement"),
                "disengage": (f"{who} disengages.", "Engagement"),
            }[why]
            return Line(text, who, (), rule, (Trail(path.points, before[who].side, "walked"),))
        case facts.Turned(who, facing, True):
            text = f"The referee turns {who} to face {COMPASS[facing // 60]}."
            return Line(text, who, (), "The referee", (Ring(before[who].at),), "ruling")
        case facts.Turned(who, facing) if not before[who].doing.trail:
            return Line(f"{who} turns to face {COMPASS[facing // 60]}.", who, rule="Facing")
    return None


def _attack_words(fact: Fact[Any], before: Arena) -> Line | None:
    match fact:
        case facts.Committed():
            return _commitment(fact, before)
        case facts.Announced(who, target, _, item, manner):
            text, rule = {
                "melee": (f"{who} attacks {target} with the {item}.", "Attacks"),
                "close": (f"{who} strikes at {target} with the {item}.", "Hand-to-hand"),
                "thrown": (f"{who} throws the {item} at {target}.", "Missiles"),
            }.get(manner, (f"{who} shoots the {item} at {target}.", "Missiles"))
            line = before[who].at, before[target].at, before[who].side
            mark = Ray(*line, "fired") if manner in RANGED else Arrow(*line, "blow")
            return Line(text, who, (), rule, (mark,))
        case facts.CounterDeclared(who, _, _, item):
            ring = Ring(before[who].at, "good")
            return Line(f"{who} counters with the {item}.", who, (), "The Counter", (ring,))
        case facts.Attacked(who, target, dx, is_guarded, roll, result):
            dice = f" on {before.rules.rolls.guarded.dice} dice" * is_guarded
            what = {"triple": ", for triple damage", "double": ", for double damage"}.get(
                result, ""
            )
            what = f"a hit {_margin(dx, roll)}{what}" if TIMES[result] else "a miss"
            text = f"{who} rolls {roll}{dice} against DX {total(dx)}: {what}."
            ring = Ring(before[target].at, "warning" if TIMES[result] else "plain")
            rule = "Defend and Dodge" if is_guarded else "Attacks"
            return Line(text, who, _dx_details(dx), rule, (ring,))
        case facts.Countered():
            return _counter(fact, before)
        case facts.Hurt():
            return _hurt(fact, before)
    return None


def _margin(dx: tuple[Modifier, ...], roll: int) -> str:
    margin = total(dx) - roll
    return f"by {margin}" if margin >= 0 else f"at any DX (margin {signed(margin)})"


def _dx_details(dx: tuple[Modifier, ...]) -> tuple[str, ...]:
    return (f"Adjusted DX {total(dx)}: {working(dx)}.",)


def _commitment(fact: facts.Committed, before: Arena) -> Line | None:
    fighter, effort = before[fact.who], fact.effort
    if effort.main + effort.off < 2:
        return None
    held = arms.items(before, fighter)
    parts = []
    for hand, item in held.items():
        cost = total(arms.strain(before.rules, fighter, effort, hand))
        part = f"the {item.name} at {f'DX {signed(cost)}' if cost else 'full DX'}"
        parts += [[], [part], [f"Attack and Counter with {part}"]][effort[hand]]
    if effort.main and effort.off:
        return Line(f"{fact.who} uses both hands: {listed(parts)}.", fact.who, rule="Two weapons")
    return Line(f"{fact.who} announces {listed(parts)}.", fact.who, rule="Attack and Counter")


def _counter(fact: facts.Countered, before: Arena) -> Line:
    margin = _margin(fact.dx, fact.roll)
    if not TIMES[fact.result]:
        what = "the Counter fails"
    elif fact.to_match is None:
        what = "the Counter is spent on a miss"
    elif not fact.works:
        what = f"the Counter succeeds {margin}, but the attack did better"
    else:
        times = {"triple": ", tripled", "double": ", doubled"}.get(fact.result, "")
        what = f"the Counter succeeds {margin}, and cuts {fact.cut}{times}"
    text = f"{fact.who} rolls {fact.roll} against DX {total(fact.dx)}: {what}."
    ring = Ring(before[fact.who].at, "good" if fact.works else "plain")
    return Line(text, fact.who, _dx_details(fact.dx), "The Counter", (ring,), tone=ring.tone)


def _hurt(fact: facts.Hurt, before: Arena) -> Line:
    who, injury = fact.who, before.rules.injury
    text = f"{who} takes {counted(fact.hits, 'hit')}" if fact.hits else f"{who} is unhurt"
    if fact.status != "up":
        text += ", and dies." if fact.status == "dead" else ", and is out of the fight."
    else:
        is_weak = fact.st <= injury.weak_at < before[who].st
        effects = [
            *[f"DX {signed(-injury.stung)} through the next turn"] * fact.is_stung,
            *[f"DX {signed(-injury.weak)} from weakness"] * is_weak,
            *["knocked down"] * fact.is_felled,
        ]
        text += f", and has ST {fact.st} left" * bool(fact.hits)
        text += f": {listed(effects)}." if effects else "."
    ring = Ring(before[who].at, "bad" if fact.hits else "good")
    if fact.by == UNSEEN:
        return Line(f"An unseen enemy strikes. {text}", who, (), "Injury", (ring,), tone="bad")
    details = (f"Damage {fact.hits}: {working(fact.working)}.",)
    return Line(text, who, details, "Injury", (ring,), tone="bad" if fact.hits else "plain")


def _other_words(fact: Fact[Any], before: Arena) -> Line | None:
    match fact:
        case facts.Rearmed(who, how, item):
            text = {
                "draw": f"{who} draws the {item}.",
                "pick up": f"{who} picks up the {item}.",
                "throw": f"{who}’s {item} falls to the ground.",
                "drop": f"{who} drops the {item}.",
                "shatter": f"{who}’s {item} breaks.",
            }[how]
            ring = Ring(before[who].at, "warning" if how in ("drop", "shatter") else "plain")
            return Line(text, who, (), "Changing weapons", (ring,), tone=ring.tone)
        case facts.Emptied(who, until):
            return Line(f"{who} can shoot again in turn {until + 1}.", who, rule="Missiles")
        case facts.Grappled(who, target, holds):
            text = f"{who} grapples {target}, and both go down."
            text = text if holds else f"{target} fends off {who}’s grapple."
            arrow = Arrow(before[who].at, before[target].at, before[who].side, "blow")
            return Line(text, who, (), "Hand-to-hand", (arrow,))
        case facts.Struggled(who, dx, is_free):
            text = f"{who} breaks free, and stands." if is_free else f"{who} fails to break free."
            return Line(text, who, _dx_details(dx), "Hand-to-hand", (Ring(before[who].at),))
        case facts.Rose(who):
            return Line(f"{who} stands up.", who, (), "Injury", (Ring(before[who].at),))
    return None
