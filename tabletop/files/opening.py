"""Opening whatever a user names: a scenario, a saved game, a map, a picture or an example."""

import os
import re
from dataclasses import replace
from pathlib import Path

from tabletop.errors import BadInput
from tabletop.files.disk import SAVE_MAGIC, SAVE_SUFFIX, about, encoding_notes, read_bytes
from tabletop.files.maps.other_kinds import refuse_other_kind
from tabletop.files.maps.pictures import is_picture
from tabletop.files.saves import store
from tabletop.files.scenarios.examples import examples
from tabletop.files.scenarios.reading import read_scenario, scenario_of_map
from tabletop.files.toml.parsing import parse_toml
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.text import listed, match

MAP_SUFFIXES = (".dd2vtt", ".df2vtt", ".uvtt", ".json")


def locate(source: str | Path) -> Path:
    path = Path(source)
    try:
        if path.is_file():
            return path
    except OSError as fault:
        raise BadInput(f"{source}: it cannot be read: {fault.strerror}.") from None
    bundled = {example.name: example.path for example in examples()}
    if name := match(str(source), bundled):
        return bundled[name]
    if os.path.lexists(path):
        return path
    raise BadInput(f"{source}: there is no such file. The examples are {listed(bundled)}.")


def is_save(path: Path) -> bool:
    """By its bytes. Its name counts only when they are too damaged to tell."""
    try:
        start = read_bytes(path, len(SAVE_MAGIC))
    except BadInput:
        start = b""
    return start == SAVE_MAGIC or (path.suffix.lower() == SAVE_SUFFIX and path.is_file())


def open_match(source: str | Path, seed: int | None = None) -> Match:
    """A saved game keeps its own seed unless another is given. Raises BadInput."""
    path = locate(source)
    with about(source):
        if is_save(path):
            game = store.load(path)
            game.seed = game.seed if seed is None else seed
            return game
        # A file's name need not be valid text.
        data, title = read_bytes(path), path.stem.encode(errors="replace").decode()
        refuse_other_kind(data)
        is_json = re.match(rb"[\s\0\xef\xbb\xbf\xfe\xff]*\{", data)
        if is_picture(data) or is_json or path.suffix.lower() in MAP_SUFFIXES:
            return Match(scenario_of_map(data, title, path), seed)
        scenario = read_scenario(parse_toml(data), path.parent, title)
        return Match(replace(scenario, warnings=encoding_notes(data) + scenario.warnings), seed)


def open_session(source: str | Path, seed: int | None = None) -> Session:
    """As `open_match`, for a host that plays through the gate."""
    return Session(open_match(source, seed))
