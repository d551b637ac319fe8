"""A blow, the defence that meets it, and the wound."""

from dataclasses import replace

from tabletop.engine.dice import Modifier
from tabletop.engine.referee import Choice, Option
from tabletop.systems.ballad.rules import wounds
from tabletop.systems.ballad.rules.melee.bout import current, going_on, with_duel
from tabletop.systems.ballad.rules.melee.facts import Bout, Clashed, Discharged, Evaded, Shaken
from tabletop.systems.ballad.rules.melee.manoeuvres import dice_for, reach_of, weapon
from tabletop.systems.ballad.rules.melee.state import ATTACKS, Clash, Move
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.systems.ballad.rules.wounds import Blow, wound


def defence_to(position: Firefight, attacker: Fighter, number: int) -> Move | None:
    """The defence that meets one of an attacker's blows, if any.

    Defences meet one attacker's blows in order, and a Full Evasion meets them all.
    """
    blows = attacker.duel.manoeuvres.attacks
    guards = position[blows[number].against].duel.manoeuvres.guards_against(attacker.name)
    if guards and guards[0].kind == "full evasion":
        return guards[0]
    earlier = sum(blow.against == blows[number].against for blow in blows[:number])
    return guards[earlier] if earlier < len(guards) else None


def roll_blow(referee: Referee, name: str, number: int) -> Clash:
    position, attacker = referee.state, referee.state[name]
    blow, guard = attacker.duel.manoeuvres.attacks[number], defence_to(position, attacker, number)
    attack = dice_for(position, attacker, blow, second=bool(number))
    successes = referee.roll(attack if guard else replace(attack, at_least=1))
    if guard is None:
        return Clash(name, blow, successes)
    defence = dice_for(position, position[blow.against], guard)
    saves = referee.roll(replace(defence, at_least=successes))
    return Clash(name, blow, successes, guard.kind, saves)


def note_clash(referee: Referee, clash: Clash) -> None:
    position, defender = referee.state, referee.state[clash.blow.against]
    price, duels = position.rules.melee.partial_evasion_price, {}
    if clash.defence == "partial evasion" and clash.margin < 0 and defender.duel.pool >= price:
        options = (
            Option("no", "No"),
            Option("yes", f"Pay {price} CP", f"{defender.duel.pool} are left."),
        )
        prompt = f"{defender.name} slips {clash.attacker}’s blow. Pay to take initiative?"
        choice = Choice(
            defender.name, "paying for initiative", prompt, options, "yes", is_reaction=True
        )
        if referee.choose(choice) == "yes":
            clash = replace(clash, is_paid_for=True)
            duels = with_duel(defender, pool=defender.duel.pool - price)
    clashes = (*current(position).clashes, clash)
    referee.record(Clashed(clash, duels=duels, round=going_on(position, clashes=clashes)))


def land_blow(referee: Referee, clash: Clash, second: bool) -> Blow | None:
    if clash.margin < 1:
        return None
    position, blow = referee.state, clash.blow
    attacker, arm = position[clash.attacker], weapon(position, position[clash.attacker], second)
    if blow.kind == "melee shoot" and attacker.stats.gun:
        return wounds.strike(referee, blow.against, blow.zone, attacker.gun, clash.margin)
    bonus, deals = (
        (arm.swing, arm.swing_deals) if blow.kind == "swing" else (arm.thrust, arm.thrust_deals)
    )
    worn = position[blow.against].stats.armour.get(blow.zone)
    return wound(
        referee,
        blow.against,
        blow.zone,
        Modifier(attacker.stats.strength // 2, "half STR"),
        Modifier(bonus, "weapon"),
        Modifier(clash.margin, "BS"),
        Modifier(-getattr(worn, deals) if worn else 0, f"armour against {deals}"),
    )


def strike(referee: Referee, names: tuple[str, ...]) -> None:
    """Roll all the blows of these fighters, and only then land them."""
    clashes = []
    for name in names:
        for number, blow in enumerate(referee.state[name].duel.manoeuvres.attacks):
            if blow.dice and referee.state[blow.against].is_fighting:
                if blow.kind == "melee shoot":
                    referee.record(Discharged(name, max(0, referee.state[name].ammo - 1)))
                clashes.append((clash := roll_blow(referee, name, number), bool(number)))
                note_clash(referee, clash)
    for clash, second in clashes:
        landed = land_blow(referee, clash, second)
        if landed:
            _close_or_open_the_range(referee, clash, second)
        if landed and landed.level:
            _shake(referee, referee.state[landed.who])


def _close_or_open_the_range(referee: Referee, clash: Clash, second: bool) -> None:
    position = referee.state
    attacker, victim = position[clash.attacker], position[clash.blow.against]
    duels = with_duel(victim, inside=tuple(n for n in victim.duel.inside if n != attacker.name))
    if reach_of(position, attacker, clash.blow.kind, second) < weapon(position, victim).reach:
        duels |= with_duel(
            attacker, inside=tuple(dict.fromkeys((*attacker.duel.inside, victim.name)))
        )
    referee.record(Bout(duels=duels))


def _shake(referee: Referee, victim: Fighter) -> None:
    """Take a wounded fighter's stun from its dice.

    It comes off the unspent pool, then off dice yet to be rolled, then off the next round.
    """
    position, duel = referee.state, victim.duel
    if not victim.is_fighting:
        return
    from_pool = min(victim.stun, duel.pool)
    left, moves = victim.stun - from_pool, []
    for move in duel.manoeuvres.moves:
        lost = min(left, move.dice) if _is_unrolled(position, victim.name, move) else 0
        moves.append(replace(move, dice=move.dice - lost))
        left -= lost
    declared = duel.declared and replace(duel.declared, moves=tuple(moves))
    if lost := victim.stun - left:
        duels = with_duel(victim, pool=duel.pool - from_pool, declared=declared)
        referee.record(Shaken(victim.name, lost, duels=duels))


def _is_unrolled(position: Firefight, name: str, move: Move) -> bool:
    now = current(position)
    if move.kind in ATTACKS:
        return name in now.queue
    if move.kind != "full evasion":
        return _is_about_to_strike(position, move.against, name)
    was_opposed = any((c.attacker, c.blow.against) == (move.against, name) for c in now.clashes)
    return not (was_opposed or any(done[:2] == (name, move.against) for done in now.evasions))


def _is_about_to_strike(position: Firefight, attacker: str, defender: str) -> bool:
    blows = position[attacker].duel.manoeuvres.attacks
    return attacker in current(position).queue and any(blow.against == defender for blow in blows)


def evade_unopposed(referee: Referee, name: str) -> None:
    """Roll those of a fighter's Full Evasions that no blow has met or is going to."""
    for move in referee.state[name].duel.manoeuvres.defences:
        position, foe = referee.state, referee.state[move.against]
        now = current(position)
        is_unopposed = foe.is_fighting and not _is_about_to_strike(position, foe.name, name)
        if move.kind == "full evasion" and is_unopposed and _is_unrolled(position, name, move):
            works = referee.learn(bool, dice_for(position, position[name], move))
            evasions = (*now.evasions, (name, foe.name, works))
            referee.record(Evaded(name, foe.name, works, round=replace(now, evasions=evasions)))
