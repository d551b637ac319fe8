"""An order before it is given: its marks, its odds and what to beware of."""

from collections.abc import Iterator
from dataclasses import replace

from tabletop.engine.odds import odds
from tabletop.systems.common.seeing import with_profile
from tabletop.systems.fantasy_trip.interface.wording import order_words
from tabletop.systems.fantasy_trip.rules import aiming, countering, forecast, movement
from tabletop.systems.fantasy_trip.rules.actions import is_attacking
from tabletop.systems.fantasy_trip.rules.arms import fighting_pace
from tabletop.systems.fantasy_trip.rules.blows import Blow, odds_of
from tabletop.systems.fantasy_trip.rules.footing import aspect, close_enemies, engagers, facing
from tabletop.systems.fantasy_trip.rules.forecast import prospect_of
from tabletop.systems.fantasy_trip.rules.legality import meant, objections
from tabletop.systems.fantasy_trip.rules.orders import TripOrder
from tabletop.systems.fantasy_trip.rules.state import Arena
from tabletop.systems.fantasy_trip.rules.stepping import cost
from tabletop.systems.fantasy_trip.rules.wrestling import grapple_chance, struggle
from tabletop.systems.protocol.display import Assessment, Preview, Row, Slice
from tabletop.systems.protocol.marks import Compass, Ghost, Mark, Ray, Tag, Trail
from tabletop.text import capital, counted, listed, percent


def preview(position: Arena, order: TripOrder, pointed_at: str | None) -> Preview:
    position = forecast.at_the_start(position, order.figure)
    order, fighter = meant(position, order), position[order.figure]
    reasons = tuple(objections(position, order))
    if not fighter.is_fighting:
        title = f"{fighter.name} against {pointed_at}"
        shown = Assessment(title, "Out of the fight") if pointed_at else None
        return Preview("", assessment=shown, objections=reasons)
    after = forecast.supposing(position, order)
    marks = list(_move_marks(position, after, order))
    enemies = {enemy.name for enemy in position.possible_targets(fighter)}
    assessment, cautions = None, list(_cautions(after, order))
    if target := next((n for n in (pointed_at, order.target) if n and n in enemies), None):
        aimed = movement.plotted(position, forecast.aimed_at(position, order, target), order.path)
        then = forecast.supposing(position, aimed)
        assessment = with_profile(then, _assess(then, aimed, target), order.figure, target)
        is_possible = assessment.chance is not None
        ends = then[order.figure].at, then[target].at
        marks.append(Ray(*ends, fighter.side, "sight" if is_possible else "blocked"))
        if is_attacking(order) and target == order.target and not is_possible and not reasons:
            has_moved = position[target].doing.order is not None
            cautions.append(
                f"{target} has already moved, so this attack will not be made."
                if has_moved
                else f"This attack depends on where {target} moves."
            )
    summary = capital(order_words(position, order)) + "."
    return Preview(summary, tuple(marks), assessment, reasons, tuple(cautions))


def _move_marks(position: Arena, after: Arena, order: TripOrder) -> Iterator[Mark]:
    fighter, hexes = after[order.figure], position.rules.hexes
    way = movement.walked(position, order)
    if len(way) > 1:
        most, end = movement.limit(position, order)[0], hexes.centre(way[-1])
        yield Trail(tuple(map(hexes.centre, way)), fighter.side, "walked")
        yield Ghost(end, fighter.side)
        yield Tag(
            end, f"{cost(position, fighter.name, way)} / {counted(most, 'hex', 'hexes')}", "good"
        )
    if not fighter.is_prone:
        yield Compass(fighter.at, facing(fighter), hexes.size, fighter.side)


def _cautions(after: Arena, order: TripOrder) -> Iterator[str]:
    fighter = after[order.figure]
    if not fighter.is_fighting:
        return
    if order.action == "disengage" and after.opponents(fighter):
        free = odds(lambda referee: struggle(referee, fighter.name), after).get(True, 0)
        yield f"It breaks free {percent(free)} of the time."
    if fighter.is_prone:
        return
    if fighter.doing.moved > (most := fighting_pace(after, fighter)):
        yield f"After more than {counted(most, 'hex', 'hexes')} it can neither attack nor counter."
    if fighter.doing.trail and (foes := engagers(after, fighter)):
        yield f"It is engaged there by {listed(foe.name for foe in foes)}."
    for enemy in close_enemies(after, fighter):
        if (quarter := aspect(fighter, enemy.at)) != "front" and not enemy.is_prone:
            yield f"{enemy.name} is at its {quarter}, where no shield or Counter helps."


def _assess(position: Arena, order: TripOrder, target: str) -> Assessment:
    """The odds of an order against a target, for the panel.

    The order's move must have been made.
    """
    attack, title = aiming.attack_by(position, order, target), f"{order.figure} against {target}"
    if stop := aiming.why_not(position, attack):
        return Assessment(title, stop[0], notes=(stop[1],))
    if not attack.hands:
        return Assessment(title, "No attack")
    if attack.is_grapple:
        holds = grapple_chance(position, order.figure, target)
        bar = Slice("fended off", 1 - holds, "plain"), Slice("hand-to-hand", holds, "warning")
        return Assessment(title, f"{percent(holds)} to grapple", bar, chance=holds, terms="grapple")
    shown = prospect_of(position, attack).assessment()
    blow = aiming.blow_of(position, attack, attack.hands[0])
    return _with_the_counter(position, blow, shown)


def _with_the_counter(position: Arena, blow: Blow, shown: Assessment) -> Assessment:
    ways = countering.ways(position, blow)
    if not ways:
        is_moot = not position.rules.options.counters
        reason = countering.why_no_counter(position, blow)
        notes = () if is_moot or not reason else (f"No Counter: {reason}",)
        return replace(shown, notes=shown.notes + notes)
    if countering.as_ordered(position, blow, ways):
        row = Row("If not countered", f"{odds_of(blow).damage:.1f}")
    else:
        row = Row("If countered", f"{min(odds_of(blow, way.parry).damage for way in ways):.1f}")
    return replace(shown, rows=(*shown.rows, row))
