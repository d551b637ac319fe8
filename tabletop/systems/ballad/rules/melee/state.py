"""A bout at one moment: each fighter's place in it, and how far its round has got."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Le

from tabletop.secrecy import (
    Open,
    Who,
)

Orientation = Literal["aggressive", "cautious", "defensive"]
Guard = Literal["neutral", "aggressive", "defensive"]
Kind = Literal[
    "swing", "thrust", "melee shoot", "parry", "block", "void", "partial evasion", "full evasion"
]
Perk = Literal["sentinel", "lesser sentinel", "free targeting"]
Stage = Literal["orient", "target", "thread", "ladder", "declare", "resolve"]
Count = Annotated[int, Ge(0), Le(100)]

STROKES: tuple[Kind, ...] = ("swing", "thrust")
ATTACKS: tuple[Kind, ...] = (*STROKES, "melee shoot")
EVASIONS: tuple[Kind, ...] = ("void", "partial evasion", "full evasion")


@dataclass(frozen=True)
class Move:
    kind: Kind
    against: Who
    dice: Count
    zone: str = "chest"
    """The hit location at which an attack is made."""


@dataclass(frozen=True)
class Manoeuvres:
    """All that one fighter declares for an exchange. A second attack makes a Double Attack."""

    moves: tuple[Move, ...] = ()
    change_target: Who | None = None
    steal: bool = False
    speed: Count = 0
    """CP added to a contest for the first blow."""
    surrender: bool = False
    step_out: bool = False
    """Whether it would leave the bout, if its Full Evasion is won against every targeter."""

    @property
    def attacks(self) -> list[Move]:
        return [move for move in self.moves if move.kind in ATTACKS]

    @property
    def defences(self) -> list[Move]:
        return [move for move in self.moves if move.kind not in ATTACKS]

    def guards_against(self, name: str) -> list[Move]:
        return [move for move in self.defences if move.against == name]


@dataclass(frozen=True)
class Duel:
    """A fighter's place in its bout."""

    fought: Open[int] = -1
    """The last phase in which it had a round."""
    is_new: Open[bool] = True
    pool: Open[int] = 0
    full_pool: Open[int] = 0
    target: Open[Who | None] = None
    initiative: Open[bool] = False
    paused: Open[bool] = True
    is_idle: Open[bool] = False
    """Whether it was Defensive in the last exchange, and nobody attacked it."""
    orientation: Open[Orientation | None] = None
    guard: Open[Guard] = "neutral"
    seizable: Open[tuple[Who, ...]] = ()
    taunted: Open[bool] = False
    inside: Open[tuple[Who, ...]] = ()
    """The foes whose longer weapons it has got past."""
    declared: Open[Manoeuvres | None] = None
    declared_with_initiative: Open[bool] = False
    shown_perks: Open[tuple[Perk, ...]] = ()
    """The perks that its enemies know of. With hidden Sentinels, none until it cuts in."""

    @property
    def manoeuvres(self) -> Manoeuvres:
        return self.declared or Manoeuvres()


@dataclass(frozen=True)
class Clash:
    """One blow, and the defence that met it."""

    attacker: Who
    blow: Move
    successes: int
    defence: Kind | None = None
    saves: int = 0
    is_paid_for: bool = False
    """Whether the defender has paid to take initiative with a Partial Evasion."""

    @property
    def margin(self) -> int:
        return self.successes - self.saves


@dataclass(frozen=True)
class Round:
    fighters: tuple[Who, ...]
    """The fighters from the highest Reflex down, with ties as the phase's roll-off left them."""
    exchange: int = 1
    stage: Stage = "orient"
    ladder: tuple[Who, ...] = ()
    """The order of declaring."""
    queue: tuple[Who, ...] = ()
    """The fighters still to resolve, the next first."""
    together: tuple[tuple[Who, Who], ...] = ()
    """The pairs whose blows land at once."""
    settled: tuple[tuple[str, Who], ...] = ()
    """The contests and Sentinels' chances that are over, by kind and fighter."""
    clashes: tuple[Clash, ...] = ()
    evasions: tuple[tuple[Who, Who, bool], ...] = ()
    """Unopposed Full Evasions: who, from whom, and whether it worked."""
