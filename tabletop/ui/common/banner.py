"""A message over the map that stops nothing."""

from itertools import takewhile

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, label


class Banner(QFrame):
    dismissed = Signal()

    def __init__(self, over: QWidget, close: str, at_top: bool) -> None:
        super().__init__(over)
        self.setObjectName("banner")
        self._over, self.at_top = over, at_top
        self._number = len(over.findChildren(Banner))
        self.message = label()
        self.close_button = button(close, self._dismiss)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 6, 6, 6)
        row.addWidget(self.message, 1)
        row.addWidget(self.close_button)
        over.installEventFilter(self)
        self.hide()

    def tell(self, text: str) -> None:
        self.message.setText(text)
        self.setVisible(bool(text))
        self._place_all()
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place_all()
        return False

    def place(self) -> None:
        self.message.ensurePolished()
        text = self.message.fontMetrics().size(0, self.message.text()).width()
        wanted = text + self.close_button.sizeHint().width() + 4 * text_size()
        width = min(self._over.width() - 20, text_size() * 46, wanted)
        height = min(self.heightForWidth(width), self._over.height() - 16)
        earlier = takewhile(lambda banner: banner is not self, self._banners())
        gap = 8 + sum(
            b.height() + 6 for b in earlier if b.at_top == self.at_top and not b.isHidden()
        )
        top = gap if self.at_top else self._over.height() - height - gap
        self.setGeometry((self._over.width() - width) // 2, top, width, height)

    def _banners(self) -> list["Banner"]:
        """All that are over the same widget. Those at one edge are stacked in this order."""
        direct = Qt.FindChildOption.FindDirectChildrenOnly
        return sorted(self._over.findChildren(Banner, options=direct), key=lambda b: b._number)

    def _place_all(self) -> None:
        for banner in self._banners():
            banner.place()

    def _dismiss(self) -> None:
        self.hide()
        self._place_all()
        self.dismissed.emit()
