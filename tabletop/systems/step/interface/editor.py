"""The order panel: its controls, and the facet that edits an order."""

from collections.abc import Iterator

from tabletop.systems.common.captives import freeing_controls
from tabletop.systems.protocol.display import Control, Gesture, Menu, Preview
from tabletop.systems.protocol.editor import OrderEditor
from tabletop.systems.step.interface import gestures
from tabletop.systems.step.interface.gestures import candidates
from tabletop.systems.step.interface.phrases import does, power_said
from tabletop.systems.step.interface.preview import preview
from tabletop.systems.step.rules import repeating
from tabletop.systems.step.rules.actions import ACTIONS, AIMED, Group, actions_where, why_not_act
from tabletop.systems.step.rules.legality import tidied
from tabletop.systems.step.rules.orders import NOUNS, Action, StepOrder
from tabletop.systems.step.rules.state import Encounter, Hero
from tabletop.systems.step.rules.weapons import may_be_at_a_thing, why_not_call
from tabletop.text import capital, counted

MOST_TARGETS = 15
Item = Control | Menu


def controls(position: Encounter, order: StepOrder) -> list[list[Item]]:
    hero, order = position[order.figure], tidied(position, order)

    def buttons(group: Group) -> Iterator[Control]:
        for key in actions_where(lambda each: each.group == group):
            if key != order.action and not ACTIONS[key].is_offered(position, order):
                continue
            why = why_not_act(position, StepOrder(figure=hero.name, action=key))
            yield ACTIONS[key].control(position, order, order.action == key, why, "action:")

    cost = f"Spends {position.rules.called_shots.ep} EP if the target ends just out of reach."
    more = Control("overreach", "Overreach if need be", cost, order.overreach), *buttons("more")
    uses = actions_where(lambda each: each.group == "powers")
    return [
        [*buttons("main")],
        [*buttons("defence"), _draw(position, hero, order)],
        [*(_powers(position, hero, order, action) for action in uses), _targets(position, order)],
        [
            _calls(position, hero, order),
            *buttons("upkeep"),
            Menu("More", (*more, *freeing_controls(position, order)), False),
        ],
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
    return _menu(capital(action), entries, f"{hero.name} has no {NOUNS[action]}.")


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
    """The menu of targets.

    It is the only way to pick oneself, since a press on one's own figure begins a move.
    """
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


class StepEditor(OrderEditor[Encounter, StepOrder]):
    def first_draft(self, position: Encounter, name: str) -> StepOrder | None:
        return repeating.carrying_on(position, name)

    def controls(self, position: Encounter, order: StepOrder) -> list[list[Item]]:
        return controls(position, order)

    def amend(self, position: Encounter, order: StepOrder, gesture: Gesture) -> StepOrder:
        return gestures.amend(position, order, gesture)

    def preview(self, position: Encounter, order: StepOrder, pointed_at: str | None) -> Preview:
        return preview(position, order, pointed_at)

    def again(self, position: Encounter, name: str) -> StepOrder | None:
        return repeating.again(position, name)
