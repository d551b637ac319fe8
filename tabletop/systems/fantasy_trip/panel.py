"""The order panel: its controls, what each gesture does, and the preview on the map."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast, get_args

from tabletop.engine.dice import total
from tabletop.engine.odds import odds
from tabletop.geometry.hex_routes import cost
from tabletop.geometry.hexes import SIXTH, hexside
from tabletop.systems.fantasy_trip import arms, forecast, movement
from tabletop.systems.fantasy_trip.actions import ACTIONS, Group, is_attacking
from tabletop.systems.fantasy_trip.arms import fighting_pace
from tabletop.systems.fantasy_trip.footing import (
    aspect,
    best_facing,
    close_enemies,
    engagers,
    facing,
)
from tabletop.systems.fantasy_trip.legality import (
    meant,
    objections,
    why_not_action,
    why_not_off_hand,
)
from tabletop.systems.fantasy_trip.orders import IDLE, ROLLS, Action, TripOrder, Use
from tabletop.systems.fantasy_trip.state import Arena
from tabletop.systems.fantasy_trip.wording import order_words
from tabletop.systems.fantasy_trip.wrestling import struggle
from tabletop.systems.protocol.display import (
    Assessment,
    Control,
    Gesture,
    Menu,
    Pick,
    Plot,
    Press,
    Preview,
)
from tabletop.systems.protocol.marks import Compass, Ghost, Mark, Ray, Tag, Trail
from tabletop.text import capital, counted, listed, percent, signed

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
            why = why_not_action(position, fighter, key)
            yield ACTIONS[key].control(position, order, is_chosen, why)

    return [
        [*buttons("first")],
        [*buttons("second")],
        [_off_hand(position, order), Menu("More", tuple(buttons("more")))],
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


def amend(position: Arena, order: TripOrder, gesture: Gesture) -> TripOrder:
    match gesture:
        case Plot(waypoints):
            return movement.plotted(position, meant(position, replace(order, path=())), waypoints)
        case Pick(name) if position[name] in position.enemies(position[order.figure]):
            return forecast.aimed_at(position, order, name)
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


def preview(position: Arena, order: TripOrder, pointed_at: str | None) -> Preview:
    position = forecast.at_the_start(position, order.figure)
    order, fighter = meant(position, order), position[order.figure]
    reasons = tuple(objections(position, order))
    if not fighter.is_fighting:
        title = f"{fighter.name} against {pointed_at}"
        shown = Assessment(title, "Out of the fight") if pointed_at else None
        return Preview("", assessment=shown, objections=reasons)
    after = forecast.supposing(position, order)
    marks = list(_move_marks(position, after, order))
    enemies = {enemy.name for enemy in position.enemies(fighter)}
    assessment, cautions = None, list(_cautions(after, order))
    if target := next((n for n in (pointed_at, order.target) if n and n in enemies), None):
        aimed = movement.plotted(position, forecast.aimed_at(position, order, target), order.path)
        then = forecast.supposing(position, aimed)
        assessment = forecast.assess(then, aimed, target)
        is_possible = assessment.chance is not None
        ends = then[order.figure].at, then[target].at
        marks.append(Ray(*ends, fighter.side, "sight" if is_possible else "blocked"))
        if is_attacking(order) and target == order.target and not is_possible and not reasons:
            has_moved = position[target].doing.order is not None
            cautions.append(
                f"{target} has already moved, so this attack will not be made."
                if has_moved
                else f"This attack depends on where {target} moves."
            )
    summary = capital(order_words(position, order)) + "."
    return Preview(summary, tuple(marks), assessment, reasons, tuple(cautions))


def _move_marks(position: Arena, after: Arena, order: TripOrder) -> Iterator[Mark]:
    fighter, hexes = after[order.figure], position.rules.hexes
    way = movement.walked(position, order)
    if len(way) > 1:
        most, end = movement.limit(position, order)[0], hexes.centre(way[-1])
        yield Trail(tuple(map(hexes.centre, way)), fighter.side, "walked")
        yield Ghost(end, fighter.side)
        yield Tag(end, f"{cost(position.terrain, way)} / {counted(most, 'hex', 'hexes')}", "good")
    if not fighter.is_prone:
        yield Compass(fighter.at, facing(fighter), hexes.size, fighter.side)


def _cautions(after: Arena, order: TripOrder) -> Iterator[str]:
    fighter = after[order.figure]
    if not fighter.is_fighting:
        return
    if order.action == "disengage" and after.opponents(fighter):
        free = odds(lambda referee: struggle(referee, fighter.name), after).get(True, 0)
        yield f"It breaks free {percent(free)} of the time."
    if fighter.is_prone:
        return
    if fighter.doing.moved > (most := fighting_pace(after, fighter)):
        yield f"After more than {counted(most, 'hex', 'hexes')} it can neither attack nor counter."
    if fighter.doing.trail and (foes := engagers(after, fighter)):
        yield f"It is engaged there by {listed(foe.name for foe in foes)}."
    for enemy in close_enemies(after, fighter):
        if (quarter := aspect(fighter, enemy.at)) != "front" and not enemy.is_prone:
            yield f"{enemy.name} is at its {quarter}, where no shield or Counter helps."
