"""An offensive score against a defensive one, and what armour does about it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from tabletop.board.knowledge import is_known, known_to
from tabletop.engine.dice import Dice, Modifier, stack, total, working
from tabletop.engine.referee import Choice, Option
from tabletop.secrecy import UNSEEN, named
from tabletop.systems.common.attacks import Outcome
from tabletop.systems.step.rules.facts import ArmourTried, Checked, Manner, Result
from tabletop.systems.step.rules.state import Encounter, Hero, Referee
from tabletop.systems.step.rules.tables import Against, Armour, Save

RULINGS: dict[str, Result] = {result: result for result in get_args(Result)}


@dataclass(frozen=True)
class Attempt:
    who: str
    target: str
    means: str
    manner: Manner
    offence: tuple[Modifier, ...]
    is_ranged: bool = False
    damage: int = 0
    against: Against = "defense"
    save: Save = "mind"
    """The save that the target adds if it resists."""


def offence(position: Encounter, hero: Hero, is_ranged: bool) -> tuple[Modifier, ...]:
    score = "accuracy" if is_ranged else "attack"
    return (
        Modifier(position.number(hero, score), score.title()),
        *_altered(position, hero, score, "offence"),
        Modifier(-_penalty(position, hero), "wounded"),
    )


def _altered(position: Encounter, hero: Hero, *scores: str) -> Iterator[Modifier]:
    for effect in position.felt(hero):
        if effect.kind in ("boost", "weaken") and effect.score in scores:
            yield Modifier(effect.amount * (1 if effect.kind == "boost" else -1), effect.name)


def _penalty(position: Encounter, hero: Hero) -> int:
    return position.rules.wounds.penalty * position.is_wounded(hero)


def protection(position: Encounter, attempt: Attempt) -> Armour | None:
    armour = position.armour(position[attempt.target])
    return armour if armour and armour.covers in (attempt.against, "both") else None


def save_against(hero: Hero, attempt: Attempt) -> Save | None:
    """The save that the defender's own action brings to bear."""
    if attempt.against == "resistance":
        return attempt.save if hero.action == "resist" else None
    if hero.action == "parry" and (hero.sheet.shield or not attempt.is_ranged):
        return "tough"
    return "quick" if hero.action == "dodge" else None


def _defence(position: Encounter, attempt: Attempt) -> Iterator[Modifier]:
    target = position[attempt.target]
    yield Modifier(position.number(target, attempt.against), attempt.against.title())
    yield from _altered(position, target, attempt.against)
    if armour := protection(position, attempt):
        yield Modifier(armour.score, "armour")
    if save := save_against(target, attempt):
        points = position.number(target, save)
        yield Modifier(points, f"{target.action} ({save.title()})")
        # A wound spoils a defence, but cannot make it worse than none.
        yield Modifier(-min(max(0, points), _penalty(position, target)), "wounded defender")


def terms(position: Encounter, attempt: Attempt) -> tuple[Modifier, ...]:
    """The modifiers that add up to the number that the d100 must not exceed."""
    checks = position.rules.checks
    against = (Modifier(-m.value, m.reason) for m in _defence(position, attempt))
    ruled = position.modifiers_on(attempt.who)
    found = stack(Modifier(checks.base, "base"), *attempt.offence, *ruled, *against)
    kept = max(checks.least, min(checks.most, total(found)))
    limit = "the lowest chance" if kept > total(found) else "the highest chance"
    return stack(*found, Modifier(kept - total(found), f"to {limit}"))


def check(referee: Referee, attempt: Attempt) -> Outcome:
    position = referee.state
    modifiers, armour = terms(position, attempt), protection(position, attempt)
    ruling = _ruling(referee, attempt) if position.rules.options.judge_rules else None
    result = ruling or _rolled(referee, attempt, total(modifiers))
    dealt = 0 if result == "miss" else attempt.damage
    soaked = min(dealt, armour.soak) if armour else 0
    who = attempt.who, attempt.target, attempt.means, attempt.manner
    referee.record(Checked(*who, modifiers, result, bool(ruling), dealt - soaked, soaked))
    target = position[attempt.target]
    if result == "critical" and armour and not target.armour_cracked:
        _try_armour(referee, target)
    return Outcome(result != "miss", dealt - soaked, dealt - soaked >= target.hp)


def _rolled(referee: Referee, attempt: Attempt, needed: int) -> Result:
    critical = min(needed, referee.state.rules.checks.critical)
    key = {
        "lasting": f"to keep {attempt.means} on {attempt.target}",
        "power": f"for {attempt.means} against {attempt.target}",
    }.get(attempt.manner, f"to hit {attempt.target}")

    def reading(face: int) -> Result:
        return "miss" if face > needed else "hit" if face > critical else "critical"

    position = referee.state
    if is_known(position, position[attempt.who].side, position[attempt.target]):
        note = f"It succeeds on {needed} or less."
        dice = Dice(attempt.who, key, sides=100, note=note, at_most=needed)
    else:
        wording = f"for {attempt.means} against {named(UNSEEN)}"
        dice = Dice(attempt.who, key, sides=100, wording=wording)
    return referee.learn(reading, dice)


def _ruling(referee: Referee, attempt: Attempt) -> Result | None:
    position = referee.state
    # A doctrine would answer at once, so the question goes to a figure that has a player.
    has_doctrine = position.doctrine_of(position[attempt.who])
    asked = position[attempt.target if has_doctrine else attempt.who]
    known = known_to(position, asked.side)
    who, target = (
        name if name in known.figures else UNSEEN for name in (attempt.who, attempt.target)
    )
    modifiers = terms(known, attempt) if who and target else None
    odds = f"{total(modifiers)}%: {working(modifiers)}." if modifiers else ""
    options = (
        Option("roll", "Leave it to the dice", odds),
        Option("hit", "It hits"),
        Option("miss", "It misses"),
        Option("critical", "It hits, and the defence fails critically"),
    )
    attack = f"{who}’s {attempt.means}" if who else "an unseen enemy’s attack"
    prompt = f"How does the judge rule on {attack} against {named(target)}?"
    return RULINGS.get(referee.choose(Choice(asked.name, "the judge’s ruling", prompt, options)))


def befalls(referee: Referee, who: str, key: str, chance: int) -> bool:
    """Rolls a d100, and returns whether it is at or under the chance."""
    dice = Dice(
        who, f"to see if {key}", sides=100, note=f"It does on {chance} or less.", at_most=chance
    )
    return bool(referee.learn(lambda face: face <= chance, dice))


def _try_armour(referee: Referee, hero: Hero) -> None:
    if hero.sheet.high_quality_armour:
        referee.record(ArmourTried(hero.name, "high quality"))
        return
    chance = referee.state.rules.checks.armour_breaks
    breaks = befalls(referee, hero.name, "the armour breaks", chance)
    referee.record(ArmourTried(hero.name, "breaks" if breaks else "holds"))
