"""Suppressive Fire: where it may be laid, whom it shoots at, and whom it pins."""

from tabletop.engine.dice import total
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import between, nearest_on
from tabletop.geometry.sight.cover import eye_at, sees
from tabletop.systems.ballad.rules.declarations import Declaration, Shot
from tabletop.systems.ballad.rules.facts import Met, Pinned, Suppressing
from tabletop.systems.ballad.rules.rolls import dice_in
from tabletop.systems.ballad.rules.shooting import missile_pool, required, shoot
from tabletop.systems.ballad.rules.sighting import terms_now
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Pin, Referee, posture
from tabletop.systems.ballad.rules.watching import firing_body, in_beaten_zone, is_in_circle


def why_no_circle(position: Firefight, plan: Declaration) -> str | None:
    """Why the burst cannot be laid there: the gunner sees neither the centre nor cover near it."""
    gunner, centre, terrain = position[plan.order.figure], plan.order.at, position.terrain
    viewer = position.body(gunner.at, posture(plan.stance, plan.moves))
    if centre is None or position.sight(viewer, position.body(centre, "standing")).is_detected:
        return None
    radius = position.rules.suppression.radius
    eye = eye_at(terrain, gunner.at, viewer.eye)
    for pane in terrain.screens.near(Path((centre,)).shape, radius):
        edge = Path.through(pane.a, [pane.b])
        ends = (edge.at(at) for span in edge.spans_near(centre, centre, radius) for at in span)
        for spot in (nearest_on(centre, pane.a, pane.b), *ends):
            height = min(max(eye[2], pane.bottom), pane.top)
            # Just short of the wall, which would otherwise hide itself.
            if sees(terrain, eye, (*between(gunner.at, spot, 0.999), height)):
                return None
    return f"{gunner.name} can see neither the centre of the circle nor any cover in it."


def ducked_in_circle(position: Firefight, gunner: Fighter) -> list[Fighter]:
    """The figures in the circle whom the gunner does not see, but would if they stood up."""
    viewer = firing_body(position, gunner)
    return [
        other
        for other in position.fighting()
        if is_in_circle(position, gunner, other) and not position.sight(viewer, other).is_detected
        if position.sight(viewer, position.body(other.at, "standing"), other).is_detected
    ]


def burst_at(position: Firefight, gunner: str, victim: str) -> Shot:
    """The terms of a burst's shot at one figure. The gunner fires in its declared stance."""
    plan = position[gunner].plan
    if plan.progress in ("waiting", "moving") and not plan.stopped:
        position = position.changed(gunner, stance=plan.stance)
    return terms_now(position, position[gunner], position[victim], "suppressive")


def pins(position: Firefight, shot: Shot) -> bool:
    """Whether the burst's pool could meet its RS, which is what makes a figure keep down."""
    return dice_in(missile_pool(position, shot)) >= max(1, total(required(position, shot)))


def suppress(referee: Referee, name: str) -> None:
    position, gunner = referee.state, referee.state[name]
    referee.record(Suppressing(name, gunner.ammo - position.rules.suppression.rounds))
    for other in ducked_in_circle(position, gunner):
        if pins(position, burst_at(position, name, other.name)):
            _pin(referee, name, other.name)
    for victim in in_beaten_zone(position, gunner):
        if referee.state[victim.name].takes_room:
            spray(referee, name, victim.name)


def spray(referee: Referee, gunner: str, victim: str) -> None:
    if referee.state[victim].declared:
        referee.record(Met(victim, "suppressive", gunner))
    position = referee.state
    shot = burst_at(position, gunner, victim)
    if not shot.is_blind:
        shoot(referee, shot)
        if pins(position, shot) and referee.state[victim].is_fighting:
            _pin(referee, gunner, victim)


def _pin(referee: Referee, gunner: str, victim: str) -> None:
    pin = Pin(referee.state.rules.suppression.pin, referee.state.phase + 1)
    if referee.state[victim].pin != pin:
        referee.record(Pinned(victim, gunner, pin))
