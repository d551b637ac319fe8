"""The state of a game at one moment. Each system adds its own fields to both classes."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Self, TypeVar

from tabletop.board.objectives import Objective
from tabletop.board.scenario import AnyScenario, Rulebook, Stance
from tabletop.board.seats import Seats
from tabletop.geometry.measures import Posture
from tabletop.geometry.plane import Point, bearing
from tabletop.geometry.shadows import Body
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Ground
from tabletop.memo import Memo, altered

Status = Literal["up", "down", "dead"]
Withdrawal = Literal["surrendered", "left", "held"]


@dataclass(frozen=True, kw_only=True)
class Figure:
    name: str
    side: str
    at: Point
    stance: Stance = "standing"
    facing: float | None = None
    status: Status = "up"
    withdrawn: Withdrawal | None = None
    portrait: str = field(default="", repr=False)

    @property
    def is_fighting(self) -> bool:
        return self.status == "up" and self.withdrawn is None

    @property
    def takes_room(self) -> bool:
        return self.status == "up" and self.withdrawn != "left"

    @property
    def condition(self) -> str:
        return self.withdrawn or self.status


@dataclass(frozen=True)
class Ending:
    winner: str | None
    reason: str

    @property
    def result(self) -> str:
        return f"Victory to {self.winner}" if self.winner else "The fight is drawn"


@dataclass(frozen=True)
class Sight:
    """Where a side looks from now, and everywhere that it has, with the walls as they were."""

    now: tuple[Point, ...] = ()
    ever: tuple[tuple[Terrain, Point], ...] = ()
    cells: frozenset[tuple[Terrain, int, int]] = frozenset()
    """One place is kept for each square yard, so that a long game's fog costs no more."""

    def from_(self, terrain: Terrain, spots: tuple[Point, ...]) -> "Sight":
        cells = {(terrain, int(x), int(y)): (terrain, (x, y)) for x, y in spots}
        if new := {cell: place for cell, place in cells.items() if cell not in self.cells}:
            return Sight(spots, (*self.ever, *new.values()), self.cells.union(new))
        return self if spots == self.now else Sight(spots, self.ever, self.cells)


Veil = Literal["hidden", "revealed"]
F = TypeVar("F", bound=Figure)
T = TypeVar("T")
MEMO_SIZE = 32


@dataclass(frozen=True, kw_only=True)
class Position(Generic[F]):
    terrain: Terrain = field(compare=False, repr=False)
    rules: Rulebook = field(repr=False)
    figures: Mapping[str, F]
    ground: tuple[Ground, ...] = ()
    objectives: tuple[Objective, ...] = ()
    holdings: Mapping[int, tuple[str | None, int]] = field(default_factory=dict)
    """By objective: the side that holds it, and for how many rounds."""
    colours: Mapping[str, str] = field(default_factory=dict)
    last_seen: Mapping[str, Figure] = field(default_factory=dict)
    """In a side's view: the enemies that are out of its sight, as it last saw them."""
    sight: Sight | None = None
    """In a side's view."""
    all_sides: tuple[str, ...] = ()
    """In a side's view, so that each side keeps its colour whoever is in sight."""
    veils: Mapping[str, Veil] = field(default_factory=dict)
    secret_doors: frozenset[int] = frozenset()
    adopted: Mapping[tuple[int, str], str] = field(default_factory=dict)
    """By phase and figure: orders from a plan, as JSON."""
    seats: Seats = field(default_factory=Seats)
    phase: int = 0
    """Counted on across rounds. It is 0 before play."""
    order: tuple[str, ...] = ()
    """The phase's turns, as they resolve."""
    ending: Ending | None = None

    @classmethod
    def opening(cls, scenario: AnyScenario, figures: Iterable[F]) -> Self:
        return cls(
            terrain=scenario.terrain(),
            rules=scenario.rules,
            figures={figure.name: figure for figure in figures},
            ground=scenario.map.ground,
            objectives=scenario.objectives,
            colours=scenario.colours,
            seats=Seats(scenario.seats),
            veils={sheet.name: "hidden" for sheet in scenario.figures if sheet.hidden},
        )

    def __getitem__(self, name: str) -> F:
        return self.figures[name]

    def remember(self, question: Callable[..., T], *arguments: Hashable) -> T:
        """`question(self, *arguments)`, worked out once for this position."""
        memo: Memo = vars(self).get("_memo") or vars(self).setdefault("_memo", Memo(MEMO_SIZE))
        return memo.recall((question, arguments), question, self, *arguments)

    def changed(self, name: str, **changes: Any) -> Self:
        return altered(self, figures={**self.figures, name: altered(self.figures[name], **changes)})

    @property
    def sides(self) -> tuple[str, ...]:
        return self.all_sides or tuple(
            dict.fromkeys(figure.side for figure in self.figures.values())
        )

    def fighting(self) -> list[F]:
        return [figure for figure in self.figures.values() if figure.is_fighting]

    def bases(self) -> dict[str, Point]:
        return {name: figure.at for name, figure in self.figures.items() if figure.takes_room}

    def enemies(self, figure: Figure) -> list[F]:
        return [other for other in self.fighting() if other.side != figure.side]

    def is_hidden(self, name: str) -> bool:
        """By the referee, from all other sides."""
        return self.veils.get(name) == "hidden"

    def facing(self, figure: Figure) -> float:
        if figure.facing is not None:
            return figure.facing
        return self.towards_nearest_enemy(figure)

    def towards_nearest_enemy(self, figure: Figure) -> float:
        spots = (enemy.at for enemy in self.enemies(figure))
        return bearing(figure.at, min(spots, key=lambda p: math.dist(p, figure.at), default=(0, 0)))

    def body(self, at: Point, posture: Posture) -> Body:
        stature = self.terrain.measures.stances[posture]
        return Body(at, stature.height, stature.eye)


AnyPosition = Position[Any]
