"""What one party knows of an encounter."""

from collections.abc import Collection
from dataclasses import replace

from tabletop.systems.common.seeing import seen_by, told
from tabletop.systems.petal_throne.state import Encounter, Fighter


def as_known(position: Encounter, names: Collection[str]) -> Encounter:
    figures = {n: _with_only(f, names) for n, f in position.figures.items() if n in names}
    return replace(position, figures=figures, order=tuple(n for n in position.order if n in names))


def _with_only(fighter: Fighter, names: Collection[str]) -> Fighter:
    plan, last, spell = fighter.plan, fighter.last_order, fighter.enchantment
    parts = (
        plan and replace(plan, order=told(plan.order, names)),
        last and told(last, names),
        spell if spell is None or spell.caster in names else replace(spell, caster=""),
    )
    if parts == (plan, last, spell):
        return fighter
    return replace(fighter, plan=parts[0], last_order=parts[1], enchantment=parts[2])


def as_seen_by(position: Encounter, side: str) -> Encounter:
    """Without the enemies that none of the party can see, fog or no fog."""
    names = seen_by(position, side)
    return position if names == position.figures.keys() else as_known(position, names)
