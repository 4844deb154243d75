"""What CSV files and worksheets share: finding the header, and naming each row's cells."""

from collections.abc import Iterable, Sequence
from typing import Any

from ko_samrank.formats.fields import Fields, names_title
from ko_samrank.formats.records import Record

ROWS_TO_SEARCH = 30


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def filled(cells: Iterable[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def header_rank(cells: Sequence[Any], fields: Fields) -> tuple[bool, int]:
    """Whether the row names the text column, and how wide it is."""
    return any(isinstance(cell, str) and fields.names_text(cell) for cell in cells), filled(cells)


def find_header(rows: Sequence[Sequence[Any]], fields: Fields) -> int:
    """A header is wider than the titles above it. A later row that is no wider is data, even if a cell says "text"."""
    widest_above = 0
    found = None
    for index, cells in enumerate(rows):
        names_text, width = header_rank(cells, fields)
        is_unmistakable = width == 1 or fields.text is not None or any(map(names_title, cells))
        if names_text and (width > widest_above or (found is None and is_unmistakable and width == widest_above)):
            found = index
        widest_above = max(widest_above, width)
    return [filled(cells) for cells in rows].index(widest_above) if found is None else found


def note_on_skipped(name: str, rows_above: int) -> str:
    return f"{name}: {rows_above} rows above the header were not read." if rows_above else ""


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
