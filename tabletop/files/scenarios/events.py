"""Checking a scenario's events against the figures, sides and doors that they name."""

from collections.abc import Iterator, Sequence

import shapely

from tabletop.board.commands import door_name
from tabletop.board.events import MAX_EVENTS, Event, Subject, renamed
from tabletop.board.scenario import AnyScenario, Sheet
from tabletop.errors import BadInput
from tabletop.geometry.walls import Wall
from tabletop.text import pick


def check_event_count(entries: object) -> None:
    if isinstance(entries, list) and len(entries) > MAX_EVENTS:
        raise BadInput(
            f"it has {len(entries):,} events, and the limit is {MAX_EVENTS}. Remove some."
        )


def event_of(typed: Event, sheets: Sequence[Sheet], walls: Sequence[Wall]) -> Event:
    """The event with every name spelt as the scenario spells it. Raises BadInput."""

    def spelt(subject: Subject, name: str) -> str:
        if subject == "door":
            return door_name(walls, name)
        names = (sheet.side if subject == "side" else sheet.name for sheet in sheets)
        return pick(name, dict.fromkeys(names), subject)

    if typed.when.enters and not shapely.Polygon(typed.when.enters).is_valid:
        raise BadInput("when: enters: it needs points that enclose one zone, and do not cross.")
    return renamed([typed], spelt)[0]


def idle_parts(scenario: AnyScenario) -> Iterator[str]:
    """Warnings of a figure that nothing calls, a call for one who is there, and a neutral's win."""
    thens = [then for event in scenario.events for then in event.then]
    for side in scenario.allegiances.neutral:
        if any(then.win == side for then in thens):
            yield f"{side} is neutral and never wins, so no event can make it the winner."
    called = {then.arrive for then in thens}
    for sheet in scenario.figures:
        if sheet.arrives == "event" and sheet.name not in called:
            yield (
                f"{sheet.name} waits for an event, and none calls for that figure. "
                "Only the referee can bring it on."
            )
        elif sheet.arrives in (None, 1) and sheet.name in called:
            yield (
                f"An event calls for {sheet.name}, who is on the map from the start. "
                "Set the figure to arrive by event."
            )
