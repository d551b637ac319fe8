"""A choice or a roll that the rules have put to a player."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLineEdit, QSizePolicy, QVBoxLayout, QWidget

from tabletop.board.facts import Habituated
from tabletop.board.seats import Habit
from tabletop.engine.dice import Dice, Throw
from tabletop.engine.referee import Choice, Decision
from tabletop.engine.run import Question
from tabletop.errors import BadInput
from tabletop.ui.session import Session
from tabletop.ui.widgets import button, clear, label, say

MOST_BUTTONS = 24
HABITS: dict[Habit, str] = {
    "always": "Take the best answer, now and later.",
    "never": "Decline, now and later.",
}


class QuestionPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[int, Question | None] | None = None
        self.primary = ""
        """What the primary button says, and `submit` does."""
        self.submit: Callable[[], object] = lambda: None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)

    def refresh(self) -> None:
        question = self._session.question
        self.setVisible(question is not None and not self._session.form)
        if self._shown == (shown := (self._session.match.journal.cursor, question)):
            return
        self._shown = shown
        clear(self._column)
        if isinstance(question, Choice):
            self._ask_choice(question)
        elif isinstance(question, Dice):
            self._ask_roll(question)

    def press_key(self, text: str) -> bool:
        """A choice's options are numbered from 1."""
        choice = self._session.question
        if not isinstance(choice, Choice):
            return False
        numbered = {str(number): option for number, option in enumerate(choice.options, 1)}
        if text in numbered:
            self._session.answer(Decision(choice, numbered[text].key))
        return text in numbered

    def _ask_choice(self, choice: Choice) -> None:
        session = self._session
        self._column.addWidget(label(choice.prompt, "heading"))
        for number, option in enumerate(choice.options, 1):
            answer = partial(session.answer, Decision(choice, option.key))
            made = button(option.label, answer, f"Key: {number}" if number < 10 else "")
            made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._column.addSpacing(3)
            self._column.addWidget(made)
            if option.note:
                self._column.addWidget(label(option.note, "dim"))
            if option.key == choice.default:
                self.primary, self.submit = option.label, answer
        if choice.is_reaction:
            self._column.addSpacing(8)
            self._column.addWidget(label(f"Stop asking {choice.who} about {choice.topic}:", "dim"))
            self._column.addLayout(row := QHBoxLayout())
            again = "Right-click the figure to be asked again."
            for habit, hint in HABITS.items():
                settle = partial(session.settle, Habituated(choice.who, choice.topic, habit))
                row.addWidget(button(habit.title(), settle, f"{hint} {again}"))

    def _ask_roll(self, dice: Dice) -> None:
        session = self._session
        what = f"a d{dice.sides}" if dice.count == 1 else f"{dice.count} d{dice.sides}s"
        self._column.addWidget(label(f"Roll {what} {dice.purpose}.", "heading"))
        counting = f"Each {dice.tn} or more is a success. " if dice.tn else ""
        self._column.addWidget(label(counting + dice.note, "dim"))
        self._column.addWidget(
            label("Click how many succeeded:" if dice.tn else "Click the result:")
        )
        self._column.addLayout(grid := QGridLayout())
        grid.setSpacing(4)
        for number, value in enumerate(list(dice.ways())[:MOST_BUTTONS]):
            made = button(str(value), partial(session.answer, Throw(dice, value)))
            grid.addWidget(made, *divmod(number, 6 if dice.tn else 5))
        self.faces, self.fault = QLineEdit(), label(role="bad")
        others = (
            "" if dice.count == 1 else ", or how many succeeded" if dice.tn else ", or the total"
        )
        self.faces.setPlaceholderText(f"Or type the face{'s' * (dice.count > 1)}{others}")
        self.faces.setAccessibleName("The dice")
        for widget in (
            self.faces,
            self.fault,
            button("Let the app roll this one", self._app_rolls),
        ):
            self._column.addWidget(widget)
        self.fault.hide()
        self.faces.show()
        self.faces.setFocus()
        self.primary, self.submit = "Enter the roll", partial(self._enter, dice)

    def _enter(self, dice: Dice) -> None:
        try:
            self._session.answer(dice.entered(self.faces.text()))
        except BadInput as fault:
            say(self.fault, str(fault))
            self.faces.selectAll()

    def _app_rolls(self) -> None:
        match = self._session.match
        if (run := match.attempt) and run.question and (throw := match.app_roll(run.question, run)):
            self._session.answer(throw)
