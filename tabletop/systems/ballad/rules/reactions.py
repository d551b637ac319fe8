"""The choices that come up while a figure moves, each with the odds of its answers."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from tabletop.engine.dice import Modifier
from tabletop.engine.odds import chance, odds
from tabletop.engine.referee import Option
from tabletop.geometry.plane import reaches
from tabletop.memo import altered
from tabletop.systems.ballad.rules.aiming import aim, reload
from tabletop.systems.ballad.rules.defences import dives_for_cover
from tabletop.systems.ballad.rules.facts import Halted, HeldAction, Met, Suppressing
from tabletop.systems.ballad.rules.forecast import forecast
from tabletop.systems.ballad.rules.limits import may_react
from tabletop.systems.ballad.rules.paths import cost_so_far
from tabletop.systems.ballad.rules.pauses import shots_at, shots_to_come
from tabletop.systems.ballad.rules.questions import Way, ask, declining, known_by, name_for
from tabletop.systems.ballad.rules.shielding import could_shield, may_make_certain, volunteer
from tabletop.systems.ballad.rules.shooting import Result, shoot
from tabletop.systems.ballad.rules.sighting import shot_words, terms_now
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee, Shot
from tabletop.systems.ballad.rules.watching import Interruption, eyes, in_beaten_zone, is_covering
from tabletop.text import percent

MOST_TARGETS = 6


def _firing(position: Firefight, shot: Shot, label: str) -> list[Way]:
    """The option of taking a shot, with its odds. There is none if the target is not known."""
    known = known_by(position, shot.shooter)
    if shot.target not in known.figures:
        return []
    seen = terms_now(known, known[shot.shooter], known[shot.target], shot.kind)
    risk = forecast(known, altered(seen, penalty=shot.penalty)).struck(shot.target)
    note = f"{percent(risk)} to strike: {shot_words(seen)}."
    return [Way(Option(f"shoot {shot.target}", label, note), partial(shoot, shot=shot), risk)]


def _reloading(fighter: Fighter, label: str) -> list[Way]:
    if fighter.ammo >= fighter.gun.rounds:
        return []
    option = Option("reload", label, f"{fighter.ammo} of {fighter.gun.rounds} rounds are left.")
    return [Way(option, partial(reload, name=fighter.name), Fraction(not fighter.ammo))]


def interrupt(referee: Referee, name: str, interruption: Interruption) -> None:
    """Play out one interruption of a move. The mover must already stand at the place."""
    position, other = referee.state, referee.state[interruption.other]
    if interruption.kind == "suppressive":
        if other.is_fighting:
            _spray(referee, other.name, name)
    elif interruption.kind == "unforeseen":
        if other.is_fighting and not position.is_hidden(other.name):
            _offer_a_halt(referee, name, other.name)
    elif is_covering(position, other) and not position.is_hidden(name):
        _offer_covering_fire(referee, other.name, name)


def covering_penalty(position: Firefight) -> Modifier:
    return Modifier(-position.rules.reactions.covering_penalty, "Covering Fire")


def covering_shot(position: Firefight, watcher: str, mover: str) -> Shot:
    shot = terms_now(position, position[watcher], position[mover], "covering")
    return replace(shot, penalty=covering_penalty(position))


def _offer_covering_fire(referee: Referee, watcher: str, mover: str) -> None:
    referee.record(Met(mover, "covering", watcher))
    position = referee.state
    shot = covering_shot(position, watcher, mover)
    if shot.cover.grade == "full":
        return
    is_implied = position[watcher].plan.order.action != "covering fire"
    if is_implied and not (shot.melee or forecast(position, shot).hit):
        return
    held = HeldAction(watcher, "is let pass.", mover)
    no = Way(Option("no", "Hold fire", "The Action is kept."), lambda referee: referee.record(held))
    prompt = f"{mover} comes into {watcher}’s sights. Give Covering Fire?"
    if ways := _firing(position, shot, "Fire"):
        ask(referee, watcher, "covering fire", prompt, no, ways, mover)


def _offer_a_halt(referee: Referee, name: str, enemy: str) -> None:
    referee.record(Met(name, "unforeseen", enemy))
    plan = referee.state[name].plan
    if not (left := plan.path.length - plan.gone) > 0.05:
        return
    halted = Halted(name, cost_so_far(referee.state, plan))
    position = halted.apply(referee.state)
    mover = position[name]
    ways = [Way(Option("halt", "Halt"), lambda referee: None)]
    if may_react(position, mover):
        shot = terms_now(position, mover, position[enemy], "sudden")
        if shot.cover.grade != "full" and enemy in known_by(position, name).figures:
            ways += _firing(position, shot, f"Halt and shoot {enemy}") if mover.ammo else []
            ways.append(Way(Option("aim", f"Halt and aim at {enemy}"), partial(aim, shot=shot)))
        ways += _reloading(mover, "Halt and reload")

    def halt_and(way: Way, referee: Referee) -> None:
        referee.record(halted)
        way.take(referee)

    ways = [replace(way, take=partial(halt_and, way)) for way in ways]
    no = declining("Go on", f"{left:.1f} yd of the move are left.")
    prompt = f"{name} comes upon {name_for(position, name, enemy)}. Halt?"
    ask(referee, name, "halting", prompt, no, ways, enemy)


def offer_an_opportunity(referee: Referee, name: str) -> None:
    """Offer a figure that has landed an Action of opportunity.

    A reload alone is offered only once the gun is half empty.
    """
    position, mover = referee.state, referee.state[name]
    plan, reactions = mover.plan, position.rules.reactions
    has_moved = plan.moves and reaches(plan.gone, reactions.opportunity_from) and not plan.stopped
    if not (has_moved and may_react(position, mover)) or plan.defended:
        return
    if any(dives_for_cover(position, shot) for shot in shots_at(position, mover)):
        return
    ways: list[Way] = []
    for enemy in sorted(position.enemies(mover), key=partial(position.distance, mover)):
        is_overruled = (name, enemy.name) in position.rulings
        if not (is_overruled or position.sight(eyes(position, mover), enemy).is_detected):
            continue
        foreseen = enemy.name not in plan.unseen
        if mover.ammo and len(ways) < MOST_TARGETS and (foreseen or plan.order.mode == "cautious"):
            penalty = Modifier(-reactions.opportunity_penalty * foreseen, "not declared")
            shot = replace(terms_now(position, mover, enemy, "sudden"), penalty=penalty)
            if shot.cover.grade != "full":
                ways += _firing(position, shot, f"Shoot {enemy.name}")
    ways = [way for way in ways if way.worth]
    if ways or mover.ammo <= mover.gun.rounds / 2:
        ways += _reloading(mover, "Reload")
    if ways:
        prompt = f"{name} has landed with an Action to spare. Use it?"
        ask(referee, name, "opportunity", prompt, declining("Keep the Action"), ways)


def offer_to_take_a_bullet(referee: Referee, name: str) -> None:
    position = referee.state
    for shot in shots_to_come(position) if position[name].plan.is_hasty else ():
        if could_shield(position, position[name], shot):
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
    ask(referee, name, "taking a bullet", prompt, declining("No", risks(lambda _: seen)), ways)


def _strikes(name: str) -> Callable[[Result], bool]:
    return lambda result: any(blow.who == name for blow in result.blows)


def suppress(referee: Referee, name: str) -> None:
    gunner = referee.state[name]
    victims: Iterable[Fighter] = in_beaten_zone(referee.state, gunner)
    referee.record(Suppressing(name, gunner.ammo - referee.state.rules.suppression.rounds))
    for victim in victims:
        if referee.state[victim.name].takes_room:
            _spray(referee, name, victim.name)


def _spray(referee: Referee, gunner: str, victim: str) -> None:
    if referee.state[victim].declared:
        referee.record(Met(victim, "suppressive", gunner))
    position = referee.state
    shot = terms_now(position, position[gunner], position[victim], "suppressive")
    if shot.cover.grade != "full":
        shoot(referee, shot)
