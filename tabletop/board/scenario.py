"""A scenario once it has been read: the map, the figures, their written orders and the rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Generic, Literal, TypeVar

from annotated_types import Ge, Le, MaxLen, MinLen

from tabletop.board.allegiances import Allegiances
from tabletop.board.events import Event, Round
from tabletop.board.looks import Look
from tabletop.board.objectives import Objective
from tabletop.board.seats import OwnDoctrine, Seat
from tabletop.geometry.hexes import Hexes
from tabletop.geometry.lamps import MAX_RADIUS, Lamp, Light
from tabletop.geometry.materials import Material, Scenery
from tabletop.geometry.measures import Measures
from tabletop.geometry.plane import Point, Spot
from tabletop.geometry.relief import FLAT, Platform, Relief, Stairs
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Ground, Wall
from tabletop.memo import Memo
from tabletop.secrecy import (
    Own,
    Secret,
    StandIn,
    Who,
)

MAX_FIGURES = 500
MAX_KIT = 100
MAX_NAME = 200
MAX_WAYPOINTS = 1_000

Stance = Literal["standing", "crouched", "prone"]
Name = Annotated[str, MinLen(1), MaxLen(MAX_NAME)]
FigureName = Annotated[Who, MinLen(1), MaxLen(MAX_NAME)]
GoCode = Annotated[str, MaxLen(40)]
Fallback = Literal["hold", "shoot", "take cover", "advance", "rush", "tactician"]
Arrival = Round | Literal["event"] | None


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """A figure as it is written down. Each system adds its own fields."""

    name: FigureName
    side: Name
    at: Own[Annotated[Spot, StandIn((0.0, 0.0))]]
    stance: Stance = "standing"
    facing: float | None = None
    hidden: Secret[bool] = False
    """Whether the figure is hidden from every other side, until the referee reveals it."""
    arrives: Own[Arrival] = None
    """The round at whose start it comes onto the map, or "event". None if it starts there."""
    lamp: Annotated[float, Ge(0), Le(MAX_RADIUS)] = 0.0
    """The radius of the lamp that it carries, or 0 for none."""
    kit: Own[Annotated[tuple[Name, ...], MaxLen(MAX_KIT)]] = ()
    """The items that it carries, such as "vault door key". Two of a kind are listed twice."""
    notes: Secret[str] = ""
    """The referee's private notes."""
    captive: bool = False
    """Whether it does nothing, and is neutral, until it is freed."""
    doctrine: OwnDoctrine | None = None
    """In place of its side's."""
    portrait: str = field(default="", repr=False)
    """A small PNG, JPEG or WebP, in base64."""
    look: Look = field(default=Look(), repr=False)


@dataclass(frozen=True, kw_only=True)
class Order:
    """What a figure is told to do in a phase. Each system adds its own fields."""

    figure: FigureName
    phase: Annotated[int, Ge(1), Le(10_000)] = 1
    path: Annotated[tuple[Spot, ...], MaxLen(MAX_WAYPOINTS)] = ()
    """Waypoints after the figure's own position."""
    target: Who | None = None
    facing: float | None = None
    """The direction to face, in degrees clockwise from +x.

    None keeps a facing that was set earlier, until the figure moves.
    """
    deed: Annotated[str, MaxLen(200)] = ""
    """What an improvised action does, in words."""
    lamp: Own[Literal["on", "off"] | None] = None
    """How it switches a lamp as the order is given: its own, or the one at `lamp_at`."""
    lamp_at: Own[Spot | None] = None
    signal: Own[GoCode] = ""
    """A go-code that the figure gives its side as this order comes due."""
    wait_for: Own[GoCode] = ""
    """A go-code before which it is not carried out. The figure's later orders slip with it."""
    wait_for_down: Own[Who | None] = None
    """A figure that must be known to be out of the fight first, in the same way."""
    fallback: Own[Fallback] = "hold"
    """What the figure does while this order waits, or if it cannot be carried out."""

    @property
    def flashes(self) -> bool:
        """Whether it fires a gun before its move, and so makes that move lit."""
        return False


@dataclass(frozen=True, kw_only=True)
class Rulebook:
    """Every number and option that a game is played by. Each system adds its own tables."""

    geometry: Measures

    @cached_property
    def memo(self) -> Memo:
        """A cache for odds that hold in any position under these rules."""
        return Memo(24_000)

    @property
    def fog(self) -> bool:
        """Whether each side is shown only what it can see."""
        return False

    @property
    def hexes(self) -> Hexes | None:
        """The grid that is drawn and that figures snap to. With none they stand anywhere."""
        return None

    def terrain(self, size: Point, walls: Sequence[Wall], relief: Relief = FLAT) -> Terrain:
        return Terrain(size, walls, self.geometry, self.hexes, relief)


@dataclass(frozen=True)
class Battlemap:
    size: Point
    walls: tuple[Wall, ...] = ()
    ground: tuple[Ground, ...] = ()
    square: float = 1.0
    """Yards to a square of the grid."""
    grid_origin: Point = (0.0, 0.0)
    """Where two of the grid's lines cross."""
    platforms: tuple[Platform, ...] = ()
    stairs: tuple[Stairs, ...] = ()
    light: Light = "lit"
    """Wherever no lamp shines."""
    lamps: tuple[Lamp, ...] = ()

    @cached_property
    def relief(self) -> Relief:
        return Relief(self.platforms, self.stairs)

    upright: bool = False
    """Whether the picture is turned as its EXIF tag says, or else shown as it is stored."""
    floor: Material = "dirt"
    scenery: tuple[Scenery, ...] = ()


H = TypeVar("H", bound=Sheet)
O = TypeVar("O", bound=Order)  # noqa: E741
R = TypeVar("R", bound=Rulebook)


@dataclass(frozen=True, kw_only=True)
class Scenario(Generic[H, O, R]):
    title: str
    system: str
    map: Battlemap
    rules: R
    figures: tuple[H, ...] = ()
    orders: tuple[O, ...] = ()
    objectives: tuple[Objective, ...] = ()
    events: tuple[Event, ...] = ()
    seats: dict[str, Seat] = field(default_factory=dict)
    allegiances: Allegiances = field(default_factory=Allegiances)
    colours: dict[str, str] = field(default_factory=dict)
    """The colour of each side that has chosen one, as #rrggbb."""
    map_file: str = ""
    """The full path of the map or picture, if it came from a file of its own."""
    description: str = ""
    warnings: tuple[str, ...] = ()
    """What was repaired or left out when the scenario was read."""
    picture: bytes = field(default=b"", repr=False)

    def terrain(self) -> Terrain:
        return self.rules.terrain(self.map.size, self.map.walls, self.map.relief)


AnyScenario = Scenario[Any, Any, Any]
