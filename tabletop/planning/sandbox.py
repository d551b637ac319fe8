"""A position in which anything may be tried. It never changes, and holds no part of the game."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, TypeVar

from tabletop.board.knowledge import with_remembered
from tabletop.board.plans import AnyPlan, Plan, conditions_of, unconditional
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order, Stance
from tabletop.board.switching import switched
from tabletop.engine.dice import Dice, Throw
from tabletop.engine.referee import Rule
from tabletop.engine.run import Question, Run
from tabletop.geometry.plane import Point
from tabletop.memo import Memo, altered
from tabletop.planning.projection import next_phase
from tabletop.planning.simulation import Trial
from tabletop.progress import report
from tabletop.session.intents import Adopt, Spot
from tabletop.session.offers import Noting, commands_at
from tabletop.session.rechecking import expectation
from tabletop.session.session import Spectator
from tabletop.systems.protocol.display import Assessment, Preview
from tabletop.systems.protocol.rulings import Command
from tabletop.systems.protocol.system import AnySystem
from tabletop.systems.protocol.tactics import Alternative, Route, Shading, Supposition

T = TypeVar("T")
ANSWERS_KEPT = 2000
MOST_PHASES = 30
"""How far ahead a plan is looked at. Orders for later phases are kept, tried and adopted unseen."""


@dataclass(frozen=True)
class Comparison:
    label: str
    order: Order
    words: str
    attack: Assessment | None
    risk: Fraction | None


@dataclass(frozen=True)
class Sandbox:
    system: AnySystem
    side: str
    """The side whose knowledge it is built from."""
    real: AnyPosition
    """The position as that side knows it, before anything was tried."""
    given: frozenset[str]
    """The figures whose orders have been declared in the game."""
    base: AnyPosition
    """The position in which the plan starts: with figures moved or edited, and no order given."""
    planned: tuple[Order, ...]
    """The orders of every side and phase: at most one for a figure in a phase."""
    phase: int
    """The phase that is being looked at. `orders`, `position` and the odds are of this phase."""
    routes: Mapping[str, Route]
    supposition: Supposition = "moving"
    """What its risks suppose of the enemy."""
    name: str = ""
    """That of the plan."""
    memo: Memo = field(default_factory=lambda: Memo(ANSWERS_KEPT), compare=False, repr=False)
    """What has been worked out for its phases. Every sandbox that is made from it shares this."""

    @classmethod
    def of(cls, spectator: Spectator) -> "Sandbox":
        """A sandbox of what a side knows, with enemies standing where they were last seen."""
        system, side, written = spectator.system, spectator.viewer.side, spectator.view.orders
        assert side is not None
        known = with_remembered(spectator.log.position(with_attempt=False))
        position, declared = system.tactics.cleared(replace(known, last_seen={}, sides_met=()))
        # A system that carries orders out as they are given has none to take back.
        told = (e for e in spectator.log.entries() if e.fact and e.before.phase == position.phase)
        carried_out = filter(None, (system.rules.order_in(entry.fact) for entry in told))
        given = frozenset(order.figure for order in declared or carried_out)
        empty = cls(system, side, position, given, position, (), position.phase, {})
        now = (replace(order, phase=position.phase) for order in declared)
        return empty.with_orders((*written, *now))

    # The phase that is looked at

    @property
    def phases(self) -> range:
        """From the plan's start to the last phase that has an order. There is at least one."""
        first = self.base.phase
        last = max([first, *(order.phase for order in self.all_orders())])
        return range(first, min(last + 1, first + MOST_PHASES))

    def at(self, phase: int) -> "Sandbox":
        """The same plan, looked at in another phase."""
        if phase != self.phase and phase not in self._at:
            self._at[phase] = replace(self, phase=phase)
        return self._at.get(phase, self)

    @cached_property
    def _at(self) -> dict[int, "Sandbox"]:
        return {}

    @cached_property
    def start(self) -> AnyPosition:
        """The position in which the phase's orders are given, if nobody has been hit by then."""
        position, every = self.base, self.all_orders()
        for phase in range(self.base.phase, self.phase):
            orders = tuple(unconditional(order) for order in every if order.phase == phase)
            position = self._recall(
                position, orders, partial(next_phase, self.system, position, orders)
            )
        return position

    def _recall(self, position: AnyPosition, key: Hashable, work_out: Callable[[], T]) -> T:
        # The position is kept with the answer, so that its id is not used again.
        return self.memo.recall((id(position), key), lambda: (position, work_out()))[1]

    @cached_property
    def orders(self) -> Mapping[str, Order]:
        now = (order for order in self.all_orders() if order.phase == self.phase)
        may_be_ordered = partial(self.system.tactics.may_be_ordered, self.start)
        return {order.figure: order for order in now if may_be_ordered(order.figure)}

    @cached_property
    def position(self) -> AnyPosition:
        return self._supposing(self.orders.values())

    def before(self, name: str) -> AnyPosition:
        """The position with every order given but this figure's."""
        return self._supposing(order for order in self.orders.values() if order.figure != name)

    def _supposing(self, orders: Iterable[Order]) -> AnyPosition:
        given = tuple(map(unconditional, orders))
        supposing = partial(self.system.tactics.supposing, self.start, given)
        position: AnyPosition = self._recall(self.start, ("supposing", given), supposing)
        return position

    def order_of(self, name: str) -> Order:
        order: Order = self.orders.get(name) or self.system.rules.hold(self.start, name)
        return order

    # Changing the plan

    def with_order(self, name: str, order: Order | None) -> "Sandbox":
        """The sandbox with a figure's order for the phase, or with none.

        The new order keeps the signal, the wait and the fallback of the old.
        """
        if order:
            conditions = conditions_of(self.order_of(name))
            return self.with_orders([replace(order, phase=self.phase, **conditions)])
        return self._without({(self.phase, name)})

    def with_conditions(self, name: str, **conditions: Any) -> "Sandbox":
        """The sandbox with another signal, wait or fallback on a figure's order for the phase."""
        order = replace(self.order_of(name), phase=self.phase, **conditions)
        if order == replace(self.system.rules.hold(self.start, name), phase=self.phase):
            return self.with_order(name, None)
        return replace(self.with_orders([order]), routes=self.routes)

    def with_orders(self, orders: Iterable[Order]) -> "Sandbox":
        """The sandbox with these orders, each in place of its figure's for its own phase."""
        new = {(order.phase, order.figure): order for order in orders}
        rest = self._without(new.keys())
        planned = sorted([*rest.planned, *new.values()], key=lambda o: (o.phase, o.figure))
        return replace(rest, planned=tuple(planned))

    def _without(self, cells: Collection[tuple[int, str]]) -> "Sandbox":
        """A route is forgotten with any order up to its end, since its risks no longer hold."""
        routes = {
            name: route
            for name, route in self.routes.items()
            if not any(who == name and n <= route.legs[-1].order.phase for n, who in cells)
        }
        rest = tuple(order for order in self.planned if (order.phase, order.figure) not in cells)
        return replace(self, planned=rest, routes=routes)

    def with_route(self, name: str, route: Route) -> "Sandbox":
        """The sandbox with a route's legs as the figure's orders, from the phase on.

        They take the place of the rest of any route that it had.
        """
        old = self.routes[name].legs if name in self.routes else ()
        stale = {(leg.order.phase, name) for leg in old if leg.order.phase > self.phase}
        legs = tuple(
            replace(leg, order=replace(leg.order, phase=phase))
            for phase, leg in enumerate(route.legs, self.phase)
        )
        routed = self._without(stale).with_order(name, legs[0].order)
        routed = routed.with_orders(leg.order for leg in legs[1:])
        return replace(routed, routes={**self.routes, name: replace(route, legs=legs)})

    def risk_of(self, order: Order) -> Fraction | None:
        """The chance of being struck in carrying out an order, if it is a leg of a route."""
        legs = self.routes[order.figure].legs if order.figure in self.routes else ()
        return next((leg.risk for leg in legs if leg.order.phase == order.phase), None)

    @property
    def plan(self) -> AnyPlan:
        return Plan(self.name, self.side, self.planned)

    def with_plan(self, plan: AnyPlan) -> "Sandbox":
        """The sandbox with a plan's name, and its orders in place of all but the declared ones."""
        declared = filter(self.is_declared, self.planned)
        blank = replace(self, name=plan.name, planned=(), routes={})
        return blank.with_orders((*plan.orders, *declared))

    def is_declared(self, order: Order) -> bool:
        """Whether its figure has declared in the game, for that phase."""
        return order.phase == self.base.phase and order.figure in self.given

    @property
    def delay(self) -> int:
        """The phases by which the game has gone past the plan's first order."""
        return max([0, *(self.base.phase - order.phase for order in self.planned)])

    def begun_now(self) -> "Sandbox":
        """The sandbox with every order put off, so that the first is for this phase."""
        delay = self.delay
        later = (replace(o, phase=o.phase + delay) for o in self.planned if not self.is_declared(o))
        return self.with_plan(replace(self.plan, orders=tuple(later)))

    def commands_at(self, spot: Spot) -> list[Command]:
        """The referee's commands at a spot, but for those about who sees or answers what."""
        commands = commands_at(self.system, self.base, spot, is_referee=True)
        return [
            command
            for command in commands
            if not any(isinstance(each.run, Noting) for each in (command, *command.commands))
        ]

    def after(self, command: Rule[AnyPosition]) -> "Sandbox":
        """The sandbox after a referee's command. Raises TabletopError if it is refused."""
        base, tried = Run(command, self.base, (), _any_roll).state, self
        for order in self.all_orders():
            name = order.figure
            if order.phase == base.phase and base[name].at != self.base[name].at and order.path:
                tried = tried.with_orders([replace(order, path=())])
        return replace(tried, base=base)

    # The whole plan

    def all_orders(self) -> list[Order]:
        """The orders of every side that are still to be carried out, by phase.

        A kept plan may name a target that the side does not know of now, and that is left out.
        """
        figures = self.base.figures
        able = {name for name, f in figures.items() if f.is_fighting or f.is_waiting}
        return [
            order
            if order.target is None or order.target in figures
            else altered(order, target=None)
            for order in self.planned
            if order.phase >= self.base.phase and order.figure in able
        ]

    def trial(self, also_written: Iterable[Order] = ()) -> Trial:
        """The fight from the plan's start. `also_written` serves for other sides' figures."""
        figures, phase = self.base.figures, self.base.phase
        theirs = (o for o in also_written if o.figure in figures and o.phase >= phase)
        theirs = (o for o in theirs if figures[o.figure].side != self.side)
        position = replace(self.base, explored=None)
        return Trial(self.system.name, position, (*theirs, *self.all_orders()))

    def why_not_adopt(self, name: str) -> str | None:
        """Why none of a figure's orders can be adopted, if so."""
        if name not in self.real.figures or self.real[name].at != self.base[name].at:
            return f"{name} stands elsewhere in the game."
        return None

    def adoptable(self) -> list[Order]:
        """The side's orders for every phase, but for those that it has declared already."""
        ours = (order for order in self.all_orders() if self.base[order.figure].side == self.side)
        return [o for o in ours if not (self.is_declared(o) or self.why_not_adopt(o.figure))]

    def adoption(self) -> Adopt:
        """The request that makes these the side's written orders, in place of all that it has."""
        orders, expected, phases = self.adoptable(), [], self.phases
        for number, order in enumerate(orders):
            report("Noting what each order expects", number / len(orders))
            if order.phase in phases and order.figure in (then := self.at(order.phase)).orders:
                expected.append(expectation(then.start, order, then.preview(order.figure)))
        busy = {order.figure for order in orders}
        idle = (
            figure.name
            for figure in self.real.fighting()
            if figure.side == self.side and figure.name not in busy
            if not self.why_not_adopt(figure.name)
        )
        return Adopt(self.side, tuple(orders), tuple(idle), tuple(expected))

    # Odds

    def exposed(self, name: str) -> AnyPosition:
        """The position before a figure's order, with its enemies as they are supposed to be."""
        sandbox, first = self._as_supposed(name), self.base.phase
        position = sandbox.before(name)
        if self.supposition != "moving" or self.phase == first:
            return position
        orders = [unconditional(order) for order in sandbox.all_orders()]
        moved: AnyPosition = self.system.tactics.with_enemies_moved(
            sandbox.at(first).position, position, name, orders
        )
        return moved

    def _as_supposed(self, name: str) -> "Sandbox":
        """The plan without the orders plotted for a figure's enemies, unless those are to count."""
        base, counts = self.base, self.supposition == "plotted"
        kept = (
            order
            for order in self.all_orders()
            if counts
            or self.is_declared(order)
            or not base.is_enemy(base[order.figure], base[name])
        )
        return replace(self, planned=tuple(kept))

    def routes_to(self, name: str, goal: Point) -> tuple[Route, Route]:
        """The safest route and the shortest. Raises Refused if there is no way."""
        later = [unconditional(order) for order in self._as_supposed(name).all_orders()]
        return self.system.tactics.routes(self.exposed(name), name, goal, self.supposition, later)

    def danger(self, name: str, stance: Stance) -> Shading:
        tactics, order = self.system.tactics, self.orders.get(name)
        position = tactics.supposing(self.exposed(name), [unconditional(order)] if order else [])
        return tactics.danger(position, name, stance, self.supposition)

    def preview(self, name: str) -> Preview:
        position, order = self.before(name), unconditional(self.order_of(name))
        return self._recall(position, order, partial(self._preview, position, order))

    def _preview(self, position: AnyPosition, order: Order) -> Preview:
        return self.system.editor.preview(switched(position, order), order, None)

    def attack(self, name: str, target: str) -> Preview:
        order = self.order_of(name)
        return self.system.tactics.attack(switched(self.before(name), order), order, target)

    def compare(self, name: str, more: Sequence[Alternative] = ()) -> list[Comparison]:
        position, order, tactics = self.before(name), self.order_of(name), self.system.tactics
        exposed, found = self.exposed(name), []
        for each in [*tactics.alternatives(switched(position, order), order), *more]:
            preview = judged = self._preview(position, each.order)
            if each.then:
                judged = self._preview(*each.then)
            is_attack = each.order.target and judged.assessment and judged.assessment.bar
            attack = judged.assessment if is_attack else None
            risk = tactics.risk(exposed, each.order, self.supposition)
            found.append(Comparison(each.label, each.order, preview.summary, attack, risk))
        return found


def _any_roll(question: Question, run: Run[AnyPosition]) -> Throw | None:
    """An answer to any roll, since a figure that is added may have to roll off a tie."""
    return question.throw(str(len(run.answers))) if isinstance(question, Dice) else None
