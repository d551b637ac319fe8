"""What one party knows of an encounter."""

import math
from collections.abc import Collection
from dataclasses import replace

from tabletop.systems.petal_throne.reach import can_see
from tabletop.systems.petal_throne.state import Encounter, Fighter, PetalOrder


def as_known(position: Encounter, names: Collection[str]) -> Encounter:
    figures = {n: _with_only(f, names) for n, f in position.figures.items() if n in names}
    return replace(position, figures=figures, order=tuple(n for n in position.order if n in names))


def _with_only(fighter: Fighter, names: Collection[str]) -> Fighter:
    def told(order: PetalOrder) -> PetalOrder:
        return (
            order if order.target is None or order.target in names else replace(order, target=None)
        )

    plan, last, spell = fighter.plan, fighter.last_order, fighter.enchantment
    parts = (
        plan and replace(plan, order=told(plan.order)),
        last and told(last),
        spell if spell is None or spell.caster in names else replace(spell, caster=""),
    )
    if parts == (plan, last, spell):
        return fighter
    return replace(fighter, plan=parts[0], last_order=parts[1], enchantment=parts[2])


def as_seen_by(position: Encounter, side: str) -> Encounter:
    """Without the enemies that none of the party can see, fog or no fog."""
    ours = [figure for figure in position.fighting() if figure.side == side]

    def is_known(figure: Fighter) -> bool:
        if figure.side == side or (veil := position.veils.get(figure.name)) == "revealed":
            return True
        nearest_first = sorted(ours, key=lambda friend: math.dist(friend.at, figure.at))
        return veil is None and any(can_see(position, friend, figure) for friend in nearest_first)

    names = {name for name, f in position.figures.items() if f.takes_room and is_known(f)}
    is_everyone = names == position.bases().keys()
    return position if is_everyone else as_known(position, names)
