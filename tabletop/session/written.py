"""Written orders, the scenario's and those of adopted plans, and when each comes due."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from pydantic import TypeAdapter

from tabletop.board.facts import Adopted, Postponed, Signalled
from tabletop.board.plans import Expectation
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.memo import altered
from tabletop.plain import adapter
from tabletop.text import loose

Slot = tuple[int, str]
"""The phase for which an order was written, and its figure."""


@dataclass(frozen=True)
class WrittenOrders:
    """Which written order each figure has come to, and whether it has to wait."""

    kind: type[Order]
    of_the_scenario: dict[Slot, Order]
    knows_is_down: Callable[[str, str], bool]
    """Whether a side knows that a figure is out of the fight."""
    is_unattended: Callable[[], bool]
    """Whether nobody is at the table to give a signal."""

    def due(self, state: AnyPosition, name: str, phase: int | None = None) -> Order | None:
        """The order that a figure has come to in a phase, or this one, even if it has to wait."""
        return self._in(state, slot(state, name, phase or state.phase))

    def ready(self, state: AnyPosition, name: str, phase: int | None = None) -> Order | None:
        """The order that is `due`, or None if it has to wait."""
        order = self.due(state, name, phase)
        has_waited = (phase or state.phase, name) in state.waits
        return None if not order or has_waited or self._wait(state, order) else order

    def postponement(self, state: AnyPosition, name: str) -> Postponed | None:
        """The fact that the figure's order waits in this phase, if it does."""
        order = self.due(state, name)
        return self._wait(state, order) if order else None

    def to_come(self, state: AnyPosition) -> Iterator[Order]:
        """The orders from this phase on, each in the phase to which it has slipped so far."""
        for phase, name in {**self.of_the_scenario, **state.adopted}:
            slipped = phase + sum(who == name for _, who in state.waits)
            if slipped >= state.phase and (order := self._in(state, (phase, name))):
                is_past = slot(state, name, state.phase)[0] > phase
                code = "" if _is_given(state, name, order.wait_for) else order.wait_for
                yield from () if is_past else [altered(order, phase=slipped, wait_for=code)]

    def awaited_signals(self, state: AnyPosition) -> list[Signalled]:
        """The signals that orders still wait for, as their players would give them."""
        found = {
            (state[order.figure].side, loose(order.wait_for)): order.wait_for
            for order in self.to_come(state)
            if order.wait_for and state[order.figure].is_fighting
        }
        return [Signalled(side, code) for (side, _), code in found.items()]

    def signal_due(self, state: AnyPosition) -> Signalled | None:
        """A signal that one of this phase's orders has yet to give. Giving it may free another."""
        for name in {name: None for _, name in (*self.of_the_scenario, *state.adopted)}:
            order = self.ready(state, name) if state[name].is_fighting else None
            if order and order.signal and not _is_given(state, name, order.signal):
                return Signalled(state[name].side, order.signal, name)
        return None

    def adoption(
        self,
        state: AnyPosition,
        side: str,
        orders: Iterable[Order],
        idle: Iterable[str] = (),
        expected: Iterable[Expectation] = (),
    ) -> Adopted:
        """The fact that these are all the written orders that their figures have from now on.

        The figures in `idle` then have none.
        """
        dump = adapter(self.kind).dump_json
        texts = {(o.phase, o.figure): dump(o).decode() for o in orders}
        idle = {*idle} & {order.figure for order in self.to_come(state)}
        names = {*idle, *(name for _, name in texts)}
        old = (*self.of_the_scenario, *((state.phase, name) for name in sorted(idle)))
        blanks = {key: "" for key in old if key[1] in names and key[0] >= state.phase}
        rows = tuple((n, name, text) for (n, name), text in (texts | blanks | texts).items())
        return Adopted(side, rows, tuple(expected))

    def _in(self, state: AnyPosition, key: Slot) -> Order | None:
        text = state.adopted.get(key)
        if text is None:
            return self.of_the_scenario.get(key)
        return _parsed(adapter(self.kind), text) if text else None

    def _wait(self, state: AnyPosition, order: Order) -> Postponed | None:
        name, code, down = order.figure, order.wait_for, order.wait_for_down
        if not (code or down):
            return None
        wait = Postponed(name, code, down)
        if code and (_is_given(state, name, code) or self._never_comes(state, name, code)):
            wait = replace(wait, signal="")
        if down and self.knows_is_down(state[name].side, down):
            wait = replace(wait, down=None)
        return wait if wait.signal or wait.down else None

    def _never_comes(self, state: AnyPosition, name: str, code: str) -> bool:
        """Whether a figure that the app plays should stop waiting, as nobody will give a signal."""

        def gives(order: Order | None) -> bool:
            is_ours = order and state[order.figure].side == state[name].side
            return bool(order and is_ours and loose(order.signal) == loose(code))

        if not self.is_unattended():
            # A signal that no order was to give is the player's or the referee's.
            every = (self._in(state, key) for key in {**self.of_the_scenario, **state.adopted})
            if not (state.doctrine_of(state[name]) and any(map(gives, every))):
                return False
        givers = (state[order.figure] for order in self.to_come(state) if gives(order))
        return not any(
            each.name != name and (each.is_fighting or each.is_waiting) for each in givers
        )


def slot(state: AnyPosition, name: str, phase: int) -> Slot:
    """Which written order a figure has come to in a phase, after all its waiting."""
    return phase - sum(who == name and when < phase for when, who in state.waits), name


def _is_given(state: AnyPosition, name: str, code: str) -> bool:
    return (state[name].side, loose(code)) in state.signals


@lru_cache(maxsize=1000)
def _parsed(reader: TypeAdapter[Order], text: str) -> Order:
    return reader.validate_json(text)
