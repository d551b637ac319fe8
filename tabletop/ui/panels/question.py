"""A choice or a roll that the rules have put to a player."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from tabletop.board.seats import Habit
from tabletop.engine.dice import Dice
from tabletop.engine.referee import Choice, Option
from tabletop.engine.run import Question
from tabletop.errors import BadInput
from tabletop.session.intents import Choose, Roll, SetHabit
from tabletop.session.wording import needs_words
from tabletop.ui.common.widgets import button, caption, clear, label, say
from tabletop.ui.models.view_model import PlayModel
from tabletop.ui.panels.d100_pad import D100Pad, as_one_number

HISTORY_KEYS = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
MOST_BUTTONS = 30
HABITS: dict[Habit, str] = {
    "always": "Take the best answer, now and later.",
    "never": "Decline, now and later.",
}


def _is_percentile(dice: Dice) -> bool:
    return (dice.count, dice.sides, dice.tn) == (1, 100, None)


class FacesBox(QLineEdit):
    """The box in which dice are typed. While it is empty, Undo and Redo are the game's."""

    def event(self, event: QEvent) -> bool:
        is_chord = isinstance(event, QKeyEvent) and any(map(event.matches, HISTORY_KEYS))
        if event.type() == QEvent.Type.ShortcutOverride and is_chord and not self.text():
            return False
        return super().event(event)


class QuestionPanel(QWidget):
    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self._shown: tuple[str, Question | None] | None = None
        self._numbered: dict[str, Callable[[], None]] = {}
        self.primary = ""
        """What the primary button says, and `submit` does."""
        self.submit: Callable[[], object] = lambda: None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)

    def refresh(self) -> None:
        question = self._model.question
        self.setVisible(question is not None and not self._model.form)
        if self._shown == (shown := (self._model.view.moment, question)):
            return
        self._shown, self._numbered = shown, {}
        clear(self._column)
        if isinstance(question, Choice):
            self._ask_choice(question)
        elif isinstance(question, Dice):
            self._ask_roll(question)

    def press_key(self, text: str) -> bool:
        """Answer with the option of this number, counted from 1. Returns whether there is one."""
        if answer := self._numbered.get(text):
            answer()
        return answer is not None

    def _ask_choice(self, choice: Choice) -> None:
        model = self._model
        self._column.addWidget(label(choice.prompt, "heading"))
        if choice.is_secret:
            self._column.addWidget(
                label(
                    "Press its number with your hand hidden: nothing shows until all have chosen.",
                    "warning",
                )
            )
        for number, (_, group) in enumerate(groupby(choice.options, lambda o: o.scale or o), 1):
            self._add_option(choice, list(group), number)
        default = next(option for option in choice.options if option.key == choice.default)
        self.primary = "Choose for me" if choice.is_secret else default.label
        self.submit = partial(model.send, Choose(default.key))
        if choice.is_reaction:
            self._column.addSpacing(8)
            habits = f"Or answer for {choice.who} from now on, about {choice.topic}:"
            self._column.addWidget(label(habits, "dim"))
            self._column.addLayout(row := QHBoxLayout())
            again = "Right-click the figure to be asked again."
            for habit, hint in HABITS.items():
                settle = partial(model.send, SetHabit(habit))
                row.addWidget(button(f"{habit.title()} do it", settle, f"{hint} {again}"))

    def _add_option(self, choice: Choice, amounts: list[Option], number: int) -> None:
        """Add an option's button and note, with a slider if it comes in several amounts."""
        slider, note = QSlider(Qt.Orientation.Horizontal), label(role="dim")
        slider.setRange(0, len(amounts) - 1)
        slider.setPageStep(1)

        def answer() -> None:
            self._model.send(Choose(amounts[slider.value()].key))

        def show(index: int) -> None:
            made.setText(f"{number}.  {caption(amounts[index].label)}")
            say(note, amounts[index].note)

        made = button("", answer)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._column.addSpacing(3)
        for widget in (made, slider, note):
            self._column.addWidget(widget)
        slider.setVisible(len(amounts) > 1)
        keys = [option.key for option in amounts]
        slider.setValue(keys.index(choice.best) if choice.best in keys else len(keys) // 2)
        slider.valueChanged.connect(show)
        show(slider.value())
        self._numbered[str(number)] = answer

    def _ask_roll(self, dice: Dice) -> None:
        what = f"a d{dice.sides}" if dice.count == 1 else f"{dice.count} d{dice.sides}s"
        self._column.addWidget(label(f"Roll {what} {dice.purpose}.", "heading"))
        counting = f"Each {dice.tn} or more is a success. " if dice.tn else ""
        self._column.addWidget(label(counting + dice.note, "dim"))
        if needs := needs_words(dice):
            self._column.addWidget(label(needs))
        has_buttons = self._add_results(dice)
        self.faces, self.fault = FacesBox(), label(role="bad")
        others = (
            "" if dice.count == 1 else ", or how many succeeded" if dice.tn else ", or the total"
        )
        faces = "number" if _is_percentile(dice) else "faces" if dice.count > 1 else "face"
        self.faces.setPlaceholderText(f"{'Or type' if has_buttons else 'Type'} the {faces}{others}")
        self.faces.setAccessibleName("The dice")
        for widget in (
            self.faces,
            self.fault,
            button("Let the app roll this one", partial(self._model.send, Roll())),
        ):
            self._column.addWidget(widget)
        self.fault.hide()
        self.faces.show()
        self.faces.setFocus()
        self.primary, self.submit = "Enter the roll", partial(self._enter, dice)

    def _add_results(self, dice: Dice) -> bool:
        """Add a button for each result. Returns False, and adds none, if there are too many."""
        send, results = self._model.send, list(dice.ways())
        if _is_percentile(dice):
            self._column.addWidget(pad := D100Pad())
            pad.rolled.connect(lambda value: send(Roll(value, (value,))))
            return True
        if len(results) > MOST_BUTTONS and not dice.tn:
            return False
        prompt = "Click how many succeeded:" if dice.tn else "Click the result:"
        self._column.addWidget(label(prompt))
        self._column.addLayout(grid := QGridLayout())
        grid.setSpacing(4)
        for number, value in enumerate(results[:MOST_BUTTONS]):
            made = button(str(value), partial(send, Roll(value)))
            grid.addWidget(made, *divmod(number, 6 if dice.tn else 5))
        return True

    def _enter(self, dice: Dice) -> None:
        typed = self.faces.text()
        try:
            throw = dice.entered(as_one_number(typed) if _is_percentile(dice) else typed)
        except BadInput as fault:
            say(self.fault, str(fault))
            self.faces.setFocus()
            self.faces.end(False)
        else:
            self._model.send(Roll(throw.value, throw.faces))
