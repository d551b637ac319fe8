"""Where the game stands, and its cards, log and marks."""

from collections.abc import Iterable, Sequence
from typing import Any

from tabletop.engine.facts import Fact
from tabletop.systems.common.cards import with_modifiers
from tabletop.systems.common.facts import shared_words
from tabletop.systems.common.turns import turn_from
from tabletop.systems.petal_throne.interface import wording
from tabletop.systems.petal_throne.interface.cards import card, declared_marks
from tabletop.systems.petal_throne.interface.effects import animation
from tabletop.systems.petal_throne.interface.gists import gist
from tabletop.systems.petal_throne.interface.outfits import outfit
from tabletop.systems.petal_throne.rules.sequence import REACTION, whats_next
from tabletop.systems.petal_throne.rules.state import STAGES, Encounter
from tabletop.systems.protocol.display import Card, Line, Turn
from tabletop.systems.protocol.effects import Animation, KnownFact
from tabletop.systems.protocol.gist import Gist
from tabletop.systems.protocol.marks import Mark
from tabletop.systems.protocol.outfit import Outfit
from tabletop.systems.protocol.presenter import Presenter


class PetalPresenter(Presenter[Encounter]):
    def rumours(self, fact: Fact[Any]) -> Iterable[Line]:
        return wording.rumours(fact)

    def turn(self, position: Encounter) -> Turn:
        coming, note = position.remember(whats_next), ""
        if coming.declarer:
            note = f"move {position.allowance(position[coming.declarer]):.4g} yd and act"
            note += " in the free round" if position.is_free_round else ""
        return turn_from(
            coming,
            (REACTION, *STAGES),
            position.phase,
            note=note,
            queue=position.turn_order,
            for_the_rest="The rest hold",
            units=("Round",),
        )

    def card(self, position: Encounter, name: str) -> Card:
        return with_modifiers(card(position, name), position, name)

    def words(self, fact: Fact[Any], before: Encounter) -> Line | None:
        return wording.words(fact, before) or shared_words(fact, before)

    def gist(self, fact: Fact[Any], before: Encounter) -> Gist | None:
        return gist(fact, before)

    def animation(self, position: Encounter, told: Sequence[KnownFact]) -> Animation:
        return animation(position, told)

    def outfit(self, position: Encounter, name: str) -> Outfit:
        return outfit(position, position[name])

    def marks(self, position: Encounter) -> Iterable[Mark]:
        return list(declared_marks(position))
