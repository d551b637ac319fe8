"""The referee's modifiers, free rolls, improvised actions and notes, in every system."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tabletop.board.facts import Rolled
from tabletop.board.landscaping import Noted, note_near
from tabletop.board.modifiers import FigureModified, Modified, SideModified, removals
from tabletop.board.position import AnyPosition, Lasting
from tabletop.engine.dice import Dice
from tabletop.engine.referee import Referee
from tabletop.errors import Refused
from tabletop.session.intents import Spot
from tabletop.session.map_offers import check_changed, form, recording
from tabletop.systems.protocol.display import Field
from tabletop.systems.protocol.rulings import Command
from tabletop.systems.protocol.system import AnySystem

LONGEST = 200
"""The most letters in a modifier's name, a roll's purpose or an improvised action."""


def _words(typed: str, what: str) -> str:
    if not 0 < len(text := typed.strip()) <= LONGEST:
        raise Refused(f"Type {what}, in at most {LONGEST} letters.")
    return text


def modifiers(system: AnySystem, position: AnyPosition, name: str | None) -> Iterator[Command]:
    """For a figure, its side and everyone or, with no figure, for any side and everyone."""
    turn = system.presenter.turn(position)
    unit, sides = turn.units[0].lower(), [position[name].side] if name else position.sides
    by_label = {f"The side {side}": side for side in sides}
    choices = (*([f"{name} alone"] if name else []), "Everyone", *by_label)
    fields = (
        Field("name", "Name", ""),
        Field("value", system.rulings.modifier_label, -1, limits=(-100, 100)),
        Field("on", "On", choices[0], choices),
        Field("rounds", f"For how many {unit}s (0: until removed)", 0, limits=(0, 1000)),
    )

    def submit(referee: Referee[Any], values: dict[str, Any]) -> None:
        last = turn.round + values["rounds"] - 1 if values["rounds"] else None
        modifier = Lasting(_words(values["name"], "a name"), values["value"], last, unit)
        if name and values["on"] == choices[0]:
            referee.record(FigureModified(modifier, True, name))
        elif side := by_label.get(values["on"]):
            referee.record(SideModified(modifier, True, side))
        else:
            referee.record(Modified(modifier, True))

    yield form("modify", "Add a modifier", fields, submit)
    if endings := tuple(
        Command(str(number), f"{fact.modifier}, on {fact.whom}", recording(fact))
        for number, fact in enumerate(removals(position))
    ):
        yield Command("unmodify", "Remove a modifier", commands=endings)


def free_roll(system: AnySystem, name: str) -> Command:
    count, sides, tn = system.rulings.usual_roll
    fields = (
        Field("purpose", "What for", ""),
        Field("count", "Dice", count, limits=(1, 100)),
        Field("sides", "Sides", sides, limits=(2, 100)),
        Field("tn", "TN (0: add them up)", tn, limits=(0, 100)),
        Field("faces", "Real dice, if you rolled", ""),
    )

    def submit(referee: Referee[Any], values: dict[str, Any]) -> None:
        purpose = _words(values["purpose"], "what the roll is for")
        dice = Dice(name, "freely", values["count"], values["sides"], values["tn"] or None)
        typed = values["faces"].strip()
        value = dice.entered(typed).value if typed else referee.roll(dice)
        referee.record(Rolled(name, purpose, dice.count, dice.sides, dice.tn, value))

    return form("roll", f"A free roll for {name}", fields, submit)


def improvising(system: AnySystem, position: AnyPosition, name: str) -> Iterator[Command]:
    """For the figure whose order is awaited."""
    rules = system.rules
    if rules.next(position).declarer != name or not rules.takes_written_orders(position, name):
        return

    def submit(referee: Referee[Any], values: dict[str, Any]) -> None:
        deed = _words(values["deed"], "what the figure does")
        order = replace(rules.hold(position, name), action="improvise", deed=deed)
        rules.declare(referee, order, position)

    if hasattr(rules.hold(position, name), "action"):
        yield form("improvise", f"{name} improvises", (Field("deed", "Doing what", ""),), submit)


def note(position: AnyPosition, name: str | None, spot: Spot) -> Command:
    at, text = note_near(position, spot.at, 2 * spot.grip)
    field = Field("text", "Only you see it", position[name].notes if name else text)

    def submit(referee: Referee[Any], values: dict[str, Any]) -> None:
        check_changed(field.value, values["text"].strip())
        referee.record(Noted(name, at, values["text"].strip()))

    return form("note", f"A note on {name or 'this place'}", (field,), submit)
