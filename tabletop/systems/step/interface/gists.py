"""What the log's lines add to the story."""

from typing import Any

from tabletop.engine.facts import Fact
from tabletop.systems.protocol.gist import HOLD, LEAD_UP, MOVE, NOTABLE, ROUTINE, Gist
from tabletop.systems.step.rules import facts as f
from tabletop.systems.step.rules.state import Encounter


def gist(fact: Fact[Any], before: Encounter) -> Gist | None:
    match fact:
        case f.Declared(order) if order.action == "hold" and not order.path:
            return HOLD
        case f.Obstructed():
            return MOVE
        case f.Readied() | f.Guarded(_, None) | f.Checked(manner="lasting"):
            return ROUTINE
        case f.ShotCalled() | f.Fired(exploded=False):
            return LEAD_UP
        case f.Used(who, target=target) if before.is_enemy(before[who], before[target]):
            return LEAD_UP
        case f.Fired(who):
            gun = f"{who}’s {before.weapon(before[who])}"
            note = f"{fact.damage} damage"
            return Gist(
                "attack", f"{gun} explodes", note, "notable", who, who, True, "an explosion"
            )
        case f.Checked(who, target, means):
            hits = fact.result != "miss"
            harm = "the armour takes it" if fact.soaked else ""
            note = f"{fact.damage} damage" if fact.damage else harm if hits else ""
            note = ", ".join(filter(None, [means, note]))
            weight = NOTABLE.weight if fact.damage else "plain"
            return Gist("attack", "", note, weight, who, target, hits, f"{who}’s {means}")
        case f.ArmourTried(who, "holds" | "high quality"):
            return Gist("aftermath", target=who)
        case f.Tallied():
            after = fact.apply(before)
            is_the_same = before.is_wounded(before[fact.who]) == after.is_wounded(after[fact.who])
            return Gist("aftermath", target=fact.who) if is_the_same else None
        case f.Affected(who, effect):
            until = f"to the end of count {effect.until}"
            return Gist(headline=f"{who} is under {effect.name}", note=until, weight="notable")
        case f.Revived(who):
            return Gist(headline=f"{who} returns to life", weight="decisive")
    return None
