"""Which orders may be given. The others have yet to move, so what may come off is allowed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tabletop.errors import BadInput, Refused
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import exceeds
from tabletop.systems.common.captives import why_no_captive
from tabletop.systems.common.walking import surveyed, why_never_walk, why_not_walk
from tabletop.systems.step.rules.actions import ACTIONS, AIMED, FREEING, why_not_act
from tabletop.systems.step.rules.facts import Declared
from tabletop.systems.step.rules.movement import allowance, closing_in
from tabletop.systems.step.rules.orders import NOUNS, StepOrder
from tabletop.systems.step.rules.powers import why_not_on
from tabletop.systems.step.rules.state import Encounter, Hero, Referee
from tabletop.systems.step.rules.weapons import may_be_at_a_thing, steps_said
from tabletop.text import capital, pick

WELL_WITHIN = 0.95
"""Steps from a captive at which a figure stops, so as to be surely adjacent."""


def spelt_out(position: Encounter, order: StepOrder) -> StepOrder:
    """The order with its names as the sheet has them.

    Raises BadInput if a part does not go with its action.
    """
    hero, action, using = position[order.figure], order.action, order.using
    if order.call and action != "attack":
        raise BadInput("only an attack can be a called shot.")
    if ACTIONS[action].defends:
        # It meets every attack of the count, and so that of whoever is named.
        order = replace(order, target=None)
    if order.target and action not in AIMED:
        raise BadInput(f"an order to {action} has no target. Give it an action that has one.")
    if noun := NOUNS.get(action):
        names = [power.name for power in hero.sheet.powers(action)]
        if using is None and len(names) != 1:
            raise BadInput(f"say which {noun} is used." if names else f"{hero.name} has no {noun}.")
        using = names[0] if using is None else pick(using, names, noun)
    elif using and action != "ready":
        raise BadInput(f"an order to {action} uses nothing. To change weapons, ready the other.")
    elif using:
        using = pick(using, [weapon.name for weapon in position.weapons(hero).values()], "weapon")
    call = order.call and pick(order.call, position.rules.feats, "called shot")
    path = Path.through(hero.at, order.path).points[1:]
    return replace(order, using=using, call=call, path=path)


def tidied(position: Encounter, order: StepOrder) -> StepOrder:
    """The order with its names as the sheet has them, or unchanged if they cannot be matched."""
    try:
        return spelt_out(position, order)
    except BadInput:
        return order


def objections(position: Encounter, order: StepOrder) -> list[str]:
    try:
        order = spelt_out(position, order)
    except BadInput as fault:
        return [capital(str(fault))]
    hero = position[order.figure]
    reasons = [why_not_act(position, order) or _why_not_aim(position, order)]
    if order.path and (held := position.held_by(hero)):
        reasons.append(f"{hero.name} is held by {held.name}, and cannot move.")
    elif order.path:
        reasons += why_not_walk(position, hero.name, order.path, allowance(position, order))
        if order.is_busy and surveyed(position, hero.name, order.path).takes_ladder:
            reasons.append(f"A ladder takes both hands, so {hero.name} can only move this count.")
    return [reason for reason in reasons if reason]


def _why_not_aim(position: Encounter, order: StepOrder) -> str:
    hero = position[order.figure]
    if order.action == "free":
        return FREEING.why_not(position.changed(hero.name, at=(hero.at, *order.path)[-1]), order)
    if order.action not in AIMED or (not order.target and may_be_at_a_thing(position, order)):
        return ""
    power = hero.power(order)
    if power and hero.counts_done(order) + 1 < power.counts and order.target is None:
        return ""
    if order.target is None and (power is None or power.is_hostile):
        return "Click an enemy as the target."
    if (target := position.figures.get(order.target or hero.name)) is None:
        return "The target is not in sight."
    if power:
        later = power.counts - hero.counts_done(order) - 1
        return why_not_on(position, hero, power, target) or (
            "" if later else _why_too_far(position, order, target, power.range)
        )
    if position.are_allies(target, hero):
        return f"{target.name} is not an enemy."
    if not target.is_fighting:
        return f"{target.name} is out of the fight."
    if order.action == "attack" and (weapon := position.weapon(hero)):
        stretch = position.rules.reach.overreach * weapon.is_melee
        return _why_too_far(position, order, target, weapon.reach + stretch)
    return ""


def _why_too_far(position: Encounter, order: StepOrder, target: Hero, reach: float) -> str:
    end = order.path[-1] if order.path else position[order.figure].at
    steps, pace = position.steps(end, target), position.pace(target, running=True)
    if target.name == order.figure or not exceeds(steps, reach + pace * target.is_fighting):
        return ""
    return f"{target.name} is {steps_said(steps)} away, and cannot come within reach this count."


def freeing(position: Encounter, order: StepOrder, captive: Hero) -> StepOrder:
    """The order to free a captive, closing in if need be. From too far off it is only a run."""
    deed = replace(order, action="free", target=captive.name, using=None, call=None)
    for tried in (deed, closing_in(position, deed, captive, WELL_WITHIN)):
        if not objections(position, tried):
            return tried
    return closing_in(position, replace(deed, action="run", target=None), captive, WELL_WITHIN)


def declare(referee: Referee, order: StepOrder, known: Encounter) -> None:
    """Records an order. A refusal must give nothing away, so it depends only on what is known."""
    position = referee.state
    if reasons := objections(known, order):
        raise Refused(*reasons)
    hero = position[order.figure]
    foe, quarry = position.nearest_foe(hero), hero.quarry
    if quarry and position.steps(hero, quarry) <= position.pace(hero):
        quarry = None
    referee.record(Declared(spelt_out(position, order), foe.at if foe else quarry))


def impossible(position: Encounter, orders: Sequence[StepOrder]) -> Iterator[tuple[StepOrder, str]]:
    """The written orders that could never be legal, with reasons.

    After the first count, only the sheets and the map are known.
    """
    for order in orders:
        if order.phase > 1:
            reasons = list(_never(position, order))
        else:
            reasons = objections(position, order) if position[order.figure].is_fighting else []
        for reason in reasons:
            yield order, reason.replace("Click an enemy as the target.", "It needs a target.")


def _never(position: Encounter, order: StepOrder) -> Iterator[str]:
    try:
        named = spelt_out(position, order)
    except BadInput as fault:
        yield capital(str(fault))
        return
    hero, target = position[order.figure], position[order.target or order.figure]
    power, weapons = hero.power(named), position.weapons(hero)
    if ACTIONS[order.action].targets == "enemy" or (power and power.is_hostile):
        if order.target and position.are_allies(target, hero) and not target.is_captive:
            yield f"{target.name} is not an enemy."
        elif not (
            order.target or may_be_at_a_thing(position, named) or (power and power.counts > 1)
        ):
            yield "It needs a target."
    if order.action == "free":
        yield from filter(None, [why_no_captive(position, order)])
    # The best that it could be by then: any of its weapons in hand, and a spell to keep up.
    lasting = next((spell.name for spell in hero.sheet.spells if spell.duration), None)
    hand = max(weapons, key=lambda number: weapons[number].is_melee, default=0)
    best = position.changed(hero.name, hand=hand, readied=True, sustaining=lasting)
    if why := why_not_act(best, named):
        yield why
    if order.path:
        yield from _never_walked(position, order)


def _never_walked(position: Encounter, order: StepOrder) -> Iterator[str]:
    hero = position[order.figure]
    most = position.yards(position.pace(hero, order.action == "run"))
    yield from why_never_walk(position, hero.name, order.path, most)
    earlier = position.yards(position.pace(hero, running=True)) * (order.phase - 1)
    if exceeds(position.distance(hero, order.path[-1]), earlier + most):
        yield f"{hero.name} could not get that far by then, even at a run."
