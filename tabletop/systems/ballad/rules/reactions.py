"""The choices that come up while a figure moves, each with the odds of its answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from tabletop.board.knowledge import is_known
from tabletop.engine.dice import Modifier
from tabletop.engine.odds import chance, odds
from tabletop.engine.referee import Option
from tabletop.geometry.measures import GRADES
from tabletop.geometry.plane import reaches
from tabletop.geometry.sight.silhouette import Body
from tabletop.memo import altered
from tabletop.systems.ballad.rules.aiming import aim, reload
from tabletop.systems.ballad.rules.ambushes import Ambush, eyes
from tabletop.systems.ballad.rules.covering_fire import keep_in_sights, spring, spring_on_halting
from tabletop.systems.ballad.rules.declarations import Shot
from tabletop.systems.ballad.rules.defences import dives_for_cover
from tabletop.systems.ballad.rules.facts import Halted, Met, Noted
from tabletop.systems.ballad.rules.forecast import (
    RISKS_A_NEUTRAL,
    forecast,
    risks_a_neutral,
    worth_of_reacting,
)
from tabletop.systems.ballad.rules.limits import may_react
from tabletop.systems.ballad.rules.paths import cost_so_far
from tabletop.systems.ballad.rules.pauses import shots_at, shots_to_come
from tabletop.systems.ballad.rules.questions import Way, ask, declining, known_by, name_for
from tabletop.systems.ballad.rules.rolls import adr_test
from tabletop.systems.ballad.rules.shielding import (
    could_shield,
    is_near_enough,
    may_make_certain,
    volunteer,
)
from tabletop.systems.ballad.rules.shooting import Result, shoot
from tabletop.systems.ballad.rules.sighting import cover_words, shot_words, terms_now
from tabletop.systems.ballad.rules.sneaking import is_sneaking
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.systems.ballad.rules.suppression import spray
from tabletop.systems.ballad.rules.taking_cover import if_in_time, take_cover, ways_to_duck
from tabletop.systems.ballad.rules.watching import Interruption, unforeseen
from tabletop.text import capital, listed, percent

MOST_TARGETS = 6
MOST_AIMED_AT = 3


def _firing(position: Firefight, shot: Shot, label: str) -> list[Way]:
    """The option of taking a shot, with its odds. There is none if the target is not known."""
    known = known_by(position, shot.shooter)
    if shot.target not in known.figures:
        return []
    seen = terms_now(known, known[shot.shooter], known[shot.target], shot.kind)
    chances = forecast(known, altered(seen, penalty=shot.penalty))
    risk = chances.struck(shot.target)
    note = f"{percent(risk)} to strike: {shot_words(seen)}."
    worth = worth_of_reacting(known, chances)
    if risks_a_neutral(known, chances):
        worth, note = Fraction(), f"{note} {RISKS_A_NEUTRAL}"
    return [Way(Option(f"shoot {shot.target}", label, note), partial(shoot, shot=shot), worth)]


def _reloading(fighter: Fighter, label: str) -> list[Way]:
    if fighter.ammo >= fighter.gun.rounds:
        return []
    option = Option("reload", label, f"{fighter.ammo} of {fighter.gun.rounds} rounds are left.")
    return [Way(option, partial(reload, name=fighter.name), Fraction(not fighter.ammo))]


def interrupt(
    referee: Referee, name: str, interruption: Interruption, waiting: Sequence[Ambush]
) -> None:
    """Play out one interruption of a move. The mover must already stand at the place."""
    other = referee.state[interruption.other]
    if interruption.kind == "covering":
        spring(referee, name, other.name, waiting)
        return
    if interruption.kind == "unforeseen":
        keep_in_sights(referee, name, waiting, referee.state[name].plan.gone)
    if other.is_fighting and interruption.kind == "unforeseen":
        _offer_a_halt(referee, name, other.name, waiting)
    elif other.is_fighting:
        spray(referee, other.name, name)


def _offer_a_halt(referee: Referee, name: str, first: str, waiting: Sequence[Ambush]) -> None:
    """Ask once about all the unforeseen enemies that the mover now sees."""
    position, mover = referee.state, referee.state[name]
    plan, viewer = mover.plan, eyes(position, mover)
    seen = [
        enemy.name
        for enemy in sorted(unforeseen(position, mover), key=partial(position.distance, mover))
        if enemy.name == first or position.sight(viewer, enemy).is_detected
    ]
    new = [enemy for enemy in seen if ("unforeseen", enemy) not in plan.met]
    for enemy in new:
        referee.record(Met(name, "unforeseen", enemy, plan.gone))
    if not (left := plan.path.length - plan.gone) > 0.05:
        return
    halted = Halted(name, cost_so_far(referee.state, plan))
    position = halted.apply(referee.state)
    stop = Way(Option("halt", "Halt"), lambda referee: None)

    def halt_and(way: Way, referee: Referee) -> None:
        referee.record(halted)
        spring_on_halting(referee, name, waiting)
        mover = referee.state[name]
        if may_react(referee.state, mover) and not mover.plan.stopped:
            way.take(referee)

    ways = [stop, *_actions_on_halting(position, position[name], seen)]
    ways = [replace(way, take=partial(halt_and, way)) for way in ways]
    no = declining("Go on", f"{left:.1f} yd of the move are left.")
    names = dict.fromkeys(name_for(position, name, enemy) for enemy in new)
    ask(referee, name, "halting", f"{name} comes upon {listed(names)}. Halt?", no, ways, new[0])


def _actions_on_halting(position: Firefight, mover: Fighter, seen: list[str]) -> list[Way]:
    if not may_react(position, mover):
        return []
    known = known_by(position, mover.name).figures
    shots = [terms_now(position, mover, position[e], "sudden") for e in seen if e in known]
    shots = [shot for shot in shots if not shot.is_blind][:MOST_TARGETS]
    firing = {s.target: _firing(position, s, f"Halt and shoot {s.target}")[0] for s in shots}
    shots.sort(key=lambda shot: -firing[shot.target].worth)
    ways = list(firing.values()) if mover.ammo else []
    for shot in shots[:MOST_AIMED_AT]:
        key = "aim" if shot is shots[0] else f"aim {shot.target}"
        ways.append(Way(Option(key, f"Halt and aim at {shot.target}"), partial(aim, shot=shot)))
    return ways + _reloading(mover, "Halt and reload")


def offer_an_opportunity(referee: Referee, name: str) -> None:
    """Offer a figure that has landed an Action of opportunity.

    A reload alone is offered only once the gun is half empty.
    """
    position, mover = referee.state, referee.state[name]
    plan = mover.plan
    has_shifted = plan.moves or mover.stance != (plan.first_stance or mover.stance)
    if not (has_shifted and may_react(position, mover)) or plan.stopped or plan.defended:
        return
    if is_sneaking(position, mover.side):
        return
    if any(dives_for_cover(position, shot) for shot in shots_at(position, mover)):
        return
    has_moved = plan.moves and reaches(plan.gone, position.rules.reactions.opportunity_from)
    ways = _snap_shots(position, mover) if has_moved and mover.ammo else []
    is_low = mover.ammo <= mover.gun.rounds / 2
    if ways or (is_low and (has_moved or _has_gained_cover(position, mover))):
        ways += _reloading(mover, "Reload")
    if ways:
        prompt = (
            f"{name} has {'landed' if has_moved else 'ducked'} with an Action to spare. Use it?"
        )
        ask(referee, name, "opportunity", prompt, declining("Keep the Action"), ways)


def _snap_shots(position: Firefight, mover: Fighter) -> list[Way]:
    plan, price = mover.plan, position.rules.reactions.opportunity_penalty
    ways: list[Way] = []
    viewer, unseen = eyes(position, mover), set(plan.unseen)
    enemies = position.enemies(mover)
    if plan.order.mode != "cautious":
        enemies = [enemy for enemy in enemies if enemy.name not in unseen]
    in_view = {enemy.name for enemy in position.detected(viewer, enemies)}
    in_view.update(target for shooter, target in position.rulings if shooter == mover.name)
    targets = [enemy for enemy in enemies if enemy.name in in_view]
    for enemy in sorted(targets, key=partial(position.distance, mover)):
        if len(ways) < MOST_TARGETS:
            penalty = Modifier(-price * (enemy.name not in unseen), "not declared")
            shot = altered(terms_now(position, mover, enemy, "sudden"), penalty=penalty)
            if not shot.is_blind:
                ways += _firing(position, shot, f"Shoot {enemy.name}")
    return [way for way in ways if way.worth]


def _has_gained_cover(position: Firefight, mover: Fighter) -> bool:
    """Whether its cover from some enemy that its side knows of is better than when it declared.

    In fog, one that was in sight before it ducked counts too.
    """
    plan = mover.plan
    start = altered(mover, at=plan.path.start, stance=plan.first_stance or plan.stance)
    before, now = position.body(start.at, start.stance), eyes(position, mover)

    def cover(enemy: Fighter, body: Body) -> int:
        return GRADES.index(position.sight(eyes(position, enemy), body).look.grade)

    return any(
        cover(enemy, now) > cover(enemy, before)
        for enemy in position.enemies(mover)
        if is_known(position, mover.side, enemy)
        or (not position.is_hidden(enemy.name) and position.sight(before, enemy).is_detected)
    )


def take_cover_if_wished(referee: Referee, shot: Shot) -> Shot:
    """Offer a declared shot's target the chance to take cover, and return the shot's terms."""
    position, name = referee.state, shot.target
    if not (stances := ways_to_duck(position, shot)):
        return shot
    known = known_by(position, name)
    known = known.replanned(name, order=altered(known[name].plan.order, react=()))
    seen = known[shot.shooter].plan.shot if shot.shooter in known.figures else None
    risk = forecast(known, seen).struck(name) if seen else None
    ways = []
    for stance, grade in stances.items():
        note, worth = (
            f"It spends the Action, and gives {cover_words(grade)} afterwards.",
            Fraction(1),
        )
        if seen and risk is not None:
            won = odds(lambda referee: adr_test(referee, name, shot.shooter), known).get(True, 0)
            worth = won * (risk - forecast(known, if_in_time(known, seen, stance)).struck(name))
            note = f"{percent(risk - worth)} to be struck. {note}"
        option = Option(stance, "Crouch" if stance == "crouched" else "Drop prone", note)
        ways.append(Way(option, partial(take_cover, shot=shot, stance=stance), worth))
    referee.record(Noted(name, "under fire", shot.shooter))
    note = "The Action is kept." if risk is None else f"{percent(risk)} to be struck."
    no = Way(Option("no", "Stay up", note), lambda referee: shot)
    prompt = f"{capital(name_for(position, name, shot.shooter))} fires at {name}. Take cover?"
    terms = ask(referee, name, "take cover", prompt, no, ways, shot.shooter if seen else None)
    assert isinstance(terms, Shot)
    return terms


def offer_to_take_a_bullet(referee: Referee, name: str) -> None:
    position = referee.state
    friend = position[name]
    for shot in shots_to_come(position) if is_near_enough(friend) else ():
        if could_shield(position, friend, shot):
            _offer_to_shield(referee, name, shot)


def _offer_to_shield(referee: Referee, name: str, shot: Shot) -> None:
    known = known_by(referee.state, name)
    seen = known[shot.shooter].plan.shot if shot.shooter in known.figures else None
    if seen is None:
        return

    def risks(rule: Callable[[Referee], Shot]) -> str:
        results = odds(lambda referee: shoot(referee, rule(referee)), known)
        return (
            ", ".join(
                f"{who} struck {percent(chance(results, _strikes(who)))}"
                for who in (shot.target, name)
            )
            + "."
        )

    def way(key: str, label: str, with_test: bool) -> Way:
        step_in = partial(volunteer, name=name, with_test=with_test)
        return Way(
            Option(key, label, risks(partial(step_in, shot=seen))), partial(step_in, shot=shot)
        )

    ways = [way("test", "Step in, with an ADR test", True)] if may_make_certain(known[name]) else []
    ways.append(way("yes", "Step in", False))
    prompt = f"{name} is between {shot.shooter} and {shot.target}. Take the bullet?"
    no = declining("No", risks(lambda _: seen))
    ask(referee, name, "taking a bullet", prompt, no, ways, shot.target)


def _strikes(name: str) -> Callable[[Result], bool]:
    return lambda result: any(blow.who == name for blow in result.blows)
