"""The answers that the command line and programs get. Their keys are a public interface."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from typing import Any

from tabletop.engine.dice import Modifier
from tabletop.engine.facts import Fact
from tabletop.engine.odds import chance, odds
from tabletop.errors import Refused
from tabletop.geometry.movement.paths import segments
from tabletop.geometry.plane import distance_to
from tabletop.systems.ballad.interface.melee import wording as bout_wording
from tabletop.systems.ballad.interface.melee.queries import blow
from tabletop.systems.ballad.rules.blocking import course
from tabletop.systems.ballad.rules.called_shots import why_no_call
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.defences import counted_path, moving_target
from tabletop.systems.ballad.rules.forecast import averaged, forecast, supposing
from tabletop.systems.ballad.rules.legality import path_objections, stance_objections
from tabletop.systems.ballad.rules.limits import why_no_gun
from tabletop.systems.ballad.rules.lookahead import declaring
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.pauses import first_pause
from tabletop.systems.ballad.rules.rolls import dice_in
from tabletop.systems.ballad.rules.sighting import terms
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.ballad.rules.watching import is_in_beaten_zone
from tabletop.systems.protocol.queries import Queries

MOST_TIED = 4
"""How many figures tied with the attacker have their turn orders tried in full."""


def sight(position: Firefight, shooter: str, target: str) -> dict[str, Any]:
    if position.between_phases:
        # The orders of a phase that is over no longer make anyone taller or more exposed.
        position = declaring(position)
    shot = terms(position, position[shooter], position[shooter].stance, position[target])
    return {
        "distance": shot.distance,
        "range_band": shot.band,
        "hidden": shot.cover.hidden,
        "cover": shot.cover.grade,
        "locations": [position.terrain.measures.location(face) for face in shot.cover.locations],
        "light": shot.light,
        "seen": not shot.is_blind,
        "bystanders": [
            {"name": b.name, "hidden": b.cover.hidden, "cover": b.cover.grade}
            for b in shot.bystanders
        ],
    }


def path(
    position: Firefight, orders: Sequence[BalladOrder], mover: str, shooter: str
) -> dict[str, Any]:
    position = declaring(position, orders)
    position = _declared(position, orders, shooter, mover)
    if (shot := position[shooter].plan.shot) is None:
        raise Refused(f"{shooter} cannot shoot at {mover}.")
    runner = position[mover]
    way, counted = course(position, runner), counted_path(position, runner)
    cut = segments(counted, shot.origin, position.terrain.measures)
    pause = first_pause(position, runner, way) if not shot.is_blind else None
    bonuses = odds(lambda referee: moving_target(referee, shot), position)
    return {
        "length": counted.length,
        "direct": counted.direct,
        "lateral": cut.lateral,
        "non_lateral": cut.non_lateral,
        "moving_target": float(chance(bonuses, lambda bonus: bonus.value)),
        "pause": list(runner.plan.path.at(pause.at)) if pause else None,
        "landing": list(way.landing),
    }


def attack(
    position: Firefight, orders: Sequence[BalladOrder], attacker: str, target: str
) -> dict[str, Any]:
    coming = declaring(position, orders)
    ahead = position if position.melee else coming
    if ahead[attacker].is_fighting and ahead.foes(ahead[attacker]):
        for name in (attacker, target):
            ahead = ahead.replanned(name, order=_order_of(ahead, orders, name))
        return blow(ahead, attacker, target)
    forecasts = []
    for ranked in _turn_orders(coming, orders, attacker, target):
        declared = _declared(ranked, orders, attacker, target)
        shot = declared[attacker].plan.shot
        assert shot is not None
        if _sprays(ranked, _order_of(ranked, orders, attacker), target):
            shot = replace(shot, kind="suppressive")
        forecasts.append(forecast(declared, shot))
    whole = averaged(forecasts)
    names = dict.fromkeys([target, *(each.who for r in whole.results for each in r.blows)])
    at_least = [Fraction(1), *(whole.struck(target, level) for level in range(1, 7))]

    def entry(modifier: Modifier, applies_to: str, share: Any = 1) -> dict[str, Any]:
        keys = "reason", "value", "applies_to", "chance"
        return dict(
            zip(keys, (modifier.reason, modifier.value, applies_to, float(share)), strict=True)
        )

    return {
        "hit": float(whole.hit),
        "struck": {name: float(whole.struck(name)) for name in names},
        "wounds": {str(n): float(at_least[n] - at_least[n + 1]) for n in range(6)},
        "down": float(whole.felled(target)),
        "pool": dice_in(whole.pool),
        "tn": position[attacker].gun.tn,
        "cover": whole.shot.cover.grade,
        "modifiers": [
            *(entry(modifier, "pool") for modifier in whole.pool),
            *(entry(modifier, "rs") for modifier in whole.required),
            *(entry(modifier, "rs", share) for modifier, share in whole.maybe.items()),
        ],
    }


def _order_of(position: Firefight, orders: Sequence[BalladOrder], name: str) -> BalladOrder:
    """The figure's order: the one given in this phase, or else its written one, or else a hold."""
    if given := position[name].declared:
        return given.order
    written = (order for order in orders if (order.phase, order.figure) == (position.phase, name))
    return next(written, BalladOrder(figure=name))


def _sprays(position: Firefight, order: BalladOrder, target: str) -> bool:
    """Whether the order is Suppressive Fire with the target standing in its circle."""
    if order.action != "suppressive fire":
        return False
    position = supposing(position, draw_up(position, order))
    return is_in_beaten_zone(position, position[order.figure], position[target])


def _turn_orders(
    position: Firefight, orders: Sequence[BalladOrder], attacker: str, target: str
) -> Iterator[Firefight]:
    """Each way that ties could fall among those whose turns matter to the shot."""
    shooter, measures = position[attacker], position.terrain.measures
    tied = [
        other
        for other in position.in_order()
        if other.initiative == shooter.initiative and not other.tiebreak
        if distance_to(other.at, shooter.at, position[target].at)
        <= measures.body_width + measures.lean
        or "taking a bullet" in _order_of(position, orders, other.name).react
    ]
    tied.sort(key=lambda other: (other.name != target, position.distance(other, shooter)))
    names = [other.name for other in tied[: MOST_TIED + 1]]
    for shuffled in permutations(names):
        places = dict(zip(names, shuffled, strict=True))
        yield replace(
            position, turn_order=tuple(places.get(name, name) for name in position.turn_order)
        )


def _declared(
    position: Firefight, orders: Sequence[BalladOrder], attacker: str, target: str
) -> Firefight:
    """The position with the written orders declared, the attacker's as a shot whatever its tier."""
    for name in (attacker, target):
        if not position[name].is_fighting:
            raise Refused(f"{name} is out of the fight.")
    if position.foes(position[attacker]):
        raise Refused(f"{attacker} is engaged, and cannot shoot.")
    if reason := why_no_gun(position, position[attacker]):
        raise Refused(reason)
    orders = [order for order in orders if order.phase == position.phase]
    for name in reversed(position.turn_order):
        given, order = position[name].declared, _order_of(position, orders, name)
        if name == attacker:
            call = order.call if order.target == target else None
            order = replace(order, action="shoot", target=target, call=call, at=None)
        # A shot that has been declared keeps its terms, whatever was declared after it.
        if given and given.order == order:
            continue
        plan = draw_up(position, order)
        reasons = [*stance_objections(position, plan), *path_objections(position, plan)]
        if plan.shot and (reason := why_no_call(plan.shot)):
            reasons.append(reason)
        if reasons:
            raise Refused(*(f"{name}’s order for phase {position.phase}: {why}" for why in reasons))
        position = supposing(position, plan)
    # No other attack may pause the mover.
    for other in position.in_order():
        if other.name != attacker and other.plan.acts and other.name != target:
            position = position.replanned(other.name, order=replace(other.plan.order, action="aim"))
    return position


class BalladQueries(Queries[Firefight, BalladOrder]):
    def about_figure(self, position: Firefight, name: str) -> dict[str, Any]:
        fighter = position[name]
        wounds = [{"location": w.location, "level": w.level} for w in fighter.wounds]
        return {"wounds": wounds, "aware": fighter.is_aware}

    def about_phase(self, told: Sequence[tuple[Fact[Any] | None, Firefight]]) -> dict[str, Any]:
        return {"exchanges": found} if (found := bout_wording.exchanges(told)) else {}

    def sight(self, position: Firefight, shooter: str, target: str) -> dict[str, Any]:
        return sight(position, shooter, target)

    def path(
        self, position: Firefight, orders: Sequence[BalladOrder], mover: str, shooter: str
    ) -> dict[str, Any]:
        return path(position, orders, mover, shooter)

    def odds(
        self, position: Firefight, orders: Sequence[BalladOrder], attacker: str, target: str
    ) -> dict[str, Any]:
        return attack(position, orders, attacker, target)
