"""Looking back over the game, and going back to play it another way."""

from PySide6.QtCore import QAbstractAnimation, Qt, QVariantAnimation, Signal
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from tabletop.board.position import AnyPosition
from tabletop.drawing.backdrop import Backdrop
from tabletop.session.intents import GoToLine, GoToPhase
from tabletop.session.log import PhaseLog
from tabletop.session.story import chapter
from tabletop.systems.protocol.effects import IMPACT
from tabletop.ui.canvas.scene import Canvas
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import button, label
from tabletop.ui.models.view_model import ViewModel
from tabletop.ui.panels.story_tree import Fold, Row, StoryTree
from tabletop.ui.replay.retiming import RetimedPhase
from tabletop.ui.replay.timeline import STEPS, Timeline
from tabletop.ui.table.sheet_view import SheetView

LEAF = Qt.ItemDataRole.UserRole


class ReplayDialog(QDialog):
    rewind_wanted = Signal(object)
    """Emitted with the request that would take the game to the chosen point."""
    rule_wanted = Signal(str)

    def __init__(
        self, model: ViewModel, backdrop: Backdrop | None, parent: QWidget, may_rewind: bool = True
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Replay")
        self._model, self._may_rewind = model, may_rewind
        self._phase_logs: list[PhaseLog] = []
        self._retimed: RetimedPhase | None = None
        self.canvas, self.view = Canvas(backdrop, self), SheetView(model.system, self._position_of)
        self.view.setScene(self.canvas)
        self.title = label(role="title", wrap=False)
        self.log, self.lines = StoryTree("What happened in this phase"), _list("Lines of play")
        self.timeline = Timeline()
        self._clock = QVariantAnimation(self)
        self._play = button("Replay this phase", self._play_or_pause, "Everyone moves at once.")
        self._earlier = button("Previous phase", lambda: self._turn(-1))
        self._later = button("Next phase", lambda: self._turn(1))
        hint = "From the start of this phase. The game so far is kept as a line of play."
        self._branch = button("Play on from here", self._play_on, hint)
        self._return = button("Go to this line", self._go_to_line)
        self._branching = QWidget()
        self._lay_out()
        self._clock.valueChanged.connect(self._tick)
        self._clock.stateChanged.connect(self._name_play_button)
        self.timeline.valueChanged.connect(self._show)
        self.timeline.actionTriggered.connect(self._clock.stop)
        self.log.itemClicked.connect(self._seek)
        self.lines.itemDoubleClicked.connect(self._go_to_line)
        self.finished.connect(self._clock.stop)
        model.changed.connect(self._read)
        self._read()
        self.resize(parent.window().size() * 0.92)
        self.timeline.setFocus()

    def _lay_out(self) -> None:
        lines = QVBoxLayout(self._branching)
        lines.setContentsMargins(0, 0, 0, 0)
        for widget in (label("Lines of play", "heading"), self.lines, self._return):
            lines.addWidget(widget)
        self.lines.setFixedHeight(text_size() * 7)
        panel = QFrame()
        panel.setObjectName("panel")
        panel.setFixedWidth(text_size() * 27)
        side = QVBoxLayout(panel)
        side.addWidget(self.title)
        side.addWidget(self.log, 1)
        side.addWidget(self._branching)
        middle, buttons = QHBoxLayout(), QHBoxLayout()
        middle.addWidget(self.view, 1)
        middle.addWidget(panel)
        self._play.setObjectName("primary")
        self._play.setMinimumWidth(text_size() * 15)
        close = button("Close", self.reject)
        for widget in (self._earlier, self._play, self._later):
            buttons.addWidget(widget)
        buttons.addStretch()
        buttons.addWidget(self._branch)
        buttons.addWidget(close)
        column = QVBoxLayout(self)
        column.addLayout(middle, 1)
        column.addWidget(self.timeline)
        column.addLayout(buttons)
        self._play.setDefault(True)

    @property
    def _number(self) -> int:
        """The number of the phase that is shown."""
        return self.timeline.value() // STEPS

    @property
    def _time(self) -> float:
        """The seconds since the start of the phase that is shown."""
        length = self._retimed.length if self._retimed else 0
        return length * (self.timeline.value() % STEPS / (STEPS - 1))

    def _position_of(self, name: str) -> AnyPosition:
        retimed = self._retimed
        return retimed.position_of(name, self._time) if retimed else self._model.position

    def _read(self) -> None:
        model = self._model
        self._clock.stop()
        self._phase_logs, self._retimed = model.log.phases(), None
        # A side keeps its colour though none of it was in sight when the phase began.
        self.canvas.colours = model.colours
        # The lines of play and their endings are the referee's knowledge.
        may_branch = model.viewer.is_referee and self._may_rewind
        self._list_lines()
        self._branch.setVisible(may_branch)
        self._branching.setVisible(may_branch and self.lines.count() > 1)
        for widget in (self._play, self._branch, self.timeline):
            widget.setEnabled(bool(self._phase_logs))
        self.timeline.span(self._phase_logs)
        self._show()

    def _list_lines(self) -> None:
        self.lines.clear()
        for line in self._model.spectator.lines_of_play():
            item = QListWidgetItem(line.name, self.lines)
            item.setData(LEAF, line.key)
            if line.is_current:
                self.lines.setCurrentItem(item)

    def _show(self) -> None:
        system, battlemap = self._model.system, self._model.view.map
        self._earlier.setEnabled(self._number > 0)
        self._later.setEnabled(self._number < len(self._phase_logs) - 1)
        if not self._phase_logs:
            self.title.setText("Nothing has happened yet")
            self.log.tell([])
            self.canvas.display(system, self._model.position, battlemap)
            return
        phase_log = self._phase_logs[self._number]
        if self._retimed is None or self._retimed.phase_log is not phase_log:
            self._retimed = RetimedPhase(system, phase_log)
            self.title.setText(phase_log.title)
            story = chapter(phase_log)
            fold = Fold(story.routine_in_brief or "Details", episodes=story.routine)
            self.log.tell([fold, *story.episodes] if story.routine else [*story.episodes])
        retimed, time = self._retimed, self._time
        self.canvas.arrange(
            retimed.ground(time), battlemap, retimed.tokens(time), retimed.marks(time)
        )
        for row in self.log.rows:
            row.is_dimmed = self._time_of(row) > time
        self.log.viewport().update()
        told = [row for row in self.log.rows if not row.is_dimmed]
        if told and not self.log.underMouse():
            self.log.scrollToItem(max(told, key=self._time_of))

    def _time_of(self, row: Row) -> float:
        """When the last of a row's lines happens."""
        return max(map(self._retimed.time_of, row.lines), default=0) if self._retimed else 0

    def _turn(self, by: int) -> None:
        self._clock.stop()
        self.timeline.setValue((self._number + by) * STEPS)

    def _seek(self, row: Row) -> None:
        if row.rule:
            self.rule_wanted.emit(row.rule)
        elif row.lines and (retimed := self._retimed):
            self._clock.stop()
            # A moment later, when a shot has reached its mark.
            time = min(self._time_of(row) + IMPACT + 0.2, retimed.length)
            self.timeline.setValue(self._number * STEPS + int(time / retimed.length * (STEPS - 1)))

    @property
    def _is_playing(self) -> bool:
        return self._clock.state() == QAbstractAnimation.State.Running

    def _play_or_pause(self) -> None:
        if self._is_playing or self._retimed is None:
            self._clock.stop()
            return
        first, speed = self._number * STEPS, self._model.playback.speed
        if not speed:
            self.timeline.setValue(first + STEPS - 1)
            return
        self._clock.setStartValue(first)
        self._clock.setEndValue(first + STEPS - 1)
        self._clock.setDuration(max(1, round(1000 * self._retimed.length / speed)))
        self.timeline.setValue(first)
        self._clock.start()

    def _tick(self, value: int) -> None:
        # An animation also reports a value while its ends are being set.
        if self._is_playing:
            self.timeline.setValue(value)

    def _name_play_button(self) -> None:
        self._play.setText("Stop" if self._is_playing else "Replay this phase")

    def _play_on(self) -> None:
        phase = self._phase_logs[self._number].before.phase
        self.rewind_wanted.emit(GoToPhase(phase))
        self.accept()

    def _go_to_line(self) -> None:
        if item := self.lines.currentItem():
            self.rewind_wanted.emit(GoToLine(item.data(LEAF)))
            self.timeline.setValue(self.timeline.maximum())


def _list(name: str) -> QListWidget:
    made = QListWidget()
    made.setAccessibleName(name)
    made.setObjectName("sheet")
    made.setWordWrap(True)
    made.setSpacing(2)
    made.setTextElideMode(Qt.TextElideMode.ElideNone)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    return made
