"""Measuring any extractor on labelled documents."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ko_samrank.documents import Document, SupportsExtractMany, SupportsSummarizeMany, as_documents
from ko_samrank.errors import KoSamrankError, check_count
from ko_samrank.tuning.metrics import Gold, bootstrap_interval
from ko_samrank.tuning.presence import present_labels
from ko_samrank.tuning.summary_evaluation import SummaryEvaluation

CUTOFFS = (5, 10, 15)
NO_LABELS = (
    "No document has labels: put them in a field named keyphrases, keywords, tags or 키워드, "
    "or name the field with --label-field (label_field= in Python)."
)
NO_SUMMARIES = "No document has a summary: put it in a field named summary or 요약, or name one with --summary-field."


@dataclass(frozen=True)
class Share:
    """Present labels against present phrases, or absent against absent, over the documents that have such labels."""

    documents: int
    f1_at_5: float
    f1_at_m: float
    f1_at_m_interval: tuple[float, float]

    @classmethod
    def of(cls, per_document: list[tuple[float, float]]) -> "Share | None":
        if not per_document:
            return None
        at_5, at_m = np.array(per_document).T
        return cls(len(per_document), float(at_5.mean()), float(at_m.mean()), bootstrap_interval(at_m))


@dataclass(frozen=True)
class Evaluation:
    """Means over the labelled documents, in 0..1, by the number of phrases taken: `f1[5]` is F1@5."""

    documents: int
    unlabelled: int
    labels: int
    labels_in_text: int
    precision: dict[int, float]
    recall: dict[int, float]
    f1: dict[int, float]
    f1_interval: dict[int, tuple[float, float]]
    present: Share | None = None
    absent: Share | None = None
    summaries: SummaryEvaluation | None = None

    def __str__(self) -> str:
        tables = [self._keyphrase_table()] if self.documents else []
        return "\n\n".join([*tables, str(self.summaries)] if self.summaries else tables)

    def _keyphrase_table(self) -> str:
        skipped = f" ({self.unlabelled} without labels left out)" if self.unlabelled else ""
        lines = [
            f"{self.documents} documents{skipped}; {self.labels_in_text} of {self.labels} labels occur in the text.",
            f"{'':6}precision  recall     F1  95% interval",
        ]
        for k, (low, high) in self.f1_interval.items():
            figures = f"{100 * self.precision[k]:9.1f}{100 * self.recall[k]:8.1f}{100 * self.f1[k]:7.1f}"
            lines.append(f"@{k:<5}{figures}  {100 * low:.1f} to {100 * high:.1f}")
        for name, share in {"Present": self.present, "Absent": self.absent}.items():
            if share:
                figures = f"F1@5 {100 * share.f1_at_5:.1f}, F1@M {100 * share.f1_at_m:.1f}"
                lines.append(f"{name} labels alone, in {share.documents} of the documents: {figures}")
        if not self.labels_in_text:
            lines.append("No label occurs in its text: check the label field, and how the labels are separated.")
        return "\n".join(lines)


def evaluate(
    extractor: SupportsExtractMany | SupportsSummarizeMany,
    documents: Iterable[Document],
    *,
    stemmed_labels: bool = False,
    sentences: int = 3,
    **options: Any,
) -> Evaluation:
    """Labels that the text lacks count as misses. `stemmed_labels` says that English labels are already stems.

    Other options, such as `diversity`, go to the extractor's `extract_many`. If it has `summarize_many`, documents
    with a summary are also measured by ROUGE, on that many `sentences`.
    """
    check_count("sentences", sentences)
    can_summarize = isinstance(extractor, SupportsSummarizeMany)
    summarized: list[Document] = []

    def noting_summaries() -> Iterator[Document]:
        for document in as_documents(documents):
            if can_summarize and document.summary.strip():
                summarized.append(document)
            yield document

    if can_summarize and not isinstance(extractor, SupportsExtractMany):
        result = _unlabelled(sum(1 for _ in noting_summaries()))
    else:
        result = _evaluate_keyphrases(extractor, noting_summaries(), stemmed_labels, options)
    if summarized and isinstance(extractor, SupportsSummarizeMany):
        found = extractor.summarize_many(summarized, sentences=sentences)
        return replace(result, summaries=SummaryEvaluation.of(summarized, found))
    if not result.documents:
        raise KoSamrankError(NO_LABELS if isinstance(extractor, SupportsExtractMany) else NO_SUMMARIES)
    return result


def _unlabelled(count: int) -> Evaluation:
    return Evaluation(0, count, 0, 0, {}, {}, {}, {})


def _evaluate_keyphrases(
    extractor: Any, documents: Iterator[Document], stemmed_labels: bool, options: dict[str, Any]
) -> Evaluation:
    waiting: deque[tuple[Gold, frozenset[str]]] = deque()
    unlabelled = labels_in_text = 0

    def labelled() -> Iterator[Document]:
        nonlocal unlabelled, labels_in_text
        for document in documents:
            gold = Gold.of(document, stemmed=stemmed_labels)
            unlabelled += not gold.keys
            if gold.keys:
                present = replace(document, keyphrases=present_labels(document, stemmed=stemmed_labels))
                present_keys = Gold.of(present, stemmed=stemmed_labels).keys
                labels_in_text += len(present_keys)
                waiting.append((gold, present_keys))
                yield document

    hit_rows, size_rows = [], []
    by_absence: dict[bool, list[tuple[float, float]]] = {False: [], True: []}
    # Twice the last cutoff, because English phrases that share their stems count once.
    for phrases in map(list, extractor.extract_many(labelled(), **{"top_k": 2 * CUTOFFS[-1]} | options)):
        gold, present_keys = waiting.popleft()
        for is_absent, keys in {False: present_keys, True: gold.keys - present_keys}.items():
            if keys:
                # Someone's own extractor may give phrases that have only a text.
                texts = [phrase.text for phrase in phrases if getattr(phrase, "absent", False) == is_absent]
                part = replace(gold, keys=keys)
                by_absence[is_absent].append((part.f1(texts, 5), part.f1(texts, None)))
        matches = gold.hits(phrase.text for phrase in phrases)
        hit_rows.append([sum(matches[:k]) for k in CUTOFFS])
        size_rows.append(len(gold.keys))
    if not size_rows:
        return _unlabelled(unlabelled)

    hits, sizes = dict(zip(CUTOFFS, np.array(hit_rows).T, strict=True)), np.array(size_rows)
    f1 = {k: 2 * hits[k] / (k + sizes) for k in CUTOFFS}
    return Evaluation(
        documents=len(sizes),
        unlabelled=unlabelled,
        labels=int(sizes.sum()),
        labels_in_text=labels_in_text,
        precision={k: float(np.mean(hits[k] / k)) for k in CUTOFFS},
        recall={k: float(np.mean(hits[k] / sizes)) for k in CUTOFFS},
        f1={k: float(f1[k].mean()) for k in CUTOFFS},
        f1_interval={k: bootstrap_interval(f1[k]) for k in CUTOFFS},
        present=Share.of(by_absence[False]),
        absent=Share.of(by_absence[True]),
    )
