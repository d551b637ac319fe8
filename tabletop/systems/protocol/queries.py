"""The facet that answers the command line and programs. Its keys are a public interface."""

from collections.abc import Sequence
from typing import Any, Generic

from tabletop.engine.facts import Fact
from tabletop.errors import Refused
from tabletop.systems.protocol.rules import O, P


class Queries(Generic[P, O]):
    def about_figure(self, position: P, name: str) -> dict[str, Any]:
        """More keys for a figure's JSON."""
        return {}

    def about_phase(self, told: Sequence[tuple[Fact[Any] | None, P]]) -> dict[str, Any]:
        """More keys for a phase's JSON, from its facts and the position after each."""
        return {}

    def sight(self, position: P, shooter: str, target: str) -> dict[str, Any]:
        raise Refused("This system has no rules for sight.")

    def path(self, position: P, orders: Sequence[O], mover: str, shooter: str) -> dict[str, Any]:
        raise Refused("This system has no rules for paths under fire.")

    def odds(self, position: P, orders: Sequence[O], attacker: str, target: str) -> dict[str, Any]:
        raise Refused("This system has no odds to give.")
