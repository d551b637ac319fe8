"""The log's words for the referee's rulings."""

from collections import Counter
from dataclasses import replace

from tabletop.systems.ballad.interface.wording.base import about, words
from tabletop.systems.ballad.rules import facts
from tabletop.systems.ballad.rules.sighting import cover_words
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.common.facts import joining_line, rules_line
from tabletop.systems.protocol.display import Line
from tabletop.text import listed, signed


def _ruling(before: Firefight, who: str, text: str) -> Line:
    return replace(about(before, who, text, "The referee"), kind="ruling")


@words.register
def _rules_changed(fact: facts.RulesChanged, before: Firefight) -> Line:
    return rules_line(fact.changes)


@words.register
def _overruled(fact: facts.Overruled, before: Firefight) -> Line:
    ruling = fact.ruling
    parts = [cover_words(ruling.cover)] if ruling.cover else []
    for name, grade in ruling.bystanders.items():
        parts.append(
            f"{name} is no bystander" if grade == "none" else f"{name} gives {grade} cover"
        )
    parts += [f"{what} {signed(n)}" for what, n in (("pool", ruling.pool), ("RS", ruling.rs)) if n]
    reason = f" ({ruling.reason})" if ruling.reason else ""
    text = f"The referee rules on {fact.shooter}’s shot at {fact.target}{reason}: "
    return _ruling(before, fact.shooter, f"{text}{listed(parts or ['as measured'])}.")


@words.register
def _edited(fact: facts.Edited, before: Firefight) -> Line:
    old, new = before[fact.who], fact.apply(before)[fact.who]
    parts = [
        f"{key} from {getattr(old, key)} to {getattr(new, key)}"
        for key in ("condition", "stance", "ammo", "health", "stun", "bleeding")
        if getattr(old, key) != getattr(new, key)
    ]
    was, now = (Counter((w.level, w.location) for w in figure.wounds) for figure in (old, new))
    for verb, wounds in (("heals", was - now), ("adds", now - was)):
        parts += [
            f"{verb} a level {level} wound to the {part}" for level, part in wounds.elements()
        ]
    return _ruling(before, fact.who, f"The referee edits {fact.who}: {listed(parts)}.")


@words.register
def _joined(fact: facts.Joined, before: Firefight) -> Line:
    return joining_line(fact.figure)
