"""What a side is shown of a game, as plain data. Nothing in it is secret from that side."""

from dataclasses import dataclass
from typing import Any, Generic

from tabletop.board.knowledge import Viewer
from tabletop.board.plans import Plan
from tabletop.board.scenario import Battlemap
from tabletop.engine.run import Question
from tabletop.geometry.plane import Point
from tabletop.systems.protocol.display import Control, Line, Menu, Offer, Preview, Slider, Turn
from tabletop.systems.protocol.rules import O, P


@dataclass(frozen=True)
class DraftView(Generic[O]):
    """The order that is being put together, with its controls and what would come of it."""

    order: O
    waypoints: tuple[Point, ...]
    """The points that were picked, whether or not the path reaches them."""
    handles: tuple[Point, ...]
    """The waypoints that the path reaches, with its end for the first that it does not."""
    pointed_at: str | None
    controls: tuple[tuple[Control | Menu | Slider, ...], ...]
    """The rows of the order panel."""
    preview: Preview
    can_repeat: bool
    """Whether the figure has a last order to give again."""

    @property
    def figure(self) -> str:
        return self.order.figure


@dataclass(frozen=True)
class LogPage:
    """The lines of one phase."""

    title: str
    lines: tuple[Line, ...]


@dataclass(frozen=True, kw_only=True)
class SideView(Generic[P, O]):
    viewer: Viewer
    moment: str
    """The point that the game has reached, for an intent to quote.

    It counts only what the viewer has been told, since the journal's length is a secret.
    """
    system: str
    title: str
    description: str
    map: Battlemap
    """Its size, its grid and the known floors. The known walls and ground are in `position`."""
    position: P
    """With what a half-finished step has done so far."""
    turn: Turn
    log: tuple[LogPage, ...]
    orders: tuple[O, ...]
    """The viewer's own written and adopted orders, from this phase on."""
    plans: tuple[Plan[O], ...]
    """Those that the viewer's side keeps, the latest last. Not even the referee has them."""
    question: Question | None
    """The open question, if it is the viewer's."""
    draft: DraftView[O] | None
    """The order that the game waits for, if it is the viewer's."""
    offers: tuple[Offer, ...]
    """What else may be done before that order is declared."""


AnyView = SideView[Any, Any]
