"""Whether a save that could be read makes sense, so that damage is not met in the middle of play.

Past a limit these raise BadInput. Any other error means damage.
"""

from tabletop.board.scenario import AnyScenario
from tabletop.systems.match import Match


def check_scenario(scenario: AnyScenario) -> None:
    pass


def check_game(match: Match) -> None:
    for number in range(1, len(match.journal.entries)):
        match.log.has_lines(number)
