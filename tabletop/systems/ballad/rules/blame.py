"""Who dealt each wound of a game."""

from collections.abc import Iterable, Iterator
from typing import Any

from tabletop.engine.facts import Fact
from tabletop.systems.ballad.rules.facts import Fired, Wounded
from tabletop.systems.ballad.rules.facts.kit import WentOff
from tabletop.systems.ballad.rules.melee.facts import Clashed


def blows_in(facts: Iterable[Fact[Any]]) -> Iterator[tuple[str, str]]:
    """The attacker and the victim of each wound. A stray's is put down to whoever fired it."""
    firer, in_melee = "", dict[str, str]()
    for fact in facts:
        match fact:
            case Fired():
                firer, in_melee = fact.shot.shooter, {}
            case WentOff():
                firer, in_melee = fact.grenade.by, {}
            # Blows at the same moment are all rolled before any of them lands.
            case Clashed(clash=clash) if clash.margin > 0:
                in_melee[clash.blow.against] = clash.attacker
            case Wounded() if fact.wound.level and (by := in_melee.get(fact.who, firer)):
                yield by, fact.who
