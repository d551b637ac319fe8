"""The facet that plays Ballad for a side and advises the planner.

The two searches are imported when they are first wanted, so that a game opens sooner.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from tabletop.board.placing import fits
from tabletop.board.scenario import Stance
from tabletop.board.seats import Doctrine
from tabletop.engine.dice import Dice, total
from tabletop.engine.facts import Fact
from tabletop.engine.run import Run
from tabletop.geometry.plane import Point
from tabletop.memo import altered
from tabletop.systems.ballad.interface.preview import sights
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.facts import Bled, Declared, Reasoned, Wounded
from tabletop.systems.ballad.rules.forecast import Forecast, forecast, supposing
from tabletop.systems.ballad.rules.legality import objections
from tabletop.systems.ballad.rules.limits import why_no_gun
from tabletop.systems.ballad.rules.lookahead import declaring, with_orders
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.rules.sequence import fight_on
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.ballad.tactics import peril, reach, shading
from tabletop.systems.ballad.tactics.alternatives import alternatives
from tabletop.systems.ballad.tactics.doctrine import doctrine, take_cover
from tabletop.systems.ballad.tactics.dry_runs import Take, dry_run, placed
from tabletop.systems.ballad.tactics.gambits import gambits
from tabletop.systems.ballad.tactics.situation import situation
from tabletop.systems.protocol.display import Assessment, Preview
from tabletop.systems.protocol.tactics import (
    SUPPOSITIONS,
    Alternative,
    Gambit,
    Peril,
    Route,
    Shading,
    Supposition,
    Tactics,
)
from tabletop.text import counted

WORST_PAIN = 7
"""About the pain at which a good shot can no longer hit."""
CRIPPLED = 0.2
"""The vigour of a figure that is still up, but can do little more than draw fire."""


def _no_shot(*reasons: str) -> Preview:
    return Preview(
        reasons[0], assessment=Assessment("", f"No shot. {reasons[0]}", notes=reasons[1:])
    )


def _why_hopeless(odds: Forecast) -> str:
    dice, needed = max(0, total(odds.pool)), total(odds.required)
    if odds.hit:
        return "every hit is stopped"
    if dice >= max(1, needed):
        return "the target moves too well"
    return f"{counted(dice, 'die', 'dice')} for {counted(needed, 'success', 'successes')}"


class BalladTactics(Tactics):
    knows_risks = True
    wounding = (Wounded, Bled)

    def doctrine(self, position: Firefight, name: str, style: Doctrine) -> BalladOrder:
        return self.deliberate(position, name, style)[0]

    def deliberate(
        self, position: Firefight, name: str, style: Doctrine
    ) -> tuple[BalladOrder, Reasoned | None]:
        if style == "tactician":
            from tabletop.systems.ballad.tactics.tactician.policy import deliberate

            return deliberate(position, name)
        if in_melee := self.editor.first_draft(position, name):
            return in_melee, None
        return doctrine(position, name, style), None

    def situation(self, position: Firefight, name: str, style: Doctrine) -> Hashable | None:
        return None if style == "tactician" else situation(position, name)

    def repeated(self, position: Firefight, declared: Fact[Any]) -> Fact[Any]:
        assert isinstance(declared, Declared)
        plan = declared.plan
        return Declared(altered(plan, order=altered(plan.order, phase=position.phase)))

    def reason_in(self, fact: Fact[Any]) -> str | None:
        return fact.reason if isinstance(fact, Reasoned) else None

    def unharmed(self, position: Firefight, before: Firefight) -> Firefight:
        for name, was in before.figures.items():
            if was.is_fighting and (now := position[name]).wounds[len(was.wounds) :]:
                others = (at for other, at in position.bases().items() if other != name)
                end = now.plan.path.end
                position = replace(position, ending=None).changed(
                    name,
                    at=end if fits(position.terrain, end, others) else now.at,
                    stance=now.plan.last_stance,
                    **{key: getattr(was, key) for key in ("status", "wounds", "stun", "health")},
                )
        return position

    def vigour(self, position: Firefight, name: str) -> float:
        fighter = position[name]
        if not fighter.is_fighting:
            return 0.0
        is_disarmed = fighter.stats.gun and why_no_gun(position, fighter)
        return CRIPPLED if is_disarmed else max(CRIPPLED, 1 - fighter.pain / WORST_PAIN)

    def take_cover(self, position: Firefight, name: str) -> BalladOrder:
        return take_cover(position, name)

    def supposed_roll(self, position: Firefight, dice: Dice) -> int | None:
        return {"to hit": 0, "to throw": dice.count, "to force a door": dice.count}.get(dice.key)

    def cleared(self, position: Firefight) -> tuple[Firefight, list[BalladOrder]]:
        position = replace(declaring(position), melee=None)
        for fighter in position.fighting():
            if position.foes(fighter) and not fighter.declared:
                engaged = partial(fight_on, order=BalladOrder(figure=fighter.name))
                position = Run(engaged, position, (), lambda *_: None).state
        given = [
            fighter.plan.order
            for fighter in position.in_order()
            if fighter.declared and self.may_be_ordered(position, fighter.name)
        ]
        figures = {
            name: f if position.foes(f) else replace(f, declared=None)
            for name, f in position.figures.items()
        }
        # Enemies who are only remembered have no turn yet.
        names = dict.fromkeys([*position.turn_order, *(f.name for f in position.fighting())])
        order = sorted(names, key=lambda name: -position[name].initiative)
        return replace(position, figures=figures, turn_order=tuple(order)), given

    def supposing(self, position: Firefight, orders: Sequence[BalladOrder]) -> Firefight:
        return with_orders(position, orders)

    def may_be_ordered(self, position: Firefight, name: str) -> bool:
        return position[name].is_fighting and not position.foes(position[name])

    def attack(self, position: Firefight, order: BalladOrder, target: str) -> Preview:
        fighter = position[order.figure]
        reason = "Engaged." if position.foes(fighter) else why_no_gun(position, fighter)
        if reason:
            return _no_shot(reason)
        call = order.call if order.target == target else None
        shot = replace(order, action="shoot", target=target, call=call, at=None, item=None)
        plan = draw_up(position, shot)
        assessment, marks = sights(position, plan, target)
        if assessment.chance is None:
            return Preview("", tuple(marks), assessment)
        if reasons := objections(position, plan):
            return _no_shot(*reasons)
        if not assessment.chance:
            assert plan.shot is not None
            why = _why_hopeless(forecast(supposing(position, plan), plan.shot))
            assessment = replace(assessment, terms=f"{why}: {assessment.terms}")
        return Preview("", tuple(marks), assessment)

    def alternatives(self, position: Firefight, order: BalladOrder) -> list[Alternative]:
        distinct: dict[object, Alternative] = {}
        for each in alternatives(position, order):
            if not (distinct and self._is_refused(position, each.order)):
                label = distinct[each.order].label if each.order in distinct else each.label
                distinct[each.order] = replace(each, label=label)
        return list(distinct.values())

    def has_gambits(self, position: Firefight, name: str) -> bool:
        return position[name].is_fighting and bool(position.foes(position[name]))

    def gambits(self, position: Firefight, name: str) -> list[Gambit]:
        return gambits(position, name)

    def with_enemies_moved(
        self, first: Firefight, then: Firefight, name: str, orders: Sequence[BalladOrder]
    ) -> Firefight:
        run = dry_run(self, first, name, orders, then.phase - first.phase, Take("what they see"))
        return placed(then, run[-1].places)

    def peril(self, position: Firefight, name: str) -> Peril:
        return peril.peril(position, name)

    def risk(
        self, position: Firefight, order: BalladOrder, supposition: Supposition = "still"
    ) -> Fraction:
        return (reach.risk if supposition == "moving" else peril.risk)(position, order)

    def danger(
        self, position: Firefight, name: str, stance: Stance, supposition: Supposition = "still"
    ) -> Shading:
        if supposition == "moving":
            (phase,) = dry_run(self, position, name, (), 1, Take("what they see"))
            found = reach.danger(position, name, stance, phase.places)
        else:
            found = shading.danger(position, name, stance)
        return replace(found, legend=f"{found.legend}, {SUPPOSITIONS[supposition].clause}")

    def openings(self, position: Firefight, name: str, stance: Stance, enemy: str) -> Shading:
        return shading.openings(position, name, stance, enemy)

    def routes(
        self,
        position: Firefight,
        name: str,
        goal: Point,
        supposition: Supposition = "still",
        later: Sequence[BalladOrder] = (),
    ) -> tuple[Route, Route]:
        from tabletop.systems.ballad.tactics.routes import routes

        return routes(self, position, name, goal, supposition, later)
