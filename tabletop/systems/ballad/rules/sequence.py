"""The sequence of a phase: declare from the lowest ADR up, resolve from the top, then land."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, pairwise
from typing import Any, Literal

from tabletop.board.climbing import why_not_level
from tabletop.board.facing import facing
from tabletop.board.facts import Lapsed
from tabletop.board.scenario import Scenario
from tabletop.board.victory import judge, last_side_standing
from tabletop.engine.dice import Dice
from tabletop.engine.facts import Fact
from tabletop.errors import BadInput, Refused
from tabletop.geometry.movement.paths import Path
from tabletop.memo import Reading, altered
from tabletop.systems.ballad.rules import awareness, carrying, legality, sneaking
from tabletop.systems.ballad.rules.actions import ACTIONS
from tabletop.systems.ballad.rules.blame import blows_in
from tabletop.systems.ballad.rules.covering_fire import under_watch
from tabletop.systems.ballad.rules.declarations import BalladOrder, Declaration, Progress
from tabletop.systems.ballad.rules.engaging import awaited, close_in
from tabletop.systems.ballad.rules.facts import (
    Bought,
    Declared,
    Engaged,
    HeldAction,
    Landed,
    LostAim,
    PhaseBegan,
    PhaseEnded,
    Ranked,
    TookBack,
    TurnBegan,
    Unbought,
)
from tabletop.systems.ballad.rules.hostages import broken_hold, let_hostages_struggle
from tabletop.systems.ballad.rules.legality import action_objections
from tabletop.systems.ballad.rules.limits import why_no_action, why_no_initiative
from tabletop.systems.ballad.rules.lookouts import overseen
from tabletop.systems.ballad.rules.melee import manoeuvres
from tabletop.systems.ballad.rules.melee import sequence as melee
from tabletop.systems.ballad.rules.melee.facts import Wished
from tabletop.systems.ballad.rules.melee.state import Manoeuvres
from tabletop.systems.ballad.rules.movement import move
from tabletop.systems.ballad.rules.patrols import walk_on
from tabletop.systems.ballad.rules.sheet import BalladSheet, stats
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.systems.ballad.rules.tables import PHASES, Tables
from tabletop.systems.ballad.rules.throwing import go_off
from tabletop.systems.ballad.rules.wounds import bleed, bleeders
from tabletop.systems.protocol.rules import Next, Rules
from tabletop.text import pick, place

ROLL_OFF = "off a tie"
STAGES = ("Declare", "Resolve", "Land", "Melee")


@Reading
def _progress(fighter: Fighter) -> Progress | Literal["undeclared"]:
    if fighter.declared:
        return fighter.declared.progress
    return "undeclared" if fighter.is_fighting else "done"


def whats_next(position: Firefight) -> Next:
    """The stage, the figure that it has come to, and the step to take unless an order is due."""
    if position.ending:
        return Next()
    if position.between_phases:
        return Next(step=begin_phase)
    if position.melee and (bout := melee.whats_next(position)):
        return Next("Melee", *bout)
    fighters = position.in_order()
    stages = _progress.of(fighters)
    if "undeclared" in stages:
        undeclared = _those(fighters, stages, "undeclared")
        for fighter in reversed(undeclared):
            if fighter.is_aware:
                return Next("Declare", fighter.name)
        return Next("Resolve", undeclared[0].name, partial(walk_on, name=undeclared[0].name))
    if released := broken_hold(position):
        return Next("Resolve", released.who, lambda referee: referee.record(released))
    # An engager's target gains no turn from the wait for other figures' shots.
    hunted = []
    if "closing" in stages:
        closers = _those(fighters, stages, "closing")
        hunted = [fighter.plan.order.target for fighter in closers if not fighter.plan.stopped]
    for fighter, progress in zip(fighters, stages, strict=True):
        if progress == "closing" and not awaited(position, fighter):
            return Next("Resolve", fighter.name, partial(close_in, name=fighter.name))
        if progress == "moving":
            return Next("Resolve", fighter.name, partial(move, name=fighter.name))
        if progress == "waiting" and fighter.is_fighting and fighter.name not in hunted:
            return Next("Resolve", fighter.name, partial(take_action, name=fighter.name))
    # Two engagers may each be waiting for the shot of the other's target.
    for fighter in _those(fighters, stages, "waiting"):
        if fighter.is_fighting:
            return Next("Resolve", fighter.name, partial(take_action, name=fighter.name))
    for fighter in _those(fighters, stages, "paused"):
        return Next("Land", fighter.name, partial(move, name=fighter.name))
    if bout := melee.whats_next(position):
        return Next("Melee", *bout)
    return Next("Land", None, go_off if position.grenades else end_phase)


def _those(fighters: list[Fighter], stages: Sequence[str], wanted: str) -> list[Fighter]:
    return [*compress(fighters, map(wanted.__eq__, stages))]


def begin_phase(referee: Referee) -> None:
    phase = referee.state.phase + 1
    referee.record(PhaseBegan(phase, new_round=phase % PHASES == 1))
    rank(referee)
    awareness.set_the_watch(referee)
    for fighter in referee.state.in_order():
        if referee.state.foes(fighter):
            fight_on(referee, BalladOrder(figure=fighter.name))


def fight_on(referee: Referee, order: BalladOrder) -> None:
    """Declare for an engaged figure, which has no turn.

    Its written order only says how it would like to fight.
    """
    fighter = referee.state[order.figure]
    if reason := why_not_in_melee(order):
        referee.record(Lapsed(fighter.name, (reason,)))
        return
    wanted = Manoeuvres(surrender=True) if order.action == "surrender" else order.manoeuvres
    plan = Declaration(
        replace(order, action="fight", target=None, stance=fighter.stance, manoeuvres=wanted),
        fighter.stance,
        Path((fighter.at,)),
        progress="done",
        facing=facing(referee.state, fighter),
        wished_target=order.target,
    )
    referee.record(Declared(plan) if fighter.declared is None else Wished(plan))


def why_not_in_melee(order: BalladOrder) -> str | None:
    if order.action in ("hold", "fight", "surrender") and not (
        order.path or order.door or order.swap
    ):
        return None
    return f"{order.figure} is engaged, and leaves a melee only by a Full Evasion."


def _ordered(position: Firefight) -> list[Fighter]:
    return [
        f
        for f in position.figures.values()
        if f.declared and f.declared.order.action != "fight"
        if not f.declared.is_routine
    ]


def is_opening(position: Firefight) -> bool:
    """Whether the phase has begun, and no player has given an order in it."""
    if whats_next(position).stage != "Declare" and _ordered(position):
        return False
    by_players = (position.doctrine_of(fighter) is None for fighter in _ordered(position))
    return not (position.between_phases or position.melee or any(by_players))


def reopen(referee: Referee) -> None:
    """Take back this phase's orders, to make way for something that comes before orders.

    A doctrine gives its orders at once, so there may be some already.
    """
    if names := tuple(fighter.name for fighter in _ordered(referee.state)):
        referee.record(TookBack(names))


def buy_initiative(referee: Referee, name: str, points: int) -> None:
    fighter, initiative = referee.state[name], referee.state.rules.initiative
    if not is_opening(referee.state):
        raise Refused("Initiative is bought before the first order of a phase.")
    if not 0 <= points <= initiative.most:
        raise Refused(f"A figure may buy at most {initiative.most} points of initiative.")
    if points and (reason := why_no_initiative(referee.state, fighter)):
        raise Refused(reason)
    reopen(referee)
    debt = max(0, fighter.debt + (points - fighter.bought) * initiative.price)
    referee.record(Bought(name, points, debt))
    rank(referee)


def rank(referee: Referee) -> None:
    """Set the turn order by ADR. Ties roll off, again and again if need be."""
    fighters = referee.state.fighting()
    rolls = {fighter.name: fighter.tiebreak for fighter in fighters}

    def key(fighter: Fighter) -> tuple[int, ...]:
        return fighter.initiative, *rolls[fighter.name]

    while tied := _tied(fighters, key):
        for name in tied:
            rolls[name] += (referee.roll(Dice(name, ROLL_OFF, routine=True)),)
    order = tuple(fighter.name for fighter in sorted(fighters, key=key, reverse=True))
    referee.record(Ranked(order, {name: faces for name, faces in rolls.items() if faces}))


def _tied(fighters: list[Fighter], key: Callable[[Fighter], tuple[int, ...]]) -> list[str]:
    """The figures that are still tied: those whose rank so far is also the start of another's."""
    keys = {fighter.name: key(fighter) for fighter in fighters}
    # In order, whatever starts with a rank comes straight after it.
    shared = {k for k, after in pairwise(sorted(keys.values())) if after[: len(k)] == k}
    return [name for name, k in keys.items() if k in shared]


def take_action(referee: Referee, name: str) -> None:
    """Begin a figure's turn with its Action, which comes before its move."""
    referee.record(TurnBegan(name))
    position, fighter = referee.state, referee.state[name]
    plan, action = fighter.plan, ACTIONS[fighter.plan.order.action]
    if action.is_spent_in_its_turn and (held := _overtaken(position, fighter)):
        referee.record(held)
        if plan.closes:
            referee.record(Landed(name, 0.0))
    elif action.is_spent_in_its_turn and not plan.closes:
        under_watch(referee, name, partial(_act_if_able, name=name))
    else:
        action.carry_out(referee, plan)


def _act_if_able(referee: Referee, name: str, was_shot_at: bool) -> None:
    fighter = referee.state[name]
    if not fighter.is_fighting:
        return
    if was_shot_at and (held := _overtaken(referee.state, fighter)):
        referee.record(held)
    else:
        ACTIONS[fighter.plan.order.action].carry_out(referee, fighter.plan)


def _overtaken(position: Firefight, fighter: Fighter) -> HeldAction | None:
    """The fact that an Action is not taken, if events since its declaration have ruled it out."""
    name, plan, target = fighter.name, fighter.plan, fighter.plan.order.target
    if position.foes(fighter):
        return HeldAction(name, f"{name} is engaged.")
    if (plan.shot or plan.closes) and not position[target or ""].is_fighting:
        return HeldAction(name, "is already out of the fight.", target)
    if plan.shot and plan.shot.is_blind:
        return HeldAction(name, "is out of sight.", target)
    return next((HeldAction(name, reason) for reason in action_objections(position, plan)), None)


def end_phase(referee: Referee) -> None:
    if referee.state.phase_of_round == PHASES and not last_side_standing(referee.state):
        for fighter in bleeders(referee.state):
            bleed(referee, fighter.name)
        let_hostages_struggle(referee)
    awareness.rouse(referee)
    referee.record(PhaseEnded())
    judge(referee, referee.state.round if referee.state.phase_of_round == PHASES else None)
    position = referee.state
    if position.ending or not any(fighter.aim for fighter in position.figures.values()):
        return
    # Judged as the figures will stand in the next phase, with their orders behind them.
    ahead = PhaseBegan(position.phase + 1, new_round=False).apply(position)
    for fighter in ahead.fighting():
        if fighter.aim:
            target, viewer = ahead[fighter.aim.target], ahead.body(fighter.at, fighter.stance)
            if not (target.is_fighting and ahead.sight(viewer, target).is_detected):
                referee.record(LostAim(fighter.name))
            elif not (fighter.last_plan and fighter.last_plan.spent) and not why_no_action(
                position, position[fighter.name]
            ):
                referee.record(LostAim(fighter.name, "idle"))


class BalladRules(Rules[Firefight, BalladOrder]):
    sheet = BalladSheet
    figure = Fighter
    order = BalladOrder
    position = Firefight
    rulebook = Tables
    heals = True
    doctrines = (*Rules.doctrines, "tactician")

    def enlist(self, sheet: BalladSheet, rules: Tables) -> Fighter:
        return carrying.with_old_wounds(Fighter.enlisted(sheet, stats(sheet, rules)), rules)

    def carried(self, position: Firefight, name: str, days: int) -> BalladSheet:
        return carrying.carried(position[name], position.rules, days)

    def next(self, position: Firefight) -> Next:
        coming = whats_next(position)
        step = coming.step and overseen(position, coming.step)
        return coming if step is coming.step else coming._replace(step=step)

    def declare(self, referee: Referee, order: BalladOrder, known: Firefight) -> None:
        if referee.state.melee:
            manoeuvres.declare(referee, order.figure, order.manoeuvres or Manoeuvres())
        else:
            legality.declare(referee, order, known)

    def takes_written_orders(self, position: Firefight, name: str) -> bool:
        return not position.melee

    def opening(self, scenario: Scenario[BalladSheet, BalladOrder, Tables]) -> Firefight:
        position = super().opening(scenario)
        for sheet in scenario.figures:
            if off := [at for at in sheet.patrol if not position.terrain.holds(at)]:
                raise BadInput(f"figure {sheet.name}: patrol: {place(off[0])} is off the map.")
            for typed in sheet.engaged:
                try:
                    if position[sheet.name].is_waiting:
                        raise BadInput("a figure that arrives later cannot start in melee.")
                    foes = [enemy.name for enemy in position.enemies(position[sheet.name])]
                    foe = position[pick(typed, foes, "enemy")]
                    if why := why_not_level(position, position[sheet.name], foe):
                        raise BadInput(why)
                    position = Engaged(sheet.name, foe.name).apply(position)
                except BadInput as fault:
                    raise BadInput(f"figure {sheet.name}: engaged: {fault}") from None
        return position

    def prepare(self, referee: Referee, orders: Sequence[BalladOrder]) -> None:
        for order in orders:
            if referee.state.foes(referee.state[order.figure]):
                fight_on(referee, order)
            elif referee.state[order.figure].unaware:
                referee.record(Lapsed(order.figure, (f"{order.figure} is unaware.",)))
            elif order.initiative and why_no_initiative(referee.state, referee.state[order.figure]):
                referee.record(Unbought(order.figure, referee.state[order.figure].debt))
            elif 0 < order.initiative <= referee.state.rules.initiative.most:
                buy_initiative(referee, order.figure, order.initiative)

    def carried_on(self, position: Firefight, name: str) -> BalladOrder | None:
        return sneaking.carried_on(position, name)

    def has_news(self, position: Firefight, name: str) -> bool:
        return sneaking.sees_someone_new(position, name)

    def plays_on(self, position: Firefight) -> bool:
        sides = () if position.ending else position.sides
        return any(sneaking.is_under_way(position, side) for side in sides)

    def comparable(self, position: Firefight) -> Firefight:
        """Without the rolls that broke ties, since the turn order has what came of them."""
        figures = {name: altered(f, tiebreak=()) for name, f in position.figures.items()}
        return altered(position, figures=figures)

    def alert(self, referee: Referee, side: str) -> None:
        awareness.alert(referee, side)

    def has_raised_alarm(self, position: Firefight, side: str) -> bool:
        return side in position.alarms

    def order_in(self, fact: Fact[Any] | None) -> BalladOrder | None:
        order = fact.plan.order if isinstance(fact, Declared) and not fact.plan.is_routine else None
        return order if order and order.action != "fight" else None

    def blows_in(self, facts: Iterable[Fact[Any]]) -> Iterator[tuple[str, str]]:
        return blows_in(facts)
