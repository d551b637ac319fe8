"""What the log's lines add to the story."""

from typing import Any

from tabletop.engine.facts import Fact
from tabletop.systems.petal_throne.rules import facts as f
from tabletop.systems.petal_throne.rules.actions import ACTIONS
from tabletop.systems.petal_throne.rules.state import Encounter
from tabletop.systems.protocol.gist import HOLD, LEAD_UP, MOVE, NOTABLE, ROUTINE, Gist


def gist(fact: Fact[Any], before: Encounter) -> Gist | None:
    match fact:
        case f.SurpriseRolled():
            return NOTABLE if fact.surprisers or fact.is_surprise else ROUTINE
        case f.SetApart() | f.StageBegan():
            return ROUTINE
        case f.Declared(plan) if not (plan.order.path or ACTIONS[plan.order.action].rule):
            return HOLD
        case f.Intercepted():
            return MOVE
        case f.Attacked(who, target, weapon):
            note = "a critical hit" if fact.result == "critical" else ""
            note = f"with the {weapon}" if fact.result == "miss" else note
            hits, cause = fact.result != "miss", f"{who}’s {weapon}"
            return Gist("attack", "", note, by=who, target=target, hits=hits, cause=cause)
        case f.Cast(who, target, spell, _, worked):
            if worked and before.rules.spells[spell].effect != "damage":
                return LEAD_UP
            headline = f"{who}’s {spell} " + (f"hits {target}" if worked else "fails")
            note, cause = "" if worked else f"cast at {target}", f"{who}’s {spell}"
            return Gist("attack", headline, note, by=who, target=target, hits=worked, cause=cause)
        case f.Wounded(who):
            note = f"{fact.damage} damage" + f", {fact.hp} HP left" * bool(fact.hp)
            weight = NOTABLE.weight if fact.damage else "plain"
            return Gist("harm", f"{who} is hit", note, weight, fate=None if fact.hp else "dead")
        case f.Enchanted(who, spell, side):
            state = "falls asleep" if spell.effect == "sleep" else f"must fight for {side}"
            until = f"until the end of round {spell.until}"
            return Gist("attack", f"{who} {state}", until, "notable", spell.caster, who)
    return None
