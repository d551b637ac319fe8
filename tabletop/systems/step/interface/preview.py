"""An order before it is given: its marks, its odds and what to beware of."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tabletop.geometry.movement.paths import Path
from tabletop.systems.common.attacks import Prospect
from tabletop.systems.common.seeing import with_profile
from tabletop.systems.common.walking import move_marks
from tabletop.systems.protocol.display import Assessment, Preview
from tabletop.systems.protocol.marks import Mark, Ray, Ring, Trail, Zone, arc
from tabletop.systems.step.interface.phrases import intention
from tabletop.systems.step.rules import powers, weapons
from tabletop.systems.step.rules.forecast import after_moves, aimed_at, prospect
from tabletop.systems.step.rules.legality import objections, tidied
from tabletop.systems.step.rules.movement import allowance, guarded_reach, keeps_guard, kept_off
from tabletop.systems.step.rules.orders import StepOrder
from tabletop.systems.step.rules.state import Encounter, Hero
from tabletop.text import listed, percent


def preview(position: Encounter, order: StepOrder, pointed_at: str | None) -> Preview:
    hero, order = position[order.figure], tidied(position, order)
    reasons = objections(position, order)
    marks: list[Mark] = [*move_marks(position, hero.name, order.path, allowance(position, order))]
    cautions = list(_cautions(position, hero, order))
    target = position.figures.get(order.target or "")
    shown = position.figures.get(pointed_at or "")
    if shown is None or position.are_allies(shown, hero) or shown.is_captive:
        is_opposed = target and not position.are_allies(target, hero) and not target.is_captive
        shown = target if is_opposed and order.action != "guard" else None
    moved = after_moves(position, [order], *(each.name for each in (target, shown) if each))
    marks += _reach(moved, moved[hero.name], order)
    assessment = None
    if shown:
        assessment = _assessment(moved, aimed_at(moved, order, shown.name))
        assessment = with_profile(moved, assessment, hero.name, shown.name)
        ends = moved[hero.name].at, moved[shown.name].at
        marks.append(Ray(*ends, hero.side, "blocked" if assessment.chance is None else "sight"))
    if target:
        marks.append(
            Ring(
                target.at,
                "good" if position.are_allies(target, hero) or target.is_captive else "bad",
            )
        )
        cautions += [] if reasons else _may_fail(moved, order)
    return Preview(
        intention(position, order), tuple(marks), assessment, tuple(reasons), tuple(cautions)
    )


def _assessment(position: Encounter, order: StepOrder) -> Assessment:
    found = prospect(position, order)
    if isinstance(found, Prospect):
        return found.assessment()
    headline, reason = found
    notes = [reason]
    if headline == "Not readied":
        later = prospect(position.changed(order.figure, readied=True), order)
        if isinstance(later, Prospect):
            notes.append(f"Once it is, the chance is {percent(later.hit)}. Click to ready it.")
    title = f"{order.figure} against {order.target}"
    return Assessment(title, headline, notes=tuple(notes), terms=headline.lower())


def _reach(position: Encounter, hero: Hero, order: StepOrder) -> Iterator[Mark]:
    """The ring that shows how far a figure reaches from where its move ends."""
    power, weapon = hero.power(order), position.weapon(hero)
    steps = power.range if power else weapon.reach if weapon and hero.readied else 0
    is_wanted = power or order.action in ("attack", "guard") or (weapon and weapon.is_melee)
    if steps and is_wanted and position.yards(steps) < math.hypot(*position.terrain.size):
        ring = arc(hero.at, position.yards(steps))
        yield (
            Zone(ring, hero.side, "watched") if order.action == "guard" else Trail(ring, hero.side)
        )


def _may_fail(moved: Encounter, order: StepOrder) -> list[str]:
    hero = moved[order.figure]
    power = hero.power(order)
    if power:
        is_due = hero.counts_done(order) + 1 >= power.counts
        stopped = powers.hindrance(moved, order, power) if is_due else None
    else:
        stopped = weapons.hindrance(moved, order) if order.action == "attack" else None
    target = moved[order.target or order.figure]
    unless = f" unless {target.name}’s move changes that" * (not target.plan and target.is_fighting)
    return [f"As things stand it will come to nothing{unless}."] if stopped else []


def _cautions(position: Encounter, hero: Hero, order: StepOrder) -> Iterator[str]:
    if hero.progress and not hero.counts_done(order):
        yield f"This breaks off {hero.progress.name}."
    if hero.sustaining and order.action != "concentrate":
        yield f"Without concentration, {hero.sustaining} ends."
    is_guarding = guarded_reach(position, hero) and order.action != "guard"
    if is_guarding and not keeps_guard(position, hero, order):
        yield f"This ends {hero.name}’s guard."
    if order.path:
        raised = after_moves(position, [replace(order, path=())])
        if guard := kept_off(raised, hero, Path.through(hero.at, order.path))[1]:
            yield f"{guard.name}’s guard will stop this move."
    attackers = [
        foe.name
        for foe in position.enemies(hero)
        if foe.plan and foe.plan.target == hero.name and foe.action != "guard"
    ]
    if attackers and position.stage == "declare":
        yield f"{hero.name} is the declared target of {listed(attackers)}."
