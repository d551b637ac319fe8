"""What a shooter sees of a target, and so the terms of a shot."""

import math
from operator import attrgetter

from tabletop.geometry.lamps import IN_WORDS
from tabletop.geometry.measures import Grade, Measures, Posture
from tabletop.geometry.plane import TOLERANCE, Point, heading
from tabletop.geometry.sight.cover import Bystander, Cover, Look, bystanders
from tabletop.geometry.sight.silhouette import Body, Eye
from tabletop.geometry.terrain import Terrain
from tabletop.memo import Reading, altered
from tabletop.systems.ballad.rules.declarations import Obstruction, Ruling, Shot, ShotKind
from tabletop.systems.ballad.rules.state import Fighter, Firefight, posture
from tabletop.text import listed, yards

_places = Reading[Fighter, Point](attrgetter("at"))


def terms(position: Firefight, shooter: Fighter, stance: Posture, target: Fighter) -> Shot:
    """The terms of a shot, from where the figures stand at this moment."""
    sight = position.sight(position.body(shooter.at, stance), target)
    terrain, body = position.terrain, sight.target
    bare = terrain.remember(_bare_shot, shooter.at, body, sight.look, position.secret_doors)
    hostage = (
        target.hostage if target.hostage and position.is_in_front(target, shooter.at) else None
    )
    (x, y), width = bare.eye[:2], terrain.measures.body_width
    dx, dy = heading((x, y), target.at)
    apart = shooter.name, target.name, hostage, shooter.hostage
    figures = position.figures.values()
    others = {
        other.name: position.body_of(other)
        for other, at in zip(figures, _places.of(figures), strict=True)
        if abs((at[1] - y) * dx - (at[0] - x) * dy) <= width + TOLERANCE
        and other.name not in apart
        and other.takes_room
    }
    in_the_line = terrain.remember(_bystanders, bare.eye, body, *others.items()) if others else ()
    if hostage:
        in_the_line += (Bystander(hostage, _as_ruled(terrain.measures, "three-quarters")),)
    gun = shooter.stats.gun
    shot = altered(
        bare,
        shooter=shooter.name,
        target=target.name,
        band=math.floor((bare.distance + TOLERANCE) / gun.band) if gun else 0,
        bystanders=in_the_line,
        melee=tuple(position.bout(target)[1:]) if target.engaged else (),
        hostage=hostage,
        light=sight.light,
        is_too_dark=sight.light != "lit" and not sight.is_light_enough,
    )
    ruling = position.rulings.get((shooter.name, target.name))
    return overruled(terrain.measures, shot, ruling) if ruling else shot


def _bystanders(
    terrain: Terrain, eye: Eye, target: Body, *others: tuple[str, Body]
) -> tuple[Bystander, ...]:
    return bystanders(terrain, eye, target, dict(others))


def terms_now(position: Firefight, shooter: Fighter, target: Fighter, kind: ShotKind) -> Shot:
    """The terms of a shot that was not declared, such as a reaction."""
    shot = terms(position, shooter, posture(shooter.stance, shooter.plan.moves), target)
    return altered(shot, kind=kind)


def _as_ruled(measures: Measures, grade: Grade) -> Cover:
    return Cover(
        0.0 if grade == "none" else measures.cover[grade].share, grade, measures.hides(grade)
    )


def overruled(measures: Measures, shot: Shot, ruling: Ruling) -> Shot:
    shot = altered(shot, ruling=ruling)
    if ruling.cover:
        faces, measured = measures.hides(ruling.cover, shot.shares), {w.face for w in shot.walls}
        walls = (
            *(wall for wall in shot.walls if wall.face in faces),
            *(Obstruction(face, "cover", None) for face in faces if face not in measured),
        )
        shot = altered(shot, cover=Cover(shot.cover.hidden, ruling.cover, faces), walls=walls)
    in_the_line = {bystander.name: bystander for bystander in shot.bystanders}
    for name, grade in ruling.bystanders.items():
        in_the_line[name] = Bystander(name, _as_ruled(measures, grade))
    return altered(shot, bystanders=tuple(b for b in in_the_line.values() if b.cover.locations))


def _bare_shot(
    terrain: Terrain, origin: Point, target: Body, seen: Look, secret_doors: frozenset[int]
) -> Shot:
    """The terms that the map alone sets, for a shot that names nobody."""
    cover, obstructions = seen.cover, []
    for face in cover.locations if cover.grade != "full" else ():
        for number in seen.silhouette.walls_over(face):
            label, depth = (
                wall_label(terrain, secret_doors, number),
                seen.silhouette.depth_of(number),
            )
            obstructions.append(Obstruction(face, label, terrain.obstacle(number).armour, depth))
    return Shot(
        *("", "", origin, seen.eye, target, 0, cover, tuple(obstructions)),
        shares=seen.silhouette.shares,
        measured=seen.silhouette.grade,
        distance=terrain.relief.distance(origin, target.at),
    )


def wall_label(terrain: Terrain, secret_doors: frozenset[int], number: int) -> str:
    """What the log calls a wall. A secret door is a wall for as long as it is shut."""
    wall = terrain.obstacle(number)
    return "wall" if number in secret_doors and not wall.open else wall.label


def cover_words(grade: Grade) -> str:
    return "no cover" if grade == "none" else f"{grade} cover"


def shot_words(shot: Shot) -> str:
    words = f"{yards(shot.distance)}, {cover_words(shot.cover.grade)}"
    if shot.light != "lit":
        words += f", {IN_WORDS[shot.light]}"
    if shot.bystanders:
        words += f", {listed(bystander.name for bystander in shot.bystanders)} in the way"
    return words + (", into melee" if shot.melee else "")
