"""An order that is being put together, before it is declared."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from tabletop.board.placing import snapped
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import MAX_WAYPOINTS, Order
from tabletop.board.switching import switched, switching
from tabletop.engine.facts import Fact
from tabletop.errors import Refused
from tabletop.geometry.movement.paths import Path
from tabletop.geometry.plane import Point, distance_to
from tabletop.session import lamps
from tabletop.session.intents import Drafting, Face, PointAt, Repeat, Restart
from tabletop.session.view import DraftView
from tabletop.systems.common.captives import chosen_captive
from tabletop.systems.protocol.display import Pick, Plot, Press
from tabletop.systems.protocol.system import AnySystem


@dataclass(frozen=True, eq=False)
class Draft:
    """An order being drawn up. It keeps the picked points, for a new stance to reach further."""

    system: AnySystem
    position: AnyPosition
    """The position as it is known to whoever draws the order up."""
    wanted: Order
    picked: tuple[Point, ...]
    pointed_at: str | None = None
    is_dragging: bool = False
    remarks: tuple[str, ...] = ()
    """What has become of the figure's written order. They are its side's secret."""
    is_written: bool = False
    """Whether it is still what the figure's written order made it, with no gesture since."""
    preface: tuple[Fact[Any], ...] = ()
    """What to record before the order, for as long as it is the written order's fallback."""

    @classmethod
    def of(cls, system: AnySystem, position: AnyPosition, order: Order) -> "Draft":
        return cls(system, position, order, order.path)

    @cached_property
    def waypoints(self) -> tuple[Point, ...]:
        return tuple(snapped(self.position.terrain, at) for at in self.picked[:MAX_WAYPOINTS])

    @cached_property
    def order(self) -> Order:
        order: Order = self.system.editor.amend(self.position, self.wanted, Plot(self.waypoints))
        return order

    @cached_property
    def view(self) -> DraftView[Order]:
        editor, order = self.system.editor, self.order
        position = switched(self.position, order)
        previewer = editor.quick_preview if self.is_dragging else editor.preview
        preview = previewer(position, order, self.pointed_at)
        rows = *editor.controls(position, order), lamps.lamp_controls(self.position, order)
        return DraftView(
            order,
            self.waypoints,
            self._handles(),
            self.pointed_at,
            tuple(map(tuple, rows if rows[-1] else rows[:-1])),
            replace(
                preview,
                marks=(*preview.marks, *lamps.light_at_the_landing(position, order, preview.marks)),
                objections=(*self._objections(), *preview.objections),
                cautions=(*self.remarks, *self._cautions(), *preview.cautions),
            ),
            can_repeat=position.remember(editor.again, order.figure) is not None,
        )

    def after(self, gesture: Drafting) -> "Draft":
        """The draft after a gesture.

        One at a figure that is not in the position changes nothing.
        """
        if self.is_written and not isinstance(gesture, PointAt):
            return replace(self, is_written=False, preface=()).after(gesture)
        system, position, name = self.system, self.position, self.wanted.figure
        match gesture:
            case Plot(waypoints, is_dragging):
                return replace(self, picked=waypoints, is_dragging=is_dragging)
            case Face(degrees):
                return replace(self, wanted=replace(self.wanted, facing=degrees))
            case PointAt(other):
                return self._pointing_at(other if other in position.figures else None)
            case Restart():
                return replace(self, wanted=system.rules.hold(position, name), picked=())
            case Repeat():
                last = position.remember(system.editor.again, name)
                last = last and replace(last, lamp=None, lamp_at=None)
                return replace(self, wanted=last, picked=last.path) if last else self
            case Press(key) if key.startswith(lamps.KEY):
                return replace(self, wanted=lamps.pressed(position, self.wanted, key))
            case Pick(other) if other not in position.figures:
                return self
        wanted = system.editor.amend(position, self.order, gesture)
        # Choosing a captive plots the way to it, or gives up a move in order to free it.
        is_plotted = (
            chosen_captive(position, self.order, gesture) and wanted.path != self.order.path
        )
        return replace(self, wanted=wanted, picked=wanted.path if is_plotted else self.picked)

    def on(self, position: AnyPosition) -> "Draft":
        """The same wishes, drawn up afresh in another position."""
        if position is self.position:
            return self
        return replace(self, position=position).after(PointAt(self.pointed_at))

    def _objections(self) -> tuple[str, ...]:
        """The objections that hold in every system."""
        try:
            switching(self.position, self.order)
        except Refused as refusal:
            return tuple(refusal.reasons)
        return ()

    def _cautions(self) -> tuple[str, ...]:
        """The warnings that hold in every system."""
        figure, target = self.position[self.order.figure], self.order.target
        other = self.position.figures.get(target or "")
        if (
            other
            and not self.position.are_allies(other, figure)
            and self.position.is_hidden(other.name)
        ):
            return (f"{target} is hidden from {figure.side}. Right-click {target} to reveal it.",)
        return ()

    def _pointing_at(self, name: str | None) -> "Draft":
        if name == self.pointed_at:
            return self
        draft = replace(self, pointed_at=name)
        if "order" in vars(self):  # Plotting the path again would give the same order.
            vars(draft)["order"] = self.order
        return draft

    def _handles(self) -> tuple[Point, ...]:
        path = Path.through(self.position[self.order.figure].at, self.order.path)
        near = 1.5 * self.position.terrain.measures.radius
        reached: list[Point] = []
        for number, point in enumerate(self.waypoints, 1):
            missed = all(distance_to(point, a, b) > near for a, b, *_ in path.legs())
            if missed or number == len(self.waypoints):
                repeats = reached and math.dist(reached[-1], path.end) < 0.01
                return (*reached, path.end) if path.length and not repeats else tuple(reached)
            reached.append(point)
        return ()
