"""The order panel: its controls, and what each gesture does to the order being drafted."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from tabletop.board.plotting import plot
from tabletop.geometry.movement.landing import first_touch
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, bearing
from tabletop.memo import altered
from tabletop.systems.ballad.interface.kit import uses
from tabletop.systems.ballad.interface.melee import editor as bout_editor
from tabletop.systems.ballad.interface.melee import preview as bout_preview
from tabletop.systems.ballad.interface.melee.suggestion import suggestion
from tabletop.systems.ballad.interface.phrases import call_words
from tabletop.systems.ballad.interface.preview import ambush_marks, preview
from tabletop.systems.ballad.rules.actions import ACTIONS, Place
from tabletop.systems.ballad.rules.called_shots import call_cost, why_no_call
from tabletop.systems.ballad.rules.declarations import CLOSING, BalladOrder, Call, Declaration
from tabletop.systems.ballad.rules.legality import (
    action_objections,
    passing_objections,
    stance_objections,
)
from tabletop.systems.ballad.rules.limits import allowance, are_adjacent, why_no_initiative
from tabletop.systems.ballad.rules.melee.state import Manoeuvres
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.sequence import buy_initiative, is_opening
from tabletop.systems.ballad.rules.sneaking import may_go_far
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.common.captives import chosen_captive, freeing_controls
from tabletop.systems.protocol.display import (
    Control,
    Gesture,
    Indicate,
    Menu,
    Pick,
    Plot,
    Press,
    Preview,
    Slider,
)
from tabletop.systems.protocol.editor import OrderEditor
from tabletop.systems.protocol.rulings import Command
from tabletop.text import capital, counted, signed, yards

MOST_PHASES = 30
"""The most phases' worth of path that can be plotted at once, before anyone is noticed."""
STANCES = {"prone": "Prone", "crouched": "Crouch", "standing": "Stand", "sprinting": "Sprint"}
MODES = {
    "cautious": ("C", "Up to half MOB counts as Moving Slowly. It may halt on meeting an enemy."),
    "hasty": ("H", "A long run may earn Moving Target, and a short dash to cover Active Defense."),
}


def controls(position: Firefight, order: BalladOrder) -> list[list[Control | Menu]]:
    # But for the door, what is allowed does not depend on the path, so a drag reuses it.
    *rows, (*actions, more) = position.remember(_rows, replace(order, path=()))
    assert isinstance(more, Menu)
    door = _door(position, order, position[order.figure].at)
    return [*rows, [*actions, Menu(more.label, (door, *more.controls))]]


def _rows(position: Firefight, order: BalladOrder) -> list[list[Control | Menu]]:
    fighter = position[order.figure]
    stance = order.stance or fighter.stance

    def tried(key: str) -> Declaration:
        return draw_up(position, replace(_pressed(position, order, key), target=None, swap=()))

    def control(key: str, label: str, hint: str, chosen: bool, shortcut: str = "") -> Control:
        reasons = () if chosen else stance_objections(position, tried(key))
        return Control(key, label, hint, chosen, " ".join(reasons), shortcut)

    def actions(place: Place) -> Iterator[Control]:
        for action in (each for each in ACTIONS.values() if each.place == place):
            if not (order.action == action.key or action.is_offered(position, order)):
                continue
            plan, chosen = tried(f"action:{action.key}"), order.action == action.key
            reasons = [*stance_objections(position, plan), *action_objections(position, plan)]
            reasons += () if action.is_on_itself else passing_objections(position, plan)
            yield action.control(
                position, plan, chosen, "" if chosen else " ".join(reasons), "action:"
            )

    def kit() -> Iterator[Control]:
        for number, use in enumerate(uses(position, fighter.name)):
            plan = draw_up(position, _pressed(position, order, key := f"kit:{number}"))
            reasons = () if use.is_in(order) else action_objections(position, plan)
            hint = str(ACTIONS[use.action].hint)
            yield Control(key, use.label, hint, use.is_in(order), " ".join(reasons))

    def reach(name: Any) -> str:
        limit = allowance(position.rules, fighter, BalladOrder(figure=fighter.name, stance=name))
        return f"Moves up to {yards(limit)}."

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
        [*actions("first row"), Menu("Call", tuple(_calls(position, order)))],
        [
            *actions("second row"),
            Menu(
                "More",
                (
                    *kit(),
                    *afterwards,
                    *actions("menu"),
                    *_swaps(position, order),
                    *freeing_controls(position, order),
                ),
            ),
        ],
    ]


def _swaps(position: Firefight, order: BalladOrder) -> Iterator[Control]:
    """A control for each ally that is near enough to swap with."""
    fighter = position[order.figure]
    reach = allowance(position.rules, fighter, order) + position.terrain.measures.base
    hint = f"It costs {yards(position.rules.movement.swap)} of the move."
    for ally in position.fighting():
        is_near = ally.name != fighter.name and math.dist(fighter.at, ally.at) <= reach
        chosen = ally.name in order.swap
        if chosen or (
            is_near and position.are_allies(ally, fighter) and order.action not in CLOSING
        ):
            yield Control(f"swap:{ally.name}", f"Swap with {ally.name}", hint, chosen)


def _calls(position: Firefight, order: BalladOrder) -> Iterator[Control]:
    shot = draw_up(position, order).shot if order.action == "shoot" else None
    for call in get_args(Call):
        label, objection = capital(call_words(call)), "Choose a target to shoot at first."
        if shot:
            called = replace(shot, call=call)
            label += f" ({signed(call_cost(position, called).value)})"
            objection = "" if order.call == call else why_no_call(called) or ""
        hint = "A click on the body chart calls that location."
        yield Control(f"call:{call}", label, hint, order.call == call, objection)


def _door_in_reach(position: Firefight, order: BalladOrder, start: Point) -> Point | None:
    terrain = position.terrain
    for point in (*order.path[-1:], start):
        if (number := terrain.nearest_wall(point, terrain.measures.door_reach, "door")) is not None:
            door = Path(terrain.walls[number].points)
            return door.at(door.length / 2)
    return None


def _door(position: Firefight, order: BalladOrder, start: Point) -> Control:
    measures, chosen = position.terrain.measures, order.door is not None
    hint = f"It costs {yards(measures.door_cost)} of the move."
    far = f"Start or end the move within {yards(measures.door_reach)} of a door."
    objection = "" if chosen or _door_in_reach(position, order, start) else far
    return Control("door:", "Open or shut the door", hint, chosen, objection, "D")


def preliminaries(position: Firefight, sides: Sequence[str]) -> list[Command]:
    initiative = position.rules.initiative

    def purchase(name: str, points: int) -> Command:
        price = f"{counted(points, 'point')}, for {points * initiative.price} dice"
        buy = partial(buy_initiative, name=name, points=points)
        return Command(
            str(points), price if points else "None", buy, chosen=position[name].bought == points
        )

    buyers = tuple(
        Command(
            f.name,
            f.name,
            commands=tuple(purchase(f.name, n) for n in range(initiative.most + 1)),
            objection=why_no_initiative(position, f) or "",
        )
        for f in position.in_order()
        if initiative.most and not position.foes(f) and not position.doctrine_of(f)
        if f.side in sides
    )
    return (
        [Command("initiative", "Buy initiative", commands=buyers)]
        if buyers and is_opening(position)
        else []
    )


def amend(position: Firefight, order: BalladOrder, gesture: Gesture) -> BalladOrder:
    captive, action = chosen_captive(position, order, gesture), ACTIONS[order.action]
    is_for_the_action = action.asks_for or (action.targets == "figure" and action.key != "free")
    if captive and not (is_for_the_action and isinstance(gesture, Pick)):
        return _freeing(position, order, captive.name)
    match gesture:
        case Press(key):
            return _pressed(position, order, key)
        case Pick(name):
            return _picked(position, order, name)
        case Plot(waypoints):
            phases = MOST_PHASES if may_go_far(position, order) else 1
            return plotted(position, order, waypoints, phases)
        case Indicate(at) if ACTIONS[order.action].targets == "place":
            return replace(order, at=at)
        case Indicate(at):
            return replace(order, facing=round(bearing(position[order.figure].at, at)))


def plotted(
    position: Firefight, order: BalladOrder, waypoints: Iterable[Point], phases: int = 1
) -> BalladOrder:
    fighter, terrain = position[order.figure], position.terrain
    extras = (
        len(order.swap) * position.rules.movement.swap
        + (bool(order.door) and order.action != "force") * terrain.measures.door_cost
    )
    limit = max(0.0, phases * allowance(position.rules, fighter, order) - extras)
    along = partial(
        plot,
        terrain,
        fighter.at,
        allowance=limit,
        may_climb=(order.stance or fighter.stance) != "prone",
    )
    path = along(waypoints)
    for ally in (position[name] for name in order.swap if name in position.figures):
        if first_touch(path, ally.at, terrain.measures.base) is None:
            path = along([*path.points[1:], ally.at])
    return altered(order, path=path.points[1:])


def _freeing(position: Firefight, order: BalladOrder, name: str) -> BalladOrder:
    """The order to free a captive, or else to go to it, since an Action comes before the move."""
    held, at = _with_action(order, "hold"), position[name].at
    if not are_adjacent(position, position[order.figure].at, at):
        return plotted(position, held, [at])
    return held if order.target == name else replace(held, action="free", target=name)


def _picked(position: Firefight, order: BalladOrder, name: str) -> BalladOrder:
    fighter, other = position[order.figure], position[name]
    action = ACTIONS[order.action]
    if action.asks_for:
        return amend(position, order, Indicate(other.at))
    if order.target == name:
        return replace(order, action="hold", target=None, call=None, item=None)
    if action.targets == "figure":
        return replace(order, target=name)
    if position.are_allies(other, fighter) or not other.is_fighting:
        return order
    if action.targets == "enemy":
        return replace(order, target=name)
    return replace(order, action="shoot" if fighter.stats.gun else "charge", target=name)


def _pressed(position: Firefight, order: BalladOrder, key: str) -> BalladOrder:
    """The order after a button is pressed.

    Whatever the press rules out is cleared, so that the order stays whole.
    """
    field, _, value = key.partition(":")
    changes: dict[str, Any] = {field: value}
    if field == "door":
        changes[field] = (
            None if order.door else _door_in_reach(position, order, position[order.figure].at)
        )
    elif field == "swap":
        others = tuple(ally for ally in order.swap if ally != value)
        changes[field] = others if value in order.swap else (*others, value)
    elif field == "kit":
        use = {str(n): each for n, each in enumerate(uses(position, order.figure))}.get(value)
        if use is None or use.is_in(order):
            return _with_action(order, "hold")
        return replace(_with_action(order, use.action), target=use.target, item=use.item)
    elif field == "action":
        return _with_action(order, "hold" if order.action == value else value)
    elif field in ("end_stance", "call"):
        changes[field] = None if getattr(order, field) == value else value
    elif key == "stance:sprinting":
        order = _with_action(order, "hold") if ACTIONS[order.action].spends else order
        changes |= {"mode": "hasty", "end_stance": None}
    elif field == "stance":
        changes |= {"end_stance": None} | ({"mode": "cautious"} if value == "prone" else {})
    elif key == "mode:cautious" and order.stance == "sprinting":
        changes["stance"] = "standing"
    return replace(order, **changes)


def _with_action(order: BalladOrder, action: Any) -> BalladOrder:
    new, old = ACTIONS[action], ACTIONS[order.action]
    keeps_target = new.targets_a_figure and not (new.is_on_itself or old.is_on_itself)
    order = replace(
        order,
        action=action,
        target=order.target if keeps_target else None,
        call=None,
        at=None,
        item=None,
    )
    if new.is_on_itself:
        return replace(order, target=order.figure)
    if action in CLOSING:
        mode: Any = "hasty" if action == "charge" else order.mode
        return replace(order, stance="standing", end_stance=None, swap=(), mode=mode)
    return order


def again(position: Firefight, name: str) -> BalladOrder | None:
    """The figure's last order again: the same Action, and the same move carried on from here."""
    fighter = position[name]
    if (last := fighter.last_plan) is None or last.order.action == "fight":
        return None
    (x, y), (x0, y0) = fighter.at, last.path.start
    stance = last.order.stance if last.stance == fighter.stance else None
    order = replace(last.order, stance=stance, end_stance=None, door=None, swap=(), initiative=0)
    points = () if last.closes else last.path.points[1:]
    return plotted(position, order, [(px - x0 + x, py - y0 + y) for px, py in points])


class BalladEditor(OrderEditor[Firefight, BalladOrder]):
    def first_draft(self, position: Firefight, name: str) -> BalladOrder | None:
        if not position.melee:
            return None
        return BalladOrder(figure=name, manoeuvres=suggestion(position, position[name]))

    def controls(
        self, position: Firefight, order: BalladOrder
    ) -> Sequence[Sequence[Control | Menu | Slider]]:
        if position.melee:
            wanted = order.manoeuvres or Manoeuvres()
            return bout_editor.controls(position, position[order.figure], wanted)
        return controls(position, order)

    def amend(self, position: Firefight, order: BalladOrder, gesture: Gesture) -> BalladOrder:
        if not position.melee:
            return amend(position, order, gesture)
        fighter, wanted = position[order.figure], order.manoeuvres or Manoeuvres()
        if isinstance(gesture, Press):
            wanted = bout_editor.pressed(position, fighter, wanted, gesture.key)
        elif isinstance(gesture, Pick):
            wanted = bout_editor.picked(position, fighter, wanted, gesture.name)
        return replace(order, manoeuvres=wanted)

    def preview(self, position: Firefight, order: BalladOrder, pointed_at: str | None) -> Preview:
        shown = self.quick_preview(position, order, pointed_at)
        if position.melee:
            return shown
        return replace(shown, marks=(*shown.marks, *ambush_marks(position, order)))

    def quick_preview(
        self, position: Firefight, order: BalladOrder, pointed_at: str | None
    ) -> Preview:
        if position.melee:
            wanted = order.manoeuvres or Manoeuvres()
            return bout_preview.preview(position, position[order.figure], wanted)
        return preview(position, order, pointed_at)

    def again(self, position: Firefight, name: str) -> BalladOrder | None:
        return None if position.melee else again(position, name)

    def preliminaries(self, position: Firefight, sides: Sequence[str]) -> list[Command]:
        return preliminaries(position, sides)
