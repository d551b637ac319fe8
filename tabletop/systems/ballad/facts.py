"""What can happen in a firefight."""

from dataclasses import dataclass, replace
from typing import Literal

from tabletop.board.facts import Moved
from tabletop.board.scenario import Stance
from tabletop.engine.dice import Modifier, total
from tabletop.engine.facts import Fact
from tabletop.geometry.plane import Point
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
from tabletop.systems.ballad.sheet import Stats
from tabletop.systems.ballad.state import Aim, Exposure, Firefight, Plan, Shot, Wound
from tabletop.systems.ballad.tables import Tables

Event = Fact[Firefight]


class Remark(Event):
    """Worth telling, though it changes nothing."""

    def apply(self, state: Firefight) -> Firefight:
        return state


def _spent(state: Firefight, who: str) -> Firefight:
    return state.changed(who, acted=state[who].acted + 1, aim=None)


# The phase


@dataclass(frozen=True)
class PhaseBegan(Event, stored_as="ballad.phase-began"):
    phase: int
    new_round: bool

    def apply(self, state: Firefight) -> Firefight:
        figures = {
            name: replace(
                figure,
                acted=0 if self.new_round else figure.acted,
                tiebreak=(),
                declared=None,
                last_plan=figure.declared,
            )
            for name, figure in state.figures.items()
        }
        return replace(state, phase=self.phase, figures=figures, order=(), between_phases=False)


@dataclass(frozen=True)
class Ranked(Event, stored_as="ballad.ranked"):
    order: tuple[str, ...]
    tiebreaks: dict[str, tuple[int, ...]]

    def apply(self, state: Firefight) -> Firefight:
        rolled = {name: replace(state[name], tiebreak=t) for name, t in self.tiebreaks.items()}
        return replace(state, order=self.order, figures={**state.figures, **rolled})


@dataclass(frozen=True)
class Declared(Event, stored_as="ballad.declared"):
    plan: Plan

    def apply(self, state: Firefight) -> Firefight:
        order = self.plan.order
        return state.changed(order.figure, declared=self.plan, facing=order.facing)


@dataclass(frozen=True)
class TurnBegan(Event, stored_as="ballad.turn-began"):
    who: str

    def apply(self, state: Firefight) -> Firefight:
        return state.replanned(self.who, progress="moving")


@dataclass(frozen=True)
class PhaseEnded(Event, stored_as="ballad.phase-ended"):
    def apply(self, state: Firefight) -> Firefight:
        return replace(state, between_phases=True)


# Moving


@dataclass(frozen=True)
class Advanced(Moved, stored_as="ballad.advanced"):
    gone: float
    """How far along its declared path it now is."""

    def apply(self, state: Firefight) -> Firefight:  # type: ignore[override]
        mover = state[self.who]
        return state.changed(
            self.who,
            at=self.path.end,
            aim=None,
            exposure=mover.exposure and replace(mover.exposure, has_moved=True),
            declared=replace(mover.plan, gone=self.gone),
        )


@dataclass(frozen=True)
class ChangedStance(Event, stored_as="ballad.changed-stance"):
    who: str
    stance: Stance

    def apply(self, state: Firefight) -> Firefight:
        return state.changed(self.who, stance=self.stance)


@dataclass(frozen=True)
class DoorTried(Event, stored_as="ballad.door-tried"):
    who: str
    number: int
    door: Wall
    """As it is afterwards."""
    jammed_by: str | None = None

    def apply(self, state: Firefight) -> Firefight:
        if self.door != state.terrain.walls[self.number]:
            state = replace(state, terrain=state.terrain.changed(self.number, self.door))
        return state.replanned(self.who, chores=state[self.who].plan.chores[1:])


@dataclass(frozen=True)
class Paused(Event, stored_as="ballad.paused"):
    who: str
    attacker: str
    reason: str
    reach: float
    landing: Point

    def apply(self, state: Firefight) -> Firefight:
        return state.replanned(self.who, progress="paused", reach=self.reach, landing=self.landing)


@dataclass(frozen=True)
class Landed(Event, stored_as="ballad.landed"):
    who: str
    reach: float
    obstacle: str | None = None
    """Who or what kept it from the end of its path."""

    def apply(self, state: Firefight) -> Firefight:
        return state.replanned(self.who, progress="done", reach=self.reach, landing=None)


# Actions


@dataclass(frozen=True)
class HeldAction(Remark, stored_as="ballad.held-action"):
    who: str
    reason: str


@dataclass(frozen=True)
class Aimed(Event, stored_as="ballad.aimed"):
    shot: Shot
    phases: int
    bonus: int

    def apply(self, state: Firefight) -> Firefight:
        shot = self.shot
        return _spent(state, shot.shooter).changed(
            shot.shooter,
            aim=Aim(shot.target, self.phases),
            exposure=Exposure(state.phase, shot.eye[:2]),
        )


@dataclass(frozen=True)
class LostAim(Event, stored_as="ballad.lost-aim"):
    who: str

    def apply(self, state: Firefight) -> Firefight:
        return state.changed(self.who, aim=None)


@dataclass(frozen=True)
class Reloaded(Event, stored_as="ballad.reloaded"):
    who: str
    ammo: int
    loading: int

    def apply(self, state: Firefight) -> Firefight:
        return _spent(state, self.who).changed(self.who, ammo=self.ammo, loading=self.loading)


@dataclass(frozen=True)
class Zigzagged(Remark, stored_as="ballad.zigzagged"):
    """The contest for the Moving Target bonus."""

    who: str
    shooter: str
    lateral: int
    non_lateral: int
    bonus: int


@dataclass(frozen=True)
class Fired(Event, stored_as="ballad.fired"):
    shot: Shot
    pool: tuple[Modifier, ...]
    required: tuple[Modifier, ...]
    successes: int
    ammo: int

    @property
    def margin(self) -> int:
        return self.successes - total(self.required)

    @property
    def hits(self) -> bool:
        return self.margin >= 0 and total(self.pool) > 0

    def apply(self, state: Firefight) -> Firefight:
        shooter = state[self.shot.shooter]
        return state.changed(
            shooter.name,
            acted=shooter.acted + 1,
            aim=None,
            ammo=self.ammo,
            loading=0,
            stun=0,
            exposure=Exposure(state.phase, self.shot.eye[:2]),
        )


@dataclass(frozen=True)
class InTheLine(Remark, stored_as="ballad.in-the-line"):
    """The shot was bound for a location that a bystander hid."""

    who: str
    target: str
    location: str
    outcome: Literal["gone", "dodged", "hit"]


@dataclass(frozen=True)
class StruckWall(Remark, stored_as="ballad.struck-wall"):
    target: str
    location: str
    wall: str
    armour: int | None


# Wounds


@dataclass(frozen=True)
class Wounded(Event, stored_as="ballad.wounded"):
    who: str
    wound: Wound
    """Of level 0 if the blow did no harm."""
    stun: int
    working: tuple[Modifier, ...]
    falls: bool

    def apply(self, state: Firefight) -> Firefight:
        if not self.wound.level:
            return state
        victim, effect = state[self.who], self.wound.effect
        status = effect if effect in ("down", "dead") and victim.status != "dead" else victim.status
        state = state.changed(
            self.who,
            wounds=(*victim.wounds, self.wound),
            stun=victim.stun + self.stun,
            aim=None,
            status=status,
            stance="prone" if self.falls else victim.stance,
        )
        return state.replanned(self.who, stopped=True) if self.falls and victim.declared else state


@dataclass(frozen=True)
class Bled(Event, stored_as="ballad.bled"):
    who: str
    required: int
    health: int

    def apply(self, state: Firefight) -> Firefight:
        if self.health > 0:
            return state.changed(self.who, health=self.health)
        return state.changed(self.who, health=0, status="down", stance="prone", aim=None)


# The referee


@dataclass(frozen=True)
class RulesChanged(Event, stored_as="ballad.rules-changed"):
    rules: Tables
    stats: dict[str, Stats]
    changes: tuple[str, ...]

    def apply(self, state: Firefight) -> Firefight:
        figures = {}
        for name, figure in state.figures.items():
            old, new = figure.stats, self.stats[name]
            rounds = new.gun.rounds if new.gun else 0
            was_full = old.gun is None or figure.ammo == old.gun.rounds
            figures[name] = replace(
                figure,
                stats=new,
                ammo=rounds if was_full else min(rounds, figure.ammo),
                health=new.health if figure.health == old.health else figure.health,
            )
        terrain = Terrain(state.terrain.size, state.terrain.walls, self.rules.geometry)
        return replace(state, rules=self.rules, figures=figures, terrain=terrain)
