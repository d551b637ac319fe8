"""The menu that a right-click on the map opens."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from tabletop.board.commands import change_wall
from tabletop.geometry.plane import bearing
from tabletop.text import capital, yards
from tabletop.ui.session import Session
from tabletop.ui.tools import Pointer
from tabletop.ui.widgets import caption


def entry(
    menu: QMenu, text: str, chosen: Callable[[], object], checked: bool | None = None
) -> None:
    action = menu.addAction(caption(text))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: chosen())


def map_menu(session: Session, pointer: Pointer, parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    if draft := session.draft:
        degrees = round(bearing(session.position[draft.figure].at, pointer.at))
        entry(
            menu, f"{draft.figure} faces this way", lambda: session.redraft(draft.facing(degrees))
        )
        if draft.order.facing is not None:
            face = partial(session.redraft, draft.facing(None))
            entry(menu, f"{draft.figure} faces the nearest enemy", face)
    number = session.position.terrain.nearest_wall(pointer.at, pointer.grip)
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
