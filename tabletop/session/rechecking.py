"""A written order as its turn comes at the table: whether it waits, and what has changed."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tabletop.board.facts import Lapsed
from tabletop.board.knowledge import Viewer, with_remembered
from tabletop.board.plans import FALLBACKS, Expectation, wait_words
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Order
from tabletop.secrecy import UNSEEN, named
from tabletop.session.draft import Draft
from tabletop.session.match import Match
from tabletop.session.written import slot
from tabletop.systems.protocol.display import Preview
from tabletop.systems.protocol.marks import Ghost
from tabletop.text import percent, yards

NEAR = 0.25
"""Yards by which a place may differ from the plan's and not be remarked on."""


def opening_draft(match: Match, known: AnyPosition, name: str, viewer: Viewer) -> Draft:
    """The draft with which a figure's turn opens, remarking on its written order."""
    draft, state = Draft.of(match.system, known, match.first_draft(name, viewer)), match.state
    order = match.orders.due(state, name)
    if order is None or not match.system.rules.takes_written_orders(state, name):
        return draft
    remarks, instead = [], match.instead(name, viewer)
    planned = {(e.phase, e.figure): e for e in state.expected}.get(slot(state, name, state.phase))
    if wait := match.orders.postponement(state, name):
        is_named = planned or wait.down is None or wait.down in with_remembered(known).figures
        down = wait.down if is_named else named(UNSEEN)
        remarks.append(f"{name}’s order waits {wait_words(wait.signal, down)}.")
    elif planned:
        now = expectation(known, draft.order, draft.view.preview)
        found = " ".join(changes(planned, now, order, known))
        remarks += [f"Changed since it was planned: {found}"] if found else []
    if instead is None:
        return replace(draft, remarks=tuple(remarks), is_written=True)
    lapses = (fact for fact in instead.preface if isinstance(fact, Lapsed))
    remarks += [f"The order cannot be carried out. {' '.join(f.reasons)}" for f in lapses]
    remarks += [f"This is its fallback: {FALLBACKS[order.fallback]}."] * bool(instead.preface)
    draft = Draft.of(match.system, known, instead.order)
    return replace(draft, remarks=tuple(remarks), is_written=True, preface=instead.preface)


def expectation(position: AnyPosition, order: Order, preview: Preview) -> Expectation:
    """How things stand for an order that has this preview."""
    start, target = position[order.figure].at, position.figures.get(order.target or "")
    ghosts = (mark.at for mark in preview.marks if isinstance(mark, Ghost))
    end = next(ghosts, order.path[-1] if order.path else start)
    chance = preview.assessment.chance if target and preview.assessment else None
    return Expectation(
        order.figure,
        order.phase,
        start,
        end,
        target.at if target else None,
        None if chance is None else float(chance),
    )


def changes(
    planned: Expectation, now: Expectation, order: Order, known: AnyPosition
) -> Iterator[str]:
    """A sentence for each difference. `order` is as it was planned, and `known` is the side's."""
    if (off := math.dist(planned.start, now.start)) > NEAR:
        yield f"{order.figure} stands {yards(off)} from where the plan had it start."
    if order.path and (short := math.dist(planned.end, now.end)) > NEAR:
        yield f"The path is blocked or too long: it ends {yards(short)} from the planned spot."
    if not order.target or order.target == order.figure:
        return
    target = known.figures.get(order.target)
    if target is None:
        yield f"{order.target} is out of sight."
    elif not target.is_fighting and planned.chance is not None:
        yield f"{target.name} is out of the fight."
    else:
        if planned.target_at and (moved := math.dist(planned.target_at, target.at)) > NEAR:
            yield f"{target.name} is {yards(moved)} from where the plan supposed."
        if planned.chance is not None and percent(planned.chance) != percent(now.chance or 0):
            yield f"The odds are {percent(now.chance or 0)}, and were {percent(planned.chance)}."
