"""What one side knows of a firefight."""

from collections.abc import Collection
from typing import Any

from tabletop.engine.facts import Fact
from tabletop.geometry.blinds import is_walled_off
from tabletop.memo import altered
from tabletop.systems.ballad.facts import Fired, HeldAction, Paused, Ranked, Wounded
from tabletop.systems.ballad.sighting import as_seen, can_see
from tabletop.systems.ballad.state import Fighter, Firefight, Swap
from tabletop.systems.ballad.wording import words
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Pause, Ring


def sees(position: Firefight, viewer: Fighter, target: Fighter) -> bool:
    # `can_see` asks this too, but only after the viewer's body has been worked out.
    if is_walled_off(position.terrain, viewer.at, target.at):
        return False
    return can_see(position, as_seen(position, viewer), target)


def seen_with(position: Firefight, name: str) -> list[str]:
    """A bout, or a holder and a hostage, is seen whole or not at all."""
    fighter, now = position[name], position.melee
    if not (now or fighter.engaged or fighter.hostage or fighter.withdrawn):
        return []
    others = [*position.bout(fighter), *(now.fighters if now and name in now.fighters else ())]
    if fighter.withdrawn == "held":
        others += [holder.name for holder in position.figures.values() if holder.hostage == name]
    return [*others, *filter(None, [fighter.hostage])]


def as_known(position: Firefight, names: Collection[str]) -> Firefight:
    figures = {
        n: _with_only(fighter, names) for n, fighter in position.figures.items() if n in names
    }
    now = position.melee
    return altered(
        position,
        figures=figures,
        order=tuple(name for name in position.order if name in names),
        melee=now if now and all(name in names for name in now.fighters) else None,
    )


def _with_only(fighter: Fighter, names: Collection[str]) -> Fighter:
    plan = fighter.declared
    if plan and (shot := plan.shot) and (shot.bystanders or shot.shields or shot.melee):
        shot = altered(
            shot,
            bystanders=tuple(b for b in shot.bystanders if b.name in names),
            shields=tuple(s for s in shot.shields if s.name in names),
            melee=tuple(name for name in shot.melee if name in names),
        )
        plan = altered(plan, shot=shot)
    if plan and plan.order.target and plan.order.target not in names:
        plan = altered(plan, shot=None, order=altered(plan.order, target=None))
    if plan and any(isinstance(chore, Swap) for chore in plan.chores):
        chores = (c for c in plan.chores if not isinstance(c, Swap) or c.ally in names)
        plan = altered(plan, chores=tuple(chores))
    aim = fighter.aim if fighter.aim and fighter.aim.target in names else None
    duel = fighter.duel
    if any(name not in names for name in duel.seizable):
        duel = altered(duel, seizable=tuple(name for name in duel.seizable if name in names))
    if plan is fighter.declared and aim is fighter.aim and duel is fighter.duel:
        return fighter
    return altered(fighter, declared=plan, aim=aim, duel=duel)


def hearsay(fact: Fact[Any] | None, before: Firefight, known: Firefight) -> Line | None:
    seen = known.figures
    if isinstance(fact, Ranked):
        # Even with everyone in sight, so that the want of roll-off dice says nothing.
        return words(Ranked(known.order, {}), known)
    if isinstance(fact, Fired) and fact.shot.shooter not in seen and fact.shot.target in seen:
        target = seen[fact.shot.target]
        text = f"Someone unseen fires at {target.name}, and {'hits' if fact.hits else 'misses'}."
        return Line(text, target.name, rule="Shooting", marks=(Ring(target.at, "warning"),))
    if isinstance(fact, Fired) and fact.shot.shooter in seen and fact.shot.target not in seen:
        return Line(f"{fact.shot.shooter} fires at someone unseen.", fact.shot.shooter)
    if isinstance(fact, Wounded) and fact.who in seen:
        # Without its dice, since the roll for the location names the shooter.
        shots = (f.exposure for name, f in before.figures.items() if name not in seen)
        if any(shot and shot.phase == before.phase for shot in shots):
            return words(fact, before)
    if isinstance(fact, HeldAction) and fact.who in seen and fact.about not in (None, *seen):
        was_ordered = fact.about == before[fact.who].plan.order.target
        return (
            words(HeldAction(fact.who, "The target is out of sight."), before)
            if was_ordered
            else None
        )
    if isinstance(fact, Paused) and fact.who in seen and fact.attacker not in seen:
        marks = (Pause(seen[fact.who].at),)
        return Line(f"{fact.who} pauses.", fact.who, rule="Pauses", marks=marks)
    return None
