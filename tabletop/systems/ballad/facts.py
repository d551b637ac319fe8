"""What can happen in a firefight."""

from dataclasses import dataclass, replace
from typing import Literal

from tabletop.board.facts import Moved
from tabletop.board.position import Status, Withdrawal
from tabletop.board.scenario import Stance
from tabletop.engine.dice import Modifier, total
from tabletop.engine.facts import Fact
from tabletop.geometry.paths import Path
from tabletop.geometry.plane import Point
from tabletop.geometry.terrain import Terrain
from tabletop.geometry.walls import Wall
from tabletop.systems.ballad.sheet import BalladSheet, Stats
from tabletop.systems.ballad.state import (
    Aim,
    Chore,
    Exposure,
    Fighter,
    Firefight,
    Plan,
    Ruling,
    Shield,
    Shot,
    Wound,
)
from tabletop.systems.ballad.tables import Tables

Event = Fact[Firefight]


class Remark(Event):
    """Worth telling, though it changes nothing."""

    def apply(self, state: Firefight) -> Firefight:
        return state


def spend(state: Firefight, who: str) -> Firefight:
    """Any Action but aiming ends an aim. A burst of many shots is one Action."""
    figure = state[who]
    plan = replace(figure.plan, spent=True)
    return state.changed(who, acted=figure.acted + (not figure.plan.spent), aim=None, declared=plan)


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
                bought=0,
                declared=None,
                last_plan=figure.declared,
            )
            for name, figure in state.figures.items()
        }
        return replace(
            state, phase=self.phase, figures=figures, order=(), between_phases=False, rulings={}
        )


@dataclass(frozen=True)
class Ranked(Event, stored_as="ballad.ranked"):
    order: tuple[str, ...]
    tiebreaks: dict[str, tuple[int, ...]]

    def apply(self, state: Firefight) -> Firefight:
        rolled = {name: replace(state[name], tiebreak=t) for name, t in self.tiebreaks.items()}
        return replace(state, order=self.order, figures={**state.figures, **rolled})


@dataclass(frozen=True)
class Bought(Event, stored_as="ballad.bought"):
    who: str
    points: int
    debt: int

    def apply(self, state: Firefight) -> Firefight:
        return state.changed(self.who, bought=self.points, debt=self.debt)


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
class Displaced(Moved, stored_as="ballad.displaced"):
    """Moved by another figure or by the referee. What was left of its own move is dropped."""

    by: str | None
    why: Literal["swap", "hostage", "referee"]

    def apply(self, state: Firefight) -> Firefight:  # type: ignore[override]
        figure = state[self.who]
        plan = figure.declared
        return state.changed(
            self.who,
            at=self.path.end,
            aim=None,
            exposure=figure.exposure and replace(figure.exposure, has_moved=True),
            declared=plan
            and replace(
                plan, path=Path((self.path.end,)), gone=0, chores=(), reach=None, landing=None
            ),
        )


@dataclass(frozen=True)
class SwapTried(Event, stored_as="ballad.swap-tried"):
    who: str
    ally: str
    refusal: str | None

    def apply(self, state: Firefight) -> Firefight:
        return state.replanned(self.who, chores=state[self.who].plan.chores[1:])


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
    attack: str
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
        return spend(state, shot.shooter).changed(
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
        return spend(state, self.who).changed(self.who, ammo=self.ammo, loading=self.loading)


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
        exposure = Exposure(state.phase, self.shot.eye[:2], was_heard=True)
        return spend(state, self.shot.shooter).changed(
            self.shot.shooter, ammo=self.ammo, loading=0, stun=0, debt=0, exposure=exposure
        )


@dataclass(frozen=True)
class Defended(Event, stored_as="ballad.defended"):
    who: str
    shooter: str
    successes: int | None
    """None if it was too slow for Active Defense."""

    def apply(self, state: Firefight) -> Firefight:
        return state if self.successes is None else state.replanned(self.who, defended=True)


@dataclass(frozen=True)
class Strayed(Remark, stored_as="ballad.strayed"):
    shooter: str
    victim: str | None


@dataclass(frozen=True)
class Suppressing(Event, stored_as="ballad.suppressing"):
    who: str
    ammo: int

    def apply(self, state: Firefight) -> Firefight:
        return spend(state, self.who).changed(self.who, ammo=self.ammo, loading=0)


@dataclass(frozen=True)
class Bandaged(Event, stored_as="ballad.bandaged"):
    who: str
    patient: str
    wound: int

    def apply(self, state: Firefight) -> Firefight:
        wounds = list(state[self.patient].wounds)
        wounds[self.wound] = replace(wounds[self.wound], bleed=0)
        return spend(state, self.who).changed(self.patient, wounds=tuple(wounds))


@dataclass(frozen=True)
class InTheLine(Remark, stored_as="ballad.in-the-line"):
    """The shot was bound for a location that a bystander hid."""

    who: str
    target: str
    location: str
    outcome: Literal["gone", "dodged", "hit", "missed", "passed through"]


@dataclass(frozen=True)
class StruckWall(Remark, stored_as="ballad.struck-wall"):
    target: str
    location: str
    wall: str
    armour: int | None


# Reactions


@dataclass(frozen=True)
class Met(Event, stored_as="ballad.met"):
    """A move has come to a watcher's sights, a beaten zone or an unforeseen enemy."""

    who: str
    kind: Literal["covering", "suppressive", "unforeseen"]
    other: str

    def apply(self, state: Firefight) -> Firefight:
        return state.replanned(self.who, met=(*state[self.who].plan.met, (self.kind, self.other)))


@dataclass(frozen=True)
class Halted(Event, stored_as="ballad.halted"):
    who: str
    cost: float

    def apply(self, state: Firefight) -> Firefight:
        plan = state[self.who].plan
        path = plan.path.part(0, plan.gone)
        return state.replanned(self.who, path=path, cost=self.cost, chores=(), reach=None)


@dataclass(frozen=True)
class Volunteered(Event, stored_as="ballad.volunteered"):
    shooter: str
    shield: Shield
    was_tested: bool

    def apply(self, state: Firefight) -> Firefight:
        shot = state[self.shooter].plan.shot
        assert shot is not None
        others = tuple(b for b in shot.bystanders if b.name != self.shield.name)
        shielded = replace(shot, bystanders=others, shields=(*shot.shields, self.shield))
        return state.replanned(self.shooter, shot=shielded)


# Closing in


@dataclass(frozen=True)
class SetOut(Event, stored_as="ballad.set-out"):
    who: str
    waits_for: tuple[str, ...]

    def apply(self, state: Firefight) -> Firefight:
        return spend(state, self.who).replanned(self.who, progress="closing")


@dataclass(frozen=True)
class Raced(Remark, stored_as="ballad.raced"):
    sprinter: str
    engager: str
    needed: int
    escapes: bool


@dataclass(frozen=True)
class Replotted(Event, stored_as="ballad.replotted"):
    who: str
    path: Path
    chores: tuple[Chore, ...]

    def apply(self, state: Firefight) -> Firefight:
        return state.replanned(self.who, path=self.path, chores=self.chores, gone=0)


@dataclass(frozen=True)
class Engaged(Event, stored_as="ballad.engaged"):
    who: str
    target: str

    def apply(self, state: Firefight) -> Firefight:
        for one, other in ((self.who, self.target), (self.target, self.who)):
            engaged = tuple(dict.fromkeys((*state[one].engaged, other)))
            state = state.changed(one, engaged=engaged, aim=None)
        target = state[self.target]
        return state.replanned(self.target, stopped=True) if target.declared else state


@dataclass(frozen=True)
class FellShort(Remark, stored_as="ballad.fell-short"):
    who: str
    target: str


@dataclass(frozen=True)
class Grabbed(Event, stored_as="ballad.grabbed"):
    who: str
    victim: str
    outcome: Literal["yielded", "overpowered", "resisted"]

    def apply(self, state: Firefight) -> Firefight:
        state, victim = spend(state, self.who), state[self.victim]
        if self.outcome == "resisted":
            return state
        return state.changed(self.who, hostage=self.victim).changed(
            self.victim,
            withdrawn="held",
            had_surrendered=victim.withdrawn == "surrendered",
            aim=None,
            declared=replace(victim.plan, progress="done", stopped=True, landing=None),
        )


@dataclass(frozen=True)
class Released(Event, stored_as="ballad.released"):
    who: str
    victim: str
    by_choice: bool

    def apply(self, state: Firefight) -> Firefight:
        state = spend(state, self.who) if self.by_choice else state
        withdrawn = "surrendered" if state[self.victim].had_surrendered else None
        return state.changed(self.who, hostage=None).changed(self.victim, withdrawn=withdrawn)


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


@dataclass(frozen=True)
class Overruled(Event, stored_as="ballad.overruled"):
    shooter: str
    target: str
    ruling: Ruling
    shot: Shot | None
    """The shot's new terms, if it has been declared."""

    def apply(self, state: Firefight) -> Firefight:
        state = replace(state, rulings={**state.rulings, (self.shooter, self.target): self.ruling})
        return state.replanned(self.shooter, shot=self.shot) if self.shot else state


@dataclass(frozen=True)
class Edited(Event, stored_as="ballad.edited"):
    who: str
    status: Status
    withdrawn: Withdrawal | None
    stance: Stance
    ammo: int
    health: int
    stun: int
    wounds: tuple[Wound, ...]

    def apply(self, state: Firefight) -> Firefight:
        values = {key: value for key, value in vars(self).items() if key != "who"}
        figure = state[self.who]
        state = state.changed(self.who, **values)
        falls = self.status != "up" or (self.stance == "prone" and figure.stance != "prone")
        return state.replanned(self.who, stopped=True) if falls and figure.declared else state


@dataclass(frozen=True)
class Joined(Event, stored_as="ballad.joined"):
    sheet: BalladSheet
    stats: Stats

    def apply(self, state: Firefight) -> Firefight:
        figure = Fighter.enlisted(self.sheet, self.stats)
        return replace(state, figures={**state.figures, figure.name: figure})
