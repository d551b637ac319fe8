"""What an easy doctrine's order depends on, so that a simulation works each one out only once.

Every field counts unless it is named here as unread, so a new one is safe. A doctrine or an
objection that comes to read one of those must take it off the list.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any

from tabletop.systems.ballad.rules.declarations import BalladOrder, Declaration
from tabletop.systems.ballad.rules.limits import why_no_action
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.tactics.doctrine import is_low

MOST_FIGURES = 20
"""With more, a situation hardly ever comes again."""
ALIKE = "shoot", "aim", "reload", "first aid"
"""To the others, these differ only in whether the figure shows its eye."""


def _all_but(kind: Any, *unread: str) -> Callable[[Any], tuple[Any, ...]]:
    return attrgetter(*(each.name for each in fields(kind) if each.name not in unread))


_of_position = _all_but(Firefight, "figures", "phase", "turn_order", "hunches", "noises")
_of_figure = _all_but(
    Fighter,
    *("health", "loading", "fired_in", "tiebreak", "last_plan"),
    # These count only as they show, or only for the figure's own order.
    *("declared", "exposure", "facing", "ammo", "acted", "stun", "wounds", "aim"),
)
_complications = attrgetter("engaged", "hostage", "unaware")
_of_plan = _all_but(Declaration, "order", "shot", "facing", "unseen")
_of_order = _all_but(BalladOrder, "phase", "action", "target", "facing")


@dataclass(frozen=True, slots=True)
class _Values:
    hashable: Hashable
    others: object = field(hash=False)


def _token(position: Firefight, hashable: Hashable, others: object) -> object:
    """One object for all equal values. It makes a short key, and one that can be hashed."""
    return position.rules.memo.recall(_Values(hashable, others), object)


def situation(position: Firefight, name: str) -> Hashable | None:
    """All that the figure's declaration depends on, or None in a position that is not plain."""
    order, figures = position.turn_order, position.figures
    if not _is_plain(position):
        return None
    faster = frozenset(order[: order.index(name)])
    if any(figures[each].declared for each in faster):
        return None
    setting = _token(position, position.terrain, _of_position(position))
    team = position.allegiances.team(figures[name].side)
    up = [figure for figure in figures.values() if figure.status == "up"]
    standing = [position.remember_of(f, _likeness)[f.side not in team] for f in up]
    return setting, name, faster, _condition(position, figures[name]), *standing


def _is_plain(position: Firefight) -> bool:
    """Whether there is no melee, hostage, darkness or stealth, which bring in much more."""
    figures = position.figures.values()
    if position.melee or position.is_quiet or position.light != "lit":
        return False
    is_small = len(figures) <= MOST_FIGURES
    return is_small and not any(map(any, map(_complications, figures)))


def _likeness(position: Firefight, figure: Fighter) -> tuple[object, object]:
    """Tokens for a figure as it bears on a friend's order, and on anyone else's."""
    declared = None
    if plan := figure.declared:
        order = plan.order
        deed = None if order.action in ALIKE else (order.action, order.target)
        declared = deed, _of_plan(plan), _of_order(order)
    itself, as_a_target = position.appearance(figure)
    shown = figure.name, itself, plan and plan.path.points
    token = _token(position, shown, (_of_figure(figure), declared))
    return token, (token, as_a_target)


def _condition(position: Firefight, me: Fighter) -> Hashable:
    """What else bears on a figure's own order."""
    ammo = me.stats.gun and (me.ammo > 0, is_low(me))
    limbs = position.useless(me, "arm"), position.useless(me, "leg")
    may_act = why_no_action(position, me) is None
    return may_act, ammo, limbs, me.pain, me.bleeding > 0, me.stun, me.aim, me.facing
