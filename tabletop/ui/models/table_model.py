"""The model of the main window: whose view each screen shows, and as whom a request is sent."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from PySide6.QtCore import QObject

from tabletop.board.knowledge import ONLOOKERS, REFEREE, Viewer
from tabletop.board.position import AnyPosition
from tabletop.drawing.palette import Colours, colours_for, colours_of
from tabletop.errors import Refused
from tabletop.session import intents
from tabletop.session.intents import Declare, Request, Spot, Take
from tabletop.session.session import Player, Session
from tabletop.session.view import AnyView
from tabletop.systems.protocol.display import Form, Offer, Pick
from tabletop.ui.models.thinker import Thinker
from tabletop.ui.models.view_model import PlayModel, ViewModel

PLAYED_BACK = intents.Resolve | intents.Choose | intents.Roll | intents.SetHabit | intents.SetSeats
"""The requests after which a step may have been resolved."""


class TableModel(PlayModel):
    """The main window's model. It is the host, and so holds the session."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(session.spectator(REFEREE), parent)
        self.session = session
        self.is_refereed = False
        """Whether it keeps to the referee's view even in fog."""
        self.is_curtained = False
        self._caught_up: dict[Viewer, int] = {}
        """How much of its log each viewer had been shown when it gave up the screen."""
        self._has_second_screen = False
        self._players_side: str | None = None
        self._thinker = Thinker(session, self)
        self._thinker.gave_order.connect(self._show_order)
        self.refresh()

    # Whose view is shown

    @property
    def true_position(self) -> AnyPosition:
        """The referee's position, whichever side has the screen. For the seats and the rules."""
        position: AnyPosition = self.session.spectator(REFEREE).log.position()
        return position

    @cached_property
    def players(self) -> ViewModel:
        """The model of the players' window. It is kept up to date only while that is shown."""
        players = ViewModel(self.session.spectator(self._players_viewer), self)
        self.playback.skipped.connect(players.playback.skip)
        return players

    def use_second_screen(self, is_shown: bool) -> None:
        """Note that the players' window has opened or closed. With it, this is the referee's."""
        self._has_second_screen = is_shown
        self._refresh_players()
        self.referee(sees_all=is_shown)

    def show_players(self, side: str) -> None:
        """Choose whose view the players' window shows in fog."""
        self._players_side = side
        self._refresh_players()
        self.refresh()

    def referee(self, sees_all: bool) -> None:
        self.is_refereed = sees_all
        self.playback.skip()
        self.refresh()

    def lift_curtain(self) -> None:
        """Lift the curtain, and play back what the side has seen since it last looked."""
        self.is_curtained = False
        self.playback.play(self.log, self._caught_up.get(self.viewer, self.log.count))

    def refresh(self) -> None:
        if not self.playback.is_playing:
            self._hand_over()
        super().refresh()
        self._thinker.wake()

    @property
    def is_thinking(self) -> bool:
        return self.session.is_thinking

    def _show_order(self) -> None:
        """Show an order of the tactician's. A screen that is playing back shows it afterwards."""
        if self._has_second_screen and not self.players.playback.is_playing:
            self._refresh_players()
        if not self.playback.is_playing:
            self.refresh()

    def look(self) -> AnyView:
        view, drafter = self.spectator.view, self._drafter
        if drafter.viewer == view.viewer:
            return view
        return replace(view, draft=drafter.view.draft)

    @property
    def known(self) -> AnyPosition:
        return self._drafter.log.position()

    def settled_colours(self) -> Colours:
        """The colours that stay fixed, so that both screens and every hand-over agree.

        On one screen the curtain names every side that has players, so these give nothing away.
        """
        if self._has_second_screen and self.viewer.is_referee:
            return colours_of(self.session.spectator(self._players_viewer).log.position())
        true = self.true_position
        return colours_for(self._played_sides, true.colours) if true.rules.fog else ()

    @property
    def seen_by_players(self) -> Collection[str]:
        if not (self.viewer.is_referee and self.position.rules.fog) or self.position.ending:
            return ()
        theirs = self._players_viewer
        known = self.session.spectator(theirs).log.position()
        team = known.allegiances.team(theirs.side)
        return {name for name, figure in known.figures.items() if figure.side not in team}

    @property
    def _played_sides(self) -> list[str]:
        true = self.true_position
        return [side for side in true.sides if not true.seats[side].doctrine]

    @property
    def _players_viewer(self) -> Viewer:
        true = self.true_position
        if not true.rules.fog:
            return ONLOOKERS
        chosen = [side for side in true.sides if side == self._players_side]
        return Viewer([*chosen, *self._played_sides, *true.sides][0])

    def _hand_over(self) -> None:
        """Switch to the view of the side that is being asked, when one screen is shared in fog."""
        true, shown = self.true_position, self.spectator.viewer
        if self.is_refereed or not true.rules.fog or true.ending:
            viewer = REFEREE
        else:
            first = [*self._played_sides, *true.sides][0]
            viewer = Viewer(self.session.awaited_side or shown.side or first)
        if viewer != shown:
            if not self.is_curtained:
                self._caught_up[shown] = self.log.count
            self.spectator = self.session.spectator(viewer)
            played = {f.side for f in true.figures.values() if not true.doctrine_of(f)}
            self.is_curtained = not viewer.is_referee and len(played) > 1

    def _refresh_players(self, told: int | None = None) -> None:
        """Update the players' window. With `told`, play back their log from that entry."""
        if not self._has_second_screen:
            return
        players, viewer = self.players, self._players_viewer
        players.playback.skip()
        is_same = viewer == players.spectator.viewer
        players.spectator = self.session.spectator(viewer)
        players.playback.speed = self.playback.speed
        if told is not None and is_same:
            players.playback.play(players.log, told)
        else:
            players.refresh()

    # Requests

    @property
    def _player(self) -> Player:
        return self.session.player(self.spectator.viewer)

    @property
    def _drafter(self) -> Player:
        """The player who draws up the order: the side in the players' window, if it is theirs."""
        if self._has_second_screen:
            theirs = self._players_viewer
            if theirs.side and theirs.side == self.session.awaited_side:
                return self.session.player(theirs)
        return self._player

    def _sender_of(self, request: Request) -> Player:
        if isinstance(request, intents.Refereeing):
            return self.session.player(REFEREE)
        return self._drafter if isinstance(request, Declare) else self._player

    def offers_at(self, spot: Spot) -> tuple[Offer, ...]:
        return self._player.offers_at(spot)

    def form_for(self, take: Take) -> Form:
        return self._player.form(take.key, take.spot)

    def carry_out(self, request: Request) -> None:
        if isinstance(request, intents.Drafting):
            self._amend(request)
            return
        # Skipping may hand the screen over, and the request is that of whoever had it.
        sender, before = self._sender_of(request), self.session.revision
        self.playback.skip()
        told = self.log.count
        players_told = self.players.log.count if self._has_second_screen else None
        try:
            self._deliver(sender, request)
        except Exception:
            if self.session.revision != before:
                self._show_change()
            raise
        if isinstance(request, PLAYED_BACK):
            self._refresh_players(players_told)
            self.playback.play(self.log, told)
        else:
            self._show_change()

    def _deliver(self, sender: Player, request: Request) -> None:
        if request != Declare(rest_hold=True) or sender.viewer == self.viewer:
            sender.send(request)
            return
        # The players' side speaks only for itself, and the referee for everyone else.
        with self.session.together():
            sender.send(request)
            if self._player.view.draft or (self.is_thinking and self.viewer.is_referee):
                self._player.send(request)

    def _show_change(self) -> None:
        self._refresh_players()
        self.refresh()

    def _amend(self, gesture: intents.Drafting) -> None:
        if self.draft is None:
            return
        drafter = self._drafter
        if isinstance(gesture, Pick) and gesture.name not in self.known.figures:
            raise Refused(f"{drafter.viewer.side} cannot see {gesture.name}.")
        drafter.send(gesture)
        self.refresh_draft()
        if self._has_second_screen:
            self.players.refresh_draft()

    # What the menus and the side panel ask for

    @property
    def can_undo(self) -> bool:
        return self.session.can_undo

    @property
    def can_redo(self) -> bool:
        return self.session.can_redo

    def undo(self) -> None:
        self.send(intents.Undo())

    def redo(self) -> None:
        self.send(intents.Redo())

    def declare(self) -> None:
        self.send(Declare())

    def same_again(self) -> None:
        """Declare the figure's last order again. One that is now illegal is left as the draft."""
        if self.draft and self.draft.can_repeat:
            self.send(intents.Repeat())
            if self.preview and not self.preview.objections:
                self.declare()

    def everyone_else_holds(self) -> None:
        """Declare the draft, and have the rest hold. Written orders and doctrines are kept."""
        self.send(Declare(rest_hold=True))

    def resolve(self, one_step: bool = False) -> None:
        self.send(intents.Resolve(one_step))
