"""Snowballs: a second rule system, which shares nothing with Ballad but the protocol.

In name order, each child walks up to 3 yards and throws. A d6 of 4 or more is on target. The
target may duck, which works but loses it its own throw. Whoever is hit is out.
"""

from dataclasses import dataclass, replace
from functools import partial

from tabletop.board.facts import Ended, Moved
from tabletop.board.plotting import plot
from tabletop.board.position import Figure, Position
from tabletop.board.scenario import Order
from tabletop.board.victory import last_side_standing
from tabletop.engine.dice import Dice
from tabletop.engine.facts import Fact
from tabletop.engine.referee import Choice, Option
from tabletop.errors import Refused
from tabletop.geometry.movement.paths import Path
from tabletop.secrecy import (
    Open,
    Who,
)
from tabletop.systems.protocol.authoring import Authoring
from tabletop.systems.protocol.display import Card, Control, Line, Pick, Plot, Preview, Turn
from tabletop.systems.protocol.editor import OrderEditor
from tabletop.systems.protocol.marks import Ray, Trail
from tabletop.systems.protocol.presenter import Presenter
from tabletop.systems.protocol.queries import Queries
from tabletop.systems.protocol.rules import Next, Rules
from tabletop.systems.protocol.rulings import Rulings
from tabletop.systems.protocol.system import System
from tabletop.systems.protocol.tactics import Tactics


@dataclass(frozen=True, kw_only=True)
class Child(Figure):
    plan: Open[Order | None] = None
    done: Open[bool] = False


@dataclass(frozen=True)
class Began(Fact, stored_as="toy.began"):
    def apply(self, state):
        fresh = {name: replace(c, plan=None, done=False) for name, c in state.figures.items()}
        order = tuple(sorted(child.name for child in state.fighting()))
        return replace(state, phase=state.phase + 1, figures=fresh, turn_order=order)


@dataclass(frozen=True)
class Planned(Fact, stored_as="toy.planned"):
    order: Order

    def apply(self, state):
        return state.changed(self.order.figure, plan=self.order)


@dataclass(frozen=True)
class Threw(Fact, stored_as="toy.threw"):
    who: Who
    target: Who | None
    result: str

    def apply(self, state):
        if self.result == "hits":
            state = state.changed(self.target, status="down", done=True)
        elif self.result == "is ducked by":
            state = state.changed(self.target, done=True)
        return state.changed(self.who, done=True)


def throw(referee, name):
    child = referee.state[name]
    target, result = child.plan.target, "misses"
    if child.plan.path:
        referee.record(Moved(name, Path.through(child.at, child.plan.path)))
    if target and referee.learn(lambda face: face >= 4, Dice(name, "to throw", sides=6)):
        options = Option("stand", "Take it"), Option("duck", "Duck")
        ducks = referee.choose(Choice(target, "ducking", f"Does {target} duck?", options))
        result = "is ducked by" if ducks == "duck" else "hits"
    referee.record(Threw(name, target, result))
    if ending := last_side_standing(referee.state):
        referee.record(Ended(ending))
    return result


class SnowballRules(Rules):
    figure = Child
    order = Order
    position = Position

    def enlist(self, sheet, rules):
        return Child(name=sheet.name, side=sheet.side, at=sheet.at)

    def next(self, position):
        if position.ending:
            return Next()
        children = [position[name] for name in position.turn_order]
        if planning := [child.name for child in children if child.plan is None]:
            return Next("Plan", planning[0])
        if throwing := [child.name for child in children if not child.done]:
            return Next("Throw", throwing[0], partial(throw, name=throwing[0]))
        return Next(step=lambda referee: referee.record(Began()))

    def declare(self, referee, order, known):
        if reasons := objections(order):
            raise Refused(*reasons)
        referee.record(Planned(order))


def objections(order):
    return ("Nobody throws at themselves.",) * (order.target == order.figure)


class SnowballEditor(OrderEditor):
    def controls(self, position, order):
        return [[Control("spare", "Spare them", chosen=order.target is None)]]

    def amend(self, position, order, gesture):
        if isinstance(gesture, Plot):
            path = plot(position.terrain, position[order.figure].at, gesture.waypoints, 3, False)
            return replace(order, path=path.points[1:])
        return replace(order, target=gesture.name if isinstance(gesture, Pick) else None)

    def preview(self, position, order, pointed_at):
        child = position[order.figure]
        trail = Trail((child.at, *order.path), child.side)
        return Preview(
            f"Throw at {order.target or 'nobody'}.", (trail,), objections=objections(order)
        )


class SnowballPresenter(Presenter):
    def turn(self, position):
        stage, who, step = RULES.next(position)
        n = max(1, position.phase)
        return Turn(n, 1, ("Plan", "Throw"), stage, who, bool(who and not step), units=("Volley",))

    def card(self, position, name):
        return Card("child", "cold hands", columns=(("State", position[name].status),))

    def words(self, fact, before):
        if isinstance(fact, Planned):
            return Line(f"{fact.order.figure} makes a snowball.", fact.order.figure, kind="order")
        if isinstance(fact, Threw) and fact.target:
            ray = Ray(before[fact.who].at, before[fact.target].at, before[fact.who].side, "fired")
            return Line(f"{fact.who} {fact.result} {fact.target}.", fact.who, marks=(ray,))
        return None


RULES, EDITOR = SnowballRules(), SnowballEditor()
SNOWBALLS = System(
    "snowballs",
    "Snowballs",
    RULES,
    EDITOR,
    SnowballPresenter(),
    Tactics(RULES, EDITOR),
    Rulings(),
    Queries(),
    Authoring(),
)
