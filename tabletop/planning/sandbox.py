"""A position in which anything may be tried. It never changes, and holds no part of the game."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from tabletop.board.knowledge import with_remembered
from tabletop.board.plans import AnyPlan, Plan
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.board.switching import switched
from tabletop.engine.dice import Dice, Throw
from tabletop.engine.referee import Rule
from tabletop.engine.run import Question, Run
from tabletop.planning.simulation import Trial
from tabletop.session.intents import Spot
from tabletop.session.offers import Noting, commands_at
from tabletop.session.session import Spectator
from tabletop.systems.protocol.display import Assessment, Preview
from tabletop.systems.protocol.rulings import Command
from tabletop.systems.protocol.system import AnySystem
from tabletop.systems.protocol.tactics import Alternative, Route, Supposition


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

    @classmethod
    def of(cls, spectator: Spectator) -> "Sandbox":
        """A sandbox of what a side knows, with enemies standing where they were last seen."""
        system, side, written = spectator.system, spectator.viewer.side, spectator.view.orders
        assert side is not None
        known = with_remembered(spectator.log.position(with_attempt=False))
        position, declared = system.tactics.cleared(replace(known, last_seen={}, sides_met=()))
        given = frozenset(order.figure for order in declared)
        empty = cls(system, side, position, given, position, (), position.phase, {})
        now = (replace(order, phase=position.phase) for order in declared)
        return empty.with_orders((*written, *now))

    @cached_property
    def orders(self) -> Mapping[str, Order]:
        now = (order for order in self.all_orders() if order.phase == self.phase)
        return {order.figure: order for order in now if self.base[order.figure].is_fighting}

    @cached_property
    def position(self) -> AnyPosition:
        position: AnyPosition = self.system.tactics.supposing(self.base, [*self.orders.values()])
        return position

    def before(self, name: str) -> AnyPosition:
        """The position with every order given but this figure's."""
        return self.with_order(name, None).position if name in self.orders else self.position

    def order_of(self, name: str) -> Order:
        order: Order = self.orders.get(name) or self.system.rules.hold(self.base, name)
        return order

    def with_order(self, name: str, order: Order | None) -> "Sandbox":
        """The sandbox with a figure's order for the phase that is looked at, or with none."""
        if order:
            return self.with_orders([replace(order, phase=self.phase)])
        rest = tuple(o for o in self.planned if (o.figure, o.phase) != (name, self.phase))
        routes = {n: route for n, route in self.routes.items() if n != name}
        return replace(self, planned=rest, routes=routes)

    def with_orders(self, orders: Iterable[Order]) -> "Sandbox":
        """The sandbox with these orders, each in place of its figure's for its own phase."""
        new = {(order.phase, order.figure): order for order in orders}
        cells = {(order.phase, order.figure): order for order in self.planned} | new
        changed = {name for _, name in new}
        routes = {name: route for name, route in self.routes.items() if name not in changed}
        return replace(self, planned=tuple(cells[key] for key in sorted(cells)), routes=routes)

    def with_route(self, name: str, route: Route) -> "Sandbox":
        """The sandbox with a route's legs as the figure's orders, from the phase looked at."""
        legs = (replace(leg.order, phase=n) for n, leg in enumerate(route.legs, self.phase))
        return replace(self.with_orders(legs), routes={**self.routes, name: route})

    def plan(self, name: str) -> AnyPlan:
        return Plan(name, self.side, self.planned)

    def with_plan(self, plan: AnyPlan) -> "Sandbox":
        """The sandbox with a plan's orders in place of all but those declared in the game."""
        declared = [
            o for o in self.planned if o.phase == self.base.phase and o.figure in self.given
        ]
        return replace(self, planned=(), routes={}).with_orders((*plan.orders, *declared))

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

    def all_orders(self) -> list[Order]:
        """The orders of every side that are still to be carried out, by phase."""
        able = {name for name, f in self.base.figures.items() if f.is_fighting or f.is_waiting}
        return [o for o in self.planned if o.phase >= self.base.phase and o.figure in able]

    def trial(self, also_written: Iterable[Order] = ()) -> Trial:
        """The fight from the plan's start. `also_written` serves for other sides' figures."""
        figures, phase = self.base.figures, self.base.phase
        theirs = (o for o in also_written if o.figure in figures and o.phase >= phase)
        theirs = (o for o in theirs if figures[o.figure].side != self.side)
        position = replace(self.base, explored=None)
        return Trial(self.system.name, position, (*theirs, *self.all_orders()))

    def why_not_adopt(self, name: str) -> str | None:
        if name in self.given:
            return f"{name} has already declared."
        if name not in self.real.figures or self.real[name].at != self.base[name].at:
            return f"{name} stands elsewhere in the game."
        objections = self.preview(name).objections
        return f"{name}: {objections[0]}" if objections else None

    def adoptable(self) -> list[Order]:
        ours = (name for name in self.orders if self.base[name].side == self.side)
        names = {name for name in ours if not self.why_not_adopt(name)}
        return [order for order in self.all_orders() if order.figure in names]

    # Odds

    def preview(self, name: str) -> Preview:
        return self._preview(self.before(name), self.order_of(name))

    def _preview(self, position: AnyPosition, order: Order) -> Preview:
        return self.system.editor.preview(switched(position, order), order, None)

    def attack(self, name: str, target: str) -> Preview:
        order = self.order_of(name)
        return self.system.tactics.attack(switched(self.before(name), order), order, target)

    def compare(self, name: str, more: Sequence[Alternative] = ()) -> list[Comparison]:
        position, order, tactics = self.before(name), self.order_of(name), self.system.tactics
        found = []
        for each in [*tactics.alternatives(switched(position, order), order), *more]:
            preview = judged = self._preview(position, each.order)
            if each.then:
                judged = self._preview(*each.then)
            is_attack = each.order.target and judged.assessment and judged.assessment.bar
            attack = judged.assessment if is_attack else None
            risk = tactics.risk(position, each.order, self.supposition)
            found.append(Comparison(each.label, each.order, preview.summary, attack, risk))
        return found


def _any_roll(question: Question, run: Run[AnyPosition]) -> Throw | None:
    """An answer to any roll, since a figure that is added may have to roll off a tie."""
    return question.throw(str(len(run.answers))) if isinstance(question, Dice) else None
