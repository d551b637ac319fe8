"""An order, the declaration that it becomes, and the terms of its shot."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from annotated_types import Ge, Le

from tabletop.board.scenario import Name, Order, Stance
from tabletop.engine.dice import Modifier
from tabletop.geometry.lamps import Light
from tabletop.geometry.measures import Grade
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, Spot
from tabletop.geometry.sight.cover import Bystander, Cover
from tabletop.geometry.sight.silhouette import Body, Eye
from tabletop.secrecy import (
    Open,
    Own,
    WallNumber,
    Who,
)
from tabletop.systems.ballad.rules.melee.state import Manoeuvres, Orientation

Action = Literal[
    "hold",
    "shoot",
    "aim",
    "reload",
    "covering fire",
    "suppressive fire",
    "shoot lamp",
    "engage",
    "charge",
    "take hostage",
    "release",
    "free",
    "first aid",
    "draw",
    "pick up",
    "drag",
    "throw",
    "force",
    "search",
    "improvise",
    "surrender",
    "leave",
    "fight",
]
Call = Literal[
    "high",
    "low",
    "side",
    "high side",
    "low side",
    "left leg",
    "right leg",
    "groin",
    "left arm",
    "right arm",
    "belly",
    "chest",
    "vitals",
    "neck",
    "head",
]
Reaction = Literal[
    "covering fire", "halting", "opportunity", "take cover", "taking a bullet", "yielding"
]
Progress = Literal["waiting", "moving", "closing", "paused", "done"]
ShotKind = Literal["declared", "covering", "suppressive", "sudden"]
CLOSING: tuple[Action, ...] = ("engage", "charge")


@dataclass(frozen=True, kw_only=True)
class BalladOrder(Order):
    action: Action = "hold"
    mode: Literal["cautious", "hasty"] = "cautious"
    stance: Literal["standing", "sprinting", "crouched", "prone"] | None = None
    """The stance that is taken before moving. None keeps the present one."""
    end_stance: Stance | None = None
    door: Spot | None = None
    """A point by a door to open or shut. A shut door on the path is opened without this."""
    call: Call | None = None
    at: Spot | None = None
    """The centre of Suppressive Fire, the lamp to shoot out, or where to throw."""
    item: Name | None = None
    """What to throw or pick up. None is the first that there is."""
    swap: tuple[Who, ...] = ()
    initiative: Annotated[int, Ge(0), Le(10)] = 0
    react: Own[tuple[Reaction, ...]] = ()
    """The reactions to accept when nobody is there to be asked."""
    orientation: Own[Orientation | None] = None
    manoeuvres: Own[Manoeuvres | None] = None

    @property
    def flashes(self) -> bool:
        return self.action in ("shoot", "suppressive fire", "shoot lamp")


@dataclass(frozen=True)
class Obstruction:
    """What a shot at one hidden location meets."""

    face: int
    label: str
    armour: int | None
    depth: float | None = None
    """Yards from the shooter's eye. None is just in front of the target."""


@dataclass(frozen=True)
class Shield:
    """Someone who has stepped in to take the bullet."""

    name: Who
    locations: tuple[int, ...]
    for_certain: bool


@dataclass(frozen=True)
class Ruling:
    """The referee's word on one figure's shots at another, for this phase."""

    cover: Grade | None = None
    bystanders: dict[Who, Grade] = field(default_factory=dict)
    pool: int = 0
    rs: int = 0
    reason: str = ""


@dataclass(frozen=True)
class Shot:
    """The terms of a shot, which are fixed when it is declared."""

    shooter: Who
    target: Who
    origin: Point
    eye: Eye
    body: Body
    band: int
    cover: Cover
    walls: tuple[Obstruction, ...] = ()
    bystanders: tuple[Bystander, ...] = ()
    shares: tuple[float, ...] = (0.0,) * 10
    """How much of each location the walls hide."""
    measured: Grade = "none"
    """The grade of cover that the walls alone give. A move pauses where that would change."""
    melee: tuple[Who, ...] = ()
    """The others in the target's bout."""
    hostage: Who | None = None
    shields: tuple[Shield, ...] = ()
    call: Call | None = None
    kind: ShotKind = "declared"
    penalty: Modifier | None = None
    ruling: Ruling | None = field(default=None, hash=False)
    distance: float = field(kw_only=True)
    light: Light = "lit"
    """At the target."""
    is_too_dark: bool = False
    """Whether the target is too far off to be seen in that light."""

    @property
    def is_blind(self) -> bool:
        """Whether the shooter cannot see the target, for its cover or for the dark."""
        return self.cover.grade == "full" or self.is_too_dark


@dataclass(frozen=True)
class Chore:
    """A door to open or shut, so far along the path."""

    at: float
    wall: WallNumber
    opens: bool


@dataclass(frozen=True)
class Swap:
    at: float
    ally: Who


@dataclass(frozen=True)
class Declaration:
    """A declared order, and how far it has got."""

    order: Open[BalladOrder]
    stance: Open[Stance]
    path: Open[Path]
    cost: Open[float] = 0.0
    chores: Open[tuple[Chore | Swap, ...]] = ()
    shot: Open[Shot | None] = None
    """The terms of its shot or its aim, if it has either."""
    progress: Open[Progress] = "waiting"
    gone: Open[float] = 0.0
    reach: Open[float | None] = None
    """How much of the path blockers left it, once its turn has come."""
    landing: Open[Point | None] = None
    """Where it means to land, while it is paused."""
    stopped: Open[bool] = False
    """Whether a wound or an engager has ended the move."""
    facing: Open[float] = 0.0
    acts: Open[bool] = False
    """Whether the order is one that spends an Action."""
    unseen: tuple[str, ...] = ()
    """The enemies that a mover could not see when it declared."""
    met: tuple[tuple[str, str], ...] = ()
    """The interruptions of its move that have been dealt with, by kind and figure."""
    spent: Open[bool] = False
    """Whether the figure has taken this phase's Action."""
    defended: Open[bool] = False
    wished_target: Own[Who | None] = None
    """Whom an engaged figure's written order would have it target."""
    first_stance: Open[Stance | None] = None
    """The stance that the figure had when it declared."""
    looked_at: float | None = None
    """How far along its path it last came upon unforeseen enemies."""
    is_routine: Open[bool] = False
    """Whether it is what an unaware figure does by itself."""
    onward: Own[BalladOrder | None] = None
    """The order for the rest of a path that is too long for one phase."""

    @property
    def doors(self) -> list[Chore]:
        return [chore for chore in self.chores if isinstance(chore, Chore)]

    @property
    def closes(self) -> bool:
        return self.order.action in CLOSING

    @property
    def moves(self) -> bool:
        return self.path.length > 0

    @property
    def sprints(self) -> bool:
        return self.order.stance == "sprinting"

    @property
    def is_hasty(self) -> bool:
        """Whether it is Hasty and upright, which is what the rules about Hasty figures ask for."""
        return self.order.mode == "hasty" and self.stance == "standing" and not self.stopped

    @property
    def is_steady(self) -> bool:
        """Whether it is still or Cautious."""
        return self.order.mode == "cautious" or not self.cost

    @property
    def last_stance(self) -> Stance:
        return self.order.end_stance or self.stance
