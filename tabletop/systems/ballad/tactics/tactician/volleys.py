"""Who will shoot whom in this phase, among the figures that have yet to declare.

Every figure starts on one script: shoot the easiest target. That stands as the enemy's likely
reply. The side's own targets are then improved against it, one figure at a time.
"""

from dataclasses import dataclass

import numpy as np

from tabletop.geometry.sight.visible_area import Floats

PASSES = 2
FOCUS = 0.2
"""What it adds to a target's worth that friends are firing at it too."""
SILENCING = 0.7
"""What it adds to a target's worth that it will fire, for each unit of its chance."""


@dataclass(frozen=True)
class Volleys:
    """Each array has an entry for each enemy."""

    worth: Floats
    """What a strike on it is worth to the figure that declares now. 1 is an enemy left alone."""
    reply: Floats
    """The chance that it will pick that figure and strike it."""


def volleys(ours: Floats, theirs: Floats, left: Floats) -> Volleys:
    """The volleys for the figure in the first column. The others are its friends.

    `ours` has each figure's chance against the enemy of each row, and `theirs` that enemy's chance
    against it. `left` is the share of each enemy's worth that the declared shots leave.
    """
    # An enemy favours its best target strongly, but not for certain.
    picks = theirs**2 / (theirs**2).sum(1, keepdims=True).clip(1e-9)
    prizes = left * (1 + SILENCING * (picks * theirs).sum(1))
    targets = ours.argmax(0)

    def worth_to(shooter: int) -> Floats:
        fires = (targets == np.arange(len(ours))[:, None]) & (ours > 0)
        fires[:, shooter] = False
        found: Floats = prizes * np.where(fires, 1 + FOCUS - ours, 1).prod(1)
        return found

    for _ in range(PASSES):
        for shooter in np.flatnonzero(ours.any(0)).tolist():
            targets[shooter] = (ours[:, shooter] * worth_to(shooter)).argmax()
    # Friends fire in any case, so they decide which target is best, and not whether to shoot.
    worth = worth_to(0)
    best, alone = (ours[:, 0] * worth).max(), (ours[:, 0] * prizes).max()
    return Volleys(worth * alone / best if best else prizes, (picks * theirs)[:, 0])
