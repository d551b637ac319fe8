"""The lines of play in a match: what to call them, and where a new one can leave."""

from dataclasses import dataclass
from itertools import pairwise

from tabletop.errors import Refused
from tabletop.session.match import Match


@dataclass(frozen=True)
class LineOfPlay:
    key: int
    name: str
    is_current: bool


def start_of_phase(match: Match, phase: int) -> int:
    """The entry on the present line at which the players first had a say in a phase."""
    journal = match.journal
    numbers = [n for n in (0, *journal.line()) if journal.states[n].phase == phase]
    if not numbers:
        raise Refused("The game has had no such phase.")
    for number, following in pairwise(numbers):
        coming = match.system.rules.next(journal.states[number])
        is_automatic = coming.declarer and journal.entries[following].joined
        if coming.stage is not None and not is_automatic:
            return number
    return numbers[-1]


def listed(match: Match) -> list[LineOfPlay]:
    journal, lines = match.journal, []
    starts = journal.line_starts()

    def when(number: int) -> str:
        return match.system.presenter.turn(journal.states[number]).in_prose

    leaves = journal.leaves()
    numbers = {starts[leaf]: number for number, leaf in enumerate(leaves, 1)}
    for leaf in leaves:
        origin = "The first line"
        if start := starts[leaf]:
            fork = journal.entries[start].parent
            origin = f"Leaves line {numbers[starts[fork]]} in {when(fork if fork else start)}"
        ending = journal.states[leaf].ending
        end = f"{ending.result} in" if ending else "Unfinished, at"
        name = f"{numbers[start]}. {origin}. {end} {when(leaf)}."
        lines.append(LineOfPlay(leaf, name, start == starts[journal.cursor]))
    return lines
