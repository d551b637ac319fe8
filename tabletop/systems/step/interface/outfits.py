"""What a figure holds and is, for its miniature."""

from tabletop.board.looks import Body
from tabletop.systems.protocol.outfit import Held, Outfit, held
from tabletop.systems.step.rules.state import Encounter, Hero

BY_KIND: dict[str, Held] = {"ranged": "bow", "firearm": "musket", "siege": "crossbow"}
BY_TYPE: dict[str, Held] = {"light": "knife", "heavy": "great sword"}


def outfit(position: Encounter, hero: Hero) -> Outfit:
    weapon, armour, main = position.weapon(hero), position.armour(hero), None
    if weapon:
        main = held(weapon.name, BY_KIND.get(weapon.kind) or BY_TYPE.get(weapon.type, "sword"))
    is_in_metal = armour is not None and armour.soak and armour.covers == "defense"
    body: Body = "armour" if is_in_metal else "robe" if hero.sheet.spells else "tunic"
    off: Held | None = "shield" if hero.sheet.shield else None
    return Outfit(body, main, off, is_running=hero.action == "run")
