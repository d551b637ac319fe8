"""Plays a step under the guards' eyes and everyone's ears, so that no other rule need know."""

from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import TypeVar

from tabletop.board.facts import Moved
from tabletop.board.knowledge import is_known, roughly
from tabletop.engine.dice import Dice
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Choice, Rule
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import bearing
from tabletop.memo import Reading
from tabletop.systems.ballad.rules.awareness import notice, unsuspecting
from tabletop.systems.ballad.rules.facts import (
    Advanced,
    Engaged,
    Event,
    Fired,
    Grabbed,
    Wounded,
)
from tabletop.systems.ballad.rules.facts.stealth import Heard, Turned
from tabletop.systems.ballad.rules.noise import Sound, first_heard, sounds_of
from tabletop.systems.ballad.rules.noticing import alarming, comes_upon, is_alarming, sees_pass
from tabletop.systems.ballad.rules.patrols import turn_to_look
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Noise, Referee

T = TypeVar("T", bound=Hashable)


_unaware = Reading[Fighter, bool](attrgetter("unaware"))


def overseen(position: Firefight, step: Rule[Firefight]) -> Rule[Firefight]:
    """The step with all that is seen and heard of it, if there is anything left to notice."""
    figures = position.figures.values()
    if position.rules.fog or position.veils or any(f.is_fighting for f in _unaware.among(figures)):
        return lambda referee: step(_Lookout(referee))
    return step


class _Lookout(Referee):
    """A referee that follows each fact with what is noticed of it."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee

    @property
    def state(self) -> Firefight:
        return self._referee.state

    def learn(self, reading: Callable[..., T], *dice: Dice) -> T:
        return self._referee.learn(reading, *dice)

    def choose(self, choice: Choice) -> str:
        return self._referee.choose(choice)

    def record(self, fact: Fact[Firefight]) -> None:
        referee = self._referee
        if isinstance(fact, Advanced) and referee.state[fact.who].unaware:
            _walk_looking_ahead(referee, fact)
        else:
            referee.record(fact)
        if isinstance(fact, Moved):
            for guard in unsuspecting(referee.state):
                _watch(referee, guard.name, fact.who, fact.path)
        _feel(referee, fact)
        for sound in sounds_of(referee.state, fact):
            _disturb_the_guards(referee, sound)
            _tell_the_sides(referee, sound)
        if referee.state.turn_order and not referee.state.between_phases:
            _look_round(referee)


def _walk_looking_ahead(referee: Referee, walk: Advanced) -> None:
    points = walk.path.points
    referee.record(Turned(walk.who, first := bearing(*points[:2])))
    referee.record(walk)
    if (last := bearing(*points[-2:])) != first:
        referee.record(Turned(walk.who, last))
    position, guard = referee.state, referee.state[walk.who]
    for other in alarming(position, guard) if guard.aware_from is None else ():
        if comes_upon(position, guard, other, walk.path) is not None:
            _see(referee, guard.name, other.name)
            return


def _watch(referee: Referee, name: str, other: str, path: Path) -> None:
    position, guard, mover = referee.state, referee.state[name], referee.state[other]
    if is_alarming(position, guard, mover) and sees_pass(position, guard, mover, path) is not None:
        _see(referee, name, other)


def _look_round(referee: Referee) -> None:
    position = referee.state
    for guard in unsuspecting(position):
        for other in alarming(position, guard):
            if position.sight(guard, other).is_detected:
                _see(referee, guard.name, other.name)
                break


def _see(referee: Referee, name: str, other: str) -> None:
    notice(referee, name, "enemy" if referee.state[other].status == "up" else "body", other)


def _feel(referee: Referee, fact: Event) -> None:
    match fact:
        case Engaged():
            notice(referee, fact.target, "engaged")
        case Fired():
            notice(referee, fact.shot.target, "attacked")
        case Grabbed():
            notice(referee, fact.victim, "attacked")
        case Wounded():
            notice(referee, fact.who, "attacked")


def _disturb_the_guards(referee: Referee, sound: Sound) -> None:
    """A loud noise makes its hearers aware. They go to look at any other that an enemy makes."""
    for guard in unsuspecting(referee.state):
        position = referee.state
        maker = position[sound.who] if sound.who else None
        if not (sound.is_loud or maker is None or position.is_enemy(guard, maker)):
            continue
        if (at := first_heard(position, guard, sound)) is None:
            continue
        if sound.is_loud:
            notice(referee, guard.name, "noise")
        elif guard.beat.noise != sound.path.at(at):
            turn_to_look(referee, guard.name, sound.path.at(at))
            rest = sound.path.part(at, sound.path.length)
            if maker:
                _watch(referee, guard.name, maker.name, rest)


def _tell_the_sides(referee: Referee, sound: Sound) -> None:
    """Tell each side what its figures hear of someone whom it cannot see, once for each place."""
    position = referee.state
    for side in position.sides:
        hearers = (each for each in position.fighting() if each.side == side)
        heard = ((each, first_heard(position, each, sound)) for each in hearers)
        if sound.who and is_known(position, side, position[sound.who]):
            continue
        for hearer, at in heard:
            if at is not None:
                place = position.terrain.clamped(roughly(sound.path.at(at)))
                noise = Noise(side, sound.kind, place, position.phase)
                if noise not in referee.state.noises:
                    referee.record(Heard(hearer.name, noise))
                break
