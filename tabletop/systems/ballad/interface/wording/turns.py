"""The log's words for the sequence of a phase."""

from tabletop.secrecy import UNSEEN, named
from tabletop.systems.ballad.interface.phrases import intent, line_of_fire, order_zone, shot_details
from tabletop.systems.ballad.interface.wording.base import words
from tabletop.systems.ballad.rules import facts
from tabletop.systems.ballad.rules.actions import ACTIONS
from tabletop.systems.ballad.rules.limits import allowance, movement_penalty
from tabletop.systems.ballad.rules.state import Firefight
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.marks import Ghost, Mark, Ring, Trail, Zone
from tabletop.text import capital, counted, listed, place, signed, yards


@words.register
def _ranked(fact: facts.Ranked, before: Firefight) -> Line:
    ranks = ", ".join(f"{name} ({before[name].initiative})" for name in fact.order)
    return Line(f"Turn order, by ADR: {ranks}.", rule="Turn order", kind="note")


@words.register
def _bought(fact: facts.Bought, before: Firefight) -> Line:
    points, cost = counted(fact.points, "point"), counted(fact.debt, "die", "dice")
    text = f"{fact.who} buys {points} of initiative, and owes {cost} from the next pool."
    if not fact.points:
        text = f"{fact.who} buys no initiative after all."
    return Line(text, fact.who, rule="Bought initiative")


@words.register
def _declared(fact: facts.Declared, before: Firefight) -> Line | None:
    if fact.plan.is_routine:
        return None
    plan, fighter = fact.plan, before[fact.plan.order.figure]
    details: list[str] = []
    marks: list[Mark] = [Ring(fighter.at), *order_zone(before, fighter, plan)]
    if plan.order.action == "throw":  # It may miss, so its circle is logged when it goes off.
        marks = [mark for mark in marks if not isinstance(mark, Zone)]
    if plan.shot:
        details += shot_details(before, plan.shot)
        marks.append(line_of_fire(before, plan.shot, "declared"))
    if plan.moves:
        limit = allowance(before.rules, fighter, plan.order)
        penalty = movement_penalty(before.rules, fighter, plan)
        details.append(
            f"{capital(plan.order.mode)}, to {place(plan.path.end)}: {yards(plan.cost)} of "
            f"{yards(limit)}, {signed(penalty.value)} dice for {penalty.reason}."
        )
        marks += [Trail(plan.path.points, fighter.side), Ghost(plan.path.end, fighter.side)]
    text = f"{fighter.name} will {intent(before, plan, named(UNSEEN))}."
    rule = "Declaring a shot" if plan.shot else "Moving" if plan.moves else "Orders"
    return Line(text, fighter.name, tuple(details), rule, tuple(marks), "order")


@words.register
def _held_action(fact: facts.HeldAction, before: Firefight) -> Line | None:
    plan = before[fact.who].plan
    action = ACTIONS[plan.order.action]
    reason = f"{fact.about} {fact.reason}" if fact.about else fact.reason
    if fact.about == UNSEEN:
        if not action.targets_a_figure:
            return None
        reason = "The target is out of sight."
    has_gun_up = not plan.acts or action.is_sighted or action.key == "covering fire"
    text = f"{fact.who} {'holds fire' if has_gun_up else 'does not act'}: {reason}"
    # A figure with no Action of its own holds only the Covering Fire that is implied.
    rule = (action if plan.acts else ACTIONS["covering fire"]).heading
    return Line(text, fact.who, () if plan.spent else ("No Action or round is spent.",), rule)


@words.register
def _took_back(fact: facts.TookBack, before: Firefight) -> Line | None:
    text = f"{listed(fact.names)} will declare again."
    return Line(text, rule="Orders", kind="note") if fact.names else None


@words.register
def _unbought(fact: facts.Unbought, before: Firefight) -> Line:
    text = f"{fact.who} still owes {counted(fact.debt, 'die', 'dice')}, so buys no initiative."
    return Line(text, fact.who, rule="Bought initiative", tone="warning")


@words.register
def _reasoned(fact: facts.Reasoned, before: Firefight) -> Line:
    return Line(f"{fact.who}’s reason: {fact.reason}.", fact.who, rule="The tactician", kind="note")
