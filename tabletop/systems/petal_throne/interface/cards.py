"""A figure at a glance, and what the map shows of its declared order."""

from collections.abc import Iterator

from tabletop.systems.petal_throne.rules.actions import ACTIONS
from tabletop.systems.petal_throne.rules.combat import arm, effect_of
from tabletop.systems.petal_throne.rules.state import Encounter, Fighter
from tabletop.systems.petal_throne.rules.tables import FEET
from tabletop.systems.protocol.display import Card
from tabletop.systems.protocol.marks import Mark, Ray, Trail
from tabletop.text import capital


def card(position: Encounter, name: str) -> Card:
    fighter, rules = position[name], position.rules
    kit, full = position.kit(fighter), max(fighter.hp, fighter.full_hp)
    tracks = [
        (capital(s), position.uses_left(fighter, s), rules.spells[s].uses) for s in kit.spells
    ]
    arms = [kit.weapon]
    lines = [f"{capital(kit.weapon)}: {arm(position, fighter, False)[1].notation}"]
    if kit.missile:
        missile, shots = rules.missiles[kit.missile], position.shots_left(fighter)
        ranges = " / ".join(
            f"{f / FEET:.0f}" for f in (missile.close, missile.medium, missile.long)
        )
        arms.append(f"{kit.missile}\N{NO-BREAK SPACE}×{shots}")
        lines.append(f"{capital(kit.missile)}: {missile.notation}, to {ranges} yd")
        tracks.insert(0, ("Shots", shots, missile.shots))
    lines += [
        f"{capital(s)}: {effect_of(rules.spells[s])}, to {rules.spells[s].range / FEET:.0f} yd"
        for s in kit.spells
    ]
    spells = [f"{s} ×{position.uses_left(fighter, s)}" for s in position.spells_left(fighter)]
    rank, move = f"Level {fighter.level} · AC {fighter.ac}", position.allowance(fighter)
    health, state = f"{fighter.hp}/{full}", _state(fighter)
    notes = ["controlled"] * fighter.is_controlled + [f"{fighter.hp} HP"] * (fighter.hp < full)
    lost = f"{full - fighter.hp} HP lost" if fighter.hp < full else ""
    return Card(
        rank=rank,
        summary=" · ".join([f"{health} HP", rank, *arms, *([] if state == "up" else [state])]),
        doing=_doing(position, fighter),
        wounds_in_words=lost,
        columns=(
            ("State", state),
            ("HP", health),
            ("Weapons", ", ".join(arms)),
            ("Spells left", ", ".join(spells)),
            ("Wounds", lost),
        ),
        details=(f"Moves {move:.4g} yd with a {kit.load} load", *lines),
        note=", ".join(notes) if fighter.is_fighting else "",
        numbers=(("Level", fighter.level), ("AC", fighter.ac), ("HP", full), ("Move", round(move))),
        kit=tuple(lines),
        tracks=(("HP", fighter.hp, full), *tracks),
    )


def _state(fighter: Fighter) -> str:
    if fighter.is_present and (spell := fighter.enchantment):
        return (
            f"{'asleep' if fighter.is_asleep else 'controlled'} to the end of round {spell.until}"
        )
    return fighter.condition


def _doing(position: Encounter, fighter: Fighter) -> str:
    if not fighter.is_fighting:
        return fighter.condition
    if position.is_free_round and fighter.side not in position.surprisers:
        return "surprised"
    if fighter.has_acted:
        return "done"
    if fighter.plan is None:
        return ""
    order = fighter.plan.order
    if order.action == "hold" and order.path:
        return "moves"
    return f"{ACTIONS[order.action].doing} {order.target or ''}".strip()


def declared_marks(position: Encounter) -> Iterator[Mark]:
    for fighter in position.fighting() if position.progress == "fighting" else ():
        if (declaration := fighter.plan) is None or fighter.has_acted:
            continue
        if declaration.order.path and not fighter.has_moved:
            yield Trail((declaration.start, *declaration.order.path), fighter.side)
        if target := position.figures.get(declaration.order.target or ""):
            yield Ray(fighter.at if fighter.has_moved else declaration.end, target.at, fighter.side)
