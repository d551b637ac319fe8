"""Everything that a figure can be ordered to do, each described once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tabletop.board.climbing import why_not_level
from tabletop.board.facts import Withdrew
from tabletop.board.lighting import why_unseen
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, exceeds, reaches
from tabletop.systems.common.actions import IMPROVISE, SEARCH, ActionSpec, by_key
from tabletop.systems.common.captives import HEADING, Freeing, freeing_words
from tabletop.systems.common.facts import Reason
from tabletop.systems.petal_throne.rules import combat
from tabletop.systems.petal_throne.rules.combat import arm
from tabletop.systems.petal_throne.rules.facts import Thwarted
from tabletop.systems.petal_throne.rules.orders import PetalOrder
from tabletop.systems.petal_throne.rules.reach import (
    in_reach,
    why_no_missile,
    why_no_spell,
    why_too_far,
)
from tabletop.systems.petal_throne.rules.state import Encounter, Referee, Stage
from tabletop.systems.petal_throne.rules.tables import FEET
from tabletop.text import yards


class Reach(NamedTuple):
    """How far an action reaches, and how to speak of that."""

    yards: float
    what: str
    beyond: str = "Out of range"


@dataclass(frozen=True)
class PetalAction(ActionSpec[Encounter, PetalOrder]):
    stage: Stage | None = None
    """The part of the round in which its rule is run."""
    reach: Callable[[Encounter, PetalOrder], Reach] | None = None
    doing: str = ""
    """Its word on the figure's card."""
    button: Literal["row", "more", "none"] = "row"
    """Where the order panel offers it."""


def _damage(position: Encounter, order: PetalOrder) -> str:
    weapon, damage = arm(position, position[order.figure], order.action == "shoot")
    return f"The {weapon} deals {damage.notation}."


def _missile_reach(position: Encounter, order: PetalOrder) -> Reach:
    missile = position.kit(position[order.figure]).missile or ""
    return Reach(position.rules.missiles[missile].long / FEET, f"the {missile}")


def _spell_reach(position: Encounter, order: PetalOrder) -> Reach:
    spell = order.spell or ""
    return Reach(position.rules.spells[spell].range / FEET, spell)


def _why_not_quit(position: Encounter, order: PetalOrder) -> str:
    is_controlled = position[order.figure].is_controlled
    return f"A controlled figure cannot be made to {order.action}." if is_controlled else ""


def why_not_flee(position: Encounter, at: Point) -> str:
    (width, height), edge = position.terrain.size, position.rules.movement.edge
    if reaches(edge, min(*at, width - at[0], height - at[1])):
        return ""
    return f"To flee, end the move within {yards(edge)} of the map’s edge."


def _flee(referee: Referee, order: PetalOrder) -> None:
    if why_not_flee(referee.state, referee.state[order.figure].at):
        referee.record(Thwarted(order, Reason("It was stopped short of the edge.", order.figure)))
    else:
        referee.record(Withdrew(order.figure, "left"))


FREEING = Freeing(in_reach)
ACTIONS = by_key(
    PetalAction("hold", "Only move", "H", "Move or stay, and do nothing else.", doing="holds"),
    PetalAction("attack", targets="enemy", button="none"),
    PetalAction(
        "strike",
        shortcut="A",
        hint=lambda position, order: f"{_damage(position, order)} With no path, it closes in.",
        targets="enemy",
        reach=lambda position, _: Reach(position.rules.hitting.reach, "a blow", "Out of reach"),
        stage="melee",
        rule=combat.strike,
        words=lambda _, order: f"strike {order.target}",
        doing="strikes",
    ),
    PetalAction(
        "shoot",
        shortcut="S",
        hint=_damage,
        targets="enemy",
        why_not=lambda position, order: why_no_missile(position, position[order.figure]),
        reach=_missile_reach,
        stage="missiles",
        rule=combat.shoot,
        words=lambda _, order: f"shoot at {order.target}",
        doing="shoots",
    ),
    PetalAction(
        "cast",
        targets="enemy",
        why_not=lambda position, order: why_no_spell(position, position[order.figure], order.spell),
        reach=_spell_reach,
        stage="magic",
        rule=combat.cast_spell,
        words=lambda _, order: f"cast {order.spell or 'a spell'} at {order.target}",
        doing="casts at",
        button="none",
    ),
    PetalAction(**SEARCH, stage="move", doing="searches", button="more"),
    PetalAction(**IMPROVISE, stage="move", doing="improvises", button="none"),
    PetalAction(
        "flee",
        hint="Leave the field at the end of the move.",
        why_not=lambda position, order: (
            _why_not_quit(position, order) or why_not_flee(position, position[order.figure].at)
        ),
        stage="move",
        rule=_flee,
        doing="flees",
        button="more",
    ),
    PetalAction(
        "free",
        targets="figure",
        why_not=FREEING.why_not,
        stage="melee",
        rule=FREEING.free,
        words=freeing_words,
        heading=HEADING,
        doing="frees",
        button="none",
    ),
    PetalAction(
        "surrender",
        hint="Give up the fight.",
        why_not=_why_not_quit,
        stage="move",
        rule=lambda referee, order: referee.record(Withdrew(order.figure, "surrendered")),
        doing="surrenders",
        button="more",
    ),
)
AIMED = tuple(key for key, action in ACTIONS.items() if action.targets == "enemy")


def why_not(position: Encounter, order: PetalOrder, start: Point) -> tuple[str, str] | None:
    """What stops a blow, a shot or a spell by a figure that has moved: in brief, and in full."""
    fighter, action = position[order.figure], ACTIONS[order.action]
    if why := action.objection(position, order):
        return f"Cannot {action.key}", why
    if action.key == "free":
        return None
    if (target := position.figures.get(order.target or "")) is None:
        return "No target", "Click an enemy to make it the target."
    if not target.is_present:
        return "Out of the fight", f"{target.name} is out of the fight."
    if position.are_allies(target, fighter):
        return "Not an enemy", f"{target.name} fights for the same party."
    if not position.sight(fighter, target).is_detected:
        return "Out of sight", why_unseen(position, fighter, target)
    reach, distance = (
        action.reach and action.reach(position, order),
        position.distance(fighter, target),
    )
    if reach and exceeds(distance, reach.yards):
        away = f"{target.name} is {yards(distance)} away"
        return reach.beyond, f"{away}, and {reach.what} reaches {yards(reach.yards)}."
    if action.stage == "melee" and (why := why_not_level(position, fighter, target)):
        return "Out of reach", why
    if (
        order.path
        and not position.terrain.relief.is_flat
        and survey(position.terrain, Path.through(start, order.path)).takes_ladder
    ):
        return (
            "On a ladder",
            f"A ladder takes both hands, so {fighter.name} cannot {action.key} this round.",
        )
    if action.stage == "melee" and (why := why_too_far(position, start, target)):
        return "Too far to strike at once", why
    return None
