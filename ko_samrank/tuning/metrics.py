"""Matching phrases with labels, F1, and bootstrap intervals."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import regex
from numpy.typing import ArrayLike

from ko_samrank.documents import Document
from ko_samrank.text.cleaning import clean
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
        is_english = not _KOREAN_OR_CHINESE.search(document.title + document.text)
        key_of = english_key if is_english else phrase_key
        label_key = str.lower if is_english and stemmed else key_of
        return cls(frozenset(map(label_key, document.keyphrases)) - {""}, key_of)

    def hits(self, phrases: Iterable[str]) -> list[bool]:
        """For each distinct phrase, in order: is it a label?"""
        return [key in self.keys for key in dict.fromkeys(map(self.key_of, phrases))]

    def f1(self, phrases: Iterable[str], k: int) -> float:
        return 2 * sum(self.hits(phrases)[:k]) / (k + len(self.keys))


@cache
def _porter_stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return lru_cache(maxsize=100_000)(PorterStemmer().stem)


def english_key(phrase: str) -> str:
    return " ".join(map(_porter_stemmer(), phrase.lower().split()))


def present_labels(document: Document) -> list[str]:
    """The labels that the title or the text spells out, whatever the spacing."""
    title, text = phrase_key(clean(document.title).text), phrase_key(clean(document.text).text)
    return [label for label in document.keyphrases if (key := phrase_key(label)) and (key in title or key in text)]


def bootstrap_interval(per_document: ArrayLike) -> tuple[float, float]:
    """A 95% interval of the mean. Pass per-document differences for a paired one."""
    values = np.asarray(per_document, dtype=np.float64)
    random = np.random.default_rng(0)
    means = [values[random.integers(len(values), size=len(values))].mean() for _ in range(_RESAMPLES)]
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)
