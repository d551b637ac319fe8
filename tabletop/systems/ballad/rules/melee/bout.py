"""Questions about the bout that is being fought, and small changes to it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tabletop.engine.dice import Dice
from tabletop.systems.ballad.rules.melee.facts import Linked
from tabletop.systems.ballad.rules.melee.state import Duel, Round
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.systems.ballad.rules.tables import MAX_POOL


def current(position: Firefight) -> Round:
    assert position.melee is not None
    return position.melee


def going_on(position: Firefight, **changes: Any) -> Round:
    return replace(current(position), **changes)


def with_duel(fighter: Fighter, **changes: Any) -> dict[str, Duel]:
    return {fighter.name: replace(fighter.duel, **changes)}


def fighters(position: Firefight) -> list[Fighter]:
    """The fighters still in the round, from the highest Reflex down."""
    return [position[name] for name in current(position).fighters if position[name].is_fighting]


def opponents(position: Firefight, fighter: Fighter) -> list[Fighter]:
    return [other for other in fighters(position) if not position.are_allies(other, fighter)]


def target_of(position: Firefight, fighter: Fighter) -> Fighter | None:
    target = position.figures.get(fighter.duel.target or "")
    return target if target and target.is_fighting else None


def targeters(position: Firefight, fighter: Fighter) -> list[Fighter]:
    return [other for other in fighters(position) if other.duel.target == fighter.name]


def partner(position: Firefight, fighter: Fighter) -> Fighter | None:
    """The fighter's target, if that targets it back."""
    target = target_of(position, fighter)
    return target if target and target.duel.target == fighter.name else None


def has_room(position: Firefight, target: Fighter) -> bool:
    return len(targeters(position, target)) < position.rules.melee.most_targeters


def attackers(position: Firefight, fighter: Fighter) -> list[Fighter]:
    """The fighters who have declared a blow at this one."""
    return [
        other
        for other in fighters(position)
        if any(blow.against == fighter.name for blow in other.duel.manoeuvres.attacks)
    ]


def reflex_dice(position: Firefight, fighter: Fighter, key: str, tn: int | None = None) -> Dice:
    dice = min(MAX_POOL, fighter.stats.adr + fighter.duel.manoeuvres.speed)
    return Dice(fighter.name, key, dice, tn=tn or position.rules.melee.reflex_tn)


def lead(referee: Referee, one: Dice, other: Dice) -> int:
    """1 if the first roll has more successes, −1 if it has fewer, and 0 on a tie."""
    return referee.learn(lambda ours, theirs: int(ours > theirs) - int(ours < theirs), one, other)


def link(referee: Referee, pairs: Iterable[tuple[str, str]], linked: bool = True) -> None:
    """Engage each pair, or part them."""
    position = referee.state
    links: dict[str, tuple[str, ...]] = {}
    for pair in pairs:
        for one, other in (pair, pair[::-1]):
            foes = [foe for foe in links.get(one, position[one].engaged) if linked or foe != other]
            links[one] = tuple(dict.fromkeys([*foes, other] if linked else foes))
    if changed := {name: foes for name, foes in links.items() if foes != position[name].engaged}:
        referee.record(Linked(changed))
