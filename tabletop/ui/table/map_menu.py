"""The menu that a right-click on the map opens."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from PySide6.QtWidgets import QMenu, QWidget

from tabletop.board.editing import fresh_name
from tabletop.board.facing import default_facing
from tabletop.board.landscaping import Drawable
from tabletop.errors import TabletopError
from tabletop.files.rosters.library import Library, templates
from tabletop.geometry.plane import Point, bearing
from tabletop.session.intents import Enlist, Face, Spot
from tabletop.text import capital
from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.common.widgets import caption, entry
from tabletop.ui.models.view_model import PlayModel
from tabletop.ui.panels.offers import add_offers


def map_menu(model: PlayModel, pointer: Pointer, parent: QWidget) -> QMenu:
    """The menu for a spot on the map: the draft's own entries, then what is on offer there."""
    menu = QMenu(parent)
    if draft := model.draft:
        if draft.handles:
            entry(menu, "Drop the last waypoint", model.drop_waypoint)
        entry(menu, "Cancel the order", model.cancel)
        menu.addSeparator()
        known = model.known
        figure = known[draft.figure]
        if known.terrain.hexes:
            figure = replace(figure, at=(figure.at, *draft.order.path)[-1])
        ways = {
            "this way": bearing(figure.at, pointer.at),
            "the nearest enemy": default_facing(known, figure),
        }
        if pointer.figure == figure.name:
            del ways["this way"]
        for way, degrees in ways.items():
            entry(menu, f"{figure.name} faces {way}", partial(model.send, Face(degrees)))
    menu.addSeparator()
    spot = Spot(pointer.at, pointer.figure, pointer.grip)
    add_offers(menu, model, model.offers_at(spot), spot)
    return menu


def add_referees_menus(
    menu: QMenu, model: PlayModel, at: Point, library: Path | None, draw: Callable[[Drawable], None]
) -> None:
    """Adds the submenus that draw terrain, and that put down a ready-made figure."""
    menu.addSeparator()
    drawing = menu.addMenu("Draw")
    for what in get_args(Drawable):
        entry(drawing, capital(what), partial(draw, what))
    shelf = menu.addMenu("Add a ready-made figure")
    shelf.aboutToShow.connect(partial(_fill_shelf, shelf, model, at, library))


def _fill_shelf(shelf: QMenu, model: PlayModel, at: Point, library: Path | None) -> None:
    """Lists the templates and the library, each with the sides that it may join."""
    if not shelf.isEmpty():
        return
    position, groups = model.position, [templates(model.system)]
    try:
        groups += [Library(library, model.system).sheets()] if library else []
    except TabletopError as fault:
        model.refused.emit(str(fault))
    for sheets in groups:
        shelf.addSeparator()
        for sheet in sheets:
            sides = shelf.addMenu(caption(sheet.name))
            name = fresh_name(sheet.name, position.figures)
            for side in position.sides or (sheet.side,):
                request = Enlist(replace(sheet, name=name, side=side, at=at))
                entry(sides, side, partial(model.send, request))
