"""Where the game stands, and its cards, log and marks."""

from collections.abc import Iterable, Sequence
from typing import Any

from tabletop.engine.facts import Fact
from tabletop.systems.common.cards import with_modifiers
from tabletop.systems.common.facts import shared_words
from tabletop.systems.common.turns import turn_from
from tabletop.systems.protocol.display import Card, Line, Turn
from tabletop.systems.protocol.effects import Animation, KnownFact
from tabletop.systems.protocol.gist import Gist
from tabletop.systems.protocol.marks import Mark
from tabletop.systems.protocol.outfit import Outfit
from tabletop.systems.protocol.presenter import Presenter
from tabletop.systems.step.interface import cards
from tabletop.systems.step.interface.effects import animation
from tabletop.systems.step.interface.gists import gist
from tabletop.systems.step.interface.outfits import outfit
from tabletop.systems.step.interface.wording import rumours, words
from tabletop.systems.step.rules.sequence import STAGES, whats_next
from tabletop.systems.step.rules.state import Encounter


class StepPresenter(Presenter[Encounter]):
    def rumours(self, fact: Fact[Any]) -> Iterable[Line]:
        return rumours(fact)

    def turn(self, position: Encounter) -> Turn:
        coming = whats_next(position)
        is_held = coming.who and position.held_by(position[coming.who])
        return turn_from(
            coming,
            STAGES,
            position.phase,
            note="only resist" if is_held else "move and act",
            queue=position.turn_order,
            for_the_rest="The rest carry on",
            units=("Count",),
        )

    def card(self, position: Encounter, name: str) -> Card:
        return with_modifiers(cards.card(position, name), position, name)

    def words(self, fact: Fact[Any], before: Encounter) -> Line | None:
        return words(fact, before) or shared_words(fact, before)

    def gist(self, fact: Fact[Any], before: Encounter) -> Gist | None:
        return gist(fact, before)

    def animation(self, position: Encounter, told: Sequence[KnownFact]) -> Animation:
        return animation(position, told)

    def outfit(self, position: Encounter, name: str) -> Outfit:
        return outfit(position, position[name])

    def marks(self, position: Encounter) -> Iterable[Mark]:
        return list(cards.marks(position))
