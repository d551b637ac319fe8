"""The facts of changing guns, picking things up and throwing them."""

from dataclasses import dataclass, replace

from tabletop.engine.dice import Modifier, total
from tabletop.geometry.plane import Point
from tabletop.memo import altered
from tabletop.secrecy import Who
from tabletop.systems.ballad.rules.facts.base import (
    Consequences,
    Deed,
    Event,
    Remark,
    Values,
    spend,
    still_owed,
)
from tabletop.systems.ballad.rules.sheet import CustomGun
from tabletop.systems.ballad.rules.state import Firefight, Grenade
from tabletop.systems.ballad.rules.tables import Gun


@dataclass(frozen=True)
class Arm:
    """A gun as it passes from hand to hand."""

    written: str | CustomGun
    """As a sheet would have it."""
    name: str
    gun: Gun
    ammo: int


@dataclass(frozen=True)
class Arms:
    """A figure's guns."""

    who: Who
    hand: Arm | None
    sidearm: Arm | None

    def given(self, state: Firefight) -> Firefight:
        """The position in which it has them. Its sheet follows, for a change of rules to read."""
        fighter, hand, side = state[self.who], self.hand, self.sidearm
        sheet = replace(
            fighter.sheet,
            weapon=hand.written if hand else "none",
            sidearm=side.written if side else None,
            ammo=None,
            sidearm_ammo=None,
        )
        stats = replace(
            fighter.stats,
            gun=hand.gun if hand else None,
            gun_name=hand.name if hand else "none",
            sidearm=side.gun if side else None,
            sidearm_name=side.name if side else "none",
        )
        rounds = {"ammo": hand.ammo if hand else 0, "sidearm_ammo": side.ammo if side else 0}
        return state.changed(self.who, sheet=sheet, stats=stats, loading=0, **rounds)


@dataclass(frozen=True)
class Rearmed(Deed, stored_as="ballad.rearmed"):
    """A figure drew its sidearm, or picked up a gun."""

    arms: Arms
    fallen: Arms | None = None
    """What is left to the figure from whom it took the gun."""

    def decide(self, state: Firefight) -> Consequences:
        return {self.arms.who: spend(state, self.arms.who)}

    def apply(self, state: Firefight) -> Firefight:
        state = self.arms.given(super().apply(state))
        return self.fallen.given(state) if self.fallen else state


def _less(state: Firefight, who: str, item: str) -> Firefight:
    kit = state[who].kit
    place = kit.index(item) if item in kit else len(kit)
    return state.changed(who, kit=kit[:place] + kit[place + 1 :])


@dataclass(frozen=True)
class PickedUp(Deed, stored_as="ballad.picked-up"):
    who: Who
    fallen: Who
    item: str

    def decide(self, state: Firefight) -> Consequences:
        return {self.who: spend(state, self.who)}

    def apply(self, state: Firefight) -> Firefight:
        state = _less(super().apply(state), self.fallen, self.item)
        return state.changed(self.who, kit=(*state[self.who].kit, self.item))


@dataclass(frozen=True)
class Threw(Deed, stored_as="ballad.threw"):
    grenade: Grenade
    aimed_at: Point
    pool: tuple[Modifier, ...]
    required: tuple[Modifier, ...]
    successes: int

    @property
    def lacking(self) -> int:
        return max(0, total(self.required) - self.successes)

    def decide(self, state: Firefight) -> Consequences:
        who = self.grenade.by
        paid: Values = {"stun": 0, "debt": still_owed(state, who, self.pool)}
        return {who: spend(state, who) | paid}

    def apply(self, state: Firefight) -> Firefight:
        state = _less(super().apply(state), self.grenade.by, self.grenade.item)
        return altered(state, grenades=(*state.grenades, self.grenade))


@dataclass(frozen=True)
class WentOff(Event, stored_as="ballad.went-off"):
    grenade: Grenade

    def apply(self, state: Firefight) -> Firefight:
        return altered(state, grenades=tuple(g for g in state.grenades if g != self.grenade))


@dataclass(frozen=True)
class Caught(Remark, stored_as="ballad.caught"):
    """A figure was within reach of a blast."""

    who: Who
    distance: float
    location: str | None
    """None if it had full cover."""
    wall: str | None = None
    """What hid that location, if anything."""
    armour: int | None = 0
    """Of what hid it. None if that stopped the blast."""
