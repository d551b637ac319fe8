"""The functions behind `import tabletop`. The answers are the command line's JSON, as dicts."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from tabletop.errors import BadInput

if TYPE_CHECKING:
    from tabletop.session.match import Match

# Everything else is imported when it is needed, so that `import tabletop` and `--help` are quick.

File = str | os.PathLike[str]


class Game:
    """An open game, as `load` returns it. Pass it to the other functions: it has no methods."""

    def __init__(self, match: "Match", inputs: Sequence[Path] = ()) -> None:
        from tabletop.session.session import Session

        self._session, self._inputs = Session(match), inputs


def load(file: File, *, seed: int | None = None) -> Game:
    """Open a scenario, a saved game, a map or a bundled example by its name."""
    from tabletop.files.disk import noting_inputs
    from tabletop.files.opening import open_match

    with noting_inputs() as inputs:
        return Game(open_match(os.fspath(file), seed), inputs)


def measure(game: Game, shooter: str, target: str) -> dict[str, Any]:
    """What one figure sees of another, as they stand."""
    from tabletop.session import queries

    return queries.sight(game._session.match, shooter, target)


def odds(game: Game, attacker: str, target: str) -> dict[str, Any]:
    """The exact odds of one attack, given the written orders for the coming phase."""
    from tabletop.session import queries

    return queries.odds(game._session.match, attacker, target)


def play(
    game: Game, *, phases: int | None = None, auto: bool = False, save: File | None = None
) -> dict[str, Any]:
    """Play on by the written orders, and say what has happened since the start."""
    from tabletop.files.saves import store
    from tabletop.session import queries

    match = game._session.match
    if phases is not None and phases < 0:
        raise BadInput(f"phases is {phases}, and it must be at least 0.")
    if save is not None:
        store.check_place(Path(save))
    match.play(phases, auto)
    if save is not None:
        store.save(match, Path(save))
    return queries.summary(match)


def report(
    game: Game,
    out: File,
    *,
    side: str | None = None,
    round: int | None = None,
    paper: Literal["a4", "letter"] = "a4",
) -> None:
    """Write the game so far, or one round, as .pdf, .html or .md. `side` keeps to what it saw."""
    from tabletop.files.disk import check_output
    from tabletop.reports.paper import write_report
    from tabletop.reports.scope import reader_for

    check_output(Path(out), game._inputs)
    write_report(reader_for(game._session, side), Path(out), round, paper)
