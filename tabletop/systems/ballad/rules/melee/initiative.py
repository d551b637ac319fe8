"""Who has initiative before and after an exchange, the ladder, and who is paused."""

from collections.abc import Mapping
from dataclasses import replace

from tabletop.systems.ballad.rules.melee.bout import (
    attackers,
    current,
    fighters,
    going_on,
    lead,
    partner,
    reflex_dice,
    target_of,
    with_duel,
)
from tabletop.systems.ballad.rules.melee.facts import Contested, ExchangeBegan
from tabletop.systems.ballad.rules.melee.state import EVASIONS, Clash, Duel
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee


def tidied(position: Firefight, duels: Mapping[str, Duel]) -> dict[str, Duel]:
    """The duels, with targets and initiative made consistent.

    Initiative needs a target who still fights, and is certain unless that one targets back.
    """
    tidy = {}
    for name, duel in duels.items():
        theirs = duels.get(duel.target or "")
        if theirs is None or not (
            position[name].is_fighting and position[duel.target or ""].is_fighting
        ):
            tidy[name] = replace(duel, target=None, initiative=False)
        else:
            tidy[name] = replace(duel, initiative=duel.initiative or theirs.target != name)
    return tidy


def with_pauses(position: Firefight, duels: Mapping[str, Duel]) -> dict[str, Duel]:
    """The duels, with each fighter marked as paused or not.

    A fighter that is already sitting the exchange out stays paused while it keeps its target.
    """
    duels, paused = tidied(position, duels), {}
    for name, duel in duels.items():
        if duel.target is None:
            pauses = duel.is_new or all(other.target != name for other in duels.values())
        else:
            pauses = duel.paused or not (duel.initiative or duels[duel.target].initiative)
        paused[name] = replace(duel, paused=pauses)
    return paused


def duels_of(position: Firefight) -> dict[str, Duel]:
    return {name: position[name].duel for name in current(position).fighters}


def _pairs(position: Firefight) -> list[tuple[Fighter, Fighter]]:
    """The pairs of fighters who target each other, the higher Reflex first."""
    order = current(position).fighters
    pairs = ((fighter, partner(position, fighter)) for fighter in fighters(position))
    return [(a, b) for a, b in pairs if b and order.index(a.name) < order.index(b.name)]


def _beats(ours: str | None, theirs: str | None) -> bool:
    return ours == "aggressive" or (ours == "cautious" and theirs in ("defensive", None))


def is_undecided(position: Firefight, fighter: Fighter) -> bool:
    """Whether a fighter's initiative has yet to be settled by orientations, or by a contest."""
    now, target = position.melee, target_of(position, fighter)
    if now is None or target is None or now.stage in ("declare", "resolve"):
        return False
    if target.duel.target is None:
        return now.stage == "target" and target.duel.orientation is not None
    is_mutual = target.duel.target == fighter.name
    return is_mutual and bool(fighter.duel.orientation or target.duel.orientation)


def set_ladder(referee: Referee) -> None:
    """Settle initiative, and from that the order of declaring."""
    duels = tidied(referee.state, duels_of(referee.state))
    for one, other in _pairs(referee.state):
        ours, theirs = one.duel.orientation, other.duel.orientation
        if ours == theirs == "cautious":
            winner = _reflex_contest(referee, one, other)
            has_it = winner == one.name, winner == other.name
            referee.record(Contested("initiative", one.name, other.name, winner))
        elif ours or theirs:
            has_it = _beats(ours, theirs), _beats(theirs, ours)
        else:
            continue
        for fighter, initiative in zip((one, other), has_it, strict=True):
            duels[fighter.name] = replace(duels[fighter.name], initiative=initiative)
    position = referee.state
    rising = [fighter.name for fighter in reversed(fighters(position))]
    ladder = sorted(rising, key=lambda name: not duels[name].initiative or duels[name].paused)
    for one, other in _pairs(position) if position.rules.options.contest_to_declare else ():
        if one.duel.orientation == other.duel.orientation == "aggressive":
            winner = _reflex_contest(referee, one, other)
            referee.record(Contested("declaring", one.name, other.name, winner))
            if winner == other.name:
                ladder = [{one.name: other.name, other.name: one.name}.get(n, n) for n in ladder]
    duels = {
        name: replace(
            duel,
            seizable=(),
            is_new=False,
            taunted=False,
            declared_with_initiative=duel.initiative and not duel.paused,
        )
        for name, duel in duels.items()
    }
    referee.record(
        ExchangeBegan(duels=duels, round=going_on(position, stage="declare", ladder=tuple(ladder)))
    )


def _reflex_contest(referee: Referee, quicker: Fighter, slower: Fighter) -> str:
    """Roll a Reflex contest, and return the winner's name. A tie goes to the quicker."""
    rolls = (reflex_dice(referee.state, f, "Reflex for initiative") for f in (quicker, slower))
    return (slower if lead(referee, *rolls) < 0 else quicker).name


def gains_initiative(position: Firefight, clash: Clash) -> bool:
    """Whether the defence won by enough to gain initiative."""
    if clash.defence == "void":
        return -clash.margin >= position.rules.melee.void_margin
    return clash.is_paid_for or (clash.defence in ("parry", "block") and clash.margin < 0)


def _blows(position: Firefight, attacker: Fighter, defender: Fighter) -> list[Clash]:
    clashes = current(position).clashes
    return [c for c in clashes if (c.attacker, c.blow.against) == (attacker.name, defender.name)]


def has_beaten(position: Firefight, defender: Fighter, attacker: Fighter) -> bool:
    """Whether every blow from that attacker was stopped, one by a defence that gains initiative."""
    blows = _blows(position, attacker, defender)
    return all(c.margin <= 0 for c in blows) and any(gains_initiative(position, c) for c in blows)


def has_evaded(position: Firefight, fighter: Fighter, foe: Fighter) -> bool:
    blows = _blows(position, foe, fighter)
    opposed = bool(blows) and all(c.defence == "full evasion" and c.margin < 0 for c in blows)
    return opposed or (fighter.name, foe.name, True) in current(position).evasions


def _was_hit_first(position: Firefight, fighter: Fighter, foe: Fighter) -> bool:
    now, pair = current(position), {fighter.name, foe.name}
    if any(set(both) == pair for both in now.together):
        return False
    first = next((c.attacker for c in now.clashes if {c.attacker, c.blow.against} == pair), None)
    return first == foe.name and any(c.margin > 0 for c in _blows(position, foe, fighter))


def keeps_or_takes(position: Firefight, fighter: Fighter, foe: Fighter) -> bool:
    """Whether it has initiative after an exchange with a foe who targets it back."""
    ours, theirs = fighter.duel.manoeuvres, foe.duel.manoeuvres
    if has_evaded(position, fighter, foe) or has_evaded(position, foe, fighter):
        return False
    # This comes first so that two who beat each other's blows are both left without it.
    if has_beaten(position, foe, fighter):
        return False
    if has_beaten(position, fighter, foe):
        return True
    evades = any(move.kind in EVASIONS for move in ours.guards_against(foe.name))
    if not fighter.duel.initiative or (evades and not ours.attacks):
        return False
    dealt, met = _blows(position, fighter, foe), _blows(position, foe, fighter)
    if foe.duel.initiative and _was_hit_first(position, fighter, foe):
        return False
    if ours.attacks and not (ours.steal or theirs.steal):
        return any(clash.successes >= 1 and clash.margin >= 0 for clash in dealt)
    # One who held its hand, or has won the contest in a steal, needs no blow of its own to tell.
    return any(clash.successes or clash.saves for clash in (*dealt, *met))


def after_exchange(position: Firefight) -> dict[str, Duel]:
    """The duels after an exchange, with orientations and declarations cleared."""
    duels = duels_of(position)
    for fighter in fighters(position):
        foe, target = partner(position, fighter), target_of(position, fighter)
        others = [other for other in attackers(position, fighter) if other is not target]
        is_idle = fighter.duel.orientation == "defensive" and not attackers(position, fighter)
        duels |= with_duel(
            fighter,
            initiative=bool(foe and keeps_or_takes(position, fighter, foe)),
            seizable=tuple(other.name for other in others if has_beaten(position, fighter, other)),
            paused=fighter.duel.paused or is_idle,
            is_idle=is_idle,
        )
    cleared = {
        n: replace(d, orientation=None, guard="neutral", declared=None) for n, d in duels.items()
    }
    return with_pauses(position, cleared)
