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


class Commanded(Protocol):
    """What the commands need of the main window."""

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
    def replay(self) -> None: ...
    def plan(self) -> None: ...
    def set_up_players(self) -> None: ...
    def read(self, page: str, heading: str = "") -> None: ...
    def house_rules(self) -> None: ...
    def close(self) -> bool: ...


def _in_play(window: Commanded) -> bool:
    return window.documents.session is not None


def _editing(window: Commanded) -> bool:
    return window.documents.document is not None and not _in_play(window)


def _on_a_map(window: Commanded) -> bool:
    return _in_play(window) or _editing(window)


def _unveiled(window: Commanded) -> bool:
    return _in_play(window) and not window.table.model.is_curtained


def _refereeing(window: Commanded) -> bool:
    return _in_play(window) and window.table.model.viewer.is_referee


def _drafting(window: Commanded) -> bool:
    return _unveiled(window) and window.table.model.draft is not None


def _always(window: Commanded) -> bool:
    return True


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[Commanded], object]
    keys: tuple[str | Key, ...] = ()
    enabled: Callable[[Commanded], bool] = _in_play
    checked: Callable[[Commanded], bool] | None = None
    icon: str = ""
    """One with an icon is also on the tool rail."""

    def shortcuts(self) -> list[QKeySequence]:
        typed = [QKeySequence(key) for key in self.keys if isinstance(key, str)]
        standard = (QKeySequence.keyBindings(key) for key in self.keys if not isinstance(key, str))
        return typed + [sequence for bindings in standard for sequence in bindings]


def _setting(text: str, name: str, value: object) -> Command:
    return Command(
        text, lambda w: w.prefer(name, value), (), _always, lambda w: w.preference(name) == value
    )


def _tool(text: str, name: str, key: str, icon: str) -> Command:
    return Command(
        text,
        lambda w: w.table.use(name),
        (key,),
        _refereeing if name == "referee" else _in_play,
        lambda w: _in_play(w) and w.table.is_using(name),
        icon,
    )


RECENT = Command("Open &recent", lambda w: None, enabled=_always)
AUTOSAVES = Command("Open an a&utosave", lambda w: None, enabled=_always)
MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command("&New game…", lambda w: w.welcome(), (Key.New,), _always),
        Command("&Build a scenario", lambda w: w.documents.new_scenario(), ("Ctrl+B",), _always),
        Command("&Open…", lambda w: w.documents.browse(), (Key.Open,), _always),
        RECENT,
        AUTOSAVES,
        None,
        Command("&Save", lambda w: w.documents.save(), (Key.Save,), _on_a_map, icon="content-save"),
        Command("Save &as…", lambda w: w.documents.save_as(), ("Ctrl+Shift+S",), _on_a_map),
        Command(
            "&Print the report…", lambda w: w.report(), (Key.Print,), _unveiled, icon="printer"
        ),
        None,
        Command("&Quit", lambda w: w.close(), ("Ctrl+Q",), _always),
    ],
    "&Edit": [
        Command(
            "&Undo",
            lambda w: w.history and w.history.undo(),
            (Key.Undo,),
            lambda w: bool(w.history and w.history.can_undo),
            icon="undo",
        ),
        Command(
            "&Redo",
            lambda w: w.history and w.history.redo(),
            (Key.Redo,),
            lambda w: bool(w.history and w.history.can_redo),
            icon="redo",
        ),
        None,
        Command("&Copy", lambda w: w.editor.selection_editor.copy(), (Key.Copy,), _editing),
        Command("&Paste", lambda w: w.editor.selection_editor.paste(), (Key.Paste,), _editing),
        Command(
            "D&uplicate", lambda w: w.editor.selection_editor.duplicate(), ("Ctrl+D",), _editing
        ),
        Command("&Turn", lambda w: w.editor.selection_editor.turn(15), ("R",), _editing),
        Command("&Delete", lambda w: w.editor.delete(), ("Del", "Backspace"), _editing),
        Command(
            "Select &all walls",
            lambda w: w.editor.selection_editor.select_walls(),
            (Key.SelectAll,),
            _editing,
        ),
        None,
        Command("&Edit this game’s scenario", lambda w: w.documents.edit_scenario(), ("Ctrl+E",)),
        Command("P&lay this scenario", lambda w: w.documents.play_scenario(), ("F5",), _editing),
    ],
    "&Play": [
        Command("&Go on", lambda w: w.table.go_on(), ("Return", "Enter")),
        Command("One &step", lambda w: w.table.model.resolve(one_step=True), ("N",), _unveiled),
        None,
        Command("Next &target", lambda w: w.table.next_target(), ("T",), _drafting),
        Command("&Pin the waypoint", lambda w: w.table.pin_waypoint(), ("W",), _drafting),
        Command(
            "&Drop the waypoint", lambda w: w.table.model.drop_waypoint(), ("Backspace",), _drafting
        ),
        Command("&Cancel the order", lambda w: w.table.cancel(), ("Esc",)),
        Command("Same &again", lambda w: w.table.model.same_again(), ("G",), _drafting),
        Command(
            "&Everyone else holds",
            lambda w: w.table.model.everyone_else_holds(),
            ("E",),
            _drafting,
        ),
        None,
        Command("Sides and d&ice…", lambda w: w.table.choose_sides(), icon="account-multiple"),
        Command("P&lan…", lambda w: w.plan(), ("P",), _unveiled, icon="map-marker-path"),
        Command("Repla&y…", lambda w: w.replay(), ("Ctrl+R",), _unveiled),
        Command("&House rules…", lambda w: w.house_rules()),
        Command("Call it a dra&w", lambda w: w.table.call_a_draw()),
    ],
    "&View": [
        _tool("Give &orders", "orders", "V", "cursor-default"),
        _tool("&Measure", "ruler", "M", "ruler"),
        _tool("Move any figure, as &referee", "referee", "X", "gavel"),
        None,
        Command("&Fit the map", lambda w: w.view.fit(), ("F",), _on_a_map, icon="fit-to-screen"),
        Command("Zoom &in", lambda w: w.view.zoom(1.25), ("+", "="), _on_a_map),
        Command("Zoom o&ut", lambda w: w.view.zoom(0.8), ("-",), _on_a_map),
        Command(
            "&Shade unseen ground",
            lambda w: w.prefer("shade", not w.preference("shade")),
            checked=lambda w: bool(w.preference("shade")),
        ),
        None,
        Command("Players’ &window…", lambda w: w.set_up_players()),
        Command(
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
        _setting("&Light", "scheme", "light"),
        _setting("&Dark", "scheme", "dark"),
        _setting("As the system is", "scheme", "system"),
        None,
        _setting("Normal text", "text", 13),
        _setting("Large text", "text", 15),
        _setting("Largest text", "text", 18),
    ],
    "&Help": [
        Command("&Rules", lambda w: w.read(w.table.model.system.name), ("F1",)),
        Command("&Playing in the window", lambda w: w.read("playing"), enabled=_always),
        Command("&Building a scenario", lambda w: w.read("editor"), enabled=_always),
        Command("P&lanning", lambda w: w.read("planning"), enabled=_always),
        Command("Fog and the players’ &window", lambda w: w.read("table"), enabled=_always),
        Command("&Guide me through a phase", lambda w: w.table.guide.begin()),
    ],
}
