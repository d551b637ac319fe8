"""A base class that gives a system the referee's forms, house rules and the measuring commands."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from tabletop.board.placing import fits
from tabletop.board.scenario import AnyScenario
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Referee
from tabletop.errors import BadInput, Refused
from tabletop.geometry.paths import Path, segments
from tabletop.geometry.plane import Point
from tabletop.systems.common.attacks import Prospect
from tabletop.systems.common.facts import Adjusted, Enlisted, RulesSet, ruling_words
from tabletop.systems.common.joining import naming_fields, newcomer
from tabletop.systems.common.seeing import in_the_way, view
from tabletop.systems.protocol.display import Field, Form, Line, Offer
from tabletop.systems.protocol.system import O, P, System

CONDITIONS = "up", "down", "dead", "surrendered", "left"


class Skirmish(System[P, O]):
    """Its figures each keep their `sheet`, and look weapons and the like up as they need them."""

    enlisted: ClassVar[type[Enlisted]]
    rules_set: ClassVar[type[RulesSet]]

    @abstractmethod
    def enlist(self, sheet: Any, rules: Any) -> Any:
        """The figure as it starts. Raises BadInput if the sheet does not fit the tables."""

    @abstractmethod
    def prospect(self, position: P, orders: Sequence[O], attacker: str, target: str) -> Prospect:
        """Given the written orders for the coming phase. Raises Refused if there is no attack."""

    @abstractmethod
    def adjustable(self, position: P, name: str) -> Sequence[Field]:
        """What the referee may edit, by the names of the figure's fields."""

    @abstractmethod
    def recruiting(self, position: P) -> Sequence[Field]:
        """What the referee fills in for a newcomer, by the names of the sheet's fields."""

    @abstractmethod
    def declare_knowing(self, referee: Referee[P], order: O, known: P) -> None:
        """Raises Refused by what is `known` alone, or the refusal would give a secret away."""

    def declare(self, referee: Referee[P], order: O) -> None:
        self.declare_knowing(referee, order, referee.state)

    def range_band(self, position: P, shooter: str, target: str) -> int:
        return 0

    def opening(self, scenario: AnyScenario) -> P:
        figures = [self._enlist(sheet, scenario.rules) for sheet in scenario.figures]
        return self.position.opening(scenario, figures)

    def _enlist(self, sheet: Any, rules: Any) -> Any:
        try:
            return self.enlist(sheet, rules)
        except BadInput as fault:
            raise BadInput(f"figure {sheet.name}: {fault}") from None

    def words(self, fact: Fact[Any], before: P) -> Line | None:
        return ruling_words(fact, before)

    # The referee

    def rulings(self, position: P, name: str | None, at: Point) -> Sequence[Offer]:
        if name is None:
            fields = (*naming_fields(position), *self.recruiting(position))
            form = Form("A figure joins", fields, partial(self.join, at=at))
            return [Offer("Add a figure here…", form=lambda: form)]
        condition = Field("condition", "Condition", position[name].condition, CONDITIONS)
        fields = (condition, *self.adjustable(position, name))
        form = Form(f"Edit {name}", fields, partial(self.adjust, name=name))
        return [Offer(f"Edit {name}…", form=lambda: form)]

    def join(self, referee: Referee[P], values: dict[str, Any], at: Point) -> None:
        sheet = self.sheet(**newcomer(referee.state, values, at))
        referee.record(self.enlisted(self._enlist(sheet, referee.state.rules)))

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
            self._enlist(figure.sheet, rules)
        referee.record(self.rules_set(rules, changes))

    # Measuring

    def sight(self, position: P, shooter: str, target: str) -> dict[str, Any]:
        pair = position[shooter], position[target]
        seen = view(position, *pair)
        return {
            "distance": math.dist(position[shooter].at, position[target].at),
            "range_band": self.range_band(position, shooter, target),
            "hidden": seen.cover.hidden,
            "cover": seen.grade,
            "bystanders": [
                {"name": b.name, "hidden": b.cover.hidden, "cover": b.cover.grade}
                for b in in_the_way(position, *pair)
            ],
        }

    def path(self, position: P, orders: Sequence[O], mover: str, shooter: str) -> dict[str, Any]:
        order = self.written(position, orders, mover)
        path = Path.through(position[mover].at, order.path)
        cut = segments(path, position[shooter].at, position.terrain.measures)
        return {
            "length": path.length,
            "direct": path.direct,
            "lateral": cut.lateral,
            "non_lateral": cut.non_lateral,
            "moving_target": 0.0,
            "pause": None,
        }

    def odds(self, position: P, orders: Sequence[O], attacker: str, target: str) -> dict[str, Any]:
        for name in (attacker, target):
            if not position[name].is_fighting:
                raise Refused(f"{name} is out of the fight.")
        return self.prospect(position, orders, attacker, target).as_json()

    def written(self, position: P, orders: Sequence[O], name: str) -> O:
        """The figure's order for the phase in play or about to begin, or else a hold."""
        phase = position.phase + (self.turn(position).stage is None)
        found = (order for order in orders if (order.phase, order.figure) == (phase, name))
        return next(found, self.hold(position, name))
