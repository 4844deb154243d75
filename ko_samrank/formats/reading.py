"""The one way in for users' files."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from weakref import finalize

from ko_samrank.documents import Document
from ko_samrank.errors import KoSamrankError
from ko_samrank.formats.csv_reader import read_csv
from ko_samrank.formats.decoding import check_encoding, choose_encoding, open_bytes, open_text, plain_suffix
from ko_samrank.formats.fields import Fields
from ko_samrank.formats.folder_reader import PAGE_READERS, read_folder, read_page
from ko_samrank.formats.json_reader import read_json
from ko_samrank.formats.parquet_reader import read_parquet
from ko_samrank.formats.records import Record, Table
from ko_samrank.formats.standard_input import as_file
from ko_samrank.formats.xlsx_reader import read_xlsx

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


class Inputs:
    """Files whose columns have been found. Iterating gives their documents, from the start each time."""

    def __init__(self, names: Sequence[str], fields: Fields, encoding: str | None, *, with_labels: bool) -> None:
        check_encoding(encoding)
        copies = ExitStack()
        finalize(self, copies.close)
        self.tables = [
            table for name in names for table in _open_tables(*copies.enter_context(as_file(name)), fields, encoding)
        ]
        # A file with nothing in it has no columns to find, and no records to lose.
        self._sources = [
            (table, fields.resolve(table, with_labels=with_labels))
            for table in self.tables
            if table.columns or any(table.records())
        ]

        self.notes = [table.note for table in self.tables if table.note]
        self.notes += [f"{table.name} has no records." for table in self.tables if not any(table.records())]

    def records(self) -> Iterator[tuple[Record, Fields]]:
        return ((record, fields) for table, fields in self._sources for record in table.records())

    def __iter__(self) -> Iterator[Document]:
        for record, fields in self.records():
            yield fields.document(record)


def read_documents(
    path: str | os.PathLike[str],
    *,
    text_field: str | None = None,
    title_field: str | None = None,
    label_field: str | None = None,
    summary_field: str | None = None,
    encoding: str | None = None,
) -> Iterable[Document]:
    """The documents of a file, a folder, or "-" for standard input (docs/files.md).

    They are read as they are needed, anew each time the result is iterated. A faulty record raises an error that
    names its file and line. `title_field=""` or `label_field=""` says that there is no such column.
    """
    fields = Fields(text_field, title_field, label_field, summary_field)
    return Inputs([os.fspath(path)], fields, encoding, with_labels=True)


def _open_tables(path: Path, name: str, fields: Fields, encoding: str | None) -> list[Table]:
    if not path.exists():
        raise KoSamrankError(f"There is no file {name}: check the path.")
    if path.is_dir():
        return [read_folder(path, encoding)]
    suffix = plain_suffix(path)
    with open_bytes(path) as file:
        signature = file.read(4)
    if signature == b"PAR1" or suffix == ".parquet":
        return [read_parquet(path, name)]
    if signature == b"\xd0\xcf\x11\xe0":
        raise KoSamrankError(f"{name} is an old or password-protected Office file: save it as plain .xlsx or .csv.")
    if signature == b"PK\x03\x04" or suffix == ".xlsx":
        return read_xlsx(path, name, fields)
    if suffix in (".csv", ".tsv"):
        return [read_csv(path, name, encoding, fields, separator="\t" if suffix == ".tsv" else ",")]
    # Excel saves a table as .txt too, but naming a column is the only sure sign of that.
    if suffix in PAGE_READERS and (suffix != ".txt" or fields.text is None):
        return [read_page(path, encoding)]
    if suffix in _JSON_SUFFIXES or _looks_like_json(path, name, encoding):
        return [read_json(path, name, encoding)]
    return [read_csv(path, name, encoding, fields)]


def _looks_like_json(path: Path, name: str, encoding: str | None) -> bool:
    with open_text(path, choose_encoding(path, encoding, name)) as file:
        return "".join(file.read(4096).split()).startswith(("{", "[{", "[]"))
