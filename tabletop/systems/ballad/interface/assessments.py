"""Odds, set out for the side panel."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from tabletop.engine.dice import Modifier, total
from tabletop.engine.odds import odds as odds_of
from tabletop.geometry.sight.cover import Look, behind_walls
from tabletop.geometry.sight.profile import profile
from tabletop.systems.ballad.interface.phrases import too_few_dice
from tabletop.systems.ballad.rules.engaging import awaited, escapes
from tabletop.systems.ballad.rules.forecast import Forecast
from tabletop.systems.ballad.rules.lamp_shots import lamp_shot, shoot_lamp
from tabletop.systems.ballad.rules.rolls import adr_test
from tabletop.systems.ballad.rules.sighting import cover_words, shot_words
from tabletop.systems.ballad.rules.state import Fighter, Firefight, posture
from tabletop.systems.ballad.rules.wounds import LEVELS
from tabletop.systems.protocol.display import Assessment, Chart, Row, Slice
from tabletop.text import capital, listed, percent, signed


def assess_shot(
    position: Firefight, odds: Forecast, title: str, may_call: bool = False
) -> Assessment:
    shot, target = odds.shot, position[odds.shot.target]
    screened = tuple(face for bystander in shot.bystanders for face in bystander.cover.locations)
    share = f", {percent(shot.cover.hidden)} hidden" if shot.cover.hidden > 0.005 else ""
    share += ", someone in the way" if screened else ""
    charts = [Chart(f"{cover_words(shot.cover.grade)}{share}", shot.cover.locations, screened)]
    side_view = profile(position.terrain, shot.origin, shot.eye, shot.body)
    if shot.is_blind:
        why = "Too dark to see" if shot.cover.grade != "full" else "Out of sight"
        return Assessment(title, why, charts=tuple(charts), side=target.side, profile=side_view)
    if may_call:
        names = [position.terrain.measures.location(face) for face in range(1, 11)]
        chosen = tuple(face for face, name in enumerate(names, 1) if name == shot.call)
        charts[0] = replace(charts[0], keys=tuple(f"call:{name}" for name in names), chosen=chosen)
    if target.plan.moves:
        body = position.body(target.plan.path.end, posture(target.plan.last_stance, False))
        silhouette = behind_walls(position.terrain, shot.eye, body)
        later = Look(shot.eye, silhouette, silhouette.grade).cover
        charts.append(Chart(f"on landing: {cover_words(later.grade)}", later.locations))
    struck = odds.struck(target.name)
    rows = (
        *modifier_rows(odds.pool),
        Row(f"Pool, at TN {position[shot.shooter].gun.tn}", str(total(odds.pool)), strong=True),
        *(modifier_rows(odds.required) if len(odds.required) > 1 else ()),
        Row("Successes needed (RS)", str(total(odds.required)), strong=True),
        *_maybe(odds.maybe),
    )
    notes = [
        f"{b.name} is in the way, hiding {percent(b.cover.hidden)}, "
        f"and is struck {percent(odds.struck(b.name))} of the time."
        for b in shot.bystanders
    ] or ["No bystanders."]
    notes += [
        f"A miss strikes {name} {percent(odds.struck(name))} of the time." for name in shot.melee
    ]
    if may_call and not shot.bystanders:
        notes.append("Click the body to call a location.")
    if struck != odds.hit:
        notes.insert(0, f"The roll succeeds {percent(odds.hit)} of the time.")
    headline = f"{percent(struck)} to strike"
    return Assessment(
        title,
        headline,
        outcomes(position, odds),
        tuple(charts),
        target.side,
        rows,
        tuple(notes),
        chance=struck,
        terms=shot_words(shot),
        finer_bar=outcomes(position, odds, by_level=True),
        profile=side_view,
        why_not="" if struck else _why_not_struck(odds),
    )


def _why_not_struck(odds: Forecast) -> str:
    if odds.hit:
        return f"Cover hides every part of {odds.shot.target} that the bullet could find."
    if total(odds.pool) >= total(odds.required):
        return f"{odds.shot.target}’s defence raises the successes needed beyond the pool."
    return too_few_dice(odds.pool, total(odds.required))


def outcomes(position: Firefight, odds: Forecast, by_level: bool = False) -> tuple[Slice, ...]:
    """The bar that shows how a shot may turn out.

    Each result is counted once, by the worst that it does to the target.
    """
    target, side = odds.shot.target, position[odds.shot.shooter].side
    wounds = {n: f"level {n}" if by_level else "wounded" for n in range(1, len(LEVELS) + 1)}
    slices = {
        "miss": Slice("miss", Fraction(), "plain"),
        "no harm": Slice("no harm", Fraction(), "good"),
        **{w: Slice(w, Fraction(), "warning", (1 - n / 4) * by_level) for n, w in wounds.items()},
        "down or dead": Slice("down or dead", Fraction(), "bad"),
        "strikes another": Slice("strikes another", Fraction(), "stray", 0.6),
        "friendly fire": Slice("friendly fire", Fraction(), "stray"),
    }
    for result, share in odds.results.items():
        own = [blow for blow in result.blows if blow.who == target]
        others = [position[blow.who] for blow in result.blows if blow.who != target]
        if any(blow.fells for blow in own):
            label = "down or dead"
        elif level := max((blow.level for blow in own), default=0):
            label = wounds[level]
        elif others:
            is_friendly = any(position.are_allies(side, o) and not o.is_captive for o in others)
            label = "friendly fire" if is_friendly else "strikes another"
        else:
            label = "no harm" if result.hit else "miss"
        slices[label] = replace(slices[label], share=slices[label].share + share)
    return tuple(slices.values())


def modifier_rows(modifiers: tuple[Modifier, ...]) -> Iterator[Row]:
    base, *others = modifiers
    yield Row(capital(base.reason), str(base.value))
    yield from (Row(capital(m.reason), signed(m.value)) for m in others)


def _maybe(bonuses: dict[Modifier, Fraction]) -> Iterator[Row]:
    for reason, group in groupby(
        sorted(bonuses, key=lambda m: (m.reason, m.value)), lambda m: m.reason
    ):
        alike = list(group)
        share = sum(bonuses[bonus] for bonus in alike)
        how_likely = f"{percent(share)} likely" if share < 1 else "for certain"
        value = signed(alike[0].value) + (f"…{alike[-1].value}" if alike[1:] else "")
        yield Row(f"{capital(reason)}, {how_likely}", value)


def assess_lamp_shot(position: Firefight, shooter: Fighter) -> Assessment | None:
    if not shooter.stats.gun or (shot := lamp_shot(position, shooter.plan)) is None:
        return None
    hit = odds_of(lambda referee: shoot_lamp(referee, shooter.plan), position).get(True, Fraction())
    rows = (
        *modifier_rows(shot.pool),
        Row(f"Pool, at TN {shooter.gun.tn}", str(total(shot.pool)), strong=True),
        *modifier_rows(shot.required),
        Row("Successes needed (RS)", str(total(shot.required)), strong=True),
    )
    bar = Slice("miss", 1 - hit, "plain"), Slice("put out", hit, "warning")
    title = f"{shooter.name} shoots at {shot.lamp.label}"
    return Assessment(
        title,
        f"{percent(hit)} to put it out",
        bar,
        rows=rows,
        why_not="" if hit else too_few_dice(shot.pool, total(shot.required)),
    )


def assess_chase(position: Firefight, engager: Fighter) -> Assessment:
    target = engager.plan.order.target or ""
    caught = odds_of(lambda referee: escapes(referee, engager.name, target), position).get(False, 0)
    notes = (
        [f"Only a sprint can escape, and {target} has not declared."]
        if not position[target].declared
        else []
    )
    if shooters := awaited(position, engager):
        notes.append(f"{listed(shooters)} will fire first.")
    title = f"{engager.name} closes on {target}"
    return Assessment(title, f"{percent(caught)} to make contact", notes=tuple(notes))


def assess_grab(position: Firefight, taker: Fighter) -> Assessment:
    victim = position[taker.plan.order.target or ""]
    taken = Fraction(1)
    if victim.is_fighting and not position.are_allies(victim, taker):
        taken = odds_of(lambda r: adr_test(r, taker.name, victim.name), position).get(
            True, Fraction()
        )
    return Assessment(f"{taker.name} grabs at {victim.name}", f"{percent(taken)} to take hold")
