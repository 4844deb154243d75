"""Labelled documents, read once by the model and kept for every fit that follows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ko_samrank.arrays import Bools, Floats
from ko_samrank.candidates.finder import Candidates
from ko_samrank.documents import Document
from ko_samrank.readings import SAMRANK_KINDS, Readings
from ko_samrank.scoring.ensemble import Ensemble
from ko_samrank.scoring.features import Features
from ko_samrank.scoring.ranker import Ranker
from ko_samrank.scoring.selection import select
from ko_samrank.tuning.metrics import Gold

REPORTED_CUTOFF = 5
_QUALITY_DEPTH = 10


@dataclass(frozen=True)
class Sample:
    """`samrank` keeps the paper's two readings for ensembles; the rest are in `features`, for the ranker."""

    document: Document
    gold: Gold
    found: Candidates
    is_label: Bools
    samrank: Readings
    features: Features
    importance: float = 1.0

    @classmethod
    def of(cls, document: Document, found: Candidates, readings: Readings) -> "Sample":
        gold = Gold.of(document)
        is_label = np.array([gold.key_of(text) in gold.keys for text in found.texts])
        values = readings.values[:, :, : len(SAMRANK_KINDS)].copy()
        samrank = Readings(readings.heads, values, readings.token_counts, readings.occurrence_counts)
        return cls(document, gold, found, is_label, samrank, Features.of(found, readings))

    def scores(self, scorer: Ranker | Ensemble) -> Floats:
        if isinstance(scorer, Ranker):
            return scorer.probabilities(self.features)
        return scorer.score(self.found, self.samrank)

    def phrases(self, scores: Floats, diversity: float) -> list[str]:
        """What extraction would return."""
        return [phrase.text for phrase in select(self.found, scores, top_k=2 * REPORTED_CUTOFF, diversity=diversity)]

    def f1(self, scores: Floats, diversity: float) -> float:
        return self.gold.f1(self.phrases(scores, diversity), REPORTED_CUTOFF)

    def f1_by_cutoff(self, scores: Floats) -> Floats:
        """[k - 1, ranking]: F1@k of the raw order, for each column of [candidate, ranking] scores."""
        top = np.argsort(-scores, axis=0, kind="stable")[:_QUALITY_DEPTH]
        hits = np.zeros((_QUALITY_DEPTH, scores.shape[1]))
        hits[: len(top)] = self.is_label[top]
        f1: Floats = 2 * hits.cumsum(axis=0) / (np.arange(1, _QUALITY_DEPTH + 1)[:, None] + len(self.gold.keys))
        return f1


def quality(f1_by_cutoff: Floats) -> Floats:
    """What choices are made by: F1 averaged over the cutoffs 1 to 10, which is steadier than F1 at one."""
    mean: Floats = f1_by_cutoff.mean(axis=-2)
    return mean


def pick(samples: Sequence[Sample], chosen: Bools) -> list[Sample]:
    return [sample for sample, is_chosen in zip(samples, chosen, strict=True) if is_chosen]
