"""An unexpected exception: it is written down, the game is saved, and the user is told."""

import faulthandler
import logging
import platform
import sys
import tempfile
import traceback
from contextlib import closing, suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6 import __version__ as qt_version
from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices

from tabletop.ui.app.documents import Documents
from tabletop.ui.app.notices import Notice

MOST_BYTES = 2**20
ENTRY = logging.Formatter("\n%(asctime)s, %(message)s", "%Y-%m-%d %H:%M:%S")


class _LogFile(RotatingFileHandler):
    """The log file, with one older copy. Raises OSError, so nobody is sent to an empty log."""

    def __init__(self, path: Path, most_bytes: int = 0) -> None:
        super().__init__(path, "a", most_bytes, 1, encoding="utf-8", errors="backslashreplace")
        self.setFormatter(ENTRY)

    def handleError(self, record: logging.LogRecord) -> None:
        raise


class CrashHandler:
    def __init__(self, folder: Path) -> None:
        self.log = folder / "tabletop.log"
        self.documents: Documents | None = None
        """What is open in the window. None until there is a window."""
        self._seen: set[str] = set()

    def watch(self) -> None:
        """Handle every uncaught exception from now on, and log crashes inside Qt too."""
        sys.excepthook = self.handle
        with suppress(OSError):
            self.log.parent.mkdir(parents=True, exist_ok=True)
            # Only now may the log be rotated, since faulthandler then holds it open.
            with closing(_LogFile(self.log, MOST_BYTES)) as file:
                if file.shouldRollover(logging.makeLogRecord({})):
                    file.doRollover()
            faulthandler.enable(self.log.open("a"))

    def handle(
        self, kind: type[BaseException], fault: BaseException, trace: TracebackType | None
    ) -> None:
        # One in painting comes back with every frame, and telling of it paints again.
        place = "".join(traceback.format_tb(trace)) + kind.__name__
        is_new = place not in self._seen
        self._seen.add(place)
        report = "".join(traceback.format_exception(kind, fault, trace))
        try:
            is_safe = bool(self.documents and self.documents.recovery.autosave())
        except Exception:
            is_safe, report = False, f"{report}Autosaving then failed:\n{traceback.format_exc()}"
        if is_new:
            self._tell(report, self._write(report), is_safe)

    def _write(self, report: str) -> Path | None:
        versions = f"{platform.platform()}, Python {platform.python_version()}, Qt {qt_version}"
        for log in (self.log, None):
            with suppress(OSError):
                log = log or Path(tempfile.mkdtemp(prefix="tabletop-")) / self.log.name
                with closing(_LogFile(log)) as file:
                    file.handle(logging.makeLogRecord({"msg": f"{versions}\n{report}"}))
                return log
        return None

    def _tell(self, report: str, log: Path | None, is_safe: bool) -> None:
        documents, words = self.documents, ["Something went wrong in Tabletop."]
        if documents and (documents.session or documents.document):
            words.append(
                "Your work is saved, and you can carry on."
                if is_safe
                else "Your work could not be autosaved, so save it now."
            )
        words.append(f"The log is {log}" if log else f"No log could be written. {report[-200:]}")
        text = " ".join(words)
        if sys.stderr:
            print(report + text, file=sys.stderr)
        if documents:
            show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(str(log)))
            notice = Notice(text, "Show the log" if log else "", show)
            QTimer.singleShot(0, documents, partial(documents.notices.post, "mishap", notice))
