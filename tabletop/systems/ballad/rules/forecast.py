"""The exact odds of one shot, worked out by the rules that play it.

They assume that figures who have not declared hold, that reactions are declined, and that no
other attack lands first.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from tabletop.engine.dice import Modifier, total
from tabletop.engine.odds import as_chances, chance, decline, mixed, odds, ways_of
from tabletop.memo import altered
from tabletop.systems.ballad.rules.declarations import Declaration, Obstruction, Shot
from tabletop.systems.ballad.rules.defences import NO_DEFENCE, defence, may_defend
from tabletop.systems.ballad.rules.facts import Declared
from tabletop.systems.ballad.rules.flight import in_the_bout, in_the_line, stray_dice, whereabouts
from tabletop.systems.ballad.rules.rolls import dice_in
from tabletop.systems.ballad.rules.shielding import could_shield, may_make_certain, volunteer
from tabletop.systems.ballad.rules.shooting import (
    Result,
    follow_the_bullet,
    is_a_hit,
    missile_pool,
    required,
    shoot,
    to_hit,
)
from tabletop.systems.ballad.rules.state import Firefight, Referee
from tabletop.systems.ballad.rules.taking_cover import stance_ordered, take_cover

RISKS_A_NEUTRAL = "It may strike a captive or a neutral."


class Results(dict[Result, Fraction]):
    """The chance of each result of a shot. Like shots share one, so it keeps its sums."""

    @cached_property
    def victims(self) -> set[str]:
        """The names of all whom the shot may strike."""
        return {blow.who for result in self for blow in result.blows}

    @cached_property
    def _sums(self) -> dict[tuple[str, int], Fraction]:
        return {}

    def struck(self, name: str, level: int = 0) -> Fraction:
        """The chance of a blow on this figure, of that wound level or worse."""

        def is_struck(result: Result) -> bool:
            return bool([b for b in result.blows if b.who == name and b.level >= level])

        if (name, level) not in self._sums:
            self._sums[name, level] = chance(self, is_struck)
        return self._sums[name, level]


@dataclass(frozen=True)
class Forecast:
    shot: Shot
    pool: tuple[Modifier, ...]
    required: tuple[Modifier, ...]
    maybe: dict[Modifier, Fraction]
    """What the target may add to the RS, and the chance of each."""
    results: Results

    @property
    def hit(self) -> Fraction:
        return chance(self.results, lambda result: result.hit)

    def struck(self, name: str, level: int = 0) -> Fraction:
        return self.results.struck(name, level)

    def felled(self, name: str) -> Fraction:
        return chance(self.results, lambda r: any(b.who == name and b.fells for b in r.blows))


def supposing(position: Firefight, plan: Declaration) -> Firefight:
    return Declared(plan).apply(position)


def forecast(position: Firefight, shot: Shot) -> Forecast:
    """The exact odds of a shot. A shooter that moves must have its declaration in the position."""
    is_in_turn = shot.kind in ("declared", "suppressive") and shot.shooter in position.turn_order
    earlier = position.turn_order[: position.turn_order.index(shot.shooter)] if is_in_turn else ()
    willing = [
        name
        for name in earlier
        if (plan := position.figures[name].declared) and "taking a bullet" in plan.order.react
    ]
    # It is all one whether or not a target has had its turn, if it has declared nothing for it.
    target = [shot.target] if position[shot.target].declared else []
    for name in (*target, *willing, *[bystander.name for bystander in shot.bystanders]):
        if name in earlier and position[name].plan.progress == "waiting":
            position = position.replanned(name, progress="moving")

    ducks = stance_ordered(position, shot)

    def fire(referee: Referee) -> Result:
        terms = shot
        for friend in (position[name] for name in willing):
            if could_shield(position, friend, terms):
                terms = volunteer(referee, friend.name, terms, may_make_certain(friend))
        return shoot(referee, take_cover(referee, terms, ducks) if ducks else terms)

    bonuses, maybe = {NO_DEFENCE: 1}, {}
    if may_defend(position[shot.target]):
        bonuses = ways_of(partial(defence, shot=shot), position, decline, {})
        every = sum(bonuses.values())
        maybe = {bonus: Fraction(ways, every) for bonus, ways in bonuses.items() if bonus.value}
    pool, needed = missile_pool(position, shot), required(position, shot)
    if shot.is_blind:
        results = Results({Result(False): Fraction(1)})
    elif willing or ducks or shot.shields:
        results = Results(odds(fire, position))
    else:
        memo, rs = position.rules.memo, total(needed)
        # This key is long, so a token stands for it in the keys that follow.
        terms = memo.recall(_key(position, shot), object)
        roll = dice_in(pool), tuple((rs + bonus.value, ways) for bonus, ways in bonuses.items())
        key = terms, roll, _at_risk(shot)
        results = memo.recall(key, _results, position, shot, terms, *roll)
    return Forecast(shot, pool, needed, maybe, results)


def _results(
    position: Firefight, shot: Shot, terms: object, dice: int, needs: Iterable[tuple[int, int]]
) -> Results:
    """The odds of a shot of so many dice. `needs` has each RS that it may face, with its ways.

    What follows each margin is kept, since aiming, range and wounds change only the roll. It
    names figures by their place among those at risk, so that it serves for others like them.
    """
    margins: dict[int, int] = defaultdict(int)
    throws = to_hit(position[shot.shooter], dice).ways()
    wide = -position.rules.shooting.stray_margin - 1
    for rs, ways in needs:
        for successes, number in throws.items():
            margin = successes - rs
            if not is_a_hit(margin, dice):
                # Misses differ only in whether they are near enough to stray into a melee.
                margin = wide if shot.melee and margin <= wide else -1
            margins[margin] += ways * number
    # The size of the pool counts again only for a bullet that strikes someone else.
    pool = dice > 0, stray_dice(dice) if shot.melee or shot.bystanders else 0
    settled: dict[Hashable, Any] = {}

    places = {name: str(_at_risk(shot).index(name)) for name in _at_risk(shot)}

    def after(margin: int) -> dict[Result, int]:
        rule = partial(follow_the_bullet, shot=shot, margin=margin, dice=dice)
        return _renamed(ways_of(rule, position, decline, settled), places)

    recall = position.rules.memo.recall
    parts = [(recall((terms, each, pool), after, each), ways) for each, ways in margins.items()]
    names = {place: name for name, place in places.items()}
    return Results(as_chances(_renamed(mixed(parts), names)))


def _at_risk(shot: Shot) -> tuple[str, ...]:
    return shot.target, *shot.melee, *[each.name for each in shot.bystanders]


def _renamed(ways: dict[Result, int], names: dict[str, str]) -> dict[Result, int]:
    return {
        Result(result.hit, tuple([altered(b, who=names[b.who]) for b in result.blows])): number
        for result, number in ways.items()
    }


def _key(position: Firefight, shot: Shot) -> Hashable:
    """A key for all that `shoot` reads once the roll is made.

    Shots from other places, and at other figures, often share it.
    """
    place = (names := _at_risk(shot)).index
    in_the_way = [
        (place(each.name), each.cover.locations, whereabouts(position, shot, each.name))
        for each in shot.bystanders
    ]
    at_risk = map(position.figures.__getitem__, names)
    bodies = [(f.takes_room, f.stats.tou, *f.stats.armour.items()) for f in at_risk]
    line = [
        (t.face, t.armour) if isinstance(t, Obstruction) else (place(t.name), t.exposed)
        for t in in_the_line(position, shot)
    ]
    bout = [(place(t.name), t.exposed) for t in in_the_bout(position, shot)] if shot.melee else []
    held = place(shot.hostage) if shot.hostage in names else None
    aim = shot.call, shot.call and shot.shares, shot.cover.locations, held, len(shot.melee)
    return position[shot.shooter].gun, aim, (*in_the_way,), (*bodies,), (*line,), (*bout,)


def averaged(forecasts: Iterable[Forecast]) -> Forecast:
    """The average of the forecasts for equally likely turn orders."""
    every = list(forecasts)
    results: dict[Result, Fraction] = defaultdict(Fraction)
    for each in every:
        for result, share in each.results.items():
            results[result] += share / len(every)
    return replace(every[0], results=Results(results))


def risks_a_neutral(position: Firefight, chances: Forecast) -> bool:
    """Whether a shot might strike a captive or a neutral. No doctrine takes one that might."""
    return any(position.is_neutral(position[name]) for name in chances.results.victims)


def worth_of_reacting(position: Firefight, chances: Forecast) -> Fraction:
    """What a doctrine makes of a shot as a reaction. The tactician counts the risk to friends."""
    shot = chances.shot
    shooter, worth = position[shot.shooter], chances.struck(shot.target)
    if position.doctrine_of(shooter) != "tactician":
        return worth
    return max(Fraction(), worth - sum(chances.struck(f.name) for f in position.friends(shooter)))
