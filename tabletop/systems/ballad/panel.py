"""The order panel: its controls, and what each gesture does to the order being drafted."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tabletop.board.plotting import plot
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import Point
from tabletop.systems.ballad.limits import allowance
from tabletop.systems.ballad.orders import TARGETED, action_objections, draw_up, stance_objections
from tabletop.systems.ballad.state import FREE, BalladOrder, Firefight
from tabletop.systems.views import Control, Gesture, Menu, Pick, Plot, Press
from tabletop.text import yards

STANCES = {"prone": "Prone", "crouched": "Crouch", "standing": "Stand", "sprinting": "Sprint"}
MODES = {
    "cautious": ("C", "Up to half MOB counts as Moving Slowly."),
    "hasty": ("H", "A run of more than half MOB may earn Moving Target."),
}
ACTIONS = {
    "shoot": ("Shoot", "S", "Click an enemy to choose the target."),
    "aim": ("Aim", "A", "More dice for a later shot, until the figure moves or is wounded."),
    "reload": ("Reload", "R", "Fill the gun. Some take more than one Action."),
    "leave": ("Leave the field", "", "End the move at an edge of the map."),
    "surrender": ("Surrender", "", "The figure is out of the fight from its turn."),
}


def controls(position: Firefight, order: BalladOrder) -> list[list[Control | Menu]]:
    fighter = position[order.figure]
    stance = order.stance or fighter.stance

    def control(key: str, label: str, hint: str, chosen: bool, shortcut: str = "") -> Control:
        plan = draw_up(position, replace(_pressed(position, order, key), path=(), target=None))
        check = action_objections if key.startswith("action") else stance_objections
        objection = "" if chosen else " ".join(check(position, plan))
        return Control(key, label, hint, chosen, objection, shortcut)

    def action(name: str) -> Control:
        label, shortcut, hint = ACTIONS[name]
        return control(f"action:{name}", label, hint, order.action == name, shortcut)

    def reach(name: str) -> str:
        return f"Moves up to {yards(allowance(position.rules, fighter, name))}."

    afterwards = [
        control(f"end_stance:{name}", f"{label} after the move", "", order.end_stance == name)
        for name, label in STANCES.items()
        if name not in ("sprinting", "standing" if stance == "sprinting" else stance)
    ]
    return [
        [
            control(f"stance:{name}", label, reach(name), stance == name, str(number))
            for number, (name, label) in enumerate(STANCES.items(), 1)
        ],
        [
            control(f"mode:{name}", name.title(), hint, order.mode == name, shortcut)
            for name, (shortcut, hint) in MODES.items()
        ],
        [
            *map(action, ("shoot", "aim", "reload")),
            Menu(
                "More", (*afterwards, *_door(position, order), action("leave"), action("surrender"))
            ),
        ],
    ]


def _door_in_reach(position: Firefight, order: BalladOrder) -> tuple[int, Point] | None:
    terrain = position.terrain
    for point in (*order.path[-1:], position[order.figure].at):
        number = terrain.nearest_wall(point, terrain.measures.door_reach, "door")
        if number is not None:
            door = Path(terrain.walls[number].points)
            return number, door.at(door.length / 2)
    return None


def _door(position: Firefight, order: BalladOrder) -> Iterable[Control]:
    measures, found = position.terrain.measures, _door_in_reach(position, order)
    hint = f"It costs {yards(measures.door_cost)} of the move."
    far = f"Start or end the move within {yards(measures.door_reach)} of a door."
    chosen = order.door is not None
    yield Control(
        "door:", "Open or shut the door", hint, chosen, "" if found or chosen else far, "D"
    )


def amend(position: Firefight, order: BalladOrder, gesture: Gesture) -> BalladOrder:
    match gesture:
        case Press(key):
            return _pressed(position, order, key)
        case Pick(name):
            return _picked(position, order, name)
        case Plot(waypoints):
            return plotted(position, order, waypoints)
    return order


def plotted(position: Firefight, order: BalladOrder, waypoints: Iterable[Point]) -> BalladOrder:
    fighter = position[order.figure]
    stance = order.stance or fighter.stance
    limit = allowance(position.rules, fighter, stance)
    if order.door:
        limit = max(0.0, limit - position.terrain.measures.door_cost)
    path = plot(position.terrain, fighter.at, waypoints, limit, stance != "prone")
    return replace(order, path=path.points[1:])


def _picked(position: Firefight, order: BalladOrder, name: str) -> BalladOrder:
    if position[name] not in position.enemies(position[order.figure]):
        return order
    if order.target == name:
        return replace(order, action="hold", target=None)
    return replace(order, action=order.action if order.action in TARGETED else "shoot", target=name)


def _pressed(position: Firefight, order: BalladOrder, key: str) -> BalladOrder:
    """A press also clears whatever it rules out, so that the order stays whole."""
    field, _, value = key.partition(":")
    changes: dict[str, Any] = {field: value}
    if field == "door":
        found = None if order.door else _door_in_reach(position, order)
        changes = {"door": found and found[1]}
    elif field == "action":
        changes["action"] = "hold" if order.action == value else value
        if changes["action"] not in TARGETED:
            changes["target"] = None
    elif field == "end_stance":
        changes["end_stance"] = None if order.end_stance == value else value
    elif key == "stance:sprinting":
        changes |= {"mode": "hasty", "end_stance": None}
        if order.action not in FREE:
            changes |= {"action": "hold", "target": None}
    elif field == "stance":
        changes |= {"end_stance": None} | ({"mode": "cautious"} if value == "prone" else {})
    elif key == "mode:cautious" and order.stance == "sprinting":
        changes["stance"] = "standing"
    return replace(order, **changes)


def again(position: Firefight, name: str) -> BalladOrder | None:
    """The same Action, and the same move carried on from where the last one ended."""
    fighter = position[name]
    if (last := fighter.last_plan) is None:
        return None
    (x, y), (x0, y0) = fighter.at, last.path.start
    stance = last.order.stance if last.stance == fighter.stance else None
    order = replace(last.order, stance=stance, end_stance=None, door=None)
    return plotted(position, order, [(px - x0 + x, py - y0 + y) for px, py in last.path.points[1:]])
