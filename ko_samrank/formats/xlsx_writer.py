"""Writing an Excel workbook, and knowing early what one cannot hold."""

import datetime
import math
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from ko_samrank.errors import KoSamrankError, first_line
from ko_samrank.formats.cells import as_cell_text
from ko_samrank.formats.records import Record, Table

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767
_REMEDY = "write .jsonl, .csv or .parquet instead"
# What XML cannot hold, and text that Excel would take for the escape of it.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def check_xlsx_record(record: Record, number: int) -> None:
    if number >= MOST_ROWS:
        raise KoSamrankError(
            f"A worksheet holds {MOST_ROWS - 1:,} records, and {record.place} is past that: {_REMEDY}."
        )
    if len(record.fields) > MOST_COLUMNS - 2:
        raise KoSamrankError(f"{record.place} has more fields than a worksheet has columns: {_REMEDY}.")
    for column, value in record.fields.items():
        length = _length(as_cell_text(value))
        if length > LONGEST_CELL:
            raise KoSamrankError(
                f"{record.place}: the field {column!r} has {length:,} characters, and an xlsx cell holds "
                f"{LONGEST_CELL:,}: {_REMEDY}, or leave the field out with --keep-fields."
            )


def fit_cell(text: str) -> str:
    """A text with no sentence ends is one long sentence, which must not cost the whole output."""
    while _length(text) > LONGEST_CELL:
        text = text[: min(len(text), LONGEST_CELL) * 9 // 10] + "…"
    return text


def _length(text: str) -> int:
    """Excel counts UTF-16 units, and openpyxl silently cuts what is longer once it is escaped."""
    return len(_escaped(text).encode("utf-16-le")) // 2


def write_xlsx(path: Path, table: Table) -> None:
    from lxml.etree import SerialisationError
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("keyphrases")
    try:
        sheet.append([_cell(sheet, column) for column in table.columns])
        for number, record in enumerate(table.records(), 1):
            check_xlsx_record(record, number)
            sheet.append([_cell(sheet, record.fields.get(column)) for column in table.columns])
        workbook.save(path)
    except SerialisationError as error:  # how lxml reports a full disk
        raise OSError(first_line(error)) from error
    finally:
        with suppress(Exception):  # left open, it prints a traceback when it is collected
            sheet.close()


def _cell(sheet: Any, value: Any) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if _is_native(value):
        return value
    cell = WriteOnlyCell(sheet, _escaped(as_cell_text(value)))
    cell.data_type = "s"  # never a formula, nor an error value such as #N/A
    return cell


def _is_native(value: Any) -> bool:
    """Whether Excel keeps it exactly: it has fifteen digits, no time zones, and no dates before 1900."""
    if isinstance(value, int):
        return abs(value) < 10**15
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, datetime.date | datetime.time):
        return getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900
    return value is None


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
