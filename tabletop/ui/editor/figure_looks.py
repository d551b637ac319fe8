"""How the selected figures are told apart: their side, its colour, a miniature and a portrait."""

import base64
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from tabletop.board.editing import changed
from tabletop.board.mentions import with_name
from tabletop.board.scenario import AnyScenario, Name
from tabletop.drawing.palette import SIDE_COLOURS
from tabletop.drawing.portraits import square_portrait
from tabletop.errors import BadInput, TabletopError
from tabletop.files.disk import about, read_bytes
from tabletop.files.maps.pictures import pixels
from tabletop.files.schema import read
from tabletop.text import match
from tabletop.ui.common.file_dialogs import ask_which
from tabletop.ui.common.widgets import button, label, say
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.figure_boxes import DropDown, squeezable
from tabletop.ui.editor.figure_miniature import MiniatureControls
from tabletop.ui.editor.figure_sheet import fault_label, form_grid

PORTRAIT = 128
TYPING_SIDE = "figure side"
COLOURS = dict(
    zip(
        ("Blue", "Orange", "Purple", "Green", "Pink", "Grey", "Red", "Teal"),
        (*SIDE_COLOURS[:6], "#c03535", "#0f8794"),
        strict=True,
    )
)


def sides_on_offer(scenario: AnyScenario) -> list[str]:
    sides = list(dict.fromkeys(sheet.side for sheet in scenario.figures))
    return sides + [side for side in ("Blue", "Red") if not match(side, sides)]


def portrait_from(path: Path) -> str:
    """A picture as a portrait: upright, square, small and in base64. Raises BadInput."""
    with about(path.name):
        data = read_bytes(path)
        pixels(data)
        if (square := square_portrait(base64.b64encode(data).decode())).isNull():
            raise BadInput("the picture is damaged or too large. Export it again, smaller.")
    edge = min(square.width(), PORTRAIT)
    small = square.scaledToWidth(edge, Qt.TransformationMode.SmoothTransformation)
    out = QBuffer()
    small.save(out, "PNG" if small.hasAlphaChannel() else "JPEG", 90)  # type: ignore[call-overload]
    return base64.b64encode(out.data().data()).decode()


def portrait_icon(portrait: str) -> QIcon:
    return QIcon(QPixmap.fromImage(square_portrait(portrait)))


def on_side(document: Document, typed: str) -> AnyScenario:
    """The scenario with the selected figures moved to the side that was typed.

    A whole side that takes a new name keeps its colour, seat, allies, objectives and events. Each
    letter starts from before the typing, so passing through another side's name joins nothing.
    """
    scenario, numbers = document.before(TYPING_SIDE), document.selected("figure")
    staying = [sheet.side for n, sheet in enumerate(scenario.figures) if n not in numbers]
    side: str = read(Name, typed)
    side, old = match(side, staying) or side, scenario.figures[numbers[0]].side
    if old not in staying and side not in staying:
        scenario = replace(
            scenario,
            colours={side if s == old else s: each for s, each in scenario.colours.items()},
            allegiances=scenario.allegiances.renamed(lambda s: side if s == old else s),
            seats={side if s == old else s: each for s, each in scenario.seats.items()},
        )
        scenario = with_name(scenario, "side", old, side)
    return changed(scenario, [("figure", n) for n in numbers], lambda _, s: replace(s, side=side))


class Looks(QWidget):
    """The controls for the selected figures' side, colour, miniature and portrait."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._typing = document, False
        self._shown: object = None
        self.side, self.fault = DropDown(is_open=True), fault_label()
        self.side.setAccessibleName("Side")
        self.side.entered.connect(self._set_side)
        self.swatches: dict[str, QPushButton] = {}
        colours, pictures = QHBoxLayout(), QHBoxLayout()
        for name, colour in COLOURS.items():
            self.swatches[colour] = swatch = button("", partial(self._set_colour, colour), name)
            swatch.setAccessibleName(name)
            swatch.setStyleSheet(f"background: {colour}; color: white; padding: 1px 0;")
            squeezable(swatch)
            colours.addWidget(swatch)
        self._choose = button("Choose a picture…", self._choose_portrait)
        self._choose.setIconSize(QSize(24, 24))
        self._remove = button("Remove", partial(self._set_portrait, ""))
        self._remove.setAccessibleName("Remove the portrait")
        self._portrait = label("Portrait", wrap=False)
        squeezable(self._choose)
        pictures.addWidget(self._choose, 1)
        pictures.addWidget(self._remove)
        grid = form_grid(self)
        grid.addWidget(label("Side", wrap=False), 0, 0)
        grid.addWidget(self.side, 0, 1, 1, 3)
        grid.addWidget(self.fault, 1, 0, 1, 4)
        grid.addWidget(label("Colour", wrap=False), 2, 0)
        grid.addLayout(colours, 2, 1, 1, 3)
        grid.addWidget(self._portrait, 3, 0)
        grid.addLayout(pictures, 3, 1, 1, 3)
        self.miniature = MiniatureControls(document)
        grid.addWidget(self.miniature, 4, 0, 1, 4)

    def refresh(self) -> None:
        scenario, numbers = self._document.scenario, self._document.selected("figure")
        sheets = [scenario.figures[number] for number in numbers]
        self.setVisible(bool(sheets))
        self.miniature.display(sheets)
        sides = {sheet.side for sheet in sheets}
        side = sides.pop() if len(sides) == 1 else ""
        is_same = self._shown == (numbers, side) and self.side.hasFocus()
        self._shown = numbers, side
        if not (self._typing or is_same):
            self.side.offer(sides_on_offer(scenario), side, "" if side else "several sides")
            say(self.fault, "")
        for colour, swatch in self.swatches.items():
            swatch.setText("✓" if colour == scenario.colours.get(side, "").lower() else "")
            swatch.setEnabled(bool(side))
        portrait = sheets[0].portrait if len(sheets) == 1 else ""
        self._choose.setIcon(portrait_icon(portrait))
        self._choose.setText("Change…" if portrait else "Choose a picture…")
        self._remove.setVisible(bool(portrait))
        self._choose.setVisible(len(sheets) == 1)
        self._portrait.setVisible(len(sheets) == 1)

    def _set_side(self, typed: str) -> None:
        self._typing = True
        try:
            self._document.change(on_side(self._document, typed), topic=TYPING_SIDE)
            say(self.fault, "")
        except TabletopError as fault:
            say(self.fault, f"Side: {fault}")
        finally:
            self._typing = False

    def _set_colour(self, colour: str) -> None:
        """Give the selected side a colour. Choosing the same one again restores the default."""
        scenario = self._document.scenario
        side = scenario.figures[self._document.selected("figure")[0]].side
        colours = scenario.colours | {side: colour}
        if colours == scenario.colours:
            del colours[side]
        self._document.attempt(replace(scenario, colours=colours))

    def _choose_portrait(self) -> None:
        if name := ask_which(self, "Choose a portrait", "", "Pictures (*.png *.jpg *.jpeg *.webp)"):
            try:
                self._set_portrait(portrait_from(Path(name)))
            except TabletopError as fault:
                self._document.said.emit(str(fault))

    def _set_portrait(self, portrait: str) -> None:
        document = self._document
        items = [item for item in document.selection if item[0] == "figure"]
        document.attempt(
            changed(document.scenario, items, lambda _, s: replace(s, portrait=portrait))
        )
