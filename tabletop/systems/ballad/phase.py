"""The sequence of a phase: declare from the lowest ADR up, resolve from the top, then land."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from tabletop.board.facts import Ended, Withdrew
from tabletop.board.victory import last_side_standing
from tabletop.engine.dice import Dice
from tabletop.engine.referee import Rule
from tabletop.systems.ballad.facts import (
    HeldAction,
    LostAim,
    PhaseBegan,
    PhaseEnded,
    Ranked,
    TurnBegan,
)
from tabletop.systems.ballad.limits import why_no_gun
from tabletop.systems.ballad.movement import move
from tabletop.systems.ballad.shooting import aim, reload, shoot
from tabletop.systems.ballad.sighting import can_see
from tabletop.systems.ballad.state import Fighter, Firefight, Umpire
from tabletop.systems.ballad.tables import PHASES
from tabletop.systems.ballad.wounds import bleed

STAGES = ("Declare", "Resolve", "Land")


def whats_next(position: Firefight) -> tuple[str | None, str | None, Rule[Firefight] | None]:
    """The stage, the figure that it has come to, and the step to take unless an order is due."""
    if position.ending:
        return None, None, None
    if position.between_phases:
        return None, None, begin_phase
    fighters = position.in_order()
    for fighter in reversed(fighters):
        if fighter.is_fighting and fighter.declared is None:
            return "Declare", fighter.name, None
    plans = [(fighter, fighter.declared) for fighter in fighters if fighter.declared]
    for fighter, plan in plans:
        if plan.progress == "moving":
            return "Resolve", fighter.name, partial(move, name=fighter.name)
        if plan.progress == "waiting" and fighter.is_fighting:
            return "Resolve", fighter.name, partial(take_action, name=fighter.name)
    for fighter, plan in plans:
        if plan.progress == "paused":
            return "Land", fighter.name, partial(move, name=fighter.name)
    return "Land", None, end_phase


def begin_phase(referee: Umpire) -> None:
    phase = referee.state.phase + 1
    referee.record(PhaseBegan(phase, new_round=phase % PHASES == 1))
    rank(referee)


def rank(referee: Umpire) -> None:
    """Ties roll off, again and again if need be."""
    fighters = referee.state.fighting()
    rolls = {fighter.name: fighter.tiebreak for fighter in fighters}

    def key(fighter: Fighter) -> tuple[int, ...]:
        return fighter.stats.adr, *rolls[fighter.name]

    while tied := _tied(fighters, key):
        for name in tied:
            rolls[name] += (referee.roll(Dice(name, "off a tie", routine=True)),)
    order = tuple(fighter.name for fighter in sorted(fighters, key=key, reverse=True))
    referee.record(Ranked(order, {name: faces for name, faces in rolls.items() if faces}))


def _tied(fighters: list[Fighter], key: Callable[[Fighter], tuple[int, ...]]) -> list[str]:
    """Those whose rank so far is also the start of another's."""
    keys = {fighter.name: key(fighter) for fighter in fighters}
    starts = Counter(k[:length] for k in keys.values() for length in range(1, len(k) + 1))
    return [name for name, k in keys.items() if starts[k] > 1]


def take_action(referee: Umpire, name: str) -> None:
    """A figure's Action comes before its move."""
    referee.record(TurnBegan(name))
    position, fighter = referee.state, referee.state[name]
    action, shot = fighter.plan.order.action, fighter.plan.shot
    if action == "surrender":
        referee.record(Withdrew(name, "surrendered"))
    elif not fighter.plan.acts:
        return
    elif reason := why_no_gun(position, fighter):
        referee.record(HeldAction(name, reason))
    elif shot is None:
        reload(referee, name)
    elif not position[shot.target].is_fighting:
        referee.record(HeldAction(name, f"{shot.target} is already out of the fight."))
    elif action == "aim":
        aim(referee, shot)
    else:
        shoot(referee, shot)


def end_phase(referee: Umpire) -> None:
    if referee.state.phase_of_round == PHASES and not last_side_standing(referee.state):
        for fighter in referee.state.in_order():
            if fighter.is_fighting and fighter.bleeding:
                bleed(referee, fighter.name)
    referee.record(PhaseEnded())
    position = referee.state
    if ending := last_side_standing(position):
        referee.record(Ended(ending))
        return
    # Judged as the figures will stand in the next phase, with their orders behind them.
    ahead = PhaseBegan(position.phase + 1, new_round=False).apply(position)
    for fighter in ahead.fighting():
        if fighter.aim:
            target, viewer = ahead[fighter.aim.target], ahead.body(fighter.at, fighter.stance)
            if not (target.is_fighting and can_see(ahead, viewer, target)):
                referee.record(LostAim(fighter.name))
