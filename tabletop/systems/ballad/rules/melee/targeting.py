"""Orientations, targets, and Threading the Needle."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from tabletop.engine.dice import Dice
from tabletop.engine.odds import odds
from tabletop.engine.referee import Choice, Option
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.engaging import terrain_tn
from tabletop.systems.ballad.rules.melee.bout import (
    current,
    fighters,
    going_on,
    has_room,
    link,
    opponents,
    partner,
    target_of,
    targeters,
    with_duel,
)
from tabletop.systems.ballad.rules.melee.facts import (
    Bout,
    How,
    Oriented,
    Targeted,
    Threaded,
    TookGuard,
)
from tabletop.systems.ballad.rules.melee.manoeuvres import why_no_shot
from tabletop.systems.ballad.rules.melee.state import Duel, Guard, Orientation
from tabletop.systems.ballad.rules.rolls import wins
from tabletop.systems.ballad.rules.state import Fighter, Firefight, Referee
from tabletop.text import counted, percent

ORIENTATION = "orientation"
ORIENTATIONS: dict[Orientation | None, str] = {
    "aggressive": "Attacks only. Chooses a target first, and has initiative.",
    "cautious": "Attacks or defends. Turns on the first who targets it.",
    "defensive": "Defends only.",
    None: "Comes in late, and can only answer those who target it.",
}


def wishes(fighter: Fighter) -> list[BalladOrder]:
    """This phase's written order, and the one that brought it into the bout."""
    plans = fighter.declared, fighter.last_plan if fighter.duel.is_new else None
    return [
        replace(plan.order, target=plan.wished_target or plan.order.target)
        for plan in plans
        if plan
    ]


def orient(referee: Referee) -> None:
    """Have each paused fighter choose an orientation.

    None is recorded until all have chosen, so none can be seen before then.
    """
    choosers = [fighter.name for fighter in fighters(referee.state) if fighter.duel.paused]
    for name in reversed(choosers):
        _take_guard(referee, referee.state[name])
    position = referee.state
    duels: dict[str, Duel] = {}
    for fighter in (position[name] for name in choosers):
        orientation = "aggressive" if fighter.duel.taunted else _orientation(referee, fighter)
        duels |= with_duel(fighter, orientation=orientation, paused=False)
    shown = Oriented if duels else Bout
    referee.record(shown(duels=duels, round=going_on(position, stage="target")))


def _take_guard(referee: Referee, fighter: Fighter) -> None:
    allowed, dice = referee.state.rules.options.stances, referee.state.rules.melee.stance_dice
    if allowed == "off" or (allowed == "out of contact" and not fighter.duel.is_new):
        return
    notes = (
        "",
        f"+{dice} dice to attack, −{dice} to defend.",
        f"−{dice} dice to attack, +{dice} to defend.",
    )
    guards: tuple[Guard, ...] = get_args(Guard)
    options = tuple(Option(g, g.title(), note) for g, note in zip(guards, notes, strict=True))
    prompt = f"What stance does {fighter.name} take?"
    key = referee.choose(Choice(fighter.name, "stance", prompt, options))
    guard = next(guard for guard in guards if guard == key)
    if guard != "neutral":
        referee.record(TookGuard(fighter.name, guard, duels=with_duel(fighter, guard=guard)))


def orientations(position: Firefight, fighter: Fighter) -> dict[Orientation | None, str]:
    """The orientations that a paused fighter may choose from, with what each is called."""
    is_late = fighter.duel.is_new and any(not other.duel.is_new for other in fighters(position))
    labels: dict[Orientation | None, str] = {"aggressive": "Red", "cautious": "White"}
    if not position.rules.options.red_and_white:
        labels = {name: name.title() for name in ORIENTATIONS if name}
    return labels | ({None: "None"} if is_late else {})


def _orientation(referee: Referee, fighter: Fighter) -> Orientation | None:
    position = referee.state
    labels = orientations(position, fighter)
    options = tuple(
        Option(name or "none", label, ORIENTATIONS[name]) for name, label in labels.items()
    )
    doctrine = position.doctrine_of(fighter)
    # A shot at arm's length mostly goes to whoever fires first.
    is_bold = doctrine == "rush" or (doctrine == "tactician" and not why_no_shot(position, fighter))
    usual = "aggressive" if is_bold else "cautious"
    wished = next((order.orientation for order in wishes(fighter) if order.orientation), usual)
    default = wished if wished in labels else "cautious"
    prompt = f"{fighter.name}’s orientation, in secret."
    key = referee.choose(
        Choice(fighter.name, ORIENTATION, prompt, options, default, is_secret=True)
    )
    return next(name for name in labels if (name or "none") == key)


def choose_targets(referee: Referee) -> None:
    for name in current(referee.state).fighters:
        if (fighter := referee.state[name]).is_fighting and target_of(referee.state, fighter):
            _offer_to_seize(referee, fighter)
    while found := _next_chooser(referee.state):
        fighter, candidates = found
        target = _pick(referee, fighter, candidates)
        _take_target(
            referee, fighter, target, "seized" if target.name in fighter.duel.seizable else "chose"
        )
    stage = "thread" if current(referee.state).exchange == 1 else "ladder"
    referee.record(Bout(round=going_on(referee.state, stage=stage)))


def _next_chooser(position: Firefight) -> tuple[Fighter, list[Fighter]] | None:
    ranks = list(ORIENTATIONS)
    for fighter in sorted(fighters(position), key=lambda f: ranks.index(f.duel.orientation)):
        if target_of(position, fighter) is None and (candidates := _candidates(position, fighter)):
            return fighter, candidates
    return None


def _candidates(position: Firefight, fighter: Fighter) -> list[Fighter]:
    near = targeters(position, fighter)
    is_bound = position.rules.options.face_your_targeters and "free targeting" not in fighter.perks
    if fighter.duel.orientation and not (near and is_bound):
        near = opponents(position, fighter)
    return [other for other in near if has_room(position, other)]


def _pick(referee: Referee, fighter: Fighter, candidates: Sequence[Fighter]) -> Fighter:
    if len(candidates) == 1:
        return candidates[0]
    position, seizable = referee.state, fighter.duel.seizable

    def note(other: Fighter) -> str:
        aim = f"targets {other.duel.target}" if other.duel.target else "has no target"
        free = " Its initiative can be seized." if other.name in seizable else ""
        return f"{counted(other.duel.pool, 'die', 'dice')}, and {aim}.{free}"

    wished = [order.target for order in wishes(fighter)]
    best = min(
        candidates,
        key=lambda o: (
            [o.name != wish for wish in wished],
            o.name not in seizable,
            o.duel.target != fighter.name,
            len(targeters(position, o)),
        ),
    )
    options = tuple(
        Option(other.name, other.name, note(other), figure=other.name) for other in candidates
    )
    prompt = f"Whom does {fighter.name} target?"
    return position[referee.choose(Choice(fighter.name, "target", prompt, options, best.name))]


def _take_target(referee: Referee, fighter: Fighter, target: Fighter, how: How) -> None:
    """Give a fighter its target. Where orientations meet, initiative is settled afterwards."""
    has_it = how == "seized" or target.duel.target != fighter.name
    duels = with_duel(fighter, target=target.name, initiative=has_it, paused=False, seizable=())
    if how == "seized" and target.duel.target == fighter.name:
        duels |= with_duel(target, initiative=False)
    if (old := partner(referee.state, fighter)) and not old.duel.is_idle:
        # The stand-off that paused it is over.
        duels |= with_duel(old, initiative=True, paused=False)
    link(referee, [(fighter.name, target.name)])
    referee.record(Targeted(fighter.name, target.name, how, duels=duels))
    position, target = referee.state, referee.state[target.name]
    is_unattached = target.duel.orientation == "cautious" and target_of(position, target) is None
    if is_unattached and has_room(position, fighter):
        _take_target(referee, target, position[fighter.name], "targeted back")


def _offer_to_seize(referee: Referee, fighter: Fighter) -> None:
    position, old = referee.state, fighter.duel.target
    names = [
        other.name
        for other in opponents(position, fighter)
        if other.name in fighter.duel.seizable and other.name != old and has_room(position, other)
    ]
    if not names:
        return
    note = f"{old} then has initiative, if still targeting {fighter.name}."
    options = (
        Option("", f"Stay on {old}", figure=old),
        *(Option(n, f"Turn on {n}, with initiative", note, figure=n) for n in names),
    )
    prompt = f"{fighter.name} has beaten an attack from the side. Seize that initiative?"
    advice = None if fighter.duel.initiative else names[0]
    wished = next((order.target for order in wishes(fighter) if order.target in names), None)
    choice = Choice(
        fighter.name, "seizing initiative", prompt, options, wished, advice, is_reaction=True
    )
    if key := referee.choose(choice):
        _take_target(referee, fighter, position[key], "seized")


def thread_needles(referee: Referee) -> None:
    for name in current(referee.state).fighters:
        fighter = referee.state[name]
        if fighter.is_fighting and fighter.duel.pool and len(targeters(referee.state, fighter)) > 1:
            _thread(referee, fighter)
    referee.record(Bout(round=going_on(referee.state, stage="ladder")))


def _footwork(position: Firefight, fighter: Fighter, dice: int) -> Dice:
    return Dice(fighter.name, "for footwork", dice, tn=terrain_tn(position, fighter))


def _spend(
    referee: Referee, fighter: Fighter, key: str, prompt: str, label: str, notes: list[str]
) -> int:
    """Ask for a number of dice. There is a note for each that the fighter can afford."""
    if not notes:
        return 0
    ways = (
        Option(str(n), f"{label} with {counted(n, 'die', 'dice')}", note, label)
        for n, note in enumerate(notes, 1)
    )
    options, best = (Option("0", "No"), *ways), str(max(1, len(notes) // 3))
    choice = Choice(fighter.name, key, prompt, options, best=best, is_reaction=True)
    return int(referee.choose(choice))


def _thread(referee: Referee, fighter: Fighter) -> None:
    position, foes = referee.state, targeters(referee.state, fighter)
    kept = next((foe for foe in foes if foe.name == fighter.duel.target), foes[0])

    def beats(ours: int, foe: Fighter, theirs: int) -> str:
        rolls = _footwork(position, fighter, ours), _footwork(position, foe, theirs)
        return percent(odds(lambda referee: wins(referee, *rolls), position).get(True, 0))

    notes = [
        f"It shakes off a foe who spends nothing {beats(n, kept, 0)} of the time, "
        f"and one who spends as much {beats(n, kept, n)}."
        for n in range(1, fighter.duel.pool + 1)
    ]
    prompt = f"{len(foes)} foes target {fighter.name}. Thread the Needle, to face only {kept.name}?"
    if not (dice := _spend(referee, fighter, "Threading the Needle", prompt, "Thread it", notes)):
        return
    spent = {}
    for foe in (foe for foe in foes if foe is not kept):
        notes = [
            f"{fighter.name} still gets past {beats(dice, foe, n)} of the time."
            for n in range(1, foe.duel.pool + 1)
        ]
        prompt = f"{fighter.name} spends {dice} CP to slip {foe.name}. Oppose it?"
        spent[foe.name] = _spend(referee, foe, "opposing footwork", prompt, "Oppose", notes)
    successes = referee.roll(_footwork(position, fighter, dice))
    beaten = tuple(
        n
        for n, cp in spent.items()
        if successes > referee.roll(_footwork(position, position[n], cp))
    )
    duels = with_duel(fighter, pool=fighter.duel.pool - dice)
    for name, cp in spent.items():
        duels |= with_duel(position[name], pool=position[name].duel.pool - cp)
        if name in beaten:
            duels[name] = replace(duels[name], target=None, initiative=False)
    referee.record(Threaded(fighter.name, kept.name, beaten, duels=duels))
