"""The log: the story of the game. A row lights up its place, and offers its rolls to overrule."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu

from tabletop.engine.dice import Throw
from tabletop.session.intents import Overrule
from tabletop.session.story import Chapters, Episode
from tabletop.systems.protocol.display import Line
from tabletop.ui.common.widgets import caption, entry
from tabletop.ui.models.view_model import ViewModel
from tabletop.ui.panels.story_tree import Fold, Row, StoryTree

PHASES_SHOWN = 10
"""The fewest phases that the log shows. Replay and the report have them all."""
EARLIER = Fold("Click for earlier phases…")


class LogPanel(StoryTree):
    rule_wanted = Signal(str)
    overruled = Signal(object)
    """Emitted with an `Overrule` to send. Only the referee's log offers one."""

    def __init__(self, model: ViewModel) -> None:
        super().__init__("Turn log")
        self._model, self._chapters = model, Chapters()
        self._more = 0
        self._follows = True
        """Whether the log stays scrolled to its end. It does until the reader goes elsewhere."""
        self.itemClicked.connect(self._clicked)
        self.currentItemChanged.connect(self._light_up)
        self.itemExpanded.connect(self._show_all_of)
        self.verticalScrollBar().rangeChanged.connect(self._keep_up)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)
        model.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        model, phase = self._model, self._model.position.phase
        # Rows are dropped ten phases at a time, since dropping any lays them all out again.
        shown = self._more + PHASES_SHOWN + phase % PHASES_SHOWN
        story: list[Fold | Episode] = [EARLIER] if phase > shown else []
        for each in self._chapters.of(model.log.phases(model.playback.told, shown)):
            story += [Fold(each.title, each.routine_in_brief, each.routine, True), *each.episodes]
        self.tell(story)
        self._follows = True
        self.scrollToBottom()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        row = self.itemAt(event.pos())
        lines = row.lines if isinstance(row, Row) else ()
        rolls = [roll for line in lines for roll in line.rolls if not roll.throw.dice.routine]
        if not rolls:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for roll in rolls:
            dice = roll.throw.dice
            values = menu.addMenu(caption(f"Overrule {dice.who}’s roll {dice.purpose}"))
            values.addAction("Play goes on from this roll; Undo brings it back.").setEnabled(False)
            for value in dice.ways():
                overrule = partial(self.overruled.emit, Overrule(roll.entry, roll.answer, value))
                entry(values, Throw(dice, value).result, overrule, value == roll.throw.value)
        menu.popup(event.globalPos())

    def _keep_up(self, least: int, most: int) -> None:
        if self._follows:
            self.verticalScrollBar().setValue(most)

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._follows = bar.sliderPosition() == bar.maximum()

    def _clicked(self, row: Row) -> None:
        if row.source is EARLIER:
            kept = self.topLevelItemCount()
            self._more += 3 * PHASES_SHOWN
            self.refresh()
            self._follows = False
            self.scrollTo(self.model().index(self.topLevelItemCount() - kept, 0))
            return
        if row.rule:
            self.rule_wanted.emit(row.rule)
        self._light_up(row)

    def _show_all_of(self, row: Row) -> None:
        self._follows = False
        if last := row.child(row.childCount() - 1):
            self.scrollToItem(last)
            self.scrollToItem(row)

    def _light_up(self, row: Row | None) -> None:
        if row is not None:
            self._follows = False
            done = [line for line in row.lines if line.kind != "order"] or row.lines
            marks = tuple(mark for line in done for mark in line.marks)
            self._model.highlight(Line(row.look.text, marks=marks) if marks else None)
