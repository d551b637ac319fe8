"""The orders, the figures and the position of an encounter."""

from dataclasses import dataclass, field, replace
from typing import Literal

from tabletop.board.position import Figure, Position
from tabletop.engine.referee import Referee as EngineReferee
from tabletop.errors import BadInput
from tabletop.geometry.plane import Point
from tabletop.secrecy import (
    Open,
    Own,
    Side,
    Whoever,
)
from tabletop.systems.common.figures import common_fields
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.sheet import Kit, PetalSheet, kit, usual_hp
from tabletop.systems.petal_throne.rules.tables import Effect, Tables

Stage = Literal["move", "magic", "missiles", "melee"]
STAGES: tuple[Stage, ...] = "move", "magic", "missiles", "melee"
Rolls = tuple[tuple[Side, int], ...]
"""Each party's name, with what it rolled."""


@dataclass(frozen=True)
class Declaration:
    order: PetalOrder
    start: Point
    end: Point


@dataclass(frozen=True)
class Enchantment:
    spell: str
    effect: Effect
    caster: Whoever
    until: int
    """The last round in which it holds."""


@dataclass(frozen=True, kw_only=True)
class Fighter(Figure):
    """A figure in an encounter.

    Its `side` is the one that it fights for now, and its sheet's is its own.
    """

    sheet: Open[PetalSheet]
    level: Open[int]
    ac: Open[int]
    hp: Open[int]
    full_hp: Open[int]
    shots_fired: Open[int] = 0
    spells_cast: Open[tuple[str, ...]] = ()
    enchantment: Open[Enchantment | None] = None
    plan: Open[Declaration | None] = None
    last_order: Own[PetalOrder | None] = None
    has_moved: Open[bool] = False
    has_acted: Open[bool] = False

    @classmethod
    def enlisted(cls, sheet: PetalSheet, tables: Tables) -> "Fighter":
        """The fighter that a sheet describes. Raises BadInput if it does not fit the tables."""
        kit(sheet, tables)
        hp = sheet.hp or usual_hp(sheet, tables)
        if sheet.wounds >= hp:
            raise BadInput(f"its wounds take {sheet.wounds} of its {hp} hit points. Leave it one.")
        return cls(
            **common_fields(sheet),
            sheet=replace(sheet, portrait=""),
            level=sheet.level or tables.figure.level,
            ac=sheet.ac or tables.figure.ac,
            hp=hp - sheet.wounds,
            shots_fired=sheet.shots_fired,
            full_hp=hp,
        )

    @property
    def is_present(self) -> bool:
        """Whether it can be attacked, awake or asleep."""
        return self.status == "up" and self.withdrawn is None

    @property
    def is_asleep(self) -> bool:
        return self.enchantment is not None and self.enchantment.effect == "sleep"

    @property
    def own_side(self) -> str:
        return self.sheet.side

    @property
    def is_controlled(self) -> bool:
        return self.side != self.sheet.side

    @property
    def is_fighting(self) -> bool:
        return self.is_present and not self.is_asleep

    @property
    def condition(self) -> str:
        return "asleep" if self.is_present and self.is_asleep else super().condition


@dataclass(frozen=True, kw_only=True)
class Encounter(Position[Fighter]):
    """An encounter at one moment. Each phase is one round."""

    rules: Open[Tables] = field(repr=False)
    progress: Open[Literal["between", "surprise", "sighting", "reaction", "fighting"]] = "between"
    surprisers: Open[tuple[Side, ...]] = ()
    parties: Open[tuple[Side, ...]] = ()
    """The parties that act in this round, in order."""
    reaction: Open[Rolls] = ()
    alternates: Open[bool] = False
    """Whether the parties alternate within each stage, as the option stood when the round began."""
    now: Open[tuple[Side, Stage] | None] = None
    """The party and the stage that were last begun."""

    @property
    def is_free_round(self) -> bool:
        return self.phase == 1 and bool(self.surprisers)

    def kit(self, fighter: Fighter) -> Kit:
        return kit(fighter.sheet, self.rules)

    def allowance(self, fighter: Fighter) -> float:
        return self.rules.allowance(self.kit(fighter).load)

    def shots_left(self, fighter: Fighter) -> int:
        missile = self.kit(fighter).missile
        return max(0, self.rules.missiles[missile].shots - fighter.shots_fired) if missile else 0

    def uses_left(self, fighter: Fighter, spell: str) -> int:
        return max(0, self.rules.spells[spell].uses - fighter.spells_cast.count(spell))

    def spells_left(self, fighter: Fighter) -> list[str]:
        return [spell for spell in self.kit(fighter).spells if self.uses_left(fighter, spell)]


Referee = EngineReferee[Encounter]
