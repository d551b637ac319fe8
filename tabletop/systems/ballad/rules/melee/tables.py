"""The shape of the melee tables in `resources/rules/ballad.toml`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Le

from tabletop.geometry.measures import Length
from tabletop.systems.ballad.rules.melee.state import Count

Face = Annotated[int, Ge(1), Le(10)]
Bonus = Annotated[int, Ge(-20), Le(20)]
Harm = Literal["cut", "pierce", "blunt"]


@dataclass(frozen=True)
class Weapon:
    reach: Annotated[int, Ge(0), Le(20)]
    swing_tn: Face
    swing: Bonus
    thrust_tn: Face
    thrust: Bonus
    defence_tn: Face
    swing_deals: Harm = "cut"
    thrust_deals: Harm = "pierce"
    hands: Annotated[int, Ge(1), Le(2)] = 1


@dataclass(frozen=True)
class Melee:
    most_targeters: Annotated[int, Ge(1), Le(12)]
    reflex_tn: Face
    taunt_tn: Face
    stance_dice: Count
    shield_tn: Face
    void_tn: Face
    void_margin: Count
    partial_evasion_tn: Face
    full_evasion_tn: Face
    partial_evasion_price: Count
    change_target_cost: Count
    double_attack_cost: Count
    block_and_strike_cost: Count
    melee_shoot_cost: Count
    quick_defense_cost: Count
    reach_cost: Count
    linked_within: Length
    step_out: Length
