"""The editor's Terrain tab: what is selected, the ready pieces, snapping and the probe."""

import tomllib
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from tabletop.board.editing import Kind, changed, pieces
from tabletop.board.mentions import names, with_name
from tabletop.board.roofs import with_parapet
from tabletop.board.scenario import Stance
from tabletop.bundled import resource
from tabletop.geometry.materials import Scenery
from tabletop.geometry.relief import Platform, Stairs
from tabletop.geometry.walls import Wall, WallKind, repaired
from tabletop.systems.protocol.display import Field
from tabletop.text import counted
from tabletop.ui.common.widgets import button, label, say
from tabletop.ui.editor.lengths import height
from tabletop.ui.editor.live_form import LiveForm
from tabletop.ui.editor.piece_forms import AUTOMATIC, FORMS, wall_heights, with_values
from tabletop.ui.editor.scene import EditorScene
from tabletop.ui.editor.selection import SelectionEditor

DRAWN: dict[str, tuple[Kind, object]] = {
    "Trench": ("platform", Platform((), -1.2)),
    "Ladder": ("stairs", Stairs(((0, 0), (0, 0)), ladder=True)),
    "Floor": ("scenery", Scenery((), "planks")),
    "Track": ("scenery", Scenery((), "rails")),
}
"""The ready pieces that are drawn to size."""


class TerrainTab(QWidget):
    piece_chosen = Signal(object)
    drawing_chosen = Signal(str, object)
    """Emitted with a kind of piece, and a blank one that is to be drawn."""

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
        for n, (name, drawn) in enumerate(DRAWN.items(), len(ready)):
            palette.addWidget(
                button(name, partial(self.drawing_chosen.emit, *drawn)), *divmod(n, 3)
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
        return next((kind for kind in FORMS if self._document.selected(kind)), None)

    def refresh(self) -> None:
        document, scene, kind = self._document, self._scene, self._kind()
        heights = wall_heights(document)
        chosen = (
            [pieces(document.scenario, kind)[n] for n in document.selected(kind)] if kind else []
        )
        noun = FORMS[kind].noun if kind else ""
        if kind == "wall" and all(wall.kind == "door" for wall in chosen):
            noun = "door"
        say(self.heading, f"{counted(len(chosen), noun)} selected" if kind else "")
        each = [FORMS[kind].fields(document, piece) for piece in chosen] if kind else []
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

    def _change(self, key: str, typed: Any) -> None:
        document, kind = self._document, self._kind()
        assert kind
        scenario, form = document.scenario, FORMS[kind]
        items = {item for item in document.selection if item[0] == kind}
        if key == "parapet":
            for number in document.selected(kind):
                scenario = with_parapet(scenario, scenario.map.platforms[number], typed)
            document.change(scenario, select=items)
            return
        is_unset = (key, typed) == ("material", AUTOMATIC)
        new: dict[str, Any] = {key: None if is_unset else form.value(document, key, typed)}
        if key in ("open", "locked") and typed:
            new = {"open": False, "locked": False} | new
        after = changed(scenario, items, lambda _, p: form.checked(with_values(p, new)))
        if key == "name" and new[key]:
            for old in set(names(scenario, "door")) - set(names(after, "door")):
                after = with_name(after, "door", old, new[key])
        document.change(after)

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
        kind: WallKind = "solid" if piece.get("closed") else "wall"
        (wall,) = repaired(Wall(points, kind, tall, name=name, material=piece["material"]))
        self.piece_chosen.emit(wall)
