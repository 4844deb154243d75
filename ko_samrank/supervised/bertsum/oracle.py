"""The sentences that come closest to a written summary."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

Grams = tuple[Counter[object], Counter[object]]


def greedy_sentences(summary: Sequence[str], sentences: Sequence[Sequence[str]], most: int = 3) -> list[int]:
    """From tokens: add the sentence that most raises ROUGE-1 plus ROUGE-2, for as long as one does."""
    wanted, offered = _grams(summary), list(map(_grams, sentences))
    chosen: list[int] = []
    held, best = _grams([]), 0.0
    while len(chosen) < most:
        trials = {
            index: (held[0] + grams[0], held[1] + grams[1])
            for index, grams in enumerate(offered)
            if index not in chosen
        }
        scores = {index: sum(map(_f1, grams, wanted)) for index, grams in trials.items()}
        winner = max(scores, key=scores.__getitem__, default=None)
        if winner is None or scores[winner] <= best:
            break
        chosen.append(winner)
        held, best = trials[winner], scores[winner]
    return sorted(chosen)


def _grams(tokens: Sequence[str]) -> Grams:
    return Counter(tokens), Counter(pairwise(tokens))


def _f1(got: Counter[object], wanted: Counter[object]) -> float:
    return 2 * (wanted & got).total() / max(got.total() + wanted.total(), 1)
