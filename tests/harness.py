"""Random legal games of any system, played through views and intents, as a window would.

`python -m tests.harness NAME GAMES [FIRST_SEED]` plays many, on every core. A system joins by
adding a `Kind` to `tests/kinds.py`: how to make a scenario, and what must always be true.
"""

import math
import random
import re
import sys
import tempfile
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path

from tabletop.board.facts import Seated
from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.board.seats import Seat
from tabletop.bundled import manual
from tabletop.errors import TabletopError
from tabletop.files.saves import store
from tabletop.geometry.lamps import Lamp
from tabletop.session.intents import Place, Resolve, Spot, Take
from tabletop.session.session import Session
from tabletop.session.story import chapter
from tests.players import random_value, take_turn
from tests.uneven import with_height

MOST_STEPS = 1500
"""In one phase. More is a stall."""
IN_FOG = 3
"""One game in so many has fog and a hidden figure."""
AT_NIGHT = 4
"""One game in so many is played by lamplight."""
UNEVEN = 5
"""Of the games played from the command line, one in so many has platforms and stairs."""


@dataclass(frozen=True)
class Kind:
    scenario: Callable
    check: Callable = lambda position: None
    phases: int = 5


class Screen:
    """What the players are shown. In fog, no side may read a name that it has never seen."""

    def __init__(self, session, shortcuts):
        self.session, self.shortcuts = session, shortcuts
        self._seen = defaultdict(set)
        self._read = Counter()

    def look(self, client):
        """The client's view, once its draft and its question have been checked."""
        view = client.view
        if draft := view.draft:
            items = (item for row in draft.controls for item in row)
            controls = (each for item in items for each in getattr(item, "controls", [item]))
            self.shortcuts.update(filter(None, (getattr(c, "shortcut", "") for c in controls)))
            if (odds := draft.preview.assessment) and odds.bar:
                shares = [part.share for part in odds.bar]
                assert sum(shares) == 1 and min(shares) >= 0, "the odds do not total 1"
        self._check(client.viewer.side, [view.draft, view.question, view.offers, view.orders])
        return view

    def refresh(self):
        state = self.session.match.state
        for side in state.sides if state.rules.fog else ():
            client, seen = self.session.spectator(Viewer(side)), self._seen[side]
            log, presenter = client.log, client.system.presenter
            seen |= {goal.figure for goal in state.goals_of(side)}  # It is briefed on these.
            for told in log.entries(self._read[side]):
                seen |= {*told.before.figures, *told.after.figures, *told.after.last_seen}
                self._check(side, told.line)
            self._read[side] = log.count - len(log.unfinished())
            position = log.position()
            seen |= position.figures.keys()
            self._check(side, [presenter.card(position, name) for name in position.figures])
            self._check(side, [position, presenter.turn(position), *presenter.marks(position)])

    def _check(self, side, thing):
        secrets = self.session.match.position.figures.keys() - self._seen[side] if side else ()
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


def at_night(scenario, seed):
    """With its own random numbers, so that the rest of the scenario is as it is by day."""
    rng, size = random.Random(f"light {seed}"), scenario.map.size
    lamps = tuple(
        Lamp((rng.uniform(0, size[0]), rng.uniform(0, size[1])), rng.uniform(1, 6))
        for _ in range(rng.randrange(5))
    )
    return replace(
        scenario,
        map=replace(scenario.map, light=rng.choice(["dim", "dark", "dark", "black"]), lamps=lamps),
        figures=tuple(replace(s, lamp=rng.choice([0, 0, 3.0])) for s in scenario.figures),
    )


def play(kind, seed, shortcuts=None):
    """Returns how often each fact came up. The controls' keys are added to `shortcuts`."""
    rng = random.Random(seed)
    scenario = kind.scenario(rng)
    scenario = at_night(scenario, seed) if seed % AT_NIGHT == 1 else scenario
    session = Session.of(scenario if seed % IN_FOG else in_fog(scenario, rng), seed)
    match, screen = session.match, Screen(session, set() if shortcuts is None else shortcuts)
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
            move_on(session, rng, screen)
            screen.refresh()
            kind.check(match.position)
        check_history(match, Path(folder) / "game.tabletop")
    for state in match.journal.states[1:]:
        kind.check(state)
        if match.system.rules.next(state).stage is None:
            check_bases(state)
    check_rules_are_in_the_manual(match)
    check_story(match)
    return Counter(told.fact.stored_as for told in match.log.entries() if told.fact)


def move_on(session, rng, screen=None):
    """In fog, each side plays for itself. Otherwise the referee's hand does it all."""
    match = session.match
    revision, side = session.revision, session.awaited_side
    client = session.player(Viewer(side) if side and match.state.rules.fog else REFEREE)
    if not match.question and rng.random() < 0.02:
        meddle(session, rng)
        return
    if side is None:
        client.send(Resolve(one_step=rng.random() < 0.9))
    elif not match.question and match.state.doctrine_of(match.state[session.awaited]):
        match.let_doctrines_declare()
    else:
        take_turn(lambda: screen.look(client) if screen else client.view, client.send, rng)
    assert session.revision != revision, "nothing moved the game on"


def meddle(session, rng):
    """Something that the referee or a player may do outside the orders. It may be refused."""
    referee, position = session.player(REFEREE), session.match.state
    name = rng.choice([None, *position.figures])
    spot = Spot(tuple(rng.uniform(0, side) for side in position.terrain.size), name)
    early = referee.view.offers
    is_day = session.scenario.map.light == "lit"
    here = [each for each in referee.offers_at(spot) if not (is_day and each.key == ("light",))]
    offer = rng.choice([None, *early * 3, *here])
    where = None if offer in early else spot
    while offer and offer.offers:
        offer = rng.choice(offer.offers)
    try:
        if offer:
            fields = referee.form(offer.key, where).fields if offer.has_form else ()
            referee.send(Take(offer.key, where, {f.key: random_value(f, rng) for f in fields}))
        elif name:
            referee.send(Place(name, spot.at))
    except TabletopError:
        assert session.match.state is position, "a refusal changed the game"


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
    store.save(match, path)
    loaded = store.load(path)
    assert shown(loaded) == before, "saving and loading changed the game"
    for game in (match, loaded):
        cursor = game.journal.cursor
        game.journal.undo()
        game.journal.redo()
        assert (game.journal.cursor, shown(game)) == (cursor, before), "undo and redo differ"


def check_story(match):
    """Each line is told once, no headline gives coordinates, and no fall goes untold."""
    fallen = {name for name, f in match.journal.states[0].figures.items() if f.status != "up"}
    for phase_log in match.log.phases():
        story = chapter(phase_log)
        episodes = story.episodes + story.routine
        told = [id(line) for episode in episodes for line in episode.lines]
        assert sorted(told) == sorted(map(id, phase_log.lines))
        for episode in episodes:
            assert episode.headline
            assert not re.search(r"\([-\d.]+, [-\d.]+\)", episode.headline + episode.note), episode
            fallen.update(episode.fallen)
    assert fallen >= {name for name, f in match.state.figures.items() if f.status != "up"}


def check_rules_are_in_the_manual(match):
    rules = {line.rule for phase_log in match.log.phases() for line in phase_log.lines} - {""}
    for page, _, heading in (rule.rpartition("#") for rule in rules):
        text = manual(page or match.system.name)
        if manual(match.system.name).exists():
            assert f"## {heading}\n" in text.read_text(encoding="utf-8"), heading


def attempt(name, seed):
    from tests.kinds import KINDS

    try:
        return play(KINDS[name] if seed % UNEVEN else with_height(KINDS[name]), seed)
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
