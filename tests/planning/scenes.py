"""Small seeded maps with a mover and one to three shooters."""

import random

from tabletop.session.match import Match
from tests.support import figure, scenario, wall


def planned(*figures, **more):
    """The tactics, and the position before the first order."""
    match = Match(scenario(*figures, **more), 1)
    tactics = match.system.tactics
    return tactics, tactics.cleared(match.state)[0]


def crossing(seed, size=(16, 10), mob=4):
    """Ada is on the left, her goal on the right, and the shooters along the top and bottom."""
    rng, (width, height) = random.Random(seed), size

    def obstacle():
        x, y = rng.uniform(2.5, width - 4), rng.uniform(2, height - 2)
        end = rng.choice([(x + rng.uniform(1.5, 3), y), (x, y + rng.uniform(-2, 2))])
        return wall((x, y), end, height=rng.choice(["half", "half", "full"]))

    shooters = [
        figure(
            name,
            (rng.uniform(1, width - 1), rng.choice([0.5, height - 0.5])),
            adr=rng.choice([8, 10]),
            proficiency=rng.randint(7, 11),
        )
        for name in ["Bo", "Dov", "Fen"][: rng.randint(1, 3)]
    ]
    ada = figure("Ada", (1, rng.randint(2, height - 2)), adr=9, mob=mob)
    walls = [obstacle() for _ in range(rng.randint(2, 5))]
    goal = float(width - 1), float(rng.randint(2, height - 2))
    return *planned(ada, *shooters, walls=walls, size=size), goal
