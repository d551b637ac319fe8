"""Starting the application."""

import signal

from PySide6.QtCore import QSettings
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from tabletop.bundled import resource
from tabletop.files.opening import open_match
from tabletop.ui.window import Window


def launch(file: str | None, seed: int | None) -> int:
    """Raises BadInput before any window opens if the file cannot be read."""
    match = open_match(file, seed) if file else None
    app = QApplication(["tabletop"])
    app.setApplicationName("Tabletop")
    app.setOrganizationName("Tabletop")
    app.setWindowIcon(QIcon(str(resource("icons", "tabletop.svg"))))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window(QSettings())
    window.show()
    if file and match:
        window.documents.adopt(match, file)
    return app.exec()
