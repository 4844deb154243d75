"""The unit of work: a few records, tagged together and saved together."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ko_samrank.batch.sentences import WithSentences
from ko_samrank.documents import Document, SupportsExtractMany
from ko_samrank.errors import DocumentError, KoSamrankError, first_line
from ko_samrank.formats.fields import Fields
from ko_samrank.formats.records import Record


class Part(NamedTuple):
    number: int
    documents: Sequence[Document]


class Tagged(NamedTuple):
    phrases: list[dict[str, Any]]
    error: str = ""
    sentences: Sequence[dict[str, Any]] = ()


Tagger = SupportsExtractMany | WithSentences
# Gives each part's number and results, in any order.
Runner = Callable[[Iterable[Part]], Iterator[tuple[int, list[Tagged]]]]


def document_or_fault(record: Record, fields: Fields) -> tuple[Document, str]:
    """A faulty record holds its place among the others as an empty document."""
    try:
        return fields.document(record), ""
    except DocumentError as error:
        return Document(""), str(error)


def tag_documents(extractor: Tagger, documents: Sequence[Document], options: Mapping[str, Any]) -> list[Tagged]:
    """A document that makes the extractor fail gets an error of its own, and costs the others nothing."""
    try:
        return _tag(extractor, documents, options)
    except Exception as error:  # an analyzer or a device can raise anything
        if len(documents) == 1:
            _check_still_works(extractor, options)
            return [Tagged([], f"extraction failed ({type(error).__name__}: {first_line(error)}).")]
    return [tagged for document in documents for tagged in tag_documents(extractor, [document], options)]


def _tag(extractor: Tagger, documents: Sequence[Document], options: Mapping[str, Any]) -> list[Tagged]:
    if isinstance(extractor, WithSentences):
        results = extractor.tag_many(documents, **options)
    else:
        results = ((phrases, ()) for phrases in extractor.extract_many(documents, **options))
    return [
        Tagged([phrase.to_dict() for phrase in phrases], "", [sentence.to_dict() for sentence in sentences])
        for phrases, sentences in results
    ]


def _check_still_works(extractor: Tagger, options: Mapping[str, Any]) -> None:
    """A lost GPU fails every document alike. That must stop the job, not be saved as each record's own fault."""
    try:
        _tag(extractor, [Document("한국어 문서")], options)
    except Exception as error:
        raise KoSamrankError(
            f"Extraction fails on any text ({type(error).__name__}: {first_line(error)}): "
            "check the device and the analyzer."
        ) from error


def in_process(extractor: Tagger, options: Mapping[str, Any]) -> Runner:
    return lambda parts: ((part.number, tag_documents(extractor, part.documents, options)) for part in parts)
