"""A player who does legal things at random, knowing nothing but its view.

`look()` gives the view, and `send(request)` answers it. They may pass through JSON.
"""

import math

from tabletop.engine.dice import Dice
from tabletop.session.intents import Choose, Declare, PointAt, Restart, Roll
from tabletop.systems.protocol.display import Indicate, Menu, Pick, Plot, Press, Slider


def take_turn(look, send, rng):
    """Answers the open question, or else puts an order together and declares it."""
    question = look().question
    if isinstance(question, Dice):
        throw = question.throw(str(rng.random()))
        send(Roll(throw.value, throw.faces))
    elif question:
        send(Choose(rng.choice(question.options).key))
    else:
        if rng.random() > 0.15 or look().draft.preview.objections:
            draft_an_order(look, send, rng)
        send(Declare())


def draft_an_order(look, send, rng):
    """Gestures until the order is legal, and starts again now and then while it is not."""
    wanted = rng.randint(1, 6)
    for made in range(1, 100):
        view = look()
        send(random_gesture(view, rng))
        figures = view.position.figures
        if look().draft.preview.objections:
            # Many orders are whole only once someone has been picked, and it is often a neighbour.
            here = figures[view.draft.figure].at
            near = sorted(figures, key=lambda other: math.dist(figures[other].at, here))
            send(Pick(rng.choice(near[1:3] or near)))
        send(PointAt(rng.choice([None, *figures])))
        if look().draft.preview.objections and rng.random() < 0.5:
            send(Restart())
        if made >= wanted and not look().draft.preview.objections:
            return
    raise AssertionError(f"no legal order was found: {look().draft.preview.objections}")


def random_gesture(view, rng):
    figures, draft = view.position.figures, view.draft

    def spot():
        x, y = rng.choice([figures[draft.figure]] * 3 + list(figures.values())).at
        spread = rng.choice([0.3, 2, 7])
        return x + rng.uniform(-spread, spread), y + rng.uniform(-spread, spread)

    keys = []
    for item in (item for row in draft.controls for item in row):
        if isinstance(item, Slider):
            keys.append(f"{item.key}{rng.randint(0, item.most)}")
        else:
            allowed = [each for each in getattr(item, "controls", [item]) if not each.objection]
            if isinstance(item, Menu):
                allowed = rng.sample(allowed, min(4, len(allowed)))
            keys += [c.key for c in allowed if "surrender" not in c.key or rng.random() < 0.1]
    draw = rng.random()
    if draw < 0.4 and keys:
        return Press(rng.choice(keys))
    if draw < 0.65:
        return Pick(rng.choice(list(figures)))
    if draw < 0.95 and not draft.preview.asks_for:
        return Plot(tuple(spot() for _ in range(rng.randint(1, 2))))
    return Indicate(spot())


def random_value(field, rng):
    if field.value != "" and rng.random() < 0.6:
        return field.value
    if field.choices:
        return rng.choice(field.choices)
    if isinstance(field.value, bool):
        return not field.value
    if isinstance(field.value, int):
        return rng.randint(max(-3, field.limits[0]), min(8, field.limits[1]))
    return f"Z{rng.randrange(1000)}"
