"""The menu that a right-click on the map opens."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from tabletop.board.commands import change_wall
from tabletop.board.facts import Habituated, Surveyed, Veiled
from tabletop.board.position import Veil
from tabletop.geometry.plane import bearing
from tabletop.text import capital, yards
from tabletop.ui.canvas_view import Pointer
from tabletop.ui.offers import add_offers
from tabletop.ui.session import Session
from tabletop.ui.widgets import caption, entry

VEILS: dict[str, Veil | None] = {"As sight allows": None, "Never": "hidden", "Always": "revealed"}


def map_menu(session: Session, pointer: Pointer, parent: QWidget) -> QMenu:
    menu, position = QMenu(parent), session.position
    if draft := session.draft:
        if draft.handles:
            shorter = draft.through(draft.handles[:-1])
            entry(menu, "Drop the last waypoint", partial(session.redraft, shorter))
        entry(menu, "Cancel the order", session.cancel)
        menu.addSeparator()
        figure = position[draft.figure]
        if position.terrain.hexes:
            figure = replace(figure, at=(figure.at, *draft.order.path)[-1])
        ways = {
            "this way": bearing(figure.at, pointer.at),
            "the nearest enemy": position.towards_nearest_enemy(figure),
        }
        if pointer.figure == figure.name:
            del ways["this way"]
        for way, degrees in ways.items():
            entry(
                menu, f"{figure.name} faces {way}", partial(session.redraft, draft.facing(degrees))
            )
    menu.addSeparator()
    for (name, key), habit in position.seats.habits.items():
        if name == pointer.figure:
            topic = position.seats.topics[key]
            ask_again = partial(session.settle, Habituated(name, key, None, topic))
            entry(menu, f"Ask {name} again about {topic} (now {habit})", ask_again)
    if session.viewer is None:
        _referee_entries(menu, session, pointer)
    return menu


def _referee_entries(menu: QMenu, session: Session, pointer: Pointer) -> None:
    position, name = session.position, pointer.figure
    add_offers(menu, session, session.match.system.rulings.commands(position, name, pointer.at))
    if name:
        players = menu.addMenu(caption(f"Other sides see {name}"))
        for text, veil in VEILS.items():
            is_so = position.veils.get(name) == veil
            entry(players, text, partial(session.settle, Veiled(name, veil)), is_so)
    elif position.rules.fog:
        entry(
            menu, "Reveal the ground in view of here", partial(session.settle, Surveyed(pointer.at))
        )
    number = position.terrain.nearest_wall(pointer.at, pointer.grip)
    if number is not None:
        menu.addSeparator()
        _wall_entries(menu, session, number)


def _wall_entries(menu: QMenu, session: Session, number: int) -> None:
    terrain = session.position.terrain
    wall = terrain.walls[number]

    def change(**changes: object) -> Callable[[], None]:
        return partial(session.do, lambda referee: change_wall(referee, number, **changes))

    if wall.kind == "door":
        entry(
            menu, f"{'Shut' if wall.open else 'Open'} the {wall.label}", change(open=not wall.open)
        )
        is_secret = number in session.position.secret_doors
        hide = partial(session.settle, Veiled(number, None if is_secret else "hidden"))
        entry(menu, "Secret: the players see a wall", hide, is_secret)
        entry(menu, "Make it a window", change(kind="window", open=False))
    elif wall.kind == "window":
        entry(menu, "Make it a door", change(kind="door"))
    else:
        heights = menu.addMenu(caption(f"Height of the {wall.label}"))
        for name, height in terrain.measures.heights.items():
            text = f"{capital(name)}, {yards(height)}"
            entry(heights, text, change(height=height), wall.height == height)
        entry(heights, "Full", change(height=None), wall.height is None)
