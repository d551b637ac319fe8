"""Everything that a figure can be ordered to do, each described once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, cast

from tabletop.geometry.plane import exceeds
from tabletop.systems.common.actions import IMPROVISE, SEARCH, ActionSpec, by_key
from tabletop.systems.common.captives import HEADING, Freeing, freeing_words
from tabletop.systems.common.facts import Reason
from tabletop.systems.step.rules import powers, weapons
from tabletop.systems.step.rules.facts import Foiled, Progressed
from tabletop.systems.step.rules.movement import why_not_guard
from tabletop.systems.step.rules.orders import Action, StepOrder
from tabletop.systems.step.rules.powers import why_not_afford
from tabletop.systems.step.rules.state import Encounter, Hero, Progress, Referee
from tabletop.systems.step.rules.weapons import drawn, why_not_armed, why_not_call

Group = Literal["main", "defence", "powers", "upkeep", "more", "none"]


@dataclass(frozen=True)
class StepAction(ActionSpec[Encounter, StepOrder]):
    group: Group = "none"
    """Where the order panel offers it."""
    while_held: bool = False
    """Whether a figure that is held may take it."""
    defends: str = ""
    """The verb for it, if it meets every attack of the count."""


def why_not_act(position: Encounter, order: StepOrder) -> str:
    """The reason why a figure cannot take its order's action on any target, or "" if it can."""
    hero, action = position[order.figure], ACTIONS[order.action]
    if (held := position.held_by(hero)) and not action.while_held:
        return f"{hero.name} is held by {held.name}, and can only resist."
    return action.objection(position, order)


def _why_not_attack(position: Encounter, order: StepOrder) -> str:
    hero = position[order.figure]
    return why_not_armed(position, hero) or (why_not_call(position, hero) if order.call else "")


def _why_not_ready(position: Encounter, order: StepOrder) -> str:
    hero = position[order.figure]
    return "" if position.weapons(hero) else f"{hero.name} has no weapon to ready."


def _why_not_parry(position: Encounter, order: StepOrder) -> str:
    hero = position[order.figure]
    if position.weapon(hero) or hero.sheet.shield or hero.sheet.items:
        return ""
    return "A parry needs a weapon, a shield or some other object. Dodge instead."


def _why_not_concentrate(position: Encounter, order: StepOrder) -> str:
    hero = position[order.figure]
    return "" if hero.sustaining else f"{hero.name} has no lasting spell to concentrate on."


def _why_not_use(position: Encounter, order: StepOrder) -> str:
    hero = position[order.figure]
    return why_not_afford(hero, order.action, power) if (power := hero.power(order)) else ""


def _reason(order: StepOrder, text: str) -> Reason:
    return Reason(text, order.target or order.figure)


def _attack(referee: Referee, order: StepOrder) -> None:
    position = referee.state
    stopped = weapons.hindrance(position, order) if order.target else None
    if why := stopped[1] if stopped else why_not_act(position, order):
        referee.record(Foiled(order.figure, order.action, _reason(order, why), order.target))
    elif weapon := position.weapon(position[order.figure]):
        (weapons.attack if order.target else weapons.attack_a_thing)(referee, order, weapon)


def _work_at(referee: Referee, order: StepOrder) -> None:
    if (power := referee.state[order.figure].power(order)) is None:
        return
    done = referee.state[order.figure].counts_done(order) + 1
    if done < power.counts:
        progress = Progress(order.action, power.name, done, power.counts)
        referee.record(Progressed(order.figure, progress))
    elif stopped := powers.hindrance(referee.state, order, power):
        referee.record(Foiled(order.figure, order.action, _reason(order, stopped[1]), order.target))
    else:
        powers.take_effect(referee, order, power)


def _hold_words(position: Encounter, order: StepOrder) -> str:
    is_on_guard = position[order.figure].guarding is not None and not order.path
    return "stay on guard" if is_on_guard else "wait"


def _attack_words(position: Encounter, order: StepOrder) -> str:
    called = f", as a called shot ({order.call})" if order.call else ""
    return f"attack{f' {order.target}' if order.target else ''}{called}"


def _ready_words(position: Encounter, order: StepOrder) -> str:
    hero = position[order.figure]
    hand = drawn(position, hero, order)
    weapon = "weapon" if hand is None else position.weapons(hero)[hand]
    return f"{'ready' if hand == hero.hand else 'draw'} the {weapon}"


def _power(key: str, verb: str, heading: str) -> StepAction:
    """The action of using a spell, an ability or an item from the figure's sheet."""

    def words(position: Encounter, order: StepOrder) -> str:
        hero = position[order.figure]
        text = f"{verb} {order.using}"
        if order.target not in (None, hero.name):
            text += f" on {order.target}"
        if (power := hero.power(order)) and power.counts > 1:
            text += f" ({hero.counts_done(order) + 1} of {power.counts})"
        return text

    return StepAction(
        key,
        targets="figure",
        why_not=_why_not_use,
        rule=_work_at,
        words=words,
        heading=heading,
        group="powers",
    )


def _is_adjacent(position: Encounter, one: Hero, other: Hero) -> bool:
    return not exceeds(position.steps(one, other), 1) and position.sight(one, other).is_detected


FREEING = Freeing(_is_adjacent)
ACTIONS = by_key(
    StepAction("hold", words=_hold_words, heading="Counts", while_held=True),
    StepAction(
        "attack",
        shortcut="A",
        hint="Needs a readied weapon, and unreadies it.",
        targets="enemy",
        why_not=_why_not_attack,
        rule=_attack,
        words=_attack_words,
        heading="Attacking",
        group="main",
    ),
    StepAction(
        "ready",
        shortcut="Y",
        hint="Readies the weapon in hand, to attack or guard in a later count.",
        why_not=_why_not_ready,
        rule=weapons.ready,
        words=_ready_words,
        heading="Readying",
        group="main",
    ),
    StepAction(
        "guard",
        shortcut="U",
        hint="Keeps one enemy at bay, until the guard moves or does anything else.",
        targets="enemy",
        why_not=lambda position, order: why_not_guard(position, position[order.figure]),
        words=lambda _, order: f"guard against {order.target}" if order.target else "guard",
        heading="Guarding",
        group="main",
    ),
    StepAction(
        "run",
        shortcut="R",
        hint="Moves further, in place of an action.",
        heading="Moving",
        group="main",
    ),
    StepAction(
        "parry",
        shortcut="B",
        hint="Adds Tough to Defense. Readies a light weapon, and unreadies any other.",
        why_not=_why_not_parry,
        rule=weapons.parry,
        heading="Parrying and dodging",
        group="defence",
        defends="parries",
    ),
    StepAction(
        "dodge",
        shortcut="D",
        hint="Adds Quick to Defense.",
        heading="Parrying and dodging",
        group="defence",
        defends="dodges",
    ),
    StepAction(
        "resist",
        shortcut="S",
        hint="Adds a spell’s save to Resistance, and may shake off a lasting one.",
        rule=powers.resist,
        heading="Resisting",
        group="defence",
        while_held=True,
        defends="resists",
    ),
    _power("cast", "cast", "Spells"),
    _power("ability", "use", "Abilities and items"),
    _power("item", "use", "Abilities and items"),
    StepAction(
        "concentrate",
        shortcut="C",
        hint="Keeps a lasting spell going through this count.",
        why_not=_why_not_concentrate,
        words=lambda position, order: (
            f"concentrate on {position[order.figure].sustaining or 'a spell'}"
        ),
        heading="Lasting effects",
        group="upkeep",
    ),
    StepAction("free", targets="figure", rule=FREEING.free, words=freeing_words, heading=HEADING),
    StepAction(**SEARCH, group="more"),
    StepAction(**IMPROVISE),
    StepAction("surrender", heading="Winning", group="more", while_held=True),
)
AIMED = tuple(key for key, action in ACTIONS.items() if action.targets_a_figure)


def actions_where(test: Callable[[StepAction], object]) -> list[Action]:
    """The keys of the actions that pass a test."""
    return [cast(Action, key) for key, action in ACTIONS.items() if test(action)]
