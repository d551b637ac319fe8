"""Firing a scenario's events as the game's steps set them off."""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import pairwise
from typing import Any, Protocol, TypeVar

import shapely

from tabletop.board.arrivals import bring_on, bring_on_those_due
from tabletop.board.commands import work_door
from tabletop.board.events import Then, When
from tabletop.board.facts import (
    Arrived,
    Ended,
    LightChanged,
    Moved,
    Placed,
    Said,
    Seated,
    Triggered,
)
from tabletop.board.position import AnyPosition, Ending
from tabletop.engine.dice import Dice
from tabletop.engine.facts import Fact
from tabletop.engine.referee import AnyReferee, Choice, Referee, Rule
from tabletop.geometry.plane import TOLERANCE, Point

T = TypeVar("T", bound=Hashable)


class Alarms(Protocol):
    """What events need of a rule system."""

    def alert(self, referee: Referee[Any], side: str) -> None: ...

    def has_raised_alarm(self, position: Any, side: str) -> bool: ...


def with_events(rule: Rule[Any], alarms: Alarms) -> Rule[Any]:
    """A step or a command, followed by the arrivals and events that it sets off."""

    def watched(referee: AnyReferee) -> None:
        watcher = _Watcher(referee, alarms)
        rule(watcher)
        watcher.catch_up()

    return watched


class _Watcher(Referee[Any]):
    """A referee that notes which events each fact sets off.

    They wait for the end of the step, so that no door shuts on a move that is half made.
    """

    state: Any = None
    """A plain attribute, since rules read it so often."""

    def __init__(self, referee: Referee[Any], alarms: Alarms) -> None:
        self._referee, self._alarms, self.state = referee, alarms, referee.state
        self._due: dict[int, str | None] = {}
        """The events to fire, in order, each with the figure that set it off."""
        self._winner: str | None = None

    def learn(self, reading: Callable[..., T], *dice: Dice) -> T:
        return self._referee.learn(reading, *dice)

    def choose(self, choice: Choice) -> str:
        return self._referee.choose(choice)

    def record(self, fact: Fact[Any]) -> None:
        before = self.state
        self._referee.record(fact)
        after = self.state = self._referee.state
        if after.events:
            self._note_due(before, fact, after)
        if after.phase != before.phase:
            # Before the turn order is drawn up, so that those who arrive are in it.
            bring_on_those_due(self)
            self._fire()

    def _note_due(self, before: AnyPosition, fact: Fact[Any], after: AnyPosition) -> None:
        met = [
            (along, number)
            for number, event in enumerate(after.events)
            if number not in after.fired and number not in self._due
            if (along := self._met(event.when, before, fact, after)) is not None
        ]
        for _, number in sorted(met):
            is_zone = after.events[number].when.enters
            self._due[number] = getattr(fact, "who", None) if is_zone else None

    def catch_up(self) -> None:
        self._fire()
        if self._winner and not self.state.ending:
            self.record(Ended(Ending(self._winner, "The mission is decided.")))

    def _fire(self) -> None:
        """Each event fires once, so a ring of them ends."""
        while self._due and not self.state.ending:
            number = next(iter(self._due))
            self.record(Triggered(number, self._due[number]))
            del self._due[number]
            for then in self.state.events[number].then:
                self._do(then)

    def _met(
        self, when: When, before: AnyPosition, fact: Fact[Any], after: AnyPosition
    ) -> float | None:
        """How far along its path a fact meets a condition: 0 if it is no move, None if never."""
        if when.enters:
            return _entering(when, fact, before, after)
        if when.round:
            is_met = after.phase != before.phase and after.round >= when.round
        elif when.down:
            is_met = before[when.down].status == "up" != after[when.down].status
        elif when.opened:
            is_met = before.terrain is not after.terrain and any(
                new.kind == "door" and new.name == when.opened and new.open and not old.open
                for old, new in zip(before.terrain.walls, after.terrain.walls, strict=False)
            )
        else:
            is_met = self._alarms.has_raised_alarm(after, when.value)
        return 0.0 if is_met else None

    def _do(self, then: Then) -> None:
        if then.say:
            self.record(Said(then.say))
        elif then.arrive:
            bring_on(self, then.arrive)
        elif then.alert:
            self._alarms.alert(self, then.alert)
        elif then.side:
            seat = replace(self.state.seats[then.side], doctrine=then.doctrine)
            self.record(Seated(then.side, seat))
        elif then.light:
            self.record(LightChanged(then.light))
        elif then.win:
            if not self.state.is_neutral(then.win):
                self._winner = self._winner or then.win
        else:
            deed: Any = then.key
            work_door(self, then.value, deed)


def _entering(when: When, fact: Fact[Any], before: AnyPosition, after: AnyPosition) -> float | None:
    if not isinstance(fact, Moved | Arrived):
        return None
    figure = after[fact.who]
    if not figure.is_fighting or when.side not in (None, figure.side):
        return None
    zone = shapely.Polygon(when.enters)
    if isinstance(fact, Moved) and not isinstance(fact, Placed):
        return _first_entry(zone, fact.path.points)
    was_in = isinstance(fact, Placed) and zone.intersects(shapely.Point(before[fact.who].at))
    return 0.0 if zone.intersects(shapely.Point(figure.at)) and not was_in else None


def _first_entry(zone: shapely.Polygon, points: tuple[Point, ...]) -> float | None:
    """The yards along a path at which it first passes into a zone from outside."""
    walked = 0.0
    for start, end in pairwise(points):
        inside = shapely.get_parts(shapely.LineString([start, end]).intersection(zone))
        entries = shapely.distance(inside, shapely.Point(start))
        # An empty part is at no distance at all, which fails the comparison.
        if later := [float(along) for along in entries if along > TOLERANCE]:
            return walked + min(later)
        walked += math.dist(start, end)
    return None
