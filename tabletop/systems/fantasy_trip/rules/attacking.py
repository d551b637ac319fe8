"""An attack, from its announcement to the wound."""

from dataclasses import replace

from tabletop.board.knowledge import known_to
from tabletop.board.position import Status
from tabletop.engine.dice import Modifier, total
from tabletop.systems.fantasy_trip.rules import aiming, arms, countering, facts
from tabletop.systems.fantasy_trip.rules.aiming import Attack
from tabletop.systems.fantasy_trip.rules.blows import clash, harm, roll_damage
from tabletop.systems.fantasy_trip.rules.orders import Hand
from tabletop.systems.fantasy_trip.rules.state import Referee
from tabletop.systems.fantasy_trip.rules.tables import TIMES, Result


def make(referee: Referee, attack: Attack) -> None:
    if referee.state[attack.who].doing.effort is None:
        referee.record(facts.Committed(attack.who, attack.effort))
    for hand in attack.hands:
        if referee.state[attack.target].is_fighting:
            _strike(referee, attack, hand)


def _strike(referee: Referee, attack: Attack, hand: Hand) -> None:
    position, who, target = referee.state, attack.who, attack.target
    blow = aiming.blow_of(position, attack, hand)
    attempt = blow.attempt
    if attack.manner in aiming.RANGED:
        expected = aiming.blow_of(known_to(position, position[who].side), attack, hand)
        attempt = replace(attempt, expected_dx=total(expected.attempt.dx))
    referee.record(facts.Announced(who, target, blow.hand, blow.item.name, blow.manner))
    parry = countering.offer(referee, attack, blow)
    counter, cut = (parry.attempt, parry.item.cut) if parry else (None, 0)
    verdict = clash(referee, attempt, counter, cut, target, blow.is_guarded)
    is_kept = _keeps_hold(referee, who, blow.hand, blow.item, verdict.attack)
    if parry and verdict.counter:
        _keeps_hold(referee, target, parry.hand, parry.item, verdict.counter)
    if TIMES[verdict.attack]:
        rolled = roll_damage(referee, who, blow.item.damage)
        _wound(referee, target, who, harm(blow.item, blow.stops, verdict, rolled))
    position = referee.state
    if blow.manner == "thrown" and is_kept:
        referee.record(arms.lost(position[who], "main", "throw", position[target].at))
    is_shot = blow.manner in ("missile", "bullet")
    if is_shot and (turns := position.rules.weapons[blow.item.name].reload):
        referee.record(facts.Emptied(who, position.phase + turns))


def _keeps_hold(referee: Referee, who: str, hand: Hand, item: arms.Item, result: Result) -> bool:
    """Applies any fumble, and returns whether the item is still held. A shield is strapped on."""
    if item.kind != "weapon" or (result != "drop" and result != "shatter"):
        return True
    referee.record(arms.lost(referee.state[who], hand, result, referee.state[who].at))
    return False


def _wound(referee: Referee, who: str, by: str, working: tuple[Modifier, ...]) -> None:
    fighter, injury, hits = referee.state[who], referee.state.rules.injury, max(0, total(working))
    st, before = fighter.st - hits, fighter.doing.hits
    status: Status = "up" if st > 0 or not hits else "dead" if st <= injury.dead_at else "down"
    is_stung, is_felled = (
        status == "up" and before < mark <= before + hits
        for mark in (injury.stung_at, injury.felled_at)
    )
    referee.record(facts.Hurt(who, by, working, hits, st, is_stung, is_felled, status))
