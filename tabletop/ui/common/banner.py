"""A message over the map that stops nothing."""

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, label


class Banner(QFrame):
    dismissed = Signal()

    def __init__(self, over: QWidget, close: str, at_top: bool) -> None:
        super().__init__(over)
        self.setObjectName("banner")
        self._over, self.at_top = over, at_top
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
        self.place()
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.place()
        return False

    def place(self) -> None:
        self.message.ensurePolished()
        text = self.message.fontMetrics().size(0, self.message.text()).width()
        wanted = text + self.close_button.sizeHint().width() + 4 * text_size()
        width = min(self._over.width() - 20, text_size() * 46, wanted)
        height = min(self.heightForWidth(width), self._over.height() - 16)
        top = 8 if self.at_top else self._over.height() - height - 8
        self.setGeometry((self._over.width() - width) // 2, top, width, height)

    def _dismiss(self) -> None:
        self.hide()
        self.dismissed.emit()
