"""Starting the application."""

import signal
import sys

from PySide6.QtCore import QEvent, QSettings, Qt, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from tabletop.bundled import resource
from tabletop.files.opening import open_match
from tabletop.ui.window import Window


class Application(QApplication):
    file_handed = Signal(str)

    def event(self, event: QEvent) -> bool:
        """The Finder hands over a file as an event, where other desktops give an argument."""
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_handed.emit(event.file())
            return True
        return super().event(event)


def launch(file: str | None, seed: int | None) -> int:
    """Raises BadInput before any window opens if the file cannot be read."""
    match = open_match(file, seed) if file else None
    # macOS repeats the arguments as files to open, and Qt drops only those it has been shown.
    app = Application(["tabletop", *(sys.orig_argv[1:] if sys.platform == "darwin" else [])])
    app.setApplicationName("Tabletop")
    app.setOrganizationName("Tabletop")
    app.setDesktopFileName("tabletop")
    app.setWindowIcon(QIcon(str(resource("icons", "tabletop.svg"))))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window(QSettings())
    # Queued, so that a question about saving does not hold up the Finder.
    app.file_handed.connect(window.documents.open, Qt.ConnectionType.QueuedConnection)
    window.show()
    if file and match:
        window.documents.adopt(match, file)
    return app.exec()
