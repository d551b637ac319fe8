"""A list of figures in a spreadsheet: a row for each figure, and a column for each key."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

from tabletop.board.editing import fresh_name
from tabletop.board.scenario import MAX_FIGURES, AnyScenario, Battlemap, Rulebook, Scenario, Sheet
from tabletop.errors import BadInput
from tabletop.files.disk import about, encoding_notes, read_bytes
from tabletop.files.lengths import THOUSANDS
from tabletop.files.maps.companions import beside
from tabletop.files.maps.imports import MAX_SIDE
from tabletop.files.maps.portraits import with_portrait
from tabletop.files.rosters.cells import cell_of, value_of
from tabletop.files.rosters.spreadsheets import Page, Row, is_workbook, pages, write_rows
from tabletop.files.scenarios.rulebooks import rulebook
from tabletop.files.schema import fields_of, read
from tabletop.files.toml.dumping import typed
from tabletop.geometry.plane import Coordinate
from tabletop.systems.protocol.system import AnySystem
from tabletop.systems.registry import DEFAULT, SYSTEMS
from tabletop.text import counted, listed, loose, match

DEFAULT_SIDE = "Side 1"
MOST_TITLE_ROWS = 50
SUFFIXES = ".csv", ".tsv", ".xlsx"
SYNONYMS = {
    **dict.fromkeys(("team", "faction"), "side"),
    **dict.fromkeys(("character", "figure"), "name"),
    "mobility": "mob",
    "adroitness": "adr",
    "toughness": "tou",
    "endurance": "end",
    "agility": "agi",
    "perception": "per",
    "willpower": "wil",
    "wits": "wit",
}
"""Other headings for a key. Each counts only where the key has no column of its own."""
OPTIONAL = {
    *("wounds", "kit", "notes", "lamp", "arrives", "captive", "doctrine"),
    *("unaware", "patrol", "sidearm", "sidearm_ammo", "shots_fired"),
}
"""Keys that are also common headings for remarks. A cell that makes no sense is left out."""


@dataclass(frozen=True)
class Roster:
    sheets: tuple[Sheet, ...]
    placed: bool
    """Whether it gave x and y. If not, every figure is at (0, 0)."""
    notes: tuple[str, ...]
    """What was assumed or left out."""


def read_roster(path: Path, system: AnySystem, rules: Rulebook) -> Roster:
    """The figures in a CSV or xlsx file, checked against the rules. Raises BadInput."""
    reader = _Reader(system.sheet, path.parent, partial(system.rules.enlist, rules=rules))
    with about(path):
        data = read_bytes(path)
        with pages(data) as found:
            header, rows = reader.table(found)
        reader.notes += () if is_workbook(data) else encoding_notes(data)
        roster = reader.roster(header, rows)
        _check_playable(roster.sheets, [number for number, _ in rows], system, rules)
    return roster


def roster_alone(path: Path) -> AnyScenario | None:
    """A roster's figures on an empty field, or None if the file is no roster. Raises BadInput.

    A roster names no system, so it is read by the one that knows most of its headings.
    """
    known = dict.fromkeys([DEFAULT, *SYSTEMS], 0)
    with suppress(BadInput), pages(read_bytes(path)) as found:
        rows = [row for _, page in found for row in _top(page, [])]
        for name in known:
            reader = _Reader(SYSTEMS[name].sheet, path.parent)
            known[name] = max(map(reader.known, rows), default=0)
    most, faults = max(known.values()), []
    if not most and path.suffix.lower() not in SUFFIXES:
        return None
    for system in (SYSTEMS[name] for name in known if known[name] == most):
        try:
            roster = read_roster(path, system, rules := rulebook(system))
        except BadInput as fault:
            faults.append(fault)
        else:
            scenario = _on_a_field(roster.sheets, system, rules)
            return replace(scenario, title=path.stem, warnings=roster.notes)
    raise faults[0]


def _on_a_field(sheets: tuple[Sheet, ...], system: AnySystem, rules: Rulebook) -> AnyScenario:
    field = Battlemap((MAX_SIDE, MAX_SIDE))
    return Scenario(title="", system=system.name, map=field, rules=rules, figures=sheets)


def write_roster(sheets: Sequence[Sheet], path: Path, placed: bool = True) -> None:
    """Write figures to a spreadsheet: xlsx if the name ends so, and otherwise CSV.

    Portraits are written beside it. Unless `placed`, it has no x and y. Raises TabletopError.
    """
    kinds = _kinds(type(sheets[0]) if sheets else Sheet)
    with beside(path) as companions:
        tables = [typed(companions.with_portrait_named(sheet)) for sheet in sheets]
        for table in tables:
            x, y = table.pop("at")
            table |= {"x": x, "y": y} if placed else {}
        used = {"name", "side", *(key for table in tables for key in table)}
        keys = [key for key in dict.fromkeys(["name", "side", "x", "y", *kinds]) if key in used]
        rows = [[cell_of(t[key], kinds[key]) if key in t else "" for key in keys] for t in tables]
        write_rows([keys, *rows], path)


def _kinds(sheet: Any) -> dict[str, Any]:
    return fields_of(sheet) | {"x": Coordinate, "y": Coordinate}


class _Reader:
    def __init__(
        self, sheet: type[Sheet], folder: Path, check: Callable[[Sheet], object] = lambda _: None
    ) -> None:
        self.check = check
        """Raises BadInput if the rules refuse a sheet."""
        self.sheet, self.folder, self.kinds = sheet, folder, _kinds(sheet)
        spellings = {key: key for key in self.kinds} | getattr(sheet, "also_spelt", {})
        self.keys: dict[str, str] = {loose(spelling): key for spelling, key in spellings.items()}
        self.notes: list[str] = []

    def table(self, found: list[tuple[str, Page]]) -> tuple[Row, list[Row]]:
        """The header that names the most keys, and the figures' rows under it."""
        faults: list[BadInput] = []
        tops = [(name, page, list(_top(page, faults))) for name, page in found]
        headers = [(self.known(row), n, row) for n, (*_, top) in enumerate(tops) for row in top]
        known, chosen, header = max(headers, key=lambda each: each[0], default=(0, 0, (0, [])))
        if not known:
            raise next(iter(faults), None) or BadInput(
                "no row near the top has a column headed “name”. "
                "Add a row of headings, such as name, side, x, y."
            )
        _, page, top = tops[chosen]
        self.notes += [
            f"Only one sheet is read, so “{name}” was left out."
            for number, (name, _, rows) in enumerate(tops)
            if name and rows and number != chosen
        ]
        self.notes += [
            f"Row {number} is above the headings, and was left out: {' '.join(cells).strip()[:60]}"
            for number, cells in top
            if number < header[0]
        ]
        below = (row for row in page() if row[0] > header[0] and row[1] != header[1])
        rows = list(islice(below, MAX_FIGURES + 1))
        if len(rows) > MAX_FIGURES:
            raise BadInput(
                f"row {rows[-1][0]}: there are too many figures, and the limit is {MAX_FIGURES}. "
                "Remove some."
            )
        if not rows:
            raise BadInput(f"there are no figures under the headings in row {header[0]}. Add some.")
        return header, rows

    def known(self, row: Row) -> int:
        """How many keys a row would name as headings. It is 0 unless one is the name."""
        keys = set(self._keys_of(row[1])) - {None}
        return len(keys) if "name" in keys else 0

    def _keys_of(self, headings: list[str]) -> list[str | None]:
        spellings = [loose(heading) if len(heading) < 100 else "" for heading in headings]
        keys = [self.keys.get(spelling) for spelling in spellings]
        for number, spelling in enumerate(spellings):
            if not keys[number] and (key := SYNONYMS.get(spelling)) in self.kinds:
                keys[number] = None if key in keys else key
        return keys

    def roster(self, header: Row, rows: list[Row]) -> Roster:
        with about(f"row {header[0]}"):
            columns = self._columns(header[1], rows)
        sheets: list[Sheet] = []
        sideless, unplaced = [], []
        if len(rows) > 1 and _is_total(dict(zip(columns, rows[-1][1], strict=False))):
            self.notes.append(f"Row {rows[-1][0]} is a total, and was left out.")
            rows = rows[:-1]
        if "side" in columns:
            rows = self._with_sides(rows, columns.index("side"))
        for number, cells in rows:
            with about(f"row {number}"):
                values = self._values(number, cells, columns)
                sideless += [] if "side" in values else [number]
                unplaced += [] if "at" in values else [number]
                sheet = read(self.sheet, {"side": DEFAULT_SIDE, "at": [0, 0]} | values)
                sheet = self._with_optional(sheet, number, zip(columns, cells, strict=False))
                sheets.append(self._among(with_portrait(sheet, self.folder), sheets, number))
        if sideless:
            self.notes.append(f"No side is given in {_rows(sideless)}, so it is {DEFAULT_SIDE}.")
        if unplaced and len(unplaced) < len(rows):
            self.notes.append(f"No x and y are given in {_rows(unplaced)}, so none were used.")
            sheets = [replace(sheet, at=(0.0, 0.0)) for sheet in sheets]
        return Roster(tuple(sheets), not unplaced, tuple(self.notes))

    def _with_sides(self, rows: list[Row], column: int) -> list[Row]:
        """The rows with each side carried down, if each is written once, at the top of its group.

        That is how a cell that was merged over rows comes out in CSV.
        """
        sides = ["".join(cells[column : column + 1]) for _, cells in rows]
        given = [loose(side) for side in sides if side]
        if all(sides) or not sides[0] or len(set(given)) < len(given):
            return rows
        blank = [number for (number, _), side in zip(rows, sides, strict=True) if not side]
        self.notes.append(f"No side is given in {_rows(blank)}, so it is that of the row above.")
        filled: Iterator[str] = accumulate(sides, lambda above, side: side or above)
        return [
            (number, [*(cells + [""] * column)[:column], side, *cells[column + 1 :]])
            for (number, cells), side in zip(rows, filled, strict=True)
        ]

    def _columns(self, headings: list[str], rows: list[Row]) -> list[str | None]:
        """The key of each column up to the last heading, or None for one that is left out."""
        columns = self._keys_of(headings)
        while not headings[len(columns) - 1]:
            columns.pop()
        absent = [
            spelling for spelling, key in self.keys.items() if key not in {*columns, *OPTIONAL}
        ]
        for number, (heading, key) in enumerate(zip(headings, columns, strict=False)):
            if key in OPTIONAL and key in columns[:number]:
                columns[number] = None
                self.notes.append(f"The column “{key}” is given twice, so the second was left out.")
            elif key:
                if key not in OPTIONAL and columns.count(key) > 1:
                    raise BadInput(f"the column “{key}” is given twice. Remove one.")
            elif heading and (meant := _misspelling_of(heading, absent)):
                raise BadInput(
                    f"there is no column “{heading}”. Did you mean “{meant}”? Rename or remove it."
                )
            elif heading:
                self.notes.append(f"A figure has no “{heading[:40]}”, so that column was left out.")
            elif any(any(cells[number : number + 1]) for _, cells in rows):
                self.notes.append(f"Column {number + 1} has no heading, and was left out.")
        return columns

    def _values(self, number: int, cells: list[str], columns: list[str | None]) -> dict[str, Any]:
        if extra := next(filter(None, cells[len(columns) :]), None):
            raise BadInput(
                f"“{extra[:40]}” is under no heading. Give its column one, "
                "or put quotes round any cell that holds a comma."
            )
        values = {}
        for key, cell in zip(columns, cells, strict=False):
            if key and cell and key not in OPTIONAL:
                with about(key):
                    values[key] = value_of(cell, self.kinds[key])
                    read(self.kinds[key], values[key])
                if THOUSANDS.fullmatch(cell) and values[key] != cell:
                    self.notes.append(f"Row {number}: {key} “{cell}” was taken as {values[key]}.")
        if spot := [values.pop(key) for key in ("x", "y") if key in values]:
            if len(spot) < 2 or "at" in values:
                raise BadInput("its place needs both x and y, and no “at” beside them.")
            values["at"] = spot
        return values

    def _with_optional(
        self, sheet: Sheet, number: int, cells: Iterable[tuple[str | None, str]]
    ) -> Sheet:
        for key, cell in cells:
            if key in OPTIONAL and cell:
                try:
                    value = read(self.kinds[key], value_of(cell, self.kinds[key]))
                    self.check(changed := replace(sheet, **{key: value}))
                    sheet = changed
                except BadInput as fault:
                    self.notes.append(f"Row {number}: {key} “{cell[:40]}” was left out: {fault}")
        return sheet

    def _among(self, sheet: Sheet, others: list[Sheet], number: int) -> Sheet:
        name = fresh_name(sheet.name, {other.name for other in others})
        if name != sheet.name:
            self.notes.append(f"Row {number}: there is another {sheet.name}, so this is {name}.")
        sides = {other.side.rstrip("."): other.side for other in others}
        side = sides.get(match(sheet.side.rstrip("."), sides) or "", sheet.side)
        return replace(sheet, name=name, side=side)


def _top(page: Page, faults: list[BadInput]) -> Iterator[Row]:
    """The first rows of a page, among which to look for the headings.

    An error is added to `faults` and not raised, since the page may not be the roster's.
    """
    try:
        yield from islice(page(), MOST_TITLE_ROWS + 1)
    except BadInput as fault:
        faults.append(fault)


def _is_total(cells: dict[str | None, str]) -> bool:
    label = loose(cells.get("name", "")).rstrip(":")
    return label in ("total", "totals", "grand total") and not cells.get("side")


def _misspelling_of(heading: str, keys: list[str]) -> str | None:
    """The key of which a heading is probably a misspelling, if any.

    The match is strict, as keys are short and many words are near one: “remarks” is no slip for
    “perks”.
    """
    return next(iter(get_close_matches(loose(heading), keys, n=1, cutoff=0.75)), None)


def _rows(numbers: list[int]) -> str:
    if len(numbers) > 5:
        return f"{counted(len(numbers), 'row')}, from row {numbers[0]}"
    return f"row{'s' * (len(numbers) > 1)} {listed(map(str, numbers))}"


def _check_playable(
    sheets: tuple[Sheet, ...], numbers: list[int], system: AnySystem, rules: Rulebook
) -> None:
    """Raise BadInput, naming the row, if the rules refuse a figure.

    The figures are checked together, because one may name another.
    """
    try:
        system.rules.opening(_on_a_field(sheets, system, rules))
    except BadInput as fault:
        for number, sheet in zip(numbers, sheets, strict=False):
            if str(fault).startswith(f"figure {sheet.name}:"):
                raise BadInput(f"row {number}: {fault}") from None
        raise
