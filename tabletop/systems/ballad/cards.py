"""A figure at a glance."""

from tabletop.systems.ballad.limits import actions
from tabletop.systems.ballad.phrases import TAKES_STANCE, gait
from tabletop.systems.ballad.state import Fighter, Firefight
from tabletop.systems.views import Card
from tabletop.text import counted

DOING = {
    "covering fire": "covers",
    "suppressive fire": "suppresses",
    "take hostage": "grabs",
    "first aid": "aids",
}


def card(position: Firefight, name: str) -> Card:
    fighter = position[name]
    stats = fighter.stats
    gun = f"{stats.gun_name} {fighter.ammo}/{stats.gun.rounds}" if stats.gun else "no gun"
    left, most = actions(position, fighter) if fighter.is_fighting else (0, 0)
    wounds = [f"{wound.location} {wound.level}" for wound in fighter.wounds]
    hurts = {"stun": fighter.stun, "pain": fighter.pain, "bleeding": fighter.bleeding}
    effects = [f"{hurt} {value}" for hurt, value in hurts.items() if value]
    if fighter.health < stats.health:
        effects.append(f"health {fighter.health}/{stats.health}")
    if fighter.aim:
        effects.append(f"aiming at {fighter.aim.target} ({counted(fighter.aim.phases, 'phase')})")
    if fighter.debt:
        effects.append(f"owes {fighter.debt} dice")
    if fighter.hostage:
        effects.append(f"holding {fighter.hostage}")
    if not fighter.is_fighting:
        effects = []
    state = fighter.stance if fighter.is_fighting else fighter.condition
    return Card(
        rank=f"ADR {stats.adr}" + (f"+{fighter.bought}" if fighter.bought else ""),
        summary=" · ".join([gun, *(effects or ["unhurt" if not wounds else state])]),
        doing=_doing(fighter),
        actions=(left, most),
        wounds=len(wounds),
        columns=(
            ("State", state),
            ("Weapon", gun),
            ("Actions left", f"{left} of {most}" if most else ""),
            ("Wounds", ", ".join(wounds)),
            ("Effects", ", ".join(effects)),
        ),
        details=(
            f"ADR {stats.adr}, MOB {stats.mob}, TOU {stats.tou}, proficiency {stats.proficiency}",
            *(f"Wound to the {wound.location}, level {wound.level}" for wound in fighter.wounds),
        ),
    )


def _doing(fighter: Fighter) -> str:
    plan = fighter.declared
    if not fighter.is_fighting:
        return fighter.condition
    if plan is None:
        return "…"
    if plan.progress == "paused":
        return "paused"
    if plan.order.action != "hold":
        verb = DOING.get(plan.order.action, f"{plan.order.action}s")
        return f"{verb} {plan.order.target or ''}".strip()
    if plan.moves:
        return f"{gait(plan)}s"
    return TAKES_STANCE[plan.last_stance] if plan.last_stance != fighter.stance else "holds"
