"""What a figure holds and is, for its miniature."""

from tabletop.board.looks import Body
from tabletop.systems.petal_throne.rules.state import Encounter, Fighter
from tabletop.systems.protocol.outfit import Outfit, held

METAL = 4
"""The AC at or under which armour is painted as metal."""


def outfit(position: Encounter, fighter: Fighter) -> Outfit:
    """A missile weapon is in hand while it has shots, unless its owner means to strike."""
    kit, action = position.kit(fighter), fighter.plan.order.action if fighter.plan else None
    body: Body = "armour" if fighter.ac <= METAL else "robe" if kit.spells else "tunic"
    if kit.missile and position.shots_left(fighter) and action != "strike":
        return Outfit(body, held(kit.missile, "bow"))
    is_casting = body == "robe" and action not in ("attack", "strike")
    return Outfit(body, "staff" if is_casting else held(kit.weapon))
