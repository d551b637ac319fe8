"""The arena and its fighters at one moment."""

from dataclasses import dataclass, field, replace

from tabletop.board.position import Figure, Position
from tabletop.engine.referee import Referee as EngineReferee
from tabletop.errors import BadInput
from tabletop.geometry.hexes import Hex, hexside
from tabletop.geometry.plane import Point
from tabletop.secrecy import Open, Own, Who
from tabletop.systems.common.figures import common_fields
from tabletop.systems.fantasy_trip.rules.orders import Effort, Hand, TripOrder
from tabletop.systems.fantasy_trip.rules.sheet import TripSheet, row
from tabletop.systems.fantasy_trip.rules.tables import NONE, Tables


@dataclass(frozen=True)
class Lying:
    """A weapon on the ground."""

    weapon: str
    hand: Hand
    at: Point


@dataclass(frozen=True)
class Doing:
    """What a figure has done in this turn."""

    order: Open[TripOrder | None] = None
    trail: Open[tuple[Point, ...]] = ()
    moved: Open[int] = 0
    effort: Open[Effort | None] = None
    """Its rolls for the turn, fixed at the first.

    Any action but an attack or a Counter leaves it none.
    """
    attacked: Open[tuple[Hand, ...]] = ()
    countered: Open[tuple[Hand, ...]] = ()
    emptied: Open[tuple[Hand, ...]] = ()
    """Hands that have lost their weapon, and with it any roll that it had left."""
    has_acted: Open[bool] = False
    """Whether its place in the order of actions has passed."""
    hits: Open[int] = 0
    is_felled: Open[bool] = False


@dataclass(frozen=True, kw_only=True)
class Fighter(Figure):
    sheet: Open[TripSheet]
    full_st: Open[int]
    st: Open[int]
    dx: Open[int]
    ma: Open[int]
    weapon: Open[str]
    second_weapon: Open[str]
    spare: Open[str]
    shield: Open[str]
    armour: Open[str]
    lying: Open[tuple[Lying, ...]] = ()
    wrestling: Open[tuple[Who, ...]] = ()
    stung_until: Open[int] = -1
    """The last turn in which heavy hits cost it DX."""
    loading_until: Open[int] = -1
    doing: Open[Doing] = Doing()
    last_order: Own[TripOrder | None] = None

    @property
    def is_prone(self) -> bool:
        return self.stance == "prone"


@dataclass(frozen=True, kw_only=True)
class Arena(Position[Fighter]):
    rules: Open[Tables] = field(repr=False)
    movers: Open[tuple[Who, ...]] = ()
    """The order of moving, while a turn is being played."""
    is_playing: Open[bool] = False

    def hex_of(self, figure: Figure) -> Hex:
        return self.rules.hexes.at(figure.at)

    def after(self, name: str, **deeds: object) -> "Arena":
        return self.changed(name, doing=replace(self[name].doing, **deeds))  # type: ignore[arg-type]

    def opponents(self, fighter: Fighter) -> list[Fighter]:
        """The figures with which this one is in hand-to-hand."""
        others = (self[name] for name in fighter.wrestling if fighter.is_fighting)
        return [other for other in others if other.is_fighting]

    def seen_with(self, name: str) -> tuple[str, ...]:
        return self[name].wrestling

    def is_floored(self, fighter: Fighter) -> bool:
        """Whether a figure is on the ground, and not in hand-to-hand."""
        return fighter.is_prone and not self.opponents(fighter)


Referee = EngineReferee[Arena]


def enlist(sheet: TripSheet, tables: Tables) -> Fighter:
    """The fighter that a sheet describes. Raises BadInput if it does not fit the tables."""
    usual = tables.figure
    fighter = Fighter(
        **common_fields(sheet),
        sheet=sheet,
        full_st=sheet.st or usual.st,
        st=(sheet.st or usual.st) - sheet.wounds,
        dx=sheet.dx or usual.dx,
        ma=usual.ma if sheet.ma is None else sheet.ma,
        weapon=row(sheet.weapon or usual.weapon, tables.weapons, "weapon"),
        second_weapon=row(sheet.second_weapon, tables.weapons, "weapon"),
        spare=row(sheet.spare or usual.spare, tables.weapons, "weapon"),
        shield=row(sheet.shield, tables.shields, "shield"),
        armour=row(sheet.armour, tables.armour, "armour"),
    )
    if fighter.st < 1:
        raise BadInput(f"its wounds take {sheet.wounds} of its {fighter.full_st} ST. Leave it one.")
    check_kit(fighter, tables)
    return fighter if sheet.facing is None else replace(fighter, facing=hexside(sheet.facing))


def check_kit(fighter: Fighter, tables: Tables) -> None:
    """Raises BadInput if a fighter carries what the tables lack, or cannot hold it all."""
    carried = fighter.weapon, fighter.second_weapon, fighter.spare
    for names, table in (
        ((*carried, *(each.weapon for each in fighter.lying)), tables.weapons.keys()),
        ((fighter.shield,), tables.shields.keys()),
        ((fighter.armour,), tables.armour.keys()),
    ):
        for name in set(names) - {*table, NONE}:
            raise BadInput(f"{fighter.name} has “{name}”, which the tables lack.")
    if second := tables.weapons.get(fighter.second_weapon):
        if fighter.shield != NONE:
            raise BadInput("The off hand holds a shield or a second weapon. Remove one.")
        if second.kind != "melee" or second.hands > 1:
            raise BadInput(f"The off hand cannot use a {fighter.second_weapon}. Make it the spare.")
