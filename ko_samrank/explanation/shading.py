"""Cutting the caller's text into pieces that each have one shade and one highlight."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ko_samrank.arrays import Floats
from ko_samrank.candidates.finder import Candidates
from ko_samrank.documents import Span

# A full stop can draw a hundred times a word's attention, and would leave everything else white.
_LIGHTEST, _DARKEST = 5, 95


class Piece(NamedTuple):
    text: str
    score: float
    shade: float
    is_in_phrase: bool
    ranks_ending: list[int]


def best_phrase_scores(found: Candidates, scores: Floats) -> dict[Span, float]:
    """A ranker scores no tokens, so each morpheme takes the score of the best candidate that holds it."""
    best = np.zeros(len(found.parts))
    for first, last, score in zip(found.first_parts, found.last_parts, scores[found.owners], strict=True):
        best[first : last + 1] = best[first : last + 1].clip(score)
    return {(part.start, part.end): score for part, score in zip(found.parts, best.tolist(), strict=True)}


def shade_range(scores: Sequence[float]) -> tuple[float, float]:
    low, high = np.percentile(scores or [0], [_LIGHTEST, _DARKEST]).tolist()
    return low, max(high, low + 1e-9)


def cut_pieces(
    text: str, tokens: Mapping[Span, float], phrases: Sequence[Sequence[Span]], limits: tuple[float, float]
) -> list[Piece]:
    """`phrases` holds each listed phrase's spans, in rank order. The pieces join to give the text."""
    scores, is_in_phrase = np.zeros(len(text)), np.zeros(len(text), dtype=bool)
    cuts = {0, len(text)}
    for (start, end), score in tokens.items():
        scores[start:end] = score
        cuts.update((start, end))
    ranks_ending = defaultdict(list)
    for rank, spans in enumerate(phrases, 1):
        for start, end in spans:
            is_in_phrase[start:end] = True
            cuts.update((start, end))
            ranks_ending[end].append(rank)
    shades = np.interp(scores, limits, (0, 1))
    return [
        Piece(text[start:end], scores[start], shades[start], is_in_phrase[start], ranks_ending[end])
        for start, end in pairwise(sorted(cuts))
    ]
