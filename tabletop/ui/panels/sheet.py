"""The sheet and wounds of a figure that has been clicked."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from tabletop.ui.common.widgets import label
from tabletop.ui.models.view_model import PlayModel


class SheetPanel(QWidget):
    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self.title, self.text = label(role="heading"), label()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 6, 0, 6)
        column.addWidget(self.title)
        column.addWidget(self.text)
        model.drafted.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        position = self._model.position
        figure = position.figures.get(self._model.inspected or "")
        self.setVisible(figure is not None)
        if figure:
            card = self._model.system.presenter.card(position, figure.name)
            self.title.setText(f"{figure.name}, of {figure.side}")
            notes = [f"Note: {figure.notes}"] if figure.notes else []
            self.text.setText("\n".join([card.summary, *card.details, *notes]))
