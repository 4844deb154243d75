"""The one way in for users' files."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ko_samrank.documents import Document
from ko_samrank.errors import KoSamrankError
from ko_samrank.formats.csv_reader import read_csv
from ko_samrank.formats.fields import Fields
from ko_samrank.formats.json_reader import read_json
from ko_samrank.formats.records import Table


@dataclass(frozen=True)
class _Documents:
    sources: list[tuple[Table, Fields]]

    def __iter__(self) -> Iterator[Document]:
        return (fields.document(record) for table, fields in self.sources for record in table.records())


def read_documents(
    path: str | os.PathLike[str],
    *,
    text_field: str | None = None,
    title_field: str | None = None,
    label_field: str | None = None,
    encoding: str | None = None,
) -> Iterable[Document]:
    """The documents of a file. They are read as they are needed, anew each time the result is iterated."""
    fields = Fields(text_field, title_field, label_field)
    tables = open_tables(os.fspath(path), fields, encoding)
    return _Documents([(table, fields.resolve(table, with_labels=True)) for table in tables])


def open_tables(name: str, fields: Fields, encoding: str | None) -> list[Table]:
    path = Path(name)
    if not path.exists():
        raise KoSamrankError(f"There is no file {name}: check the path.")
    if path.suffix.lower() in (".csv", ".tsv"):
        return [read_csv(path, name, encoding, fields)]
    return [read_json(path, name, encoding)]
