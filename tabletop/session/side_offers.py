"""The referee's offers about sides: who plays a figure, and who has won."""

from collections.abc import Iterator
from functools import partial

from tabletop.board.commands import declare_winner
from tabletop.board.facts import DoctrineSet
from tabletop.board.position import AnyPosition
from tabletop.board.seats import ORDERS_BY
from tabletop.engine.referee import Referee
from tabletop.systems.protocol.rulings import Command
from tabletop.systems.protocol.system import AnySystem
from tabletop.text import listed


def side_commands(system: AnySystem, position: AnyPosition, name: str | None) -> Iterator[Command]:
    if position.ending:
        return
    if name:
        yield Command(
            "doctrine", f"{name}’s orders", commands=tuple(_doctrines(system, position, name))
        )
    elif winners := tuple(_winners(position)):
        yield Command("winner", "End the game, with victory to", commands=winners)


def _doctrines(system: AnySystem, position: AnyPosition, name: str) -> Iterator[Command]:
    for doctrine, words in ORDERS_BY.items():
        if doctrine not in (None, "player", *system.rules.doctrines):
            continue
        run = partial(_record, fact=DoctrineSet(name, doctrine))
        yield Command(doctrine or "side", words, run, chosen=position[name].doctrine == doctrine)


def _record(referee: Referee[AnyPosition], fact: DoctrineSet) -> None:
    referee.record(fact)


def _winners(position: AnyPosition) -> Iterator[Command]:
    for side in position.sides:
        team = [each for each in position.sides if position.are_allies(side, each)]
        if side == team[0] and not position.is_neutral(side):
            yield Command(side, listed(team), partial(declare_winner, side=side))
