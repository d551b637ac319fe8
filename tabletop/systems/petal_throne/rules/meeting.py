"""Surprise, the sighting distance and reaction time."""

from tabletop.board.knowledge import known_to
from tabletop.engine.dice import Dice
from tabletop.engine.referee import Choice, Option
from tabletop.systems.common.ranking import leaders, opposed_leaders, ranked
from tabletop.systems.petal_throne.rules.facts import Ranked, SetApart, Sighted, SurpriseRolled
from tabletop.systems.petal_throne.rules.spacing import gap, set_apart
from tabletop.systems.petal_throne.rules.state import Encounter, Referee
from tabletop.systems.petal_throne.rules.tables import FEET, Distance, Tables
from tabletop.text import yards


def roll_surprise(referee: Referee) -> None:
    """Rolls for each party, or once for allies. A low roll surprises the others."""
    table = referee.state.rules.encounter
    note = f"{table.surprise} or less surprises the other party."
    rolls = tuple(
        (side, referee.roll(Dice(leader, "for surprise", sides=table.die, note=note)))
        for side, leader in opposed_leaders(referee.state).items()
    )
    low = tuple(side for side, roll in rolls if roll <= table.surprise)
    teams = map(referee.state.allegiances.team, low if len(low) < len(rolls) else ())
    surprisers = tuple(side for team in teams for side in team)
    referee.record(SurpriseRolled(rolls, surprisers, bool(surprisers)))


def sighting_dice(position: Encounter) -> Distance:
    table = position.rules.sighting
    if position.rules.is_underground:
        return table.underground_surprised if position.surprisers else table.underground
    return table.outdoors_surprised if position.surprisers else table.outdoors


def spoken(feet: float, tables: Tables) -> str:
    """A distance in words: in yards, and underground in feet as well."""
    on_the_map = f"{feet / FEET:.4g} yards"
    return f"{feet:g} feet ({yards(feet / FEET)})" if tables.is_underground else on_the_map


def roll_sighting(referee: Referee) -> None:
    position, table = referee.state, sighting_dice(referee.state)
    rollers = opposed_leaders(position)
    played = (name for name in rollers.values() if not position.doctrine_of(position[name]))
    who = next(played, next(iter(rollers.values())))
    dice = Dice(who, "for the sighting distance", table.dice, table.sides)
    feet = referee.roll(dice) * table.feet
    party = position.surprisers or position.allegiances.team(next(iter(rollers)))
    spots = set_apart(position, party, feet / FEET)
    referee.record(Sighted(feet, spots is not None))
    if not spots:
        return
    now = 0.0 if position.rules.fog else gap(known_to(position, position[who].side), party)
    apart = f"They are {yards(now)} apart." if now else ""
    options = (
        Option("stay", "Leave them be", apart),
        Option("set", "Set them at that distance", "Each party keeps its formation."),
    )
    prompt = f"The parties sight each other at {spoken(feet, position.rules)}."
    answer = referee.choose(Choice(who, "sighting distance", prompt, options))
    referee.record(SetApart(spots if answer == "set" else {}))


def roll_reaction(referee: Referee) -> None:
    """Rolls for the order of play. Surprisers act alone in round 1, and first in round 2."""
    position = referee.state
    rollers = leaders(position)
    ahead = [side for side in rollers if position.phase <= 2 and side in position.surprisers]
    behind = [] if position.is_free_round else [side for side in rollers if side not in ahead]
    rolls: list[tuple[str, int]] = []

    def roll(side: str) -> int:
        die, note = position.rules.encounter.die, "The higher acts first."
        face = referee.roll(Dice(rollers[side], "for reaction time", sides=die, note=note))
        rolls.append((side, face))
        return face

    parties = (*ranked(ahead, roll), *ranked(behind, roll))
    order = tuple(f.name for side in parties for f in position.fighting() if f.side == side)
    referee.record(Ranked(parties, tuple(rolls), order))
