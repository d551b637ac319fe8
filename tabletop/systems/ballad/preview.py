"""Showing orders on the map and in the panel, before they are given and until they resolve."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from tabletop.engine.dice import Modifier, total
from tabletop.geometry.cover import View, behind_walls
from tabletop.geometry.paths import segments
from tabletop.geometry.plane import between, exceeds
from tabletop.systems.ballad.course import Course, course, first_pause, shots_at
from tabletop.systems.ballad.forecast import Forecast, forecast, supposing
from tabletop.systems.ballad.limits import allowance, movement_penalty, why_no_gun
from tabletop.systems.ballad.orders import draw_up, objections
from tabletop.systems.ballad.shooting import aim_bonus, phases_aimed
from tabletop.systems.ballad.sighting import posture
from tabletop.systems.ballad.state import BalladOrder, Fighter, Firefight, Shot
from tabletop.systems.ballad.wording import cover_words, intent, line_of_fire
from tabletop.systems.marks import Ghost, Mark, Pause, Tag, Trail
from tabletop.systems.views import Assessment, Chart, Preview, Row, Slice
from tabletop.text import capital, percent, signed, yards


def declared_marks(position: Firefight) -> Iterator[Mark]:
    for fighter in position.fighting():
        plan = fighter.declared
        if plan is None or plan.progress == "done":
            continue
        if plan.shot and plan.progress == "waiting":
            yield line_of_fire(
                position, plan.shot, "aim" if plan.order.action == "aim" else "declared"
            )
        if plan.moves and not plan.stopped:
            yield Trail(plan.path.part(plan.gone, plan.path.length).points, fighter.side)
            yield Ghost(plan.landing or plan.path.end, fighter.side)
        if plan.progress == "paused":
            yield Pause(fighter.at)


def preview(position: Firefight, order: BalladOrder, pointed_at: str | None) -> Preview:
    plan = draw_up(position, order)
    supposed = supposing(position, plan)
    fighter = supposed[order.figure]
    enemies = {enemy.name for enemy in supposed.enemies(fighter)}
    other = pointed_at if pointed_at in enemies else order.target
    threats = shots_at(supposed, fighter)
    threat = next((shot for shot in threats if shot.shooter == other), next(iter(threats), None))
    marks = list(_move_marks(supposed, fighter, threat, other))
    assessment = None
    if other in enemies and not why_no_gun(position, fighter):
        shooting = plan
        if order.action != "shoot" or order.target != other:
            shooting = draw_up(position, replace(order, action="shoot", target=other))
        assert shooting.shot is not None
        aiming = supposing(position, shooting)
        odds = forecast(aiming, shooting.shot)
        assessment = _assess(aiming, odds, f"What {fighter.name} sees of {other}")
        marks += _shot_marks(aiming, odds, assessment.headline)
    elif threat:
        title = f"{threat.shooter}’s shot at {fighter.name}"
        assessment = _assess(supposed, forecast(supposed, threat), title)
    return Preview(
        summary=f"{fighter.name} will {intent(position, plan)}.",
        marks=tuple(marks),
        assessment=assessment,
        objections=tuple(objections(position, plan)),
        cautions=tuple(_cautions(supposed, fighter)),
    )


def _cautions(position: Firefight, fighter: Fighter) -> Iterator[str]:
    plan = fighter.plan
    if plan.moves and (fighter.aim or plan.order.action == "aim"):
        yield "Moving ends the aim."
    elif plan.order.action == "aim" and plan.shot and fighter.stats.gun:
        phases = phases_aimed(fighter, plan.shot.target)
        now, then = (aim_bonus(position.rules, fighter, n) for n in (phases, phases + 1))
        if now == then:
            yield "More aiming adds no more dice."


def _move_marks(
    position: Firefight, mover: Fighter, threat: Shot | None, other: str | None
) -> Iterator[Mark]:
    """A path's pieces are judged against the chosen enemy, or else one who is shooting at it."""
    plan, way = mover.plan, course(position, mover)
    if plan.moves:
        limit = allowance(position.rules, mover, plan.order.stance or plan.stance)
        label = f"{plan.cost:.1f} / {limit:.3g} yd"
        if not plan.sprints:
            label += f" · {signed(movement_penalty(position.rules, mover, plan).value)} dice"
        path = plan.path.part(0, way.reach)
        shooter = other if other in position.figures else threat and threat.shooter
        if shooter:
            cut = segments(path, position[shooter].at, position.terrain.measures)
            label += f" · {cut.lateral} lateral, {cut.non_lateral} not"
            for piece in cut.pieces:
                points = path.part(piece.start, piece.end).points
                yield Trail(points, mover.side, "lateral" if piece.lateral else "non-lateral")
            tail = path.part(cut.pieces[-1].end if cut.pieces else 0, path.length)
            yield Trail(tail.points, mover.side, "non-lateral")
        else:
            yield Trail(path.points, mover.side, "walked")
        if exceeds(plan.path.length, way.end):
            yield Trail(plan.path.part(way.end, plan.path.length).points, mover.side, "cut")
        yield Ghost(way.landing, mover.side)
        yield Tag(way.landing, label, "good")
        if way.obstacle:
            yield Tag(plan.path.end, f"{way.obstacle} is in the way", "warning")
    yield from _pause_marks(position, mover, way)


def _pause_marks(position: Firefight, mover: Fighter, way: Course) -> Iterator[Mark]:
    if pause := first_pause(position, mover, way):
        spot = mover.plan.path.at(pause.at)
        yield Pause(spot)
        yield Tag(spot, f"pauses: {pause.reason}", "bad")


def _shot_marks(position: Firefight, odds: Forecast, headline: str) -> Iterator[Mark]:
    shot = odds.shot
    hidden = shot.cover.grade == "full"
    yield line_of_fire(position, shot, "blocked" if hidden else "sight")
    text = f"{yards(shot.distance)} · {cover_words(shot.cover.grade)}"
    middle = between(shot.origin, shot.body.at, 0.5)
    if hidden:
        yield Tag(middle, text)
        return
    yield Tag(middle, f"{text} · {headline}", side=position[shot.shooter].side)
    for bystander in shot.bystanders:
        risk = percent(odds.struck(bystander.name))
        yield Tag(position[bystander.name].at, f"bystander: {risk} struck", "warning")
    target = position[shot.target]
    if target.plan.moves and target.plan.progress == "waiting":
        yield from _pause_marks(position, target, course(position, target))


def _assess(position: Firefight, odds: Forecast, title: str) -> Assessment:
    shot, target = odds.shot, position[odds.shot.target]
    screened = tuple(face for bystander in shot.bystanders for face in bystander.cover.locations)
    share = f", {percent(shot.cover.hidden)} hidden" if shot.cover.hidden > 0.005 else ""
    charts = [Chart(f"{cover_words(shot.cover.grade)}{share}", shot.cover.locations, screened)]
    if shot.cover.grade == "full":
        return Assessment(title, "Out of sight", charts=tuple(charts), side=target.side)
    if target.plan.moves:
        body = position.body(target.plan.path.end, posture(target.plan.last_stance, False))
        silhouette = behind_walls(position.terrain, shot.eye, body)
        later = View(shot.eye, silhouette, silhouette.grade).cover
        charts.append(Chart(f"on landing: {cover_words(later.grade)}", later.locations))
    struck, felled = odds.struck(target.name), odds.felled(target.name)
    wounded = odds.struck(target.name, level=1)
    bar = (
        Slice("miss", 1 - odds.hit, "plain"),
        Slice("no harm", odds.hit - wounded, "good"),
        Slice("wounded", wounded - felled, "warning"),
        Slice("down or dead", felled, "bad"),
    )
    rows = (
        *_rows(odds.pool),
        Row(f"Pool, at TN {position[shot.shooter].gun.tn}", str(total(odds.pool)), strong=True),
        *(_rows(odds.required) if len(odds.required) > 1 else ()),
        Row("Successes needed (RS)", str(total(odds.required)), strong=True),
        *(_maybe(modifier, share) for modifier, share in odds.maybe.items()),
    )
    notes = [
        f"{b.name} is in the way, hiding {percent(b.cover.hidden)}, "
        f"and is struck {percent(odds.struck(b.name))} of the time."
        for b in shot.bystanders
    ] or ["No bystanders."]
    if struck != odds.hit:
        notes.insert(0, f"The roll succeeds {percent(odds.hit)} of the time.")
    headline = f"{percent(struck)} to strike"
    return Assessment(title, headline, bar, tuple(charts), target.side, rows, tuple(notes))


def _rows(modifiers: tuple[Modifier, ...]) -> Iterator[Row]:
    base, *others = modifiers
    yield Row(capital(base.reason), str(base.value))
    yield from (Row(capital(m.reason), signed(m.value)) for m in others)


def _maybe(modifier: Modifier, share: Fraction) -> Row:
    how_likely = f"{percent(share)} likely" if share < 1 else "for certain"
    return Row(f"{capital(modifier.reason)}, {how_likely}", signed(modifier.value))
