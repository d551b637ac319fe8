"""Random encounters for the harness, and what must hold all through them."""

from tests.harness import Kind
from tests.support import scenario

WEAPONS = ["dagger", "sword", "axe", "two-handed sword"]
MISSILES = ["none", "none", "longbow", "javelin", "sling"]
SPELLS = ["bolt", "sleep", "control person"]


def encounter(rng):
    from tests.kinds import obstacle

    size = rng.choice([(9, 7), (26, 16), (70, 20)])
    sides = ["Delvers", "Keepers", "Others"][: rng.choice([2, 2, 3])]
    figures = [
        {
            "name": f"F{number}",
            "side": sides[number % len(sides)],
            "at": [rng.uniform(0.5, size[0] - 0.5), rng.uniform(0.5, size[1] - 0.5)],
            "level": rng.randint(1, 14),
            "ac": rng.randint(1, 9),
            "hp": rng.randint(1, 12),
            "load": rng.choice(["light", "medium", "heavy"]),
            "weapon": rng.choice(WEAPONS),
            "missile": rng.choice(MISSILES),
            "spells": rng.sample(SPELLS, rng.choice([0, 0, 1, 3])),
        }
        for number in range(rng.randint(2, 7))
    ]
    switches = "fog", "alternate", "near_every_round", "shoot_in_melee"
    options = {name: rng.random() < 0.35 for name in switches} | {
        "setting": rng.choice(["outdoors", "underground", "underground"]),
        "range_shifts": rng.choice(["ac", "band"]),
        "surprise": rng.random() < 0.9,
        "sighting": rng.random() < 0.9,
    }
    zone = {"goal": rng.choice(["hold", "reach"]), "points": [[1, 1], [4, 1], [4, 4], [1, 4]]}
    return scenario(
        *figures,
        walls=[obstacle(rng, size) for _ in range(rng.randint(0, 6))],
        size=size,
        system="petal-throne",
        options=options,
        objective=[zone] * (rng.random() < 0.2),
    )


def check(position):
    for fighter in position.figures.values():
        assert fighter.hp > 0 or not fighter.is_present, f"{fighter.name} stands with no HP"
        for spell in set(fighter.spells_cast):
            assert fighter.spells_cast.count(spell) <= position.rules.spells[spell].uses
        if fighter.is_controlled:
            assert fighter.enchantment.effect == "control"
        if position.is_free_round and fighter.plan:
            assert fighter.sheet.side in position.surprisers, f"{fighter.name} acts when surprised"


ENCOUNTER = Kind(encounter, check, phases=4)
