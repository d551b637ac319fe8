"""Facts that the systems share, and their lines in the log.

A system subclasses `Enlisted` and `RulesSet` to give their fields its own types.
"""

from dataclasses import dataclass, replace
from typing import Any

from tabletop.board.position import AnyPosition, Figure
from tabletop.board.scenario import Rulebook
from tabletop.engine.facts import Fact
from tabletop.secrecy import (
    Who,
)
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.gist import Gist
from tabletop.systems.protocol.marks import Ring
from tabletop.text import counted, listed, place

TARGET_UNSEEN = "The target is out of sight."


@dataclass(frozen=True)
class Reason:
    """Why an action failed, in a sentence that is told only to those who know its subject."""

    text: str
    about: Who
    """The action's target, whom the text may name, or else the figure that acted."""


@dataclass(frozen=True)
class Blocked(Fact[Any], stored_as="blocked"):
    """A move ended early at a wall, a door or a height that its order had not allowed for."""

    who: Who
    is_impassable: bool
    """False if the figure could have got past with more movement."""
    by_height: str = ""
    """The name of the edge or the flight, if it was one of those."""

    def apply(self, state: AnyPosition) -> AnyPosition:
        return state


@dataclass(frozen=True)
class Adjusted(Fact[Any], stored_as="adjusted"):
    who: Who
    values: dict[str, bool | int | str | None]
    """The new values, by the names of the figure's fields."""

    def apply(self, state: AnyPosition) -> AnyPosition:
        return state.changed(self.who, **self.values)


@dataclass(frozen=True)
class Enlisted(Fact[Any]):
    figure: Figure

    def apply(self, state: AnyPosition) -> AnyPosition:
        return replace(state, figures={**state.figures, self.figure.name: self.figure})


@dataclass(frozen=True)
class RulesSet(Fact[Any]):
    rules: Rulebook
    changes: tuple[str, ...]

    def apply(self, state: AnyPosition) -> AnyPosition:
        terrain = self.rules.terrain(state.terrain.size, state.terrain.walls, state.terrain.relief)
        return replace(state, rules=self.rules, terrain=terrain.with_smoke(state.terrain.smoke))


def joining_line(figure: Any) -> Line:
    """The log's line for a figure that joins the game. It takes the figure or its sheet."""
    gist = Gist(headline=f"{figure.name} joins {figure.side}")
    text = f"{gist.headline} at {place(figure.at)}."
    return Line(text, figure.name, (), "The referee", (Ring(figure.at),), "ruling", gist=gist)


def rules_line(changes: tuple[str, ...]) -> Line:
    what = changes[0].rstrip(".") if len(changes) == 1 else counted(len(changes), "value")
    details = changes if len(changes) > 1 else ()
    return Line(f"The house rules change: {what}.", None, details, "House rules", kind="ruling")


def reason_words(reason: Reason | None) -> str:
    """A reason as it reads in the log. A side that does not know its subject is given None."""
    return reason.text if reason else TARGET_UNSEEN


def shared_words(fact: Fact[Any], before: AnyPosition) -> Line | None:
    """The log's line for any fact of this module."""
    if not isinstance(fact, Blocked):
        return ruling_words(fact, before)
    why = "a wall is in the way" if fact.is_impassable else "a door or a low wall slows the move"
    if fact.by_height:
        why = f"the order did not allow for the {fact.by_height}"
    ring = Ring(before[fact.who].at, "warning")
    return Line(f"{fact.who} stops short: {why}.", fact.who, (), "Moving", (ring,), tone="warning")


def ruling_words(fact: Fact[Any], before: AnyPosition) -> Line | None:
    match fact:
        case Adjusted(who, values):
            figure = before[who]
            parts = (
                f"{key.replace('_', ' ')} from {_said(getattr(figure, key))} to {_said(value)}"
                for key, value in values.items()
            )
            text = f"The referee edits {who}: {listed(parts)}."
            return Line(text, who, (), "The referee", (Ring(figure.at),), "ruling")
        case Enlisted(figure):
            return joining_line(figure)
        case RulesSet(_, changes):
            return rules_line(changes)
    return None


def _said(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool | None) else str(value)
