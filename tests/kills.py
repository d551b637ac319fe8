"""Kill the program at random moments, start it again, press Resume, and see what comes back.

`python -m tests.kills KILLS [SEED]`. Each child plays or edits through the real window, and says
down a pipe what it has in memory. That is all that its successor is judged by.
"""

import hashlib
import os
import random
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import SimpleNamespace

from PySide6.QtCore import QSettings, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tabletop.board.facts import Seated
from tabletop.board.seats import Seat
from tabletop.engine.dice import Dice
from tabletop.files.opening import open_match
from tabletop.files.saves import store
from tabletop.session import queries
from tabletop.systems.protocol.display import Pick
from tabletop.ui.app.documents import Documents
from tests.ui.conftest import Player

SERIES = 5
"""Kills to one game."""
NOTHING = "nothing"


def digest(*things):
    return hashlib.sha256(repr(things).encode()).hexdigest()[:16]


def game_print(match):
    journal, summary = match.journal, queries.summary(match)
    return digest(summary, match.question, match.declarer, journal.cursor, len(journal.entries))


def fingerprint(documents):
    if documents.session:
        return game_print(documents.session.match)
    scenario = documents.document.scenario
    return digest([(sheet.name, *map(float, sheet.at)) for sheet in scenario.figures])


def play(player, rng, tell):
    model, draw = player.model, rng.random()
    match = player.session.match
    if draw < 0.15:
        tell("saving", game_print(match))
        if (documents := player.window.documents).path:
            player.key("Control+S")
        else:  # Killed just as it had saved, it now asks where to. This is the answer.
            documents._write(Path(player.settings.fileName()).with_name("game.tabletop"))
        tell("saved", game_print(match))
    elif draw < 0.2 or match.state.ending:
        player.window.view.setFocus()
        player.key("Control+Z")
    elif isinstance(question := match.question, Dice):
        player.key(*str(rng.choice(list(question.ways()))), "Return")
    elif question:
        player.key(str(rng.randint(1, 2)))
    else:
        enemies = model.draft and match.state.enemies(match.state[model.draft.figure])
        if enemies and not model.draft.order.target:
            model.send(Pick(rng.choice(enemies).name))
            if model.preview.objections:
                player.key("Escape")
        player.key("Return")


def edit(player, rng, tell):
    document = player.window.documents.document
    document.select([("figure", rng.randrange(len(document.scenario.figures)))])
    is_crowded = len(document.scenario.figures) > 4
    player.key(rng.choice(["Up", "Left", "Right", "Delete" if is_crowded else "Control+D"]))


def live(folder, kind, rng, pipe):
    def tell(word, what):
        os.write(pipe, f"{word} {what}\n".encode())

    def wait_until(condition):
        while not condition():
            QTest.qWait(1)

    def autosave(documents, real=Documents.autosave):
        """The step in hand may come back too, though it was never seen to finish."""
        # Before then, it would be vouching for whatever it had just read back.
        if has_resumed:
            tell("doing", fingerprint(documents))
        real(documents)

    has_resumed = False
    Documents.autosave = autosave
    sys.excepthook = lambda *fault: (traceback.print_exception(*fault), os._exit(1))
    qInstallMessageHandler(lambda *_: None)
    _app = QApplication(["kills", "-platform", "offscreen"])
    settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)
    settings.setValue("guided", True)
    settings.setValue("speed", 0.0)
    settings.setValue("library", str(folder / "library"))
    player = Player(SimpleNamespace(wait=QTest.qWait, waitUntil=wait_until), settings)
    documents = player.window.documents
    tell("started", "")
    with suppress(StopIteration):
        player.press("Resume")
    if documents.session or documents.document:
        tell("resumed", fingerprint(documents))
    else:
        tell("resumed", NOTHING)
        player.open(str(folder / "game.tabletop"))
        if kind == "editor":
            player.key("Control+E")
    has_resumed = True
    while True:
        (edit if kind == "editor" else play)(player, rng, tell)
        if documents.is_modified or documents.session is None:
            tell("done" if documents.is_modified else "doing", fingerprint(documents))


class Series:
    """One game, and what may rightly come back from its autosave and from the user's own file."""

    def __init__(self, folder, kind, rng, tally):
        self.folder, self.kind, self.rng, self.tally = folder, kind, rng, tally
        match = open_match("depot" if kind == "editor" else kind, rng.randrange(1000))
        for side in match.state.sides:
            match.note(Seated(side, Seat(dice="real")))
        match.begin_phase()
        store.save(match, folder / "game.tabletop")
        self.in_autosave, self.in_file = {NOTHING}, {game_print(match)}

    def hear(self, line):
        word, _, what = line.strip().partition(" ")
        if word == "resumed":
            assert what in self.in_autosave, f"{what} came back, not one of {self.in_autosave}"
            self.tally["resumed"] += what != NOTHING
        if word in ("resumed", "done"):
            self.in_autosave = {what}
        elif word == "doing":
            self.in_autosave.add(what)
        elif word == "saving":
            self.in_file.add(what)
        elif word == "saved":
            self.in_file = {what}
        self.tally[word] += word in ("done", "saved")
        return word

    def run(self, is_last):
        """The last child only shows what came back."""
        rng, (reading, writing) = self.rng, os.pipe()
        seed = rng.random()
        if not (child := os.fork()):
            try:
                signal.alarm(120)
                live(self.folder, self.kind, random.Random(seed), writing)
            finally:
                traceback.print_exc()
                os._exit(1)
        os.close(writing)
        # Left to chance, few would fall in the milliseconds of a write.
        aims = [("resumed", 1, 0.8), ("doing", rng.randint(2, 14), 0.004), ("started", 1, 0.15)]
        aims += [("saving", 1, 0.005)] * (self.kind != "editor")
        weights = [4, 4, 1, 2][: len(aims)]
        cue, times, most = ("resumed", 1, 0) if is_last else rng.choices(aims, weights)[0]
        before = self.litter()
        with os.fdopen(reading) as lines:
            try:
                for line in lines:
                    if not (times := times - (self.hear(line) == cue)):
                        break
                time.sleep(rng.uniform(0, most))
            finally:
                os.kill(child, signal.SIGKILL)
                _, status = os.waitpid(child, 0)
            assert os.waitstatus_to_exitcode(status) == -signal.SIGKILL, f"it died: {status}"
            for line in lines:
                self.hear(line)
        assert game_print(open_match(self.folder / "game.tabletop")) in self.in_file
        if not is_last:
            self.tally["kills"] += 1
            new = [path.name for path, _ in self.litter() - before]
            self.tally["in a transaction"] += any(name.endswith("-journal") for name in new)
            self.tally["in a new file"] += any(name.startswith(".saving-") for name in new)

    def litter(self):
        found = [*self.folder.rglob(".saving-*"), *self.folder.rglob("[0-9]*.tabletop-journal")]
        return {(path, path.stat().st_mtime_ns) for path in found}


def main(kills, seed):
    rng, tally = random.Random(seed), Counter()
    for number in count():
        if not (left := min(SERIES, kills - tally["kills"])):
            break
        with tempfile.TemporaryDirectory() as folder:
            kind = ["brawl", "depot", "duel", "editor"][number % 4]
            series = Series(Path(folder), kind, rng, tally)
            for turn in range(left + 1):
                series.run(is_last=turn == left)
    print(
        f"{tally['kills']} kills and nothing lost: {tally['in a transaction']} in a transaction, "
        f"{tally['in a new file']} in writing a new file. {tally['done']} steps, "
        f"{tally['saved']} saves, {tally['resumed']} resumptions."
    )


if __name__ == "__main__":
    main(int(sys.argv[1]), int(next(iter(sys.argv[2:]), 0)))
