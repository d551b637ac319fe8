"""Surprise, the sighting distance and reaction time."""

from collections.abc import Sequence

from tabletop.engine.dice import Dice
from tabletop.engine.referee import Choice, Option
from tabletop.systems.petal_throne.facts import Ranked, SetApart, Sighted, SurpriseRolled
from tabletop.systems.petal_throne.spacing import gap, set_apart
from tabletop.systems.petal_throne.state import Encounter, Umpire
from tabletop.systems.petal_throne.tables import FEET, Distance, Tables
from tabletop.text import yards


def roll_surprise(referee: Umpire) -> None:
    """A low roll surprises the others, so that it is the good one."""
    table = referee.state.rules.encounter
    note = f"{table.surprise} or less surprises the other party."
    rolls = tuple(
        (side, referee.roll(Dice(leader, "for surprise", sides=table.die, note=note)))
        for side, leader in referee.state.leaders().items()
    )
    low = tuple(side for side, roll in rolls if roll <= table.surprise)
    referee.record(SurpriseRolled(rolls, low if len(low) < len(rolls) else ()))


def sighting_dice(position: Encounter) -> Distance:
    table = position.rules.sighting
    if position.rules.is_underground:
        return table.underground_surprised if position.surprisers else table.underground
    return table.outdoors_surprised if position.surprisers else table.outdoors


def spoken(feet: float, tables: Tables) -> str:
    """In the unit of the setting, and always in the map's."""
    on_the_map = f"{feet / FEET:.4g} yards"
    return f"{feet:g} feet ({yards(feet / FEET)})" if tables.is_underground else on_the_map


def roll_sighting(referee: Umpire) -> None:
    position, table = referee.state, sighting_dice(referee.state)
    leaders = position.leaders()
    played = (name for side, name in leaders.items() if not position.seats[side].doctrine)
    who = next(played, next(iter(leaders.values())))
    dice = Dice(who, "for the sighting distance", table.dice, table.sides)
    feet = referee.roll(dice) * table.feet
    party = position.surprisers or (next(iter(leaders)),)
    spots = set_apart(position, party, feet / FEET)
    referee.record(Sighted(feet, spots is not None))
    if not spots:
        return
    apart = "" if position.rules.fog else f"They are {yards(gap(position, party))} apart."
    options = (
        Option("stay", "Leave them be", apart),
        Option("set", "Set them at that distance", "Each party keeps its formation."),
    )
    prompt = f"The parties sight each other at {spoken(feet, position.rules)}."
    answer = referee.choose(Choice(who, "sighting distance", prompt, options))
    referee.record(SetApart(spots if answer == "set" else {}))


def roll_reaction(referee: Umpire) -> None:
    """Surprisers act alone in the first round, and first in the second."""
    position = referee.state
    leaders = position.leaders()
    ahead = [side for side in leaders if position.phase <= 2 and side in position.surprisers]
    behind = [] if position.is_free_round else [side for side in leaders if side not in ahead]
    rolls: list[tuple[str, int]] = []

    def ranked(sides: Sequence[str]) -> list[str]:
        if len(sides) < 2:
            return list(sides)
        die, note = position.rules.encounter.die, "The higher acts first."
        rolled = {
            side: referee.roll(Dice(leaders[side], "for reaction time", sides=die, note=note))
            for side in sides
        }
        rolls.extend(rolled.items())
        scores = sorted(set(rolled.values()), reverse=True)
        ties = [[side for side in sides if rolled[side] == score] for score in scores]
        return [side for tied in ties for side in ranked(tied)]

    parties = (*ranked(ahead), *ranked(behind))
    order = tuple(f.name for side in parties for f in position.fighting() if f.side == side)
    referee.record(Ranked(parties, tuple(rolls), order))
