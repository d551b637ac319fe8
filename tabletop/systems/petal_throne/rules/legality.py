"""What an order comes to when it is declared, and the reasons to refuse one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tabletop.errors import BadInput
from tabletop.systems.common.captives import why_no_captive
from tabletop.systems.common.walking import why_never_walk, why_not_walk
from tabletop.systems.petal_throne.rules.actions import ACTIONS, AIMED, why_not, why_not_flee
from tabletop.systems.petal_throne.rules.movement import after_moving, closing_in
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.reach import in_reach, why_no_spell
from tabletop.systems.petal_throne.rules.state import Declaration, Encounter, Fighter
from tabletop.text import capital, match, pick


@dataclass(frozen=True)
class Rehearsal:
    declaration: Declaration
    before: Encounter
    """The position with the friends who have orders standing where those will take them."""
    after: Encounter
    """The same position, with this figure moved as well."""
    objections: tuple[str, ...]
    falls_short: str = ""
    """Why an attack has become only a move towards its target."""


def foreseen(position: Encounter, name: str) -> Encounter:
    side = position[name].side
    moved = {
        other: replace(friend, at=friend.plan.end)
        for other, friend in position.figures.items()
        if friend.side == side and other != name and friend.plan and not friend.has_moved
    }
    return replace(position, figures={**position.figures, **moved}) if moved else position


def fitted(position: Encounter, order: PetalOrder) -> PetalOrder:
    """The order with "attack" made a blow or a shot, and its spell named.

    The figure must have moved.
    """
    fighter = position[order.figure]
    if order.action == "cast":
        known = position.kit(fighter).spells
        first = next(iter([*position.spells_left(fighter), *known]), None)
        spell = (match(order.spell, known) or order.spell) if order.spell else first
        return replace(order, spell=spell)
    if order.action != "attack":
        return order
    target = position.figures.get(order.target or "")
    is_near = target is not None and in_reach(position, fighter, target)
    shoots = position.shots_left(fighter) and not is_near
    return replace(order, action="shoot" if shoots else "strike")


def rehearsed(position: Encounter, order: PetalOrder) -> Rehearsal:
    """Tries an order out. A blow with no path closes in, and an attack gets as near as it can."""
    name, before = order.figure, foreseen(position, order.figure)
    fighter, target = before[name], before.figures.get(order.target or "")
    after = after_moving(before, name, order.path)
    may_fall_short, order = order.action == "attack", fitted(after, order)
    if (
        order.action == "strike"
        and not order.path
        and target is not None
        and target.is_present
        and not before.are_allies(target, fighter)
        and not in_reach(before, fighter, target)
    ):
        order = replace(order, path=closing_in(before, fighter, target))
        after = after_moving(before, name, order.path)
        if may_fall_short and order.path and (why := why_not(after, order, fighter.at)):
            return replace(rehearsed(position, order.held), falls_short=why[1])
    objections = [*why_not_walk(before, name, order.path, before.allowance(fighter))]
    objections += _muddles(order)
    if order.action in AIMED and (why := why_not(after, order, fighter.at)):
        objections.append(why[1])
    elif order.action not in AIMED and (reason := ACTIONS[order.action].objection(after, order)):
        objections.append(reason)
    return Rehearsal(
        Declaration(order, fighter.at, after[name].at), before, after, tuple(objections)
    )


def freeing(position: Encounter, order: PetalOrder, captive: Fighter) -> PetalOrder:
    """The order to free a captive, closing in if need be. From too far off it is only the move."""
    before = foreseen(position, order.figure)
    deed = replace(order.held, action="free", target=captive.name)
    if rehearsed(position, deed).objections:
        deed = replace(deed, path=closing_in(before, before[order.figure], captive))
    return deed.held if rehearsed(position, deed).objections else deed


def _muddles(order: PetalOrder) -> Iterator[str]:
    if order.target and not ACTIONS[order.action].targets_a_figure:
        yield "It has a target, so its action should be attack, strike, shoot or cast."
    if order.spell and order.action != "cast":
        yield "It names a spell, so its action should be cast."


def why_never(position: Encounter, order: PetalOrder) -> Iterator[str]:
    """The reasons why a written order could never be legal, judged from the opening position."""
    fighter = position[order.figure]
    yield from _muddles(order)
    yield from _why_never_move(position, order)
    if order.action == "shoot" and not position.kit(fighter).missile:
        yield f"{fighter.name} has no missile weapon."
    if order.action == "free":
        yield from filter(None, [why_no_captive(position, order)])
    if order.action == "cast":
        try:
            pick(order.spell or next(iter(position.rules.spells)), position.rules.spells, "spell")
            yield from filter(
                None, [why_no_spell(position, fighter, fitted(position, order).spell)]
            )
        except BadInput as fault:
            yield capital(str(fault))
    if order.action not in AIMED:
        return
    spells = (spell for f in position.figures.values() for spell in position.kit(f).spells)
    has_captives = any(figure.is_captive for figure in position.figures.values())
    sides_can_change = has_captives or any(
        position.rules.spells[spell].effect == "control" for spell in spells
    )
    if order.target is None:
        yield f"To {order.action}, it needs a target."
    elif order.target == fighter.name:
        yield f"{fighter.name} cannot be its own target."
    elif position.are_allies(position[order.target], fighter) and not sides_can_change:
        yield f"{order.target} fights for the same party."


def _why_never_move(position: Encounter, order: PetalOrder) -> Iterator[str]:
    fighter = position[order.figure]
    allowance, end = position.allowance(fighter), order.path[-1:]
    if order.phase == 1:
        yield from why_not_walk(position, fighter.name, order.path, allowance)
        end = end or (fighter.at,)
    else:
        yield from why_never_walk(position, fighter.name, order.path, allowance)
    if order.action == "flee" and end:
        yield from filter(None, [why_not_flee(position, end[0])])
