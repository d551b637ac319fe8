"""What a figure holds and is, for its miniature."""

from tabletop.board.looks import Body
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.protocol.outfit import Outfit, held

MAIL = 6
"""The value against cuts from which armour is painted as metal."""


def outfit(position: Firefight, fighter: Fighter) -> Outfit:
    """A gun is in hand until its owner is engaged."""
    stats, plan = fighter.stats, fighter.plan
    is_running = plan.moves and (plan.sprints or plan.order.mode == "hasty")
    body: Body = "soldier"
    if not stats.gun:
        body = "armour" if any(worn.cut >= MAIL for worn in stats.armour.values()) else "tunic"
    if stats.gun and not position.foes(fighter):
        gun = held(stats.gun_name, "rifle" if stats.gun.hands > 1 else "pistol")
        return Outfit(body, gun, is_running=is_running)
    off = "shield" if fighter.sheet.shield else held(stats.second_weapon)
    return Outfit(body, held(stats.melee_weapon), off, is_running=is_running)
