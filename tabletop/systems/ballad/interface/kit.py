"""Kit at the table: the controls for it, and a throw's circle, scatter and odds."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from tabletop.engine.dice import total
from tabletop.engine.odds import chance
from tabletop.geometry.plane import Point
from tabletop.systems.ballad.interface.assessments import modifier_rows
from tabletop.systems.ballad.interface.phrases import burst_zone, too_few_dice
from tabletop.systems.ballad.rules import throwing
from tabletop.systems.ballad.rules.declarations import Action, BalladOrder
from tabletop.systems.ballad.rules.kit import belongings, why_not_at_hand
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.protocol.display import Assessment, Row, Slice
from tabletop.systems.protocol.marks import Mark, Tag, Zone, arc
from tabletop.text import percent

DOT = 0.07, 0.5
"""The radius in yards of the dot for a landing: the least, and what certainty would add."""


class Use(NamedTuple):
    """Something that a figure could do with its kit, or with the fallen beside it."""

    label: str
    action: Action
    target: str | None = None
    item: str | None = None

    def is_in(self, order: BalladOrder) -> bool:
        return (order.action, order.target, order.item) == (self.action, self.target, self.item)


def uses(position: Firefight, name: str) -> Iterator[Use]:
    fighter = position[name]
    for item in throwing.throwables(position, fighter):
        yield Use(f"Throw {item} ({fighter.kit.count(item)} left)", "throw", item=item)
    if fighter.stats.sidearm:
        yield Use(f"Draw the {fighter.stats.sidearm_name}", "draw")
    for other in position.figures.values():
        if not why_not_at_hand(position, fighter, other):
            for item in belongings(other):
                yield Use(f"Pick up {other.name}’s {item}", "pick up", other.name, item)
            yield Use(f"Drag {other.name}", "drag", other.name)


def grenade_marks(position: Firefight) -> Iterator[Mark]:
    for grenade in position.grenades:
        yield from burst_zone(position, grenade.by, grenade.item, grenade.at)
        yield Tag(grenade.at, grenade.item, "bad")


def assess_throw(position: Firefight, thrower: Fighter) -> tuple[Assessment | None, list[Mark]]:
    """The odds of a drafted throw, and the marks for its reach, its scatter and those at risk."""
    plan, side = thrower.plan, thrower.side
    if (at := plan.order.at) is None or throwing.why_not_there(position, plan):
        return None, [Zone(arc(thrower.at, throwing.reach(position, thrower)), side, "watched")]
    if throwing.why_nothing_to_throw(position, plan):
        return None, []
    odds, (pool, required) = throwing.throw_odds(position, plan), throwing.terms(position, plan)
    marks: list[Mark] = [_dot(spot, share, side) for spot, share in odds.landings.items()]
    rows = [
        *modifier_rows(pool),
        Row(f"Pool, at TN {position.rules.throwing.tn}", str(total(pool)), strong=True),
        *modifier_rows(required),
        Row("Successes needed (RS)", str(total(required)), strong=True),
    ]
    risks = []
    for name, fates in odds.blows.items():
        wounded = chance(fates, lambda blow: blow and blow.level)
        felled = chance(fates, lambda blow: blow and blow.fells)
        words = f"{percent(wounded)} wounded, {percent(felled)} down" if wounded else "safe"
        risks.append(Row(name, words, strong=True))
        spot = throwing.body_at_the_end(position, position[name]).at
        is_enemy = position.is_enemy(thrower, position[name])
        # In a crowd a tag is pushed away from its figure, and may come to lie by another.
        tag = f"{name}: {words}"
        marks.append(Tag(spot, tag, "plain" if not wounded else "good" if is_enemy else "bad"))
    true = odds.landings.get(at, Fraction())
    bar = Slice("scatters", 1 - true, "plain"), Slice("on the spot", true, "good")
    notes = ("It goes off as the phase ends. Those yet to declare may run.",) if risks else ()
    title, headline = f"{thrower.name}’s {plan.order.item}", f"{percent(true)} on the spot"
    why = "" if true else too_few_dice(pool, total(required))
    return Assessment(title, headline, bar, rows=(*risks, *rows), notes=notes, why_not=why), marks


def _dot(at: Point, share: Fraction, side: str) -> Zone:
    return Zone(arc(at, DOT[0] + DOT[1] * float(share) ** 0.5 / 2)[::3], side, "scatter")
