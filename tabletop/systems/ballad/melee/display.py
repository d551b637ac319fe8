"""A bout on the map, on the ladder and in the side panel."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from tabletop.engine.dice import total
from tabletop.engine.odds import odds
from tabletop.systems.ballad.melee.bout import attackers, partner, target_of
from tabletop.systems.ballad.melee.doctrine import suggestion
from tabletop.systems.ballad.melee.forecast import blow_odds
from tabletop.systems.ballad.melee.manoeuvres import costs, declared, objections, unlawful
from tabletop.systems.ballad.melee.model import Manoeuvres
from tabletop.systems.ballad.melee.outlook import outlook
from tabletop.systems.ballad.melee.resolving import first_blow
from tabletop.systems.ballad.melee.responses import steal_succeeds
from tabletop.systems.ballad.melee.sequence import declarer
from tabletop.systems.ballad.melee.wording import arrows, manoeuvre_words
from tabletop.systems.ballad.state import Fighter, Firefight
from tabletop.systems.protocol.display import Assessment, Preview, Row, Slice
from tabletop.systems.protocol.marks import Arrow, Mark, Pause
from tabletop.text import capital, percent


def is_in_a_bout(position: Firefight, fighter: Fighter) -> bool:
    """Whether what it has of a bout is current."""
    return bool(position.foes(fighter)) and fighter.duel.fought >= position.phase - 1


def marks(position: Firefight) -> Iterator[Mark]:
    for fighter in position.fighting():
        if is_in_a_bout(position, fighter):
            yield from arrows(position, fighter)
            if fighter.duel.paused and not fighter.duel.is_new:
                yield Pause(fighter.at)
        if not (is_in_a_bout(position, fighter) and target_of(position, fighter)):
            foes = (position[name] for name in position.foes(fighter))
            yield from (Arrow(fighter.at, foe.at, fighter.side, "engaged") for foe in foes)


def ladder(position: Firefight) -> tuple[str, ...]:
    """The order of declaring and then of resolving, as far as the option lets it be seen."""
    now, shown = position.melee, position.rules.options.ladder
    assert now is not None
    if now.stage == "resolve" and shown != "hidden":
        return (*(name for name in now.ladder[::-1] if name not in now.queue), *now.queue)
    known = [n for n in now.ladder if position[n].duel.declared or n == declarer(position)]
    rest = [name for name in now.ladder or now.fighters[::-1] if name not in known]
    if shown == "groups":
        rest.sort(key=lambda n: (not position[n].duel.initiative, position[n].stats.adr, n))
    return tuple(
        now.ladder
        if shown == "whole" and now.ladder
        else known + (sorted(rest) if shown == "hidden" else rest)
    )


def preview(position: Firefight, fighter: Fighter, wanted: Manoeuvres) -> Preview:
    summary = f"{fighter.name} will {manoeuvre_words(wanted)}."
    reasons = tuple(objections(position, fighter, wanted))
    if unlawful(position, fighter, wanted) or wanted.surrender:
        return Preview(summary, objections=reasons)
    supposed = declared(position, fighter, wanted).apply(position)
    paid = costs(position, fighter, wanted)
    rows = [
        Row("In the pool", str(fighter.duel.pool)),
        *(Row(capital(cost.reason), f"−{cost.value}") for cost in paid),
        Row("Left", str(fighter.duel.pool - total(paid)), strong=True),
    ]
    blows = tuple(
        Arrow(fighter.at, position[b.against].at, fighter.side, "blow") for b in wanted.attacks
    )
    return Preview(summary, blows, _assess(supposed, supposed[fighter.name], rows), reasons)


def _assess(position: Firefight, fighter: Fighter, rows: list[Row]) -> Assessment:
    """Its first blow leads, or else the first blow at it."""
    notes: list[str] = []
    for name in dict.fromkeys(blow.against for blow in fighter.duel.manoeuvres.attacks):
        if (foe := position[name]).duel.declared is None:
            reply = suggestion(position, foe)
            if not reply.surrender:
                position = declared(position, foe, reply).apply(position)
            notes.append(f"Supposing that {name} will {manoeuvre_words(reply)}.")
    fighter = position[fighter.name]
    blows = [
        (other.name, number, blow)
        for other in (fighter, *attackers(position, fighter))
        for number, blow in enumerate(other.duel.manoeuvres.attacks)
        if fighter.name in (other.name, blow.against)
    ]
    if not blows:
        return Assessment("No blow is struck", rows=tuple(rows))
    if len(blows) > 1 and (whole := outlook(position, fighter)):
        return _in_order(whole, fighter.name, (*_race(position, fighter), *rows), notes)
    chances = [blow_odds(position, name, number) for name, number, _ in blows]
    others = [
        Row(f"{name}’s {blow.kind} wounds {blow.against}", percent(chance.wounds))
        for (name, _, blow), chance in zip(blows[1:], chances[1:], strict=True)
    ]
    (name, _, blow), lead = blows[0], chances[0]
    bar = (
        Slice("beaten", lead.of("turned"), "plain"),
        Slice("no wound", lead.of("stopped", "harmless"), "good"),
        Slice("wounded", lead.of("wounded"), "warning"),
        Slice("down or dead", lead.of("down"), "bad"),
    )
    if len(blows) > 1:
        notes.append("With so many dice, each blow is reckoned as if no other had landed.")
    headline = f"{percent(lead.wounds)} to {'wound' if name == fighter.name else 'be wounded'}"
    assessment = Assessment(f"{name}’s {blow.kind} at {blow.against}", headline, bar)
    return replace(assessment, rows=(*others, *_race(position, fighter), *rows), notes=tuple(notes))


def _in_order(
    whole: dict[str, tuple[Fraction, Fraction]], name: str, rows: tuple[Row, ...], notes: list[str]
) -> Assessment:
    (first, (wounded, down)), *others = whole.items()
    bar = (
        Slice("no wound", 1 - wounded, "good"),
        Slice("wounded", wounded - down, "warning"),
        Slice("down or dead", down, "bad"),
    )
    risks = (
        Row(f"{other} {fate}", percent(share))
        for other, shares in others
        for fate, share in zip(("is wounded", "falls"), shares, strict=True)
    )
    headline = f"{percent(wounded)} to {'be wounded' if first == name else 'wound'}"
    note = "The blows are reckoned in order, with no Quick Defense."
    return Assessment(
        f"The exchange, for {first}", headline, bar, rows=(*risks, *rows), notes=(*notes, note)
    )


def _race(position: Firefight, fighter: Fighter) -> Iterator[Row]:
    foe, ours = partner(position, fighter), fighter.duel.manoeuvres
    if foe and ours.steal:
        works = odds(lambda referee: steal_succeeds(referee, fighter, foe), position).get(True, 0)
        yield Row(f"The steal works, if {foe.name} adds no CP", percent(works))
    elif (
        foe
        and fighter.duel.initiative
        and foe.duel.initiative
        and ours.attacks
        and foe.duel.manoeuvres.attacks
    ):
        first = odds(lambda referee: first_blow(referee, fighter, foe) is fighter, position)
        yield Row("Strikes first", percent(first.get(True, 0)))
