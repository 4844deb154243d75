"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from ko_samrank.errors import KoSamrankError, first_line, needs_extra
from ko_samrank.formats.decoding import open_bytes
from ko_samrank.formats.records import Record, Table


def read_parquet(path: Path, name: str) -> Table:
    with _opened(path, name) as file:
        types = {field.name: field.type for field in file.schema_arrow}
    return Table(name, list(types), partial(_records, path, name), types)


def _records(path: Path, name: str) -> Iterator[Record]:
    with _opened(path, name) as file:
        rows = (row for batch in file.iter_batches(batch_size=256, use_threads=False) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            yield Record(row, f"{name}:{number}")


@contextmanager
def _opened(path: Path, name: str) -> Iterator[Any]:
    with needs_extra("parquet", "Parquet"):
        from pyarrow import ArrowException, parquet
    with open_bytes(path) as file:
        try:
            # Without a buffer size, a whole row group is read at once.
            yield parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        except (ArrowException, OverflowError, ValueError) as error:
            raise KoSamrankError(f"{name} is not readable Parquet ({first_line(error)}): export it again.") from error
