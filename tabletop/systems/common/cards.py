"""What a figure's card shows in every system."""

from dataclasses import replace

from tabletop.board.position import AnyPosition
from tabletop.systems.protocol.display import Card
from tabletop.text import capital


def with_modifiers(card: Card, position: AnyPosition, name: str) -> Card:
    """The card with the referee's modifiers on that figure."""
    if not (modifiers := position.lasting_on(name)):
        return card
    lines = tuple(capital(f"{each}, {each.duration}") for each in modifiers)
    return replace(
        card,
        summary=" · ".join([card.summary, *map(str, modifiers)]),
        details=(*card.details, *lines),
        kit=card.kit and (*card.kit, *lines),
    )
