"""Where the game stands, and its cards, log and marks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from tabletop.engine.facts import Fact
from tabletop.systems.common.cards import with_modifiers
from tabletop.systems.common.facts import shared_words
from tabletop.systems.common.turns import turn_from
from tabletop.systems.fantasy_trip.interface import cards, wording
from tabletop.systems.fantasy_trip.interface.effects import animation
from tabletop.systems.fantasy_trip.interface.gists import gist
from tabletop.systems.fantasy_trip.interface.outfits import outfit
from tabletop.systems.fantasy_trip.rules import arms, footing
from tabletop.systems.fantasy_trip.rules.arms import fighting_pace
from tabletop.systems.fantasy_trip.rules.sequence import STAGES, whats_next
from tabletop.systems.fantasy_trip.rules.state import Arena, Fighter
from tabletop.systems.protocol.display import Card, Line, Turn
from tabletop.systems.protocol.effects import Animation, KnownFact
from tabletop.systems.protocol.gist import Gist
from tabletop.systems.protocol.marks import Mark
from tabletop.systems.protocol.outfit import Outfit
from tabletop.systems.protocol.presenter import Presenter


def _may(position: Arena, fighter: Fighter) -> str:
    if position.opponents(fighter):
        return "wrestle or break free"
    if fighter.is_prone:
        return "only stand up"
    if footing.engagers(position, fighter):
        return f"shift {position.rules.movement.shift} and fight"
    whole = arms.allowance(position, fighter)
    if arms.shoots(position, fighter):
        return f"go {whole}, or {position.rules.movement.shooting} and shoot"
    return f"go {whole}, or {fighting_pace(position, fighter)} and fight"


class TripPresenter(Presenter[Arena]):
    def turn(self, position: Arena) -> Turn:
        coming = whats_next(position)
        turn = turn_from(
            coming, STAGES, position.phase, for_the_rest="The rest wait", units=("Turn",)
        )
        if coming.declarer is None:
            return turn
        return replace(turn, note=_may(position, position[coming.declarer]), queue=position.movers)

    def card(self, position: Arena, name: str) -> Card:
        return with_modifiers(cards.card(position, name), position, name)

    def words(self, fact: Fact[Any], before: Arena) -> Line | None:
        return wording.words(fact, before) or shared_words(fact, before)

    def gist(self, fact: Fact[Any], before: Arena) -> Gist | None:
        return gist(fact, before)

    def animation(self, position: Arena, told: Sequence[KnownFact]) -> Animation:
        return animation(position, told)

    def outfit(self, position: Arena, name: str) -> Outfit:
        return outfit(position, position[name])

    def marks(self, position: Arena) -> Iterable[Mark]:
        return cards.marks(position)
