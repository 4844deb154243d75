"""Which labels a text holds, and where."""

from collections.abc import Iterable, Iterator

import regex

from ko_samrank.documents import Document, Span
from ko_samrank.text.keys import phrase_key
from ko_samrank.text.page import Page
from ko_samrank.tuning.metrics import english_key, is_english

_ENGLISH_WORD = regex.compile(r"[\p{L}\p{N}]+(?:[-'./&][\p{L}\p{N}]+)*[+#]*|\S|\n")
_INSIDE_LATIN_WORD = regex.compile(r"(?<=\p{Latin})(?=\p{Latin})")
_ENDS_PHRASE = regex.compile(r"\n|[.,;!?] ")


def present_labels(document: Document, *, stemmed: bool = False) -> list[str]:
    """The labels that the title or the text spells out: in English by their stems, or else whatever the spacing."""
    page = Page.of(document)
    if is_english(document.title + document.text):
        _, stems = _english_words(page.text)
        return [label for label in document.keyphrases if label.strip() and _stems(label, stemmed) in stems]
    title, text = phrase_key(page.title.text), phrase_key(page.body.text)
    return [label for label in document.keyphrases if (key := phrase_key(label)) and (key in title or key in text)]


def label_spans(text: str, labels: Iterable[str]) -> Iterator[Span]:
    """Each occurrence in a cleaned text, but none that runs over the end of a clause or stops inside a Latin word."""
    if is_english(text):
        spans, stems = _english_words(text)
        for wanted in (_stems(label, stemmed=False) for label in labels):
            first = done = 0
            for match in regex.finditer(regex.escape(wanted), stems, overlapped=True):
                first, done = first + stems.count(" ", done, match.start()), match.start()
                yield spans[first][0], spans[first + wanted.count(" ") - 2][1]
        return
    for letters in (regex.findall(r"[^.]", phrase_key(label)) for label in labels):
        pattern = r"[^\p{L}\p{N}]{0,3}".join(map(regex.escape, letters)) or "(?!)"
        for match in regex.finditer(pattern, text, regex.IGNORECASE):
            if not _ENDS_PHRASE.search(match[0]) and not any(_INSIDE_LATIN_WORD.match(text, at) for at in match.span()):
                yield match.span()


def _english_words(text: str) -> tuple[list[Span], str]:
    """The words' spans, and their stems with a space on each side. A mark is a word, so no label crosses one unseen."""
    words = list(_ENGLISH_WORD.finditer(text))
    return [word.span() for word in words], f" {' '.join(english_key(word[0]) or '|' for word in words)} "


def _stems(label: str, stemmed: bool) -> str:
    words = " ".join(_ENGLISH_WORD.findall(label))
    return f" {words.lower() if stemmed else english_key(words)} "
