"""The state of a game at one moment. Each system adds its own fields to both classes."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Generic, Literal, Self, TypeVar

from tabletop.board.allegiances import Allegiances
from tabletop.board.events import Event
from tabletop.board.looks import Look
from tabletop.board.objectives import Goal, Objective
from tabletop.board.plans import Expectation
from tabletop.board.scenario import AnyScenario, Arrival, Rulebook, Stance
from tabletop.board.seats import Doctrine, OwnDoctrine, Seats
from tabletop.board.sight import Sight
from tabletop.engine.dice import Modifier
from tabletop.geometry.lamps import Glow, Lamp, Light
from tabletop.geometry.measures import Posture
from tabletop.geometry.plane import Point
from tabletop.geometry.sight.light import Lighting, lighting
from tabletop.geometry.sight.quick_reject import in_the_open, is_walled_off
from tabletop.geometry.sight.silhouette import Body, Eye
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Ground
from tabletop.memo import MISSING, Reading, altered, memo_of
from tabletop.plain import Pairs
from tabletop.secrecy import (
    Open,
    Own,
    Side,
    Who,
)
from tabletop.text import listed, signed

Status = Literal["up", "down", "dead"]
Withdrawal = Literal["surrendered", "left", "held", "captive", "waiting"]


@dataclass(frozen=True, kw_only=True)
class Figure:
    name: Open[Who]
    side: Open[str]
    at: Open[Point]
    stance: Open[Stance] = "standing"
    facing: Open[float | None] = None
    status: Open[Status] = "up"
    withdrawn: Open[Withdrawal | None] = None
    arrives: Own[Arrival] = None
    lamp: Open[float] = 0.0
    """The radius of the lamp that it carries, or 0 for none."""
    lamp_on: Open[bool] = True
    fired_in: Open[int | None] = None
    """The last phase in which it fired a gun."""
    kit: Own[tuple[str, ...]] = ()
    """The items that it carries now."""
    notes: str = ""
    """The referee's private notes."""
    doctrine: Open[OwnDoctrine | None] = None
    """In place of its side's."""
    freed_from: Open[str | None] = None
    """The side under which it was listed while it was a captive."""
    portrait: Open[str] = field(default="", repr=False)
    look: Open[Look] = field(default=Look(), repr=False)

    @property
    def is_fighting(self) -> bool:
        return self.status == "up" and self.withdrawn is None

    @property
    def is_captive(self) -> bool:
        return self.withdrawn == "captive"

    @property
    def is_aware(self) -> bool:
        """False for a guard that has noticed nothing yet, in a system that has such."""
        return True

    @property
    def takes_room(self) -> bool:
        return self.status == "up" and (self.withdrawn is None or self.is_on_the_map)

    @property
    def is_waiting(self) -> bool:
        """Whether it has yet to arrive. Its place is then where it will."""
        return self.withdrawn == "waiting"

    @property
    def is_on_the_map(self) -> bool:
        return self.withdrawn not in ("left", "waiting")

    @property
    def shines(self) -> bool:
        """Whether its lamp gives light. That of a fallen figure lies where it fell."""
        return self.lamp > 0 and self.lamp_on and self.is_on_the_map

    @property
    def condition(self) -> str:
        has_fallen_captive = self.is_captive and self.status != "up"
        return self.status if has_fallen_captive else self.withdrawn or self.status

    @property
    def own_side(self) -> str:
        """The side that it belongs to, even while it is made to fight for another."""
        return self.side

    @property
    def fixed_facing(self) -> float | None:
        """The way that it has been turned to face. With none, `board.facing` gives a default."""
        return self.facing

    @property
    def last_facing(self) -> float | None:
        """The way that it faced in the last phase, if its system keeps that."""
        return None

    def at_rest(self) -> Self:
        """The figure as it is remembered, without the order that it then had."""
        return self


@dataclass(frozen=True)
class Ending:
    winner: str | None
    reason: str
    allies: tuple[str, ...] = ()
    """The other sides that share the win."""

    @property
    def winners(self) -> tuple[str, ...]:
        return (self.winner, *self.allies) if self.winner else ()

    @property
    def result(self) -> str:
        return f"Victory to {listed(self.winners)}" if self.winner else "The fight is drawn"


@dataclass(frozen=True)
class Explored:
    """The outlines of the ground that a side sees now, and of all that it has ever seen."""

    now: tuple[tuple[Point, ...], ...] = ()
    ever: tuple[tuple[Point, ...], ...] = ()


@dataclass(frozen=True)
class Lasting:
    """A named modifier from the referee. A higher value is better for whoever has it."""

    name: str
    value: int
    last_round: int | None = None
    """None if it lasts until it is removed."""
    unit: str = "round"
    """What the system calls a round."""

    def __str__(self) -> str:
        return f"{self.name} {signed(self.value)}"

    @property
    def duration(self) -> str:
        last = self.last_round
        return "until it is removed" if last is None else f"to the end of {self.unit} {last}"


Veil = Literal["hidden", "revealed"]
F = TypeVar("F", bound=Figure)
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Position(Generic[F]):
    terrain: Terrain = field(compare=False, repr=False)
    rules: Open[Rulebook] = field(repr=False)
    figures: Open[Mapping[Who, F]]
    ground: Open[tuple[Ground, ...]] = ()
    light: Open[Light] = "lit"
    """Wherever no lamp shines."""
    lamps: tuple[Lamp, ...] = ()
    """The fixed ones. A side's position has those that it knows."""
    objectives: Open[tuple[Objective, ...]] = ()
    holdings: Open[Mapping[int, tuple[str | None, int]]] = field(default_factory=dict)
    """By objective: the side that holds it, and for how many rounds."""
    events: tuple[Event, ...] = field(default=(), repr=False)
    fired: frozenset[int] = frozenset()
    """The places in `events` of those that have fired."""
    allegiances: Open[Allegiances] = field(default_factory=Allegiances)
    colours: Open[Mapping[Side, str]] = field(default_factory=dict)
    veils: Mapping[str, Veil] = field(default_factory=dict)
    secret_doors: frozenset[int] = frozenset()
    found_doors: frozenset[tuple[str, int]] = frozenset()
    """Each secret door that has been found, as a side and the door's number."""
    known_locks: frozenset[tuple[str, int]] = frozenset()
    """Each door that a side believes to be locked, in the same form."""
    modifiers: Open[tuple[Lasting, ...]] = ()
    """The referee's modifiers on everyone."""
    side_modifiers: Open[Mapping[Side, tuple[Lasting, ...]]] = field(default_factory=dict)
    figure_modifiers: Open[Mapping[Who, tuple[Lasting, ...]]] = field(default_factory=dict)
    notes: tuple[tuple[Point, str], ...] = ()
    """The referee's private notes on places."""
    adopted: Pairs[tuple[int, str], str] = field(default_factory=dict)
    """By phase and figure: orders from a plan, as JSON. An empty one cancels the scenario's."""
    expected: tuple[Expectation, ...] = ()
    """How things were to stand for those orders."""
    waits: frozenset[tuple[int, str]] = frozenset()
    """Each phase and figure in which a written order has waited, and the later ones slipped."""
    signals: frozenset[tuple[str, str]] = frozenset()
    """Each signal that has been given, as a side and the go-code in its loose spelling."""
    seats: Open[Seats] = field(default_factory=Seats)
    phase: Open[int] = 0
    """Counted on across rounds. It is 0 before play."""
    turn_order: Open[tuple[Who, ...]] = ()
    """The phase's turns, as they resolve."""
    ending: Open[Ending | None] = None

    # Only a side's position has these. The referee's leaves them empty.
    last_seen: Mapping[str, F] = field(default_factory=dict)
    """The enemies that are out of the side's sight, as it last saw them."""
    explored: Explored | None = None
    """The ground that the side has explored. None without fog."""
    sides_met: tuple[str, ...] = ()
    """The sides that it knows of, in the order in which it met them."""
    heard: tuple[Point, ...] = ()
    """Roughly where the shots that it has lately heard came from."""
    glow: Glow | None = None
    """The light that it sees, from lamps or past walls that it does not know."""

    @classmethod
    def opening(cls, scenario: AnyScenario, figures: Iterable[F]) -> Self:
        return cls(
            terrain=scenario.terrain(),
            rules=scenario.rules,
            figures={figure.name: figure for figure in figures},
            ground=scenario.map.ground,
            light=scenario.map.light,
            lamps=scenario.map.lamps,
            objectives=scenario.objectives,
            events=scenario.events,
            allegiances=scenario.allegiances,
            colours=scenario.colours,
            seats=Seats(scenario.seats),
            secret_doors=frozenset(n for n, wall in enumerate(scenario.map.walls) if wall.secret),
            veils={sheet.name: "hidden" for sheet in scenario.figures if sheet.hidden},
        )

    def __getitem__(self, name: str) -> F:
        return self.figures[name]

    def remember(self, question: Callable[..., T], *arguments: Hashable) -> T:
        """`question(self, *arguments)`, worked out once for this position."""
        answer: T = (memo := memo_of(self)).get(key := (question, arguments), MISSING)
        return memo.keep(key, question(self, *arguments)) if answer is MISSING else answer

    def remember_of(self, figure: F, question: Callable[[Any, F], T]) -> T:
        """`question(self, figure)`, which the figure keeps, as it outlasts many positions.

        The answer may go by the figure, the terrain and the phase alone.
        """
        memo, key = memo_of(figure), (question, self.terrain, self.phase)
        return memo.get(key) or memo.keep(key, question(self, figure))

    def changed(self, name: str, **changes: Any) -> Self:
        return altered(self, figures={**self.figures, name: altered(self.figures[name], **changes)})

    @property
    def sides(self) -> tuple[str, ...]:
        return self.sides_met or sides_of(self.figures.values())

    @property
    def round(self) -> int:
        """A system with several phases to a round overrides this."""
        return max(1, self.phase)

    def fighting(self) -> list[F]:
        return [figure for figure in self.figures.values() if figure.is_fighting]

    def bases(self) -> dict[str, Point]:
        return {name: figure.at for name, figure in self.figures.items() if figure.takes_room}

    # Friend and foe. Rules ask these, of figures or of sides' names, and never compare sides.

    def is_neutral(self, who: Figure | str) -> bool:
        """Whether it is nobody's enemy. A captive is neutral, whatever its side."""
        if isinstance(who, str):
            return who in self.allegiances.neutral
        return who.is_captive or who.side in self.allegiances.neutral

    def are_allies(self, one: Figure | str, other: Figure | str) -> bool:
        """Whether the two are of one side, or of allied sides."""
        return _side_of(other) in self.allegiances.team(_side_of(one))

    def is_enemy(self, one: Figure | str, other: Figure | str) -> bool:
        """Whether the two are opposed, even if one of them has fallen."""
        return not (self.are_allies(one, other) or self.is_neutral(one) or self.is_neutral(other))

    def friends(self, who: Figure | str | None) -> list[F]:
        """Those of a side and its allies who are fighting. A figure is among its own friends."""
        team = self.allegiances.team(who.side if isinstance(who, Figure) else who)
        return _fighting_for(team).among(self.figures.values())

    def enemies(self, figure: Figure) -> list[F]:
        """Those opposed to a figure who are fighting."""
        if self.is_neutral(figure):
            return []
        return [*self.remember(Position._opposed_to, figure.side)]

    def _opposed_to(self, side: str) -> list[F]:
        spared = self.allegiances.team(side) + self.allegiances.neutral
        return _fighting_but_for(spared).among(self.figures.values())

    def possible_targets(self, figure: Figure) -> list[F]:
        """Those whom a figure's player may choose to attack: enemies, and neutrals too."""
        return [other for other in self.fighting() if not self.are_allies(figure, other)]

    def teams(self, figures: Iterable[Figure]) -> set[tuple[str, ...]]:
        """The sides of these figures, each with its allies."""
        return {self.allegiances.team(figure.side) for figure in figures}

    def goals_of(self, side: str | None) -> list[Objective]:
        """The objectives of a side and its allies, and those open to all. A neutral has none."""
        if not self.objectives or side in self.allegiances.neutral:
            return []
        team = self.allegiances.team(side)
        return [o for o in self.objectives if o.side in (None, *team)]

    def named_in(self, goal: Goal, side: str | None) -> list[str]:
        """The names of the figures that a side must rescue, defeat or protect."""
        return [each.figure for each in self.goals_of(side) if each.goal == goal and each.figure]

    def doctrine_of(self, figure: Figure) -> Doctrine | None:
        """The doctrine that gives a figure's orders. None if a player gives them."""
        own = figure.doctrine
        return None if own == "player" else own or self.seats[figure.side].doctrine

    def lasting_on(self, name: str) -> tuple[Lasting, ...]:
        """The referee's modifiers on a figure, its side and everyone."""
        on_its_side = self.side_modifiers.get(self[name].side, ())
        return *self.modifiers, *on_its_side, *self.figure_modifiers.get(name, ())

    def modifiers_on(self, name: str) -> tuple[Modifier, ...]:
        """The same, as terms for the sum that decides the figure's roll."""
        return tuple([Modifier(each.value, each.name) for each in self.lasting_on(name)])

    def is_hidden(self, name: str) -> bool:
        """By the referee, from all other sides."""
        return self.veils.get(name) == "hidden"

    # Measuring. Rules ask these, and never the geometry, for distance and for sight.

    def distance(self, one: Figure | Point, other: Figure | Point) -> float:
        """The yards between two figures or places, from base to base, height included."""
        return self.terrain.relief.distance(
            one.at if isinstance(one, Figure) else one,
            other.at if isinstance(other, Figure) else other,
        )

    def elevation(self, where: Figure | Point) -> float:
        """How high a figure stands, or would stand at a place."""
        return self.terrain.relief.elevation(where.at if isinstance(where, Figure) else where)

    @cached_property
    def lighting(self) -> Lighting:
        """The light on the ground."""
        if self.light == "lit":
            return lighting(self.terrain, "lit")
        carried = (Lamp(each.at, each.lamp) for each in self.figures.values() if each.shines)
        shining = *(lamp for lamp in self.lamps if lamp.on), *carried
        return lighting(self.terrain, self.light, shining, self.glow)

    def lighting_of(self, figure: F) -> Lighting:
        """The light that a figure would be in at each place. Its lamp or its flash goes with it."""
        has_flashed = figure.fired_in is not None and figure.fired_in >= self.phase - 1
        return lighting(self.terrain, "lit") if figure.shines or has_flashed else self.lighting

    def light_at(self, what: F | Point) -> Light:
        if self.light == "lit":
            return "lit"
        if isinstance(what, tuple):
            return self.lighting.at(what)
        return self.lighting_of(what).at(what.at)

    def sight(self, viewer: F | Body, target: F | Body, whose: F | None = None) -> Sight:
        """What one figure sees of another. Either may be given as a body that it might take.

        `whose` is the figure that a target's body belongs to, which may bring its own light.
        """
        eyes = viewer if isinstance(viewer, Body) else self._shown(viewer)[0]
        if isinstance(target, Body):
            light = (self.lighting_of(whose) if whose else self.lighting).at(target.at)
            return Sight(self.terrain, eyes, target, light=light)
        return Sight(self.terrain, eyes, *self._shown(target), self.light_at(target))

    def _shown(self, figure: F) -> tuple[Body, tuple[Eye, ...]]:
        return self.remember_of(figure, Position._body_and_eyes)

    def _body_and_eyes(self, figure: F) -> tuple[Body, tuple[Eye, ...]]:
        return self.body_of(figure), self.exposed_eyes(figure)

    def detects(self, viewer: F | Body, target: F) -> bool:
        """`sight(viewer, target).is_detected`, but quicker where most pairs are far apart."""
        is_hopeless = is_walled_off(self.terrain, viewer.at, target.at)
        return not is_hopeless and self.sight(viewer, target).is_detected

    def detected(self, viewer: F | Body, targets: Iterable[F]) -> Iterator[F]:
        """Those of the targets that the viewer detects, in the same order."""
        for target in in_the_open(self.terrain, viewer.at, targets):
            if self.sight(viewer, target).is_detected:
                yield target

    def body_of(self, figure: F) -> Body:
        """The figure as others see it. It may go by the figure, the terrain and the phase alone."""
        return self.body(figure.at, figure.stance)

    def exposed_eyes(self, figure: F) -> tuple[Eye, ...]:
        """Where the figure has put its eye to attack, and so can be attacked.

        Like the body, it may go by the figure, the terrain and the phase alone.
        """
        return ()

    def appearance(self, figure: F) -> tuple[Hashable, Hashable]:
        """All that sight reads of a figure, in two parts.

        While the first holds it sees as before, and while both do it is seen as before too.
        """
        body, eyes = self._shown(figure)
        return (body, figure.is_fighting, figure.side), (eyes, self.light_at(figure))

    def seen_with(self, name: str) -> Iterable[str]:
        """The figures that are known to whoever knows this one."""
        return ()

    def seen_with_any(self, names: Collection[str]) -> list[str]:
        """The figures that are known to whoever knows all of these."""
        return [other for name in names for other in self.seen_with(name)]

    def heard_by(self, side: str) -> tuple[Point, ...]:
        """Where the noises that a side has lately heard came from."""
        return ()

    def body(self, at: Point, posture: Posture) -> Body:
        return _body(at, *self.terrain.measures.shapes[posture])


AnyPosition = Position[Any]
_body = lru_cache(maxsize=4000)(Body)
"""Bodies are asked for again and again, and are slow to make and to compare."""


def sides_of(figures: Collection[Figure]) -> tuple[str, ...]:
    """The figures' sides in order. Freeing a captive neither moves a side nor takes one away."""
    at_first = [figure.freed_from or figure.own_side for figure in figures]
    return tuple(dict.fromkeys(at_first + [f.own_side for f in figures if f.freed_from]))


@lru_cache(maxsize=16)
def _fighting_for(team: tuple[str, ...]) -> Reading[Any, bool]:
    return Reading(lambda figure: figure.side in team and figure.is_fighting)


@lru_cache(maxsize=16)
def _fighting_but_for(spared: tuple[str, ...]) -> Reading[Any, bool]:
    return Reading(lambda figure: figure.side not in spared and figure.is_fighting)


def _side_of(who: Figure | str) -> str:
    return who if isinstance(who, str) else who.side
