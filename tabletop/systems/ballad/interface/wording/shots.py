"""The log's words for aiming and shooting."""

from tabletop.engine.dice import total, working
from tabletop.secrecy import named
from tabletop.systems.ballad.interface.phrases import (
    call_words,
    line_of_fire,
    order_zone,
    shot_details,
)
from tabletop.systems.ballad.interface.wording.base import about, words
from tabletop.systems.ballad.rules import facts
from tabletop.systems.ballad.rules.sighting import shot_words
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ring, Trail
from tabletop.text import capital, counted, signed


@words.register
def _aimed(fact: facts.Aimed, before: Firefight) -> Line:
    shot = fact.shot
    text = f"{shot.shooter} aims at {shot.target}: {signed(fact.bonus)} dice in all."
    details = (f"{counted(fact.phases, 'phase')} of aiming.",)
    return Line(text, shot.shooter, details, "Aiming", (line_of_fire(before, shot, "aim"),))


@words.register
def _lost_aim(fact: facts.LostAim, before: Firefight) -> Line:
    text = {"sight": "loses the target, and the aim with it", "idle": "lets the aim go"}[fact.why]
    return Line(f"{fact.who} {text}.", fact.who, (), "Aiming")


@words.register
def _reloaded(fact: facts.Reloaded, before: Firefight) -> Line:
    fighter = before[fact.who]
    gun = fighter.stats.gun_name
    if fact.loading:
        left = counted(fighter.gun.load - fact.loading, "more Action")
        text = f"{fact.who} is reloading the {gun}, which needs {left}."
    else:
        text = f"{fact.who} reloads the {gun}: {counted(fact.ammo, 'round')}."
    return Line(text, fact.who, (), "Ammunition", (Ring(fighter.at),))


@words.register
def _zigzagged(fact: facts.Zigzagged, before: Firefight) -> Line:
    mover = before[fact.who]
    if fact.bonus:
        text = f"{fact.who} is a Moving Target for {fact.shooter}: RS {signed(fact.bonus)}."
    else:
        text = f"{fact.who} fails to make a Moving Target for {fact.shooter}."
    details = (f"{fact.lateral} lateral segments against {fact.non_lateral} non-lateral.",)
    # In fog, the part that it has already run may have been out of the reader's sight.
    path, start = mover.plan.path, mover.plan.gone if before.rules.fog else 0
    marks = (Trail(path.part(start, path.length).points, mover.side),)
    return Line(text, fact.who, details, "Moving Target", marks)


@words.register
def _defended(fact: facts.Defended, before: Firefight) -> Line:
    text = f"{fact.who} dives for cover, too late for Active Defense against {fact.shooter}."
    if fact.successes is not None:
        text = f"{fact.who} has Active Defense against {fact.shooter}: RS {signed(fact.successes)}."
    return about(before, fact.who, text, "Active Defense")


@words.register
def _fired_at_lamp(fact: facts.FiredAtLamp, before: Firefight) -> Line:
    score = f"{counted(fact.successes, 'success', 'successes')} against RS {total(fact.required)}"
    text = f"{fact.who} shoots at a lamp and {'hits' if fact.hits else 'misses'}: {score}."
    details = f"Pool: {working(fact.pool)}.", f"RS: {working(fact.required)}."
    return about(before, fact.who, text, "Shooting out a lamp", *details)


@words.register
def _fired(fact: facts.Fired, before: Firefight) -> Line:
    shot, score = fact.shot, counted(fact.successes, "success", "successes")
    score = f"{score} against RS {total(fact.required)}"
    if total(fact.pool) <= 0:
        result = "misses, with no dice to roll"
    else:
        result = f"hits: {score}, BS {fact.margin}" if fact.hits else f"misses: {score}"
    details: tuple[str, ...] = (
        f"Pool {total(fact.pool)}: {working(fact.pool)}.",
        f"RS {total(fact.required)}: {working(fact.required)}.",
    )
    how = f", calling {call_words(shot.call)}," if shot.call else ""
    fires = "takes a snap shot" if shot.kind == "sudden" else "fires"
    text = f"{shot.shooter} {fires} at {shot.target}{how} and {result}."
    if shot.kind != "declared":
        details = (f"{capital(shot_words(shot))}.", *shot_details(before, shot), *details)
    rule = {
        "declared": "Called shots" if shot.call else "Shooting",
        "covering": "Covering Fire",
        "suppressive": "Suppressive Fire",
        "sudden": "Actions of opportunity",
    }[shot.kind]
    return Line(text, shot.shooter, details, rule, (line_of_fire(before, shot, "fired"),))


@words.register
def _suppressing(fact: facts.Suppressing, before: Firefight) -> Line:
    gunner = before[fact.who]
    text = (
        f"{fact.who} lays Suppressive Fire, spending {counted(gunner.ammo - fact.ammo, 'round')}."
    )
    return Line(
        text, fact.who, (), "Suppressive Fire", tuple(order_zone(before, gunner, gunner.plan))
    )


@words.register
def _in_the_line(fact: facts.InTheLine, before: Firefight) -> Line:
    outcome = {"gone": "is gone by then", "dodged": "dodges", "hit": "takes the bullet"}
    outcome |= {"missed": "is a moment too late", "passed through": "does not stop the bullet"}
    rule = "Hostages" if before[fact.who].withdrawn == "held" else "Bystanders"
    text = f"{fact.who}, in the way of {fact.target}’s {fact.location}, {outcome[fact.outcome]}."
    return Line(text, fact.who, (), rule, (Ring(before[fact.who].at),))


@words.register
def _struck_wall(fact: facts.StruckWall, before: Firefight) -> Line:
    part = f"{fact.target}’s {fact.location}"
    if fact.armour is None:
        text = f"The {fact.wall} stops the bullet short of {part}."
    else:
        text = f"The bullet goes through the {fact.wall}, armour {fact.armour}, towards {part}."
    return Line(text, fact.target, (), "Cover", (Ring(before[fact.target].at),))


@words.register
def _strayed(fact: facts.Strayed, before: Firefight) -> Line:
    found = "nobody" if fact.victim is None else named(fact.victim)
    text = f"The stray bullet finds {found}."
    return about(before, fact.victim or fact.shooter, text, "Firing into melee")
