"""The menu that a right-click on the map opens."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from tabletop.board.facing import default_facing
from tabletop.geometry.plane import bearing
from tabletop.session.intents import Face, Spot
from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.common.widgets import entry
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
