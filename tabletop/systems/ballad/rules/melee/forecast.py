"""The exact odds of a blow, by the rules that play it, supposing that it is struck at full dice."""

from dataclasses import dataclass
from fractions import Fraction

from tabletop.engine.odds import chance, odds
from tabletop.systems.ballad.rules.melee.blows import land_blow, roll_blow
from tabletop.systems.ballad.rules.melee.initiative import gains_initiative
from tabletop.systems.ballad.rules.state import Firefight, Referee


@dataclass(frozen=True)
class BlowOdds:
    results: dict[str, Fraction]

    def of(self, *results: str) -> Fraction:
        return chance(self.results, lambda result: result in results)

    @property
    def wounds(self) -> Fraction:
        return self.of("wounded", "down")


def blow_odds(position: Firefight, attacker: str, number: int) -> BlowOdds:
    """The odds of each result of a blow: turned, stopped, harmless, wounded or down.

    A blow is turned if the defence gains initiative.
    """

    def result(referee: Referee) -> str:
        clash = roll_blow(referee, attacker, number)
        if (blow := land_blow(referee, clash, bool(number))) is None:
            return "turned" if gains_initiative(position, clash) else "stopped"
        return "down" if blow.fells else "wounded" if blow.level else "harmless"

    return BlowOdds(odds(result, position))
