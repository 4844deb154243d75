"""Output formats, chosen by the file's extension."""

import csv
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ko_samrank.errors import KoSamrankError, needs_extra
from ko_samrank.formats.cells import as_cell_text, as_json
from ko_samrank.formats.records import Record, Table
from ko_samrank.formats.xlsx_writer import check_xlsx_record, fit_cell, write_xlsx

_PLAIN_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)


@dataclass(frozen=True)
class OutputFormat:
    """`check` is given each record and its number before any work starts, to refuse what the format cannot hold."""

    write: Callable[[Path, Table], None]
    holds_lists: bool
    check: Callable[[Record, int], None] = lambda record, number: None
    most_phrases: int = sys.maxsize
    fitted: Callable[[str], str] = str  # our own text, cut to what a cell holds
    # For a format that states its columns' types.
    phrases_type: Any = None
    sentences_type: Any = None


def output_format(path: Path, *, marks_absent: bool = False) -> OutputFormat:
    suffix = path.suffix.lower()
    if suffix in (".jsonl", ".ndjson"):
        return OutputFormat(_write_json_lines, holds_lists=True)
    if suffix == ".csv":
        return OutputFormat(_write_csv, holds_lists=False)
    if suffix == ".xlsx":
        return OutputFormat(write_xlsx, holds_lists=False, check=check_xlsx_record, most_phrases=500, fitted=fit_cell)
    if suffix == ".parquet":
        with needs_extra("parquet", "Parquet"):
            from ko_samrank.formats.parquet_writer import (
                ABSENT_OR_PRESENT_TYPE,
                KEYPHRASES_TYPE,
                SENTENCES_TYPE,
                write_parquet,
            )
        phrases_type = ABSENT_OR_PRESENT_TYPE if marks_absent else KEYPHRASES_TYPE
        return OutputFormat(write_parquet, holds_lists=True, phrases_type=phrases_type, sentences_type=SENTENCES_TYPE)
    raise KoSamrankError(f"The output {path} has no known extension: use .jsonl, .csv, .xlsx or .parquet.")


def _write_json_lines(path: Path, table: Table) -> None:
    # Half of a surrogate pair becomes its escape, which in JSON reads back as itself.
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        file.writelines(as_json(record.fields) + "\n" for record in table.records())


def _write_csv(path: Path, table: Table) -> None:
    # Without the byte order mark, Korean Excel reads the file as CP949.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_never_a_formula, table.columns))
        for record in table.records():
            writer.writerow(_never_a_formula(as_cell_text(record.fields.get(column))) for column in table.columns)


def _never_a_formula(text: str) -> str:
    is_formula = text.lstrip("\t\r\n").startswith(("=", "+", "-", "@")) and not _PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text
