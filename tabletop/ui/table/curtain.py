"""What covers the table while one screen is handed from side to side."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from tabletop.ui.common.widgets import button, label
from tabletop.ui.models.table_model import TableModel


class Curtain(QWidget):
    def __init__(self, model: TableModel, over: QWidget) -> None:
        super().__init__(over)
        self._model, self._over = model, over
        self.setAutoFillBackground(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.words = label(role="title", wrap=False)
        lift = button("Show our view   (Enter)", model.lift_curtain)
        lift.setObjectName("primary")
        column = QVBoxLayout(self)
        column.setSpacing(14)
        column.addStretch(1)
        for widget in (self.words, label("Everyone else, look away.", "dim", wrap=False), lift):
            column.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addStretch(1)
        over.installEventFilter(self)
        model.changed.connect(self._draw)
        self._draw()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._over.rect())
        return False

    def focusNextPrevChild(self, next: bool) -> bool:
        """Keep the focus here, so that Tab cannot reach the controls behind the curtain."""
        return True

    def _draw(self) -> None:
        self.words.setText(f"Hand the screen to {self._model.viewer.side}")
        self.setGeometry(self._over.rect())
        self.setVisible(self._model.is_curtained)
        self.raise_()
