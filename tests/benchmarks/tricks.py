"""Players who each know one simple trick, for `strength` to set against the tactician.

A trick lists orders for a figure from its side's position, and the first legal one is given.
With none, and for its reactions and its melee, the figure does as under `hold`.
"""

import math
from dataclasses import replace

import numpy as np

from tabletop.board.knowledge import Viewer
from tabletop.geometry.plane import bearing, between
from tabletop.systems.ballad.interface.editor import plotted
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.legality import objections
from tabletop.systems.ballad.rules.orders import draw_up
from tabletop.systems.ballad.tactics.doctrine import doctrine
from tabletop.systems.ballad.tactics.shading import FULL
from tabletop.systems.ballad.tactics.tactician.gunnery import lines_to_spots
from tabletop.systems.ballad.tactics.tactician.roadmap import point, roadmap_at


def order(me, **fields):
    return BalladOrder(figure=me.name, **{"stance": "standing"} | fields)


def in_sight(known, me):
    seen = (
        e for e in known.enemies(me) if known.sight(known.body(me.at, "standing"), e).is_detected
    )
    return sorted(seen, key=lambda enemy: known.distance(enemy, me))


def across(known, me):
    """Where the enemy is supposed to come from."""
    return known.terrain.size[0] - me.sheet.at[0], known.terrain.size[1] / 2


def own_spot(known, me, suits):
    """The figure's own among the suitable spots by walls that are nearest to where it set out."""
    roadmap = roadmap_at(known.terrain, me.at)
    is_suitable = roadmap.is_by_a_wall & suits(lines_to_spots(roadmap, across(known, me)))
    free, chosen = [point(spot) for spot in roadmap.spots[is_suitable]], me.sheet.at
    for friend in (each for each in known.figures.values() if each.side == me.side):
        chosen = min(free, key=lambda at: math.dist(at, friend.sheet.at), default=friend.sheet.at)
        free = [at for at in free if math.dist(at, chosen) > 1]
        if friend is me:
            break
    return chosen


def going(known, me, spot):
    if math.dist(me.at, spot) > 0.5 and known.phase <= 4:
        yield plotted(known, order(me, stance="sprinting", mode="hasty"), [spot])


def firing(known, me, **more):
    if not me.ammo:
        yield order(me, action="reload", **more)
    for enemy in in_sight(known, me):
        yield order(me, action="shoot", target=enemy.name, **more)


def camp(known, me):
    """Waits behind a tall wall on Covering Fire, facing the corner that an enemy would turn."""
    yield from going(known, me, own_spot(known, me, lambda lines: lines.standing == FULL))
    if not in_sight(known, me):
        roadmap = roadmap_at(known.terrain, me.at)
        way = roadmap.way(roadmap.nearest(across(known, me)), roadmap.nearest(me.at))
        shown = lines_to_spots(roadmap, me.at).standing != FULL
        corner = point(roadmap.spots[next((spot for spot in way if shown[spot]), way[-1])])
        yield order(me, action="covering fire", facing=round(bearing(me.at, corner)))


def prone(known, me):
    """Lies down, and aims twice for each shot."""
    for enemy in in_sight(known, me):
        is_ready = (me.aim and me.aim.phases >= 2) or known.distance(enemy, me) < me.gun.band
        yield order(me, stance="prone", action="shoot" if is_ready else "aim", target=enemy.name)
    yield order(me, stance="prone", action="covering fire" if me.ammo else "reload")
    yield order(me, stance="prone")


def bait(known, me):
    """One figure shows itself and runs back, while the rest camp."""
    if me is not known.friends(me)[0] or len(known.friends(me)) == 1:
        yield from camp(known, me)
    elif in_sight(known, me) and math.dist(me.at, me.sheet.at) > 3:
        yield plotted(known, order(me, stance="sprinting", mode="hasty"), [me.sheet.at])
    else:
        yield doctrine(known, me.name, "advance")


def weave(known, me):
    """Sprints across the line of fire, and stops only for a shot within its gun's first band."""
    near = in_sight(known, me)
    if near and known.distance(near[0], me) < me.gun.band:
        yield from firing(known, me)
    goal, height = near[0].at if near else across(known, me), known.terrain.size[1]
    x = between(me.at, goal, 0.15)[0]
    y = height - 1 if me.at[1] < height / 2 else 1
    yield plotted(known, order(me, stance="sprinting", mode="hasty"), [(x, y)])


def sit(known, me):
    """Sprints into the zone, and stays there."""
    zone = known.objectives[0]
    if not zone.holds(me.at):
        yield plotted(known, order(me, stance="sprinting", mode="hasty"), [zone.centre])
    yield from firing(known, me)
    yield order(me, action="covering fire")


def hide(known, me):
    """Plays for a draw: it keeps out of sight, and runs on whenever it is found."""
    roadmap, found = roadmap_at(known.terrain, me.at), in_sight(known, me)
    if found or known.phase == 1:
        hunters = [enemy.at for enemy in known.enemies(me)] or [across(known, me)]
        views = [lines_to_spots(roadmap, at) for at in hunters]
        worth = sum(100 * (view.standing == FULL) + view.distance for view in views)
        worth = np.where(roadmap.cost[roadmap.nearest(me.at)] < 1.8 * me.stats.mob, worth, -1)
        spot = point(roadmap.spots[worth.argmax()])
        yield plotted(known, order(me, stance="sprinting", mode="hasty"), [spot])
    yield order(me, action="covering fire")


def pop_up(known, me):
    """Crouches behind a low wall, stands up to look, and then fires and ducks."""
    spot = own_spot(known, me, lambda lines: (lines.crouched == FULL) & (lines.standing != FULL))
    yield from going(known, me, spot)
    if me.stance == "standing":
        yield from firing(known, me, end_stance="crouched")
        yield (
            order(me, stance="crouched")
            if in_sight(known, me)
            else order(me, action="covering fire")
        )
    yield from firing(known, me)
    yield order(me)


def grenades(known, me):
    """Advances, and throws a grenade at whoever is in range."""
    for enemy in known.enemies(me):
        if all(known.distance(enemy, friend) > 6 for friend in known.friends(me)):
            yield order(me, action="throw", item="grenade", at=enemy.plan.path.end)
    yield doctrine(known, me.name, "advance")


TRICKS = {each.__name__: each for each in (camp, prone, bait, weave, sit, hide, pop_up, grenades)}


def play(match, side, trick, last):
    """Play a match to its end or to that phase, with one side's orders given by a trick."""
    viewer = Viewer(side, by_sight=True, knows_the_map=True)
    while not match.state.ending and match.state.phase + (match.next.stage is None) <= last:
        if not (name := match.declarer):
            match.step()
        elif match.state[name].side != side or match.state.melee:
            match.declare_unattended(name)
        else:
            known = match.known_to(viewer)
            orders = (replace(each, phase=known.phase) for each in trick(known, known[name]))
            if given := next((o for o in orders if not objections(known, draw_up(known, o))), None):
                match.declare(given, viewer)
            else:
                match.declare_unattended(name)
