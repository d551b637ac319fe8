"""A choice that the rules have put to a player."""

from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from tabletop.engine.referee import Choice, Decision
from tabletop.ui.session import Session
from tabletop.ui.widgets import button, clear, label


class QuestionPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)

    def refresh(self) -> None:
        clear(self._column)
        question = self._session.question
        self.setVisible(question is not None)
        if not isinstance(question, Choice):
            return
        self._column.addWidget(label(question.prompt, "heading"))
        for option in question.options:
            answer = partial(self._session.answer, Decision(question, option.key))
            self._column.addWidget(button(option.label, answer))
            if option.note:
                self._column.addWidget(label(option.note, "dim"))

    def primary(self) -> str:
        question = self._session.question
        return question.options[0].label if isinstance(question, Choice) else ""

    def submit(self) -> None:
        if isinstance(question := self._session.question, Choice):
            self._session.answer(Decision(question, question.options[0].key))
