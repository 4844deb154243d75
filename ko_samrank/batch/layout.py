"""The output's columns: which fields are copied, and where the phrases go."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ko_samrank.batch.parts import Tagged
from ko_samrank.errors import OptionError
from ko_samrank.formats.cells import as_json
from ko_samrank.formats.fields import Fields
from ko_samrank.formats.reading import Inputs
from ko_samrank.formats.records import Record
from ko_samrank.formats.writing import OutputFormat


@dataclass(frozen=True)
class Layout:
    format: OutputFormat
    output_field: str = "keyphrases"
    keep_fields: Sequence[str] | None = None
    sentences_field: str | None = None

    @property
    def error_field(self) -> str:
        return f"{self.output_field}_error"

    @property
    def added_types(self) -> dict[str, Any]:
        """Our own columns, in order. None is text."""
        sentences = {} if self.sentences_field is None else {self.sentences_field: self.format.sentences_type}
        return {self.output_field: self.format.phrases_type, **sentences, self.error_field: None}

    def kept(self, record: Record) -> Record:
        if self.keep_fields is None:
            return record
        return Record({name: record.fields[name] for name in self.keep_fields if name in record.fields}, record.place)

    def stated_types(self, inputs: Inputs) -> dict[str, Any]:
        """The types that all the inputs agree on, and those of our own columns."""
        types = dict(inputs.tables[0].types) if inputs.tables else {}
        agreed = {
            column: stated
            for column, stated in types.items()
            if all(table.types.get(column) == stated for table in inputs.tables)
        }
        return agreed | self.added_types

    def row(self, record: Record, tagged: Tagged) -> Record:
        fields: dict[str, Any] = dict(self.kept(record).fields)
        phrases = tagged.phrases
        fields[self.output_field] = phrases if self.format.holds_lists else "; ".join(p["text"] for p in phrases)
        if self.sentences_field is not None:
            sentences = list(tagged.sentences)
            lines = "\n".join(sentence["text"] for sentence in sentences)
            fields[self.sentences_field] = sentences if self.format.holds_lists else self.format.fitted(lines)
        if tagged.error:
            fields[self.error_field] = tagged.error
        return Record(fields, record.place)


class InputDigest:
    """Of the records as they are read, so a file may be moved or saved again, but no record may change."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()

    def add(self, record: Record, fields: Fields) -> None:
        content = as_json([record.fields, bool(record.fault), fields.text, fields.title])
        self._hash.update(content.encode(errors="surrogatepass"))

    def __str__(self) -> str:
        return self._hash.hexdigest()


@dataclass(frozen=True)
class Survey:
    records: int
    columns: list[str]
    digest: str


def survey(inputs: Inputs, layout: Layout) -> Survey:
    """One quick pass, so that whatever would spoil the output stops the job before its night's work."""
    if not layout.output_field.strip():
        raise OptionError("--output-field cannot be empty: give a name such as keyphrases.")
    if layout.sentences_field in ("", layout.output_field, layout.error_field):
        raise OptionError(f"--sentences-field cannot be {layout.sentences_field!r}: give it a name of its own.")
    seen = {column: table.name for table in inputs.tables for column in table.columns}
    digest = InputDigest()
    count = 0
    for count, (record, fields) in enumerate(inputs.records(), 1):
        digest.add(record, fields)
        layout.format.check(layout.kept(record), count)
        for column in record.fields:
            seen.setdefault(column, record.place)

    columns = list(seen if layout.keep_fields is None else dict.fromkeys(layout.keep_fields))
    for column in columns:
        if seen and column not in seen:
            raise OptionError(f"The input has no field {column!r} among {', '.join(seen)}: correct --keep-fields.")
        if column in layout.added_types:
            flag = "sentences" if column == layout.sentences_field else "output"
            raise OptionError(
                f"{seen.get(column, 'The input')} already has a field {column!r}, which is never overwritten: "
                f"choose another name with --{flag}-field."
            )
    return Survey(count, [*columns, *layout.added_types], str(digest))
