"""Freeze a scenario and a save in the current format, as fixtures that are never remade.

    python -m tests.freeze NAME SOURCE [PHASES]

SOURCE is a scenario, an example's name or a saved game. Doctrines play it on for PHASES, if given.
The files go to `tests/fixtures/format-N/games`, where `test_frozen_games.py` finds them.
"""

import dataclasses
import json
import lzma
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from tabletop.files.opening import open_match
from tabletop.files.saves import store
from tabletop.files.saves.migrations import FORMAT
from tabletop.files.scenarios.writing import write_scenario
from tabletop.geometry.terrain import Terrain
from tests import stored_schema
from tests.support import FIXTURES


def noted(value):
    """Returns a value in the notation of `tests/frozen.py`."""
    if isinstance(value, Terrain):
        return {name: noted(getattr(value, name)) for name in ("size", "walls", "measures")}
    if dataclasses.is_dataclass(value):
        return {
            field.name: noted(getattr(value, field.name)) for field in dataclasses.fields(value)
        }
    match value:
        case Mapping():
            return {"mapping": {str(key): noted(each) for key, each in value.items()}}
        case frozenset() | set():
            return {"set": sorted(value)}
        case tuple() | list():
            return [noted(each) for each in value]
        case bytes():
            return {"hex": value.hex()}
    return value


def changes(old, new, route=()):
    """Yields the route to each part that differs, with its new value."""
    if isinstance(old, dict) and isinstance(new, dict) and list(old) == list(new):
        for key in old:
            yield from changes(old[key], new[key], (*route, key))
    elif old != new:
        yield route, new


def record(match):
    """Returns what a loaded game must be found to hold, for good."""
    journal = match.journal
    states = [noted(state) for state in journal.states]
    lines = [told.line for told in match.log.entries() if told.line]
    kept = "parent", "waiting", "joined", "instead_of", "answers"
    return {
        "seed": match.seed,
        "cursor": journal.cursor,
        "scenario": noted(match.scenario),
        "opening": states[0],
        "final": states[journal.cursor],
        "shown": noted(match.position),
        "question": noted(match.question),
        "entries": [{key: noted(getattr(entry, key)) for key in kept} for entry in journal.entries],
        "changes": [
            list(changes(states[entry.parent], state))
            for entry, state in zip(journal.entries[1:], states[1:], strict=True)
        ],
        "log": [[line.text, *line.details] for line in lines],
    }


def freeze(match, name, folder):
    """Writes the scenario, the save and their records. Raises FileExistsError if any is there."""
    folder.mkdir(parents=True, exist_ok=True)
    if taken := next(folder.glob(f"{name}.*"), None):
        raise FileExistsError(f"{taken} is frozen already. Choose another name.")
    write_scenario(
        dataclasses.replace(match.scenario, map_file=""), toml := folder / f"{name}.toml"
    )
    scenario = noted(open_match(toml).scenario)
    del scenario["map_file"]  # A full path, which differs from one checkout to the next.
    with tempfile.TemporaryDirectory() as scratch:
        store.save(match, save := Path(scratch) / "game.tabletop")
        document = record(store.load(save)) | {"scenario file": scenario}
        (folder / f"{name}.tabletop.xz").write_bytes(lzma.compress(save.read_bytes()))
    (folder / f"{name}.json.xz").write_bytes(lzma.compress(json.dumps(document).encode()))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    game = open_match(sys.argv[2])
    if sys.argv[3:]:
        game.play(int(sys.argv[3]), auto=True)
    freeze(game, sys.argv[1], FIXTURES / f"format-{FORMAT}" / "games")
    stored_schema.rewrite()
