"""Where the bundle starts: the `tabletop` command, with what only a bundle needs."""

import io
import multiprocessing
import os
import sys
from contextlib import redirect_stderr
from pathlib import Path

from registration import FROM_DESKTOP, register, unregister


def main(arguments: list[str]) -> None:
    # On Windows a program without a console has no streams, and nor have its workers.
    is_windowed = sys.stderr is None
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    # A simulation's workers are this same program, and go no further than here.
    multiprocessing.freeze_support()

    from tabletop import cli

    if arguments in (["--register"], ["--unregister"]):
        change_registration(wanted=arguments == ["--register"])
    elif arguments[:1] == [FROM_DESKTOP]:
        run_without_terminal(["window", *arguments[1:]])
    elif is_windowed:
        run_without_terminal(arguments)
    else:
        cli.main(arguments)


def change_registration(wanted: bool) -> None:
    files = Path(__file__).with_name("desktop")
    try:
        print(register(Path(sys.executable), files) if wanted else unregister())
    except OSError as fault:
        sys.exit(f"Your desktop’s settings could not be changed: {fault}")


def run_without_terminal(arguments: list[str]) -> None:
    """Otherwise a double click on a damaged save would seem to do nothing."""
    from tabletop import cli

    said = io.StringIO()
    try:
        with redirect_stderr(said):
            cli.main(arguments)
    except SystemExit as end:
        if end.code and said.getvalue():
            complain(said.getvalue().strip())
        raise
    finally:
        sys.stderr.write(said.getvalue())


def complain(text: str) -> None:
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication, QMessageBox

    from tabletop.ui.app.display import has_display

    if not has_display():
        return
    if QApplication.instance() is None:
        QApplication(["tabletop"])
    box = QMessageBox(QMessageBox.Icon.Warning, "Tabletop", "")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.exec()


if __name__ == "__main__":
    main(sys.argv[1:])
