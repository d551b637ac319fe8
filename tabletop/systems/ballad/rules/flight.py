"""Where a bullet ends up: in a wall, a bystander, another fighter in a melee, or its target."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from tabletop.engine.dice import Dice, Modifier
from tabletop.geometry.plane import exceeds
from tabletop.geometry.sight.cover import behind_body, behind_walls
from tabletop.geometry.sight.silhouette import Body, Eye, Silhouette
from tabletop.geometry.terrain import Terrain
from tabletop.systems.ballad.rules.blocking import intended_landing
from tabletop.systems.ballad.rules.called_shots import is_behind_wall, location
from tabletop.systems.ballad.rules.declarations import Obstruction, Shield, Shot
from tabletop.systems.ballad.rules.facts import InTheLine, Strayed, StruckWall
from tabletop.systems.ballad.rules.questions import name_for
from tabletop.systems.ballad.rules.rolls import even_chance
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee, posture
from tabletop.systems.ballad.rules.wounds import Blow, strike

FACES = tuple(range(1, 11))


@dataclass(frozen=True)
class Arrival:
    """A bullet that has got to the target: where, and through how much armour of a wall."""

    location: str
    shielding: int


@dataclass(frozen=True)
class Neighbour:
    """Someone other than the target whom a bullet may strike."""

    name: str
    depth: float = field(compare=False)
    """Yards from the shooter's eye."""
    exposed: tuple[int, ...]
    """The d10 faces of the locations that walls leave open to the shot."""


@dataclass(frozen=True)
class Interception:
    """A bullet that someone has stopped on its way, after so much armour of walls."""

    by: Neighbour
    shielding: int
    beyond: Arrival | None
    """Where it would arrive if it went through, as it may through a hostage."""


def neighbour(position: Firefight, shot: Shot, name: str) -> Neighbour:
    """Where the figure is if its turn is still to come, and otherwise where it means to land."""
    other = position[name]
    is_placed = other.plan.progress == "waiting" or not other.takes_room
    body = position.body_of(other) if is_placed else _on_landing(position, other)
    exposed = position.terrain.remember(_exposed_faces, shot.eye, body)
    if not exposed and (name == shot.hostage or (shot.ruling and name in shot.ruling.bystanders)):
        exposed = FACES
    return Neighbour(name, math.dist(shot.eye[:2], body.at), exposed)


def _exposed_faces(terrain: Terrain, eye: Eye, body: Body) -> tuple[int, ...]:
    silhouette = behind_walls(terrain, eye, body)
    hidden = FACES if silhouette.grade == "full" else silhouette.locations(silhouette.grade)
    return tuple(face for face in FACES if face not in hidden)


def in_the_line(position: Firefight, shot: Shot) -> list[Obstruction | Neighbour]:
    """The walls, volunteers and bystanders of a shot, the nearest to the shooter first."""
    names = [each.name for each in shot.shields] + [each.name for each in shot.bystanders]
    things: list[Obstruction | Neighbour] = [neighbour(position, shot, name) for name in names]
    return sorted([*things, *shot.walls], key=lambda t: math.inf if t.depth is None else t.depth)


def in_the_bout(position: Firefight, shot: Shot) -> list[Neighbour]:
    """The other fighters of the target's bout who lack full cover from the shot."""
    others = (neighbour(position, shot, name) for name in shot.melee if position[name].takes_room)
    return [other for other in others if other.exposed]


def miss_into_melee(referee: Referee, shot: Shot, by: int, pool: int) -> tuple[Blow, ...]:
    rules = referee.state.rules
    others = in_the_bout(referee.state, shot)
    if not others or (by > rules.shooting.stray_margin and not rules.options.any_miss_strays):
        return ()
    if not even_chance(referee, shot.shooter, "for a stray bullet"):
        referee.record(Strayed(shot.shooter, None))
        return ()
    names = (name_for(referee.state, shot.shooter, other.name) for other in others)
    note = ", ".join(f"{n} {name}" for n, name in enumerate(names, 1))
    lot = Dice(shot.shooter, "for who is hit", sides=len(others), note=note)
    victim = others[referee.roll(lot) - 1 if len(others) > 1 else 0]
    referee.record(Strayed(shot.shooter, victim.name))
    return _stray(referee, shot, victim, pool)


def find_a_mark(referee: Referee, shot: Shot, margin: int, pool: int) -> tuple[Blow, ...]:
    if (end := referee.settle(_flight, shot)) is None:
        return ()
    if isinstance(end, Interception):
        return referee.settle(_stray, shot, end.by, pool, end.shielding, end.beyond)
    gun = referee.state[shot.shooter].gun
    return (strike(referee, shot.target, end.location, gun, margin, end.shielding),)


def _flight(referee: Referee, shot: Shot) -> Arrival | Interception | None:
    """Follow a bullet to the first figure that it strikes. None if a wall stops it.

    It meets whatever hides its location, in order of distance from the shooter.
    """
    face = location(referee, shot)
    part, shielding = referee.state.terrain.measures.location(face), 0
    ahead = list(_hiding(referee.state, shot, face))
    for number, thing in enumerate(ahead):
        if isinstance(thing, Obstruction):
            referee.record(StruckWall(shot.target, part, thing.label, thing.armour))
            if thing.armour is None:
                return None
            shielding += thing.armour
        elif _stops_it(referee, shot, thing, part):
            later = [each.armour for each in ahead[number:] if isinstance(each, Obstruction)]
            goes_on = thing.name == shot.hostage and None not in later
            beyond = Arrival(part, shielding + sum(filter(None, later))) if goes_on else None
            return Interception(thing, shielding, beyond)
    return Arrival(part, shielding)


def _hiding(position: Firefight, shot: Shot, face: int) -> Iterator[Obstruction | Neighbour]:
    hides = {b.name: b.cover.locations for b in shot.bystanders}
    hides |= {shield.name: shield.locations for shield in shot.shields}
    for thing in in_the_line(position, shot):
        if isinstance(thing, Obstruction):
            yield from [thing] * (thing.face == face and is_behind_wall(shot, face))
        elif face in hides[thing.name]:
            yield thing


def _stops_it(referee: Referee, shot: Shot, other: Neighbour, part: str) -> bool:
    if not other.exposed:
        referee.record(InTheLine(other.name, shot.target, part, "gone"))
        return False
    if shield := next((each for each in shot.shields if each.name == other.name), None):
        return _takes_it(referee, shot, shield, part)
    return _is_hit(referee, shot, other.name, part)


def _takes_it(referee: Referee, shot: Shot, shield: Shield, part: str) -> bool:
    """Whether a volunteer takes the bullet.

    A volunteer may since have been felled, or stopped short of its landing.
    """
    friend = referee.state[shield.name]
    if not (friend.takes_room and exceeds(screen(referee.state, shot, friend).hidden, 0)):
        referee.record(InTheLine(friend.name, shot.target, part, "gone"))
        return False
    takes_it = shield.for_certain or even_chance(referee, friend.name, "to take the bullet")
    referee.record(InTheLine(friend.name, shot.target, part, "hit" if takes_it else "missed"))
    return takes_it


def whereabouts(position: Firefight, shot: Shot, name: str) -> Literal["gone", "alert", "fixed"]:
    """How a bystander stands when the bullet comes: gone, alert enough to dodge, or fixed."""
    bystander = position[name]
    plan, is_held = bystander.plan, bystander.withdrawn == "held"
    # One whom the referee has put in the way is there until it moves.
    may_be_clear = plan.moves or not (shot.ruling and name in shot.ruling.bystanders)
    has_gone = plan.progress != "waiting" and may_be_clear and name != shot.hostage
    if not bystander.takes_room or (
        has_gone and not exceeds(screen(position, shot, bystander).hidden, 0)
    ):
        return "gone"
    is_free = not plan.acts or (plan.order.action == "covering fire" and not plan.spent)
    is_busy = is_held or bystander.unaware or position.foes(bystander)
    return "alert" if plan.progress == "waiting" and is_free and not is_busy else "fixed"


def _is_hit(referee: Referee, shot: Shot, name: str, part: str) -> bool:
    where = whereabouts(referee.state, shot, name)
    dodges = where == "alert" and even_chance(referee, name, "to dodge")
    outcome: Any = "gone" if where == "gone" else "dodged" if dodges else "hit"
    referee.record(InTheLine(name, shot.target, part, outcome))
    return bool(outcome == "hit")


def screen(position: Firefight, shot: Shot, other: Fighter) -> Silhouette:
    """What a figure will hide of the target from its intended landing."""
    return position.terrain.remember(behind_body, shot.eye, shot.body, _on_landing(position, other))


def _on_landing(position: Firefight, other: Fighter) -> Body:
    plan = other.plan
    stance = other.stance if plan.stopped else plan.last_stance
    return position.body(intended_landing(position, other), posture(stance, plan.moves))


def stray_dice(pool: int) -> int:
    """The dice that are rolled for the BS of a bullet that strikes someone else."""
    return pool // 2


def _stray(
    referee: Referee,
    shot: Shot,
    victim: Neighbour,
    pool: int,
    shielding: int = 0,
    beyond: Arrival | None = None,
) -> tuple[Blow, ...]:
    """Land a bullet in someone that it was not meant for: a new location, and half the pool for BS.

    If that is a hostage, `beyond` is where it would arrive on the holder.
    """
    position, shooter, name = referee.state, shot.shooter, victim.name
    gun, stats, named = (
        position[shooter].gun,
        position[name].stats,
        position.terrain.measures.location,
    )
    note = f"The bullet strikes {name_for(position, shooter, name)}."
    dice = Dice(shooter, "for a new location", note=note)
    if victim.exposed != FACES:
        faces = ", ".join(f"{n} {named(face)}" for n, face in enumerate(victim.exposed, 1))
        dice = Dice(
            shooter, "for a new exposed location", 1, len(victim.exposed), note=f"{note} {faces}"
        )
    part = named(victim.exposed[referee.roll(dice) - 1])
    margin = referee.roll(
        Dice(shooter, "for BS, at half the pool", stray_dice(pool), tn=gun.tn, note=note)
    )
    blow = strike(referee, name, part, gun, margin, shielding)
    if not beyond or blow.level < position.rules.hostages.through_level:
        return (blow,)
    referee.record(InTheLine(name, shot.target, beyond.location, "passed through"))
    worn = stats.armour.get(part)
    body = Modifier(-stats.tou - (worn.pierce if worn else 0), f"{name}’s TOU and armour")
    return blow, strike(referee, shot.target, beyond.location, gun, margin, beyond.shielding, body)
