"""A firefight at one moment: its figures, and what they have declared."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from tabletop.board.position import Figure, Position
from tabletop.board.scenario import Order, Spot, Stance
from tabletop.engine.referee import Referee
from tabletop.geometry.cover import Bystander, Cover
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import Point
from tabletop.geometry.shadows import Body, Eye
from tabletop.systems.ballad.sheet import BalladSheet, Stats
from tabletop.systems.ballad.tables import PHASES, Effect, Gun, Tables

Action = Literal["hold", "shoot", "aim", "reload", "surrender", "leave"]
Progress = Literal["waiting", "moving", "paused", "done"]
FREE: tuple[Action, ...] = ("hold", "surrender", "leave")
"""These spend no Action."""


@dataclass(frozen=True, kw_only=True)
class BalladOrder(Order):
    action: Action = "hold"
    mode: Literal["cautious", "hasty"] = "cautious"
    stance: Literal["standing", "sprinting", "crouched", "prone"] | None = None
    """Taken before moving. None keeps the present one."""
    end_stance: Stance | None = None
    door: Spot | None = None
    """A point by a door to open or shut. A shut door on the path is opened without this."""


@dataclass(frozen=True)
class Obstruction:
    """What a shot at one hidden location meets."""

    face: int
    label: str
    armour: int | None


@dataclass(frozen=True)
class Shot:
    """The terms of a shot, which are fixed when it is declared."""

    shooter: str
    target: str
    origin: Point
    eye: Eye
    body: Body
    band: int
    cover: Cover
    walls: tuple[Obstruction, ...] = ()
    bystanders: tuple[Bystander, ...] = ()

    @property
    def distance(self) -> float:
        return math.dist(self.origin, self.body.at)


@dataclass(frozen=True)
class Chore:
    """A door to open or shut, so far along the path."""

    at: float
    wall: int
    opens: bool


@dataclass(frozen=True)
class Plan:
    """A declared order, and how far it has got."""

    order: BalladOrder
    stance: Stance
    path: Path
    cost: float = 0.0
    chores: tuple[Chore, ...] = ()
    shot: Shot | None = None
    """For aiming as well as for shooting."""
    progress: Progress = "waiting"
    gone: float = 0.0
    reach: float | None = None
    """How much of the path blockers left it, once its turn has come."""
    landing: Point | None = None
    """Where it means to land, while it is paused."""
    stopped: bool = False
    """A wound has ended the move."""

    @property
    def moves(self) -> bool:
        return self.path.length > 0

    @property
    def acts(self) -> bool:
        return self.order.action not in FREE

    @property
    def sprints(self) -> bool:
        return self.order.stance == "sprinting"

    @property
    def is_hasty(self) -> bool:
        """Hasty and upright, which is what the rules about Hasty figures ask for."""
        return self.order.mode == "hasty" and self.stance == "standing" and not self.stopped

    @property
    def last_stance(self) -> Stance:
        return self.order.end_stance or self.stance


@dataclass(frozen=True)
class Wound:
    location: str
    level: int
    pain: int
    bleed: int
    effect: Effect


@dataclass(frozen=True)
class Aim:
    target: str
    phases: int


@dataclass(frozen=True)
class Exposure:
    """Where a figure last put its eye to fire or aim."""

    phase: int
    eye: Point
    has_moved: bool = False


@dataclass(frozen=True, kw_only=True)
class Fighter(Figure):
    sheet: BalladSheet
    stats: Stats
    health: int
    ammo: int
    loading: int = 0
    """Actions put into a reload that is not finished."""
    acted: int = 0
    """Actions spent this round."""
    stun: int = 0
    wounds: tuple[Wound, ...] = ()
    aim: Aim | None = None
    exposure: Exposure | None = None
    tiebreak: tuple[int, ...] = ()
    declared: Plan | None = None
    last_plan: Plan | None = None

    @property
    def plan(self) -> Plan:
        """A figure that has not declared is taken to hold."""
        return self.declared or Plan(BalladOrder(figure=self.name), self.stance, Path((self.at,)))

    @property
    def gun(self) -> Gun:
        assert self.stats.gun is not None
        return self.stats.gun

    @property
    def pain(self) -> int:
        return max(0, sum(wound.pain for wound in self.wounds) - self.stats.grit)

    @property
    def bleeding(self) -> int:
        return sum(wound.bleed for wound in self.wounds)


@dataclass(frozen=True, kw_only=True)
class Firefight(Position[Fighter]):
    rules: Tables = field(repr=False)
    between_phases: bool = True

    @property
    def round(self) -> int:
        return (max(1, self.phase) - 1) // PHASES + 1

    @property
    def phase_of_round(self) -> int:
        return (max(1, self.phase) - 1) % PHASES + 1

    def in_order(self) -> list[Fighter]:
        return [self.figures[name] for name in self.order]

    def replanned(self, name: str, **changes: Any) -> Self:
        return self.changed(name, declared=replace(self[name].plan, **changes))

    def useless(self, fighter: Fighter, limb: Literal["arm", "leg"]) -> int:
        lost = {wound.location for wound in fighter.wounds if wound.effect == "useless"}
        return sum(self.rules.body[location] == limb for location in lost)


Umpire = Referee[Firefight]
