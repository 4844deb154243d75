"""BERTSUM's labels and validation."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ko_samrank.documents import Document, Span
from ko_samrank.errors import DocumentError, KoSamrankError
from ko_samrank.formats.records import Record
from ko_samrank.supervised.bertsum.inputs import passages_of
from ko_samrank.supervised.bertsum.network import BertSumNetwork, BertSumSettings, Example
from ko_samrank.supervised.bertsum.oracle import greedy_sentences
from ko_samrank.supervised.bertsum.summarizer import BertSum
from ko_samrank.supervised.encoder import Encoder
from ko_samrank.supervised.task import Labelled
from ko_samrank.text.cleaning import clean
from ko_samrank.text.keys import phrase_key
from ko_samrank.text.page import Page
from ko_samrank.text.sentences import sentence_spans
from ko_samrank.tuning.rouge import Rouge

INDICES_FIELD, SENTENCES_FIELD = "sentence_indices", "sentences"


class BertSumTask:
    """A record's labels are a summary, or the spans of the cleaned text that its sentence indices name."""

    kind = BertSumNetwork.kind
    measure = "ROUGE-2"

    def __init__(self, settings: BertSumSettings) -> None:
        self.settings = settings
        self._rouge = Rouge()

    def read_labels(self, document: Document, record: Record) -> str | list[Span]:
        text = clean(document.text).text
        spans = sentence_spans(text)
        if not spans:
            raise DocumentError("the text has no sentence.")
        if indices := _as_list(record, INDICES_FIELD):
            given = _as_list(record, SENTENCES_FIELD)
            return _indexed(indices, _located(given, text) if given else spans)
        if not phrase_key(document.summary):
            raise DocumentError(f"there is no summary (--summary-field names its column), and no {INDICES_FIELD}.")
        return document.summary

    def check_learnable(self, labelled: Sequence[Labelled]) -> None:
        if not any(any(self._is_chosen(each, Page.of(each.document))[1]) for each in labelled):
            raise KoSamrankError("No summary shares a word with its text: check --summary-field.")

    def build(self, encoder: Encoder, model: str) -> BertSumNetwork:
        window = min(self.settings.window, encoder.max_tokens)
        return BertSumNetwork(encoder, self.settings.model_copy(update={"window": window}))

    def examples(self, network: BertSumNetwork, labelled: Labelled) -> list[Example]:
        page = Page.of(labelled.document)
        spans, is_chosen = self._is_chosen(labelled, page)
        passages = passages_of(page, spans, network.encoder, network.settings.window)
        return [Example(passage, [is_chosen[index] for index in passage.sentences]) for passage in passages]

    def validate(self, network: BertSumNetwork, labelled: Sequence[Labelled]) -> float:
        found = BertSum(network).summarize_many(each.document for each in labelled)
        scores = [
            self._rouge.f1(_summary_of(each), [sentence.text for sentence in sentences])["2"]
            for each, sentences in zip(labelled, found, strict=True)
        ]
        return float(np.mean(scores))

    def _is_chosen(self, labelled: Labelled, page: Page) -> tuple[list[Span], list[bool]]:
        text, labels = page.body.text, labelled.labels
        spans = sentence_spans(text)
        if isinstance(labels, str):
            tokens = [self._rouge.tokens(text[start:end]) for start, end in spans]
            chosen = greedy_sentences(self._rouge.tokens(labels), tokens)
            return spans, [index in chosen for index in range(len(spans))]
        # The user's sentences need not end where ours do.
        return spans, [any(start < high and low < end for low, high in labels) for start, end in spans]


def _summary_of(labelled: Labelled) -> str:
    if isinstance(labelled.labels, str):
        return labelled.labels
    text = clean(labelled.document.text).text
    return "\n".join(text[start:end] for start, end in labelled.labels)


def _as_list(record: Record, field: str) -> list[Any]:
    """A table's cell holds the list as JSON, or as numbers between commas or semicolons."""
    value = next((value for name, value in record.fields.items() if phrase_key(name) == phrase_key(field)), None)
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value if value.lstrip().startswith("[") else f"[{value.replace(';', ',')}]")
    return [] if value is None else value if isinstance(value, list) else [value]


def _located(sentences: Sequence[Any], text: str) -> list[Span]:
    spans, end = [], 0
    for number, sentence in enumerate(sentences):
        wanted = clean(sentence).text if isinstance(sentence, str) else None
        if wanted is None or (start := text.find(wanted, end)) < 0:
            raise DocumentError(f"item {number} of {SENTENCES_FIELD} is not in the text, after the one before it.")
        end = start + len(wanted)
        spans.append((start, end))
    return spans


def _indexed(indices: Sequence[Any], spans: Sequence[Span]) -> list[Span]:
    # pandas writes 1.0 for 1 in a column that has gaps.
    indices = [int(index) if isinstance(index, float) and index.is_integer() else index for index in indices]
    for index in indices:
        if type(index) is not int or not 0 <= index < len(spans):
            raise DocumentError(
                f"{INDICES_FIELD} holds {index!r}, but the text's sentences count from 0 to {len(spans) - 1}."
            )
    return [spans[index] for index in sorted(set(indices))]
