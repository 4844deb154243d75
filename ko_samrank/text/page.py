"""A document as the analyzer and the model see it: the title on a line of its own, then the text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ko_samrank.documents import Document, Span
from ko_samrank.text.cleaning import CleanText, clean

# Mecab and Komoran take more than linear time in the length of one string.
_LONGEST_LINE = 1000


@dataclass(frozen=True)
class Page:
    text: str
    title: CleanText
    body: CleanText

    @classmethod
    def of(cls, document: Document) -> "Page":
        title, body = clean(document.title), clean(document.text)
        return cls(f"{title.text}\n{body.text}" if title.text else body.text, title, body)

    @property
    def body_start(self) -> int:
        return len(self.text) - len(self.body.text)

    def original_spans(self, spans: Iterable[Span]) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
        """Sort spans of the page into spans of the caller's text and spans of the caller's title."""
        in_text, in_title = [], []
        shift = self.body_start
        for start, end in spans:
            if start < shift:
                in_title.append(self.title.original_span(start, end))
            else:
                in_text.append(self.body.original_span(start - shift, end - shift))
        return tuple(in_text), tuple(in_title)


def short_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its offset; a very long one is cut after a sentence, or failing that at a space."""
    offset = 0
    for line in text.split("\n"):
        start = 0
        while start < len(line):
            end = _cut(line, start)
            yield offset + start, line[start:end]
            start = end + (line[end : end + 1] == " ")
        offset += len(line) + 1


def _cut(line: str, start: int) -> int:
    limit = start + _LONGEST_LINE
    if len(line) <= limit:
        return len(line)
    for mark in (". ", " "):
        found = line.rfind(mark, start, limit)
        if found > start:
            return found + len(mark) - 1
    return limit
