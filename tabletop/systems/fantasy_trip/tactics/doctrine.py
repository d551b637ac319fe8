"""Orders for figures that nobody plays. They know only of enemies whom their side can see."""

from collections.abc import Iterator
from dataclasses import replace

from tabletop.board.seats import Doctrine
from tabletop.engine.dice import Dice, total
from tabletop.geometry.hexes import apart, neighbours
from tabletop.systems.common.goals import (
    by_priority,
    escape_for,
    objective_for,
    search_spot,
    style_for,
    to_free,
)
from tabletop.systems.fantasy_trip.rules import aiming, arms, movement
from tabletop.systems.fantasy_trip.rules.arms import why_not_shoot
from tabletop.systems.fantasy_trip.rules.facts import Hurt
from tabletop.systems.fantasy_trip.rules.footing import (
    aspect,
    best_facing,
    by_distance,
    close_enemies,
    engagers,
    hexes_between,
)
from tabletop.systems.fantasy_trip.rules.forecast import supposing
from tabletop.systems.fantasy_trip.rules.legality import freeing, meant, objections
from tabletop.systems.fantasy_trip.rules.orders import TripOrder
from tabletop.systems.fantasy_trip.rules.state import Arena, Fighter
from tabletop.systems.protocol.tactics import Tactics

TARGETS_WEIGHED = 3
TURNS_SEARCHED = 3
"""The turns for which a figure that sees nobody keeps heading for one place."""
SURE_DX = 11
"""The least DX that must be left for a figure to try an Attack and Counter."""
WOUNDED = 0.3
"""What a doctrine adds to the worth of an attack, for a target with no ST left."""


def doctrine(known: Arena, name: str, style: Doctrine) -> TripOrder:
    base = TripOrder(figure=name, phase=known.phase)
    for order in _ideas(known, known[name], base, style_for(known, known[name], style)):
        if order.facing is None:
            # Left open, it would turn towards enemies that only the players know of.
            order = replace(order, facing=supposing(known, order)[name].facing)
        if not next(objections(known, meant(known, order)), ""):
            return order
    return base


def _ideas(known: Arena, me: Fighter, base: TripOrder, style: Doctrine) -> Iterator[TripOrder]:
    """The orders to try, best first. One that turns out to be illegal is passed over."""
    enemies, foes = by_distance(known, me, known.enemies(me)), known.opponents(me)
    if (escape := escape_for(known, me)) and not foes:
        yield movement.plotted(known, base, [escape])
        yield replace(base, action="defend")
        return
    for captive in to_free(known, me)[:1]:
        if (frees := freeing(known, base, captive)).target and not (style == "hold" and frees.path):
            yield frees
    enemies, is_alone = by_priority(known, me, enemies), len(known.friends(me)) == 1
    if style != "rush" and is_alone and len(enemies) > 1 and me.st <= known.rules.injury.weak_at:
        yield replace(base, action="surrender")
    if foes:
        yield from _wrestling(known, me, base, foes)
    if me.is_prone:
        return
    yield from _arming(known, me, base, style)
    if arms.shoots(known, me):
        shots = (replace(base, action="shoot", target=e.name) for e in enemies[:TARGETS_WEIGHED])
        yield from _best_first(known, list(shots))
    goal = objective_for(known, me) if style != "hold" else None
    if not arms.shoots(known, me) or engagers(known, me):
        stays = style == "hold" or goal == me.at
        yield from _closing(known, me, base, enemies, style, may_move=not stays)
    if style != "hold":
        goal = goal or (enemies[0].at if enemies else search_spot(known, me, TURNS_SEARCHED))
        is_under_fire = any(arms.shoots(known, enemy) for enemy in enemies)
        # Half a move leaves an attack or a Counter for whoever comes to meet it.
        is_near = bool(enemies) and hexes_between(known, me, enemies[0]) <= 2 * arms.allowance(
            known, me
        )
        if style == "advance" and is_near:
            wary = replace(base, action="dodge" if is_under_fire else "attack")
            wary = replace(wary, action="hold") if arms.shoots(known, me) else wary
            yield movement.plotted(known, wary, [goal])
        yield movement.plotted(known, base, [goal])
    yield replace(base, facing=best_facing(known, me))


def _wrestling(
    known: Arena, me: Fighter, base: TripOrder, foes: list[Fighter]
) -> Iterator[TripOrder]:
    held, spare = arms.items(known, me)["main"], known.rules.weapons.get(me.spare)
    if held.kind == "body" and spare and spare.close:
        drawn = arms.weapon_item(known.rules, me.spare).damage
        if (drawn.dice, drawn.adds) > (held.damage.dice, held.damage.adds):
            yield replace(base, action="draw")
    yield replace(base, action="attack", target=min(foes, key=lambda foe: foe.st).name)


def _arming(known: Arena, me: Fighter, base: TripOrder, style: Doctrine) -> Iterator[TripOrder]:
    weapon, spare = arms.in_hand(known, me), known.rules.weapons.get(me.spare)
    if weapon is None:
        yield replace(base, action="pick up")
        yield replace(base, action="draw")
        return
    has_blade_spare = weapon.kind != "melee" and spare is not None and spare.kind == "melee"
    if has_blade_spare and (style == "rush" or why_not_shoot(known, me)):
        yield replace(base, action="draw")


def _closing(
    known: Arena,
    me: Fighter,
    base: TripOrder,
    enemies: list[Fighter],
    style: Doctrine,
    may_move: bool,
) -> Iterator[TripOrder]:
    """Attacks from where it stands and from the hexes that it can reach, flanks among them."""
    hexes, attack = known.rules.hexes, replace(base, action="attack")
    most = movement.limit(known, attack)[0] * may_move
    here, orders = known.hex_of(me), []
    taken = {hexes.at(at) for at in known.bases().values()}
    near = {enemy.name for enemy in close_enemies(known, me, most + 1)}
    for enemy in [each for each in enemies if each.name in near][:TARGETS_WEIGHED]:
        aimed = replace(attack, target=enemy.name)
        if hexes_between(known, me, enemy) == 1:
            orders.append(aimed)
        spots = [h for h in neighbours(known.hex_of(enemy)) if h not in taken]
        spots = [h for h in spots if apart(h, here) <= most]
        flanks = [h for h in spots if aspect(enemy, hexes.centre(h)) != "front"]
        for spot in dict.fromkeys([*sorted(spots, key=lambda h: apart(h, here))[:1], *flanks]):
            if not movement.left_behind(known, me, spot):
                orders.append(movement.plotted(known, aimed, [hexes.centre(spot)]))
    held = arms.items(known, me)
    for order in _best_first(known, orders):
        if held["main"].kind == "body" and style != "hold":
            yield replace(order, action="grapple")
        if me.sheet.two_weapons and "off" in held and held["off"].kind != "body":
            yield replace(order, off_hand="attack")
        if style != "rush" and _has_dx_to_spare(known, order):
            yield replace(order, action="attack and counter")
        yield order


def _has_dx_to_spare(known: Arena, order: TripOrder) -> bool:
    """Whether an Attack and Counter is worth its DX, since an enemy will engage the figure."""
    me = known[order.figure]
    if total(arms.adjusted_dx(known, me)) - known.rules.counter.with_attack < SURE_DX:
        return False
    after = supposing(known, order)
    return bool(engagers(after, after[me.name]))


def _best_first(known: Arena, orders: list[TripOrder]) -> list[TripOrder]:
    worth = {}
    for order in dict.fromkeys(orders):
        assert order.target is not None
        after, target = supposing(known, order), known[order.target]
        attack = aiming.attack_by(after, order, order.target)
        if not aiming.why_not(after, attack):
            hurt = 1 - target.st / target.full_st
            faced = replace(order, facing=after[order.figure].facing)
            worth[faced] = aiming.expected_damage(after, attack) * (1 + WOUNDED * hurt)
    wanted = known.named_in("defeat", known[orders[0].figure].side) if orders else []
    return sorted(worth, key=lambda order: (order.target not in wanted, -worth[order]))


class TripTactics(Tactics):
    wounding = (Hurt,)

    def doctrine(self, position: Arena, name: str, style: Doctrine) -> TripOrder:
        return doctrine(position, name, style)

    def take_cover(self, position: Arena, name: str) -> TripOrder:
        guards = TripOrder(figure=name, action="dodge"), TripOrder(figure=name, action="defend")
        legal = (order for order in guards if not self._is_refused(position, order))
        return next(legal, TripOrder(figure=name))

    def supposed_roll(self, position: Arena, dice: Dice) -> int | None:
        rolls = position.rules.rolls.usual, position.rules.rolls.guarded
        return next((roll.miss for roll in rolls if roll.dice == dice.count), None)
