"""Random STEP scenarios for the harness, and what must hold all through them."""

from tests.harness import Kind
from tests.support import scenario

WEAPONS = [
    *("light", "medium", "heavy", "spear", "polearm", "sling", "bow", "siege", "none"),
    {"base": "firearm", "damage": 4},
    {"base": "firearm", "name": "fine pistol", "high_quality": True},
]
ARMOURS = ["none", "light", "heavy", "medium warding", "AC +10(1) both"]
EFFECTS = ["damage", "hold", "weaken", "heal", "boost", "revive", "repair", "other"]


def powers(rng, stem, **more):
    return [
        {
            "name": f"{stem} {number}",
            "effect": rng.choice(EFFECTS),
            "amount": rng.randint(0, 8),
            "range": rng.choice([0, 1, 6, 6, 20]),
            "against": rng.choice(["resistance", "resistance", "defense"]),
            "ep": rng.randint(0, 4),
            "counts": rng.choice([1, 1, 1, 2, 3]),
            "lasts": rng.randint(0, 3),
            **more,
        }
        for number in range(rng.choice([0, 1, 2]))
    ]


def encounter(rng):
    from tests.kinds import obstacle

    size = rng.choice([(5, 4), (7, 6), (12, 8)])
    sides = ["Crew", "Wardens", "Others"][: rng.choice([2, 2, 3])]
    figures = [
        {
            "name": f"F{number}",
            "side": sides[number % len(sides)],
            "at": [rng.uniform(0.5, side - 0.5) for side in size],
            "attack": rng.randint(0, 50),
            "accuracy": rng.randint(0, 50),
            "hp": rng.choice([1, 4, 10]),
            "ep": rng.randint(0, 12),
            "move": rng.choice([1, 1, 1, 0, 2.5]),
            "weapon": rng.choice(WEAPONS),
            "spare_weapons": rng.sample(WEAPONS, rng.randint(0, 2)),
            "shield": rng.random() < 0.3,
            "armour": rng.choice(ARMOURS),
            "high_quality_armour": rng.random() < 0.2,
            "spells": powers(rng, "Spell"),
            "abilities": powers(rng, "Knack"),
            "items": powers(rng, "Charm", charges=rng.randint(0, 2)),
            **({"hours_dead": rng.choice([0, 30])} if number > 2 and rng.random() < 0.3 else {}),
        }
        for number in range(rng.randint(2, 6))
    ]
    zone = {"goal": "hold", "points": [[1, 1], [3, 1], [3, 3], [1, 3]], "rounds": 3}
    return scenario(
        *figures,
        walls=[obstacle(rng, size) for _ in range(rng.randint(0, size[0] // 4))],
        size=size,
        system="step",
        options={name: rng.random() < 0.2 for name in ("fog", "judge_rules", "guard_against_all")},
        rules={"checks": {"critical": rng.choice([5, 40])}},
        objective=[zone] * (rng.random() < 0.15),
    )


def check(position):
    for hero in position.figures.values():
        assert 0 <= hero.hp <= position.number(hero, "hp") and hero.ep >= 0
        assert (hero.hp == 0) == (hero.status == "dead") or position.stage == "act"
        assert all(hero.charges(item.name) >= 0 for item in hero.sheet.items)
        assert not hero.progress or 0 < hero.progress.done < hero.progress.needed
        kept_up = [
            effect.name
            for other in position.figures.values()
            for effect in other.effects
            if effect.needs_concentration and effect.by == hero.name
        ]
        assert kept_up == [hero.sustaining] * bool(hero.sustaining)
        if position.stage is None:
            assert not (hero.harm or hero.plan or hero.armour_cracked)


STEP = Kind(encounter, check, phases=6)
