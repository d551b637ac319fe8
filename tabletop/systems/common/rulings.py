"""The referee's forms, for a system whose figures each keep their sheet."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from tabletop.board.placing import fits
from tabletop.engine.referee import Referee
from tabletop.errors import Refused
from tabletop.geometry.plane import Point
from tabletop.systems.common.facts import Adjusted, Enlisted, RulesSet
from tabletop.systems.common.joining import naming_fields, newcomer
from tabletop.systems.protocol.display import Field
from tabletop.systems.protocol.rules import P, Rules
from tabletop.systems.protocol.rulings import Command, FormCommand, Rulings

CONDITIONS = "up", "down", "dead", "surrendered", "left", "captive"


class SheetRulings(Rulings[P], ABC):
    enlisted: ClassVar[type[Enlisted]]
    rules_set: ClassVar[type[RulesSet]]

    def __init__(self, rules: Rules[P, Any]) -> None:
        self.rules = rules

    @abstractmethod
    def adjustable(self, position: P, name: str) -> Sequence[Field]:
        """The boxes in which the referee edits a figure, keyed by the figure's fields."""

    @abstractmethod
    def recruiting(self, position: P) -> Sequence[Field]:
        """The boxes that the referee fills in for a newcomer, keyed by the sheet's fields."""

    def commands(self, position: P, name: str | None, at: Point) -> Sequence[Command]:
        if name is None:
            fields = (*naming_fields(position), *self.recruiting(position))
            form = FormCommand("A figure joins", fields, partial(self.join, at=at))
            return [Command("join", "Add a figure here…", form=lambda: form)]
        condition = Field("condition", "Condition", position[name].condition, CONDITIONS)
        fields = (condition, *self.adjustable(position, name))
        form = FormCommand(f"Edit {name}", fields, partial(self.adjust, name=name))
        return [Command("edit", f"Edit {name}…", form=lambda: form)]

    def join(self, referee: Referee[P], values: dict[str, Any], at: Point) -> None:
        sheet = self.rules.sheet(**newcomer(referee.state, values, at))
        referee.record(self.enlisted(self.rules.figure_of(sheet, referee.state.rules)))

    def adjust(self, referee: Referee[P], values: dict[str, Any], name: str) -> None:
        figure, values = referee.state[name], dict(values)
        condition = values.pop("condition")
        withdrawn = condition if condition in CONDITIONS[3:] else None
        values |= {"status": "up" if withdrawn else condition, "withdrawn": withdrawn}
        changed = {key: value for key, value in values.items() if value != getattr(figure, key)}
        if not changed:
            raise Refused("Nothing has been changed.")
        referee.record(Adjusted(name, changed))
        others = (at for other, at in referee.state.bases().items() if other != name)
        if referee.state[name].takes_room and not fits(referee.state.terrain, figure.at, others):
            self.relocate(referee, name, figure.at)

    def change_rules(self, referee: Referee[P], rules: Any, changes: tuple[str, ...]) -> None:
        for figure in referee.state.figures.values():
            self.rules.figure_of(figure.sheet, rules)
        referee.record(self.rules_set(rules, changes))
