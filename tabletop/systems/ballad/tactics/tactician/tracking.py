"""How a tactician's side keeps track of enemies that it cannot see.

It remembers those that it has seen, and guesses at the rest. When a place turns out to be empty,
whoever was supposed to be there is moved to the nearest spot that the side has not searched.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tabletop.geometry.plane import Point
from tabletop.systems.ballad.rules.hunches import Contact, Hunch
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.ballad.tactics.shading import FULL
from tabletop.systems.ballad.tactics.tactician.gunnery import STANCES, Gunnery, lines_to_spots
from tabletop.systems.ballad.tactics.tactician.roadmap import Mask, Roadmap, point

MOST_CONTACTS = 8
MOST_GUESSES = 3
MOST_LOOKOUTS = 6
MOST_SEARCHED = 24
FRESH = 2
"""The phases for which an enemy may have slipped into ground that has been searched."""
LYING_LOW = 8.0
"""How many yards further off an enemy is looked for on its feet, before it is in a lower stance."""
CLOSING = 0.7
"""The share of a sprint that must bring an enemy nearer, for it to count as a rush."""
OUT_OF_REACH = 1000.0
APART = 4.0
"""Yards within which two searches count as one, or a shot is put down to a known enemy."""


def _contact(known: Firefight, enemy: Fighter, old: Hunch) -> Contact:
    """Until one of them fires, an enemy is judged by how its fellows have come on as well."""
    is_quiet = all(each.fired_in is None for each in known.friends(enemy))
    was_rushing = any(c.rushes and (is_quiet or c.name == enemy.name) for c in old.contacts)
    has_rushed = was_rushing or enemy.plan.closes or _sprints_in(known, enemy)
    rushes = has_rushed and enemy.fired_in is None and not (enemy.plan.shot or enemy.aim)
    dice = enemy.stats.proficiency - enemy.pain
    return Contact(enemy.name, enemy.at, known.phase, dice, rushes, enemy.stance)


def _sprints_in(known: Firefight, enemy: Fighter) -> bool:
    """Whether it has declared a sprint that is mostly towards one of its enemies."""
    path = enemy.plan.path
    gains = (math.dist(f.at, path.start) - math.dist(f.at, path.end) for f in known.enemies(enemy))
    return enemy.plan.sprints and any(gain > CLOSING * path.length for gain in gains)


def updated_hunch(known: Firefight, me: Fighter, roadmap: Roadmap, gunnery: Gunnery) -> Hunch:
    """The side's hunch, corrected by what it sees and hears now."""
    old = known.hunches.get(me.side) or Hunch(tuple(_guesses(known, me)))
    friends = sorted(known.friends(me), key=lambda friend: math.dist(friend.at, me.at))
    seen = sorted(known.enemies(me), key=lambda enemy: math.dist(enemy.at, me.at))
    lost = [each for each in old.contacts if each.name not in known.figures]
    for enemy in seen[:MOST_CONTACTS]:
        guesses = [each for each in lost if not each.name]
        if guesses and all(each.name != enemy.name for each in old.contacts):
            lost.remove(min(guesses, key=lambda guess: math.dist(guess.at, enemy.at)))
    for noise in (noise for noise in known.heard if noise not in old.heard):
        if all(math.dist(noise, at) > APART for at in _places(lost, seen)):
            stalest = min(lost, key=lambda each: each.phase, default=_guess(me, noise))
            lost = [each for each in lost if each is not stalest]
            lost.append(replace(stalest, at=noise, phase=known.phase))
    if not (lost or seen):
        last = old.contacts[0].at if old.contacts else me.at
        lost = [_guess(me, last)]
    searched = list(old.searched)
    for friend in friends[:MOST_LOOKOUTS]:
        if all(math.dist(friend.at, at) > APART for at in searched):
            searched.append(friend.at)
    lookouts = [friend.at for friend in friends[:MOST_LOOKOUTS] if friend.stance == "standing"]
    if lost:
        now, before = (_views(known, roadmap, gunnery, each) for each in (lookouts, searched))
        if (now | before).all():
            searched, before = [], now
        lost = [_moved(known, roadmap, each, now, before, friends) for each in lost]
    contacts = [*(_contact(known, enemy, old) for enemy in seen), *lost][:MOST_CONTACTS]
    shots = (each.fired_in or 0 for each in known.figures.values())
    last_shot = max(old.last_shot, *shots)
    return Hunch(tuple(contacts), tuple(searched[-MOST_SEARCHED:]), known.heard, last_shot)


def _places(lost: list[Contact], seen: list[Fighter]) -> list[Point]:
    return [*(each.at for each in lost if each.name), *(enemy.at for enemy in seen)]


def _guess(me: Fighter, at: Point) -> Contact:
    return Contact("", at, 0, me.stats.proficiency)


def _guesses(known: Firefight, me: Fighter) -> Iterable[Contact]:
    """At first the enemy is supposed to be across the map from where the side set out."""
    width, height = known.terrain.size
    starts = sorted((friend.sheet.at for friend in known.friends(me)), key=lambda at: at[1])
    for x, y in starts[:: math.ceil(len(starts) / MOST_GUESSES)]:
        yield _guess(me, (width - x, height - y))


def in_view(known: Firefight, roadmap: Roadmap, gunnery: Gunnery, at: Point) -> Mask:
    """Whether a figure that stood at each spot would be seen from a place."""
    return _views(known, roadmap, gunnery, [at])[0, :]


def _views(known: Firefight, roadmap: Roadmap, gunnery: Gunnery, lookouts: list[Point]) -> Mask:
    """By stance and spot, whether a figure there would be seen from any of these places."""
    light = known.lighting.stages(roadmap.spots)
    found = np.zeros((len(STANCES), len(light)), dtype=bool)
    for at in lookouts:
        view = lines_to_spots(roadmap, at)
        found |= gunnery.seen(view.ours, view.distance, light) != FULL
    return found


def _moved(
    known: Firefight,
    roadmap: Roadmap,
    lost: Contact,
    now: Mask,
    before: Mask,
    friends: list[Fighter],
) -> Contact:
    """The contact, put somewhere else if its place is seen to be empty."""
    spot = roadmap.nearest(lost.at)
    if math.dist(place := point(roadmap.spots[spot]), lost.at) > 2 * APART:
        return lost
    is_fresh = bool(lost.name) and known.phase - lost.phase <= FRESH
    if lost.name and place != lost.at:
        # It was really seen there, and may only have ducked.
        for stance in STANCES[STANCES.index(lost.stance) :]:
            body = known.body(lost.at, stance)
            if not any(known.sight(each, body).is_detected for each in friends[:MOST_LOOKOUTS]):
                return replace(lost, stance=stance)
    elif not now[STANCES.index(lost.stance), spot]:
        return replace(lost, at=place)
    costs = roadmap.cost[spot].clip(0, OUT_OF_REACH) + LYING_LOW * np.arange(len(STANCES))[:, None]
    costs[now if is_fresh else now | before] = np.inf
    if costs.min() == np.inf:
        # There is nowhere left to hide that it knows of, so it tries the far side of the map.
        nearest = np.min([np.hypot(*(roadmap.spots - each.at).T) for each in friends], axis=0)
        return replace(lost, at=point(roadmap.spots[nearest.argmax()]))
    low, spot = divmod(int(costs.argmin()), len(roadmap.spots))
    return replace(lost, at=point(roadmap.spots[spot]), stance=STANCES[low])
