"""Random legal games of any system, played through the protocol alone, as a window would.

`python -m tests.harness NAME GAMES [FIRST_SEED]` plays many, on every core. A system joins by
adding a `Kind` to `tests/kinds.py`: how to make a scenario, and what must always be true.
"""

import math
import random
import re
import sys
import tempfile
import traceback
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path

from tabletop.board.facts import Seated
from tabletop.board.seats import Seat
from tabletop.bundled import manual
from tabletop.engine.dice import Dice
from tabletop.engine.referee import Decision
from tabletop.errors import TabletopError
from tabletop.files import saves
from tabletop.session.match import Match
from tabletop.systems.protocol.display import Indicate, Menu, Pick, Plot, Press, Slider

MOST_STEPS = 1500
"""In one phase. More is a stall."""
IN_FOG = 3
"""One game in so many has fog and a hidden figure."""


@dataclass(frozen=True)
class Kind:
    scenario: Callable
    check: Callable = lambda position: None
    phases: int = 5


class Screen:
    """What the players are shown. In fog, no side may read a name that it has never seen."""

    def __init__(self, match, shortcuts):
        self.match, self.shortcuts = match, shortcuts
        self._seen = {side: set() for side in match.state.sides}
        self._read = Counter()

    def known(self, name):
        """The position in which the figure's order is drawn up."""
        state = self.match.state
        side = state[name].side if state.rules.fog else None
        return self.match.log_for(side).position(with_attempt=False)

    def show(self, name, thing):
        """To that figure's player."""
        if self.match.state.rules.fog:
            self._check(self.match.position[name].side, thing)
        return thing

    def refresh(self):
        match, system = self.match, self.match.system
        for side in match.state.sides if match.state.rules.fog else ():
            log, seen = match.log_for(side), self._seen.setdefault(side, set())
            for told in log.entries(self._read[side]):
                seen |= {*told.before.figures, *told.after.figures, *told.after.last_seen}
                self._check(side, told.line)
            self._read[side] = log.count - len(log.unfinished())
            view = log.position()
            seen |= view.figures.keys()
            self._check(side, [system.presenter.card(view, name) for name in view.figures])
            self._check(side, [system.presenter.turn(view), *system.presenter.marks(view)])
        if match.question:
            self.show(match.question.who, match.question)

    def _check(self, side, thing):
        secrets = self.match.position.figures.keys() - self._seen[side]
        for name in secrets & set(re.findall(r"\w+", repr(thing))) if secrets else ():
            raise AssertionError(f"{side} has never seen {name}, and is shown {thing!r}")


def in_fog(scenario, rng):
    """With a figure that the referee hides besides. A system with no such option is left be."""
    if not hasattr(rules := scenario.rules, "options"):
        return scenario
    lurker = rng.choice(scenario.figures)
    return replace(
        scenario,
        rules=replace(rules, options=replace(rules.options, fog=True)),
        figures=tuple(replace(s, hidden=True) if s is lurker else s for s in scenario.figures),
    )


def play(kind, seed, shortcuts=None):
    """Returns how often each fact came up. The controls' keys are added to `shortcuts`."""
    rng = random.Random(seed)
    scenario = kind.scenario(rng)
    match = Match(scenario if seed % IN_FOG else in_fog(scenario, rng), seed)
    screen = Screen(match, set() if shortcuts is None else shortcuts)
    for side in match.state.sides:
        doctrine = rng.choice([None, None, None, None, "hold", "advance", "rush"])
        match.note(Seated(side, Seat(doctrine, "real" if rng.random() < 0.15 else "app")))
    steps = Counter()
    screen.refresh()
    with tempfile.TemporaryDirectory() as folder:
        while not match.state.ending and match.state.phase <= kind.phases:
            steps[match.state.phase] += 1
            assert steps[match.state.phase] < MOST_STEPS, "the phase has stalled"
            if match.question:
                check_history(match, Path(folder) / "game.tabletop")
            move_on(match, rng, screen)
            screen.refresh()
            kind.check(match.position)
            if match.turn.stage is None:
                check_bases(match.state)
        check_history(match, Path(folder) / "game.tabletop")
    check_rules_are_in_the_manual(match)
    return Counter(told.fact.stored_as for told in match.log.entries() if told.fact)


def move_on(match, rng, screen=None):
    screen = screen or Screen(match, set())
    cursor, question = match.journal.cursor, match.question
    if isinstance(question, Dice):
        match.answer(question.throw(str(rng.random())))
    elif question:
        match.answer(Decision(question, rng.choice(question.options).key))
    elif rng.random() < 0.01:
        meddle(match, rng)
        return
    elif name := match.declarer:
        if match.state.seats[match.state[name].side].doctrine or rng.random() < 0.15:
            match.declare(match.suggestion(name))
        else:
            match.declare(random_order(match, screen, name, rng), screen.known(name))
    else:
        match.step()
    assert match.journal.cursor != cursor, "nothing moved the game on"


def random_order(match, screen, name, rng):
    """An order is kept from gesture to gesture. The last that the preview allowed is given."""
    system, position = match.system, screen.known(name)
    order = legal = match.suggestion(name)
    for _ in range(rng.randint(1, 6)):
        order = system.editor.amend(position, order, random_gesture(screen, position, order, rng))
        if system.editor.preview(position, order, None).objections:
            # Many orders are whole only once someone has been picked, and it is often a neighbour.
            here = position[name].at
            near = sorted(position.figures, key=lambda other: math.dist(position[other].at, here))
            order = system.editor.amend(position, order, Pick(rng.choice(near[1:3] or near)))
        preview = system.editor.preview(position, order, rng.choice([None, *position.figures]))
        screen.show(name, preview)
        if preview.assessment and preview.assessment.bar:
            shares = [part.share for part in preview.assessment.bar]
            assert sum(shares) == 1 and min(shares) >= 0, "the odds do not total 1"
        if not preview.objections:
            legal = order
        elif rng.random() < 0.5:
            order = legal
    return legal


def random_gesture(screen, position, order, rng):
    def spot():
        x, y = rng.choice([position[order.figure]] * 3 + list(position.figures.values())).at
        spread = rng.choice([0.3, 2, 7])
        return x + rng.uniform(-spread, spread), y + rng.uniform(-spread, spread)

    system, keys = screen.match.system, []
    items = [item for row in system.editor.controls(position, order) for item in row]
    screen.show(order.figure, items)
    for item in items:
        if isinstance(item, Slider):
            keys.append(f"{item.key}{rng.randint(0, item.most)}")
        else:
            controls = getattr(item, "controls", [item])
            screen.shortcuts.update(control.shortcut for control in controls if control.shortcut)
            allowed = [control for control in controls if not control.objection]
            allowed = (
                rng.sample(allowed, min(4, len(allowed))) if isinstance(item, Menu) else allowed
            )
            keys += [c.key for c in allowed if "surrender" not in c.key or rng.random() < 0.1]
    draw = rng.random()
    if draw < 0.4 and keys:
        return Press(rng.choice(keys))
    if draw < 0.65:
        return Pick(rng.choice(list(position.figures)))
    if draw < 0.95 and not system.editor.preview(position, order, None).asks_for:
        return Plot(tuple(spot() for _ in range(rng.randint(1, 2))))
    return Indicate(spot())


def meddle(match, rng):
    """Something that the referee or a player may do outside the orders. It may be refused."""
    system, position = match.system, match.state
    name = rng.choice([None, *position.figures])
    at = tuple(rng.uniform(0, side) for side in position.terrain.size)
    offers = [
        *system.editor.preliminaries(position) * 3,
        *system.rulings.commands(position, name, at),
    ]
    offer = rng.choice([None, *offers])
    while offer and offer.offers:
        offer = rng.choice(offer.offers)
    try:
        if offer and offer.form:
            form = offer.form()
            values = {field.key: random_value(field, rng) for field in form.fields}
            match.do(lambda referee: form.submit(referee, values))
        elif offer:
            match.do(offer.command)
        elif name:
            match.do(lambda referee: system.rulings.relocate(referee, name, at))
    except TabletopError:
        assert match.state is position, "a refusal changed the game"


def random_value(field, rng):
    if field.value != "" and rng.random() < 0.6:
        return field.value
    if field.choices:
        return rng.choice(field.choices)
    if isinstance(field.value, bool):
        return not field.value
    if isinstance(field.value, int):
        return rng.randint(max(-3, field.limits[0]), min(8, field.limits[1]))
    return f"Z{rng.randrange(1000)}"


def check_bases(position):
    bases, measures = position.bases(), position.terrain.measures
    for (one, a), (other, b) in combinations(bases.items(), 2):
        assert math.dist(a, b) >= measures.base - 1e-4, f"{one} and {other} overlap"
    for name, at in bases.items():
        assert position.terrain.holds(at), f"{name} is off the map"


def check_history(match, path):
    """Saving and loading, and undoing and redoing, must change nothing."""

    def shown(game):
        return game.position, game.position.terrain.walls, game.question, game.misfits()

    before = shown(match)
    path.unlink(missing_ok=True)
    saves.save(match, path)
    loaded = saves.load(path)
    assert shown(loaded) == before, "saving and loading changed the game"
    for game in (match, loaded):
        cursor = game.journal.cursor
        game.journal.undo()
        game.journal.redo()
        assert (game.journal.cursor, shown(game)) == (cursor, before), "undo and redo differ"


def check_rules_are_in_the_manual(match):
    rules = {line.rule for chapter in match.log.phases() for line in chapter.lines} - {""}
    for page, _, heading in (rule.rpartition("#") for rule in rules):
        text = manual(page or match.system.name)
        if manual(match.system.name).exists():
            assert f"## {heading}\n" in text.read_text(encoding="utf-8"), heading


def attempt(name, seed):
    from tests.kinds import KINDS

    try:
        return play(KINDS[name], seed)
    except Exception:
        print(f"Seed {seed}: {traceback.format_exc(limit=-3)}", flush=True)
        return Counter(failures=1)


if __name__ == "__main__":
    name, games, first = sys.argv[1], int(sys.argv[2]), int(next(iter(sys.argv[3:]), 0))
    with ProcessPoolExecutor() as pool:
        seen = sum(pool.map(partial(attempt, name), range(first, first + games)), Counter())
    print(", ".join(f"{fact} {count}" for fact, count in sorted(seen.items())))
    print(f"{games} games, {seen['failures']} failures")
    sys.exit(bool(seen["failures"]))
