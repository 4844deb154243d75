"""What goes in and what comes out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from ko_samrank.errors import DocumentError, OptionError

MAX_CHARACTERS = 2_000_000
_GROUP_DOCUMENTS = 32
_GROUP_CHARACTERS = 60_000
_SURROGATE = re.compile(r"[\ud800-\udfff]")

Span = tuple[int, int]


@dataclass(frozen=True)
class Document:
    """A text with its title and, for search and evaluation, its labels."""

    text: str
    title: str = ""
    id: str | int | None = None
    keyphrases: Sequence[str] = ()
    summary: str = ""

    def __post_init__(self) -> None:
        for name in ("text", "title", "summary"):
            value = getattr(self, name)
            if not isinstance(value, str):
                raise DocumentError(f"A document's {name} must be a str, not {type(value).__name__}.")
        object.__setattr__(self, "keyphrases", as_strings("keyphrases", self.keyphrases))


@dataclass(frozen=True)
class Keyphrase:
    """A phrase, its score in 0..1, and its (start, end) places in the caller's own text and title.

    An `absent` phrase was written by a trained model: the text lacks it, and it has no spans.
    """

    text: str
    score: float
    spans: tuple[Span, ...] = ()
    title_spans: tuple[Span, ...] = ()
    absent: bool = False

    def to_dict(self) -> dict[str, Any]:
        """The form that the commands write as JSON."""
        return {
            "text": self.text,
            "score": self.score,
            "spans": [list(span) for span in self.spans],
            "title_spans": [list(span) for span in self.title_spans],
        } | ({"absent": True} if self.absent else {})


@dataclass(frozen=True)
class Sentence:
    """A key sentence, its score in 0..1, and its (start, end) place in the caller's own text."""

    text: str
    score: float
    span: Span

    def to_dict(self) -> dict[str, Any]:
        """The form that the commands write as JSON."""
        # Half of a surrogate pair fits no Parquet string.
        return {"text": _SURROGATE.sub("\ufffd", self.text), "score": self.score, "span": list(self.span)}


@runtime_checkable
class SupportsSummarizeMany(Protocol):
    def summarize_many(self, documents: Iterable[Document], *, sentences: int) -> Iterable[Sequence[Sentence]]: ...


@runtime_checkable
class SupportsExtractMany(Protocol):
    def extract_many(self, documents: Iterable[Document], *, top_k: int | None) -> Iterable[Sequence[Keyphrase]]: ...


def as_strings(option: str, values: Iterable[str]) -> tuple[str, ...]:
    """Refuse a bare string, which would otherwise be read one letter at a time."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise OptionError(f"{option} must be a list of strings, not one {type(values).__name__}.")
    strings = tuple(values)
    for value in strings:
        if not isinstance(value, str):
            raise OptionError(f"{option} must hold strings only, but holds {value!r}.")
    return strings


def check_size(document: Document) -> Document:
    size = len(document.title) + len(document.text)
    if size > MAX_CHARACTERS:
        raise DocumentError(
            f"The document has {size:,} characters, over the limit of {MAX_CHARACTERS:,}: split it into parts."
        )
    return document


def as_documents(items: Iterable[str | Document]) -> Iterator[Document]:
    """Check the collection now, and each item when it is reached."""
    if isinstance(items, str | bytes | Document) or not isinstance(items, Iterable):
        raise OptionError(
            f"Expected many documents but got {type(items).__name__}: put it in a list if it is one document, "
            "or open it with read_documents if it is a file."
        )
    if hasattr(items, "keys") and (isinstance(items, dict) or hasattr(items, "columns")):
        raise OptionError(f"Iterating a {type(items).__name__} gives its keys, not its texts: pass the texts.")
    return (check_size(item if isinstance(item, Document) else Document(item)) for item in items)


def in_groups(documents: Iterator[Document]) -> Iterator[list[Document]]:
    """Enough documents at a time to batch their windows. Those before a faulty one are still given."""
    group: list[Document] = []
    size = 0
    try:
        for document in documents:
            group.append(document)
            size += len(document.text)
            if len(group) == _GROUP_DOCUMENTS or size >= _GROUP_CHARACTERS:
                yield group
                group, size = [], 0
    except DocumentError:
        if group:
            yield group
        raise
    if group:
        yield group
