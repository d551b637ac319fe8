"""A figure at a glance, and what the map shows of its state and its declared order."""

from collections.abc import Iterator

from tabletop.systems.protocol.display import Card
from tabletop.systems.protocol.marks import Arrow, Ghost, Mark, Ray, Trail, Zone, arc
from tabletop.systems.step.interface.phrases import deed, effect_said, power_said, weapons_said
from tabletop.systems.step.rules.kit import armour_of
from tabletop.systems.step.rules.movement import guarded_reach
from tabletop.systems.step.rules.orders import NOUNS
from tabletop.systems.step.rules.state import Encounter, Hero
from tabletop.text import capital

SCORES = "attack", "accuracy", "defense", "resistance"
SAVES = "tough", "quick", "mind"
SHORT = "ATT", "ACC", "DEF", "RES", "Tough", "Quick", "Mind"
PROGRESS_RING = 1.4
"""The radius of the ring that shows a spell's progress, as a multiple of a base's."""


def card(position: Encounter, name: str) -> Card:
    hero = position[name]
    hp, whole = position.hp_after(hero), position.number(hero, "hp")
    weapon, states, armour = position.weapon(hero), _states(position, hero), _armour(position, hero)
    held = f"{weapon}, {'readied' if hero.readied else 'not readied'}" if weapon else "no weapon"
    held += f", {risk}% to explode" if (risk := position.risk(hero)) else ""
    scores, saves = (
        ", ".join(f"{key.title()} {position.number(hero, key)}" for key in keys)
        for keys in (SCORES, SAVES)
    )
    kit = (
        capital(weapons_said(position, hero) or "no weapon"),
        *([capital(armour)] if armour else []),
        *(
            f"{power.name}: {power_said(position, hero, action, power)}"
            for action in NOUNS
            for power in hero.sheet.powers(action)
        ),
    )
    readiness = ["ready" if hero.readied else "unready"] if weapon else []
    busy = hero.progress or guarded_reach(position, hero)
    return Card(
        rank=f"{hp} HP · {hero.ep} EP",
        summary=" · ".join([f"{hp} of {whole} HP", f"{hero.ep} EP", held, *states]),
        doing=capital(deed(position, hero.plan)) if hero.plan and hero.is_fighting else "",
        wounds=whole - hp,
        columns=(
            ("State", ", ".join(states) or "up" if hero.is_fighting else hero.condition),
            ("HP", f"{hp} of {whole}"),
            ("EP", str(hero.ep)),
            ("Weapon", held if hero.is_fighting else ""),
            ("Armour", armour),
            ("Effects", "; ".join(map(effect_said, hero.effects))),
        ),
        details=(scores, f"Saves: {saves}", *kit, *map(effect_said, hero.effects)),
        note=", ".join(states if busy else readiness + states) if hero.is_fighting else "",
        numbers=tuple(
            (short, position.number(hero, key))
            for short, key in zip(SHORT, SCORES + SAVES, strict=True)
        ),
        kit=kit,
        tracks=(("HP", hp, whole), ("EP", hero.ep, max(hero.ep, position.number(hero, "ep")))),
    )


def _states(position: Encounter, hero: Hero) -> list[str]:
    now = hero.progress
    found = [
        "guarding" * bool(guarded_reach(position, hero)),
        f"{'casting' if now.action == 'cast' else 'busy'} {now.done}/{now.needed}" if now else "",
        "concentrating" * bool(hero.sustaining),
        "held" * any(effect.kind == "hold" for effect in hero.effects),
        "wounded" * position.is_wounded(hero),
    ]
    return [state for state in found if state and hero.is_fighting]


def _armour(position: Encounter, hero: Hero) -> str:
    armour = armour_of(hero.sheet.armour, position.rules)
    is_broken = hero.armour_broken or hero.armour_cracked
    worn = [f"{armour}{' (broken)' * is_broken}"] if armour else []
    return ", ".join(worn + ["shield"] * hero.sheet.shield)


def marks(position: Encounter) -> Iterator[Mark]:
    for hero in position.fighting():
        if reach := guarded_reach(position, hero):
            yield Zone(arc(hero.at, reach), hero.side, "watched", hero.at)
            if (foe := position.figures.get(hero.guarding or "")) and foe.is_fighting:
                yield Arrow(hero.at, foe.at, hero.side, "target")
        if now := hero.progress:
            radius = PROGRESS_RING * position.terrain.measures.radius
            yield Trail(arc(hero.at, radius), hero.side, "planned")
            yield Trail(arc(hero.at, radius, -90, 360 * now.done / now.needed), hero.side, "walked")
        if (plan := hero.plan) and not hero.has_acted:
            yet_to_move = plan.path if position.stage == "declare" else ()
            if yet_to_move:
                yield Trail((hero.at, *yet_to_move), hero.side)
                yield Ghost(yet_to_move[-1], hero.side)
            if target := position.figures.get(plan.target or ""):
                start = (hero.at, *yet_to_move)[-1]
                yield Ray(
                    start, target.at, hero.side, "aim" if plan.action == "guard" else "declared"
                )
