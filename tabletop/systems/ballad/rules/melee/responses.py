"""After the declarations: Quick Defenses, resisting a steal, and taunts."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from tabletop.engine.dice import Dice
from tabletop.engine.odds import odds
from tabletop.engine.referee import Choice, Option
from tabletop.systems.ballad.rules.melee.bout import (
    attackers,
    current,
    going_on,
    partner,
    reflex_dice,
    with_duel,
)
from tabletop.systems.ballad.rules.melee.facts import Bout, Responded, Taunted
from tabletop.systems.ballad.rules.melee.forecast import blow_odds
from tabletop.systems.ballad.rules.melee.manoeuvres import on_defences
from tabletop.systems.ballad.rules.melee.state import Kind, Move, Round
from tabletop.systems.ballad.rules.rolls import wins
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.text import counted, percent

QUICK: tuple[Kind, ...] = ("parry", "block", "void", "partial evasion")
MOST_DICE = 12
"""The most dice offered for one response.

More would add little, and each is a line of odds to work out.
"""
WORTH_IT = Fraction(1, 10)
"""The fall in the chance of a wound for which a doctrine pays for a Quick Defense."""


def respond(referee: Referee) -> None:
    ladder = [name for name in current(referee.state).ladder if referee.state[name].is_fighting]
    for name in ladder:
        _resist_steal(referee, name)
        for attacker in attackers(referee.state, referee.state[name]):
            for number, blow in enumerate(attacker.duel.manoeuvres.attacks):
                if blow.against == name and ladder.index(attacker.name) > ladder.index(name):
                    _quick_defense(referee, name, attacker.name, number)
        _taunt(referee, name)
    referee.record(Bout(round=resolving(referee.state, ladder)))


def resolving(position: Firefight, ladder: Sequence[str]) -> Round:
    """The round, ready to resolve the manoeuvres of these fighters."""
    acting = [name for name in reversed(ladder) if position[name].duel.manoeuvres.moves]
    queue = tuple(sorted(acting, key=lambda name: not _leads(position[name])))
    return going_on(position, stage="resolve", queue=queue)


def _leads(fighter: Fighter) -> bool:
    """Whether the fighter resolves among those with initiative.

    Changing target gives up one's place among those with initiative.
    """
    return fighter.duel.declared_with_initiative and fighter.duel.initiative


def steal_succeeds(referee: Referee, thief: Fighter, holder: Fighter) -> bool:
    """Roll for whether a steal succeeds. A tie leaves initiative where it is."""
    rolls = (
        reflex_dice(referee.state, fighter, "Reflex in a steal") for fighter in (thief, holder)
    )
    return wins(referee, next(rolls), next(rolls))


def _resist_steal(referee: Referee, name: str) -> None:
    position, holder = referee.state, referee.state[name]
    thief = partner(position, holder)
    can_resist = holder.duel.pool and not holder.duel.manoeuvres.steal
    if not (thief and thief.duel.manoeuvres.steal and can_resist):
        return

    def with_speed(dice: int) -> Responded:
        declared = replace(holder.duel.manoeuvres, speed=holder.duel.manoeuvres.speed + dice)
        duels = with_duel(holder, declared=declared, pool=holder.duel.pool - dice)
        return Responded(name, thief.name, None, dice, duels=duels)

    def note(dice: int) -> str:
        quicker = with_speed(dice).apply(position)[name]
        stolen = odds(lambda referee: steal_succeeds(referee, thief, quicker), position)
        return f"The steal works {percent(stolen.get(True, 0))} of the time."

    most = min(MOST_DICE, holder.duel.pool)
    ways = (Option(str(n), f"Add {n} CP", note(n), "speed") for n in range(1, most + 1))
    prompt = f"{thief.name} is stealing {name}’s initiative. Add CP to the contest?"
    options, best = (Option("0", "Add nothing", note(0)), *ways), str(max(1, most // 2))
    choice = Choice(name, "resisting a steal", prompt, options, best=best, is_reaction=True)
    if dice := int(referee.choose(choice)):
        referee.record(with_speed(dice))


def _quick_defense(referee: Referee, name: str, attacker: str, number: int) -> None:
    position, fighter = referee.state, referee.state[name]
    duel, cost = fighter.duel, position.rules.melee.quick_defense_cost
    may = duel.declared_with_initiative and duel.orientation != "aggressive" and duel.pool > cost
    # Defences meet an attacker's blows in order, so a new one can only meet the first unmet.
    earlier = position[attacker].duel.manoeuvres.attacks[:number]
    guards = duel.manoeuvres.guards_against(attacker)
    if not may or len(guards) != sum(blow.against == name for blow in earlier):
        return
    ways: dict[str, Responded] = {}
    for kind in QUICK:
        for dice in range(1, min(MOST_DICE, duel.pool - cost) + 1):
            wanted = replace(
                duel.manoeuvres, moves=(*duel.manoeuvres.moves, Move(kind, attacker, dice))
            )
            if not (_hands_are_full(fighter, kind) or any(on_defences(position, fighter, wanted))):
                duels = with_duel(fighter, declared=wanted, pool=duel.pool - cost - dice)
                ways[f"{kind} {dice}"] = Responded(name, attacker, kind, dice, duels=duels)
    if not ways:
        return
    risks = {
        key: blow_odds(way.apply(position), attacker, number).wounds for key, way in ways.items()
    }
    bare = blow_odds(position, attacker, number).wounds
    blow = position[attacker].duel.manoeuvres.attacks[number]
    options = (
        Option("no", "Take the blow", f"Wounded {percent(bare)} of the time."),
        *(
            Option(
                key,
                f"{key.title().rpartition(' ')[0]} with {counted(way.dice, 'die', 'dice')}",
                f"Wounded {percent(risks[key])} of the time.",
                way.kind or "",
            )
            for key, way in ways.items()
        ),
    )
    best = min(risks, key=risks.__getitem__)
    verb = blow.kind.removeprefix("melee ")
    prompt = (
        f"{attacker} {verb}s at {name}, unforeseen, with {counted(blow.dice, 'die', 'dice')}. "
        f"Make a Quick Defense, for {cost} CP more?"
    )
    ordered = best if bare - risks[best] >= WORTH_IT else None
    key = referee.choose(
        Choice(name, "Quick Defense", prompt, options, ordered, best=best, is_reaction=True)
    )
    if key in ways:
        referee.record(ways[key])


def _hands_are_full(fighter: Fighter, kind: Kind) -> bool:
    return len(fighter.duel.manoeuvres.attacks) > 1 and kind in ("parry", "block")


def _is_standing_off(position: Firefight, fighter: Fighter) -> Fighter | None:
    foe = partner(position, fighter)
    is_free = fighter.duel.paused and not fighter.duel.manoeuvres.moves
    return foe if foe and is_free and not (fighter.duel.initiative or foe.duel.initiative) else None


def _taunt(referee: Referee, name: str) -> None:
    position, fighter = referee.state, referee.state[name]
    if (foe := _is_standing_off(position, fighter)) is None:
        return
    rolls = [
        Dice(f.name, "WIL in a taunt", f.stats.wil, tn=position.rules.melee.taunt_tn)
        for f in (fighter, foe)
    ]
    works = odds(lambda referee: wins(referee, rolls[0], rolls[1]), position).get(True, 0)
    note = f"{percent(works)} to make {foe.name} Aggressive next round."
    options = Option("no", "Keep quiet"), Option("yes", "Taunt", note)
    prompt = f"{name} and {foe.name} stand off. Taunt?"
    if referee.choose(Choice(name, "taunting", prompt, options, is_reaction=True)) == "yes":
        stings = wins(referee, rolls[0], rolls[1])
        referee.record(Taunted(name, foe.name, stings, duels=with_duel(foe, taunted=stings)))
