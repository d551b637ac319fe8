"""A bout's facts as sentences of the log, and as the `exchanges` of the command line's JSON."""

from collections.abc import Iterable, Iterator
from functools import singledispatch
from typing import Any

from tabletop.engine.dice import total, working
from tabletop.engine.facts import Fact
from tabletop.systems.ballad.rules.melee import facts
from tabletop.systems.ballad.rules.melee.bout import current, fighters, partner, target_of
from tabletop.systems.ballad.rules.melee.initiative import is_undecided
from tabletop.systems.ballad.rules.melee.state import ATTACKS, Manoeuvres, Move
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Arrow, Mark, Ring, Trail
from tabletop.text import counted, listed

DEFENDS = {
    "parry": "parry {}",
    "block": "block {}",
    "void": "void {}’s blow",
    "partial evasion": "partly evade {}",
    "full evasion": "fully evade {}",
}


def _dice(number: int) -> str:
    return counted(number, "die", "dice")


def verb(blow: Move) -> str:
    """The word for making an attack, as in "to swing"."""
    return blow.kind.removeprefix("melee ")


def noun(blow: Move) -> str:
    """The word for an attack, as in "Ada’s swing"."""
    return "shot" if blow.kind == "melee shoot" else blow.kind


def _move_words(move: Move) -> str:
    if move.kind in ATTACKS:
        return f"{verb(move)} at {move.against}’s {move.zone} with {_dice(move.dice)}"
    return f"{DEFENDS[move.kind].format(move.against)} with {_dice(move.dice)}"


def manoeuvre_words(wanted: Manoeuvres) -> str:
    """A fighter's manoeuvres in words that follow "Ada will"."""
    parts = [f"turn on {wanted.change_target}"] if wanted.change_target else []
    parts += ["try to steal initiative"] * wanted.steal + ["surrender"] * wanted.surrender
    parts += map(_move_words, wanted.moves)
    parts += [f"put {wanted.speed} CP into speed"] if wanted.speed else []
    return listed(parts or ["do nothing"])


def arrows(position: Firefight, fighter: Fighter) -> Iterator[Mark]:
    if target := target_of(position, fighter):
        has_it = fighter.duel.initiative and not is_undecided(position, fighter)
        yield Arrow(fighter.at, target.at, fighter.side, "initiative" if has_it else "target")
    for other in (position[name] for name in fighter.duel.seizable):
        if other.is_fighting:
            yield Arrow(fighter.at, other.at, fighter.side, "seizable")


def _line(before: Firefight, who: str, text: str, rule: str, *details: str) -> Line:
    return Line(text, who, details, f"melee#{rule}", (Ring(before[who].at),))


@singledispatch
def words(fact: Fact[Any], before: Firefight) -> Line | None:
    return None


@words.register
def _round_began(fact: facts.RoundBegan, before: Firefight) -> Line:
    pools = listed(f"{name} {fact.duels[name].pool}" for name in fact.pools)
    details = tuple(f"{name}: {working(pool)}." for name, pool in fact.pools.items())
    text = f"A round of melee begins, with pools of {pools}."
    return Line(text, None, details, "melee#Bouts", is_heading=True)


@words.register
def _round_ended(fact: facts.RoundEnded, before: Firefight) -> Line | None:
    is_over = not any(before.foes(before[name]) for name in current(before).fighters)
    return Line("The bout is over.", rule="melee#Bouts") if is_over else None


@words.register
def _took_guard(fact: facts.TookGuard, before: Firefight) -> Line:
    article = "an" if fact.guard == "aggressive" else "a"
    return _line(
        before, fact.who, f"{fact.who} takes {article} {fact.guard} stance.", "Orientation"
    )


@words.register
def _oriented(fact: facts.Oriented, before: Firefight) -> Line:
    names = {"aggressive": "Red", "cautious": "White"} if before.rules.options.red_and_white else {}
    shown = (
        f"{name} {names.get(duel.orientation or '', (duel.orientation or 'none').title())}"
        + (" (taunted)" if before[name].duel.taunted else "")
        for name, duel in fact.duels.items()
    )
    marks = tuple(Ring(before[name].at) for name in fact.duels)
    return Line(f"Orientations are shown: {listed(shown)}.", None, (), "melee#Orientation", marks)


@words.register
def _targeted(fact: facts.Targeted, before: Firefight) -> Line:
    text = {
        "chose": f"{fact.who} targets {fact.target}.",
        "targeted back": f"{fact.who}, being Cautious, targets {fact.target} back.",
        "seized": f"{fact.who} turns on {fact.target}, and seizes the initiative.",
    }[fact.how]
    return _line(before, fact.who, text, "Initiative" if fact.how == "seized" else "Targets")


@words.register
def _threaded(fact: facts.Threaded, before: Firefight) -> Line:
    result = f"and shakes off {listed(fact.beaten)}" if fact.beaten else "and shakes off nobody"
    return _line(
        before, fact.who, f"{fact.who} Threads the Needle, {result}.", "Threading the Needle"
    )


@words.register
def _contested(fact: facts.Contested, before: Firefight) -> Line:
    one, other, winner = fact.one, fact.other, fact.winner
    loser, won = other if winner == one else one, winner == one
    text, rule = {
        "initiative": (
            f"Both are Cautious, and {winner} wins initiative from {loser}.",
            "Initiative",
        ),
        "declaring": (f"{winner} is quicker, so {loser} declares first.", "Initiative"),
        "first blow": (
            f"{winner} strikes before {loser}."
            if winner
            else f"{one} and {other} strike together.",
            "Initiative",
        ),
        "steal": (
            f"{one} {'steals' if won else 'fails to steal'} {other}’s initiative.",
            "Manoeuvres",
        ),
        "sentinel": (
            f"{one}, a Sentinel, {'strikes' if won else 'is too slow to strike'} before {other}.",
            "Sentinels",
        ),
    }[fact.over]
    return _line(before, winner or one, text, rule)


@words.register
def _exchange_began(fact: facts.ExchangeBegan, before: Firefight) -> Line:
    after = fact.apply(before)
    present = fighters(after)
    leaders = [f"{f.name} over {f.duel.target}" for f in present if f.duel.initiative]
    paused = [f.name for f in present if f.duel.paused]
    text = f"{('First', 'Second')[current(after).exchange - 1]} exchange. "
    text += f"Initiative: {listed(leaders or ['nobody'])}."
    text += f" Paused: {listed(paused)}." if paused else ""
    details = tuple(
        f"{f.name} targets {f.duel.target or 'nobody'}, with {f.duel.pool} CP." for f in present
    )
    marks = tuple(mark for fighter in present for mark in arrows(after, fighter))
    return Line(text, None, details, "melee#Initiative", marks, is_heading=True)


@words.register
def _manoeuvred(fact: facts.Manoeuvred, before: Firefight) -> Line:
    fighter, wanted = before[fact.who], fact.duels[fact.who].manoeuvres
    text = f"{fact.who} will {manoeuvre_words(wanted)}."
    if not fighter.duel.pool:
        text = f"{fact.who} has no dice left."
    is_sentinel = wanted.attacks and {"sentinel", "lesser sentinel"} & set(fighter.perks)
    if is_sentinel and not before.rules.options.hidden_sentinels:
        text += f" {fact.who} is a Sentinel."
    paid = ", ".join(f"{cost.reason} {cost.value}" for cost in fact.costs)
    details = (f"{total(fact.costs)} of {fighter.duel.pool} CP: {paid}.",) if paid else ()
    return Line(text, fact.who, details, "melee#Manoeuvres")


@words.register
def _responded(fact: facts.Responded, before: Firefight) -> Line:
    text = f"{fact.who} puts {fact.dice} CP into keeping initiative from {fact.against}."
    if fact.kind:
        move = Move(fact.kind, fact.against, fact.dice)
        text = f"{fact.who} makes a Quick Defense, to {_move_words(move)}."
    return _line(before, fact.who, text, "Manoeuvres")


@words.register
def _taunted(fact: facts.Taunted, before: Firefight) -> Line:
    result = "who will be Aggressive next round" if fact.works else "who keeps calm"
    return _line(before, fact.who, f"{fact.who} taunts {fact.foe}, {result}.", "Pauses")


@words.register
def _clashed(fact: facts.Clashed, before: Firefight) -> Line:
    clash, blow = fact.clash, fact.clash.blow
    met = f"{clash.saves} for the {clash.defence.title()}" if clash.defence else "no defence"
    result = f"lands with BS {clash.margin}" if clash.margin > 0 else "fails"
    score = counted(clash.successes, "success", "successes")
    text = f"{clash.attacker}’s {noun(blow)} at {blow.against} {result}: {score} against {met}."
    text += f" {blow.against} pays to take initiative." if clash.is_paid_for else ""
    attacker = before[clash.attacker]
    marks = (Arrow(attacker.at, before[blow.against].at, attacker.side, "blow"),)
    return Line(text, clash.attacker, (), "melee#Blows", marks)


@words.register
def _discharged(fact: facts.Discharged, before: Firefight) -> Line:
    gun, left = before[fact.who].stats.gun_name, counted(fact.ammo, "round")
    return _line(before, fact.who, f"{fact.who} fires the {gun}, leaving {left}.", "Manoeuvres")


@words.register
def _shaken(fact: facts.Shaken, before: Firefight) -> Line:
    return Line(f"{fact.who} loses {_dice(fact.lost)} to stun.", fact.who, rule="melee#Blows")


@words.register
def _evaded(fact: facts.Evaded, before: Firefight) -> Line:
    text = f"{fact.who} {'evades' if fact.works else 'fails to evade'} {fact.foe}, unopposed."
    return _line(before, fact.who, text, "Manoeuvres")


@words.register
def _stayed_in(fact: facts.StayedIn, before: Firefight) -> Line:
    text = f"{fact.who} shakes off every foe, and stays in the bout with no target."
    return _line(before, fact.who, text, "Manoeuvres")


@words.register
def _stepped_out(fact: facts.SteppedOut, before: Firefight) -> Line:
    marks = (Trail(fact.path.points, before[fact.who].side, "walked"),)
    return Line(
        f"{fact.who} breaks away, and is out of the bout.", fact.who, (), "melee#Manoeuvres", marks
    )


@words.register
def _exchange_ended(fact: facts.ExchangeEnded, before: Firefight) -> Line | None:
    news = []
    for name, duel in fact.duels.items():
        old = before[name].duel
        if not before[name].is_fighting or duel.is_new:
            continue
        if duel.initiative and not old.initiative:
            news.append(f"{name} takes initiative over {duel.target}")
        elif duel.initiative and (foe := partner(before, before[name])) and foe.duel.initiative:
            news.append(f"{name} keeps initiative over {foe.name}")
        if duel.seizable:
            news.append(f"{name} may seize initiative from {listed(duel.seizable, 'or')}")
        if duel.paused and not old.paused and before.foes(before[name]):
            news.append(f"{name} pauses")
    return Line(f"{listed(news)}.", rule="melee#Initiative") if news else None


@words.register
def _pool_set(fact: facts.PoolSet, before: Firefight) -> Line:
    old, new = before[fact.who].duel.pool, fact.duels[fact.who].pool
    text = f"The referee changes {fact.who}’s pool from {old} to {new} CP."
    return Line(text, fact.who, rule="The referee", kind="ruling")


def exchanges(told: Iterable[tuple[Fact[Any] | None, Firefight]]) -> list[dict[str, Any]]:
    """The `exchanges` of the command line's JSON. All bouts share the two entries.

    `told` is a phase's facts, each with the position after it.
    """
    found: list[dict[str, Any]] = []
    for fact, after in told:
        if isinstance(fact, facts.ExchangeBegan):
            if current(after).exchange > len(found):
                found.append({"targets": {}, "initiative": [], "declared": [], "paused": []})
            entry, present = found[current(after).exchange - 1], fighters(after)
            entry["targets"] |= {f.name: f.duel.target for f in present if f.duel.target}
            entry["initiative"] += [f.name for f in present if f.duel.initiative]
            entry["paused"] += [f.name for f in present if f.duel.paused]
        elif isinstance(fact, facts.Manoeuvred):
            found[current(after).exchange - 1]["declared"].append(fact.who)
    return found
