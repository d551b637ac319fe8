"""Changes to a game that are typed as `SIDE=NAME` or `FIGURE.KEY=VALUE`, for a simulation."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any, get_args

from tabletop.board.placing import Crowd
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import Sheet
from tabletop.board.seats import Doctrine, Seat
from tabletop.errors import BadInput
from tabletop.files.disk import about
from tabletop.files.rosters.cells import value_of
from tabletop.files.schema import fields_of, read
from tabletop.planning.simulation import Trial
from tabletop.session.match import Match
from tabletop.text import match as matching
from tabletop.text import pick


def varied(match: Match, doctrines: Iterable[str], settings: Iterable[str]) -> Trial:
    """The match's trial with these changes, which leave the match as it is. Raises BadInput."""
    trial, scenario = Trial.of(match), match.scenario
    for typed in settings:
        with about(f"--set {typed}"):
            sheet = _changed_sheet(trial.position, typed)
            if len(match.journal.states) > 1:
                trial = replace(trial, position=_in_play(match, trial.position, sheet))
            else:
                sheets = (sheet if each.name == sheet.name else each for each in scenario.figures)
                trial = Trial.from_the_start(scenario := replace(scenario, figures=tuple(sheets)))
    for typed in doctrines:
        with about(f"--doctrine {typed}"):
            side, equals, name = typed.rpartition("=")
            if not equals:
                raise BadInput("write it as SIDE=NAME, such as Crew=hold.")
            side = pick(side.strip(), trial.position.sides, "side")
            names: dict[str, Doctrine] = {each: each for each in get_args(Doctrine)}
            trial = trial.seated({side: Seat(names[pick(name.strip(), names, "doctrine")])})
    return trial


def _changed_sheet(position: AnyPosition, typed: str) -> Sheet:
    left, equals, text = typed.partition("=")
    name, dot, key = left.rpartition(".")
    if not (equals and dot):
        raise BadInput("write it as FIGURE.KEY=VALUE, such as Ada.adr=6.")
    sheet = position[pick(name.strip(), position.figures, "figure")].sheet
    kind: Any = type(sheet)
    kinds = fields_of(kind)
    spellings = {each: each for each in kinds} | getattr(sheet, "also_spelt", {})
    if (key := spellings[pick(key.strip(), spellings, "key")]) == "name":
        raise BadInput("a figure’s name cannot be changed.")
    value = read(kinds[key], value_of(text, kinds[key]))
    if key == "side":
        value = matching(value, position.sides) or value
    elif key == "at":
        crowd = Crowd(position.terrain)
        for other, at in position.bases().items():
            if other != sheet.name:
                crowd.set_down(other, at)
        value = crowd.set_down(sheet.name, value)
    try:
        changed: Sheet = replace(sheet, **{key: value})
    except ValueError as fault:
        raise BadInput(f"{fault}.") from None
    return changed


def _in_play(match: Match, position: AnyPosition, sheet: Sheet) -> AnyPosition:
    """The position with whatever follows from a changed sheet. Wounds and the like stay."""
    old, new = (
        match.system.rules.figure_of(each, position.rules)
        for each in (position[sheet.name].sheet, sheet)
    )
    keys = (each.name for each in fields(new) if getattr(new, each.name) != getattr(old, each.name))
    return position.changed(sheet.name, **{key: getattr(new, key) for key in keys})
