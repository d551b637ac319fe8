"""What a declaration costs, its dice and target numbers, and every reason why it is not allowed."""

from collections.abc import Iterator
from dataclasses import replace

from tabletop.board.facts import Lapsed, Withdrew
from tabletop.engine.dice import Dice, Modifier, total
from tabletop.errors import Refused
from tabletop.systems.ballad.rules.melee.bout import (
    attackers,
    current,
    has_room,
    link,
    opponents,
    partner,
    target_of,
    targeters,
    with_duel,
)
from tabletop.systems.ballad.rules.melee.facts import Manoeuvred
from tabletop.systems.ballad.rules.melee.initiative import duels_of, tidied
from tabletop.systems.ballad.rules.melee.state import ATTACKS, Kind, Manoeuvres, Move
from tabletop.systems.ballad.rules.melee.tables import Weapon
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.systems.ballad.rules.tables import MAX_POOL
from tabletop.text import listed


def hands(position: Firefight, fighter: Fighter) -> int:
    return 2 - position.useless(fighter, "arm")


def weapon_name(position: Firefight, fighter: Fighter, second: bool = False) -> str:
    """The name of the weapon in use, or fists if the fighter no longer has the arms for it."""
    name = (second and fighter.stats.second_weapon) or fighter.stats.melee_weapon
    return name if position.rules.melee_weapons[name].hands <= hands(position, fighter) else "fists"


def weapon(position: Firefight, fighter: Fighter, second: bool = False) -> Weapon:
    return position.rules.melee_weapons[weapon_name(position, fighter, second)]


def _has_a_free_hand(position: Firefight, fighter: Fighter) -> bool:
    return weapon(position, fighter).hands < hands(position, fighter)


def why_no_shot(position: Firefight, fighter: Fighter) -> str:
    """The reason why a fighter's gun is no use in a melee, or "" if it is."""
    if fighter.stats.gun is None:
        return f"{fighter.name} has no gun."
    if fighter.gun.hands > 1:
        return f"Melee Shoot takes a one-handed gun, and the {fighter.stats.gun_name} needs two."
    return "" if fighter.ammo else f"{fighter.name}’s {fighter.stats.gun_name} is empty."


def reach_of(position: Firefight, fighter: Fighter, kind: Kind, second: bool = False) -> int:
    """The reach of an attack. A gun must be brought as close as a fist."""
    if kind == "melee shoot":
        return position.rules.melee_weapons["fists"].reach
    return weapon(position, fighter, second).reach


def dice_for(position: Firefight, fighter: Fighter, move: Move, second: bool = False) -> Dice:
    melee, arm = position.rules.melee, weapon(position, fighter, second)
    tn = {
        "swing": arm.swing_tn,
        "thrust": arm.thrust_tn,
        "melee shoot": fighter.stats.gun.tn if fighter.stats.gun else arm.thrust_tn,
        "parry": arm.defence_tn,
        "block": melee.shield_tn,
        "void": melee.void_tn,
        "partial evasion": melee.partial_evasion_tn,
        "full evasion": melee.full_evasion_tn,
    }[move.kind]
    favours = {"neutral": 0, "aggressive": 1, "defensive": -1}[fighter.duel.guard]
    bonus = melee.stance_dice * (favours if move.kind in ATTACKS else -favours)
    dice = move.dice + bonus if move.dice else 0
    most = fighter.stats.mob if move.kind == "full evasion" else MAX_POOL
    key = f"for a {move.kind.title()}" if " " in move.kind else f"to {move.kind}"
    return Dice(fighter.name, key, max(0, min(most, dice)), tn=tn, note=f"Against {move.against}.")


def reach_cost(position: Firefight, fighter: Fighter, blow: Move, second: bool = False) -> int:
    """The CP that a difference in reach costs a blow.

    The shorter weapon pays until it lands a blow. Then the longer pays, until it lands one.
    """
    foe = position[blow.against]
    longer_by = reach_of(position, fighter, blow.kind, second) - weapon(position, foe).reach
    pays = fighter.name in foe.duel.inside if longer_by > 0 else foe.name not in fighter.duel.inside
    return abs(longer_by) * position.rules.melee.reach_cost * pays


def costs(position: Firefight, fighter: Fighter, wanted: Manoeuvres) -> tuple[Modifier, ...]:
    """All that these manoeuvres take from the pool, dice included."""
    melee, attacks = position.rules.melee, wanted.attacks
    foe = position.figures.get(wanted.change_target or fighter.duel.target or "")
    blocks = any(move.kind == "block" for move in wanted.moves)
    shoots = any(blow.kind == "melee shoot" for blow in attacks)
    reach = sum(
        reach_cost(position, fighter, blow, bool(number))
        for number, blow in enumerate(attacks)
        if blow.against in position.figures
    )
    items = [
        *(Modifier(move.dice, move.kind) for move in wanted.moves),
        Modifier(melee.change_target_cost * bool(wanted.change_target), "Change Target"),
        Modifier(foe.stats.per if wanted.steal and foe else 0, "Steal Initiative"),
        Modifier(wanted.speed, "speed"),
        Modifier(melee.double_attack_cost * (len(attacks) > 1), "Double Attack"),
        Modifier(melee.block_and_strike_cost * bool(attacks and blocks), "Block and Strike"),
        Modifier(melee.melee_shoot_cost * shoots, "Melee Shoot"),
        Modifier(reach, "reach"),
    ]
    return tuple(item for item in items if item.value)


def declared(position: Firefight, fighter: Fighter, wanted: Manoeuvres) -> Manoeuvred:
    paid = costs(position, fighter, wanted)
    duels = with_duel(fighter, declared=wanted, pool=fighter.duel.pool - total(paid))
    if wanted.change_target:
        duels[fighter.name] = replace(
            duels[fighter.name], target=wanted.change_target, initiative=False
        )
        before = duels_of(position)
        duels = {n: d for n, d in tidied(position, before | duels).items() if d != before[n]}
    return Manoeuvred(fighter.name, paid, duels=duels)


def written_manoeuvres(position: Firefight, fighter: Fighter) -> Manoeuvres | None:
    """The manoeuvres that the scenario gives a fighter. They are for the first exchange only."""
    return fighter.plan.order.manoeuvres if current(position).exchange == 1 else None


def declare(referee: Referee, name: str, wanted: Manoeuvres) -> None:
    position, fighter = referee.state, referee.state[name]
    if reasons := objections(position, fighter, wanted):
        raise Refused(*reasons)
    written = written_manoeuvres(position, fighter)
    if written and (reasons := objections(position, fighter, written)):
        referee.record(Lapsed(name, tuple(reasons)))
    if wanted.surrender:
        referee.record(Withdrew(name, "surrendered"))
        return
    link(referee, [(name, wanted.change_target)] if wanted.change_target else [])
    referee.record(declared(referee.state, referee.state[name], wanted))


def objections(position: Firefight, fighter: Fighter, wanted: Manoeuvres) -> list[str]:
    reasons = unlawful(position, fighter, wanted)
    if any(not move.dice for move in wanted.moves):
        reasons.append("Each manoeuvre needs at least one die.")
    if (price := total(costs(position, fighter, wanted))) > fighter.duel.pool:
        reasons.append(f"That takes {price} CP, and {fighter.name} has {fighter.duel.pool}.")
    if not (reasons or wanted.attacks or wanted.surrender) and _must_attack(position, fighter):
        reasons.append("An Aggressive fighter must attack if it can.")
    return reasons


def _must_attack(position: Firefight, fighter: Fighter) -> bool:
    target = target_of(position, fighter)
    if fighter.duel.orientation != "aggressive" or target is None:
        return False
    least = (Manoeuvres((Move(kind, target.name, 1),)) for kind in ATTACKS)
    return any(not objections(position, fighter, wanted) for wanted in least)


def unlawful(position: Firefight, fighter: Fighter, wanted: Manoeuvres) -> list[str]:
    """The objections to these manoeuvres that have nothing to do with the size of the pool."""
    foes = {foe.name for foe in opponents(position, fighter)}
    named = {move.against for move in wanted.moves} | ({wanted.change_target or ""} - {""})
    if strangers := sorted(named - foes):
        return [f"{listed(strangers)} is no opponent in this bout."]
    if wanted.surrender and wanted != Manoeuvres(surrender=True):
        return ["A fighter who surrenders does nothing else."]
    reasons = [*_on_targets(position, fighter, wanted), *_on_attacks(position, fighter, wanted)]
    return list(dict.fromkeys([*reasons, *on_defences(position, fighter, wanted)]))


def _on_targets(position: Firefight, fighter: Fighter, wanted: Manoeuvres) -> Iterator[str]:
    duel, foe = fighter.duel, partner(position, fighter)
    has_initiative = duel.initiative
    if wanted.change_target:
        foe, has_initiative = position[wanted.change_target], False
        if duel.paused:
            yield "A paused fighter cannot change target."
        elif foe.name == duel.target or foe.duel.target != fighter.name:
            yield "The new target must be someone else who targets you."
        elif foe.duel.orientation == "defensive":
            yield f"{foe.name} is Defensive, and cannot be turned on."
        elif not has_room(position, foe):
            yield f"As many as may are already targeting {foe.name}."
    if wanted.steal and (has_initiative or foe is None):
        yield "Initiative is stolen only without it, from a target who targets you."
    elif wanted.steal and not wanted.attacks:
        yield "Stealing initiative goes with an attack."
    is_red = has_initiative and foe is not None and foe.duel.initiative and wanted.attacks
    if wanted.speed and not (wanted.steal or is_red):
        yield "Speed counts only in a contest for the first blow."


def _on_attacks(position: Firefight, fighter: Fighter, wanted: Manoeuvres) -> Iterator[str]:
    duel, attacks = fighter.duel, wanted.attacks
    if not attacks:
        return
    target = wanted.change_target or duel.target
    if duel.paused:
        yield "A paused fighter only defends."
    elif duel.orientation == "defensive":
        yield "A Defensive fighter only defends."
    elif not hands(position, fighter):
        yield f"{fighter.name} has no arm to strike with."
    elif attacks[0].against != target:
        yield (
            "A fighter attacks only its target." if target else "Without a target, it only defends."
        )
    if odd := [blow.zone for blow in attacks if blow.zone not in position.rules.body]:
        yield f"“{odd[0]}” is not a hit location."
    if any(blow.kind == "melee shoot" for blow in attacks):
        yield from filter(None, [why_no_shot(position, fighter)])
        if len(attacks) > 1:
            yield "A Melee Shoot is no part of a Double Attack."
    if len(attacks) > 2:
        yield "A Double Attack is two blows, and no more."
    elif len(attacks) == 2:
        others = [target, *(other.name for other in targeters(position, fighter))]
        if not (fighter.stats.second_weapon and _has_a_free_hand(position, fighter)):
            yield "A Double Attack takes a weapon in each hand."
        elif attacks[1].against not in others:
            yield "The second blow is at the target, or at another who targets you."
        if any(move.kind in ("parry", "block") for move in wanted.moves):
            yield "A Double Attack leaves no hand to parry or block with."
    for move in wanted.defences:
        if move.against == target and move.kind not in ("block", "full evasion"):
            yield "Only a shield defends against the foe whom you are striking: Block and Strike."


def on_defences(position: Firefight, fighter: Fighter, wanted: Manoeuvres) -> Iterator[str]:
    target = wanted.change_target or fighter.duel.target
    threats = {
        other.name for other in (*targeters(position, fighter), *attackers(position, fighter))
    }
    is_aggressive = fighter.duel.orientation == "aggressive"
    if (
        wanted.defences
        and fighter.surprised_in == position.phase
        and current(position).exchange == 1
    ):
        yield f"{fighter.name} was taken by surprise, and cannot defend in the first exchange."
    for move in wanted.defences:
        guards = wanted.guards_against(move.against)
        # A target who faces someone else may yet turn, or strike with its second weapon.
        if move.against not in threats and move.against != target:
            yield f"{move.against} is neither targeting nor attacking {fighter.name}."
        if is_aggressive and not (move.kind == "block" and wanted.attacks):
            yield "An Aggressive fighter has no defence but Block and Strike."
        elif is_aggressive and position.rules.options.block_the_same_foe and move.against != target:
            yield "An Aggressive fighter blocks only the foe whom it strikes."
        if move.kind == "block" and not (
            fighter.sheet.shield and _has_a_free_hand(position, fighter)
        ):
            yield "A Block takes a shield, and an arm for it."
        if move.kind == "parry" and not hands(position, fighter):
            yield f"{fighter.name} has no arm to parry with."
        is_later = any(guard.kind == move.kind for guard in guards[1:])
        if move.kind == "partial evasion" and (move.against != target or is_later):
            yield "A Partial Evasion is made once, against your target’s first blow."
        if move.kind == "full evasion" and any(other.kind != move.kind for other in wanted.moves):
            yield "A Full Evasion joins with nothing but more Full Evasions."
        if move.kind == "full evasion" and move.dice > fighter.stats.mob:
            yield f"A Full Evasion rolls at most MOB dice: {fighter.stats.mob}."
        if len(guards) > (1 if move.kind == "full evasion" else 2):
            yield f"That is more defences than {move.against} can have blows."
