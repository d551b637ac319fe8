"""What widgets are given: a view of the game with its presentation, and a way to send requests."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QColor

from tabletop.board.knowledge import Viewer
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.drawing.palette import Colours, colour_among, colours_of
from tabletop.engine.referee import Choice
from tabletop.engine.run import Question
from tabletop.errors import TabletopError
from tabletop.geometry.plane import Point
from tabletop.planning.heatmap import Heatmap
from tabletop.session.beats import effects_of
from tabletop.session.intents import Choose, PointAt, Request, Restart, Spot, Take
from tabletop.session.log import Log
from tabletop.session.outcome import Outcome, outcome
from tabletop.session.session import Spectator
from tabletop.session.view import AnyView, DraftView
from tabletop.systems.protocol.display import Form, Line, Offer, Pick, Plot, Preview, Turn
from tabletop.systems.protocol.effects import AT_REST, Effect, Playing
from tabletop.systems.protocol.marks import Mark, Ray, Ring
from tabletop.systems.protocol.system import AnySystem
from tabletop.ui.models.playback import Playback

REST_MS = 150
"""How long a dragged pointer must be still to count as resting."""


class ViewModel(QObject):
    """One viewer's view, with its playback and highlight. It cannot change the game.

    A subclass that shows something else overrides `look`.
    """

    changed = Signal()
    """Emitted when the position that is shown changes, or whose turn it is."""
    drafted = Signal()
    """Emitted when the draft changes, or what is pointed at or inspected."""

    def __init__(self, spectator: Spectator, parent: QObject) -> None:
        super().__init__(parent)
        self.spectator = spectator
        self.view: AnyView = spectator.view
        """What `look` gave at the last refresh."""
        self.colours: Colours = colours_of(self.view.position)
        self.playback = Playback(spectator.system, self)
        self.playback.stepped.connect(self.refresh)
        self.highlighted: Line | None = None
        self._still: tuple[Effect, ...] = ()
        """The effects of the highlighted line."""
        self.heatmap: Heatmap | None = None
        """Shading laid over the ground."""
        self._outcome: Outcome | None = None

    def look(self) -> AnyView:
        """The view to show now."""
        return self.spectator.view

    def settled_colours(self) -> Colours:
        """The sides that come first, with their colours. The rest follow in the view's order."""
        return ()

    def refresh(self) -> None:
        """Show the game as it now stands."""
        self.view, self.highlighted, self._outcome = self.look(), None, None
        self.colours = colours_of(self.view.position, self.settled_colours())
        self.changed.emit()
        self.drafted.emit()

    def refresh_draft(self) -> None:
        """Show the draft as it now stands, when nothing else has changed."""
        self.view = self.look()
        self.drafted.emit()

    def highlight(self, line: Line | None) -> None:
        self.highlighted = line
        self._still = effects_of(self.system, self.log, line) if line else ()
        self.drafted.emit()

    @property
    def is_thinking(self) -> bool:
        """Whether the app is working out an order."""
        return False

    @property
    def seen_by_players(self) -> Collection[str]:
        """The figures to mark as in the players' sight. Only the referee's view in fog has any."""
        return ()

    @property
    def viewer(self) -> Viewer:
        return self.view.viewer

    @property
    def system(self) -> AnySystem:
        return self.spectator.system

    @property
    def log(self) -> Log:
        return self.spectator.log

    @property
    def position(self) -> AnyPosition:
        return self.playback.position() if self.playback.is_playing else self.view.position

    @property
    def turn(self) -> Turn:
        """The turn to show. It names only figures that are in `position`."""
        turn, position = self.view.turn, self.position
        if line := self.playback.line:
            turn = replace(self.system.presenter.turn(position), who=line.who, declaring=False)
        if {turn.who, *turn.queue} <= {None, *position.figures}:
            return turn
        who = turn.who if turn.who in position.figures else None
        queue = tuple(name for name in turn.queue if name in position.figures)
        return replace(turn, who=who, queue=queue, declaring=turn.declaring and who is not None)

    @property
    def outcome(self) -> Outcome | None:
        """The game summed up, once it has ended and its last moments have been shown."""
        if self.playback.is_playing or not self.position.ending:
            return None
        self._outcome = self._outcome or outcome(self.spectator)
        return self._outcome

    @property
    def question(self) -> Question | None:
        return None if self.playback.is_playing else self.view.question

    @property
    def draft(self) -> DraftView[Order] | None:
        return None if self.playback.is_playing else self.view.draft

    @property
    def preview(self) -> Preview | None:
        return draft.preview if (draft := self.draft) else None

    @property
    def awaited(self) -> str | None:
        """The figure in `position` that is being asked something, or else whose turn it is."""
        name = self.question.who if self.question else self.turn.who
        return name if name in self.position.figures else None

    def colour(self, side: str) -> QColor:
        return colour_among(self.colours, side)

    def marks(self) -> list[Mark]:
        if self.playback.is_playing:
            return self.playback.marks()
        marks = list(self.preview.marks if self.preview else ())
        question, figures = self.question, self.position.figures
        if isinstance(question, Choice) and {question.who, question.about} <= figures.keys():
            asker, other = figures[question.who], figures[question.about or ""]
            marks += [Ray(asker.at, other.at, asker.side, "sight"), Ring(other.at, "warning")]
        if self.highlighted:
            marks += self.highlighted.marks
            marks += [Playing(self._still, AT_REST)] if self._still else []
        return marks


class PlayModel(ViewModel):
    """A view that takes requests. A subclass says how they are answered, in three methods."""

    refused = Signal(str)

    def __init__(self, spectator: Spectator, parent: QObject) -> None:
        super().__init__(spectator, parent)
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._plot_in_full)
        self.form: Form | None = None
        self._filling: Take | None = None
        """The offer that the open form is for."""
        self.inspected: str | None = None
        """The figure whose sheet is shown."""

    def carry_out(self, request: Request) -> None:
        """Answer a request and refresh. Raises TabletopError if it is refused."""
        raise NotImplementedError

    def offers_at(self, spot: Spot) -> tuple[Offer, ...]:
        raise NotImplementedError

    def form_for(self, take: Take) -> Form:
        """The form of an offer. Raises TabletopError if there is no such offer."""
        raise NotImplementedError

    @property
    def known(self) -> AnyPosition:
        """The position as whoever is drafting knows it."""
        return self.position

    def refresh(self) -> None:
        self.form = self._filling = self.inspected = None
        super().refresh()

    def send(self, request: Request) -> None:
        """The one way in which widgets act. A refusal comes back as `refused`."""
        try:
            self.carry_out(request)
        except TabletopError as fault:
            self.refused.emit(str(fault))

    def click(self, name: str) -> None:
        """Answer the open choice with a figure, or amend the order, or else show its sheet."""
        options = self.question.options if isinstance(self.question, Choice) else ()
        answers = [option.key for option in options if option.figure == name]
        if self.form:
            self.inspect(name)
        elif len(answers) == 1:
            self.send(Choose(answers[0]))
        elif before := self.draft:
            self.send(Pick(name))
            self.inspect(name if self.draft and self.draft.order == before.order else None)
        else:
            self.inspect(name)

    def inspect(self, name: str | None) -> None:
        """Show a figure's sheet or, with None, put it away."""
        if name != self.inspected:
            self.inspected = name
            self.drafted.emit()

    def plot(self, waypoints: Iterable[Point]) -> None:
        self.send(Plot(tuple(waypoints)))

    def drag(self, waypoints: Iterable[Point]) -> None:
        """Plot one frame of a drag. The slow marks follow once the pointer rests or lets go."""
        self.send(Plot(tuple(waypoints), is_dragging=True))
        self._rest.start()

    def end_drag(self) -> None:
        if self._rest.isActive():
            self._rest.stop()
            self._plot_in_full()

    def _plot_in_full(self) -> None:
        if draft := self.draft:
            self.plot(draft.waypoints)

    def drop_waypoint(self) -> None:
        if draft := self.draft:
            self.plot(draft.handles[:-1])

    def point_at(self, name: str | None) -> None:
        if (draft := self.draft) and name != draft.pointed_at:
            self.send(PointAt(name))

    def cancel(self) -> None:
        """Close the form or the sheet, or skip the animation, or else begin the order again."""
        if self.form:
            self._show_form(None, None)
        elif self.inspected:
            self.inspect(None)
        elif self.playback.is_playing or self.playback.has_just_ended:
            self.playback.skip()
        else:
            self.highlight(None)
            if self.draft:
                self.send(Restart())

    def take(self, offer: Offer, spot: Spot | None = None) -> None:
        """Take up an offer, or open its form."""
        take = Take(offer.key, spot)
        if not offer.has_form:
            self.send(take)
            return
        try:
            self._show_form(self.form_for(take), take)
        except TabletopError as fault:
            self.refused.emit(str(fault))

    def submit(self, values: Mapping[str, bool | int | str]) -> None:
        """Send the open form. Raises TabletopError, and keeps the form, if it is refused."""
        if self._filling:
            self.carry_out(replace(self._filling, values=values))

    def _show_form(self, form: Form | None, take: Take | None) -> None:
        self.playback.skip()
        self.form, self._filling = form, take
        self.changed.emit()
        self.drafted.emit()
