"""What makes a noise, and who hears it. How far each kind carries is in the rule tables."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from tabletop.engine.facts import Fact
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import reaches
from tabletop.systems.ballad.rules.declarations import Declaration
from tabletop.systems.ballad.rules.facts import Advanced, DoorTried, Fired, FiredAtLamp, Suppressing
from tabletop.systems.ballad.rules.facts.kit import WentOff
from tabletop.systems.ballad.rules.forcing import Forced
from tabletop.systems.ballad.rules.limits import has_wall_between
from tabletop.systems.ballad.rules.melee.facts import Discharged, ExchangeBegan
from tabletop.systems.ballad.rules.state import LOUD, Fighter, Firefight, Grenade

STRIDE = 0.25
"""Yards between the places along a move from which its noise is tried."""


@dataclass(frozen=True)
class Sound:
    """A noise as it is made, at a place or all along a path."""

    kind: str
    """Its key in the table of noise."""
    who: str | None
    """The figure that makes it, if one does."""
    path: Path

    @property
    def is_loud(self) -> bool:
        return self.kind in LOUD


def footsteps(plan: Declaration, path: Path) -> list[Sound]:
    if plan.order.mode != "hasty" or plan.stopped or not path.length:
        return []
    return [Sound("sprint" if plan.sprints else "hasty_move", plan.order.figure, path)]


def _from(position: Firefight, kind: str, *names: str) -> list[Sound]:
    return [Sound(kind, name, Path((position[name].at,))) for name in names]


def _bang(position: Firefight, grenade: Grenade) -> list[Sound]:
    burst = position.rules.burst(grenade.item)
    return [Sound("blast", grenade.by, Path((grenade.at,)))] if burst and burst.damage else []


SOURCES: dict[type[Fact[Any]], Callable[[Firefight, Any], Iterable[Sound]]] = {
    Fired: lambda position, fact: _from(position, "shot", fact.shot.shooter),
    FiredAtLamp: lambda position, fact: _from(position, "shot", fact.who),
    Suppressing: lambda position, fact: _from(position, "shot", fact.who),
    Discharged: lambda position, fact: _from(position, "shot", fact.who),
    ExchangeBegan: lambda position, fact: _from(position, "melee", *fact.round.ladder),
    DoorTried: lambda position, fact: _from(position, "door", fact.who),
    Forced: lambda position, fact: _from(position, "forced_door", fact.who),
    WentOff: lambda position, fact: _bang(position, fact.grenade),
    Advanced: lambda position, fact: footsteps(position[fact.who].plan, fact.path),
}
"""The sounds that each kind of fact makes, in the position after it."""


def sounds_of(position: Firefight, fact: Fact[Any]) -> Iterable[Sound]:
    source = SOURCES.get(type(fact))
    return source(position, fact) if source else ()


def first_heard(position: Firefight, hearer: Fighter, sound: Sound) -> float | None:
    """How far along its path a sound is first heard by a figure. None if it never is."""
    carries, path = position.rules.noise[sound.kind], sound.path
    spans = path.spans_near(hearer.at, hearer.at, carries) if path.length else [(0.0, 0.0)]
    for start, end in spans:
        for at in (*(start + n * STRIDE for n in range(int((end - start) / STRIDE) + 1)), end):
            spot = path.at(at)
            distance = position.distance(hearer, spot)
            if reaches(carries * position.rules.stealth.through_a_wall, distance) or (
                reaches(carries, distance) and not has_wall_between(position, hearer.at, spot)
            ):
                return at
    return None
