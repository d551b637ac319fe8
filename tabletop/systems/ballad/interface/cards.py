"""A figure at a glance."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from tabletop.systems.ballad.interface.melee.presenter import is_in_a_bout, standing
from tabletop.systems.ballad.interface.phrases import TAKES_STANCE, gait
from tabletop.systems.ballad.interface.stealth import awareness_words
from tabletop.systems.ballad.rules.actions import ACTIONS
from tabletop.systems.ballad.rules.kit import arms_of
from tabletop.systems.ballad.rules.limits import actions
from tabletop.systems.ballad.rules.melee.manoeuvres import why_no_shot
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.protocol.display import Card
from tabletop.text import capital, counted, listed, signed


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
    if fighter.pin:
        effects.append(f"pinned ({signed(-fighter.pin.dice)} dice)")
    if fighter.debt:
        effects.append(f"owes {fighter.debt} dice")
    if fighter.hostage:
        effects.append(f"holding {fighter.hostage}")
    if awareness := awareness_words(fighter):
        effects.append(awareness)
    if fighter.status == "down" and fighter.bleeding:
        effects = [f"down, bleeding {fighter.bleeding}", f"health {fighter.health}/{stats.health}"]
    elif not fighter.is_fighting:
        effects = []
    in_bout = bool(position.foes(fighter))
    if in_bout or not stats.gun:
        gun = " and ".join(
            filter(None, [stats.melee_weapon, stats.second_weapon, "shield" * fighter.sheet.shield])
        )
    if in_bout and not why_no_shot(position, fighter):
        gun += f", {stats.gun_name} {fighter.ammo}/{fighter.gun.rounds}"
    is_dueling = position.melee is not None and name in position.melee.fighters
    if is_dueling and fighter.is_fighting:
        gun += f" · {fighter.duel.pool}/{fighter.duel.full_pool} CP"
    state = fighter.stance if fighter.is_fighting else fighter.condition
    made = Card(
        rank=f"ADR {stats.adr}" + (f"+{fighter.bought}" if fighter.bought else ""),
        summary=" · ".join(
            [gun, *(effects or [state if wounds or not fighter.is_fighting else "unhurt"])]
        ),
        doing=_doing(fighter),
        note=awareness,
        actions=(left, most),
        wounds=len(wounds),
        wounds_in_words=", ".join(wounds),
        columns=(
            ("State", state),
            ("Weapon", gun),
            ("Actions left", f"{left} of {most}" if most else ""),
            ("Wounds", ", ".join(wounds)),
            ("Effects", ", ".join(effects)),
        ),
        details=(
            f"ADR {stats.adr}, MOB {stats.mob}, TOU {stats.tou}, proficiency {stats.proficiency}",
            f"School {stats.school}, with {stats.melee_weapon}",
            *_carried(fighter),
            *(f"Wound to the {wound.location}, level {wound.level}" for wound in fighter.wounds),
        ),
        numbers=(
            ("ADR", stats.adr),
            ("MOB", stats.mob),
            ("TOU", stats.tou),
            ("PER", stats.per),
            ("Grit", stats.grit),
            ("Prof.", stats.proficiency),
            ("School", stats.school),
        ),
        kit=tuple(_kit(fighter)),
        tracks=(
            *([("Rounds", fighter.ammo, stats.gun.rounds)] if stats.gun else []),
            ("Health", fighter.health, stats.health),
        ),
    )
    return _in_melee(position, fighter, made) if in_bout else made


def _kit(fighter: Fighter) -> Iterator[str]:
    stats = fighter.stats
    if gun := stats.gun:
        piercing = f", AP {gun.ap}" if gun.ap else ""
        yield f"{capital(stats.gun_name)}: TN {gun.tn}, damage {gun.damage}{piercing}"
    arms = stats.melee_weapon, stats.second_weapon, "shield" * fighter.sheet.shield
    yield f"Melee: {listed(filter(None, arms))}"
    yield from _carried(fighter)
    if stats.armour:
        yield f"Armour: {', '.join(stats.armour)}"


def _carried(fighter: Fighter) -> Iterator[str]:
    if sidearm := arms_of(fighter).sidearm:
        yield f"Sidearm: {sidearm.name} {sidearm.ammo}/{sidearm.gun.rounds}"
    if items := Counter(fighter.kit).items():
        yield "Kit: " + ", ".join(item if n == 1 else f"{item} ×{n}" for item, n in items)


def _in_melee(position: Firefight, fighter: Fighter, made: Card) -> Card:
    duel, is_current = fighter.duel, is_in_a_bout(position, fighter)
    doing = standing(position, fighter)
    columns = tuple(
        (k, f"{v}, {doing}" if k == "State" else "" if k == "Actions left" else v)
        for k, v in made.columns
    )
    rank = made.rank
    if position.melee:
        is_hidden = position.rules.options.ladder == "hidden"
        rank = f"{duel.pool} CP" + ("" if is_hidden else f" · Reflex {fighter.stats.adr}")
    note = (duel.orientation or "").title() if is_current else made.note
    return replace(made, rank=rank, doing=doing, actions=(0, 0), columns=columns, note=note)


def _doing(fighter: Fighter) -> str:
    plan = fighter.declared
    if not fighter.is_fighting:
        return fighter.condition
    if plan is None:
        return ""
    if plan.progress == "paused":
        return "paused"
    if plan.order.action != "hold":
        verb = ACTIONS[plan.order.action].doing or f"{plan.order.action}s"
        return f"{verb} {plan.order.target or ''}".strip()
    if plan.moves:
        return f"{gait(plan)}s"
    return TAKES_STANCE[plan.last_stance] if plan.last_stance != fighter.stance else "holds"
