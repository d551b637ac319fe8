"""What a figure holds and is, for its miniature."""

from tabletop.board.looks import Size
from tabletop.systems.fantasy_trip.rules import arms
from tabletop.systems.fantasy_trip.rules.state import Arena, Fighter
from tabletop.systems.protocol.outfit import Outfit, held

METAL = 3
"""The hits stopped from which armour is painted as metal."""
LARGE, HUGE = 20, 30
"""The ST from which a figure is painted larger than a person, and larger than its hex."""


def outfit(position: Arena, fighter: Fighter) -> Outfit:
    armour, st = position.rules.armour.get(fighter.armour), fighter.full_st
    size: Size = "huge" if st >= HUGE else "large" if st >= LARGE else "normal"
    return Outfit(
        "armour" if armour and armour.stops >= METAL else "tunic",
        held(fighter.weapon, "bow" if arms.shoots(position, fighter) else "sword"),
        "shield" if arms.ready_shield(position, fighter) else held(fighter.second_weapon),
        size,
        is_running=2 * fighter.doing.moved > arms.allowance(position, fighter),
    )
