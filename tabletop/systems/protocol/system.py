"""A rule system: a record of facets, each with one job. All of them are stateless."""

from dataclasses import dataclass
from typing import Any, Generic

from tabletop.board.scenario import Rulebook, Sheet
from tabletop.systems.protocol.authoring import Authoring
from tabletop.systems.protocol.editor import OrderEditor
from tabletop.systems.protocol.presenter import Presenter
from tabletop.systems.protocol.queries import Queries
from tabletop.systems.protocol.rules import O, P, Rules
from tabletop.systems.protocol.rulings import Rulings
from tabletop.systems.protocol.tactics import Tactics


@dataclass(frozen=True, eq=False)
class System(Generic[P, O]):
    name: str
    """As in scenarios. Its tables are `resources/rules/NAME.toml`, its manual `docs/NAME.md`."""
    title: str
    rules: Rules[P, O]
    editor: OrderEditor[P, O]
    presenter: Presenter[P]
    tactics: Tactics
    rulings: Rulings[P]
    queries: Queries[P, O]
    authoring: Authoring[P, O]

    @property
    def sheet(self) -> type[Sheet]:
        return self.rules.sheet

    @property
    def order(self) -> type[O]:
        return self.rules.order

    @property
    def rulebook(self) -> type[Rulebook]:
        return self.rules.rulebook


AnySystem = System[Any, Any]
