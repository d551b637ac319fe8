"""Taking, dragging and releasing a hostage."""

import math
from operator import attrgetter

from tabletop.board.facing import facing
from tabletop.engine.odds import odds
from tabletop.engine.referee import Option
from tabletop.geometry.movement.landing import nearest_free
from tabletop.geometry.movement.path_cost import survey
from tabletop.geometry.movement.paths import Path
from tabletop.memo import Reading
from tabletop.systems.ballad.rules.blocking import taken_spots
from tabletop.systems.ballad.rules.facts import Displaced, Grabbed, HeldAction, Released, Struggled
from tabletop.systems.ballad.rules.limits import are_adjacent
from tabletop.systems.ballad.rules.questions import Way, ask, name_for
from tabletop.systems.ballad.rules.rolls import adr_test
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.text import capital, percent

BARE_HANDS = "fists"
NUDGE = 0.001
"""Yards by which a hostage may be off its place without being hauled back to it."""


def why_no_grab(position: Firefight, taker: Fighter, victim: Fighter) -> str | None:
    """Why the victim cannot be grabbed, in words that follow its name. None if it can."""
    if (
        not victim.takes_room
        or victim.withdrawn in ("held", "captive")
        or victim.hostage
        or position.foes(victim)
    ):
        return "cannot be taken hold of."
    if not are_adjacent(position, taker.at, victim.at):
        return f"is not adjacent to {taker.name}."
    return None


def why_on_guard(position: Firefight, taker: Fighter, victim: Fighter) -> str | None:
    """Why an armed enemy cannot be grabbed from there, in words that follow its name."""
    stats = victim.stats
    is_armed = stats.gun or stats.melee_weapon != BARE_HANDS or stats.second_weapon
    resists = victim.is_fighting and not position.are_allies(victim, taker)
    if is_armed and resists and victim.is_aware and position.is_in_front(victim, taker.at):
        return "is armed, and can be grabbed only from behind."
    return None


def let_hostages_struggle(referee: Referee) -> None:
    """At the end of a round, each unwilling hostage tries an ADR test to break free."""
    for holder in referee.state.fighting():
        hostage = referee.state[holder.hostage] if holder.hostage else None
        if (
            hostage
            and not referee.state.are_allies(hostage, holder)
            and not hostage.had_surrendered
        ):
            is_free = adr_test(referee, hostage.name, holder.name)
            referee.record(Struggled(hostage.name, holder.name, is_free))


def grab(referee: Referee, name: str, target: str) -> None:
    position, taker, victim = referee.state, referee.state[name], referee.state[target]
    if reason := why_no_grab(position, taker, victim) or why_on_guard(position, taker, victim):
        referee.record(HeldAction(name, reason, target))
        return

    def resist(referee: Referee) -> bool:
        is_taken = adr_test(referee, name, target)
        referee.record(Grabbed(name, target, "overpowered" if is_taken else "resisted"))
        return is_taken

    def give_in(referee: Referee) -> None:
        referee.record(Grabbed(name, target, "yielded"))

    if position.are_allies(victim, taker) or not victim.is_fighting:
        give_in(referee)
    elif victim.unaware:
        resist(referee)
    else:
        who = name_for(position, target, name)
        who = who if who == name else capital(who)
        note = (
            f"{who} wins the ADR test {percent(odds(resist, position).get(True, 0))} of the time."
        )
        no, yes = Way(Option("no", "Resist", note), resist), Way(Option("yes", "Yield"), give_in)
        ask(referee, target, "yielding", f"{who} grabs at {target}. Yield?", no, [yes])
    drag_along(referee, name)


def drag_along(referee: Referee, name: str) -> None:
    """Move a hostage to the front of its holder, or as near to that as there is room."""
    position, holder = referee.state, referee.state[name]
    if holder.hostage is None:
        return
    terrain, hostage = position.terrain, position[holder.hostage]
    base, angle = terrain.measures.base, math.radians(facing(position, holder))
    ahead = holder.at[0] + base * math.cos(angle), holder.at[1] + base * math.sin(angle)
    wanted = survey(terrain, Path.through(holder.at, [ahead]), may_climb=False).within(base).end
    others = [holder.at, *taken_spots(position, hostage).values()]
    if (spot := nearest_free(terrain, wanted, others)) and position.distance(spot, hostage) > NUDGE:
        referee.record(Displaced(hostage.name, Path.through(hostage.at, [spot]), name, "hostage"))


_hostages = Reading[Fighter, str | None](attrgetter("hostage"))


def broken_hold(position: Firefight) -> Released | None:
    """The release of a hostage whose holder can no longer keep hold, if there is one.

    A hold ends when either figure falls, or the holder is engaged or gives up.
    """
    for holder in _hostages.among(position.figures.values()):
        if holder.hostage and (
            not holder.is_fighting
            or position.foes(holder)
            or position[holder.hostage].status != "up"
        ):
            return Released(holder.name, holder.hostage, by_choice=False)
    return None
