"""What follows any step or command, in every system."""

from typing import Any

from tabletop.board.doors import notice_doors
from tabletop.board.modifiers import removals
from tabletop.board.smoke import clear_spent_smoke
from tabletop.engine.referee import AnyReferee, Rule


def with_upkeep(rule: Rule[Any]) -> Rule[Any]:
    """The rule, after which sides learn of the doors at hand and what is spent ends."""

    def kept_up(referee: AnyReferee) -> None:
        rule(referee)
        notice_doors(referee)
        clear_spent_smoke(referee)
        position = referee.state
        if not (position.modifiers or position.side_modifiers or position.figure_modifiers):
            return
        for removal in removals(position):
            last = removal.modifier.last_round
            if last is not None and position.round > last:
                referee.record(removal)

    return kept_up
