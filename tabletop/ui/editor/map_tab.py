"""The editor's Map tab: the picture, the scale, the grid, the floor and the light."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from tabletop.board.editing import rescaled
from tabletop.errors import BadInput, TabletopError
from tabletop.files.lengths import length, number
from tabletop.files.opening import open_session
from tabletop.files.scenarios.reading import UNTITLED
from tabletop.geometry.lamps import LIGHTS, Light
from tabletop.geometry.materials import SURFACES, Material
from tabletop.geometry.plane import Point
from tabletop.progress import Cancelled
from tabletop.systems.protocol.display import Field
from tabletop.text import counted
from tabletop.ui.common.background import run_in_background
from tabletop.ui.common.file_dialogs import ask_which
from tabletop.ui.common.widgets import button, label
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.lengths import shown
from tabletop.ui.editor.live_form import LiveForm
from tabletop.ui.editor.piece_forms import material_field

MAPS = "*.dd2vtt *.df2vtt *.uvtt *.json *.png *.jpg *.jpeg *.webp"


class MapTab(QWidget):
    measuring = Signal()
    resized = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._line: tuple[Point, Point] | None = None
        self.form, self.summary = LiveForm(self._apply), label(role="dim")
        self._measure = button("Set the scale by two clicks", self.measuring.emit)
        column = QVBoxLayout(self)
        column.addWidget(button("Use a map or a picture…", self._browse))
        column.addWidget(label("Or drop a map or any picture on the window.", "dim"))
        for widget in (self._measure, self.form, self.summary):
            column.addWidget(widget)
        column.addStretch(1)
        document.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        scenario = self._document.scenario
        battlemap, (width, height) = scenario.map, scenario.map.size
        fields = [Field("line", "That line is", "")] if self._line else []
        fields.append(Field("square", "A square is", shown(battlemap.square)))
        if scenario.picture or scenario.map_file:
            fields += [
                Field("squares", "Squares across", f"{round(width / battlemap.square, 2):g}"),
                Field("x", "Shift the grid right", shown(battlemap.grid_origin[0])),
                Field("y", "Shift the grid down", shown(battlemap.grid_origin[1])),
            ]
        else:
            fields += [
                Field("width", "Width", shown(width)),
                Field("height", "Height", shown(height)),
            ]
        if not scenario.picture:
            fields.append(material_field("floor", battlemap.floor, SURFACES))
        self.form.display([*fields, Field("light", "Light", battlemap.light, LIGHTS)])
        self._measure.setVisible(bool(scenario.picture))
        walls = counted(len(battlemap.walls), "wall")
        self.summary.setText(
            f"{width:.1f} × {height:.1f} yd, with {walls}. Lengths may be in yd, ft or m."
        )

    def measured(self, start: Point, end: Point) -> None:
        self._line = start, end
        self.refresh()
        self.form.editors["line"].show()
        self.form.editors["line"].setFocus()

    def use_map(self, path: Path) -> None:
        """Replace the map and its terrain with those in a file. The figures stay, if they can."""
        document = self._document
        try:
            new = run_in_background(
                self, f"Opening {path.name}", lambda: open_session(path)
            ).scenario
            width, height = new.map.size
            figures = (
                replace(s, at=(min(s.at[0], width), min(s.at[1], height)))
                for s in document.scenario.figures
            )
            title = new.title if document.scenario.title == UNTITLED else document.scenario.title
            taken: dict[str, Any] = {
                key: getattr(new, key) for key in ("map", "picture", "map_file")
            }
            document.change(
                replace(document.scenario, title=title, figures=tuple(figures), **taken), select=()
            )
        except Cancelled:
            return
        except TabletopError as fault:
            document.said.emit(str(fault))
            return
        self.resized.emit()
        document.said.emit(
            "\n".join(
                [f"{path.name} is read, with {counted(len(new.map.walls), 'wall')}.", *new.warnings]
            )
        )

    def _browse(self) -> None:
        if path := ask_which(self, "Use a map or a picture", "", f"Maps and pictures ({MAPS})"):
            self.use_map(Path(path))

    def _apply(self, key: str, text: str) -> None:
        scenario, line = self._document.scenario, self._line
        old = scenario.map
        if key == "light":
            new = replace(old, light=cast(Light, text))
        elif key == "floor":
            new = replace(old, floor=cast(Material, text))
        elif key in ("x", "y"):
            shift, (x, y) = length(text, least=-1000), old.grid_origin
            new = replace(old, grid_origin=(shift, y) if key == "x" else (x, shift))
        elif key in ("width", "height"):
            side = length(text, least=1)
            new = replace(old, size=(side, old.size[1]) if key == "width" else (old.size[0], side))
        elif key == "square" and not (scenario.picture or scenario.map_file):
            new = replace(old, square=length(text))
        elif key == "square":
            scenario = rescaled(scenario, length(text) / old.square)
            new = scenario.map
        else:
            factor = (
                length(text) / math.dist(*line)
                if line and key == "line"
                else number(text) * old.square / old.size[0]
            )
            scenario = rescaled(scenario, factor)
            new = replace(scenario.map, square=old.square)
        if min(new.size) < 1:
            raise BadInput("That would make the map less than a yard across.")
        self._line = None
        try:
            self._document.change(replace(scenario, map=new))
        except TabletopError:
            self._line = line
            raise
        if new.size != old.size or line:
            self.resized.emit()
