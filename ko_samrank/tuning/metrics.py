"""Matching phrases with labels, F1, and bootstrap intervals."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import regex
from numpy.typing import ArrayLike

from ko_samrank.documents import Document
from ko_samrank.text.keys import phrase_key

_KOREAN_OR_CHINESE = regex.compile(r"[\p{Hangul}\p{Han}]")
_RESAMPLES = 2000


@dataclass(frozen=True)
class Gold:
    """A document's labels, and the function that makes a phrase comparable with them."""

    keys: frozenset[str]
    key_of: Callable[[str], str]

    @classmethod
    def of(cls, document: Document, *, stemmed: bool = False) -> "Gold":
        by_stems = is_english(document.title + document.text)
        key_of = english_key if by_stems else phrase_key
        label_key = str.lower if by_stems and stemmed else key_of
        return cls(frozenset(map(label_key, document.keyphrases)) - {""}, key_of)

    def hits(self, phrases: Iterable[str]) -> list[bool]:
        """For each distinct phrase, in order: is it a label?"""
        return [key in self.keys for key in dict.fromkeys(map(self.key_of, phrases))]

    def f1(self, phrases: Iterable[str], k: int | None) -> float:
        """At None, F1@M: of all the phrases."""
        hits = self.hits(phrases)
        return 2 * sum(hits[:k]) / ((k or len(hits)) + len(self.keys))


@cache
def _porter_stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return lru_cache(maxsize=100_000)(PorterStemmer().stem)


def english_key(phrase: str) -> str:
    return " ".join(map(_porter_stemmer(), phrase.lower().split()))


def is_english(text: str) -> bool:
    return not _KOREAN_OR_CHINESE.search(text)


def bootstrap_interval(per_document: ArrayLike) -> tuple[float, float]:
    """A 95% interval of the mean. Pass per-document differences for a paired one."""
    values = np.asarray(per_document, dtype=np.float64)
    random = np.random.default_rng(0)
    means = [values[random.integers(len(values), size=len(values))].mean() for _ in range(_RESAMPLES)]
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)
