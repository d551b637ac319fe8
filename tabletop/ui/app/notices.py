"""Messages about files. They outlast the page on show, and stop nothing."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from tabletop.ui.common.banner import Banner
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button


@dataclass(frozen=True)
class Notice:
    text: str
    action: str = ""
    act: Callable[[], object] = lambda: None


class Notices(Banner):
    """A banner that shows the latest notice. Closing it brings back the one before."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, "Close", at_top=False)
        self._waiting: dict[str, Notice] = {}
        self._action = button("", self._act)
        row = self.layout()
        assert isinstance(row, QHBoxLayout)
        row.insertWidget(1, self._action)
        for each in (self._action, self.close_button):
            each.setStyleSheet("padding: 5px 10px;")
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.dismissed.connect(self._next)

    def post(self, topic: str, notice: Notice) -> None:
        self._waiting.pop(topic, None)
        self._waiting[topic] = notice
        self.show_latest()

    def withdraw(self, topic: str) -> None:
        if self._waiting.pop(topic, None):
            self.show_latest()

    def show_latest(self) -> None:
        notice = next(reversed(self._waiting.values()), Notice(""))
        self._action.setText(notice.action)
        self._action.setVisible(bool(notice.action))
        self.tell(notice.text)

    def place(self) -> None:
        """Put it under the map, clear of the side panel and its primary button."""
        room = self._over.size()
        width = min(text_size() * 60, max(300, room.width() - text_size() * 27 - 70))
        height = self.heightForWidth(width)
        self.setGeometry(50, room.height() - height - 8, width, height)

    def _next(self) -> Notice:
        _, notice = self._waiting.popitem()
        self.show_latest()
        return notice

    def _act(self) -> None:
        self._next().act()
