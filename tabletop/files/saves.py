"""A saved game: one SQLite file that holds the scenario, its tables, its picture and the journal.

It holds facts and never replays rules, so that mending a rule cannot rewrite an old game.
"""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from tabletop.board.scenario import AnyScenario, Scenario
from tabletop.engine.dice import Throw
from tabletop.engine.facts import FACTS, Record
from tabletop.engine.journal import Entry
from tabletop.engine.run import Answer
from tabletop.errors import BadInput, TabletopError
from tabletop.files.disk import MAX_BYTES, read_bytes, replacing
from tabletop.files.rulebooks import default_tables
from tabletop.files.schema import adapter, merged
from tabletop.systems.match import Match
from tabletop.systems.protocol import AnySystem
from tabletop.systems.registry import SYSTEMS

FORMAT = 1
SUFFIX = ".tabletop"
MAGIC = b"SQLite format 3\0"
APPLICATION_ID = 0x54424C54
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
PRAGMA journal_mode = OFF;
CREATE TABLE game (scenario TEXT NOT NULL, picture BLOB NOT NULL, seed TEXT NOT NULL,
                   cursor INTEGER NOT NULL);
CREATE TABLE journal (id INTEGER PRIMARY KEY, parent INTEGER NOT NULL, records TEXT NOT NULL,
                      answers TEXT NOT NULL, waiting INTEGER NOT NULL, joined INTEGER NOT NULL,
                      instead_of INTEGER);
"""
ANSWERS, THROWS = tuple[Answer, ...], tuple[Throw, ...]


class Damaged(BadInput):
    def __init__(self, path: Path) -> None:
        backup = backup_of(path)
        self.backup = backup if is_whole(backup) else None
        mend = (
            f"The last good copy is {backup}." if self.backup else "No earlier copy is beside it."
        )
        super().__init__(f"the saved game is cut off or damaged. {mend}")


def backup_of(path: Path) -> Path:
    return path.with_name(f"{path.stem}.previous{path.suffix}")


def check_place(path: Path) -> None:
    """Raises TabletopError if saving there would destroy anything but a saved game."""
    for taken in [path, backup_of(path)] if is_whole(path) else [path]:
        if not _is_ours_to_replace(taken):
            raise TabletopError(
                f"{taken} is not a saved game, and saving would overwrite it. "
                f"Choose another name, ending in {SUFFIX}."
            )


def _is_ours_to_replace(path: Path) -> bool:
    """It is absent, empty or a save, however early that was cut off."""
    try:
        if not path.is_file():
            return not path.exists()
        with path.open("rb") as file:
            header = file.read(72)
    except OSError:
        return False
    return MAGIC.startswith(header[:16]) and APPLICATION_ID.to_bytes(4).startswith(header[68:])


def save(match: Match, path: Path) -> None:
    """What the path held before, if it was a whole save, is kept beside it."""
    check_place(path)
    scenario, journal = match.scenario, match.journal
    document = _dump(_scenario_type(match.system), replace(scenario, picture=b""))
    del document["picture"], document["map_file"]
    game = json.dumps(document), scenario.picture, str(match.seed), journal.cursor
    rows = [(number, *_row(entry)) for number, entry in enumerate(journal.entries) if number]
    with replacing(path, backup_of(path) if is_whole(path) else None) as new:
        try:
            with closing(sqlite3.connect(new)) as database, database:
                database.executescript(SCHEMA)
                database.execute("INSERT INTO game VALUES (?, ?, ?, ?)", game)
                database.executemany("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        except sqlite3.Error as fault:
            raise OSError(str(fault)) from None
        if new.stat().st_size > MAX_BYTES:
            raise TabletopError(f"{path} would pass the limit of 256 MB. Use a smaller picture.")


def load(path: Path) -> Match:
    """Raises BadInput."""
    try:
        if not path.stat().st_size:
            raise Damaged(path)
        read_bytes(path, 1)  # SQLite would call a file that is too big or locked away damaged.
        with closing(_connect(path)) as database:
            if _is_cut_off(database, path):
                raise Damaged(path)
            if _pragma(database, "application_id") != APPLICATION_ID:
                raise BadInput("it is a database, but not a saved game of Tabletop’s.")
            if (version := _pragma(database, "user_version")) > FORMAT:
                raise BadInput(
                    f"it is in format {version}, and this Tabletop reads up to {FORMAT}. "
                    "Update Tabletop."
                )
            return _match(database)
    except (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError):
        raise Damaged(path) from None


def is_whole(path: Path) -> bool:
    try:
        with closing(_connect(path)) as database:
            ours = _pragma(database, "application_id") == APPLICATION_ID
            sound = _pragma(database, "quick_check") == "ok"
            return bool(ours and sound and not _is_cut_off(database, path))
    except (sqlite3.Error, OSError):
        return False


def _is_cut_off(database: sqlite3.Connection, path: Path) -> bool:
    """SQLite fills a short last page with zeros, and says nothing."""
    size = _pragma(database, "page_count") * _pragma(database, "page_size")
    return not 0 < size <= path.stat().st_size


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True)


def _pragma(database: sqlite3.Connection, name: str) -> Any:
    return database.execute(f"PRAGMA {name}").fetchone()[0]


def _match(database: sqlite3.Connection) -> Match:
    text, picture, seed, cursor = database.execute("SELECT * FROM game").fetchone()
    document = json.loads(text)
    if (system := SYSTEMS.get(document["system"])) is None:
        raise BadInput(
            f"it is a game of “{document['system']}”, which this Tabletop lacks. Update Tabletop."
        )
    document = _up_to_date(document, system)
    scenario: AnyScenario = adapter(_scenario_type(system)).validate_python(document)
    match = Match(replace(scenario, picture=picture), int(seed))
    rows = database.execute("SELECT * FROM journal ORDER BY id")
    for expected, (number, parent, records, answers, waiting, joined, back) in enumerate(rows, 1):
        if number != expected or not all(0 <= earlier < number for earlier in (parent, back or 0)):
            raise ValueError("the journal has a gap")
        facts = tuple(_record(stored, system) for stored in json.loads(records))
        given = adapter(ANSWERS).validate_json(answers)
        match.journal.append(Entry(parent, facts, given, bool(waiting), bool(joined), back))
    match.journal.cursor = range(len(match.journal.entries)).index(cursor)
    return match


def _up_to_date(stored: dict[str, Any], system: AnySystem) -> dict[str, Any]:
    """In a scenario or a fact with rule tables, those newer than the save take their defaults."""
    if "rules" not in stored:
        return stored
    return stored | {"rules": merged(default_tables(system), stored["rules"])}


def _scenario_type(system: AnySystem) -> Any:
    kind: Any = Scenario
    return kind[system.sheet, system.order, system.rulebook]


def _dump(kind: Any, value: object) -> Any:
    return adapter(kind).dump_python(value, mode="json")


def _row(entry: Entry) -> tuple[int, str, str, bool, bool, int | None]:
    records = [
        {
            "fact": record.fact.stored_as,
            "with": _dump(type(record.fact), record.fact),
            "throws": _dump(THROWS, record.throws),
        }
        for record in entry.records
    ]
    answers = json.dumps(_dump(ANSWERS, entry.answers))
    return entry.parent, json.dumps(records), answers, entry.waiting, entry.joined, entry.instead_of


def _record(stored: dict[str, Any], system: AnySystem) -> Record:
    if stored["fact"] not in FACTS:
        raise BadInput(
            f"it records “{stored['fact']}”, which is new to this Tabletop. Update Tabletop."
        )
    fact = adapter(FACTS[stored["fact"]]).validate_python(_up_to_date(stored["with"], system))
    return Record(fact, adapter(THROWS).validate_python(stored["throws"]))
