"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ko_samrank.errors import KoSamrankError, first_line
from ko_samrank.formats.decoding import open_bytes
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

# How Excel stores what XML cannot hold. openpyxl leaves it as it is.
_ESCAPE = re.compile("_x(00[01][0-9A-F]|005F|D[89A-F][0-9A-F]{2}|FFF[EF])_")


def read_xlsx(path: Path, name: str, fields: Fields) -> list[Table]:
    """Every sheet that has a text column; failing that the first, so that the error can list its columns."""
    with_text: list[Table] = []
    others: list[Table] = []
    with _workbook(path, name) as workbook:
        for sheet in workbook.worksheets:
            rows = list(islice(_rows(sheet), ROWS_TO_SEARCH))
            if rows:
                titles = find_header([cells for _, cells in rows], fields)
                number, header = rows[titles]
                columns = column_names(header)
                label = f"{name}[{sheet.title}]" if len(workbook.worksheets) > 1 else name
                records = partial(_records, path, name, sheet.title, label, number, columns)
                table = Table(label, columns, records, note=note_on_skipped(label, titles))
                (with_text if header_rank(header, fields)[0] else others).append(table)
    if with_text and others:
        skipped = ", ".join(table.name for table in others)
        with_text[0] = replace(with_text[0], note=f"{with_text[0].note} No text column, not read: {skipped}.".strip())
    return with_text or others[:1]


def _records(path: Path, name: str, sheet: str, label: str, header_row: int, columns: list[str]) -> Iterator[Record]:
    with _workbook(path, name) as workbook:
        for number, cells in _rows(workbook[sheet]):
            if number > header_row and cells != columns:
                yield grid_record(columns, cells, f"{label}:{number}", empty=None)


@contextmanager
def _workbook(path: Path, name: str) -> Iterator[Any]:
    from openpyxl import load_workbook

    with open_bytes(path) as file:
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles, which are not read
                workbook = load_workbook(file, read_only=True, data_only=True)
            yield workbook
        except Exception as error:  # zipfile, the XML parser and openpyxl each have their own classes
            raise KoSamrankError(
                f"{name} is not a readable workbook ({first_line(error)}): save it again as .xlsx, with no password."
            ) from error


def _rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    sheet.reset_dimensions()  # some programs state a wrong size, and rows past it would be lost
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_value(cell) for cell in row]
        if filled(cells):
            yield number, cells


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    # An id shown as 00123 is stored as 123 with the format 00000.
    if type(value) is int and value >= 0 and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return value
