"""A figure at a glance, and what stays drawn on the map."""

from collections.abc import Iterator

from tabletop.engine.dice import total, working
from tabletop.systems.fantasy_trip.rules import aiming, arms
from tabletop.systems.fantasy_trip.rules.actions import ACTIONS, is_attacking
from tabletop.systems.fantasy_trip.rules.footing import COMPASS, engagers, facing
from tabletop.systems.fantasy_trip.rules.orders import IDLE
from tabletop.systems.fantasy_trip.rules.state import Arena, Fighter
from tabletop.systems.fantasy_trip.rules.tables import NONE
from tabletop.systems.protocol.display import Card
from tabletop.systems.protocol.marks import Arrow, Mark, Ray, Tag, Trail
from tabletop.text import counted, listed, signed


def card(position: Arena, name: str) -> Card:
    fighter = position[name]
    dx, ma = arms.adjusted_dx(position, fighter), arms.allowance(position, fighter)
    left = signed(fighter.st) if fighter.st < 0 else str(fighter.st)
    st, way = f"{left}/{fighter.full_st}", COMPASS[facing(fighter) // 60]
    weapons = listed(n for n in (fighter.weapon, fighter.second_weapon) if n != NONE) or "unarmed"
    worn = [fighter.armour] * (fighter.armour != NONE)
    worn += [arms.shield_name(fighter)] * (fighter.shield != NONE)
    kit = tuple(_kit(position, fighter))
    states = [fighter.condition] if not fighter.is_fighting else list(_states(position, fighter))
    return Card(
        rank=f"DX {total(dx)} · ST {left}",
        summary=" · ".join(
            [f"ST {st}", f"DX {total(dx)}", f"MA {ma}", ", ".join([weapons, *worn])]
        ),
        doing=_doing(position, fighter),
        wounds=max(0, fighter.full_st - fighter.st),
        columns=(
            ("ST", st),
            ("Adj. DX", str(total(dx))),
            ("In hand", weapons),
            ("Protection", ", ".join(worn) or NONE),
            ("Facing", way if fighter.is_fighting else ""),
            ("State", ", ".join(states) or "up"),
        ),
        details=(f"Adjusted DX {total(dx)}: {working(dx)}.", f"Facing {way}.", *kit),
        note=_note(position, fighter),
        numbers=(("ST", fighter.full_st), ("DX", fighter.dx), ("Adj. DX", total(dx)), ("MA", ma)),
        kit=kit,
        tracks=(("ST", max(0, fighter.st), max(fighter.st, fighter.full_st)),),
    )


def _kit(position: Arena, fighter: Fighter) -> Iterator[str]:
    rules = position.rules
    if arms.shoots(position, fighter):
        yield f"Shoots the {fighter.weapon} for {arms.weapon_item(rules, fighter.weapon).damage}."
    for hand, item in arms.items(position, fighter).items():
        if hand == "main" or item.kind != "body":
            cut = f", and counters {item.cut}" * rules.options.counters
            yield f"The {item.name} does {item.damage}{cut}."
    armour, shield = rules.armour.get(fighter.armour), arms.ready_shield(position, fighter)
    stops = [f"{fighter.armour} {armour.stops}"] if armour else []
    stops += [f"{arms.shield_name(fighter)} {shield.stops}"] if shield else []
    if stops:
        yield f"Hits stopped: {listed(stops)}."
    if fighter.spare != NONE:
        yield f"Spare: {fighter.spare}, {arms.weapon_item(rules, fighter.spare).damage}."
    if fighter.sheet.two_weapons:
        yield "Has the Two Weapons talent."


def _states(position: Arena, fighter: Fighter) -> Iterator[str]:
    if opponents := position.opponents(fighter):
        yield f"hand-to-hand with {listed(other.name for other in opponents)}"
    elif fighter.is_prone:
        yield "on the ground"
    elif engagers(position, fighter):
        yield "engaged"
    if position.phase + (not position.is_playing) <= fighter.stung_until:
        yield "shaken by heavy hits"
    if position.phase <= fighter.loading_until:
        yield "reloading"


def _doing(position: Arena, fighter: Fighter) -> str:
    doing, order = fighter.doing, fighter.doing.order
    if not fighter.is_fighting:
        return fighter.condition
    if doing.countered or doing.attacked:
        return listed(["attacked"] * bool(doing.attacked) + ["countered"] * bool(doing.countered))
    if order is None or not position.is_playing:
        return ""
    if order.is_idle:
        return f"moved {counted(doing.moved, 'hex', 'hexes')}" if doing.moved else "waits"
    deed = order.off_hand if order.action in IDLE else order.action
    return f"{deed.replace('attack and counter', 'A+C')} {order.target or ''}".strip()


def _note(position: Arena, fighter: Fighter) -> str:
    if not fighter.is_fighting:
        return ""
    if position.opponents(fighter):
        return "grappling"
    guard = aiming.guard(fighter) if position.is_playing else None
    return ACTIONS[guard].guard if guard else ""


def marks(position: Arena) -> Iterator[Mark]:
    for fighter in position.fighting():
        doing, side = fighter.doing, fighter.side
        yield from (Tag(each.at, each.weapon, side=side) for each in fighter.lying)
        for other in position.opponents(fighter):
            yield Arrow(fighter.at, other.at, side, "engaged")
        if not position.is_playing or doing.has_acted or (order := doing.order) is None:
            continue
        if doing.trail:
            yield Trail(doing.trail, side, "planned")
        if order.target and is_attacking(order) and position[order.target].is_fighting:
            yield Ray(fighter.at, position[order.target].at, side, "declared")
