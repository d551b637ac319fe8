"""The wounds and ammunition that a figure carries from one game into the next."""

from dataclasses import replace

from tabletop.systems.ballad.rules.kit import arms_of
from tabletop.systems.ballad.rules.sheet import BalladSheet, OldWound
from tabletop.systems.ballad.rules.state import Fighter, Wound
from tabletop.systems.ballad.rules.tables import Tables
from tabletop.systems.ballad.rules.wounds import harm, is_felling
from tabletop.text import pick


def with_old_wounds(fighter: Fighter, rules: Tables) -> Fighter:
    """A new fighter with its sheet's wounds, which hurt but neither stun nor bleed.

    Raises BadInput if one is at no hit location.
    """
    wounds = []
    for old in fighter.sheet.wounds:
        location = pick(old.location, rules.body, "hit location")
        if level := _bearable(rules, location, old.level):
            row = harm(rules, location, level)
            wounds.append(Wound(location, level, row.pain, 0, row.effect))
    is_lame = any(is_felling(rules, wound) for wound in wounds)
    return replace(fighter, wounds=tuple(wounds), stance="prone" if is_lame else fighter.stance)


def carried(fighter: Fighter, rules: Tables, days: int) -> BalladSheet:
    """A fighter's sheet with its guns and ammunition, and its wounds after some days of healing."""
    healed = days // rules.healing.days
    levels = ((w.location, _bearable(rules, w.location, w.level) - healed) for w in fighter.wounds)
    gun, side = fighter.stats.gun, arms_of(fighter).sidearm
    return replace(
        fighter.sheet,
        wounds=tuple(OldWound(location, level) for location, level in levels if level > 0),
        ammo=fighter.ammo if gun and fighter.ammo < gun.rounds else None,
        sidearm_ammo=side.ammo if side and side.ammo < side.gun.rounds else None,
    )


def _bearable(rules: Tables, location: str, level: int) -> int:
    """The highest level, up to this one, that neither fells nor kills."""
    while harm(rules, location, level).effect in ("down", "dead"):
        level -= 1
    return level
