"""The plans that a side keeps with the game."""

from dataclasses import replace
from functools import cached_property
from itertools import count

from tabletop.board.plans import AnyPlan
from tabletop.planning.sandbox import Sandbox
from tabletop.session.intents import DropPlan, KeepPlan
from tabletop.session.session import Player


class Shelf:
    """One side's kept plans, each of which opens as a sandbox of the game as it stands."""

    def __init__(self, player: Player) -> None:
        self.player = player

    @cached_property
    def game(self) -> Sandbox:
        """The game as the side knew it when it was first asked for, with its written orders."""
        return Sandbox.of(self.player)

    @property
    def _plans(self) -> dict[str, AnyPlan]:
        return {plan.name: plan for plan in self.player.view.plans}

    def names(self) -> list[str]:
        return sorted(self._plans, key=str.casefold)

    def free_name(self) -> str:
        taken = self._plans
        return next(name for number in count(1) if (name := f"Plan {number}") not in taken)

    def blank(self) -> Sandbox:
        """A new plan, which starts with the orders that the side has in the game."""
        return replace(self.game, name=self.free_name())

    def opened(self, name: str) -> Sandbox:
        return self.game.with_plan(self._plans[name])

    def resumed(self) -> Sandbox:
        """The plan that was last worked on or, if play has gone past its start, a new one."""
        last = next(reversed(self._plans), None)
        return sandbox if last and not (sandbox := self.opened(last)).delay else self.blank()

    def keep(self, sandbox: Sandbox, is_wanted: bool = False) -> bool:
        """Keep a plan if it has changed, and say whether it had.

        A new one in which nothing has been planned is kept only if it `is_wanted`.
        """
        is_kept = sandbox.name in self._plans
        before = self.opened(sandbox.name) if is_kept else self.game
        if sandbox.planned == before.planned and (is_kept or not is_wanted):
            return False
        declared = list(filter(self.game.is_declared, self.game.planned))
        orders = tuple(order for order in sandbox.planned if order not in declared)
        self.player.send(KeepPlan(replace(sandbox.plan, orders=orders)))
        return True

    def drop(self, name: str) -> None:
        self.player.send(DropPlan(self.game.side, name))
