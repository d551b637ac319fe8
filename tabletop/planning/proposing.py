"""Proposing a side's plan: gather some candidates, and race them on the same dice.

The budget is in fights and never in seconds, so a seed gives one plan on any number of cores.
"""

import random
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice, product

from tabletop.board.seats import Doctrine
from tabletop.errors import Refused
from tabletop.planning.guesses import guessed, with_starts
from tabletop.planning.rehearsal import Advice, best_doctrine, rehearse
from tabletop.planning.simulation import MAX_RUNS, Trial, fight
from tabletop.planning.workers import Workers
from tabletop.progress import report
from tabletop.systems.registry import SYSTEMS

PHASES = 3
MOST_PHASES = 12
CANDIDATES = 6
HEATS = (6, 3), (6, 2), (6, 1)
"""For each heat of the race: the fights that a candidate gets, and how many candidates go on."""
AFTERWARDS = 2
"""The phases for which a fight of the race goes on after the plan, before it is judged.

Longer fights pick worse plans, since they add more luck than they tell of the plan.
"""
GATHERING = 0.2
"""The share of the work that goes on gathering candidates."""

Candidate = tuple[Advice, ...]
Script = tuple[tuple[Doctrine, ...], Doctrine]
"""The side's doctrine in each phase, and the enemy's reply."""


def propose(trial: Trial, side: str, phases: int, seed: int, workers: Workers) -> Candidate:
    """The best orders that were found for a side, to go with those that the trial has.

    The trial must hold only what the side knows. Raises Refused if there is nobody to give an
    order to, and Cancelled.
    """
    names = to_be_ordered(trial, side)
    # The search has dice of its own, or it would foresee those that measure the plan.
    dice = random.Random(f"search {seed}").randrange(MAX_RUNS, MAX_RUNS**2)
    found = _rehearsed(trial, side, names, _scripts(trial, side, phases), dice, workers)
    short = replace(guessed(trial, side), phases=phases + AFTERWARDS)
    return raced(short, side, found, dice + 1, workers)


def advise(trial: Trial, name: str, phases: int, seed: int, workers: Workers) -> Candidate:
    """What the best doctrine would have one figure do, in place of the orders that it has."""
    side = trial.position[name].side
    rest = replace(trial, orders=tuple(order for order in trial.orders if order.figure != name))
    script = (best_doctrine(SYSTEMS[trial.system]),) * phases, likeliest(trial, side)
    return _rehearsed(rest, side, [name], [script], seed, workers)[0]


def to_be_ordered(trial: Trial, side: str) -> list[str]:
    """The side's figures that a player gives orders to. Raises Refused if there are none.

    One that waits for a signal is left out, since nobody can say when its orders will run out.
    """
    waiting = {order.figure for order in trial.orders if order.wait_for or order.wait_for_down}
    names = [
        figure.name
        for figure in trial.position.fighting()
        if figure.side == side and figure.is_aware and figure.doctrine in (None, "player")
        if figure.name not in waiting
    ]
    if trial.position.ending or not names:
        why = "The fight is over" if trial.position.ending else f"Nobody of {side} needs orders"
        raise Refused(f"{why}, so there is nothing to plan.")
    return names


def likeliest(trial: Trial, side: str) -> Doctrine:
    """The doctrine that the side's enemies follow if they are left to themselves."""
    position = trial.position
    theirs = (position.seats[s].doctrine for s in position.sides if position.is_enemy(side, s))
    return next(filter(None, theirs), "advance")


def _scripts(trial: Trial, side: str, phases: int) -> list[Script]:
    """Ways to play the side, with those that most often do best first."""
    best, likely = best_doctrine(SYSTEMS[trial.system]), likeliest(trial, side)
    openings: list[tuple[list[Doctrine], Doctrine]] = [
        ([best], likely),
        (["advance", best], likely),
        (["rush", best], likely),
        ([best], "advance" if likely == "rush" else "rush"),
        (["advance", best], "advance" if likely == "rush" else "rush"),
        ([best], "advance" if likely == "hold" else "hold"),
        (["advance", "hold"], likely),
        (["hold"], likely),
    ]
    filled = (((*first, *first[-1:] * phases)[:phases], reply) for first, reply in openings)
    return list(dict.fromkeys(filled))[:CANDIDATES]


def _rehearsed(
    trial: Trial,
    side: str,
    names: Collection[str],
    scripts: Sequence[Script],
    seed: int,
    workers: Workers,
) -> list[Candidate]:
    """The distinct plans to which the scripts lead."""
    known = with_starts(trial, side)
    tasks = [(known.against(side, reply), side, names, styles, seed) for styles, reply in scripts]
    distinct: dict[object, Candidate] = {}
    for candidate in workers.results(
        rehearse, tasks, lambda done: report("Thinking of plans", GATHERING * done / len(tasks))
    ):
        distinct.setdefault(tuple(each.order for each in candidate), candidate)
    return list(distinct.values())


def raced(
    trial: Trial, side: str, candidates: list[Candidate], seed: int, workers: Workers
) -> Candidate:
    """The last candidate left, when the worst are dropped after each heat."""
    likely, system = likeliest(trial, side), SYSTEMS[trial.system]
    others = [each for each in system.rules.doctrines if each not in (likely, "tactician")]
    # The tactician is slow and beats most plans alike, so it is met only where it is expected.
    enemies = enumerate(cycle([likely, *others]))
    scores = dict.fromkeys(candidates, 0.0)
    for heat, (length, going_on) in enumerate(HEATS):
        if len(candidates) <= going_on:
            continue
        entries = list(product(islice(enemies, length), candidates))
        tasks = [
            (trial.against(side, reply).with_orders(each.order for each in plan), seed, number)
            for (number, reply), plan in entries
        ]
        fights = workers.results(fight, tasks, partial(_report_heat, heat, len(tasks)))
        for (_, plan), outcome in zip(entries, fights, strict=True):
            scores[plan] += outcome.prospects[side]
        candidates = sorted(candidates, key=lambda plan: -scores[plan])[:going_on]
    return candidates[0]


def _report_heat(heat: int, fights: int, done: int) -> None:
    share = (heat + done / fights) / len(HEATS)
    report("Trying them against each other", GATHERING + (1 - GATHERING) * share)
