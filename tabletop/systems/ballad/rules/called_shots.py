"""Called shots, and the roll for a hit location."""

from tabletop.engine.dice import Dice, Modifier
from tabletop.geometry.plane import reaches
from tabletop.systems.ballad.rules.declarations import Shot
from tabletop.systems.ballad.rules.rolls import even_chance
from tabletop.systems.ballad.rules.state import Firefight, Referee

UNCALLED = Modifier(0, "called shot")
BELLY = 6
ARMS = 4, 5
TWINS = (1, 2), (4, 5), (8, 7)
"""The hit locations that come in pairs, left then right. The vitals count as the left chest."""


def call_cost(position: Firefight, shot: Shot) -> Modifier:
    if shot.call is None:
        return UNCALLED
    calls = position.rules.calls
    by_call = {"high": calls.level, "low": calls.level, "side": calls.side}
    by_call |= dict.fromkeys(("high side", "low side"), calls.level_and_side)
    past_hostage = calls.past_hostage if shot.hostage else 0
    return Modifier(-by_call.get(shot.call, calls.exact) - past_hostage, "called shot")


def exposed_side(shot: Shot) -> int | None:
    """The side of the target that shows more: 0 for the left and 1 for the right.

    None if walls hide them alike.
    """
    left, right = (sum(shot.shares[twin[side] - 1] for twin in TWINS) for side in (0, 1))
    return None if abs(left - right) < 0.01 else int(right < left)


def why_no_call(shot: Shot) -> str | None:
    if shot.call and any(bystander.name != shot.hostage for bystander in shot.bystanders):
        return "No shot may be called at a target who has a bystander in the way."
    if shot.call and shot.call.endswith("side") and exposed_side(shot) is None:
        return f"Neither side of {shot.target} is more exposed than the other."
    return None


def is_behind_wall(shot: Shot, face: int) -> bool:
    """Whether a wall stops a shot at this location.

    A call to the exposed side finds any part of a central location that shows.
    """
    if shot.call and shot.call.endswith("side") and all(face not in twin for twin in TWINS):
        return face in shot.cover.locations and reaches(shot.shares[face - 1], 1)
    return face in shot.cover.locations


def location(referee: Referee, shot: Shot) -> int:
    """The d10 face on which the shot falls."""
    position = referee.state
    faces = range(1, 11) if position.rules.options.cover_adds_rs else ()
    exposed = [face for face in faces if not is_behind_wall(shot, face)]
    if not 0 < len(exposed) < 10:
        return _as_called(referee, shot)
    if shot.call and (face := _as_called(referee, shot)) in exposed:
        return face
    note = ", ".join(
        f"{n} {position.terrain.measures.location(f)}" for n, f in enumerate(exposed, 1)
    )
    dice = Dice(shot.shooter, "for one of the exposed locations", sides=len(exposed), note=note)
    return exposed[referee.roll(dice) - 1]


def _as_called(referee: Referee, shot: Shot) -> int:
    call, locations = shot.call or "", referee.state.terrain.measures.locations
    if call in locations:
        return locations[call].face
    face = referee.roll(Dice(shot.shooter, "for the location"))
    if call.startswith("low"):
        face = (face - 1) % 5 + 1
        if face in ARMS and even_chance(referee, shot.shooter, "for the belly in place of an arm"):
            face = BELLY
    elif call.startswith("high") and face < ARMS[0]:
        face += 5
    if call.endswith("side") and (side := exposed_side(shot)) is not None:
        face = next((twin[side] for twin in TWINS if face in twin), face)
    return face
