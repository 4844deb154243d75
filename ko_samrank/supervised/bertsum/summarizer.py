"""A trained BERTSUM at work."""

import os
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch

from ko_samrank.arrays import Floats
from ko_samrank.documents import Document, Sentence, Span, as_documents
from ko_samrank.errors import check_count
from ko_samrank.scoring.sentences import choose_sentences
from ko_samrank.supervised.bertsum.inputs import passages_of
from ko_samrank.supervised.bertsum.network import BertSumNetwork, BertSumSettings
from ko_samrank.supervised.checkpoint import load_checkpoint
from ko_samrank.text.page import Page
from ko_samrank.text.sentences import sentence_spans

# Of two sentences that are as likely to belong, the shorter makes the better summary.
_FREE_LENGTH = 40


class BertSum:
    """Finds key sentences with a model from `ko-samrank train bertsum`. Get one from `BertSum.load`."""

    def __init__(self, network: BertSumNetwork) -> None:
        self._network = network

    @classmethod
    def load(cls, checkpoint: str | os.PathLike[str], *, device: str = "auto") -> "BertSum":
        return cls(load_checkpoint(checkpoint, BertSumNetwork.kind, BertSumSettings, BertSumNetwork, device))

    def summarize(
        self, text: str, title: str = "", *, sentences: int = 3, block_trigrams: bool = True
    ) -> list[Sentence]:
        """As `Extractor.summarize`. A score is the head's probability, lowered for a long sentence."""
        return next(self.summarize_many([Document(text, title)], sentences=sentences, block_trigrams=block_trigrams))

    def summarize_many(
        self, documents: Iterable[str | Document], *, sentences: int = 3, block_trigrams: bool = True
    ) -> Iterator[list[Sentence]]:
        """One list for each document, lazily and in order."""
        check_count("sentences", sentences)
        return (self._summarize(document, sentences, block_trigrams) for document in as_documents(documents))

    def _summarize(self, document: Document, count: int, block_trigrams: bool) -> list[Sentence]:
        page = Page.of(document)
        spans = sentence_spans(page.body.text)
        return choose_sentences(document, page, spans, self._scores(page, spans), count, block_trigrams=block_trigrams)

    @torch.inference_mode()
    def _scores(self, page: Page, spans: Sequence[Span]) -> Floats:
        network = self._network
        passages = passages_of(page, spans, network.encoder, network.settings.window)
        chances = [chance for passage in passages for chance in network.logits([passage])[0].sigmoid().tolist()]
        lengths = np.array([max(end - start, _FREE_LENGTH) for start, end in spans])
        scores: Floats = chances * np.sqrt(_FREE_LENGTH / lengths)
        return scores
