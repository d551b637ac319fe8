"""Shortcuts: naming them, and keeping them out of forms and other windows."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

CHORDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


class _BareKeys(QObject):
    def __init__(self, widget: QWidget, but: tuple[Qt.Key, ...]) -> None:
        super().__init__(widget)
        self._but = but

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride):
            return False
        if event.modifiers() & CHORDS or event.key() in self._but:
            return False
        event.accept()
        return True


def with_shortcut(action: QAction) -> str:
    """An action's name with its shortcut, as this platform writes it."""
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return action.iconText() + (f" ({keys})" if keys else "")


def keep_bare_keys(widget: QWidget, but: tuple[Qt.Key, ...] = ()) -> None:
    """Stop keys typed in a widget without Ctrl from firing a menu's shortcut.

    A window needs this too, since on macOS one menu bar serves every window.
    """
    widget.installEventFilter(_BareKeys(widget, but))
