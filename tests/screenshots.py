"""Makes the pictures in `docs/pictures`: `python -m tests.screenshots`."""

import os
import tempfile
from pathlib import Path

import pypdfium2
from PySide6.QtCore import QSettings
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tabletop.files.opening import open_match
from tabletop.reports.paper import write_pdf
from tabletop.systems.views import Press
from tabletop.ui.window import Window

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


def under_fire(folder):
    """The bundled firefight, as a figure that is being shot at plots a run."""
    match = open_match("depot", seed=4)
    match.play(phases=1, auto=True)
    match.begin_phase()
    while True:
        name = match.declarer
        shots = [f.plan.shot for f in match.state.fighting() if f.plan.order.action == "shoot"]
        if any(shot.target == name for shot in shots):
            break
        match.declare(match.system.doctrine(match.state, name, "advance"))
    window = Window(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat))
    window.prefer("guided", True)
    window.resize(1440, 860)
    window.show()
    window.documents.adopt(match, None)
    QTest.qWait(50)
    session, (x, y) = window.table.session, match.state[name].at
    session.amend(Press("mode:hasty"))
    way = 1 if x < 24 else -1
    session.redraft(session.draft.through(((x + way, y + 3), (x + 2 * way, y + 6))))
    QTest.qWait(50)
    window.grab().save(str(PICTURES / "window.png"))


def report_page(folder):
    match = open_match("depot", seed=4)
    match.play(phases=2, auto=True)
    write_pdf(match, match.log.chapters()[-1:], out := Path(folder) / "report.pdf", "a4")
    page = pypdfium2.PdfDocument(out)[0].render(scale=1.3, rev_byteorder=True, prefer_bgrx=True)
    image = QImage(
        bytes(page.buffer), page.width, page.height, page.stride, QImage.Format.Format_RGBX8888
    )
    image.save(str(PICTURES / "report.png"))


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        under_fire(folder)
        report_page(folder)
