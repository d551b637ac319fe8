"""A whole game played as a phone would play it: every view and every intent passes through JSON.

`python -m tests.session.remote` plays one of each system in fog, and prints how they ended.
"""

import json
import math
import random
import sys

from tabletop.board.knowledge import Viewer
from tabletop.geometry.plane import between
from tabletop.session.intents import Declare, Intent, Resolve
from tabletop.session.session import Session
from tabletop.session.wire import intent_from_json, intent_to_json, view_from_json, view_to_json
from tabletop.systems.protocol.display import Pick, Plot
from tests.players import take_turn
from tests.support import scenario

PAIR = {"name": "Ada", "side": "Crew", "at": [2, 3]}, {"name": "Bo", "side": "Guards", "at": [7, 3]}
SKIRMISHERS = {
    "ballad": {"adr": 8, "proficiency": 10},
    "fantasy-trip": {"st": 8, "dx": 14},
    "petal-throne": {"level": 7, "hp": 4},
    "step": {"attack": 40, "hp": 3},
}


class Phone:
    """It has two functions that carry text to the host and back, and nothing else."""

    def __init__(self, side, fetch, post):
        self.viewer, self._fetch, self._post, self._view = Viewer(side), fetch, post, None

    def look(self):
        self._view = self._view or view_from_json(self._fetch(self.viewer.side))
        return self._view

    def send(self, request):
        self._post(intent_to_json(Intent(self.viewer, self.look().moment, request)))
        self.forget()

    def forget(self):
        self._view = None

    def play(self, rng):
        """Closes in and attacks, or else does anything legal. Returns whether it was its turn."""
        view = self.look()
        if view.draft:
            here = view.position[view.draft.figure]
            (enemy,) = view.position.enemies(here)
            gap = math.dist(here.at, enemy.at)
            near = between(enemy.at, here.at, 0.95 / gap)
            reach = 2 if view.system == "petal-throne" else 1.4
            self.send(Plot((near,)) if gap > reach else Pick(enemy.name))
        if view.draft and not self.look().draft.preview.objections:
            self.send(Declare())
        elif view.draft or view.question:
            take_turn(self.look, self.send, rng)
        return bool(view.question or view.draft)


def whole_game(system):
    figures = ({**sheet, **SKIRMISHERS[system]} for sheet in PAIR)
    session = Session.of(scenario(*figures, size=(9, 6), system=system, options={"fog": True}), 1)
    session.begin()

    def fetch(side):
        return view_to_json(session.view(Viewer(side)))

    def post(text):
        session.receive(intent_from_json(text, session.match.system))

    phones, rng = [Phone(side, fetch, post) for side in ("Crew", "Guards")], random.Random(1)
    for _ in range(300):
        for phone in phones:
            phone.forget()
        if ending := phones[0].look().position.ending:
            return ending.winner, sum(len(page.lines) for page in phones[0].look().log)
        if not any(phone.play(rng) for phone in phones):
            phones[0].send(Resolve())
    raise AssertionError(f"a game of {system} did not end")


if __name__ == "__main__":
    games = {system: whole_game(system) for system in SKIRMISHERS}
    print(json.dumps({"games": games, "qt": [name for name in sys.modules if "PySide" in name]}))
