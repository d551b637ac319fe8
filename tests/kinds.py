"""The random scenarios that the harness plays, and what must hold all through them."""

import math
import pkgutil
from collections import Counter
from importlib import import_module
from pathlib import Path

from tabletop.files.scenarios.reading import read_scenario
from tabletop.systems.ballad.rules.melee.bout import fighters
from tests import missions
from tests.harness import Kind
from tests.support import figure, scenario, wall
from tests.systems.fantasy_trip.kind import ARENA
from tests.systems.petal_throne.kind import ENCOUNTER
from tests.systems.step.kind import STEP

GUNS = ["pistol", "revolver", "carbine", "shotgun", "submachine gun", "submachine gun", "none"]
BLADES = ["knife", "short sword", "mace", "arming sword", "spear", "fists"]
SWITCHES = [
    *("fixed_phases", "cover_adds_rs", "implied_covering", "any_miss_strays", "red_and_white"),
    *("face_your_targeters", "contest_to_declare", "block_the_same_foe", "hidden_sentinels"),
]


def options(rng):
    return {name: rng.random() < (0.8 if "implied" in name else 0.25) for name in SWITCHES} | {
        "stances": rng.choice(["off", "off", "always", "out of contact"]),
        "ladder": rng.choice(["hidden", "groups", "whole"]),
    }


def swordsman(rng):
    other_hand = rng.choice([{}, {"shield": True}, {"second_weapon": rng.choice(BLADES[:2])}])
    perks = rng.choice([[], [], ["sentinel"], ["lesser sentinel"], ["free targeting"]])
    arms = {"melee_weapon": rng.choice(BLADES), "perks": perks, **other_hand}
    return {"school": rng.randint(2, 9), "strength": rng.randint(3, 8), **arms}


def obstacle(rng, size):
    x, y = rng.uniform(1, size[0] - 1), rng.uniform(1, size[1] - 1)
    angle, length = rng.choice([0, math.pi / 2, rng.uniform(0, math.pi)]), rng.uniform(1.5, 6)
    ends = (x, y), (x + length * math.cos(angle), y + length * math.sin(angle))
    crate = (x, y), (x + 1.2, y), (x + 1.2, y + 1.2), (x, y + 1.2)
    return rng.choice(
        [
            wall(*ends),
            wall(*ends),
            wall(*ends, height=rng.choice(["low", "half", "three-quarters"])),
            wall(*ends, height="half", armour=2),
            wall(*ends, door=True, open=rng.random() < 0.3),
            wall(*ends, window=True),
            wall(*ends, blocks=rng.choice(["sight", "movement"])),
            wall(*crate, closed=True, height=rng.choice(["half", "full"])),
        ]
    )


def firefight(rng):
    return read_scenario(firefight_document(rng), Path(), "Test")


def mission(rng):
    """A firefight, with what each module of `tests/missions` adds to it. Events come last."""
    document = firefight_document(rng)
    names = (module.name for module in pkgutil.iter_modules(missions.__path__))
    for name in sorted(names, key=lambda name: name == "events"):
        import_module(f"tests.missions.{name}").added(document, rng)
    return read_scenario(document, Path(), "Test")


def firefight_document(rng):
    size = rng.choice([(9, 7), (16, 12), (26, 16)])
    sides = ["Crew", "Wardens", "Others"][: rng.choice([2, 2, 3])]
    figures = [
        figure(
            f"F{number}",
            (rng.uniform(0.5, size[0] - 0.5), rng.uniform(0.5, size[1] - 0.5)),
            sides[number % len(sides)],
            adr=rng.choice([2, 4, 4, 6, 8, 8, 9]),
            mob=rng.randint(3, 9),
            tou=rng.randint(4, 8),
            proficiency=rng.randint(3, 12),
            weapon=rng.choice(GUNS),
            stance=rng.choice(["standing", "standing", "crouched", "prone"]),
            **swordsman(rng),
        )
        for number in range(rng.randint(2, 6))
    ]
    walls = [obstacle(rng, size) for _ in range(rng.randint(0, size[0] // 3))]
    zone = {"goal": "hold", "points": [[1, 1], [4, 1], [4, 4], [1, 4]]}
    more = {"options": options(rng), "objective": [zone] * (rng.random() < 0.2)}
    return {"map": {"size": list(size)}, "figure": figures, "wall": walls, **more}


def bout(rng):
    """From 2 to 12 fighters, each engaged with an enemy placed before it."""
    sides, figures = ["Crew", "Wardens", "Others"][: rng.choice([2, 2, 3])], []
    for number in range(rng.choice([2, 2, 3, 3, 4, 4, 5, 6, rng.randint(7, 12)])):
        side = sides[number] if number < 2 else rng.choice(sides)
        foes = [sheet["name"] for sheet in figures if sheet["side"] != side]
        at = 8 + 1.3 * (number % 4), 6 + 1.3 * (number // 4)
        sheet = {"adr": rng.randint(3, 6), "weapon": "none", **swordsman(rng)}
        figures.append(
            figure(f"F{number}", at, side, engaged=rng.sample(foes, bool(foes)), **sheet)
        )
    return scenario(*figures, size=(20, 14), options=options(rng))


def check_ballad(position):
    for fighter in position.figures.values():
        assert fighter.ammo >= 0 and fighter.stun >= 0
        assert fighter.acted <= len(position.rules.tier(fighter.stats.adr).phases)
        assert fighter.duel.pool >= 0, f"{fighter.name} has a negative pool"
        assert all(move.dice >= 0 for move in fighter.duel.manoeuvres.moves)
    if position.melee is None:
        return
    present = {fighter.name: fighter.duel for fighter in fighters(position)}
    targeted = Counter(duel.target for duel in present.values() if duel.target)
    assert max(targeted.values(), default=0) <= 3, "four target one"
    for name, duel in present.items():
        for blow in duel.manoeuvres.attacks[:1]:
            if position[blow.against].is_fighting:
                assert blow.against == duel.target, f"{name} strikes one and targets another"
        if position.melee.stage in ("declare", "resolve") and duel.target in present:
            is_one_way = present[duel.target].target != name
            assert duel.initiative or not is_one_way, f"{name} is in the third kind of pause"


KINDS = {
    "firefight": Kind(firefight, check_ballad, phases=5),
    "mission": Kind(mission, check_ballad, phases=6),
    "bout": Kind(bout, check_ballad, phases=2),
    "petal-throne": ENCOUNTER,
    "step": STEP,
    "fantasy-trip": ARENA,
}
