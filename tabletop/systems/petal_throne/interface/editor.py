"""The order panel: its controls, and what each gesture does to an order."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from tabletop.systems.common.captives import chosen_captive, freeing_controls
from tabletop.systems.common.orders import repeated
from tabletop.systems.common.walking import plotted
from tabletop.systems.petal_throne.interface.preview import aimed, preview
from tabletop.systems.petal_throne.rules.actions import ACTIONS, AIMED
from tabletop.systems.petal_throne.rules.combat import effect_of
from tabletop.systems.petal_throne.rules.legality import freeing, rehearsed
from tabletop.systems.petal_throne.rules.movement import after_moving
from tabletop.systems.petal_throne.rules.orders import Action, PetalOrder
from tabletop.systems.petal_throne.rules.reach import why_no_spell
from tabletop.systems.petal_throne.rules.state import Encounter, Fighter
from tabletop.systems.petal_throne.rules.tables import FEET
from tabletop.systems.protocol.display import (
    Control,
    Gesture,
    Menu,
    Pick,
    Plot,
    Press,
    Preview,
)
from tabletop.systems.protocol.editor import OrderEditor
from tabletop.text import yards

SPELLS_IN_A_ROW = 2


def controls(position: Encounter, order: PetalOrder) -> list[list[Control | Menu]]:
    trial = position.remember(rehearsed, order)
    fighter, action = trial.after[order.figure], trial.declaration.order.action
    drawn = after_moving(trial.before, order.figure, order.path)

    def buttons(place: str) -> Iterator[Control]:
        for key, each in ACTIONS.items():
            if each.button == place and (key == action or each.is_offered(position, order)):
                pressed = replace(order, action=cast(Action, key))
                why = "" if action == key else each.objection(drawn, pressed)
                yield each.control(drawn, pressed, action == key, why)

    more = Menu("More", (*buttons("more"), *freeing_controls(position, order)))
    rows: list[list[Control | Menu]] = [[*buttons("row"), more]]
    if spells := tuple(_spell_controls(position, fighter, trial.declaration.order)):
        rows.append(
            list(spells) if len(spells) <= SPELLS_IN_A_ROW else [Menu("Cast a spell", spells)]
        )
    return rows


def _spell_controls(position: Encounter, fighter: Fighter, order: PetalOrder) -> Iterator[Control]:
    for number, name in enumerate(position.kit(fighter).spells):
        spell = position.rules.spells[name]
        hint = (
            f"Cast it: it {effect_of(spell)}, within {yards(spell.range / FEET)}. "
            f"It fails {position.rules.failure(fighter.level)}% of the time."
        )
        yield Control(
            f"cast:{name}",
            f"Cast {name} ×{position.uses_left(fighter, name)}",
            hint,
            order.spell == name,
            why_no_spell(position, fighter, name),
            str(number + 1) if number < 9 else "",
        )


def amend(position: Encounter, order: PetalOrder, gesture: Gesture) -> PetalOrder:
    fighter = position[order.figure]
    if captive := chosen_captive(position, order, gesture):
        return freeing(position, order, captive)
    match gesture:
        case Plot(waypoints):
            path = plotted(position, fighter.name, waypoints, position.allowance(fighter))
            return replace(order, path=path)
        case Pick(name) if (other := position[name]).is_present and not position.are_allies(
            other, fighter
        ):
            return replace(aimed(order), target=name)
        case Press(key):
            action, _, spell = key.partition(":")
            target = order.target if action in AIMED else None
            return replace(order, action=cast(Action, action), spell=spell or None, target=target)
    return order


class PetalEditor(OrderEditor[Encounter, PetalOrder]):
    def controls(self, position: Encounter, order: PetalOrder) -> list[list[Control | Menu]]:
        return controls(position, order)

    def amend(self, position: Encounter, order: PetalOrder, gesture: Gesture) -> PetalOrder:
        return amend(position, order, gesture)

    def preview(self, position: Encounter, order: PetalOrder, pointed_at: str | None) -> Preview:
        return preview(position, order, pointed_at)

    def again(self, position: Encounter, name: str) -> PetalOrder | None:
        last = position[name].last_order
        if last is None or last.action not in AIMED:
            return None
        return repeated(last, position.phase)
