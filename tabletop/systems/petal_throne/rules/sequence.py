"""The sequence of a round: who moves, casts, shoots and strikes, and when."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from tabletop.board.knowledge import is_known, known_to
from tabletop.board.victory import judge
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Choice, Option, Rule
from tabletop.errors import Refused
from tabletop.systems.common.facts import TARGET_UNSEEN, Reason
from tabletop.systems.common.ranking import opposed_leaders
from tabletop.systems.petal_throne.rules.actions import ACTIONS, why_not
from tabletop.systems.petal_throne.rules.combat import lift_spells
from tabletop.systems.petal_throne.rules.facts import (
    Declared,
    Finished,
    RoundBegan,
    RoundEnded,
    StageBegan,
    Thwarted,
    Wounded,
)
from tabletop.systems.petal_throne.rules.forecast import prospect
from tabletop.systems.petal_throne.rules.legality import rehearsed
from tabletop.systems.petal_throne.rules.meeting import roll_reaction, roll_sighting, roll_surprise
from tabletop.systems.petal_throne.rules.movement import move
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.reach import in_reach
from tabletop.systems.petal_throne.rules.sheet import PetalSheet
from tabletop.systems.petal_throne.rules.state import (
    STAGES,
    Declaration,
    Encounter,
    Fighter,
    Referee,
    Stage,
)
from tabletop.systems.petal_throne.rules.tables import Tables
from tabletop.systems.protocol.rules import Next, Rules
from tabletop.text import capital, percent

REACTION = "reaction"
MOST_CHOICES = 5


def schedule(position: Encounter) -> list[tuple[str, Stage]]:
    if position.alternates:
        return [(side, stage) for stage in STAGES for side in position.parties]
    return [(side, stage) for side in position.parties for stage in STAGES]


def whats_next(position: Encounter) -> Next:
    if position.ending:
        return Next(None)
    if position.progress == "between":
        return Next(None, step=_begin_round)
    if position.progress != "fighting":
        return Next(REACTION, step=_opening_roll(position))
    slots = schedule(position)
    waiting = [
        f for name in position.turn_order if (f := position[name]).is_fighting and not f.has_acted
    ]
    for side, stage in slots[slots.index(position.now) if position.now else 0 :]:
        party = [figure for figure in waiting if figure.side == side]
        if stage == "move" and (unordered := [f for f in party if f.plan is None]):
            return Next(stage, unordered[0].name)
        for figure in party:
            if figure.plan and _has_part(position, figure, figure.plan.order, stage):
                step = partial(_take_part, name=figure.name, declaration=figure.plan, stage=stage)
                return Next(stage, figure.name, step)
    return Next(STAGES[-1], step=_end_round)


def _opening_roll(position: Encounter) -> Rule[Encounter]:
    if len(opposed_leaders(position)) < 2 or position.progress == "reaction":
        return roll_reaction
    if position.progress == "surprise":
        return roll_surprise
    return roll_sighting if position.rules.options.sighting else roll_reaction


def _has_part(position: Encounter, figure: Fighter, order: PetalOrder, stage: Stage) -> bool:
    if stage == "move":
        return not figure.has_moved
    if stage == "melee" and order.action == "hold":
        # Its order was given before the other party had moved or done its worst.
        return position.alternates and any(
            in_reach(position, figure, enemy) and is_known(position, figure.side, enemy)
            for enemy in position.enemies(figure)
        )
    return ACTIONS[order.action].stage == stage


def _begin_round(referee: Referee) -> None:
    options = referee.state.rules.options
    if referee.state.phase:
        # A surpriser acts first in the first regular round, so it does all four stages first.
        is_surprisers = referee.state.phase == 1 and bool(referee.state.surprisers)
        referee.record(RoundBegan("reaction", options.alternate and not is_surprisers))
    else:
        referee.record(
            RoundBegan("surprise" if options.surprise else "sighting", options.alternate)
        )


def _end_round(referee: Referee) -> None:
    lift_spells(referee)
    judge(referee, referee.state.phase)
    if not referee.state.ending:
        lift_spells(referee, at_round_end=True)
    referee.record(RoundEnded())


def _take_part(referee: Referee, name: str, declaration: Declaration, stage: Stage) -> None:
    if referee.state.now != (slot := (referee.state[name].side, stage)):
        referee.record(StageBegan(*slot))
    if stage == "move":
        move(referee, declaration.order)
    else:
        _act(referee, declaration, stage)
    lift_spells(referee)


def _act(referee: Referee, declaration: Declaration, stage: Stage) -> None:
    order, chosen = declaration.order, None
    if order.action == "hold":
        chosen = _another_target(referee, replace(order, action="strike"), declaration, "")
    elif why := why_not(referee.state, order, declaration.start):
        referee.record(Thwarted(order, Reason(why[1], order.target or order.figure)))
        chosen = _another_target(referee, order, declaration, why[1])
    else:
        chosen = order
    if chosen:
        ACTIONS[chosen.action].carry_out(referee, chosen)
    if chosen or stage == "melee":
        referee.record(Finished(order.figure))


def _another_target(
    referee: Referee, order: PetalOrder, declaration: Declaration, why: str
) -> PetalOrder | None:
    """Asks the figure's player for a target. `why` says what was wrong with the one ordered."""
    if ACTIONS[order.action].objection(referee.state, order):
        return None
    position = known_to(referee.state, referee.state[order.figure].side)
    fighter = position[order.figure]
    if why and order.target not in position.figures:
        why = TARGET_UNSEEN
    enemies = sorted(position.enemies(fighter), key=lambda enemy: position.distance(enemy, fighter))
    tried = (replace(order, target=enemy.name) for enemy in enemies)
    possible = [each for each in tried if not why_not(position, each, declaration.start)][
        :MOST_CHOICES
    ]
    if not possible:
        return None
    deed = f"cast {order.spell}" if order.action == "cast" else order.action
    by_key = {f"at {each.target}": each for each in possible}
    prospects = {key: prospect(position, each) for key, each in by_key.items()}
    options = [
        Option(
            key,
            f"{capital(deed)} {key}",
            f"{percent(p.hit)} to {'work' if order.action == 'cast' else 'hit'}, and "
            f"{percent(p.down)} to put {p.target} out of the fight.",
            figure=p.target,
        )
        for key, p in prospects.items()
    ]
    foes = [
        key
        for key, p in prospects.items()
        if position.is_enemy(position[p.target].own_side, fighter)
    ]
    best = max(foes or prospects, key=lambda key: (prospects[key].down, prospects[key].hit))
    prompt = f"{why} Does {fighter.name} {deed} at another?"
    key = referee.choose(
        Choice(
            fighter.name,
            "new targets",
            prompt if why else f"An enemy is in reach. Does {fighter.name} strike?",
            (Option("hold", "Hold"), *options),
            advice=best,
            is_reaction=True,
            best=best,
        )
    )
    return by_key.get(key)


class PetalRules(Rules[Encounter, PetalOrder]):
    sheet = PetalSheet
    figure = Fighter
    order = PetalOrder
    position = Encounter
    rulebook = Tables

    def next(self, position: Encounter) -> Next:
        return position.remember(whats_next)

    def declare(self, referee: Referee, order: PetalOrder, known: Encounter) -> None:
        trial = rehearsed(known, order)
        if trial.objections:
            raise Refused(*trial.objections)
        referee.record(Declared(trial.declaration))

    def takes_written_orders(self, position: Encounter, name: str) -> bool:
        return not position[name].is_controlled

    def enlist(self, sheet: PetalSheet, rules: Tables) -> Fighter:
        return Fighter.enlisted(sheet, rules)

    def carried(self, position: Encounter, name: str, days: int) -> PetalSheet:
        fighter = position[name]
        wounds = max(0, fighter.full_hp - max(1, fighter.hp))
        return replace(
            fighter.sheet, hp=fighter.full_hp, wounds=wounds, shots_fired=fighter.shots_fired
        )

    def order_in(self, fact: Fact[Any] | None) -> PetalOrder | None:
        return fact.plan.order if isinstance(fact, Declared) else None

    def blows_in(self, facts: Iterable[Fact[Any]]) -> Iterator[tuple[str, str]]:
        return ((f.by, f.who) for f in facts if isinstance(f, Wounded))
