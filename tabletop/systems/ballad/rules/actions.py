"""Every action that an order can name, each described once.

The checks, the turn, the order panel, the cards and the log all read `ACTIONS`. A new action is one
entry there, and its key in `state.Action`, which is what a file may say.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from tabletop.board.facts import Withdrew
from tabletop.board.lighting import too_dark
from tabletop.systems.ballad.rules import kit, throwing
from tabletop.systems.ballad.rules.aiming import aim, reload
from tabletop.systems.ballad.rules.called_shots import why_no_call
from tabletop.systems.ballad.rules.declarations import Declaration, Shot
from tabletop.systems.ballad.rules.engaging import awaited
from tabletop.systems.ballad.rules.facts import Released, SetOut
from tabletop.systems.ballad.rules.forcing import force, lock_in_reach, why_no_forcing
from tabletop.systems.ballad.rules.hostages import grab, why_no_grab, why_on_guard
from tabletop.systems.ballad.rules.lamp_shots import shoot_lamp, why_no_lamp
from tabletop.systems.ballad.rules.limits import are_adjacent, too_far
from tabletop.systems.ballad.rules.paths import is_at_edge
from tabletop.systems.ballad.rules.reactions import take_cover_if_wished
from tabletop.systems.ballad.rules.shooting import shoot
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.systems.ballad.rules.suppression import suppress, why_no_circle
from tabletop.systems.ballad.rules.wounds import first_aid, why_no_aid
from tabletop.systems.common.actions import IMPROVISE, SEARCH, ActionSpec, by_key
from tabletop.systems.common.captives import HEADING, Freeing
from tabletop.text import yards

Place = Literal["first row", "second row", "menu"]
TargetCheck = Callable[[Firefight, Declaration, Fighter], str | None]


def _no_reason(*_: object) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class BalladAction(ActionSpec[Firefight, Declaration]):
    """An action, with all that Ballad needs to know of it."""

    words: str = ""
    """What follows "Ada will", with {} for the target and {item}. Empty if the move says all."""
    doing: str = ""
    """The verb on the figure's card, if that is not the key with an s."""
    place: Place | None = None
    """Where its button is in the order panel, if it has one."""
    asks_for: str = ""
    """The instruction to the player, if a click on the ground places or turns the action."""
    spends: bool = True
    """Whether it takes one of the round's Actions."""
    needs_gun: bool = False
    is_sighted: bool = False
    """Whether the terms of a shot at its target are fixed when it is declared."""
    is_on_itself: bool = False
    """Whether its target is the figure itself, unless the order names another."""
    may_be_hasty: bool = True
    why_not_path: Callable[[Firefight, Declaration], str | None] = _no_reason
    """Returns the reason why it does not go with the order's move."""
    why_not_at: TargetCheck = _no_reason
    """Returns the reason why it cannot be taken at this target."""
    why_it_lapses: Callable[[Firefight, Declaration], str | None] = _no_reason
    """As `why_not_at`, for a reason that does not make a scenario unplayable."""
    why_not_now: Callable[[Fighter], str | None] = _no_reason
    """Returns a reason that depends on how the fight has gone, so is not checked before play."""

    @property
    def is_spent_in_its_turn(self) -> bool:
        """Whether the figure's turn spends an Action on it.

        Covering Fire waits for a chance instead.
        """
        return self.spends and self.rule is not None


def _why_no_rounds(position: Firefight, plan: Declaration) -> str:
    fighter = position[plan.order.figure]
    return "" if fighter.ammo else f"The {fighter.stats.gun_name} is empty. Reload first."


def _why_no_reload(position: Firefight, plan: Declaration) -> str:
    fighter = position[plan.order.figure]
    is_full = fighter.ammo >= fighter.gun.rounds
    return f"The {fighter.stats.gun_name} is already full." if is_full else ""


def _why_no_burst(position: Firefight, plan: Declaration) -> str:
    fighter, burst = position[plan.order.figure], position.rules.suppression.rounds
    is_able = fighter.gun.automatic and fighter.ammo >= burst
    return "" if is_able else f"Suppressive Fire takes an automatic weapon and {burst} rounds."


def _why_no_sight(position: Firefight, plan: Declaration, target: Fighter) -> str | None:
    if _shot(plan).cover.grade == "full":
        return f"{plan.order.figure} cannot see {target.name}, who has full cover."
    if _shot(plan).is_too_dark:
        return too_dark(position, plan.order.figure, target.name, _shot(plan).light)
    return why_no_call(_shot(plan))


def _why_no_way(position: Firefight, plan: Declaration, target: Fighter) -> str | None:
    if not are_adjacent(position, plan.path.end, target.at):
        return f"{plan.order.figure} can find no way to {target.name}."
    return too_far(position, plan)


def _naming_the_target(why_not: Callable[[Firefight, Fighter, Fighter], str | None]) -> TargetCheck:
    """A check made from one whose words follow the target's name."""

    def check(position: Firefight, plan: Declaration, target: Fighter) -> str | None:
        words = why_not(position, position[plan.order.figure], target)
        return words and f"{target.name} {words}"

    return check


def _why_grab_lapses(position: Firefight, plan: Declaration) -> str | None:
    target = position.figures.get(plan.order.target or "")
    return _naming_the_target(why_on_guard)(position, plan, target) if target else None


def _why_hands_are_full(fighter: Fighter) -> str | None:
    return fighter.hostage and f"{fighter.name} must first release {fighter.hostage}."


def _why_not_itself(position: Firefight, plan: Declaration) -> str:
    return "A figure cannot take itself hostage." if plan.order.target == plan.order.figure else ""


def _why_no_exit(position: Firefight, plan: Declaration) -> str | None:
    if is_at_edge(position, plan.path):
        return None
    return f"To leave, end the move within {yards(position.rules.movement.edge)} of a map edge."


def _why_stay(position: Firefight, plan: Declaration) -> str | None:
    return "A figure that surrenders stays where it is." if plan.cost else None


def _shot(plan: Declaration) -> Shot:
    assert plan.shot is not None
    return plan.shot


def _at_the_target(
    rule: Callable[[Referee, str, str], None],
) -> Callable[[Referee, Declaration], None]:
    """An action's rule, made from one that takes the names of the figure and its target."""
    return lambda referee, plan: rule(referee, plan.order.figure, plan.order.target or "")


def _set_out(referee: Referee, plan: Declaration) -> None:
    name = plan.order.figure
    referee.record(SetOut(name, awaited(referee.state, referee.state[name])))


def _release(referee: Referee, plan: Declaration) -> None:
    if hostage := referee.state[plan.order.figure].hostage:
        referee.record(Released(plan.order.figure, hostage, by_choice=True))


FREEING = Freeing(lambda position, one, other: are_adjacent(position, one.at, other.at))
ACTIONS = by_key(
    BalladAction("hold", heading="Orders", spends=False),
    BalladAction(
        "shoot",
        shortcut="S",
        hint="Click an enemy to choose the target.",
        place="first row",
        words="shoot at {}",
        heading="Declaring a shot",
        targets="enemy",
        needs_gun=True,
        is_sighted=True,
        why_not=_why_no_rounds,
        why_not_at=_why_no_sight,
        rule=lambda referee, plan: shoot(referee, take_cover_if_wished(referee, _shot(plan))),
    ),
    BalladAction(
        "aim",
        shortcut="A",
        hint="More dice for a later shot, until the figure moves or is wounded.",
        place="first row",
        words="aim at {}",
        doing="aims at",
        heading="Aiming",
        targets="enemy",
        needs_gun=True,
        is_sighted=True,
        why_not_at=_why_no_sight,
        rule=lambda referee, plan: aim(referee, _shot(plan)),
    ),
    BalladAction(
        "reload",
        shortcut="R",
        hint="Fill the gun. Some take more than one Action.",
        place="first row",
        words="reload",
        heading="Ammunition",
        needs_gun=True,
        why_not=_why_no_reload,
        rule=lambda referee, plan: reload(referee, plan.order.figure),
    ),
    BalladAction(
        "covering fire",
        label="Cover",
        shortcut="O",
        hint="Watch an arc, and shoot whoever moves or rises in it.",
        place="second row",
        asks_for="Click the ground to turn the arc.",
        words="give Covering Fire",
        doing="covers",
        heading="Covering Fire",
        needs_gun=True,
        may_be_hasty=False,
        why_not=_why_no_rounds,
    ),
    BalladAction(
        "suppressive fire",
        label="Suppress",
        shortcut="U",
        hint="Shoot once at everyone in a circle, and pin them, even those who duck.",
        place="menu",
        asks_for="Click the ground to place the circle.",
        words="lay Suppressive Fire",
        doing="suppresses",
        heading="Suppressive Fire",
        targets="place",
        needs_gun=True,
        why_not=_why_no_burst,
        why_it_lapses=why_no_circle,
        rule=lambda referee, plan: suppress(referee, plan.order.figure),
    ),
    BalladAction(
        "shoot lamp",
        label="Shoot out a lamp",
        hint="A hit puts a fixed lamp out for good.",
        place="menu",
        asks_for="Click the lamp.",
        words="shoot at the lamp",
        doing="shoots at a lamp",
        heading="Shooting out a lamp",
        targets="place",
        needs_gun=True,
        why_not=_why_no_rounds,
        why_it_lapses=why_no_lamp,
        is_offered=lambda position, _: position.light != "lit" and bool(position.lamps),
        rule=shoot_lamp,
    ),
    BalladAction(
        "engage",
        hint="Go up to MOB to an enemy, and start a melee.",
        place="second row",
        words="engage {}",
        heading="Engage and Charge",
        targets="enemy",
        why_not_at=_why_no_way,
        why_not_now=_why_hands_are_full,
        rule=_set_out,
    ),
    BalladAction(
        "charge",
        hint="Run up to twice MOB to an enemy, and start a melee.",
        place="second row",
        words="charge {}",
        heading="Engage and Charge",
        targets="enemy",
        why_not_at=_why_no_way,
        why_not_now=_why_hands_are_full,
        rule=_set_out,
    ),
    BalladAction(
        "first aid",
        label="First Aid",
        hint="Stop one wound’s bleeding: your own, or an adjacent figure’s.",
        place="menu",
        words="give {} First Aid",
        doing="aids",
        heading="Bleeding",
        targets="figure",
        is_on_itself=True,
        why_not_at=_naming_the_target(why_no_aid),
        rule=_at_the_target(first_aid),
    ),
    BalladAction(
        "take hostage",
        label="Take a hostage",
        hint="Click an adjacent figure. It takes an ADR test.",
        place="menu",
        words="try to take {} hostage",
        doing="grabs",
        heading="Hostages",
        targets="figure",
        why_not=_why_not_itself,
        why_not_at=_naming_the_target(why_no_grab),
        why_it_lapses=_why_grab_lapses,
        why_not_now=_why_hands_are_full,
        rule=_at_the_target(grab),
    ),
    BalladAction(
        "release",
        label="Release the hostage",
        place="menu",
        words="release {}",
        heading="Hostages",
        why_not_now=lambda fighter: (
            None if fighter.hostage else f"{fighter.name} holds no hostage."
        ),
        rule=_release,
    ),
    BalladAction(
        "free",
        words="free {}",
        heading=HEADING,
        targets="figure",
        why_it_lapses=lambda position, plan: FREEING.why_not(position, plan.order),
        rule=lambda referee, plan: FREEING.free(referee, plan.order),
    ),
    BalladAction(
        "force",
        hint="Roll STR against the locked door.",
        place="first row",
        words="try to force the door",
        heading="Doors and low walls",
        is_offered=lambda position, order: lock_in_reach(position, order.figure) is not None,
        why_it_lapses=why_no_forcing,
        rule=lambda referee, plan: force(referee, plan.order),
    ),
    BalladAction(**SEARCH, place="menu", doing="searches"),
    BalladAction(**IMPROVISE, words="improvise"),
    # The panel offers these four only as they can be used, each with its item or its target.
    BalladAction(
        "throw",
        hint="It goes off as the phase ends.",
        asks_for="Click the ground to aim the throw.",
        words="throw the {item}",
        heading="Throwing",
        targets="place",
        why_not=throwing.why_nothing_to_throw,
        why_it_lapses=throwing.why_not_there,
        rule=throwing.throw,
    ),
    BalladAction(
        "draw",
        hint="The gun in hand becomes the sidearm.",
        words="draw the sidearm",
        heading="Kit",
        why_not=kit.why_no_draw,
        rule=lambda referee, plan: referee.record(kit.exchange(referee.state, plan.order)),
    ),
    BalladAction(
        "pick up",
        hint="A gun is taken in hand, and anything else goes into the kit.",
        words="pick up {}’s {item}",
        doing="picks up from",
        heading="Kit",
        targets="figure",
        why_not=kit.why_nothing_to_take,
        why_not_at=_naming_the_target(kit.why_not_at_hand),
        rule=kit.pick_up,
    ),
    BalladAction(
        "drag",
        hint="It slows the move, but takes no Action.",
        words="drag {}",
        heading="Kit",
        targets="figure",
        spends=False,
        why_not_at=_naming_the_target(kit.why_not_at_hand),
        why_not_now=_why_hands_are_full,
        rule=kit.take_hold,
    ),
    # Leaving is done by the move, at its end.
    BalladAction(
        "leave",
        label="Leave the field",
        hint="End the move at an edge of the map.",
        place="menu",
        heading="Winning",
        spends=False,
        why_not_path=_why_no_exit,
    ),
    BalladAction(
        "surrender",
        hint="The figure is out of the fight from its turn.",
        place="menu",
        words="surrender",
        heading="Winning",
        spends=False,
        why_not_path=_why_stay,
        rule=lambda referee, plan: referee.record(Withdrew(plan.order.figure, "surrendered")),
    ),
    # An engaged figure's order is never checked, so only one that is not engaged meets this.
    BalladAction(
        "fight",
        words="fight on in melee",
        heading="Engage and Charge",
        spends=False,
        why_not_now=lambda fighter: f"{fighter.name} is not engaged.",
    ),
)
"""The actions by key, in the order of their buttons."""
