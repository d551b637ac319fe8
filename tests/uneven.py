"""Height for scenarios that were made flat: given platforms and stairs, or random ones."""

import random
from dataclasses import replace

from tabletop.board.placing import Crowd
from tabletop.geometry.movement.levels import are_level
from tabletop.geometry.relief import Platform, Stairs


def block(left, top, right, bottom, height, name=""):
    return Platform(((left, top), (right, top), (right, bottom), (left, bottom)), height, name)


def built_up(scenario, platforms, stairs=()):
    """The scenario with platforms and stairs, and its figures set down clear of their edges."""
    battlemap = replace(scenario.map, platforms=tuple(platforms), stairs=tuple(stairs))
    scenario = replace(scenario, map=battlemap)
    crowd = Crowd(scenario.terrain())
    figures = (replace(each, at=crowd.set_down(each.name, each.at)) for each in scenario.figures)
    return replace(scenario, figures=tuple(figures))


def _without_far_foes(scenario):
    """The scenario, with nobody starting in melee against a foe who is too far above or below."""
    terrain, at = scenario.terrain(), {each.name: each.at for each in scenario.figures}

    def parted(sheet):
        foes = tuple(name for name in sheet.engaged if are_level(terrain, sheet.at, at[name]))
        return replace(sheet, engaged=foes)

    figures = (parted(each) if hasattr(each, "engaged") else each for each in scenario.figures)
    return replace(scenario, figures=tuple(figures))


def with_height(kind):
    """A kind of game with up to three platforms, most with stairs or a ladder."""

    def scenario(rng):
        flat = kind.scenario(rng)
        own, (width, depth) = random.Random(rng.random()), flat.map.size
        platforms, stairs = [], []
        for _ in range(own.randint(1, 3)):
            x, y = own.uniform(0.25, 0.7) * width, own.uniform(0, 0.6) * depth
            right, bottom = x + own.uniform(0.2, 0.4) * width, y + own.uniform(0.3, 0.5) * depth
            platforms.append(block(x, y, right, bottom, own.choice([-1.5, 0.5, 1, 1.2, 2, 3, 4])))
            if own.random() < 0.8:
                is_ladder, across = own.random() < 0.5, own.uniform(y + 0.6, bottom - 0.6)
                ends = (x - (0.5 if is_ladder else 2), across), (x + 0.5, across)
                stairs.append(Stairs(ends, is_ladder))
        levels = replace(flat.map, platforms=tuple(platforms)).relief.level
        joining = [each for each in stairs if levels(each.points[0]) != levels(each.points[1])]
        return _without_far_foes(built_up(flat, platforms, joining))

    return replace(kind, scenario=scenario)
