"""Rows of cells, in CSV and xlsx files. Rows are read one by one, so that a limit can stop them."""

import csv
import math
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

from tabletop.errors import BadInput
from tabletop.files.disk import AS_UTF_8, MAX_BYTES, decode, replacing
from tabletop.text import INVISIBLE

Row = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells."""
Page = Callable[[], Iterator[Row]]
"""A function that yields the rows of one sheet that are not empty."""
FORMULA = re.compile(r"'*[=+\-@\t\r]")
"""Matches the start of a cell that a spreadsheet would take for a formula.

Leading apostrophes match too, so that the one we add can be told from a name's own.
"""
FENCE = re.compile(r"^```\w*$")
"""Matches the code fence that comes with a table pasted from Markdown."""
RULE = re.compile(r":?-+:?|")
"""Matches a cell of the line under a Markdown table's headings."""
BOLD = re.compile(r"^\*\*(.+)\*\*$")
MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})""")
MAX_ROWS = 2**20


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


@contextmanager
def pages(data: bytes) -> Iterator[list[tuple[str, Page]]]:
    """Yield a file's named pages: a workbook's sheets, or a text as each separator would split it.

    Raises BadInput.
    """
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput("it is an old or a locked Excel file. Save it as plain .xlsx or as CSV.")
    if not is_workbook(data):
        try:
            text = decode(data)
        except BadInput:
            raise BadInput(f"it is neither xlsx nor CSV in Unicode. {AS_UTF_8}") from None
        yield [("", partial(_text_rows, text, separator)) for separator in ",;\t|"]
        return
    with warnings.catch_warnings():
        # They are about styles and extensions, of which a roster needs none.
        warnings.filterwarnings("ignore", module="openpyxl")
        with closing(_workbook(data, True)) as values, closing(_workbook(data, False)) as formulas:
            sheets = zip(values.worksheets, formulas.worksheets, strict=True)
            yield [(pair[0].title, partial(_sheet_rows, *pair)) for pair in sheets]


def _text_rows(text: str, separator: str) -> Iterator[Row]:
    lines = (FENCE.sub("", found[0]) for found in re.finditer(r".*\n|.+", text))
    padded = (re.sub(rf'" +(?={re.escape(separator)}|$)', '"', line) for line in lines)
    number = 0
    try:
        rows = csv.reader(padded, delimiter=separator, skipinitialspace=True, strict=True)
        for number, row in enumerate(rows, 1):
            if number > MAX_ROWS:
                raise BadInput(f"it has over {MAX_ROWS:,} rows. Remove the empty ones.")
            cells = [_trimmed(cell) for cell in row]
            if separator == "|":
                is_rule = all(map(RULE.fullmatch, cells))
                cells = [] if is_rule else [BOLD.sub(r"\1", cell) for cell in cells]
            if any(cells):
                yield number, [c[1:] if c[:1] == "'" and FORMULA.match(c) else c for c in cells]
    except csv.Error as fault:
        raise BadInput(
            f"row {number + 1}: it cannot be cut into cells ({fault}). Check its quotation marks."
        ) from None


def _trimmed(text: str) -> str:
    return text.strip().strip(INVISIBLE + "\x1a").strip()


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except Exception:  # Damage can surface from the zip, the XML or openpyxl, as any error at all.
        raise BadInput("it is damaged, or is no xlsx. Save it again as .xlsx or CSV.") from None


def _workbook(data: bytes, values: bool) -> Any:
    import openpyxl  # Slow to import, and seldom needed.

    with _unpacking():
        with zipfile.ZipFile(BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_BYTES:
            raise BadInput(
                f"it unpacks to {math.ceil(size / 2**20):,} MB, and the limit is 256 MB. "
                "Copy the figures to a new workbook."
            )
        return openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=values)


def _sheet_rows(values: Any, formulas: Any) -> Iterator[Row]:
    # Some programs state a size that is smaller than the sheet.
    values.reset_dimensions()
    formulas.reset_dimensions()
    with _unpacking():
        merges = _merges(values)
        spanning: dict[int, tuple[int, str]] = {}
        for number, (row, written) in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
            if number > MAX_ROWS:
                raise BadInput(f"it has over {MAX_ROWS:,} rows. Remove the empty ones.")
            cells = [_text(*pair) for pair in zip(row, written, strict=True)]
            for column, last in merges.get(number, ()):
                spanning[column] = last, "".join(cells[column : column + 1])
            if any(cells):
                spanning = {column: span for column, span in spanning.items() if span[0] >= number}
                for column, (_, text) in spanning.items():
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = text
                yield number, cells


def _merges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """The column and last row of each merged cell, by its first row.

    openpyxl reports these only for a sheet that it has loaded whole, which no limit could stop.
    """
    from openpyxl.utils import column_index_from_string

    merges: dict[int, list[tuple[int, int]]] = {}
    with sheet._get_source() as source:
        for found in MERGED.finditer(source.read()):
            column = column_index_from_string(found[1].decode()) - 1
            merges.setdefault(int(found[2]), []).append((column, int(found[3])))
    return merges


def _text(cell: Any, written: Any) -> str:
    if cell.value is None and written.data_type == "f" and cell.data_type != "str":
        fault = "a formula with no result. Open the file in a spreadsheet and save it"
    elif cell.data_type == "e":
        fault = f"the error {cell.value}. Mend its formula"
    else:
        return "" if cell.value is None else _trimmed(str(cell.value))
    raise BadInput(f"row {written.row}: cell {written.coordinate} holds {fault}.")


def write_rows(rows: Sequence[Sequence[str | float]], path: Path) -> None:
    """Write rows as xlsx if the name ends so, and otherwise as CSV. Raises TabletopError."""
    with replacing(path) as new:
        (_write_workbook if path.suffix.lower() == ".xlsx" else _write_text)(rows, new)


def _write_text(rows: Sequence[Sequence[str | float]], path: Path) -> None:
    # Without the mark, Excel takes UTF-8 for the system's own encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(
            [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
            for row in rows
        )


def _write_workbook(rows: Sequence[Sequence[str | float]], path: Path) -> None:
    import openpyxl
    from openpyxl.utils.exceptions import IllegalCharacterError

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Roster", "B2"
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            if value == "":
                continue
            try:
                cell: Any = sheet.cell(number, column, str(value))
            except IllegalCharacterError:
                raise BadInput(f"{value!r} has a character that xlsx cannot hold.") from None
            # Left to itself, openpyxl makes a formula of "=Ada", and rounds a number.
            cell.data_type = "s" if isinstance(value, str) else "n"
            cell.quotePrefix = isinstance(value, str) and bool(FORMULA.match(value))
            size = sheet.column_dimensions[cell.column_letter]
            size.width = max(size.width, min(50, len(str(value)) + 2))
    book.save(path)
