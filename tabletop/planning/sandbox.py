"""A position in which anything may be tried. It never changes, and holds no part of the game."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from tabletop.board.knowledge import with_remembered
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
    """The position with figures moved or edited, and no order given."""
    orders: Mapping[str, Order]
    routes: Mapping[str, Route]
    written: tuple[Order, ...]
    """The side's written and adopted orders in the game."""
    supposition: Supposition = "moving"
    """What its risks suppose of the enemy."""

    @classmethod
    def of(cls, spectator: Spectator) -> "Sandbox":
        """A sandbox of what a side knows, with enemies standing where they were last seen."""
        system, side, written = spectator.system, spectator.viewer.side, spectator.view.orders
        assert side is not None
        known = with_remembered(spectator.log.position(with_attempt=False))
        position, declared = system.tactics.cleared(replace(known, last_seen={}, sides_met=()))
        waiting = [
            o for o in written if o.phase == position.phase and position[o.figure].is_fighting
        ]
        orders = {order.figure: order for order in (*waiting, *declared)}
        given = frozenset(order.figure for order in declared)
        return cls(system, side, position, given, position, orders, {}, written)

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
        orders = {n: o for n, o in {**self.orders, name: order}.items() if o}
        return replace(
            self, orders=orders, routes={n: r for n, r in self.routes.items() if n != name}
        )

    def with_route(self, name: str, route: Route) -> "Sandbox":
        return replace(
            self.with_order(name, route.legs[0].order), routes={**self.routes, name: route}
        )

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
        for name, order in self.orders.items():
            if base[name].at != self.base[name].at and order.path:
                tried = tried.with_order(name, replace(order, path=()))
        return replace(tried, base=base)

    def all_orders(self) -> list[Order]:
        """This phase's orders, and the later legs of routes."""
        now = [replace(order, phase=self.base.phase) for order in self.orders.values()]
        return [*now, *(leg.order for route in self.routes.values() for leg in route.legs[1:])]

    def trial(self, also_written: Iterable[Order] = ()) -> Trial:
        """The fight from here on. The plan's orders take the place of written ones."""
        figures, phase = self.base.figures, self.base.phase
        written = (*also_written, *self.written)
        to_come = (order for order in written if order.figure in figures and order.phase >= phase)
        position = replace(self.base, explored=None)
        return Trial(self.system.name, position, (*to_come, *self.all_orders()))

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
