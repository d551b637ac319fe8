"""Small games set up in a line, and played with scripted dice."""

from functools import partial
from pathlib import Path

import pytest

from tabletop.engine.dice import Dice, Throw
from tabletop.engine.referee import Choice, Decision
from tabletop.files.scenarios.reading import read_scenario
from tabletop.files.schema import read
from tabletop.session.match import Match

FIXTURES = Path(__file__).parent / "fixtures"
CASES = FIXTURES / "cases"
EXAMPLES = FIXTURES / "examples"
REAL_MAPS = Path(__file__).parents[2] / "shared" / "maps"
needs_real_maps = pytest.mark.skipif(not REAL_MAPS.is_dir(), reason="the real maps are absent")


def figure(name, at, side=None, **sheet):
    """Names from A, C, E and so on are Crew, and the others Wardens. ADR 8 acts in every phase."""
    side = side or ("Crew" if ord(name[0]) % 2 else "Wardens")
    return {"name": name, "side": side, "at": list(at), "adr": 8, **sheet}


def wall(*points, **more):
    return {"points": [list(point) for point in points], **more}


def scenario(*figures, walls=(), size=(60, 40), **more):
    document = {"map": {"size": list(size)}, "figure": list(figures), "wall": list(walls), **more}
    return read_scenario(document, Path(), "Test")


class Scripted(Match):
    """Takes its rolls and choices from a list, and fails if the rules ask for more or fewer.

    A choice for which the list has no key next gets its default, and is kept in `declined`.
    """

    def __init__(self, *figures, **more):
        super().__init__(scenario(*figures, **more), seed=1)
        self.script = []
        self.asked = []
        self.declined = []
        self.begin_phase()

    def reply(self, question, run):
        if isinstance(question, Dice) and question.routine:
            return super().reply(question, run)
        if isinstance(question, Choice) and not any(isinstance(a, str) for a in self.script[:1]):
            self.declined.append(question)
            return Decision(question, question.default)
        assert self.script, f"the script has no answer for {question!r}"
        self.asked.append(question)
        answer = self.script.pop(0)
        if isinstance(question, Dice):
            assert answer in question.ways(), f"{answer!r} cannot come up for {question!r}"
            return Throw(question, answer)
        assert answer in [option.key for option in question.options], f"{answer!r}: {question!r}"
        return Decision(question, answer)

    def give(self, **orders):
        """Declare for everyone. An order is a dict as in a scenario, and the rest hold."""
        self.begin_phase()
        while name := self.declarer:
            self.declare(read(self.system.order, {"figure": name, **orders.pop(name, {})}))
        assert not orders, f"never asked to declare: {list(orders)}"

    def resolve(self, *answers):
        """Finish the phase. A pool's answer is its successes, a single die's is its face."""
        self.script, self.asked = list(answers), []
        while self.turn.stage is not None:
            assert self.step()
        assert not self.script, f"answers were left over: {self.script}"

    def phase(self, *answers, **orders):
        self.give(**orders)
        self.resolve(*answers)

    def __getitem__(self, name):
        return self.position[name]

    def facts(self, kind):
        return [told.fact for told in self.log.entries() if isinstance(told.fact, kind)]

    def text(self):
        """The latest phase's log."""
        return "\n".join(line.text for line in self.log.phases()[-1].lines)


def shoot(target, **more):
    return {"action": "shoot", "target": target, **more}


def run(*path, **more):
    return {"path": [list(point) for point in path], "mode": "hasty", **more}


def walk(*path, **more):
    return {"path": [list(point) for point in path], **more}


def submit(game, command, **changes):
    """Fill in a form, and check that the ruling is one undo."""
    form, before = command.form(), game.state
    values = {field.key: field.value for field in form.fields}
    assert set(changes) <= set(values)
    game.do(partial(form.submit, values=values | changes))
    after = game.state
    game.journal.undo()
    assert game.state == before
    game.journal.redo()
    assert game.state == after != before
