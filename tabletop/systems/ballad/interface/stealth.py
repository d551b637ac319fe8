"""Guards, patrols and noises on the map, and where a plotted move would be noticed."""

from collections.abc import Iterator

from tabletop.board.facing import facing
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import bearing
from tabletop.memo import altered
from tabletop.systems.ballad.rules.awareness import unsuspecting
from tabletop.systems.ballad.rules.limits import allowance
from tabletop.systems.ballad.rules.noise import Sound, first_heard, footsteps
from tabletop.systems.ballad.rules.noticing import comes_upon, is_alarming, sees_pass
from tabletop.systems.ballad.rules.paths import doors_on, surveyed
from tabletop.systems.ballad.rules.patrols import loop
from tabletop.systems.ballad.rules.state import FRONT, Fighter, Firefight
from tabletop.systems.protocol.marks import Ghost, Mark, Ring, Tag, Trail, Zone, arc

FAN = 3.0
"""Yards across which a guard's front half is drawn. It sees much further."""


def noise_words(kind: str) -> str:
    return {"hasty_move": "hurried steps", "sprint": "running"}.get(
        kind, f"a {kind.replace('_', ' ')}"
    )


def awareness_words(fighter: Fighter) -> str:
    """What a figure's label says of it until its side has raised the alarm."""
    if not fighter.is_fighting:
        return ""
    if fighter.aware_from is None:
        return "unaware" if fighter.unaware else ""
    return "startled" if fighter.unaware else "raising the alarm"


def marks(position: Firefight) -> Iterator[Mark]:
    for guard in (each for each in position.fighting() if each.unaware):
        front = arc(guard.at, FAN, facing(position, guard) - FRONT / 2, FRONT)
        yield Zone(front, guard.side, "watched", guard.at)
        if points := loop(guard):
            yield Trail((points[-1], *points), guard.side, "patrol")
    for noise in position.noises:
        if noise.phase >= position.phase - 1:
            yield Tag(noise.at, f"heard: {noise_words(noise.kind)}", "warning")


def approach_marks(position: Firefight, mover: Fighter) -> Iterator[Mark]:
    """The rest of a long path, and the places where each known guard would notice the move."""
    plan = mover.plan
    rest = Path.through(plan.path.end, plan.onward.path if plan.onward else ())
    if rest.length:
        cost = plan.cost + surveyed(position, rest, plan.stance).cost
        phases = -(-round(cost, 3) // allowance(position.rules, mover, plan.order))
        yield Trail(rest.points, mover.side, "planned")
        yield Ghost(rest.end, mover.side)
        yield Tag(rest.end, f"{cost:.0f} yd · {phases:.0f} phases", "good")
    moving = position.changed(mover.name, stance=plan.stance)
    moving = moving.replanned(mover.name, progress="moving")
    for guard in unsuspecting(position):
        if is_alarming(position, guard, mover):
            found = _noticed(moving, guard, moving[mover.name], rest)
            if tag := next(found, None):
                yield from (Ring(tag.at, tag.tone), altered(tag, is_alert=True))


def _noticed(position: Firefight, guard: Fighter, mover: Fighter, rest: Path) -> Iterator[Tag]:
    """The places where the guard would notice the mover, the earliest first.

    The guard's walk is known for this phase only, so the later phases are a guess.
    """
    path, walk, order = mover.plan.path, guard.plan.path, position.turn_order
    arrived = guard
    if walk.length:
        plan = altered(guard.plan, facing=bearing(*walk.points[-2:]))
        arrived = altered(guard, at=walk.end, declared=plan)
    walks_first = guard.name in order[: order.index(mover.name)] if mover.name in order else False
    if walks_first and comes_upon(position, guard, mover, walk) is not None:
        yield Tag(mover.at, f"{guard.name} sees this", "bad")
    yield from _along(position, arrived if walks_first else guard, mover, path, "")
    landed = position.changed(mover.name, at=path.end, stance=mover.plan.last_stance)
    if not walks_first and comes_upon(landed, guard, landed[mover.name], walk) is not None:
        yield Tag(path.end, f"{guard.name} sees this", "bad")
    if rest.length:
        yield from _along(position, arrived, mover, rest, "may " if walk.length else "")


def _along(
    position: Firefight, guard: Fighter, mover: Fighter, path: Path, may: str
) -> Iterator[Tag]:
    found = [(sees_pass(position, guard, mover, path), "see")]
    found += [(first_heard(position, guard, s), "hear") for s in footsteps(mover.plan, path)]
    for door in doors_on(position, path, mover.plan.stance):
        sound = Sound("door", mover.name, Path((path.at(door.at),)))
        if first_heard(position, guard, sound) is not None:
            found.append((door.at, "hear"))
    for at, verb in sorted((at, verb) for at, verb in found if at is not None):
        text = f"{guard.name} {may}{verb}{'' if may else 's'} this"
        yield Tag(path.at(at), text, "bad" if verb == "see" and not may else "warning")
