"""A bout's round: two exchanges, fought once a phase, after the shots and the moves."""

import math
from dataclasses import replace
from functools import partial
from itertools import combinations

from tabletop.engine.dice import Modifier, stack
from tabletop.engine.referee import Choice, Option, Rule
from tabletop.geometry.movement.landing import is_free
from tabletop.geometry.movement.levels import are_level
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import reaches
from tabletop.systems.ballad.rules.limits import are_adjacent
from tabletop.systems.ballad.rules.melee.blows import evade_unopposed
from tabletop.systems.ballad.rules.melee.bout import (
    attackers,
    current,
    fighters,
    going_on,
    link,
    opponents,
    target_of,
    targeters,
)
from tabletop.systems.ballad.rules.melee.facts import (
    ExchangeEnded,
    RoundBegan,
    RoundEnded,
    StayedIn,
    SteppedOut,
)
from tabletop.systems.ballad.rules.melee.initiative import (
    after_exchange,
    has_evaded,
    set_ladder,
    with_pauses,
)
from tabletop.systems.ballad.rules.melee.manoeuvres import declare
from tabletop.systems.ballad.rules.melee.resolving import resolve_next
from tabletop.systems.ballad.rules.melee.responses import respond
from tabletop.systems.ballad.rules.melee.state import Duel, Manoeuvres, Round
from tabletop.systems.ballad.rules.melee.targeting import choose_targets, orient, thread_needles
from tabletop.systems.ballad.rules.rolls import dice_in, hurt
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee


def whats_next(position: Firefight) -> tuple[str | None, Rule[Firefight] | None] | None:
    """Who is next, and the step to take unless it is to declare. None when all have fought."""
    if (now := position.melee) is None:
        if pairs := _bridges(position):
            return None, partial(link, pairs=pairs)
        names = _next_bout(position)
        return (None, partial(begin_round, names=names)) if names else None
    steps = {
        "orient": orient,
        "target": choose_targets,
        "thread": thread_needles,
        "ladder": set_ladder,
    }
    if now.stage in steps:
        return None, steps[now.stage]
    if now.stage == "declare":
        if (name := declarer(position)) is None:
            return None, respond
        # With no dice there is nothing to decide, but for surrender at the start of a round.
        is_spent = now.exchange == 2 and not position[name].duel.pool
        return name, partial(declare, name=name, wanted=Manoeuvres()) if is_spent else None
    due = next((name for name in now.queue if position[name].is_fighting), None)
    return due, resolve_next if due else end_exchange


def declarer(position: Firefight) -> str | None:
    """The fighter who must declare next, if any.

    A paused fighter declares only once it is attacked, even if its place has gone by.
    """
    if position.melee is None or position.melee.stage != "declare":
        return None
    for fighter in (position[name] for name in position.melee.ladder):
        has_cause = (
            attackers(position, fighter) if fighter.duel.paused else opponents(position, fighter)
        )
        if fighter.is_fighting and fighter.duel.declared is None and has_cause:
            return fighter.name
    return None


def _ready(position: Firefight) -> list[Fighter]:
    """The fighters whose round is due.

    Those who were engaged only in this phase wait for the next.
    """
    return [
        fighter
        for fighter in position.in_order()
        if fighter.declared and fighter.declared.order.action == "fight"
        if fighter.duel.fought != position.phase
    ]


def _bridges(position: Firefight) -> list[tuple[str, str]]:
    """The pairs to engage so that touching bouts become one.

    A newcomer who has also come up against an opponent in another bout joins the two.
    """
    ready = [fighter for fighter in _ready(position) if position.foes(fighter)]
    return [
        (newcomer.name, other.name)
        for newcomer in ready
        if newcomer.last_plan and newcomer.last_plan.closes
        for other in ready
        if position.is_enemy(other, newcomer)
        and are_adjacent(position, newcomer.at, other.at)
        and other.name not in position.bout(newcomer)
    ]


def _next_bout(position: Firefight) -> tuple[str, ...]:
    ready = [fighter.name for fighter in _ready(position)]
    for name in ready:
        bout = position.bout(position[name])
        names = tuple(other for other in ready if other in bout)
        if len(position.teams(position[other] for other in names)) > 1:
            return names
    return ()


def combat_pool(position: Firefight, fighter: Fighter) -> tuple[Modifier, ...]:
    school, reflex = fighter.stats.school, fighter.stats.adr
    prone = (school + reflex) // 2 - school - reflex if fighter.stance == "prone" else 0
    return stack(
        Modifier(school, "school"),
        Modifier(reflex, "Reflex"),
        Modifier(prone, "prone"),
        *hurt(fighter),
        *position.modifiers_on(fighter.name),
    )


def begin_round(referee: Referee, names: tuple[str, ...]) -> None:
    position = referee.state
    # A bout holds together by more than who charged whom, so that it outlasts any one fighter.
    near = position.rules.melee.linked_within
    neighbours = [
        (a.name, b.name)
        for a, b in combinations((position[name] for name in names), 2)
        if position.is_enemy(a, b) and reaches(near, position.distance(a, b))
        if are_level(position.terrain, a.at, b.at)
    ]
    link(referee, neighbours)
    pools, duels = {name: combat_pool(position, position[name]) for name in names}, {}
    for name, pool in pools.items():
        old = position[name].duel
        old = old if old.fought == position.phase - 1 else Duel()
        if not position.rules.options.hidden_sentinels:
            old = replace(old, shown_perks=position[name].perks)
        duels[name] = replace(
            old, fought=position.phase, pool=dice_in(pool), full_pool=dice_in(pool)
        )
    referee.record(RoundBegan(pools, duels=with_pauses(position, duels), round=Round(names)))


def end_exchange(referee: Referee) -> None:
    for fighter in fighters(referee.state):
        evade_unopposed(referee, fighter.name)
    position = referee.state
    free = [fighter.name for fighter in fighters(position) if _gets_away(position, fighter)]
    leavers = [name for name in free if _chooses_to_leave(referee, position[name])]
    duels = {
        name: replace(
            duel,
            target=None if name in free or duel.target in free else duel.target,
            seizable=tuple(foe for foe in duel.seizable if foe not in free),
        )
        for name, duel in after_exchange(position).items()
    }
    staying = with_pauses(
        position, {name: duel for name, duel in duels.items() if name not in leavers}
    )
    gone = {name: Duel(fought=position.phase) for name in leavers}
    for name in free:
        if name in leavers:
            _disengage(referee, name)
            _step_out(referee, name)
        else:
            referee.record(StayedIn(name))
    second = Round(tuple(staying), exchange=2, stage="target")
    referee.record(
        ExchangeEnded(
            duels=staying | gone,
            round=second if current(position).exchange == 1 else going_on(position),
        )
    )
    sides = position.teams(position[name] for name in staying if position[name].is_fighting)
    if current(position).exchange == 2 or len(sides) < 2:
        for name in staying:
            if not position[name].is_fighting:
                _disengage(referee, name)
        referee.record(RoundEnded())


def _disengage(referee: Referee, name: str) -> None:
    link(referee, [(name, foe) for foe in referee.state[name].engaged], linked=False)


def _gets_away(position: Firefight, fighter: Fighter) -> bool:
    target = target_of(position, fighter)
    foes = targeters(position, fighter) or ([target] if target else [])
    evades = any(move.kind == "full evasion" for move in fighter.duel.manoeuvres.moves)
    return evades and all(has_evaded(position, fighter, foe) for foe in foes)


def _chooses_to_leave(referee: Referee, fighter: Fighter) -> bool:
    options = (
        Option("stay", "Stay in the bout", "It pauses, and may pick any target next round."),
        Option("leave", "Step out", "It is no longer engaged, and takes orders next phase."),
    )
    prompt = f"{fighter.name} has evaded every foe. Stay in the bout, or step out?"
    wished = "leave" if fighter.duel.manoeuvres.step_out else "stay"
    return referee.choose(Choice(fighter.name, "stepping out", prompt, options, wished)) == "leave"


def _step_out(referee: Referee, name: str) -> None:
    """Step a fighter out of its bout, to the free spot furthest from the nearest opponent."""
    position, fighter = referee.state, referee.state[name]
    terrain, step = position.terrain, position.rules.melee.step_out
    others = [at for other, at in position.bases().items() if other != name]
    paths = []
    for angle in (math.tau * turn / 16 for turn in range(16)):
        goal = fighter.at[0] + step * math.cos(angle), fighter.at[1] + step * math.sin(angle)
        surveyed = survey(terrain, Path.through(fighter.at, [goal]), may_climb=False)
        path = replace(surveyed, hurdles=()).within(
            min([step, *(h.start - 0.01 for h in surveyed.hurdles)])
        )
        if terrain.holds(path.end) and is_free(terrain, path.end, others):
            paths.append(path)

    def room(path: Path) -> float:
        return min(
            (position.distance(path.end, foe) for foe in opponents(position, fighter)), default=0
        )

    referee.record(SteppedOut(name, max(paths, key=room, default=Path((fighter.at,)))))
