"""The preview of a fighter's manoeuvres: what they cost, and the odds of their blows."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from tabletop.engine.dice import total
from tabletop.engine.odds import odds
from tabletop.systems.ballad.interface.melee.suggestion import suggestion
from tabletop.systems.ballad.interface.melee.wording import manoeuvre_words, noun
from tabletop.systems.ballad.rules.melee.bout import attackers, partner
from tabletop.systems.ballad.rules.melee.forecast import blow_odds
from tabletop.systems.ballad.rules.melee.manoeuvres import costs, declared, objections, unlawful
from tabletop.systems.ballad.rules.melee.outlook import outlook
from tabletop.systems.ballad.rules.melee.resolving import first_blow
from tabletop.systems.ballad.rules.melee.responses import steal_succeeds
from tabletop.systems.ballad.rules.melee.state import Manoeuvres
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.protocol.display import Assessment, Preview, Row, Slice
from tabletop.systems.protocol.marks import Arrow
from tabletop.text import capital, percent

NO_HARM = "Even the best roll does not get through {}’s armour and toughness."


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
    """The odds for the side panel, headed by the fighter's first blow, or else the first at it."""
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
        Row(f"{name}’s {noun(blow)} wounds {blow.against}", percent(chance.wounds))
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
    assessment = Assessment(f"{name}’s {noun(blow)} at {blow.against}", headline, bar)
    if not lead.wounds:
        is_feeble = lead.of("turned") < 1
        why = NO_HARM.format(blow.against) if is_feeble else "The blow has no dice to roll."
        assessment = replace(assessment, why_not=why)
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
    why = "" if wounded else NO_HARM.format(first)
    return Assessment(
        f"The exchange, for {first}",
        headline,
        bar,
        rows=(*risks, *rows),
        notes=(*notes, note),
        why_not=why,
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
