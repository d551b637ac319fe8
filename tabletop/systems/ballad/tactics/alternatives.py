"""The orders that a player most often weighs against the one being drafted."""

from collections.abc import Iterator
from dataclasses import replace

from tabletop.systems.ballad.interface.editor import plotted
from tabletop.systems.ballad.interface.phrases import call_words
from tabletop.systems.ballad.rules.aiming import aim_bonus, phases_aimed
from tabletop.systems.ballad.rules.declarations import BalladOrder, Call
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.state import Aim, Firefight
from tabletop.systems.protocol.tactics import Alternative

CALLS: tuple[Call, ...] = ("high", "head")


def alternatives(position: Firefight, order: BalladOrder) -> Iterator[Alternative]:
    fighter, order = position[order.figure], draw_up(position, order).order
    yield Alternative("As drafted", order)
    if order.path and order.stance != "sprinting":
        other = replace(order, mode="hasty" if order.mode == "cautious" else "cautious")
        yield Alternative(other.mode.title(), plotted(position, other, order.path))
    seen = (e for e in position.enemies(fighter) if position.sight(fighter, e).is_detected)
    nearest = min(seen, key=lambda enemy: position.distance(enemy, fighter), default=None)
    target = order.target if order.action in ("shoot", "aim") else nearest and nearest.name
    if not (target and fighter.stats.gun):
        return
    stance = "standing" if order.stance == "sprinting" else order.stance
    still = BalladOrder(figure=fighter.name, stance=stance, action="shoot", target=target)
    still = replace(draw_up(position, still).order, phase=order.phase)
    still = replace(still, lamp=order.lamp, lamp_at=order.lamp_at)
    yield Alternative(f"Shoot {target} now", still)
    phases = phases_aimed(fighter, target)
    if aim_bonus(position.rules, fighter, phases + 1) > aim_bonus(position.rules, fighter, phases):
        aimed = position.changed(fighter.name, aim=Aim(target, phases + 1))
        yield Alternative("Aim, and shoot later", replace(still, action="aim"), (aimed, still))
    for call in CALLS:
        yield Alternative(f"Call {call_words(call)}", replace(still, call=call))
