"""JSON Lines, and a JSON array read one element at a time."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from ko_samrank.errors import KoSamrankError, first_line
from ko_samrank.formats.decoding import choose_encoding, decoding_fault, open_text, without_marks
from ko_samrank.formats.records import Record, Table

_RECORDS_FOR_COLUMNS = 1000
_BLOCK = 1 << 16
_LARGEST_ELEMENT = 1 << 26
_BETWEEN_ELEMENTS = re.compile(r"[\s,]*")
# Exports often leave raw tabs and line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)


def read_json(path: Path, name: str, encoding: str | None) -> Table:
    """The content says which of the two forms a file has, whatever its extension."""
    encoding = choose_encoding(path, encoding, name)
    with open_text(path, encoding) as file:
        head = file.read(_BLOCK).lstrip()
    is_spread_out = re.match(r"\[\s*(?:\{|null\b|\]\s*$)|\{[ \t]*[\r\n]\s*\"", head)
    records = partial(_elements if is_spread_out else _lines, path, name, encoding)
    columns = {column: None for record in islice(records(), _RECORDS_FOR_COLUMNS) for column in record.fields}
    return Table(name, list(columns), records)


def _lines(path: Path, name: str, encoding: str) -> Iterator[Record]:
    with open_text(path, encoding) as file:
        for number, raw in enumerate(file, 1):
            # Files joined with cat keep each one's byte order mark.
            line = raw.strip().removeprefix("\ufeff")
            if not line or line == "\x1a":
                continue
            place = f"{name}:{number}"
            try:
                yield _record(_DECODER.decode(without_marks(line)), place, decoding_fault(line, encoding))
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", first_line(error))
                yield Record({}, place, f"not valid JSON ({cause}): {without_marks(line[:60])!r}")


def _record(value: Any, place: str, fault: str) -> Record:
    if isinstance(value, dict):
        return Record(value, place, fault)
    return Record({}, place, f"not a JSON object: {json.dumps(value, ensure_ascii=False)[:60]}")


def _elements(path: Path, name: str, encoding: str) -> Iterator[Record]:
    with open_text(path, encoding) as file:
        for line, source, value in _values(file, name):
            fault = decoding_fault(source, encoding)
            yield _record(_DECODER.decode(without_marks(source)) if fault else value, f"{name}:{line}", fault)


def _values(file: IO[str], name: str) -> Iterator[tuple[int, str, Any]]:
    """The line, source and value of each element of an array, or of each indented object in a row of them."""
    buffer, position, line = file.read(_BLOCK), 0, 1
    in_array = False
    while True:
        start = _BETWEEN_ELEMENTS.match(buffer, position).end()  # type: ignore[union-attr]
        line += buffer.count("\n", position, start)
        position = start
        if buffer[start : start + 1] == ("]" if in_array else "["):
            in_array = not in_array
            position += 1
            continue
        try:
            value, end = _DECODER.raw_decode(buffer, start)
        except (ValueError, RecursionError) as error:
            rest = buffer[start:]
            more = file.read(max(_BLOCK, len(rest))) if len(rest) < _LARGEST_ELEMENT else ""
            if more:
                buffer, position = rest + more, 0
                continue
            if not rest and not in_array:
                return
            # Unlike a line, a broken element has no end from which to go on.
            cause = getattr(error, "msg", first_line(error)) if rest else "the array is not closed"
            raise KoSamrankError(f"{name}:{line}: not valid JSON ({cause}): mend or export the file again.") from error
        yield line, buffer[start:end], value
        line += buffer.count("\n", start, end)
        position = end
