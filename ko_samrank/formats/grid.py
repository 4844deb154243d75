"""What CSV files and worksheets share: finding the header, and naming each row's cells."""

from collections.abc import Iterable, Sequence
from typing import Any

from ko_samrank.formats.fields import Fields
from ko_samrank.formats.records import Record

ROWS_TO_SEARCH = 30


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def filled(cells: Iterable[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def header_rank(cells: Sequence[Any], fields: Fields) -> tuple[bool, int]:
    """The first row with the highest rank is the header. A title above it names no text column, and is narrower."""
    return any(isinstance(cell, str) and fields.names_text(cell) for cell in cells), filled(cells)


def find_header(rows: Sequence[Sequence[Any]], fields: Fields) -> int:
    ranks = [header_rank(cells, fields) for cells in rows]
    if not any(names_text for names_text, _ in ranks):
        return ranks.index(max(ranks))
    first = next(index for index, (names_text, _) in enumerate(ranks) if names_text)
    # A sheet may be titled 본문, above a header that has that column too.
    is_title = ranks[first][1] == 1 and max(ranks)[1] > 1
    return ranks.index(max(ranks)) if is_title else first


def column_names(header: Sequence[Any]) -> list[str]:
    """Unnamed and repeated columns get names, so that their cells are not lost."""
    last = max((index for index, cell in enumerate(header) if not is_blank(cell)), default=-1)
    names: list[str] = []
    for number, cell in enumerate(header[: last + 1], 1):
        name = f"column {number}" if is_blank(cell) else str(cell)
        names.append(f"{name} ({number})" if name in names else name)
    return names


def grid_record(columns: Sequence[str], cells: Sequence[Any], place: str, *, empty: Any, fault: str = "") -> Record:
    fields = {name: cells[index] if index < len(cells) else empty for index, name in enumerate(columns)}
    for number, cell in enumerate(cells[len(columns) :], len(columns) + 1):
        if not is_blank(cell):
            fields[f"column {number}"] = cell
    return Record(fields, place, fault)
