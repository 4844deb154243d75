"""What every file reader gives."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Record:
    """A row as the file has it. `place` names its file and line; `fault` says why it cannot be tagged."""

    fields: Mapping[str, Any]
    place: str
    fault: str = ""


@dataclass(frozen=True)
class Table:
    """Records that share their columns: a file, a sheet or a folder. `records()` streams them from the start.

    A JSON file's `columns` come from its first records. `types` holds Arrow types where the file states them.
    """

    name: str
    columns: list[str]
    records: Callable[[], Iterator[Record]]
    types: Mapping[str, Any] = field(default_factory=dict)
    note: str = ""  # what was passed over, for the user to see
