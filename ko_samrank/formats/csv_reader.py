"""CSV and TSV, as spreadsheets and databases export them."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ko_samrank.formats.decoding import choose_encoding, decoding_fault, open_text, without_marks
from ko_samrank.formats.fields import Fields
from ko_samrank.formats.grid import (
    ROWS_TO_SEARCH,
    column_names,
    filled,
    find_header,
    grid_record,
    header_rank,
    note_on_skipped,
)
from ko_samrank.formats.records import Record, Table

_SEPARATORS = ",\t;|"
# Far above the longest document, so that an oversized one is still read as one record.
_LONGEST_CELL = 1 << 26


class _Row(NamedTuple):
    line: int
    cells: list[str]
    has_stray_quote: bool


def read_csv(path: Path, name: str, encoding: str | None, fields: Fields, *, separator: str = ",") -> Table:
    """`separator` is only the first guess: the one that gives the best header wins."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    encoding = choose_encoding(path, encoding, name)
    tops: dict[str, list[_Row]] = {}  # by separator, the rows down to the header
    for candidate in dict.fromkeys(separator + _SEPARATORS):
        with open_text(path, encoding) as file:
            rows = list(_rows(islice(file, 4 * ROWS_TO_SEARCH), candidate))[:ROWS_TO_SEARCH]
        if rows:
            tops[candidate] = rows[: find_header([row.cells for row in rows], fields) + 1]
    if not tops:
        return Table(name, [], lambda: iter(()))
    separator = max(tops, key=lambda candidate: header_rank(tops[candidate][-1].cells, fields))
    *titles, header = tops[separator]
    if len(header.cells) > 1 and all(cell.startswith(" ") for cell in header.cells[1:]):
        separator += " "
        header = header._replace(cells=[cell.strip(' "') for cell in header.cells])
    columns = column_names([without_marks(cell) for cell in header.cells])
    text_column = next((index for index, column in enumerate(columns) if fields.names_text(column)), 0)

    def records() -> Iterator[Record]:
        with open_text(path, encoding) as file:
            for row in _rows(file, separator):
                if row.line > header.line and row.cells != header.cells:  # exports that were joined repeat their header
                    fault = decoding_fault("".join(row.cells), encoding)
                    fault = fault or _shape_fault(row, len(header.cells), text_column, separator[0])
                    cells = [without_marks(cell) for cell in row.cells]
                    yield grid_record(columns, cells, f"{name}:{row.line}", empty="", fault=fault)

    return Table(name, columns, records, note=note_on_skipped(name, len(titles)))


def _shape_fault(row: _Row, width: int, text_column: int, separator: str) -> str:
    if row.has_stray_quote:
        # A TSV file often quotes nothing, and its quotation marks are then just text.
        is_odd = separator != "\t" and "".join(row.cells).count('"') % 2
        if is_odd or len(row.cells) != width or any(cell[:1] == cell[-1:] == '"' for cell in row.cells):
            return "a quote is not closed; double the quotes inside a cell"
    if filled(row.cells[width:]):
        return f"{len(row.cells)} cells under {width} columns; quote the cells that hold {separator!r}"
    if len(row.cells) <= text_column:
        return "the row ends before its text; quote the cells that hold line breaks"
    return ""


def _rows(lines: Iterable[str], separator: str) -> Iterator[_Row]:
    """Rows that hold something. A stray quote spoils its own line only: the lines that it swallowed are read again."""
    source, is_spaced = iter(lines), separator.endswith(" ")
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            cells = next(csv.reader(feed(), delimiter=separator[0], skipinitialspace=is_spaced, strict=True), None)
            # Lines that each have a whole row's tabs are rows, joined by two quotation marks that chanced to pair.
            tabs = {line.count("\t") for line in taken}
            has_stray_quote = separator == "\t" and len(taken) > 1 and tabs == {len(cells or ()) - 1} != {0}
        except csv.Error:
            has_stray_quote = True
        if has_stray_quote:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].rstrip("\r\n").split(separator)
        if cells is None:
            return
        if filled(cells) and cells != ["\x1a"]:
            yield _Row(number, cells, has_stray_quote)
        number += len(taken)
        taken.clear()
