"""Keeps a save from overwriting what another window or another program has written."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from tabletop.errors import TabletopError
from tabletop.files.disk import Origin, keep_copy
from tabletop.files.locks import Lock
from tabletop.ui.app.notices import Notice, Notices

Button = QMessageBox.StandardButton
OTHER_VERSION = "other version"


def ask(window: QWidget, text: str, buttons: Button = Button.Ok, more: str = "") -> Button:
    box = QMessageBox(QMessageBox.Icon.Warning, "Tabletop", "", buttons, window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{text}\n\n{more}" if more else text)
    return Button(box.exec())


class FileGuard:
    """The locks on the user's open files, and how each was when it was last read or written."""

    def __init__(self, window: QWidget, notices: Notices) -> None:
        self._window, self._notices = window, notices
        self.locks: list[Lock] = []
        self.origins: dict[Path | None, Origin | None] = {}
        self._with_rules: Origin | None = None
        """The scenario's file, as it was once a game's house rules had been saved in it."""

    def hold(self, file: Path) -> None:
        """Lock a file. Raises InUse if another window has it."""
        if not any(lock.is_on(file) for lock in self.locks):
            self.locks.append(Lock(file))

    def let_go(self, but: Sequence[Path] = ()) -> None:
        for lock in [lock for lock in self.locks if not any(map(lock.is_on, but))]:
            self.locks.remove(lock)
            lock.release()

    def write(self, path: Path, write: Callable[[], None]) -> bool:
        """Have `write` replace a file. False if the user declines. Raises TabletopError."""
        copy = None
        if self._has_changed(path) and not self._may_replace(path):
            return False
        try:
            self.hold(path)
            copy = keep_copy(path, OTHER_VERSION) if self._has_changed(path) else None
            write()
        except TabletopError:
            if copy:
                copy.unlink(missing_ok=True)
            raise
        self._tell_of(copy)
        return True

    def write_rules(self, path: Path, write: Callable[[], None]) -> bool:
        """Have `write` put house rules in a scenario's file. False if the user declines."""
        if Origin.of(path) != self._with_rules and self._has_changed(path):
            if not self._may_replace(path):
                return False
            self._tell_of(keep_copy(path, OTHER_VERSION))
        write()
        # Its origin stays as it was, since the editor's scenario lacks these rules.
        self._with_rules = Origin.of(path)
        return True

    def _has_changed(self, path: Path) -> bool:
        """Whether a file that was opened or saved here has been written by something else since."""
        if (now := Origin.of(path)) is None:
            return False
        known = [each for each in self.origins.values() if each and each.path == now.path]
        return bool(known) and now not in known

    def _may_replace(self, path: Path) -> bool:
        text = f"{path.name} has changed on the disk since it was opened here."
        more = f"Save anyway? The version on the disk will be kept beside it, as “{OTHER_VERSION}”."
        return ask(self._window, text, Button.Save | Button.Cancel, more) == Button.Save

    def _tell_of(self, copy: Path | None) -> None:
        if copy:
            self._notices.post("copy", Notice(f"The version that was on the disk is in {copy}."))
