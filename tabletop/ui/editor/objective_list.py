"""The Mission tab's objectives."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from tabletop.board.mentions import names
from tabletop.board.objectives import WITH_A_FIGURE, WITH_A_ZONE, Goal, Objective
from tabletop.systems.protocol.display import Field
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.sentences import Sentences

ANY_SIDE = "any side"
GOALS: dict[Goal, str] = {
    "reach": "Reach a zone",
    "hold": "Hold a zone",
    "rescue": "Rescue a figure to a zone",
    "defeat": "Defeat a figure",
    "protect": "Protect a figure",
    "last": "Last so many rounds",
}
OPEN_TO_ALL = "reach", "hold"


class ObjectiveList(Sentences):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "objective")

    def starters(self) -> Mapping[str, Callable[[], None]]:
        return {
            text: partial(self._set_goal, None, Objective(goal), goal)
            for text, goal in self._goals().items()
        }

    def fields(self, piece: Objective) -> list[Field]:
        scenario, goal = self.document.scenario, piece.goal
        sides = (ANY_SIDE,) * (goal in OPEN_TO_ALL) + names(scenario, "side")
        fields = [
            Field("goal", "Goal", GOALS[goal], tuple(self._goals())),
            Field("side", "For", piece.side or ANY_SIDE, sides),
        ]
        if piece.figure:
            fields.append(Field("figure", "Figure", piece.figure, names(scenario, "figure")))
        if goal in ("hold", "last"):
            fields.append(Field("rounds", "Rounds", piece.rounds, limits=(1, 100)))
        return fields + [Field("name", "Zone’s name", piece.name)] * bool(piece.zone)

    def edit(self, key: str, value: Any) -> None:
        number = self.number
        assert number is not None
        scenario = self.document.scenario
        old = scenario.objectives[number]
        if key == "goal":
            self._set_goal(number, old, self._goals()[value])
            return
        if key == "side" and value not in names(scenario, "side"):
            value = None
        self.put(number, replace(old, **{key: value}), f"objective {number} {key}")

    def _goals(self) -> dict[str, Goal]:
        has_sides = bool(self.document.scenario.figures)
        return {text: goal for goal, text in GOALS.items() if has_sides or goal in OPEN_TO_ALL}

    def _set_goal(self, number: int | None, old: Objective, goal: Goal) -> None:
        """Give an objective a goal, with a likely side and figure, and a zone if it needs one."""
        position, figures = self.document.position, self.document.scenario.figures
        side, figure = old.side, None
        if side is None and goal not in OPEN_TO_ALL:
            free = sorted(figures, key=lambda s: (s.captive, bool(position.seats[s.side].doctrine)))
            side = free[0].side
        if goal in WITH_A_FIGURE:
            likely = {
                "rescue": lambda sheet: sheet.captive,
                "defeat": lambda sheet: position.is_enemy(position[sheet.name], side or ""),
                "protect": lambda sheet: sheet.side == side,
            }[goal]
            figure = next(filter(likely, figures), figures[-1]).name
        new = replace(old, goal=goal, side=side, figure=figure)
        if goal not in WITH_A_ZONE:
            self.put(number, replace(new, zone=(), name=""))
        elif new.zone:
            self.put(number, new)
        else:
            self.zone_wanted.emit(lambda ring: self.put(number, replace(new, zone=ring)))
