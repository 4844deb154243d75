"""TF-IDF on our own candidates: the baseline that needs no model."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ko_samrank.arrays import Floats
from ko_samrank.candidates.finder import Candidates


def tfidf_scores(collection: Sequence[Candidates]) -> list[Floats]:
    """Each candidate's share of its document's best score, with document frequencies from this collection."""
    frequencies = Counter(key for found in collection for key in found.keys)
    scores = []
    for found in collection:
        rarity = np.log((len(collection) + 1) / np.array([frequencies[key] for key in found.keys]))
        weighted = found.counts * rarity
        scores.append(weighted / weighted.max(initial=1e-30))
    return scores
