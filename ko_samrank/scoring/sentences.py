"""Key sentences: scoring them from the keyphrase scores, and choosing among scored ones."""

from collections.abc import Callable, Sequence

import numpy as np
import regex

from ko_samrank.arrays import Floats
from ko_samrank.candidates.finder import Candidates
from ko_samrank.documents import Document, Sentence, Span
from ko_samrank.text.keys import phrase_key
from ko_samrank.text.page import Page
from ko_samrank.text.sentences import sentence_spans

# Chosen on press releases from the training and dev files.
_LENGTH_FLOOR, _POSITION_EXPONENT, _SHARE_LEFT_TO_REPEATS = 20, 0.2, 0.5
# Chinese has no spaces, and its words have about two characters.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}](?![가-힣])|[\p{L}\p{N}]+")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{7}")


def key_sentences(
    document: Document, found: Candidates, phrase_scores: Floats, count: int, *, block_trigrams: bool
) -> list[Sentence]:
    """A sentence scores the weight of its distinct phrases for its length, and a little less the later it comes."""
    spans = sentence_spans(found.page.body.text)
    starts, ends = np.array(spans, dtype=np.int64).reshape(-1, 2).T
    places = np.searchsorted(starts, found.starts - found.page.body_start, side="right") - 1
    places, owners = np.unique(np.stack([places, found.owners])[:, places >= 0], axis=1)
    weights = np.sqrt(phrase_scores)
    position = (1.0 + np.arange(len(spans))) ** -_POSITION_EXPONENT

    def scores_after(chosen: int | None) -> Floats:
        weights[owners[places == chosen]] *= _SHARE_LEFT_TO_REPEATS
        totals = np.bincount(places, weights[owners], len(spans)) + 1e-9  # with no phrases, position still counts
        scores: Floats = totals / np.where(totals > 1e-9, ends - starts + _LENGTH_FLOOR, 1) * position
        return scores

    scores = scores_after(None)
    shares = scores / scores.max(initial=1e-30)
    return choose_sentences(
        document, found.page, spans, shares, count, block_trigrams=block_trigrams, rescore=scores_after
    )


def choose_sentences(
    document: Document,
    page: Page,
    spans: Sequence[Span],
    scores: Floats,
    count: int,
    *,
    block_trigrams: bool,
    rescore: Callable[[int], Floats] | None = None,
) -> list[Sentence]:
    """The best `count` of these spans of the page's body, in document order. `rescore` reorders after each choice."""
    chosen: list[int] = []
    taken: set[tuple[str, ...]] = set()
    is_left, order = np.ones(len(spans), dtype=bool), scores
    while len(chosen) < count and is_left.any():
        index = int(np.where(is_left, order, -1).argmax())
        is_left[index] = False
        trigrams = _trigrams(page.body.text[slice(*spans[index])])
        if not block_trigrams or taken.isdisjoint(trigrams):
            chosen.append(index)
            taken |= trigrams
            order = rescore(index) if rescore else order
    originals = ((index, page.body.original_span(*spans[index])) for index in sorted(chosen))
    return [Sentence(document.text[slice(*span)], round(float(scores[index]), 6), span) for index, span in originals]


def _trigrams(sentence: str) -> set[tuple[str, ...]]:
    """A sentence of fewer words stands for itself, so that it still blocks its repeats."""
    words, size = list(map(phrase_key, _WORD.findall(sentence))), 6 if _UNSPACED.search(sentence) else 3
    return {tuple(words[start : start + size]) for start in range(max(1, len(words) - size + 1))}
