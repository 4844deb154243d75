"""Which columns hold the text, the title and the labels, and making a Document of a record."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ko_samrank.documents import Document, check_size
from ko_samrank.errors import DocumentError, KoSamrankError
from ko_samrank.formats.decoding import GARBLED, is_garbled
from ko_samrank.formats.labels import split_labels
from ko_samrank.formats.records import Record, Table

_COMMON_NAMES = {
    "text": ("text", "content", "body", "본문", "내용"),
    "title": ("title", "제목"),
    "label": ("keyphrases", "keywords", "tags", "키워드", "태그"),
}


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def names_title(cell: Any) -> bool:
    return isinstance(cell, str) and _folded(cell) in _COMMON_NAMES["title"]


@dataclass(frozen=True)
class Fields:
    """Column names. As a request, None means "find it"; once resolved, it means that there is none."""

    text: str | None = None
    title: str | None = None
    label: str | None = None
    summary: str | None = None

    def names_text(self, cell: str) -> bool:
        return _folded(cell) in (_COMMON_NAMES["text"] if self.text is None else [_folded(self.text)])

    def resolve(self, table: Table, *, with_labels: bool) -> "Fields":
        named = {_folded(name) for name in (self.text, self.title, self.label, self.summary) if name}
        if not table.columns and (first := next(table.records(), None)) and first.fault:
            raise KoSamrankError(f"{table.name} has no readable record. {first.place}: {first.fault}.")
        text = _find(table, "text", self.text, named)
        if text is None:
            raise KoSamrankError(f"{table.name} has no text column{_among(table.columns)}: name it with --text-field.")
        label = _find(table, "label", self.label, named) if with_labels else None
        # Most files are read for something else, so only a summary column that is named must be there.
        summary = self.summary and _find(table, "summary", self.summary, named)
        return Fields(text, _find(table, "title", self.title, named), label, summary)

    def document(self, record: Record) -> Document:
        try:
            return self._document(record)
        except DocumentError as error:
            raise DocumentError(f"{record.place}: {error}") from None

    def _document(self, record: Record) -> Document:
        if record.fault:
            raise DocumentError(f"{record.fault}.")
        text_column = _column_in(record, self.text)
        if text_column is None:
            raise DocumentError(f"the field {self.text!r} is missing.")
        text = _as_text(record, text_column)
        title_column = _column_in(record, self.title)
        title = _as_text(record, title_column) if title_column != text_column else ""
        if is_garbled(text) or is_garbled(title):
            raise DocumentError(f"{GARBLED}.")
        by_name = {_folded(name): value for name, value in record.fields.items()}
        identifier = by_name.get("id")
        summary = (
            by_name.get("summary") or by_name.get("요약") if self.summary is None else record.fields.get(self.summary)
        )
        if isinstance(summary, list) and all(isinstance(line, str) for line in summary):
            summary = "\n".join(summary)
        document = Document(
            text,
            title,
            id=identifier if isinstance(identifier, str | int | None) else str(identifier),
            keyphrases=split_labels(record.fields.get(self.label)) if self.label else (),
            summary=summary if isinstance(summary, str) else "",
        )
        return check_size(document)


def _find(table: Table, kind: str, given: str | None, named: set[str]) -> str | None:
    if given == "":
        return None
    if given in table.columns:
        return given
    wanted = set(_COMMON_NAMES[kind]) - named if given is None else {_folded(given)}
    matches = [column for column in table.columns if _folded(column) in wanted]
    if len(matches) > 1:
        raise KoSamrankError(
            f"{table.name} has more than one {kind} column ({', '.join(matches)}){_among(table.columns)}: "
            f"choose one with --{kind}-field."
        )
    if not matches and given is not None:
        raise KoSamrankError(f"{table.name} has no column {given!r}{_among(table.columns)}: correct --{kind}-field.")
    return matches[0] if matches else None


def _among(columns: Sequence[str]) -> str:
    shown = ", ".join(repr(column[:40]) for column in columns[:40])
    return f" among {shown}" if columns else ""


def _column_in(record: Record, column: str | None) -> str | None:
    """The records of a JSON file may spell a name in different letter cases."""
    if column is None or column in record.fields:
        return column
    return next((name for name in record.fields if _folded(name) == _folded(column)), None)


def _as_text(record: Record, column: str | None) -> str:
    value: Any = None if column is None else record.fields[column]
    if value is None or value != value:  # pandas writes a missing text as NaN
        return ""
    if isinstance(value, list | dict | bytes | bool):
        raise DocumentError(f"the field {column!r} holds a {type(value).__name__}, not text.")
    return str(value)
