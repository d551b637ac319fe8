"""Readying, parrying and attacking."""

from tabletop.board.climbing import why_not_level
from tabletop.board.lighting import why_unseen
from tabletop.engine.dice import Modifier
from tabletop.geometry.plane import exceeds
from tabletop.systems.common.attacks import Outcome
from tabletop.systems.step.rules.checks import Attempt, befalls, check, offence
from tabletop.systems.step.rules.facts import Affected, FeatDone, Fired, Readied, ShotCalled
from tabletop.systems.step.rules.kit import Weapon
from tabletop.systems.step.rules.orders import StepOrder
from tabletop.systems.step.rules.state import Effect, Encounter, Hero, Referee
from tabletop.text import match


def steps_said(steps: float) -> str:
    return f"{round(steps, 2):g} step{'' if round(steps, 2) == 1 else 's'}"


def drawn(position: Encounter, hero: Hero, order: StepOrder) -> int | None:
    """The weapon that an order to ready means. Of two with one name, it is the one in hand."""
    weapons = position.weapons(hero)
    meant = [n for n, weapon in weapons.items() if order.using in (None, weapon.name)]
    return hero.hand if hero.hand in meant else next(iter(meant), None)


def ready(referee: Referee, order: StepOrder) -> None:
    hero = referee.state[order.figure]
    hand = drawn(referee.state, hero, order)
    if hand is not None and (hand != hero.hand or not hero.readied):
        referee.record(Readied(hero.name, hand, True, "ready"))


def parry(referee: Referee, order: StepOrder) -> None:
    hero = referee.state[order.figure]
    weapon = referee.state.weapon(hero)
    if weapon and hero.readied != (weapon.type == "light"):
        referee.record(Readied(hero.name, hero.hand, not hero.readied, "parry"))


def why_not_armed(position: Encounter, hero: Hero) -> str:
    if not (weapon := position.weapon(hero)):
        return f"{hero.name} has no weapon in hand."
    return "" if hero.readied else f"{hero.name}’s {weapon} must be readied first."


def why_not_call(position: Encounter, hero: Hero) -> str:
    cost = position.rules.called_shots.ep
    return f"A called shot costs {cost} EP, and {hero.name} has {hero.ep}." * (hero.ep < cost)


def may_be_at_a_thing(position: Encounter, order: StepOrder) -> bool:
    """Whether an order needs no figure as its target, since its feat is left to the judge."""
    feat = position.rules.feats.get(order.call or "")
    return feat is not None and not feat.lasts


def overreaches(position: Encounter, hero: Hero, target: Hero, weapon: Weapon) -> bool:
    return weapon.is_melee and exceeds(position.steps(hero, target), weapon.reach)


def hindrance(position: Encounter, order: StepOrder) -> tuple[str, str] | None:
    """What stops an attack as the figures stand: in a few words, and in a sentence."""
    hero, target = position[order.figure], position[order.target or order.figure]
    weapon, reach = position.weapon(hero), position.rules.reach
    if not target.is_fighting:
        return "Out of the fight", f"{target.name} is out of the fight."
    if not weapon:
        return "No weapon", why_not_armed(position, hero)
    if weapon.is_melee and (why := why_not_level(position, hero, target)):
        return "Out of reach", why
    steps = position.steps(hero, target)
    away = f"{target.name} is {steps_said(steps)} away"
    if exceeds(steps, weapon.reach + reach.overreach * weapon.is_melee):
        what = "reach" if weapon.is_melee else "range"
        return f"Out of {what}", f"{away}, and the {weapon} has a {what} of {weapon.reach:g}."
    if not weapon.is_melee and not exceeds(steps, reach.nearest_shot):
        return "Too close", f"{away}, and a ranged weapon needs over {reach.nearest_shot:g}."
    if not position.sight(hero, target).is_detected:
        return "Out of sight", why_unseen(position, hero, target)
    stretches = overreaches(position, hero, target, weapon)
    if stretches and not (order.overreach or order.call):
        return "Out of reach", f"{away}, and {hero.name} will not overreach."
    if (stretches or order.call) and (why := why_not_call(position, hero)):
        return "Too little EP", f"{away}, which is an overreach. {why}" if stretches else why
    return None if hero.readied else ("Not readied", why_not_armed(position, hero))


def attempt_of(position: Encounter, order: StepOrder, weapon: Weapon) -> Attempt:
    hero, target = position[order.figure], position[order.target or order.figure]
    is_called = bool(order.call) or overreaches(position, hero, target, weapon)
    called = Modifier(-position.rules.called_shots.penalty * is_called, "called shot")
    return Attempt(
        hero.name,
        target.name,
        str(weapon),
        "melee" if weapon.is_melee else "ranged",
        (*offence(position, hero, not weapon.is_melee), called),
        not weapon.is_melee,
        weapon.damage,
    )


def attack(referee: Referee, order: StepOrder, weapon: Weapon) -> Outcome:
    """Makes an attack with a weapon. `hindrance` must have found nothing."""
    position = referee.state
    hero, attempt = position[order.figure], attempt_of(position, order, weapon)
    stretches = overreaches(position, hero, position[attempt.target], weapon)
    if not _let_fly(referee, order, weapon, stretches):
        return Outcome(False)
    outcome = check(referee, attempt)
    if outcome.hit and order.call:
        _feat(referee, attempt, order.call)
    return outcome


def attack_a_thing(referee: Referee, order: StepOrder, weapon: Weapon) -> None:
    """Makes a called shot at a thing, such as a rope, which has no scores to check against."""
    if _let_fly(referee, order, weapon, stretches=False):
        referee.record(FeatDone(order.figure, None))


def _let_fly(referee: Referee, order: StepOrder, weapon: Weapon, stretches: bool) -> bool:
    """Pays for an attack and unreadies the weapon. Returns False if it explodes."""
    hero = referee.state[order.figure]
    if order.call or stretches:
        left = hero.ep - referee.state.rules.called_shots.ep
        referee.record(ShotCalled(hero.name, order.call, stretches, left))
    referee.record(Readied(hero.name, hero.hand, False, "attack"))
    return not (weapon.may_explode and _explodes(referee, hero, weapon))


def _explodes(referee: Referee, hero: Hero, weapon: Weapon) -> bool:
    risk, shots = referee.state.risk(hero), hero.shots.get(hero.hand, 0) + 1
    explodes = befalls(referee, hero.name, f"the {weapon} explodes", risk)
    referee.record(Fired(hero.name, shots, risk, explodes, weapon.damage * explodes))
    return explodes


def _feat(referee: Referee, attempt: Attempt, name: str) -> None:
    feats, now = referee.state.rules.feats, referee.state.phase
    # The house rules may have lost the feat since it was called.
    feat = feats.get(match(name, feats) or "")
    if feat and feat.lasts:
        effect = Effect(name, feat.effect, feat.score, feat.amount, now, now + feat.lasts)
        referee.record(Affected(attempt.target, effect))
    else:
        referee.record(FeatDone(attempt.who, attempt.target))
