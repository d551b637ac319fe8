"""The editor's Terrain tab: what is selected, the ready pieces, snapping and the probe."""

import tomllib
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from tabletop.board.editing import Kind, changed, pieces
from tabletop.board.scenario import Stance
from tabletop.bundled import resource
from tabletop.errors import BadInput
from tabletop.files.lengths import length, number
from tabletop.geometry.walls import Blocks, Wall, WallKind, repaired
from tabletop.systems.protocol.display import Field
from tabletop.text import counted
from tabletop.ui.common.widgets import button, label, say
from tabletop.ui.editor.lengths import height, height_name, shown
from tabletop.ui.editor.live_form import LiveForm
from tabletop.ui.editor.scene import EditorScene
from tabletop.ui.editor.selection import SelectionEditor

ANY_SIDE, STOPS = "any side", "stops shots"
NOUNS: dict[Kind, str] = {"wall": "wall", "ground": "zone", "objective": "objective"}


class TerrainTab(QWidget):
    piece_chosen = Signal(object)

    def __init__(self, scene: EditorScene, selection_editor: SelectionEditor) -> None:
        super().__init__()
        self._scene, self._document = scene, scene.document
        self.new_height = "full"
        self.heading = label(role="heading")
        self.form, self.settings = LiveForm(self._change), LiveForm(self._prefer)
        ready = tomllib.loads(resource("templates", "pieces.toml").read_text(encoding="utf-8"))
        palette, selectors = QGridLayout(), QGridLayout()
        for n, (name, piece) in enumerate(ready.items()):
            palette.addWidget(
                button(name.title(), partial(self._choose, name, piece)), *divmod(n, 3)
            )
        for n, (text, kind) in enumerate(
            [("Select all walls", "wall"), ("Select all objects", "solid")]
        ):
            selectors.addWidget(button(text, partial(selection_editor.select_walls, kind)), 0, n)
        column = QVBoxLayout(self)
        column.addWidget(label("Ready pieces", "heading"))
        column.addLayout(palette)
        column.addLayout(selectors)
        column.addWidget(self.heading)
        column.addWidget(self.form)
        column.addWidget(label("Drawing and probing", "heading"))
        column.addWidget(self.settings)
        column.addStretch(1)
        self._document.changed.connect(self.refresh)
        self.refresh()

    def _kind(self) -> Kind | None:
        return next((kind for kind in NOUNS if self._document.selected(kind)), None)

    def refresh(self) -> None:
        document, scene, kind = self._document, self._scene, self._kind()
        heights = ("full", *document.scenario.rules.geometry.heights)
        chosen = (
            [pieces(document.scenario, kind)[n] for n in document.selected(kind)] if kind else []
        )
        say(self.heading, f"{counted(len(chosen), NOUNS[kind])} selected" if kind else "")
        each = [self._fields(kind, piece, heights) for piece in chosen] if kind else []
        # A value that differs within the selection is shown empty, and kept unless it is changed.
        self.form.display(
            [
                alike[0]
                if len({f.value for f in alike}) == 1 or not isinstance(alike[0].value, str)
                else replace(alike[0], value="")
                for alike in zip(*each, strict=False)
            ]
        )
        self.settings.display(
            [
                Field("height", "Height of new walls", self.new_height, heights),
                Field("snaps_to_grid", "Snap to the grid", scene.snaps_to_grid),
                Field("snaps_to_walls", "Snap to wall ends", scene.snaps_to_walls),
                Field("shooter", "The probe’s shooter", scene.probe.shooter, get_args(Stance)),
                Field("target", "The probe’s target", scene.probe.target, get_args(Stance)),
            ]
        )

    def _fields(self, kind: Kind, piece: Any, heights: tuple[str, ...]) -> list[Field]:
        name = Field("name", "Name", piece.name)
        if kind == "ground":
            return [name, Field("tn", "Terrain TN", piece.tn, limits=(1, 10))]
        if kind == "objective":
            return [
                name,
                Field("goal", "To win", piece.goal, ("reach", "hold")),
                Field(
                    "side",
                    "For",
                    piece.side or ANY_SIDE,
                    (ANY_SIDE, *self._document.position.sides),
                ),
                Field("rounds", "Rounds to hold it", piece.rounds, limits=(1, 100)),
            ]
        measures = self._document.scenario.rules.geometry
        armour = STOPS if piece.armour is None else str(piece.armour)
        return [
            Field("height", "Height", height_name(piece.height, measures), heights, is_open=True),
            Field("kind", "Kind", piece.kind, get_args(WallKind)),
            name,
            Field("blocks", "Blocks", piece.blocks, get_args(Blocks)),
            Field("armour", "Armour", armour, (STOPS, "1", "2", "3", "5"), is_open=True),
            Field("bottom", "Lower edge at", shown(piece.bottom)),
            *([Field("open", "Starts open", piece.open)] if piece.kind == "door" else []),
        ]

    def _change(self, key: str, value: Any) -> None:
        document, kind = self._document, self._kind()
        if key == "height":
            value = height(value, document.scenario.rules.geometry)
        elif key == "bottom":
            value = length(value, least=0)
        elif key == "armour":
            value = None if value in (STOPS, "") else min(100, round(number(value, least=0)))
        elif key == "side" and value == ANY_SIDE:
            value = None

        def change(_: Kind, piece: Any) -> Any:
            piece = replace(piece, **{key: value})
            return _checked(piece) if kind == "wall" else piece

        items = {item for item in document.selection if item[0] == kind}
        document.change(changed(document.scenario, items, change))

    def _prefer(self, key: str, value: Any) -> None:
        if key == "height":
            self.new_height = value
        else:
            setattr(self._scene.probe if key in ("shooter", "target") else self._scene, key, value)
        self._scene.update()
        self.refresh()

    def _choose(self, name: str, piece: dict[str, Any]) -> None:
        tall = height(piece["height"], self._document.scenario.rules.geometry)
        points = tuple((x, y) for x, y in piece["points"])
        (wall,) = repaired(
            Wall(points, "solid" if piece.get("closed") else "wall", tall, name=name)
        )
        self.piece_chosen.emit(wall)


def _checked(wall: Wall) -> Wall:
    if not wall.bottom < wall.top or (wall.height or 0) > 1000:
        raise BadInput("A wall’s height must be above its lower edge, and at most 1,000 yd.")
    parts = repaired(replace(wall, open=wall.open and wall.kind == "door"))
    if len(parts) != 1 or parts[0].kind != wall.kind:
        raise BadInput("A solid needs an outline that encloses one area.")
    return parts[0]
