"""The sheet and wounds of a figure that has been clicked."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from tabletop.drawing.likeness import likeness
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import label
from tabletop.ui.models.view_model import PlayModel


def target_in_brief(model: PlayModel) -> str:
    """The sheet of the draft's target, short enough to leave its odds in view."""
    name = model.draft.order.target if model.draft else None
    if name is None or model.inspected or name not in model.position.figures:
        return ""
    card = model.system.presenter.card(model.position, name)
    return " · ".join(
        filter(None, [f"{name}: {card.summary}", card.wounds_in_words, *card.details[:1]])
    )


class SheetPanel(QWidget):
    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self._shown: object = None
        self.title, self.text, self._picture = label(role="heading"), label(), QLabel()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 6, 0, 6)
        grid.addWidget(self._picture, 0, 0, 2, 1, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self.title, 0, 1)
        grid.addWidget(self.text, 1, 1)
        grid.setColumnStretch(1, 1)
        model.drafted.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        model, position = self._model, self._model.position
        figure = position.figures.get(model.inspected or "")
        self.setVisible(figure is not None)
        if figure is None:
            return
        card = model.system.presenter.card(position, figure.name)
        if self._shown != (shown := (figure, card, model.colours, text_size())):
            self._shown, size = shown, (text_size() * 4, self.devicePixelRatioF())
            image = likeness(model.system, position, figure.name, model.colours, *size)
            self._picture.setPixmap(QPixmap.fromImage(image))
            self.title.setText(f"{figure.name}, of {figure.side}")
            notes = [f"Note: {figure.notes}"] if figure.notes else []
            self.text.setText("\n".join([card.summary, *card.details, *notes]))
