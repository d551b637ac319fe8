"""Every menu entry and shortcut, declared once."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from PySide6.QtGui import QKeySequence

if TYPE_CHECKING:
    from tabletop.ui.app.documents import Documents
    from tabletop.ui.canvas.view import CanvasView
    from tabletop.ui.editor.document import Document
    from tabletop.ui.editor.page import EditorPage
    from tabletop.ui.models.table_model import TableModel
    from tabletop.ui.table.page import TablePage

Key = QKeySequence.StandardKey


class MenuHost(Protocol):
    """What the menus need of the main window."""

    documents: Documents

    @property
    def table(self) -> TablePage: ...
    @property
    def editor(self) -> EditorPage: ...
    @property
    def view(self) -> CanvasView: ...
    @property
    def history(self) -> TableModel | Document | None: ...
    def preference(self, name: str) -> Any: ...
    def prefer(self, name: str, value: object) -> None: ...
    def welcome(self) -> None: ...
    def report(self) -> None: ...
    def next_game(self) -> None: ...
    def replay(self) -> None: ...
    def plan(self) -> None: ...
    def set_up_players(self) -> None: ...
    def read(self, page: str, heading: str = "") -> None: ...
    def house_rules(self) -> None: ...
    def close(self) -> bool: ...


def _in_play(window: MenuHost) -> bool:
    return window.documents.session is not None


def _editing(window: MenuHost) -> bool:
    return window.documents.document is not None and not _in_play(window)


def _on_a_map(window: MenuHost) -> bool:
    return _in_play(window) or _editing(window)


def _unveiled(window: MenuHost) -> bool:
    return _in_play(window) and not window.table.model.is_curtained


def _refereeing(window: MenuHost) -> bool:
    return _in_play(window) and window.table.model.viewer.is_referee


def _all_is_told(window: MenuHost) -> bool:
    return _refereeing(window) or (_in_play(window) and bool(window.table.model.position.ending))


def _playable(window: MenuHost) -> bool:
    return _unveiled(window) and not window.table.model.form


def _drafting(window: MenuHost) -> bool:
    return _playable(window) and window.table.model.draft is not None


def _always(window: MenuHost) -> bool:
    return True


@dataclass(frozen=True)
class MenuItem:
    text: str
    run: Callable[[MenuHost], object]
    keys: tuple[str | Key, ...] = ()
    enabled: Callable[[MenuHost], bool] = _in_play
    checked: Callable[[MenuHost], bool] | None = None
    icon: str = ""
    """The name of its icon. An item that has one is also on the tool rail."""
    repeats: bool = True
    """Whether holding its key down runs it again and again."""

    def shortcuts(self) -> list[QKeySequence]:
        typed = [QKeySequence(key) for key in self.keys if isinstance(key, str)]
        standard = (QKeySequence.keyBindings(key) for key in self.keys if not isinstance(key, str))
        return typed + [sequence for bindings in standard for sequence in bindings]


def _setting(text: str, name: str, value: object) -> MenuItem:
    return MenuItem(
        text, lambda w: w.prefer(name, value), (), _always, lambda w: w.preference(name) == value
    )


def _tool(text: str, name: str, key: str, icon: str) -> MenuItem:
    return MenuItem(
        text,
        lambda w: w.table.use(name),
        (key,),
        _refereeing if name == "referee" else _in_play,
        lambda w: _in_play(w) and w.table.is_using(name),
        icon,
    )


RECENT = MenuItem("Open &recent", lambda w: None, enabled=_always)
AUTOSAVES = MenuItem("Open an a&utosave", lambda w: None, enabled=_always)
MENUS: dict[str, list[MenuItem | None]] = {
    "&File": [
        MenuItem("&New game…", lambda w: w.welcome(), (Key.New,), _always),
        MenuItem("&Build a scenario", lambda w: w.documents.new_scenario(), ("Ctrl+B",), _always),
        MenuItem("&Open…", lambda w: w.documents.browse(), (Key.Open,), _always),
        RECENT,
        AUTOSAVES,
        None,
        MenuItem(
            "&Save", lambda w: w.documents.save(), (Key.Save,), _on_a_map, icon="content-save"
        ),
        MenuItem("Save &as…", lambda w: w.documents.save_as(), ("Ctrl+Shift+S",), _on_a_map),
        MenuItem(
            "&Print the report…", lambda w: w.report(), (Key.Print,), _unveiled, icon="printer"
        ),
        None,
        MenuItem("&Quit", lambda w: w.close(), ("Ctrl+Q",), _always),
    ],
    "&Edit": [
        MenuItem(
            "&Undo",
            lambda w: w.history and w.history.undo(),
            (Key.Undo,),
            lambda w: bool(w.history and w.history.can_undo),
            icon="undo",
        ),
        MenuItem(
            "&Redo",
            lambda w: w.history and w.history.redo(),
            (Key.Redo,),
            lambda w: bool(w.history and w.history.can_redo),
            icon="redo",
        ),
        None,
        MenuItem("&Copy", lambda w: w.editor.selection_editor.copy(), (Key.Copy,), _editing),
        MenuItem("&Paste", lambda w: w.editor.selection_editor.paste(), (Key.Paste,), _editing),
        MenuItem(
            "D&uplicate", lambda w: w.editor.selection_editor.duplicate(), ("Ctrl+D",), _editing
        ),
        MenuItem("&Turn", lambda w: w.editor.selection_editor.turn(15), ("R",), _editing),
        MenuItem("&Delete", lambda w: w.editor.delete(), ("Del", "Backspace"), _editing),
        MenuItem(
            "Select &all walls",
            lambda w: w.editor.selection_editor.select_walls(),
            (Key.SelectAll,),
            _editing,
        ),
        None,
        MenuItem("&Edit this game’s scenario", lambda w: w.documents.edit_scenario(), ("Ctrl+E",)),
        MenuItem("P&lay this scenario", lambda w: w.documents.play_scenario(), ("F5",), _editing),
    ],
    "&Play": [
        MenuItem("&Go on", lambda w: w.table.go_on(), ("Return", "Enter"), repeats=False),
        MenuItem("One &step", lambda w: w.table.model.resolve(one_step=True), ("N",), _playable),
        None,
        MenuItem("Next &target", lambda w: w.table.next_target(), ("T",), _drafting),
        MenuItem("&Pin the waypoint", lambda w: w.table.pin_waypoint(), ("W",), _drafting),
        MenuItem(
            "&Drop the waypoint", lambda w: w.table.model.drop_waypoint(), ("Backspace",), _drafting
        ),
        MenuItem("&Cancel the order", lambda w: w.table.cancel(), ("Esc",), repeats=False),
        MenuItem(
            "Same &again", lambda w: w.table.model.same_again(), ("G",), _drafting, repeats=False
        ),
        MenuItem(
            "&Everyone else holds",
            lambda w: w.table.model.everyone_else_holds(),
            ("E",),
            _drafting,
            repeats=False,
        ),
        None,
        MenuItem("Sides and d&ice…", lambda w: w.table.choose_sides(), icon="account-multiple"),
        MenuItem("P&lan…", lambda w: w.plan(), ("P",), _unveiled, icon="map-marker-path"),
        MenuItem("Repla&y…", lambda w: w.replay(), ("Ctrl+R",), _unveiled),
        MenuItem("&House rules…", lambda w: w.house_rules()),
        MenuItem("Call it a dra&w", lambda w: w.table.call_a_draw()),
        MenuItem("The &next game…", lambda w: w.next_game(), enabled=_all_is_told),
    ],
    "&View": [
        _tool("Give &orders", "orders", "V", "cursor-default"),
        _tool("&Measure", "ruler", "M", "ruler"),
        _tool("Move any figure, as &referee", "referee", "X", "gavel"),
        None,
        MenuItem("&Fit the map", lambda w: w.view.fit(), ("F",), _on_a_map, icon="fit-to-screen"),
        MenuItem("Zoom &in", lambda w: w.view.zoom(1.25), ("+", "="), _on_a_map),
        MenuItem("Zoom o&ut", lambda w: w.view.zoom(0.8), ("-",), _on_a_map),
        MenuItem(
            "&Shade unseen ground",
            lambda w: w.prefer("shade", not w.preference("shade")),
            checked=lambda w: bool(w.preference("shade")),
        ),
        None,
        MenuItem("Players’ &window…", lambda w: w.set_up_players()),
        MenuItem(
            "See everything, as the referee",
            lambda w: w.table.model.referee(not w.table.model.is_refereed),
            enabled=lambda w: _in_play(w) and w.table.model.position.rules.fog,
            checked=_refereeing,
        ),
        None,
        _setting("Animate", "speed", 1.0),
        _setting("Animate quickly", "speed", 2.5),
        _setting("Do not animate", "speed", 0.0),
        None,
        _setting("&Painted table", "plain", False),
        _setting("Plain drawing", "plain", True),
        None,
        _setting("&Light", "scheme", "light"),
        _setting("&Dark", "scheme", "dark"),
        _setting("As the system is", "scheme", "system"),
        None,
        _setting("Normal text", "text", 13),
        _setting("Large text", "text", 15),
        _setting("Largest text", "text", 18),
    ],
    "&Help": [
        MenuItem("&Rules", lambda w: w.read(w.table.model.system.name), ("F1",)),
        MenuItem("Your &first game", lambda w: w.read("first-game"), enabled=_always),
        MenuItem("&Playing in the window", lambda w: w.read("playing"), enabled=_always),
        MenuItem("What each &system has", lambda w: w.read("systems"), enabled=_always),
        MenuItem("&Building a scenario", lambda w: w.read("editor"), enabled=_always),
        MenuItem("&Missions", lambda w: w.read("missions"), enabled=_always),
        MenuItem("P&lanning", lambda w: w.read("planning"), enabled=_always),
        MenuItem("Fog and the players’ &window", lambda w: w.read("table"), enabled=_always),
        MenuItem("&Guide me through a phase", lambda w: w.table.guide.begin()),
    ],
}
