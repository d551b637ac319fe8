"""Starting the application.

The welcome page needs no engine, so the modules that show it import that only where they use it.
"""

import os
import signal
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSettings, Qt, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from tabletop.bundled import resource
from tabletop.files.saves.autosave import last_of
from tabletop.progress import Cancelled
from tabletop.ui.app.crash_handler import CrashHandler
from tabletop.ui.app.recovery import autosave_folder, data_folder
from tabletop.ui.app.window import Window
from tabletop.ui.common.background import run_in_background

if TYPE_CHECKING:
    from tabletop.session.session import Session


class Application(QApplication):
    file_handed = Signal(str)

    def event(self, event: QEvent) -> bool:
        """Take a file from the Finder, which sends an event where others give an argument."""
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_handed.emit(event.file())
            return True
        return super().event(event)


def _read(file: str, seed: int | None, settings: QSettings) -> "Session | None":
    """The file's game. None if it is damaged and the window has a good copy to offer."""
    from tabletop.files.opening import open_session
    from tabletop.files.saves.store import Damaged

    try:
        return run_in_background(
            None, f"Opening {Path(file).name}", partial(open_session, file, seed)
        )
    except Damaged as fault:
        if not (fault.backup or last_of(Path(file), autosave_folder(settings))):
            raise
        return None


def launch(file: str | None, seed: int | None) -> int:
    """Run the application, and return its exit status.

    Raises BadInput before the window opens if the file cannot be read and has no good copy.
    """
    Application.setApplicationName("Tabletop")
    Application.setOrganizationName("Tabletop")
    named = os.environ.get("TABLETOP_SETTINGS")
    settings = QSettings(named, QSettings.Format.IniFormat) if named else QSettings()
    # macOS repeats the arguments as files to open, and Qt drops only those it has been shown.
    app = Application(["tabletop", *(sys.orig_argv[1:] if sys.platform == "darwin" else [])])
    app.setDesktopFileName("tabletop")
    app.setWindowIcon(QIcon(str(resource("icons", "tabletop.svg"))))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        session = _read(file, seed, settings) if file else None
    except Cancelled:
        file = session = None
    crash_handler = CrashHandler(data_folder(settings))
    crash_handler.watch()
    window = Window(settings)
    crash_handler.documents = documents = window.documents
    # Queued, so that a question about saving does not hold up the Finder.
    app.file_handed.connect(documents.open, Qt.ConnectionType.QueuedConnection)
    window.show()
    try:
        if file and session and not documents.recovery.at(Path(file)):
            documents.adopt(session, file)
        elif file:
            documents.open(file)
    except Exception as fault:  # The event loop, which would catch it, has not begun.
        crash_handler.handle(type(fault), fault, fault.__traceback__)
    return app.exec()
