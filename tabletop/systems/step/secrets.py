"""What a side is told of figures that it cannot see: nothing that names them."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from tabletop.engine.facts import Fact
from tabletop.systems.common.seeing import told
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ring
from tabletop.systems.step.facts import Checked
from tabletop.systems.step.state import Encounter, Hero


def without_mention(hero: Hero, names: Collection[str]) -> Hero:
    return replace(
        hero,
        plan=hero.plan and told(hero.plan, names),
        last=hero.last and told(hero.last, names),
        guarding=hero.guarding if hero.guarding is None or hero.guarding in names else "",
        effects=tuple(e if e.by in names else replace(e, by=None) for e in hero.effects),
        quarry=None,
    )


def hearsay(fact: Fact[Any] | None, known: Encounter) -> Line | None:
    if not isinstance(fact, Checked) or fact.who in known.figures:
        return None
    if (target := known.figures.get(fact.target)) is None:
        return None
    harm = f", for {fact.damage} damage" * bool(fact.damage)
    text = f"Someone unseen {'misses' if fact.result == 'miss' else 'hits'} {target.name}{harm}."
    return Line(text, target.name, rule="Checks", marks=(Ring(target.at, "bad"),))
