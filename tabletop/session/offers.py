"""What may be done outside the orders, listed as plain offers and chosen by key."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from tabletop.board.arrivals import bring_on
from tabletop.board.commands import DOOR_CHANGES, change_wall
from tabletop.board.facts import Habituated, Surveyed, Veiled
from tabletop.board.position import AnyPosition, Veil
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Referee, Rule
from tabletop.errors import Refused
from tabletop.session import figure_offers, map_offers
from tabletop.session.intents import Spot, Take
from tabletop.session.lamps import light_commands
from tabletop.session.side_offers import side_commands
from tabletop.session.smoke import clearing
from tabletop.systems.protocol.display import Field, Form, Offer
from tabletop.systems.protocol.rulings import Command
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import capital, yards

VEILS: dict[Veil | None, str] = {None: "As sight allows", "hidden": "Never", "revealed": "Always"}


class Noting:
    """A rule that only records a fact about who sees or answers what. It may run in mid-step."""

    def __init__(self, fact: Fact[Any]) -> None:
        self.fact = fact

    def __call__(self, referee: Referee[Any]) -> None:
        referee.record(self.fact)


def commands_at(
    system: AnySystem, position: AnyPosition, spot: Spot, is_referee: bool
) -> list[Command]:
    name, seats = spot.figure if spot.figure in position.figures else None, position.seats
    commands = [
        Command(
            f"ask:{key}",
            f"Ask {who} again about {seats.topics[who, key]} (now {habit})",
            Noting(Habituated(who, key, None, seats.topics[who, key])),
        )
        for (who, key), habit in seats.habits.items()
        if who == name
    ]
    if is_referee and name and position[name].is_waiting:
        commands.append(Command("arrive", f"Bring {name} on now", partial(bring_on, name=name)))
    elif is_referee:
        commands += system.rulings.commands(position, name, spot.at)
        commands += side_commands(system, position, name)
        commands += _showing(position, name, spot)
        commands += light_commands(position, name, spot)
        commands += clearing(position, spot.at)
        commands += figure_offers.modifiers(system, position, name)
        if name:
            commands.append(figure_offers.free_roll(system, name))
            commands += figure_offers.improvising(system, position, name)
        else:
            things = tuple(map_offers.additions(position, spot.at))
            commands.append(Command("put", "Put here", commands=things))
            commands += map_offers.for_other_pieces(position, spot)
        commands.append(figure_offers.note(position, name, spot))
        if (number := map_offers.wall_at(position, spot)) is not None:
            commands += [*_for_a_wall(position, number), *map_offers.for_any_wall(position, number)]
    return commands


def _showing(position: AnyPosition, name: str | None, spot: Spot) -> Iterator[Command]:
    if name:
        veils = tuple(
            Command(str(v), text, Noting(Veiled(name, v)), chosen=position.veils.get(name) == v)
            for v, text in VEILS.items()
        )
        yield Command("veil", f"Other sides see {name}", commands=veils)
    elif position.rules.fog:
        yield Command("reveal", "Reveal the ground in view of here", Noting(Surveyed(spot.at)))


def _for_a_wall(position: AnyPosition, number: int) -> Iterator[Command]:
    wall = position.terrain.walls[number]

    def change(**changes: object) -> Rule[Any]:
        return lambda referee: change_wall(referee, number, **changes)

    if wall.kind == "door":
        verb, is_secret = "Shut" if wall.open else "Open", number in position.secret_doors
        yield Command("door", f"{verb} the {wall.label}", change(**DOOR_CHANGES[verb.lower()]))
        yield from map_offers.for_a_door(position, number)
        hide = Noting(Veiled(number, None if is_secret else "hidden"))
        yield Command("secret", "Secret: the players see a wall", hide, chosen=is_secret)
        yield Command(
            "to window", "Make it a window", change(kind="window", open=False, locked=False)
        )
    elif wall.kind == "window":
        yield Command("to door", "Make it a door", change(kind="door"))
    else:
        heights: dict[str, float | None] = {**position.terrain.measures.heights, "full": None}
        choices = tuple(
            Command(
                name,
                capital(name) + ("" if height is None else f", {yards(height)}"),
                change(height=height),
                chosen=wall.height == height,
            )
            for name, height in heights.items()
        )
        yield Command("height", f"Height of the {wall.label}", commands=choices)


def offers_of(commands: Sequence[Command], within: tuple[str, ...] = ()) -> tuple[Offer, ...]:
    return tuple(
        Offer(
            key := (*within, each.key),
            each.label,
            offers_of(each.commands, key),
            has_form=each.form is not None,
            chosen=each.chosen,
            objection=each.objection,
        )
        for each in commands
    )


def form_of(commands: Sequence[Command], key: tuple[str, ...]) -> Form:
    """Raises Refused if no offer with a form has that key."""
    if (make := _found(commands, key).form) is None:
        raise Refused("That has no form to fill in.")
    form = make()
    return Form(form.title, form.fields)


def rule_of(commands: Sequence[Command], take: Take) -> Rule[Any]:
    """What taking an offer does. Raises Refused if it is not on offer, or a value does not fit."""
    command = _found(commands, take.key)
    if command.form:
        form = command.form()
        values = {f.key: _checked(f, take.values.get(f.key, f.value)) for f in form.fields}
        return lambda referee: form.submit(referee, values)
    if command.run is None:
        raise Refused(f"Choose one of the offers under “{command.label}”.")
    return command.run


def _found(commands: Sequence[Command], key: tuple[str, ...]) -> Command:
    command = next((each for each in commands if key and each.key == key[0]), None)
    if command is None:
        raise Refused("That is not on offer now.")
    if command.objection:
        raise Refused(command.objection)
    return _found(command.commands, key[1:]) if key[1:] else command


def _checked(field: Field, value: bool | int | str) -> bool | int | str:
    """A form's own widgets keep to its limits, but an intent need not come from one."""
    fits = type(value) is type(field.value)
    if fits and type(value) is int:
        fits = field.limits[0] <= value <= max(field.limits[1], int(field.value))
    elif fits and field.choices and not field.is_open:
        fits = value in field.choices
    if not fits and value != field.value:
        raise Refused(f"{field.label} cannot be {value}.")
    return value
