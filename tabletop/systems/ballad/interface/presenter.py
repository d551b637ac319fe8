"""The facet that puts a firefight into words, cards and marks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from tabletop.engine.facts import Fact
from tabletop.systems.ballad.interface import stealth
from tabletop.systems.ballad.interface.cards import card
from tabletop.systems.ballad.interface.effects import animation
from tabletop.systems.ballad.interface.gists import gist
from tabletop.systems.ballad.interface.kit import grenade_marks
from tabletop.systems.ballad.interface.melee import presenter as bout_presenter
from tabletop.systems.ballad.interface.melee import wording as bout_wording
from tabletop.systems.ballad.interface.outfits import outfit
from tabletop.systems.ballad.interface.preview import declared_marks
from tabletop.systems.ballad.interface.wording import words
from tabletop.systems.ballad.interface.wording.rumours import rumours
from tabletop.systems.ballad.rules.limits import actions, why_no_action
from tabletop.systems.ballad.rules.sequence import (
    STAGES,
    whats_next,
)
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.common.cards import with_modifiers
from tabletop.systems.common.turns import turn_from
from tabletop.systems.protocol.display import (
    Card,
    Line,
    Turn,
)
from tabletop.systems.protocol.effects import Animation, KnownFact
from tabletop.systems.protocol.gist import Gist
from tabletop.systems.protocol.marks import Mark
from tabletop.systems.protocol.outfit import Outfit
from tabletop.systems.protocol.presenter import Presenter
from tabletop.text import counted


class BalladPresenter(Presenter[Firefight]):
    def rumours(self, fact: Fact[Any]) -> Iterable[Line]:
        return rumours(fact)

    def turn(self, position: Firefight) -> Turn:
        coming = whats_next(position)
        turn, who = turn_from(coming, STAGES, position.round, position.phase_of_round), coming.who
        if now := position.melee:
            has_it = who and position[who].duel.initiative and not position[who].duel.paused
            return replace(
                turn,
                note=f"act {'with' if has_it else 'without'} initiative (exchange {now.exchange})",
                queue=bout_presenter.ladder(position),
                close_up=tuple(position[name].at for name in now.fighters),
                for_the_rest="The rest as suggested",
            )
        if (who := coming.declarer) is None:
            return turn
        left = counted(actions(position, position[who])[0], "Action")
        return replace(
            turn, note=why_no_action(position, position[who]) or f"move and act ({left} left)"
        )

    def card(self, position: Firefight, name: str) -> Card:
        return with_modifiers(card(position, name), position, name)

    def words(self, fact: Fact[Any], before: Firefight) -> Line | None:
        return bout_wording.words(fact, before) or words(fact, before)

    def gist(self, fact: Fact[Any], before: Firefight) -> Gist | None:
        return gist(fact, before)

    def animation(self, position: Firefight, told: Sequence[KnownFact]) -> Animation:
        return animation(position, told)

    def outfit(self, position: Firefight, name: str) -> Outfit:
        return outfit(position, position[name])

    def marks(self, position: Firefight) -> Iterable[Mark]:
        return [
            *stealth.marks(position),
            *declared_marks(position),
            *grenade_marks(position),
            *bout_presenter.marks(position),
        ]
