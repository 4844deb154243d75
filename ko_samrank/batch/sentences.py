"""Tagging with key sentences too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ko_samrank.documents import Document, Keyphrase, Sentence, SupportsSummarizeMany
from ko_samrank.extractor import Extractor, extract_and_summarize


@dataclass(frozen=True)
class WithSentences:
    """With no summarizer, the extractor's one pass serves for both."""

    extractor: Extractor
    summarizer: SupportsSummarizeMany | None
    count: int

    def tag_many(
        self, documents: Sequence[Document], **options: Any
    ) -> Iterator[tuple[Sequence[Keyphrase], Sequence[Sentence]]]:
        if self.summarizer is None:
            return extract_and_summarize(self.extractor, documents, sentences=self.count, **options)
        summaries = self.summarizer.summarize_many(documents, sentences=self.count)
        return zip(self.extractor.extract_many(documents, **options), summaries, strict=True)
