"""The facts of the referee's rulings."""

from dataclasses import dataclass, replace

from tabletop.board.position import Status, Withdrawal
from tabletop.board.scenario import Stance
from tabletop.secrecy import Who
from tabletop.systems.ballad.rules.declarations import Ruling, Shot
from tabletop.systems.ballad.rules.facts.base import Consequences, Deed, Event
from tabletop.systems.ballad.rules.sheet import Stats
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Wound
from tabletop.systems.ballad.rules.tables import Tables
from tabletop.systems.common.facts import Enlisted


@dataclass(frozen=True)
class RulesChanged(Deed, stored_as="ballad.rules-changed"):
    rules: Tables
    stats: dict[Who, Stats]
    changes: tuple[str, ...]

    def decide(self, state: Firefight) -> Consequences:
        left: Consequences = {}
        for name, figure in state.figures.items():
            old, new = figure.stats, self.stats[name]
            rounds = new.gun.rounds if new.gun else 0
            was_full = old.gun is None or figure.ammo == old.gun.rounds
            left[name] = {
                "ammo": rounds if was_full else min(rounds, figure.ammo),
                "health": new.health if figure.health == old.health else figure.health,
            }
        return left

    def apply(self, state: Firefight) -> Firefight:
        figures = {name: replace(f, stats=self.stats[name]) for name, f in state.figures.items()}
        terrain = self.rules.terrain(state.terrain.size, state.terrain.walls, state.terrain.relief)
        terrain = terrain.with_smoke(state.terrain.smoke)
        return super().apply(replace(state, rules=self.rules, figures=figures, terrain=terrain))


@dataclass(frozen=True)
class Overruled(Event, stored_as="ballad.overruled"):
    shooter: Who
    target: Who
    ruling: Ruling
    shot: Shot | None
    """The shot's new terms, if it has been declared."""

    def apply(self, state: Firefight) -> Firefight:
        state = replace(state, rulings={**state.rulings, (self.shooter, self.target): self.ruling})
        return state.replanned(self.shooter, shot=self.shot) if self.shot else state


@dataclass(frozen=True)
class Edited(Event, stored_as="ballad.edited"):
    who: Who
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
        # Otherwise its declared move would undo the ruling.
        stops = not state[self.who].is_fighting or self.stance != figure.stance
        return state.replanned(self.who, stopped=True) if stops and figure.declared else state


@dataclass(frozen=True)
class Joined(Enlisted, stored_as="ballad.joined"):
    figure: Fighter
