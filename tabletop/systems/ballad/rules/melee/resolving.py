"""The order in which blows fall: contests for the first blow, and Sentinels."""

from dataclasses import replace

from tabletop.engine.odds import odds
from tabletop.engine.referee import Choice, Option
from tabletop.systems.ballad.rules.melee.blows import evade_unopposed, strike
from tabletop.systems.ballad.rules.melee.bout import (
    current,
    going_on,
    lead,
    partner,
    reflex_dice,
    target_of,
    targeters,
    with_duel,
)
from tabletop.systems.ballad.rules.melee.facts import Bout, Contested
from tabletop.systems.ballad.rules.melee.manoeuvres import dice_for
from tabletop.systems.ballad.rules.melee.responses import steal_succeeds
from tabletop.systems.ballad.rules.melee.state import Round
from tabletop.systems.ballad.rules.rolls import wins
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.text import percent


def resolve_next(referee: Referee) -> None:
    """Resolve one contest, one Sentinel's chance, or the manoeuvres of whoever is then first."""
    position, now = referee.state, current(referee.state)
    fighter = position[now.queue[0]]
    if fighter.is_fighting and (foe := _contender(position, fighter)):
        _contest(referee, fighter, foe)
        return
    due = next((pair for pair in now.together if fighter.name in pair), (fighter.name,))
    names = tuple(name for name in due if position[name].is_fighting)
    for name in names:
        if sentinel := _sentinel_on(position, position[name]):
            _offer_to_strike_first(referee, sentinel, position[name])
            return
    queue = tuple(name for name in now.queue if name not in due)
    referee.record(Bout(round=going_on(position, queue=queue)))
    strike(referee, names)
    for name in names:
        if referee.state[name].is_fighting:
            evade_unopposed(referee, name)


def _to_the_front(now: Round, settled: list[tuple[str, str]], *names: str) -> Round:
    first = tuple(name for name in names if name in now.queue)
    queue = (*first, *(name for name in now.queue if name not in first))
    return replace(now, queue=queue, settled=(*now.settled, *settled))


def _contender(position: Firefight, fighter: Fighter) -> Fighter | None:
    foe, now = partner(position, fighter), current(position)
    if foe is None or ("contest", fighter.name) in now.settled:
        return None
    ours, theirs = fighter.duel.manoeuvres, foe.duel.manoeuvres
    both_lead = fighter.duel.initiative and foe.duel.initiative and foe.name in now.queue
    is_race = ours.steal or theirs.steal or (both_lead and ours.attacks and theirs.attacks)
    return foe if is_race else None


def first_blow(referee: Referee, one: Fighter, other: Fighter) -> Fighter | None:
    """Roll for who strikes first, of two who both have initiative. None if they strike together."""
    position = referee.state
    rolls = (
        reflex_dice(
            position,
            f,
            "Reflex for the first blow",
            dice_for(position, f, f.duel.manoeuvres.attacks[0]).tn,
        )
        for f in (one, other)
    )
    ahead = lead(referee, *rolls) or one.stats.adr - other.stats.adr
    return one if ahead > 0 else other if ahead < 0 else None


def _contest(referee: Referee, fighter: Fighter, foe: Fighter) -> None:
    now, settled = current(referee.state), [("contest", fighter.name), ("contest", foe.name)]
    thief, holder = (foe, fighter) if foe.duel.manoeuvres.steal else (fighter, foe)
    if is_steal := thief.duel.manoeuvres.steal:
        winner: Fighter | None = thief if steal_succeeds(referee, thief, holder) else holder
    else:
        winner = first_blow(referee, fighter, foe)
    if winner is None:
        pair = fighter.name, foe.name
        both = replace(_to_the_front(now, settled, *pair), together=(*now.together, pair))
        referee.record(Contested("first blow", fighter.name, foe.name, None, round=both))
        return
    loser = foe if winner is fighter else fighter
    # The slower of two who both hold initiative loses it only if the quicker's blow lands.
    duels = with_duel(winner, initiative=True) | with_duel(loser, initiative=not is_steal)
    after = _to_the_front(now, settled, winner.name)
    referee.record(
        Contested(
            "steal" if is_steal else "first blow",
            thief.name,
            holder.name,
            winner.name,
            duels=duels,
            round=after,
        )
    )


def _is_poised(position: Firefight, sentinel: Fighter) -> bool:
    """Whether a Sentinel could cut in.

    It must have initiative, and its target must be about to strike someone else.
    """
    now, target = current(position), target_of(position, sentinel)
    has_perk = {"sentinel", "lesser sentinel"} & set(sentinel.perks)
    is_ready = sentinel.name in now.queue and ("sentinel", sentinel.name) not in now.settled
    strikes = sentinel.duel.initiative and sentinel.duel.manoeuvres.attacks
    if not (has_perk and is_ready and strikes and target):
        return False
    return bool(target.duel.manoeuvres.attacks) and target.duel.target != sentinel.name


def _sentinel_on(position: Firefight, fighter: Fighter) -> Fighter | None:
    """The Sentinel who may cut in before this fighter, if any.

    In a ring of Sentinels the one whose turn has come is the quickest, and goes first.
    """
    ring = [fighter]
    while (
        _is_poised(position, ring[-1])
        and (onward := position[ring[-1].duel.target or ""]) not in ring
    ):
        ring.append(onward)
    is_ring = _is_poised(position, ring[-1]) and ring[-1].duel.target == fighter.name
    poised = (other for other in targeters(position, fighter) if _is_poised(position, other))
    return next((other for other in poised if not (is_ring and other is ring[-1])), None)


def _offer_to_strike_first(referee: Referee, sentinel: Fighter, fighter: Fighter) -> None:
    position, settled = referee.state, [("sentinel", sentinel.name)]
    rolls = [
        replace(reflex_dice(position, f, "Reflex for a Sentinel"), count=f.stats.adr)
        for f in (sentinel, fighter)
    ]

    def is_quicker(referee: Referee) -> bool:
        return "sentinel" in sentinel.perks or wins(referee, rolls[0], rolls[1])

    note = f"It works {percent(odds(is_quicker, position).get(True, 0))} of the time."
    options = Option("no", "Wait for its own turn"), Option("yes", "Strike first", note)
    prompt = f"{fighter.name} is about to strike {fighter.duel.target}. Cut in, as a Sentinel?"
    choice = Choice(sentinel.name, "Sentinel", prompt, options, "yes", is_reaction=True)
    if referee.choose(choice) == "no":
        referee.record(Bout(round=_to_the_front(current(position), settled)))
        return
    winner = sentinel.name if is_quicker(referee) else fighter.name
    after = _to_the_front(current(position), settled, winner)
    shown = with_duel(sentinel, shown_perks=sentinel.perks)
    referee.record(
        Contested("sentinel", sentinel.name, fighter.name, winner, duels=shown, round=after)
    )
