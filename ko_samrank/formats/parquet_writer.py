"""Writing Parquet. A column keeps its stated type; one whose values fit no single type becomes text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from ko_samrank.formats.cells import as_cell_text
from ko_samrank.formats.records import Record, Table

_ROW_GROUP_RECORDS = 1000
_ROW_GROUP_CHARACTERS = 16_000_000
_UNFIT = (pa.ArrowException, OverflowError, TypeError, ValueError)

_SPANS = pa.list_(pa.list_(pa.int64()))
KEYPHRASES_TYPE = pa.list_(
    pa.struct([("text", pa.string()), ("score", pa.float64()), ("spans", _SPANS), ("title_spans", _SPANS)])
)
ABSENT_OR_PRESENT_TYPE = pa.list_(pa.struct([*KEYPHRASES_TYPE.value_type, ("absent", pa.bool_())]))
SENTENCES_TYPE = pa.list_(pa.struct([("text", pa.string()), ("score", pa.float64()), ("span", pa.list_(pa.int64()))]))


class _UnfitColumnError(Exception):
    pass


def write_parquet(path: Path, table: Table) -> None:
    types = _column_types(table)
    while True:
        try:
            return _write(path, table, types)
        except _UnfitColumnError as error:  # a type can suit each group of rows, and still not hold them all
            types[error.args[0]] = None


def _write(path: Path, table: Table, types: dict[str, Any]) -> None:
    schema = pa.schema(
        [(column.encode(errors="backslashreplace"), types[column] or pa.string()) for column in table.columns]
    )
    with path.open("wb") as file, parquet.ParquetWriter(file, schema) as writer:
        for records in _row_groups(table):
            arrays = [_array(column, records, types[column]) for column in table.columns]
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _array(column: str, records: list[Record], column_type: Any) -> Any:
    values = [record.fields.get(column) for record in records]
    if column_type is None:
        texts = [None if value is None else as_cell_text(value).encode(errors="backslashreplace") for value in values]
        return pa.array(texts, pa.string())
    try:
        return pa.array(values, column_type)
    except _UNFIT as error:
        raise _UnfitColumnError(column) from error


def _column_types(table: Table) -> dict[str, Any]:
    """None stands for text."""
    types = {column: table.types.get(column, pa.null()) for column in table.columns}
    unstated = [column for column in table.columns if column not in table.types]
    for records in _row_groups(table) if unstated else ():
        for column in unstated:
            if types[column] is not None:
                types[column] = _widened(types[column], [record.fields.get(column) for record in records])
    return types


def _widened(known: Any, values: list[Any]) -> Any:
    # Arrow would turn true into 1.0, and a date into a number.
    kinds = {kind for value in values for kind in _kinds(value, ())}
    if len(kinds) > len({path for path, _ in kinds}):
        return None
    try:
        schemas = [pa.schema([("column", each)]) for each in (known, pa.array(values).type)]
        schema = pa.unify_schemas(schemas, promote_options="permissive")
        parquet.ParquetWriter(pa.BufferOutputStream(), schema).close()  # it has no form for {}, for example
    except _UNFIT:
        return None
    return schema.field(0).type


def _kinds(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], type]]:
    """The type at each place inside a value. Whole and decimal numbers count as one."""
    if value is not None:
        yield path, float if type(value) is int else type(value)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _kinds(item, (*path, key))
    elif isinstance(value, list):
        for item in value:
            yield from _kinds(item, (*path, "[]"))


def _row_groups(table: Table) -> Iterator[list[Record]]:
    group: list[Record] = []
    size = 0
    for record in table.records():
        group.append(record)
        size += sum(len(value) for value in record.fields.values() if isinstance(value, str | bytes))
        if len(group) == _ROW_GROUP_RECORDS or size > _ROW_GROUP_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group
