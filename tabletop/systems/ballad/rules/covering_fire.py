"""Giving Covering Fire: a side's one question about a figure, and its watchers' shots."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from tabletop.engine.dice import Modifier
from tabletop.engine.odds import odds
from tabletop.engine.referee import Choice, Option
from tabletop.systems.ballad.rules.ambushes import (
    Ambush,
    has_declared_it,
    having_gone,
    is_covering,
    may_fire_on,
    risen_before,
)
from tabletop.systems.ballad.rules.declarations import Shot
from tabletop.systems.ballad.rules.facts import ChangedStance, Drew, HeldAction, Met, Noted
from tabletop.systems.ballad.rules.forecast import (
    RISKS_A_NEUTRAL,
    forecast,
    risks_a_neutral,
    worth_of_reacting,
)
from tabletop.systems.ballad.rules.questions import WORTH_A_ROUND, known_by
from tabletop.systems.ballad.rules.rolls import adr_test
from tabletop.systems.ballad.rules.shooting import shoot
from tabletop.systems.ballad.rules.sighting import shot_words, terms_now
from tabletop.systems.ballad.rules.state import Firefight, Referee
from tabletop.text import listed, percent, yards

KEY = "covering fire"
MOST_SINGLED_OUT = 4
"""The most watchers who are each offered the shot alone."""
SAME_PLACE = 0.01
"""Yards along a path within which two things happen together."""


@dataclass(frozen=True)
class _Offer:
    watcher: str
    chance: Fraction
    note: str


def covering_penalty(position: Firefight) -> Modifier:
    return Modifier(-position.rules.reactions.covering_penalty, "Covering Fire")


def covering_shot(position: Firefight, watcher: str, mover: str) -> Shot:
    shot = terms_now(position, position[watcher], position[mover], "covering")
    return replace(shot, penalty=covering_penalty(position))


def spring(referee: Referee, name: str, watcher: str, waiting: Sequence[Ambush]) -> None:
    """Give one watcher its shot at a mover, who must already stand at the place."""
    if _decides_to_fire(referee, name, watcher, waiting, is_a_draw=False):
        _fire(referee, watcher, name)
    position, mover = referee.state, referee.state[name]
    for other in (position[ambush.watcher] for ambush in waiting if mover.plan.stopped):
        if ("marked", other.name) in mover.plan.met and may_fire_on(position, other, mover):
            referee.record(HeldAction(other.name, "has fallen.", name))


def _sighted(waiting: Iterable[Ambush], gone: float) -> list[Ambush]:
    return [ambush for ambush in waiting if ambush.sighted_at <= gone + SAME_PLACE]


def keep_in_sights(referee: Referee, name: str, waiting: Iterable[Ambush], gone: float) -> None:
    """Note the watchers whom a mover has set off by then, and who wait for a clearer shot."""
    position, mover = referee.state, referee.state[name]
    for watcher in (position[ambush.watcher] for ambush in _sighted(waiting, gone)):
        if (
            may_fire_on(position, watcher, mover)
            and ("sighted", watcher.name) not in mover.plan.met
        ):
            referee.record(Noted(name, "sighted", watcher.name))


def spring_on_halting(referee: Referee, name: str, waiting: Iterable[Ambush]) -> None:
    """Give the watchers who were waiting for a clearer shot the one that they have."""
    gone = referee.state[name].plan.gone
    here = [replace(ambush, at=gone, doors=()) for ambush in _sighted(waiting, gone)]
    for ambush in here:
        if not referee.state[name].plan.stopped:
            spring(referee, name, ambush.watcher, here)


def under_watch(referee: Referee, name: str, act: Callable[..., None]) -> None:
    """Have a figure act, with the shots before or after it that it draws by coming out of cover.

    `act` takes the referee, and `was_shot_at`.
    """
    actor = referee.state[name]
    waiting = [] if actor.plan.stopped else risen_before(referee.state, actor)
    if waiting and actor.stance != actor.plan.stance:
        referee.record(ChangedStance(name, actor.plan.stance))
    decides = partial(_decides_to_fire, referee, name, waiting=waiting, is_a_draw=True)
    firing, late = [ambush.watcher for ambush in waiting if decides(ambush.watcher)], []
    for watcher in firing:
        is_first = referee.state[name].is_fighting and adr_test(referee, watcher, name)
        if referee.state[name].is_fighting:
            referee.record(Drew(watcher, name, is_first))
        if is_first:
            _fire(referee, watcher, name)
        else:
            late.append(watcher)
    act(referee, was_shot_at=len(late) < len(firing))
    for watcher in late:
        _fire(referee, watcher, name)


def _fire(referee: Referee, watcher: str, name: str) -> None:
    position = referee.state
    if not is_covering(position, position[watcher]):
        return
    if not position[name].is_fighting:
        referee.record(HeldAction(watcher, "has fallen.", name))
    elif (shot := covering_shot(position, watcher, name)).is_blind:
        referee.record(HeldAction(watcher, "is out of sight.", name))
    else:
        shoot(referee, shot)


def _decides_to_fire(
    referee: Referee, name: str, watcher: str, waiting: Sequence[Ambush], is_a_draw: bool
) -> bool:
    """Whether a watcher whose moment has come fires. The first of a side asks for them all."""
    position, mover = referee.state, referee.state[name]
    if not may_fire_on(position, position[watcher], mover):
        return False
    referee.record(Met(name, "covering", watcher))
    if ("marked", watcher) in mover.plan.met:
        return True
    undecided = [
        ambush
        for ambush in waiting
        if position.are_allies(other := position[ambush.watcher], position[watcher])
        if may_fire_on(position, other, mover) and ("marked", other.name) not in mover.plan.met
    ]
    known = known_by(referee.state, watcher)
    offers = [offer for each in undecided if (offer := _offer(known, name, each, is_a_draw))]
    # A watcher with a habit answers for itself, and nobody is asked.
    settled = [offer for offer in offers if _has_a_habit(position, offer.watcher)]
    groups = [*([offer] for offer in settled), [o for o in offers if o not in settled]]
    firing = [each for group in groups if group for each in _ask(referee, name, group, is_a_draw)]
    for each in (ambush.watcher for ambush in undecided if ambush.watcher != watcher):
        referee.record(Noted(name, "marked" if each in firing else "passed", each))
    for offer in offers:
        if offer.watcher not in firing:
            referee.record(HeldAction(offer.watcher, "is let pass.", name))
    return watcher in firing


def _has_a_habit(position: Firefight, watcher: str) -> bool:
    habit = position.seats.habits.get((watcher, KEY))
    return habit == "always" or (habit is not None and not has_declared_it(position[watcher]))


def _offer(known: Firefight, name: str, ambush: Ambush, is_a_draw: bool) -> _Offer | None:
    """A watcher's shot with its odds. One that could not hit is offered only if it was declared."""
    if name not in known.figures:
        return None
    watcher, then = ambush.watcher, having_gone(known, name, ambush.at, ambush.doors)
    if (shot := covering_shot(then, watcher, name)).is_blind:
        return None
    chances = forecast(then, shot)
    if not (has_declared_it(known[watcher]) or shot.melee or chances.hit):
        return None
    note = f"{percent(chances.struck(name))} to strike: {shot_words(shot)}"
    if is_a_draw:
        first = odds(lambda referee: adr_test(referee, watcher, name), known).get(True, Fraction())
        note += f", and {percent(first)} to fire first"
    elif (further := ambush.at - known[name].plan.gone) >= 0.1:
        note += f", once {name} has gone {yards(further)} more"
    if risks_a_neutral(then, chances):
        return _Offer(watcher, Fraction(), f"{note}. {RISKS_A_NEUTRAL}")
    return _Offer(watcher, worth_of_reacting(then, chances), f"{note}.")


def _ask(referee: Referee, name: str, offers: Sequence[_Offer], is_a_draw: bool) -> tuple[str, ...]:
    """Ask which of these watchers fire, and return their names."""
    position, notes = referee.state, {offer.watcher: offer.note for offer in offers}
    everyone, orders = tuple(notes), {each: position[each].plan.order for each in notes}
    ordered = tuple(each for each, order in orders.items() if KEY in (*order.react, order.action))
    advised = tuple(
        o.watcher for o in offers if o.chance >= WORTH_A_ROUND or KEY in orders[o.watcher].react
    )
    best = sorted(offers, key=lambda offer: -offer.chance)[:MOST_SINGLED_OUT]

    def option(group: tuple[str, ...]) -> Option:
        if not group:
            return Option("no", "Hold fire", "No Action is spent.")
        if len(everyone) == 1:
            return Option(f"shoot {name}", "Fire", notes[group[0]])
        if group == everyone:
            lines = [f"{each}, {notes[each]}" for each in group]
            lines.append(f"A later watcher holds fire if {name} has fallen.")
            return Option(f"shoot {name}", "All fire", "\n".join(lines))
        return Option(f"only {listed(group)}", f"Only {listed(group)}")

    groups = (), everyone, ordered, advised, *((offer.watcher,) for offer in best)
    options = {group: option(group) for group in groups}
    comes = "comes out of cover to act, in" if is_a_draw else "comes into"
    whose = f"{everyone[0]}’s sights" if len(everyone) == 1 else f"the sights of {listed(everyone)}"
    # The question belongs to one who could settle it by a habit, if there is any such.
    who = next((each for each in everyone if not has_declared_it(position[each])), everyone[0])
    choice = Choice(
        who,
        KEY,
        f"{name} {comes} {whose}. Give Covering Fire?",
        tuple(options.values()),
        ordered=options[ordered].key if ordered else None,
        advice=options[advised].key,
        is_reaction=not has_declared_it(position[who]),
        about=name,
    )
    chosen = referee.choose(choice)
    return next(group for group, option in options.items() if option.key == chosen)
