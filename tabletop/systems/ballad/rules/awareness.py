"""How the unaware become aware, and raise the alarm."""

from tabletop.board.facing import facing
from tabletop.board.knowledge import witness
from tabletop.systems.ballad.rules.facts import TookBack
from tabletop.systems.ballad.rules.facts.stealth import (
    AlarmRaised,
    AwarenessChanged,
    Cause,
    Noticed,
    QuietChanged,
)
from tabletop.systems.ballad.rules.patrols import walk_on
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee


def unsuspecting(position: Firefight) -> list[Fighter]:
    """The unaware figures that have noticed nothing yet."""
    return [f for f in position.fighting() if f.unaware and f.aware_from is None]


def notice(referee: Referee, name: str, cause: Cause, other: str | None = None) -> None:
    """Have a figure notice something, if it is unaware. It is aware from the next phase."""
    position, fighter = referee.state, referee.state[name]
    is_first_contact = cause == "engaged" and fighter.surprised_in != position.phase + 1
    if fighter.unaware and fighter.takes_room and (fighter.aware_from is None or is_first_contact):
        referee.record(Noticed(name, cause, position.phase + 1, other))


def _is_declaring(position: Firefight) -> bool:
    plans = (fighter.plan for fighter in position.fighting())
    has_begun = any(p.progress != "waiting" and p.order.action != "fight" for p in plans)
    return not (position.between_phases or position.melee or has_begun)


def make_aware(referee: Referee, name: str) -> None:
    """Make a figure aware at once. It raises the alarm after the first phase that it plays so."""
    position, plan = referee.state, referee.state[name].declared
    is_in_time = _is_declaring(position)
    referee.record(AwarenessChanged(name, False, position.phase + (not is_in_time)))
    if is_in_time and plan and plan.is_routine:
        referee.record(TookBack((name,)))
    _judge_quiet(referee)


def make_unaware(referee: Referee, name: str) -> None:
    position = referee.state
    referee.record(AwarenessChanged(name, True, None, facing(position, position[name])))
    if _is_declaring(position):
        walk_on(referee, name)
    _judge_quiet(referee)


def alert(referee: Referee, side: str) -> None:
    for fighter in referee.state.fighting():
        if fighter.side == side and fighter.unaware:
            make_aware(referee, fighter.name)


def set_the_watch(referee: Referee) -> None:
    """Declare for the unaware as a phase begins. One that starts it engaged is surprised."""
    position = referee.state
    for fighter in (each for each in position.in_order() if each.unaware):
        if position.foes(fighter):
            referee.record(Noticed(fighter.name, "engaged", position.phase))
            referee.record(AwarenessChanged(fighter.name, False, position.phase))
        else:
            walk_on(referee, fighter.name)
    _judge_quiet(referee)


def rouse(referee: Referee) -> None:
    """As a phase ends, those who were aware for it raise the alarm, and those who noticed wake."""
    phase = referee.state.phase
    for name in [f.name for f in referee.state.figures.values() if f.aware_from is not None]:
        fighter = referee.state[name]
        if fighter.aware_from is not None and fighter.aware_from <= phase and fighter.is_fighting:
            referee.record(AlarmRaised(name))
    for fighter in referee.state.figures.values():
        if fighter.unaware and fighter.aware_from is not None and fighter.takes_room:
            referee.record(AwarenessChanged(fighter.name, False, fighter.aware_from))
    _judge_quiet(referee)


def _is_quiet(position: Firefight) -> bool:
    """Whether there are unaware guards, and nobody on their side has noticed an enemy."""
    sides = {f.side for f in position.figures.values() if f.unaware and f.is_fighting}
    guards = [f for f in position.figures.values() if f.side in sides and f.is_fighting]
    return bool(guards) and not any(
        guard.aware_from is not None or (guard.is_aware and _sees_an_enemy(position, guard))
        for guard in guards
    )


def _sees_an_enemy(position: Firefight, guard: Fighter) -> bool:
    enemies = (each for each in position.enemies(guard) if not position.is_hidden(each.name))
    return any(witness(position, [guard], enemy) for enemy in enemies)


def _judge_quiet(referee: Referee) -> None:
    if (now := _is_quiet(referee.state)) != referee.state.is_quiet:
        referee.record(QuietChanged(now))
