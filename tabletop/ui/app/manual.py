"""The pages of `docs/`, read inside the app."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextBlock, QTextCursor
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QTextBrowser, QWidget

from tabletop.bundled import manual
from tabletop.ui.common.keys import keep_bare_keys
from tabletop.ui.common.theme import text_size


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Load a picture from beside the pages, made as wide as the text."""
        image = QImage(str(manual("").parent / QUrl(name).path()))
        density = self.devicePixelRatioF()
        width = round(text_size() * 48 * density)
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(density)
        return image


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Tabletop manual")
        keep_bare_keys(self)
        self.contents, self.text = QListWidget(), _Page()
        self._headings: list[QTextBlock] = []
        self.contents.setFixedWidth(text_size() * 17)
        self.contents.currentRowChanged.connect(self._scroll)
        self.text.setOpenLinks(False)
        self.text.anchorClicked.connect(self._follow)
        self.text.document().setDocumentMargin(14)
        row = QHBoxLayout(self)
        row.addWidget(self.contents)
        row.addWidget(self.text, 1)
        self.resize(min(parent.width(), text_size() * 72), parent.height() - 60)

    def turn_to(self, page: str, heading: str = "") -> None:
        """Show a page at a heading, which may name another page, as in "melee#Pauses"."""
        other, _, heading = heading.rpartition("#")
        path = manual(other or page)
        self.text.setMarkdown(path.read_text(encoding="utf-8") if path.is_file() else "No page.")
        document = self.text.document()
        blocks = (document.findBlockByNumber(n) for n in range(document.blockCount()))
        self._headings = [block for block in blocks if block.blockFormat().headingLevel()]
        for block in self._headings[1:]:
            # Qt's Markdown leaves no room above a heading.
            spaced = block.blockFormat()
            spaced.setTopMargin(text_size() * 1.4)
            QTextCursor(block).setBlockFormat(spaced)
        titles = [block.text() for block in self._headings]
        self.contents.clear()
        self.contents.addItems(titles)
        self.show()
        self.raise_()
        wanted = (n for n, title in enumerate(titles) if _anchor(title) == _anchor(heading))
        self.contents.setCurrentRow(next(wanted, 0))

    def _scroll(self, row: int) -> None:
        if 0 <= row < len(self._headings):
            top = self.text.document().documentLayout().blockBoundingRect(self._headings[row]).top()
            self.text.verticalScrollBar().setValue(round(top) - 10)

    def _follow(self, link: QUrl) -> None:
        if link.fileName().endswith(".md"):
            self.turn_to(link.fileName().removesuffix(".md"), link.fragment())
        elif link.fragment():
            titles = [_anchor(block.text()) for block in self._headings]
            self._scroll(titles.index(link.fragment()) if link.fragment() in titles else -1)


def _anchor(heading: str) -> str:
    return heading.lower().replace(" ", "-")
