"""Choosing the heads of an ensemble from samples."""

from collections.abc import Sequence

import numpy as np

from ko_samrank.arrays import Floats
from ko_samrank.scoring.ensemble import Ensemble, head_scores
from ko_samrank.tuning.samples import Sample, quality
from ko_samrank.tuning.settings import Setting

LENGTH_EXPONENTS = (0.0, 0.25, 0.5, 0.75)
_SIZES = (1, 2, 3, 5, 10, 20)


def ensemble_settings(depths: Sequence[int], heads_per_layer: int) -> list[Setting]:
    return [
        Setting("head" if size == 1 else "ensemble", depth, size, length_exponent=exponent)
        for depth in depths
        for size in _SIZES
        if size <= depth * heads_per_layer
        for exponent in LENGTH_EXPONENTS
    ]


def single_head_f1(samples: Sequence[Sample]) -> Floats:
    """[sample, exponent, k - 1, head]. It involves no choice, so one table serves every fold."""
    return np.array(
        [[sample.f1_by_cutoff(head_scores(sample.samrank, a)) for a in LENGTH_EXPONENTS] for sample in samples],
        dtype=np.float32,
    )


class EnsembleLearner:
    def __init__(self, samples: Sequence[Sample], head_f1: Floats) -> None:
        """`head_f1` is these samples' part of `single_head_f1`."""
        self._heads = samples[0].samrank.heads
        self._best_first = np.argsort(-quality(head_f1).mean(axis=0), axis=1, kind="stable")

    def fit(self, setting: Setting) -> Ensemble:
        exponent = setting.length_exponent or 0.0
        ranked = (self._heads[index] for index in self._best_first[LENGTH_EXPONENTS.index(exponent)])
        best = [head for head in ranked if head.layer <= setting.depth][: setting.heads]
        return Ensemble(tuple(sorted(best)), length_exponent=exponent)
