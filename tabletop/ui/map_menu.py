"""The menu that a right-click on the map opens."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from tabletop.board.commands import change_wall
from tabletop.board.facts import Habituated
from tabletop.geometry.plane import bearing
from tabletop.text import capital, yards
from tabletop.ui.canvas_view import Pointer
from tabletop.ui.offers import add_offers, entry
from tabletop.ui.session import Session
from tabletop.ui.widgets import caption


def map_menu(session: Session, pointer: Pointer, parent: QWidget) -> QMenu:
    menu, position = QMenu(parent), session.match.position
    if draft := session.draft:
        figure = position[draft.figure]
        ways = {
            "this way": bearing(figure.at, pointer.at),
            "the nearest enemy": position.towards_nearest_enemy(figure),
        }
        for way, degrees in ways.items():
            entry(
                menu, f"{figure.name} faces {way}", partial(session.redraft, draft.facing(degrees))
            )
    menu.addSeparator()
    add_offers(menu, session, session.match.system.rulings(position, pointer.figure, pointer.at))
    for (name, topic), habit in position.seats.habits.items():
        if name == pointer.figure:
            ask_again = partial(session.settle, Habituated(name, topic, None))
            entry(menu, f"Ask {name} again about {topic} (now {habit})", ask_again)
    number = position.terrain.nearest_wall(pointer.at, pointer.grip)
    if number is not None:
        menu.addSeparator()
        _wall_entries(menu, session, number)
    return menu


def _wall_entries(menu: QMenu, session: Session, number: int) -> None:
    terrain = session.position.terrain
    wall = terrain.walls[number]

    def change(**changes: object) -> Callable[[], None]:
        return partial(session.do, lambda referee: change_wall(referee, number, **changes))

    if wall.kind == "door":
        entry(
            menu, f"{'Shut' if wall.open else 'Open'} the {wall.label}", change(open=not wall.open)
        )
        entry(menu, "Make it a window", change(kind="window", open=False))
    elif wall.kind == "window":
        entry(menu, "Make it a door", change(kind="door"))
    else:
        heights = menu.addMenu(caption(f"Height of the {wall.label}"))
        for name, height in terrain.measures.heights.items():
            text = f"{capital(name)}, {yards(height)}"
            entry(heights, text, change(height=height), wall.height == height)
        entry(heights, "Full", change(height=None), wall.height is None)
