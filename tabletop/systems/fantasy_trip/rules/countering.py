"""The Counter: who may make one, the ways to make it, and what each is worth."""

from dataclasses import dataclass

from tabletop.board.knowledge import is_known, known_to
from tabletop.engine.dice import total
from tabletop.engine.referee import Choice, Option
from tabletop.systems.fantasy_trip.rules import aiming, arms
from tabletop.systems.fantasy_trip.rules.actions import ACTIONS, is_attacking
from tabletop.systems.fantasy_trip.rules.blows import Attempt, Blow, Odds, Parry, odds_of
from tabletop.systems.fantasy_trip.rules.facts import Committed, CounterDeclared
from tabletop.systems.fantasy_trip.rules.footing import aspect
from tabletop.systems.fantasy_trip.rules.orders import Effort, Hand, TripOrder
from tabletop.systems.fantasy_trip.rules.state import Arena, Fighter, Referee
from tabletop.text import percent

DECLINE = "no"
ERRAND = 3.0
"""The hits that a doctrine would take, to draw a weapon or the like as it meant to."""
FALLING = 8.0
"""The hits that a doctrine would take, to avoid being put out of the fight."""


@dataclass(frozen=True)
class Way:
    parry: Parry
    effort: Effort

    @property
    def key(self) -> str:
        return f"{self.parry.hand} {self.effort.main} {self.effort.off}"


def order_of(fighter: Fighter) -> TripOrder:
    return fighter.doing.order or TripOrder(figure=fighter.name)


def why_no_counter(position: Arena, blow: Blow) -> str:
    """The reason why a blow cannot be countered, whatever its target holds, or ""."""
    fighter, attacker = position[blow.target], position[blow.attempt.who]
    name = fighter.name
    if not position.rules.options.counters:
        return "These house rules have no Counter."
    if blow.manner == "bullet":
        return "Nothing counters a bullet."
    if stop := aiming.why_not_fight(position, fighter):
        return stop[1]
    if ACTIONS[order_of(fighter).action].guard:
        return f"{name} is spending the turn on defence."
    if position.opponents(fighter):
        return "" if blow.manner == "close" else f"{name} is busy in hand-to-hand."
    if aspect(fighter, attacker.at) != "front":
        return f"{name} is not facing the attack."
    return "" if is_known(position, fighter.side, attacker) else f"{name} cannot see it coming."


def ways(position: Arena, blow: Blow) -> list[Way]:
    if why_no_counter(position, blow):
        return []
    fighter, attacker = position[blow.target], position[blow.attempt.who]
    manner, found = blow.manner if blow.manner == "close" else None, []
    for hand, item in arms.items(position, fighter).items():
        if blow.manner in aiming.RANGED and item.kind != "shield":
            continue
        for effort in _efforts(position, fighter, hand):
            dx = aiming.dx_for(position, fighter, attacker, manner, effort, hand)
            attempt = Attempt(fighter.name, dx, position.rules.rolls.usual)
            found.append(Way(Parry(attempt, hand, item), effort))
    return found


def _efforts(position: Arena, fighter: Fighter, hand: Hand) -> list[Effort]:
    """The efforts with which a hand might counter: the likely ones, and any that was ordered."""
    doing, order, held = fighter.doing, order_of(fighter), arms.items(position, fighter)
    if doing.effort is not None:
        is_spent = hand in doing.countered + doing.emptied
        return [doing.effort] * (not is_spent and doing.effort[hand] > (hand in doing.attacked))
    has_second = "off" in held and held["off"].kind != "body"
    efforts = [order.effort] * ("counter" in order.use(hand))
    if hand == "main":
        efforts += [Effort(main=1), *[Effort(main=2)] * (not doing.has_acted)]
        efforts += [Effort(1, 1)] * (has_second and fighter.sheet.two_weapons)
    elif has_second:
        efforts += [Effort(off=1), Effort(1, 1)]
    return list(dict.fromkeys(efforts))


def as_ordered(position: Arena, blow: Blow, options: list[Way]) -> Way | None:
    """The Counter that the target's order asks for. A plain one falls back on the shield."""
    order = order_of(position[blow.target])
    if order.target not in (None, blow.attempt.who) and not is_attacking(order):
        return None
    named = [
        w for w in options if "counter" in order.use(w.parry.hand) and w.effort == order.effort
    ]
    if (order.action, order.off_hand) == ("counter", "none"):
        named += [way for way in options if way.effort == Effort(off=1)]
    return min(named, key=lambda way: way.parry.item.kind == "body", default=None)


def offer(referee: Referee, attack: aiming.Attack, blow: Blow) -> Parry | None:
    """Asks the target whether to counter, after the attack is announced and before it is rolled."""
    position = referee.state
    if not (options := ways(position, blow)):
        return None
    known, ordered = (
        known_to(position, position[blow.target].side),
        as_ordered(position, blow, options),
    )
    key = referee.choose(_choice(known, aiming.blow_of(known, attack, blow.hand), options, ordered))
    if way := next((way for way in options if way.key == key), None):
        for fact in _declaration(position, blow, way):
            referee.record(fact)
    return way.parry if way else None


def _declaration(position: Arena, blow: Blow, way: Way) -> list[Committed | CounterDeclared]:
    declared = CounterDeclared(blow.target, blow.attempt.who, way.parry.hand, way.parry.item.name)
    is_first = position[blow.target].doing.effort is None
    return [Committed(blow.target, way.effort), declared] if is_first else [declared]


def _errand(fighter: Fighter) -> str:
    """The action that a figure has still to take this turn, if that is not a blow or a shot."""
    action, doing = order_of(fighter).action, fighter.doing
    is_to_come = doing.effort is None and not doing.has_acted
    return action if is_to_come and (ACTIONS[action].rule or action == "grapple") else ""


def _reply(position: Arena, blow: Blow, way: Way | None) -> float:
    """The damage that the figure can still expect to do in this turn."""
    for fact in _declaration(position, blow, way) if way else ():
        position = fact.apply(position)
    fighter, order = position[blow.target], order_of(position[blow.target])
    is_done = fighter.doing.has_acted or _errand(fighter)
    for target in () if is_done else (order.target, blow.attempt.who):
        if target is not None:
            attack = aiming.attack_by(position, order, target)
            if not aiming.why_not(position, attack):
                return aiming.expected_damage(position, attack)
    return 0.0


def _choice(position: Arena, blow: Blow, options: list[Way], ordered: Way | None) -> Choice:
    fighter, attacker = position[blow.target], blow.attempt.who
    shown, worth, taken = [], {}, {}
    for way in (None, *options):
        key, reply = way.key if way else DECLINE, _reply(position, blow, way)
        odds = odds_of(blow, way.parry if way else None)
        taken[key], down = odds.damage, odds.down(fighter.st)
        worth[key] = reply * (1 - down) - odds.damage - FALLING * down
        label = _label(position, fighter, way) if way else "No Counter"
        note = _note(fighter, way, odds, reply)
        if way and way is ordered:
            label, note = "Counter as ordered", f"{label}. {note}"
        shown.append(Option(key, label, note))
    worth[DECLINE] += ERRAND * bool(_errand(fighter))
    deed = "attacks" if blow.manner not in aiming.RANGED else "aims at"
    return Choice(
        fighter.name,
        "countering",
        f"{attacker} {deed} {fighter.name} with the {blow.item.name}: "
        f"{percent(odds_of(blow).hit)} to hit. Counter?",
        tuple(shown),
        ordered=ordered.key if ordered else None,
        advice=max(worth, key=worth.__getitem__),
        is_reaction=ordered is None,
        best=min((way.key for way in options), key=taken.__getitem__),
        about=attacker,
    )


def _label(position: Arena, fighter: Fighter, way: Way) -> str:
    hand, effort, name = way.parry.hand, way.effort, way.parry.item.name
    if fighter.doing.effort is not None:
        return f"Counter with the {name}"
    other: Hand = "off" if hand == "main" else "main"
    label = f"{'Attack and Counter' if effort[hand] == 2 else 'Counter'}: {name}"
    kept = arms.items(position, fighter).get(other) if effort[other] else None
    return f"{label}, keep {kept.name}" if kept else label


def _note(fighter: Fighter, way: Way | None, odds: Odds, reply: float) -> str:
    note = f"Takes {odds.damage:.1f} on average"
    note += f", out {percent(down)}." if (down := odds.down(fighter.st)) else "."
    if way:
        cut, dx = way.parry.item.cut, total(way.parry.attempt.dx)
        note += f" At DX {dx}, cuts {cut} from {percent(odds.countered / (odds.hit or 1))} of hits."
    if fighter.doing.has_acted:
        return note
    if errand := _errand(fighter):
        return f"{note} It can {'no longer' if way else 'still'} {errand}."
    return note + (f" Deals {reply:.1f} in return." if reply else " No attack in return.")
