"""The extractor: documents in, keyphrases out."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ko_samrank.analyzers.protocol import Analyzer
from ko_samrank.arrays import Floats
from ko_samrank.assembly import ProfileSource, assemble
from ko_samrank.candidates.finder import Candidates
from ko_samrank.documents import Document, Keyphrase, Sentence, as_documents, check_size, in_groups
from ko_samrank.errors import OptionError, check_count, check_number
from ko_samrank.explanation.explanation import Explanation, explain
from ko_samrank.explanation.shading import best_phrase_scores
from ko_samrank.heads import as_heads
from ko_samrank.profile import Profile
from ko_samrank.readings import Readings
from ko_samrank.scoring.ensemble import KIND_SLICES, Aggregation, Ensemble, TokenScore
from ko_samrank.scoring.selection import select
from ko_samrank.scoring.sentences import key_sentences
from ko_samrank.text.page import Page


class Extractor:
    """Finds keyphrases. One extractor can be shared between threads, and pickled (without its weights).

    Args:
        profile: A built-in name, a path or a `Profile`. By default "general", or with another model the
            model-independent ranker.
        model: A Hugging Face name or a folder. With a profile, it must be that profile's model.
        analyzer: "kiwi", "mecab", "komoran", "spacy:PIPELINE" or an `Analyzer`. By default the profile's.
        heads: (layer, head) pairs, from 1. Scores with plain SAMRank over these heads instead of the profile's scorer.
        token_score: With `heads`: "both" (the default), "global" or "proportional".
        aggregation: With `heads`: "korean" (the default) or "paper".
        length_exponent: With `heads`: how much a long phrase's sum is discounted (0.5).
        stopwords: Words or phrases that no keyphrase may hold, added to the profile's.
        user_words: Words that stay whole, added to the profile's.
        device: "auto", "cpu", or a torch device such as "cuda:1".
        precision: "float32", "bfloat16", "int8", or "auto" for the fastest that the hardware and the model allow.
    """

    def __init__(
        self,
        profile: ProfileSource | None = None,
        *,
        model: str | os.PathLike[str] | None = None,
        analyzer: str | Analyzer | None = None,
        heads: Iterable[tuple[int, int]] | None = None,
        token_score: TokenScore | None = None,
        aggregation: Aggregation | None = None,
        length_exponent: float | None = None,
        stopwords: Iterable[str] = (),
        user_words: Iterable[str] = (),
        device: str = "auto",
        precision: str = "auto",
    ) -> None:
        ensemble = _ensemble(heads, token_score=token_score, aggregation=aggregation, length_exponent=length_exponent)
        assembly = assemble(
            profile,
            model=model,
            analyzer=analyzer,
            stopwords=stopwords,
            user_words=user_words,
            device=device,
            precision=precision,
            ensemble=ensemble,
        )
        from ko_samrank.attention.reader import AttentionReader

        self._profile = assembly.profile
        self._options = {"analyzer": assembly.analyzer, "device": device, "precision": precision}
        self._finder = assembly.finder()
        # A user's own analyzer need not be safe for threads.
        self._finding = threading.Lock()
        scorer = self._profile.scorer
        self._reader = AttentionReader(
            assembly.model,
            scorer.heads,
            window=self._profile.window,
            samrank_only=isinstance(scorer, Ensemble),
            paper_aggregation=isinstance(scorer, Ensemble) and scorer.aggregation == "paper",
        )

    @property
    def profile(self) -> Profile:
        """The settings in force, options included. Save it to get this extractor again."""
        return self._profile

    @property
    def precision(self) -> str:
        """The precision that the model runs in: "float32", "bfloat16" or "int8"."""
        return self._reader.model.precision

    def extract(
        self,
        text: str,
        title: str = "",
        *,
        top_k: int | None = 10,
        min_score: float = 0.0,
        diversity: float | None = None,
    ) -> list[Keyphrase]:
        """The keyphrases of one document, best first.

        Args:
            top_k: How many at most; None for all.
            min_score: Leave out phrases that score less.
            diversity: From 0 (the order of the scores) to 1 (no phrase contains another). None is the profile's.
        """
        document = check_size(Document(text, title))
        return next(self.extract_many([document], top_k=top_k, min_score=min_score, diversity=diversity))

    def extract_many(
        self,
        documents: Iterable[str | Document],
        *,
        top_k: int | None = 10,
        min_score: float = 0.0,
        diversity: float | None = None,
    ) -> Iterator[list[Keyphrase]]:
        """One list for each document, lazily and in order. The options are those of `extract`."""
        choose = self._chooser(top_k, min_score, diversity)
        return (choose(found, scores) for _, found, _, scores in self._score(as_documents(documents)))

    def explain(
        self,
        text: str,
        title: str = "",
        *,
        top_k: int | None = 10,
        min_score: float = 0.0,
        diversity: float | None = None,
    ) -> Explanation:
        """What `extract` returns, and why. The result renders in a notebook, and has `to_html()`."""
        choose = self._chooser(top_k, min_score, diversity)
        document = Document(text, title)
        [(_, found, readings, scores)] = self._score(as_documents([document]))
        scorer = self._profile.scorer
        if isinstance(scorer, Ensemble):
            token_scores = self._reader.token_scores(found.page.text, KIND_SLICES[scorer.token_score])
        else:
            token_scores = best_phrase_scores(found, scores)
        return explain(document, scorer, found, readings, choose(found, scores), token_scores)

    def summarize(
        self, text: str, title: str = "", *, sentences: int = 3, block_trigrams: bool = True
    ) -> list[Sentence]:
        """The sentences of the text that hold most of its keyphrases, in their order.

        Args:
            sentences: How many at most.
            block_trigrams: Skip a sentence that has three words in a row in common with a better one.
        """
        return next(self.summarize_many([Document(text, title)], sentences=sentences, block_trigrams=block_trigrams))

    def summarize_many(
        self, documents: Iterable[str | Document], *, sentences: int = 3, block_trigrams: bool = True
    ) -> Iterator[list[Sentence]]:
        """One list for each document, lazily and in order. The options are those of `summarize`."""
        check_count("sentences", sentences)
        return (
            key_sentences(document, found, scores, sentences, block_trigrams=block_trigrams)
            for document, found, _, scores in self._score(as_documents(documents))
        )

    def _chooser(
        self, top_k: int | None, min_score: float, diversity: float | None
    ) -> Callable[[Candidates, Floats], list[Keyphrase]]:
        check_list_options(top_k, min_score, diversity)
        diversity = self._profile.diversity if diversity is None else diversity
        return partial(select, top_k=top_k, min_score=min_score, diversity=diversity)

    def _score(self, documents: Iterator[Document]) -> Iterator[tuple[Document, Candidates, Readings, Floats]]:
        for group in in_groups(documents):
            with self._finding:
                candidates = [self._finder.find(Page.of(document)) for document in group]
            for document, found, readings in zip(group, candidates, self._reader.read(candidates), strict=True):
                scores = self._profile.scorer.score(found, readings) if len(found) else np.zeros(0)
                yield document, found, readings, scores

    def __getstate__(self) -> dict[str, Any]:
        return {"profile": self._profile, **self._options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Extractor.__init__(self, **state)


def extract_and_summarize(
    extractor: Extractor, documents: Iterable[Document], *, sentences: int, **list_options: Any
) -> Iterator[tuple[list[Keyphrase], list[Sentence]]]:
    """`extract_many` and `summarize_many` from one pass through the model."""
    choose = extractor._chooser(**list_options)
    for document, found, _, scores in extractor._score(as_documents(documents)):
        yield choose(found, scores), key_sentences(document, found, scores, sentences, block_trigrams=True)


def check_list_options(top_k: int | None, min_score: float, diversity: float | None) -> None:
    if top_k is not None:
        check_count("top_k", top_k)
    check_number("min_score", min_score, 0, 1)
    if diversity is not None:
        check_number("diversity", diversity, 0, 1)


def _ensemble(heads: Iterable[tuple[int, int]] | None, **options: Any) -> Ensemble | None:
    given = {name: value for name, value in options.items() if value is not None}
    if heads is not None:
        return Ensemble(as_heads(heads), **given)
    if given:
        raise OptionError(f"{', '.join(given)} applies to plain SAMRank only: give heads= too.")
    return None
