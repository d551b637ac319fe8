"""Blows, shots and spells. Each is one rule, which both plays and gives the odds."""

from tabletop.board.knowledge import is_known
from tabletop.engine.dice import Dice, Modifier, stack, total
from tabletop.systems.common.attacks import Outcome
from tabletop.systems.petal_throne.rules.facts import (
    Attacked,
    Cast,
    Enchanted,
    Released,
    Result,
    Wounded,
)
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.reach import RANGES, range_of
from tabletop.systems.petal_throne.rules.state import Enchantment, Encounter, Fighter, Referee
from tabletop.systems.petal_throne.rules.tables import D20, D100, Damage, Spell
from tabletop.text import counted


def strike(referee: Referee, order: PetalOrder) -> Outcome:
    return _attack(referee, *_opponents(referee.state, order), is_shot=False)


def shoot(referee: Referee, order: PetalOrder) -> Outcome:
    return _attack(referee, *_opponents(referee.state, order), is_shot=True)


def _opponents(position: Encounter, order: PetalOrder) -> tuple[Fighter, Fighter]:
    return position[order.figure], position[order.target or ""]


def needed(
    position: Encounter, fighter: Fighter, target: Fighter, is_shot: bool
) -> tuple[Modifier, ...]:
    """The modifiers that add up to the number that the d20 must reach."""
    rules, table = position.rules, position.rules.hitting
    parts = [
        Modifier(-target.ac, f"AC {target.ac}"),
        Modifier(-table.per_band * rules.band(fighter.level), f"level {fighter.level}"),
    ]
    if is_shot:
        step = table.per_band if rules.options.range_shifts == "band" else 1
        band = RANGES[range_of(position, fighter, target)]
        parts.append(Modifier(step * getattr(rules.shifts, band), f"{band} range"))
        if rules.shifts.cover and position.sight(fighter, target).look.grade != "none":
            parts.append(Modifier(step * rules.shifts.cover, "cover"))
    parts += [Modifier(-each.value, each.reason) for each in position.modifiers_on(fighter.name)]
    raw = table.start + total(parts)
    parts.append(Modifier(max(0, table.least - raw), f"never under {table.least}"))
    parts.append(
        Modifier(min(0, table.critical - max(raw, table.least)), f"a {table.critical} always hits")
    )
    return stack(Modifier(table.start, "table"), *parts)


def arm(position: Encounter, fighter: Fighter, is_shot: bool) -> tuple[str, Damage]:
    kit, rules = position.kit(fighter), position.rules
    if is_shot and kit.missile:
        return kit.missile, rules.missiles[kit.missile]
    return kit.weapon, rules.weapons[kit.weapon]


def _attack(referee: Referee, fighter: Fighter, target: Fighter, is_shot: bool) -> Outcome:
    position, table = referee.state, referee.state.rules.hitting
    needs = needed(position, fighter, target, is_shot)
    weapon, damage = arm(position, fighter, is_shot)

    def reading(face: int) -> Result:
        return "critical" if face >= table.critical else "hit" if face >= total(needs) else "miss"

    is_seen = is_known(position, fighter.side, target)
    note = f"{total(needs)} or more hits {target.name}." if is_seen else ""
    least = min(total(needs), table.critical) if is_seen else None
    dice = Dice(fighter.name, "to hit", sides=D20, note=note, at_least=least)
    result = referee.learn(reading, dice)
    band = RANGES[range_of(position, fighter, target)] if is_shot else None
    referee.record(Attacked(fighter.name, target.name, weapon, band, needs, result))
    if result == "miss":
        return Outcome(hit=False)
    return _wound(referee, fighter, target, damage, result == "critical", table.multiplier)


def _wound(
    referee: Referee,
    fighter: Fighter,
    target: Fighter,
    damage: Damage,
    is_critical: bool = False,
    multiplier: int = 1,
) -> Outcome:
    kill = referee.state.rules.hitting.kill
    note = f"The damage is {damage.notation}. Give the dice alone."
    rolled = referee.roll(Dice(fighter.name, "for damage", damage.dice, damage.sides, note=note))
    points = max(0, rolled + damage.bonus) * (multiplier if is_critical else 1)
    second = Dice(
        fighter.name, "to kill outright", sides=D20, note=f"{kill} or more kills.", at_least=kill
    )
    outright = (
        is_critical and points < target.hp and referee.learn(lambda face: face >= kill, second)
    )
    hp = 0 if outright else max(0, target.hp - points)
    working = damage.notation + (f", times {multiplier}" if is_critical else "")
    referee.record(Wounded(target.name, fighter.name, points, working, hp, outright))
    if hp and points and target.is_asleep:
        referee.record(Released(target.name, "wound"))
    return Outcome(True, points, not hp)


def cast_spell(referee: Referee, order: PetalOrder) -> Outcome:
    position, name = referee.state, order.spell or ""
    caster, target = _opponents(position, order)
    spell, failure = position.rules.spells[name], position.rules.failure(caster.level)
    note = f"{failure} or less fails."
    dice = Dice(caster.name, f"to cast {name}", sides=D100, note=note, at_least=failure + 1)
    worked = not failure or referee.learn(lambda roll: roll > failure, dice)
    referee.record(Cast(caster.name, target.name, name, failure, worked))
    if not worked:
        return Outcome(hit=False)
    if spell.effect == "damage":
        return _wound(referee, caster, target, spell.damage)
    side = caster.side if spell.effect == "control" else target.sheet.side
    if spell.effect == "control" and position.are_allies(side, target.own_side):
        referee.record(Released(target.name, "spell"))
    else:
        enchantment = Enchantment(name, spell.effect, caster.name, position.phase + spell.rounds)
        referee.record(Enchanted(target.name, enchantment, side))
    return Outcome(hit=True, fells=True)


def lift_spells(referee: Referee, at_round_end: bool = False) -> None:
    """Ends each spell that no longer holds.

    Freeing one figure may free another that it controlled.
    """
    position = referee.state
    for figure in position.figures.values():
        if (spell := figure.enchantment) is None:
            continue
        caster = position[spell.caster]
        if not figure.is_present:
            referee.record(Released(figure.name, "gone"))
        elif figure.is_controlled and not (caster.is_fighting and caster.side == figure.side):
            referee.record(Released(figure.name, "caster"))
        elif at_round_end and spell.until <= position.phase:
            referee.record(Released(figure.name, "time"))
    if referee.state is not position:
        lift_spells(referee)


def effect_of(spell: Spell) -> str:
    after = f"this round and {counted(spell.rounds, 'more', 'more')}" if spell.rounds else ""
    return {
        "damage": f"deals {spell.damage.notation}",
        "sleep": f"sends its victim to sleep for {after or 'this round'}",
        "control": f"controls its victim for {after or 'this round'}",
    }[spell.effect]
