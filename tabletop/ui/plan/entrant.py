"""The settings of one variant of a tryout: where its fights start, and each side's doctrine."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QWidget

from tabletop.board.knowledge import REFEREE
from tabletop.board.position import AnyPosition
from tabletop.board.seats import Doctrine
from tabletop.errors import TabletopError
from tabletop.files.opening import open_match
from tabletop.planning.guesses import guessed
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.simulation import Trial
from tabletop.planning.trying import Variant
from tabletop.session.session import Session
from tabletop.ui.common.file_dialogs import ask_which
from tabletop.ui.common.theme import text_size
from tabletop.ui.common.widgets import caption, entry, label
from tabletop.ui.plan.planner import Planner
from tabletop.ui.plan.tab import choice, offer

PLAN, GAME, START, FILE, NONE = (
    "This plan",
    "The game as it stands",
    "The scenario from its start",
    "Another scenario…",
    "Nothing",
)


class Entrant(QWidget):
    def __init__(
        self, planner: Planner, session: Session | None, words: str, may_be_none: bool = False
    ) -> None:
        """Only the referee gives a session, for the scenario's start and every side's orders."""
        super().__init__()
        self._planner, self._session, self._may_be_none = planner, session, may_be_none
        self._files: dict[str, Trial] = {}
        self._chosen: dict[str, Doctrine] = {}
        self.source, self.doctrines, self._menu = (
            choice(words),
            QPushButton("Doctrines"),
            QMenu(self),
        )
        self.source.setMaximumWidth(text_size() * 15)
        self.source.textActivated.connect(self._browse)
        self.source.currentTextChanged.connect(self._enable)
        self.doctrines.setMenu(self._menu)
        self.doctrines.setToolTip("How each side fights once its orders have run out.")
        self._menu.aboutToShow.connect(self._fill_menu)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (label(words, wrap=False), self.source, self.doctrines):
            row.addWidget(widget)
        self.refresh()

    def refresh(self) -> None:
        offer(
            self.source,
            [NONE] * self._may_be_none + [*self._sources()] + [FILE] * bool(self._session),
        )
        self._enable()

    def variant(self) -> Variant | None:
        """What has been chosen, unless it is nothing. Raises TabletopError."""
        if (name := self.source.currentText()) == NONE:
            return None
        trial, side = self._sources()[name](), self._planner.sandbox.side
        sides = trial.position.sides
        chosen = {each: doctrine for each, doctrine in self._chosen.items() if each in sides}
        return Variant(name, trial, side if side in sides else next(iter(sides), side), chosen)

    def _sources(self) -> dict[str, Callable[[], Trial]]:
        planner, session = self._planner, self._session
        sources: dict[str, Callable[[], Trial]] = {
            PLAN: lambda: self._trial_of(planner.sandbox),
            GAME: lambda: self._trial_of(planner.afresh(planner.sandbox.side)),
        }
        sources |= {f"“{n}”": partial(self._trial_of, kept) for n, kept in planner.kept().items()}
        if session:
            sources[START] = partial(Trial.from_the_start, session.scenario)
        return sources | {name: partial(self._files.__getitem__, name) for name in self._files}

    def _trial_of(self, sandbox: Sandbox) -> Trial:
        written = self._session.spectator(REFEREE).view.orders if self._session else ()
        return guessed(sandbox.trial(written), sandbox.side)

    def _enable(self) -> None:
        self.doctrines.setVisible(self.source.currentText() != NONE)

    def _browse(self, text: str) -> None:
        if text != FILE:
            return
        self.source.setCurrentIndex(0)
        if path := ask_which(self.source, "Another scenario", "", "Scenarios (*.toml *.tabletop)"):
            try:
                self._files[name := Path(path).name] = Trial.of(open_match(path))
            except TabletopError as fault:
                self._planner.refused.emit(str(fault))
                return
            self.refresh()
            self.source.setCurrentText(name)

    def _fill_menu(self) -> None:
        sandbox, session = self._planner.sandbox, self._session
        known: AnyPosition = session.spectator(REFEREE).view.position if session else sandbox.base
        self._menu.clear()
        for side in known.sides:
            own, chosen = known.seats[side].doctrine or "advance", self._chosen.get(side)
            usual = "each in turn" if known.is_enemy(sandbox.side, side) else f"its own, {own}"
            menu = self._menu.addMenu(caption(f"{side}: {chosen or usual}"))
            entry(menu, usual, partial(self._chosen.pop, side, None), not chosen)
            for doctrine in sandbox.system.rules.doctrines:
                choose = partial(self._chosen.__setitem__, side, doctrine)
                entry(menu, doctrine, choose, doctrine == chosen)
