"""A bout on the map and on the ladder."""

from collections.abc import Iterator

from tabletop.systems.ballad.interface.melee.wording import arrows
from tabletop.systems.ballad.rules.melee.bout import target_of
from tabletop.systems.ballad.rules.melee.initiative import is_undecided
from tabletop.systems.ballad.rules.melee.sequence import declarer
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.protocol.marks import Arrow, Mark, Pause


def is_in_a_bout(position: Firefight, fighter: Fighter) -> bool:
    """Whether the fighter is in a bout that has been fought in this phase or the last."""
    return bool(position.foes(fighter)) and fighter.duel.fought >= position.phase - 1


def standing(position: Firefight, fighter: Fighter) -> str:
    """An engaged fighter's place in its bout, in a few words for its card."""
    duel = fighter.duel
    if not is_in_a_bout(position, fighter):
        return "engaged"
    if duel.paused and not duel.is_new:
        return "paused"
    if is_undecided(position, fighter):
        return f"undecided with {duel.target}"
    if duel.target:
        return f"initiative over {duel.target}" if duel.initiative else f"facing {duel.target}"
    return "engaged"


def marks(position: Firefight) -> Iterator[Mark]:
    for fighter in position.fighting():
        if is_in_a_bout(position, fighter):
            yield from arrows(position, fighter)
            if fighter.duel.paused and not fighter.duel.is_new:
                yield Pause(fighter.at)
        if not (is_in_a_bout(position, fighter) and target_of(position, fighter)):
            foes = (position[name] for name in position.foes(fighter))
            yield from (Arrow(fighter.at, foe.at, fighter.side, "engaged") for foe in foes)


def ladder(position: Firefight) -> tuple[str, ...]:
    """The order of declaring and then of resolving, as far as the option lets it be seen."""
    now, shown = position.melee, position.rules.options.ladder
    assert now is not None
    if now.stage == "resolve" and shown != "hidden":
        return (*(name for name in now.ladder[::-1] if name not in now.queue), *now.queue)
    known = [n for n in now.ladder if position[n].duel.declared or n == declarer(position)]
    rest = [name for name in now.ladder or now.fighters[::-1] if name not in known]
    if shown == "groups":
        rest.sort(key=lambda n: (not position[n].duel.initiative, position[n].stats.adr, n))
    return tuple(
        now.ladder
        if shown == "whole" and now.ladder
        else known + (sorted(rest) if shown == "hidden" else rest)
    )
