"""How the unaware become aware, and raise the alarm."""

from tabletop.systems.ballad.rules.facts.stealth import AwarenessChanged
from tabletop.systems.ballad.rules.state import Referee


def make_aware(referee: Referee, name: str) -> None:
    """Make a figure aware at once. It raises the alarm after the first phase that it plays so."""
    position = referee.state
    is_too_late = position.between_phases or position[name].declared is not None
    referee.record(AwarenessChanged(name, False, position.phase + is_too_late))


def alert(referee: Referee, side: str) -> None:
    for fighter in referee.state.fighting():
        if fighter.side == side and fighter.unaware:
            make_aware(referee, fighter.name)
