"""A STEP fight at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tabletop.board.knowledge import is_known
from tabletop.board.position import Figure, Position
from tabletop.engine.referee import Referee as EngineReferee
from tabletop.errors import BadInput
from tabletop.geometry.plane import Point
from tabletop.secrecy import (
    Open,
    Own,
    Whoever,
)
from tabletop.systems.common.figures import common_fields
from tabletop.systems.step.rules.kit import Weapon, armour_of, weapon_of, written_weapons
from tabletop.systems.step.rules.orders import NOUNS, Action, StepOrder
from tabletop.systems.step.rules.sheet import Power, StepSheet
from tabletop.systems.step.rules.tables import Altered, Armour, Lasting, Save, Tables
from tabletop.text import loose


@dataclass(frozen=True)
class Effect:
    """Something that lasts. It is felt from the count after the one in which it lands."""

    name: str
    kind: Lasting
    score: Altered
    amount: int
    since: int
    until: int
    """The last count in which it is felt."""
    by: Whoever | None = None
    needs_concentration: bool = False
    offence: int | None = None
    """The offensive score with which it landed, if it can be resisted."""
    save: Save = "mind"


@dataclass(frozen=True)
class Progress:
    action: Action
    name: str
    done: int
    needed: int


@dataclass(frozen=True, kw_only=True)
class Hero(Figure):
    sheet: Open[StepSheet]
    hp: Open[int]
    ep: Open[int]
    readied: Open[bool]
    hand: Open[int] = 0
    """Which of its weapons it holds."""
    shots: Open[Mapping[int, int]] = field(default_factory=dict)
    """How often each firearm has been used, by the weapon's number."""
    ruined: Open[tuple[int, ...]] = ()
    spent: Open[Mapping[str, int]] = field(default_factory=dict)
    """The charges that have been spent, by item."""
    armour_broken: Open[bool] = False
    guarding: Open[Whoever | None] = None
    """The figure that it guards against. `UNSEEN` for a side that cannot see who that is."""
    progress: Open[Progress | None] = None
    sustaining: Open[str | None] = None
    effects: Open[tuple[Effect, ...]] = ()
    hours_dead: Open[int] = 0
    died_in: Open[int | None] = None
    # A count resolves together, so these two wait for its end.
    harm: Open[int] = 0
    """The damage that it has taken in this count, less any healing."""
    armour_cracked: Open[bool] = False
    plan: Open[StepOrder | None] = None
    last: Own[StepOrder | None] = None
    has_acted: Open[bool] = False
    quarry: Own[Point | None] = None
    """Where its side last saw an enemy."""

    @property
    def action(self) -> Action:
        return self.plan.action if self.plan else "hold"

    @property
    def bound_for(self) -> Point:
        """Where it has declared that it will be."""
        return self.plan.path[-1] if self.plan and self.plan.path else self.at

    def power(self, order: StepOrder) -> Power | None:
        return next((p for p in self.sheet.powers(order.action) if p.name == order.using), None)

    def charges(self, name: str) -> int:
        whole = next(item.charges for item in self.sheet.items if item.name == name)
        return whole - self.spent.get(name, 0)

    def counts_done(self, order: StepOrder) -> int:
        """The counts already spent on this order's spell, ability or item."""
        now = self.progress
        return now.done if now and (now.action, now.name) == (order.action, order.using) else 0


@dataclass(frozen=True, kw_only=True)
class Encounter(Position[Hero]):
    rules: Open[Tables] = field(repr=False)
    stage: Open[Literal["declare", "act"] | None] = None

    def number(self, hero: Hero, key: str) -> int:
        """A score, a save, or the whole of its HP or EP."""
        written = getattr(hero.sheet, key)
        return int(getattr(self.rules.figure, key) if written is None else written)

    def pace(self, hero: Hero, running: bool = False) -> float:
        """The steps that a figure may move in a count."""
        move = self.rules.figure.move if hero.sheet.move is None else hero.sheet.move
        return move + running * self.rules.counts.run

    def yards(self, steps: float) -> float:
        return steps * self.rules.counts.step

    def steps(self, one: Hero | Point, other: Hero | Point) -> float:
        return self.distance(one, other) / self.rules.counts.step

    def weapons(self, hero: Hero) -> dict[int, Weapon]:
        written = enumerate(written_weapons(hero.sheet, self.rules))
        found = ((n, weapon_of(each, self.rules)) for n, each in written if n not in hero.ruined)
        return {number: weapon for number, weapon in found if weapon}

    def weapon(self, hero: Hero) -> Weapon | None:
        written = written_weapons(hero.sheet, self.rules)[hero.hand]
        return None if hero.hand in hero.ruined else weapon_of(written, self.rules)

    def armour(self, hero: Hero) -> Armour | None:
        """The armour that protects a figure. None if it is broken."""
        return None if hero.armour_broken else armour_of(hero.sheet.armour, self.rules)

    def risk(self, hero: Hero) -> int:
        """The chance in 100 that the next use of its weapon explodes it."""
        if not (weapon := self.weapon(hero)) or not weapon.may_explode:
            return 0
        return min(100, (hero.shots.get(hero.hand, 0) + 1) * self.rules.firearm.risk)

    def hp_after(self, hero: Hero) -> int:
        """The HP that a figure will have when the count ends, as things stand."""
        return max(0, min(self.number(hero, "hp"), hero.hp - hero.harm))

    def is_wounded(self, hero: Hero) -> bool:
        whole = self.number(hero, "hp")
        return hero.status != "dead" and 100 * (whole - hero.hp) >= self.rules.wounds.share * whole

    def felt(self, hero: Hero) -> list[Effect]:
        """The effects that a figure feels now. Two of one name do not add up."""
        now = self.phase + (self.stage is None)
        return list({effect.name: effect for effect in hero.effects if effect.since < now}.values())

    def held_by(self, hero: Hero) -> Effect | None:
        return next((effect for effect in self.felt(hero) if effect.kind == "hold"), None)

    def nearest_foe(self, hero: Hero) -> Hero | None:
        """The nearest enemy that the figure's side can see."""
        foes = sorted(self.enemies(hero), key=lambda foe: self.distance(foe, hero))
        return next((foe for foe in foes if is_known(self, hero.side, foe, by_sight=True)), None)


Referee = EngineReferee[Encounter]


def enlist(sheet: StepSheet, tables: Tables) -> Hero:
    """The figure that a sheet describes. Raises BadInput if it does not fit the tables."""
    weapons = [weapon_of(each, tables) for each in written_weapons(sheet, tables)]
    armour_of(sheet.armour, tables)
    for action, noun in NOUNS.items():
        names = [loose(power.name) for power in sheet.powers(action)]
        if twice := next((p for p in sheet.powers(action) if names.count(loose(p.name)) > 1), None):
            raise BadInput(
                f"more than one {noun} is called “{twice.name}”. Give each its own name."
            )
    whole, is_dead = sheet.hp or tables.figure.hp, sheet.hours_dead is not None
    if sheet.hp_lost >= whole and not is_dead:
        raise BadInput(
            f"it has lost {sheet.hp_lost} of its {whole} HP. Lose fewer, or give its hours dead."
        )
    readied = tables.figure.readied if sheet.readied is None else sheet.readied
    return Hero(
        **common_fields(sheet),
        status="dead" if is_dead else "up",
        sheet=sheet,
        hp=0 if is_dead else whole - sheet.hp_lost,
        ep=tables.figure.ep if sheet.ep is None else sheet.ep,
        readied=readied and weapons[0] is not None and not is_dead,
        hours_dead=sheet.hours_dead or 0,
    )
