"""A firefight at one moment: its figures, and the position that holds them."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from typing import Any, Literal, Self

from tabletop.board.facing import facing
from tabletop.board.position import Figure, Position
from tabletop.board.scenario import AnyScenario, Stance
from tabletop.board.sight import Sight
from tabletop.engine.referee import Referee as EngineReferee
from tabletop.geometry.measures import Posture
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, bearing, reaches
from tabletop.geometry.sight.cover import eye_at
from tabletop.geometry.sight.light import Lighting, lighting
from tabletop.geometry.sight.silhouette import Body, Eye
from tabletop.memo import Reading, altered
from tabletop.plain import Pairs
from tabletop.secrecy import (
    Open,
    OurSide,
    Own,
    Who,
)
from tabletop.systems.ballad.rules.declarations import (
    BalladOrder,
    Declaration,
    Ruling,
)
from tabletop.systems.ballad.rules.hunches import Hunch
from tabletop.systems.ballad.rules.melee.state import Duel, Perk, Round
from tabletop.systems.ballad.rules.sheet import BalladSheet, Stats
from tabletop.systems.ballad.rules.tables import PHASES, Effect, Gun, Tables
from tabletop.systems.common.figures import common_fields

PHASES_HEARD = 6
"""The number of phases for which the sound of a shot is remembered."""
LOUD = ("shot", "blast")
"""The kinds of noise that make a hearer aware."""
FRONT = 180.0
"""The degrees that a figure has in front of it."""


def posture(stance: Stance, moves: bool) -> Posture:
    return "crouched-moving" if stance == "crouched" and moves else stance


@lru_cache(maxsize=1000)
def _holding(name: str, stance: Stance, at: Point) -> Declaration:
    return Declaration(BalladOrder(figure=name), stance, Path.still(at))


@dataclass(frozen=True)
class Wound:
    location: str
    level: int
    pain: int
    bleed: int
    effect: Effect


@dataclass(frozen=True)
class Aim:
    target: Who
    phases: int


@dataclass(frozen=True)
class Pin:
    """The dice that Suppressive Fire takes off a figure's pools, until the end of a phase."""

    dice: int
    until: int


@dataclass(frozen=True)
class Grenade:
    """Something thrown, lying where it landed until the phase ends."""

    by: Who
    item: str
    at: Point


@dataclass(frozen=True)
class Exposure:
    """Where a figure last put its eye to fire or aim."""

    phase: int
    eye: Point
    has_moved: bool = False
    """Whether it has since gone far enough from there to be out of harm's way."""
    was_heard: bool = False
    stood: Point | None = None
    """Where its base then was."""


@dataclass(frozen=True)
class Beat:
    """Where an unaware figure is going: to a noise, or else back to its post, or on its patrol."""

    leg: int = 0
    """The number of the patrol's next point."""
    noise: Point | None = None
    post: Point | None = None
    post_facing: float = 0.0
    stops: tuple[float, ...] = ()
    """How far from the start of its latest walk each of its goals was."""


@dataclass(frozen=True)
class Noise:
    """Something that a side has heard, and roughly where."""

    side: OurSide
    kind: str
    at: Point
    phase: int


@dataclass(frozen=True, kw_only=True)
class Fighter(Figure):
    sheet: Open[BalladSheet]
    stats: Open[Stats]
    health: Open[int]
    ammo: Open[int]
    sidearm_ammo: Open[int] = 0
    loading: Open[int] = 0
    """Actions put into a reload that is not finished."""
    acted: Open[int] = 0
    """Actions spent this round."""
    stun: Open[int] = 0
    wounds: Open[tuple[Wound, ...]] = ()
    aim: Open[Aim | None] = None
    exposure: Open[Exposure | None] = None
    pin: Open[Pin | None] = None
    bought: Open[int] = 0
    """The points of initiative that it has bought for this phase."""
    debt: Open[int] = 0
    """The dice that bought initiative will take from its next pool."""
    hostage: Open[Who | None] = None
    had_surrendered: Open[bool] = False
    """Whether it had surrendered before it was taken hostage."""
    engaged: Open[tuple[Who, ...]] = ()
    duel: Open[Duel] = field(default_factory=Duel)
    unaware: Open[bool] = False
    aware_from: Open[int | None] = None
    """Once it has noticed something: its first phase aware, at whose end it raises the alarm."""
    surprised_in: Open[int | None] = None
    """The phase in whose first exchange it cannot defend, having been engaged while unaware."""
    beat: Beat = Beat()
    tiebreak: tuple[int, ...] = ()
    declared: Open[Declaration | None] = None
    last_plan: Own[Declaration | None] = None

    @classmethod
    def enlisted(cls, sheet: BalladSheet, stats: Stats) -> Self:
        full = stats.gun.rounds if stats.gun else 0
        common = common_fields(sheet)
        if sheet.unaware and sheet.patrol and sheet.facing is None:
            common["facing"] = bearing(sheet.at, sheet.patrol[0])
        spare = stats.sidearm.rounds if stats.sidearm else 0
        return cls(
            **common,
            unaware=sheet.unaware,
            sheet=sheet,
            stats=stats,
            health=stats.health,
            ammo=full if sheet.ammo is None else sheet.ammo,
            sidearm_ammo=spare if sheet.sidearm_ammo is None else sheet.sidearm_ammo,
        )

    @property
    def plan(self) -> Declaration:
        """Its declaration for this phase, or a hold if it has made none."""
        return self.declared or _holding(self.name, self.stance, self.at)

    @property
    def is_aware(self) -> bool:
        return not self.unaware

    @property
    def fixed_facing(self) -> float | None:
        """The facing that is set, if any. An order fixes it for the phase."""
        return self.declared.facing if self.declared else self.facing

    @property
    def last_facing(self) -> float | None:
        return self.last_plan.facing if self.last_plan else None

    def pin_in(self, phase: int) -> Pin | None:
        """Its pin, if that lasts into this phase."""
        return self.pin if self.pin and self.pin.until >= phase else None

    def at_rest(self) -> Self:
        return altered(self, declared=None, acted=0, aim=None, hostage=None, engaged=())

    @property
    def gun(self) -> Gun:
        assert self.stats.gun is not None
        return self.stats.gun

    @property
    def perks(self) -> tuple[Perk, ...]:
        """Its perks, or in an enemy's position those that it has shown."""
        return self.sheet.perks or self.duel.shown_perks

    @property
    def initiative(self) -> int:
        return self.stats.adr + self.bought

    @property
    def pain(self) -> int:
        return max(0, sum([wound.pain for wound in self.wounds]) - self.stats.grit)

    @property
    def bleeding(self) -> int:
        return sum(wound.bleed for wound in self.wounds)


def _may_be_linked(fighter: Fighter) -> bool:
    return bool(fighter.engaged or fighter.hostage or fighter.withdrawn)


_linked = Reading(_may_be_linked)
_exposures = Reading[Fighter, Exposure | None](attrgetter("exposure"))


@dataclass(frozen=True, kw_only=True)
class Firefight(Position[Fighter]):
    rules: Open[Tables] = field(repr=False)
    between_phases: Open[bool] = True
    melee: Open[Round | None] = None
    """The round of the bout that is being fought at this moment, if any."""
    rulings: Open[Pairs[tuple[Who, Who], Ruling]] = field(default_factory=dict)
    grenades: Open[tuple[Grenade, ...]] = ()
    alarms: tuple[str, ...] = ()
    """The sides that have raised the alarm."""
    hunches: Open[Mapping[OurSide, Hunch]] = field(default_factory=dict)
    is_quiet: Open[bool] = False
    """Whether there are unaware guards, and nobody has been noticed."""
    noises: Open[tuple[Noise, ...]] = ()

    @classmethod
    def opening(cls, scenario: AnyScenario, figures: Iterable[Fighter]) -> Self:
        position = super().opening(scenario, figures)
        return altered(position, is_quiet=any(f.unaware for f in position.figures.values()))

    @property
    def round(self) -> int:
        return (max(1, self.phase) - 1) // PHASES + 1

    @property
    def phase_of_round(self) -> int:
        return (max(1, self.phase) - 1) % PHASES + 1

    def in_order(self) -> list[Fighter]:
        return [*map(self.figures.__getitem__, self.turn_order)]

    def replanned(self, name: str, **changes: Any) -> Self:
        return self.changed(name, declared=altered(self[name].plan, **changes))

    def foes(self, fighter: Fighter) -> list[str]:
        """The names of the fighting figures with whom this one is engaged."""
        if not fighter.engaged:
            return []
        others = (self.figures.get(name) for name in fighter.engaged if fighter.is_fighting)
        return [other.name for other in others if other and other.is_fighting]

    def bout(self, fighter: Fighter) -> list[str]:
        """Everyone linked to it by engagement, itself first. Empty if it is not engaged."""
        names = [fighter.name] if self.foes(fighter) else []
        for name in names:
            names += [foe for foe in self.foes(self[name]) if foe not in names]
        return names

    def is_in_front(self, figure: Fighter, spot: Point) -> bool:
        """Whether a spot is in the half of the map that a figure faces."""
        off_centre = (bearing(figure.at, spot) - facing(self, figure) + 180) % 360 - 180
        return reaches(FRONT / 2, abs(off_centre))

    def sight(
        self, viewer: Fighter | Body, target: Fighter | Body, whose: Fighter | None = None
    ) -> Sight:
        """What one figure sees of another. The unaware see only their front half."""
        sight = super().sight(viewer, target, whose)
        if isinstance(viewer, Fighter) and viewer.unaware:
            sight.is_looking = self.is_in_front(viewer, target.at)
        return sight

    def appearance(self, figure: Fighter) -> tuple[Hashable, Hashable]:
        itself, shown = super().appearance(figure)
        return (itself, facing(self, figure)) if figure.unaware else itself, shown

    def body_of(self, figure: Fighter) -> Body:
        """The figure as others see it.

        Until its turn, a figure is as tall as any stance that it has or has declared.
        """
        plan = figure.declared
        if plan is None:
            return self.body(figure.at, figure.stance)
        moves, statures = plan.moves, self.terrain.measures.stances
        tallest = posture(figure.stance, moves)
        changes = plan.stance != figure.stance or plan.order.end_stance
        if changes and plan.progress == "waiting" and not plan.stopped:
            for taken in (posture(plan.stance, moves), posture(plan.last_stance, moves)):
                if statures[taken].height > statures[tallest].height:
                    tallest = taken
        return self.body(figure.at, tallest)

    def exposed_eyes(self, figure: Fighter) -> tuple[Eye, ...]:
        """The places where the figure has put its eye to fire or aim.

        They may be lower than it is seen to stand.
        """
        plan, exposure = figure.declared, figure.exposure
        shot = plan.shot if plan and plan.gone == 0 else None
        if not (shot or (exposure and exposure.phase >= self.phase - 1)):
            return ()
        eyes = [shot.eye] if shot and shot.origin == figure.at else []
        if exposure and exposure.phase >= self.phase - 1 and not exposure.has_moved:
            at_rest = self.terrain.measures.stances[figure.stance].eye
            for height in dict.fromkeys((at_rest, self.body_of(figure).eye)):
                eyes.append((*exposure.eye, eye_at(self.terrain, figure.at, height)[2]))
        elif exposure and exposure.phase == self.phase:
            eyes.append(eye_at(self.terrain, figure.at, self.body_of(figure).eye))
        return tuple(dict.fromkeys(eyes))

    def lighting_ahead(self, mover: Fighter) -> Lighting:
        """The light that a figure will move in, allowing for a shot that it will fire first."""
        if mover.declared and mover.plan.progress == "waiting" and mover.plan.order.flashes:
            return lighting(self.terrain, "lit")
        return self.lighting_of(mover)

    def seen_with(self, name: str) -> list[str]:
        """The figures that are known to whoever knows this one.

        A bout, or a holder and a hostage, is seen whole or not at all.
        """
        fighter, now = self.figures[name], self.melee
        if not (now or _may_be_linked(fighter)):
            return []
        others = [*self.bout(fighter), *(now.fighters if now and name in now.fighters else ())]
        if fighter.withdrawn == "held":
            others += [holder.name for holder in self.figures.values() if holder.hostage == name]
        return [*others, *filter(None, [fighter.hostage])]

    def seen_with_any(self, names: Collection[str]) -> list[str]:
        if not self.melee:
            names = [f.name for f in _linked.among(self.figures.values()) if f.name in names]
        return super().seen_with_any(names)

    def heard_by(self, side: str) -> tuple[Point, ...]:
        team = self.allegiances.team(side)
        heard = [
            (shot.eye, shot.phase)
            for each in _exposures.among(self.figures.values())
            if (shot := each.exposure) and shot.was_heard and each.side not in team
            if each.is_fighting
        ]
        heard += [(n.at, n.phase) for n in self.noises if (n.side, n.kind) == (side, "blast")]
        return tuple(at for at, phase in heard if self.phase - phase <= PHASES_HEARD)

    def useless(self, fighter: Fighter, limb: Literal["arm", "leg"]) -> int:
        if not fighter.wounds:
            return 0
        lost = {wound.location for wound in fighter.wounds if wound.effect == "useless"}
        return sum(self.rules.body[location] == limb for location in lost)


Referee = EngineReferee[Firefight]
"""The engine's referee, for a firefight."""
