"""Sword fights with scripted dice.

Ada is the quickest, then Bo, Cyr and so on. Sides alternate, so Ada and Cyr face Bo and Dov.
Every pool is 14, and a swing's wound level is its BS less 1.
"""

import math

import pytest

from tabletop.engine.dice import Dice, Throw
from tabletop.engine.referee import Choice, Decision
from tabletop.errors import Refused
from tabletop.session import queries
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.facts import Wounded
from tabletop.systems.ballad.rules.melee.facts import Clashed
from tabletop.systems.ballad.rules.melee.state import Manoeuvres, Move
from tests.support import Scripted, figure

NAMES = "Ada", "Bo", "Cyr", "Dov", "Eli", "Fay", "Gus", "Hal"
POOL = 14
RED, CAUTIOUS, DEFENSIVE = "aggressive", "cautious", "defensive"


def fencer(name, at=None, **sheet):
    """By default on a circle small enough for all opponents to be linked."""
    place = NAMES.index(name)
    angle, adr = math.tau * place / len(NAMES), sheet.get("adr", 9 - place)
    at = at or (20 + 1.4 * math.cos(angle), 20 + 1.4 * math.sin(angle))
    usual = {"adr": adr, "school": POOL - adr, "melee_weapon": "arming sword", "weapon": "none"}
    return figure(name, at, **usual | sheet)


class Fight(Scripted):
    """Choices are answered as `will` has set them, or by default, but with no Quick Defense."""

    def __init__(self, *figures, **more):
        self.answers, self.choices, self.rolled, self.idle = {}, [], [], set()
        super().__init__(*figures, **more)

    def reply(self, question, run):
        if isinstance(question, Dice) and self._is_for_an_idle_swing(question):
            return Throw(question, 0)
        if not isinstance(question, Choice):
            self.rolled += [] if question.routine else [question]
            return super().reply(question, run)
        self.choices.append(question)
        waiting = self.answers.get((question.who, question.topic))
        usual = "no" if question.topic == "Quick Defense" else question.default
        key = waiting.pop(0) if waiting else usual
        assert key in [option.key for option in question.options], f"{key!r}: {question!r}"
        return Decision(question, key)

    def _is_for_an_idle_swing(self, dice):
        if dice.key == "Reflex for the first blow":
            return bool(self.idle & {dice.who, self[dice.who].duel.target})
        return dice.key == "to swing" and dice.who in self.idle

    def will(self, name, topic, *keys):
        self.answers.setdefault((name, topic), []).extend(keys)
        return self

    def go_on(self, *rolls):
        """Until someone is to declare or the phase ends, using exactly these rolls."""
        self.script = list(rolls)
        while self.turn.stage is not None and not self.declarer:
            assert self.step()
        assert not self.script, f"rolls were left over: {self.script}"
        return self

    def round(self, *rolls, **plans):
        """Open a round. A plan is an orientation, or that and a target."""
        for name, plan in plans.items():
            orientation, *target = (plan,) if isinstance(plan, str) else plan
            self.answers[name, "orientation"], self.answers[name, "target"] = [orientation], target
        self.begin_phase()
        while self.declarer and not self.state.melee:
            self.declare(BalladOrder(figure=self.declarer))
        return self.go_on(*rolls)

    def say(self, name, wanted=()):
        """With nothing wanted, an Aggressive fighter swings with one die, which fails."""
        duel = self[name].duel
        self.idle.discard(name)
        if wanted == () and duel.orientation == RED and duel.target:
            wanted = swing(duel.target, 1)
            self.idle.add(name)
        self.declare(BalladOrder(figure=name, manoeuvres=manoeuvres(wanted)))

    def wait_for(self, name):
        while self.declarer != name:
            self.say(self.declarer)
        return self

    def exchange(self, *rolls, **wanted):
        """Declare for all, the unnamed doing nothing, and play up to the next declaration."""
        self.rolled = []
        while name := self.declarer:
            self.say(name, wanted.pop(name, ()))
        assert not wanted, f"never asked to declare: {list(wanted)}"
        self.script = list(rolls)
        assert self.step()
        return self.go_on(*self.script)

    def finish(self):
        """Nobody does anything more in this phase."""
        while self.turn.stage is not None:
            self.exchange()
        return self

    def refusal(self, name, wanted):
        before = self.wait_for(name).state
        with pytest.raises(Refused) as refused:
            self.say(name, wanted)
        assert self.state is before
        return str(refused.value)

    def price(self, name, wanted):
        before = self.wait_for(name)[name].duel.pool
        self.say(name, wanted)
        paid = before - self[name].duel.pool
        self.journal.undo()
        return paid

    def offered(self, name, topic):
        """The keys on offer, each time that the question was put."""
        asked = (c for c in self.choices if (c.who, c.topic) == (name, topic))
        return [[option.key for option in choice.options] for choice in asked]

    def dice(self):
        """Those rolled since the last exchange's declarations."""
        return [(d.who, d.count, d.tn) for d in self.rolled if isinstance(d, Dice)]

    def _fighters(self):
        return [f for f in self.position.fighting() if self.position.foes(f)]

    @property
    def targets(self):
        return {f.name: f.duel.target for f in self._fighters() if f.duel.target}

    @property
    def leaders(self):
        return {f.name for f in self._fighters() if f.duel.initiative}

    @property
    def paused(self):
        return {f.name for f in self._fighters() if f.duel.paused}

    @property
    def strikers(self):
        return [fact.clash.attacker for fact in self.facts(Clashed)]

    @property
    def wounds(self):
        return [(f.who, f.wound.location, f.wound.level) for f in self.facts(Wounded)]

    @property
    def exchanges(self):
        return queries.summary(self)["phases"][-1]["exchanges"]


def engaged(*figures):
    """Each is engaged with all its opponents."""
    figures = [fencer(each) if isinstance(each, str) else each for each in figures]
    return [
        {**f, "engaged": [other["name"] for other in figures if other["side"] != f["side"]]}
        for f in figures
    ]


def bout(*figures, **more):
    return Fight(*engaged(*figures), **more)


def duel(ada=None, bo=None, **more):
    """Ada has initiative over Bo, and both may attack or defend."""
    game = bout(fencer("Ada", **ada or {}), fencer("Bo", **bo or {}), **more)
    return game.round(1, 0)


def red_on_red(ada=None, bo=None, rolls=(), **more):
    game = bout(fencer("Ada", **ada or {}), fencer("Bo", **bo or {}), **more)
    return game.round(*rolls, Ada=RED, Bo=RED)


def flanked(ada=None, bo=None, dov=None, leader="Ada", **more):
    """Ada faces Bo, and Dov comes at her from the side. All are Cautious."""
    figures = fencer("Ada", **ada or {}), fencer("Bo", **bo or {}), fencer("Dov", **dov or {})
    contest = (1, 0) if leader == "Ada" else (0, 1)
    return bout(*figures, **more).round(*contest, Ada=(CAUTIOUS, "Bo"))


def manoeuvres(wanted):
    if isinstance(wanted, Manoeuvres):
        return wanted
    return Manoeuvres((wanted,) if isinstance(wanted, Move) else tuple(wanted))


def also(*moves, **more):
    return Manoeuvres(moves, **more)


def _move(kind):
    return lambda against, dice, zone="chest": Move(kind, against, dice, zone)


swing, thrust, parry, block, void = map(_move, ("swing", "thrust", "parry", "block", "void"))
sidestep, flee = _move("partial evasion"), _move("full evasion")
