"""The order panel: its controls, and what each gesture does to an order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast, get_args

from tabletop.engine.dice import total
from tabletop.geometry.hexes import SIXTH, apart, hexside
from tabletop.systems.common.captives import chosen_captive, freeing_controls
from tabletop.systems.common.orders import repeated
from tabletop.systems.fantasy_trip.interface.preview import preview
from tabletop.systems.fantasy_trip.rules import arms, facts, forecast, movement, sequence
from tabletop.systems.fantasy_trip.rules.actions import ACTIONS, Group, is_attacking
from tabletop.systems.fantasy_trip.rules.footing import (
    best_facing,
    engagers,
    facing,
)
from tabletop.systems.fantasy_trip.rules.legality import (
    freeing,
    meant,
    why_not_action,
    why_not_off_hand,
)
from tabletop.systems.fantasy_trip.rules.orders import IDLE, ROLLS, Action, TripOrder, Use
from tabletop.systems.fantasy_trip.rules.state import Arena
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
from tabletop.systems.protocol.rulings import Command
from tabletop.text import capital, signed

USES: dict[Use, str] = {
    "none": "not used",
    "attack": "attacks",
    "counter": "counters",
    "attack and counter": "both",
}


def controls(position: Arena, order: TripOrder) -> list[list[Control | Menu]]:
    fighter, order = position[order.figure], meant(position, order)
    attack = meant(position, TripOrder(figure=order.figure, action="attack")).action

    def buttons(group: Group) -> Iterator[Control]:
        for written in (key for key, action in ACTIONS.items() if action.group == group):
            key = attack if written == "attack" else cast(Action, written)
            is_chosen = key == order.action or (key, order.action) == ("hold", "move")
            if not (is_chosen or ACTIONS[key].is_offered(position, order)):
                continue
            why = why_not_action(position, fighter, key)
            yield ACTIONS[key].control(position, order, is_chosen, why)

    return [
        [*buttons("first")],
        [*buttons("second")],
        [
            _off_hand(position, order),
            Menu("More", (*buttons("more"), *freeing_controls(position, order))),
        ],
        [
            Control("left", "Turn left", "Or click an arrow round its hex.", shortcut=","),
            Control("right", "Turn right", "Or click an arrow round its hex.", shortcut="."),
            Control("face", "Face the enemy", "Its target, or else the nearest.", shortcut="/"),
        ],
    ]


def _off_hand(position: Arena, order: TripOrder) -> Menu:
    fighter = position[order.figure]
    item = arms.items(position, fighter).get("off")

    def control(use: Use) -> Control:
        effort = _with_off_hand(order, use).effort
        off = total(arms.strain(position.rules, fighter, effort, "off"))
        main = total(arms.strain(position.rules, fighter, effort, "main"))
        hint = f"DX {signed(off)} with it" + f", and {signed(main)} with the weapon" * effort.main
        label = "Not used" if use == "none" else capital(use).replace(" c", " C")
        return Control(
            f"off {use}",
            label + (f" (DX {signed(off)})" if off and use != "none" else ""),
            "" if use == "none" else f"{hint}.",
            use == order.off_hand != "none",
            why_not_off_hand(position, order, use),
        )

    label = f"{capital(item.name) if item else 'Off hand'}: {USES[order.off_hand]}"
    return Menu(label, tuple(map(control, get_args(Use))))


def _with_off_hand(order: TripOrder, use: Use) -> TripOrder:
    is_compatible = use == "none" or order.action in (*IDLE, *ROLLS)
    order = replace(order, off_hand=use, action=order.action if is_compatible else "hold")
    return order if is_attacking(order) else replace(order, target=None)


def _picked(position: Arena, order: TripOrder, name: str) -> TripOrder:
    """The order after a click on an enemy. If an attack cannot reach, it may be just a move."""
    still = replace(order, path=())
    if order.target in position.figures and _closing_in(position, still) == order:
        order = still
    attack = _closing_in(position, forecast.aimed_at(position, order, name))
    if order.path or not attack.path or is_attacking(order) or _gets_there(position, attack):
        return attack
    move = movement.plotted(position, still, [position[name].at])
    return move if len(move.path) > len(attack.path) else attack


def _closing_in(position: Arena, order: TripOrder) -> TripOrder:
    """A melee attack with a move towards its target, unless it has a move or needs none."""
    fighter = position[order.figure]
    is_melee = order.action in ("attack", "attack and counter")
    if order.path or not (is_melee and order.target) or _gets_there(position, order):
        return order
    closer = movement.plotted(position, order, [position[order.target].at])
    return order if engagers(position, fighter) and not _gets_there(position, closer) else closer


def _gets_there(position: Arena, order: TripOrder) -> bool:
    target = position.hex_of(position[order.target or order.figure])
    return apart(movement.walked(position, order)[-1], target) <= 1


def amend(position: Arena, order: TripOrder, gesture: Gesture) -> TripOrder:
    if captive := chosen_captive(position, order, gesture):
        return freeing(position, order, captive)
    match gesture:
        case Plot(waypoints):
            return movement.plotted(position, meant(position, replace(order, path=())), waypoints)
        case Pick(name) if position[name] in position.possible_targets(position[order.figure]):
            return _picked(position, order, name)
        case Press("left" | "right" | "face" as key):
            after = forecast.supposing(position, meant(position, order))
            fighter = after[order.figure]
            if key != "face":
                turn = SIXTH if key == "right" else -SIXTH
                return replace(order, facing=hexside(facing(fighter) + turn))
            is_still = not (order.path or order.target)
            return replace(order, facing=best_facing(after, fighter) if is_still else None)
        case Press(key) if key.startswith("off "):
            return _with_off_hand(order, cast(Use, key.removeprefix("off ")))
        case Press(key):
            off_hand = order.off_hand if key in (*IDLE, *ROLLS) else "none"
            order = replace(order, action=cast(Action, key), off_hand=off_hand)
            return order if is_attacking(order) else replace(order, target=None)
    return order


class TripEditor(OrderEditor[Arena, TripOrder]):
    def controls(self, position: Arena, order: TripOrder) -> Sequence[Sequence[Control | Menu]]:
        return controls(position, order)

    def amend(self, position: Arena, order: TripOrder, gesture: Gesture) -> TripOrder:
        return amend(position, order, gesture)

    def preview(self, position: Arena, order: TripOrder, pointed_at: str | None) -> Preview:
        return preview(position, order, pointed_at)

    def again(self, position: Arena, name: str) -> TripOrder | None:
        last = position[name].last_order
        return last and repeated(last, position.phase)

    def preliminaries(self, position: Arena, sides: Sequence[str]) -> Sequence[Command]:
        waiting = sequence.to_move(position)
        ours = [name for name in waiting if position[name].side == position[waiting[0]].side]
        if len(ours) < 2 or position[ours[0]].side not in sides:
            return ()
        fact = facts.Waited(ours[0], ours[-1])
        return [Command("wait", f"Let {ours[1]} move first", lambda referee: referee.record(fact))]
