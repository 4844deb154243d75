"""A trained UniKeyphrase at work."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import regex
import torch

from ko_samrank.analyzers import resolve_analyzer, stored_analyzer
from ko_samrank.analyzers.protocol import Analyzer
from ko_samrank.arrays import Floats
from ko_samrank.attention.tokenizer import Tokens
from ko_samrank.candidates.lexicon import Lexicon
from ko_samrank.documents import Document, Keyphrase, as_documents, as_strings, in_groups
from ko_samrank.errors import OptionError
from ko_samrank.extractor import check_list_options
from ko_samrank.supervised.checkpoint import load_checkpoint
from ko_samrank.supervised.encoder import Memory
from ko_samrank.supervised.unikeyphrase.decoding import Written, beam_search, tag_chances
from ko_samrank.supervised.unikeyphrase.inputs import window_slices, wrapped
from ko_samrank.supervised.unikeyphrase.network import UniKeyphraseNetwork, UniKeyphraseSettings
from ko_samrank.supervised.unikeyphrase.phrases import absent_phrases, present_phrases, tagged_spans
from ko_samrank.text.page import Page

_WINDOWS_PER_BATCH = 8
_WORD = regex.compile(r"[\p{L}\p{N}]+")


class _Part(NamedTuple):
    document: int
    tokens: slice
    ids: list[int]


def _batches(parts: Sequence[_Part]) -> Iterator[list[_Part]]:
    """Of like lengths, and with documents' first windows apart from the others."""
    for is_first in (True, False):
        alike = sorted((part for part in parts if (part.tokens.start == 0) == is_first), key=lambda part: len(part.ids))
        yield from (alike[at : at + _WINDOWS_PER_BATCH] for at in range(0, len(alike), _WINDOWS_PER_BATCH))


class UniKeyphrase:
    """Finds present and absent keyphrases with a model from `ko-samrank train unikeyphrase`. Get one from `load`."""

    def __init__(
        self,
        network: UniKeyphraseNetwork,
        analyzer: Analyzer,
        stopwords: Iterable[str] = (),
        user_words: Iterable[str] = (),
    ) -> None:
        self._network, self._analyzer = network, analyzer
        self._stopwords = Lexicon(as_strings("stopwords", stopwords))
        self._user_words = Lexicon(as_strings("user_words", user_words))
        # A user's own analyzer need not be safe for threads.
        self._analyzing = threading.Lock()

    @classmethod
    def load(
        cls,
        checkpoint: str | os.PathLike[str],
        *,
        analyzer: str | Analyzer | None = None,
        stopwords: Iterable[str] = (),
        user_words: Iterable[str] = (),
        device: str = "auto",
    ) -> "UniKeyphrase":
        """The options are `Extractor`'s. The analyzer, by default the one given in training, says where words end."""
        network = load_checkpoint(
            checkpoint, UniKeyphraseNetwork.kind, UniKeyphraseSettings, UniKeyphraseNetwork, device
        )
        started = (
            stored_analyzer(network.settings.analyzer, "checkpoint") if analyzer is None else resolve_analyzer(analyzer)
        )
        return cls(network, started, stopwords, user_words)

    def extract(
        self,
        text: str,
        title: str = "",
        *,
        top_k: int | None = 10,
        min_score: float = 0.0,
        diversity: float | None = None,
    ) -> list[Keyphrase]:
        """As `Extractor.extract`, in the order of the scores. A phrase that the text lacks is `absent`."""
        return next(self.extract_many([Document(text, title)], top_k=top_k, min_score=min_score, diversity=diversity))

    def extract_many(
        self,
        documents: Iterable[str | Document],
        *,
        top_k: int | None = 10,
        min_score: float = 0.0,
        diversity: float | None = None,
    ) -> Iterator[list[Keyphrase]]:
        """One list for each document, lazily and in order."""
        check_list_options(top_k, min_score, diversity)
        if diversity:
            raise OptionError("diversity does not apply to a checkpoint, whose phrases never overlap: leave it out.")
        found = (phrases for group in in_groups(as_documents(documents)) for phrases in self._extract(group))
        return ([phrase for phrase in phrases if phrase.score >= min_score][:top_k] for phrases in found)

    def _extract(self, documents: Sequence[Document]) -> Iterator[list[Keyphrase]]:
        encoder = self._network.encoder
        pages = list(map(Page.of, documents))
        tokens = [encoder.tokenizer.encode(page.text) for page in pages]
        chances, written = self._read(tokens)
        for index, (document, page) in enumerate(zip(documents, pages, strict=True)):
            if index not in written or not _WORD.search(page.text):
                yield []
                continue
            tagged = tagged_spans(page.text, tokens[index], chances[index])
            with self._analyzing:
                phrases = present_phrases(page, tagged, self._analyzer, self._user_words)
            phrases += absent_phrases(document, written[index], encoder)
            kept = (phrase for phrase in phrases if not self._holds_stopword(phrase.text))
            yield sorted(kept, key=lambda phrase: -phrase.score)

    @torch.inference_mode()
    def _read(self, documents: Sequence[Tokens]) -> tuple[list[Floats], dict[int, Written]]:
        """Every window is tagged. Absent phrases are written from the first, which holds the title."""
        network = self._network
        chances: list[Floats] = [np.zeros((len(tokens.ids), network.tagger.out_features)) for tokens in documents]
        written: dict[int, Written] = {}
        parts = [
            _Part(index, tokens, wrapped(each.ids[tokens], network.encoder))
            for index, each in enumerate(documents)
            for tokens in window_slices(len(each.ids), network.settings.window)
        ]
        for batch in _batches(parts):
            windows = [part.ids for part in batch]
            memory: Memory = {}
            for part, values in zip(batch, tag_chances(network, windows, memory), strict=True):
                chances[part.document][part.tokens] = values.numpy()
            if batch[0].tokens.start == 0:
                targets = beam_search(network, windows, memory)
                written.update(zip((part.document for part in batch), targets, strict=True))
        return chances, written

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_analyzing": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _analyzing=threading.Lock())

    def _holds_stopword(self, phrase: str) -> bool:
        words = [word.span() for word in _WORD.finditer(phrase)]
        ends = {end for _, end in words} | {len(phrase)}
        return any(not ends.isdisjoint(self._stopwords.ends(phrase, start)) for start, _ in words)
