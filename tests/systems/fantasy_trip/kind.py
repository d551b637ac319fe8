"""Random arena fights for the harness, and what must hold all through them."""

from tabletop.geometry.hexes import apart
from tests.harness import Kind
from tests.support import scenario, wall

WEAPONS = ["dagger", "rapier", "saber", "broadsword", "great sword", "javelin", "none"]
WEAPONS += ["small bow", "longbow", "arquebus"]


def fighter(rng, number, side, size):
    off_hand = rng.choice(
        [{}, {"shield": "small"}, {"shield": "large"}, {"second_weapon": "dagger"}]
    )
    return {
        "name": f"F{number}",
        "side": side,
        "at": [rng.uniform(0.5, length - 0.5) for length in size],
        "st": rng.randint(6, 20),
        "dx": rng.randint(8, 18),
        "weapon": rng.choice(WEAPONS),
        "spare": rng.choice(["dagger", "dagger", "shortsword", "small bow", "none"]),
        "armour": rng.choice(["none", "none", "cloth", "leather", "plate"]),
        "two_weapons": rng.random() < 0.3,
        "stance": rng.choice(["standing"] * 8 + ["crouched", "prone"]),
        "hidden": rng.random() < 0.03,
        **off_hand,
    }


def obstacle(rng, size):
    x, y = (rng.uniform(1, length - 1) for length in size)
    line = (x, y), (x + rng.uniform(-4, 4), y + rng.uniform(1, 4))
    crate = (x, y), (x + 1.2, y), (x + 1.2, y + 1.2), (x, y + 1.2)
    more = rng.choice([{}, {"height": "half"}, {"door": True}, {"blocks": "sight"}])
    return wall(*crate, closed=True) if rng.random() < 0.2 else wall(*line, **more)


def fight(rng):
    size = rng.choice([(6, 5), (6, 5), (9, 7), (16, 12)])
    sides = ["Blues", "Reds", "Greens"][: rng.choice([2, 2, 3])]
    figures = [fighter(rng, n, sides[n % len(sides)], size) for n in range(rng.randint(2, 5))]
    options = {
        "fog": rng.random() < 0.3,
        "counters": rng.random() < 0.9,
        "initiative": rng.choice(["winner first", "winner last", "winner chooses"]),
    }
    zone = {"goal": "hold", "points": [[1, 1], [4, 1], [4, 4], [1, 4]], "rounds": 3}
    walls = [obstacle(rng, size) for _ in range(rng.randint(0, size[0] // 4))]
    more = {"options": options, "objective": [zone] * (rng.random() < 0.15)}
    return scenario(*figures, walls=walls, size=size, system="fantasy-trip", **more)


def check(position):
    hexes = position.rules.hexes
    for figure in position.figures.values():
        name, doing = figure.name, figure.doing
        assert figure.at == hexes.snapped(figure.at), f"{name} is off its hex"
        assert figure.facing in range(0, 360, 60), f"{name} faces a corner"
        assert figure.st > 0 or not figure.is_fighting, f"{name} fights on with no ST"
        for hand in ("main", "off"):
            attacks, counters = doing.attacked.count(hand), doing.countered.count(hand)
            assert max(attacks, counters) <= 1, f"{name} has done one thing twice"
            assert not counters or attacks + counters <= doing.effort[hand], f"{name} did too much"
        for other in position.opponents(figure):
            assert name in other.wrestling and figure.is_prone
            assert apart(position.hex_of(figure), position.hex_of(other)) == 1


ARENA = Kind(fight, check, phases=4)
