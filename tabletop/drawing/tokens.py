"""A figure as the map shows it, apart from the game."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from tabletop.board.facing import facing
from tabletop.board.position import AnyPosition
from tabletop.drawing.labels import Label
from tabletop.drawing.miniatures.model import Model, model_of
from tabletop.geometry.plane import Point
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import level

LONGEST_NAME = 24


@dataclass(frozen=True)
class Token:
    name: str
    side: str
    at: Point
    facing: float
    stance: str
    condition: str
    wounds: int
    actions: tuple[int, int]
    note: str = ""
    portrait: str = ""
    """The one on its base, if that was chosen."""
    has_front: bool = False
    """Whether it stands on a hex, three of whose sides are its front."""
    elevation: float = 0.0
    model: Model = field(default_factory=Model)
    is_unaware: bool = False
    is_hidden: bool = False
    """By the referee, whose position alone says so."""
    is_seen: bool = False
    """By the players. Only the referee's map marks this."""

    def label(self, number: int | None = None) -> Label:
        name = self.name if len(self.name) <= LONGEST_NAME else self.name[: LONGEST_NAME - 1] + "…"
        is_up = self.condition == "up"
        raised = level(self.elevation) if round(self.elevation, 1) else ""
        notes = "" if is_up else self.condition, "hidden" * self.is_hidden, self.note, raised
        return Label(
            self.at,
            name if number is None else f"{number} {name}",
            note=" ".join(filter(None, notes)),
            pips=self.actions if number is None else (0, 0),
            stance=self.stance if is_up and self.stance != "standing" else "",
            scale=self.model.scale,
        )


def tokens(system: AnySystem, position: AnyPosition, seen: Collection[str] = ()) -> list[Token]:
    """A token for each figure. The fallen come first, so that others are drawn over them.

    `seen` has those that are to be marked as in the players' sight.
    """
    figures = sorted(position.figures.values(), key=lambda figure: figure.is_fighting)
    made = (token_of(system, position, f.name) for f in figures if f.withdrawn != "left")
    return [replace(token, is_seen=True) if token.name in seen else token for token in made]


def token_of(system: AnySystem, position: AnyPosition, name: str) -> Token:
    figure, card = position[name], system.presenter.card(position, name)
    return Token(
        name,
        figure.side,
        figure.at,
        facing(position, figure),
        figure.stance,
        figure.condition,
        card.wounds,
        card.actions,
        card.note,
        figure.portrait if figure.look.portrait_on_base else "",
        position.terrain.hexes is not None,
        position.elevation(figure),
        model_of(figure, system.presenter.outfit(position, name)),
        is_unaware=figure.is_fighting and not figure.is_aware,
        is_hidden=position.is_hidden(name),
    )
