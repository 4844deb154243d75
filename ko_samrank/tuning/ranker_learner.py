"""Fitting rankers to samples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ko_samrank.arrays import Floats, Ints
from ko_samrank.heads import Head
from ko_samrank.readings import KINDS
from ko_samrank.scoring.ranker import Ranker, dense_names
from ko_samrank.scoring.surface import surface_names
from ko_samrank.tuning.logistic import Rows, fit_logistic
from ko_samrank.tuning.samples import Sample
from ko_samrank.tuning.settings import Setting

# A setting's penalty multiplies these. There are many readings, and they say much the same.
_SURFACE_PENALTY, _READING_PENALTY, _WORD_PENALTY, _BIAS_PENALTY = 1.5, 120.0, 1.0, 0.01
PENALTIES = (4.0, 1.0)
_FEW_HEADS = 24
_LEAST_DOCUMENTS_PER_WORD = 3
_MOST_WORDS = 5000
_SMALLEST_WORD_WEIGHT = 0.02

TRIAL_NEGATIVES = 6_000
FINAL_NEGATIVES = 80_000


def ranker_settings(depths: Sequence[int], heads_per_layer: int) -> list[Setting]:
    return [
        Setting("ranker", depth, heads, penalty=penalty)
        for depth in depths
        for heads in dict.fromkeys([depth * heads_per_layer, min(_FEW_HEADS, depth * heads_per_layer)])
        for penalty in PENALTIES
    ]


class RankerLearner:
    """Fits any setting to one set of samples, leaning on `prior` where they say little."""

    def __init__(self, samples: Sequence[Sample], prior: Ranker | None, *, negatives: int = TRIAL_NEGATIVES) -> None:
        self._heads = samples[0].features.heads
        self._prior = prior or Ranker((), -3.0, {})
        self._words = _vocabulary(samples, self._prior)
        self._rows = _training_rows(samples, self._words, self._prior, negatives)
        self._fits: dict[tuple[tuple[Head, ...], float], _Fit] = {}

    def fit(self, setting: Setting) -> Ranker:
        penalty = setting.penalty or 1.0
        heads = tuple(head for head in self._heads if head.layer <= setting.depth)
        fit = self._fit(heads, penalty)
        if setting.heads < len(heads):
            fit = self._fit(fit.strongest_heads(setting.heads), penalty)
        dense = dict(zip(dense_names(fit.heads), fit.weights.tolist(), strict=False))
        words = zip(self._words, fit.weights[len(dense) : -1].tolist(), strict=True)
        weights = dense | {word: weight for word, weight in words if abs(weight) >= _SMALLEST_WORD_WEIGHT}
        return Ranker(fit.heads, round(fit.weights[-1].item(), 5), {name: round(w, 5) for name, w in weights.items()})

    def _fit(self, heads: tuple[Head, ...], penalty: float) -> "_Fit":
        if (heads, penalty) not in self._fits:
            rows, surface = self._rows, len(surface_names())
            positions = np.array([self._heads.index(head) for head in heads], dtype=np.int64)
            readings = (surface + positions[:, None] * len(KINDS) + np.arange(len(KINDS))).ravel()
            dense = rows.dense.take(np.concatenate([np.arange(surface), readings]), axis=1)
            centre = np.append(self._prior.vector([*dense_names(heads), *self._words]), self._prior.bias)
            penalties = np.repeat(
                [penalty * _SURFACE_PENALTY, penalty * _READING_PENALTY, _WORD_PENALTY, _BIAS_PENALTY],
                [surface, len(readings), len(self._words), 1],
            )
            start = next((fit.weights for fit in self._fits.values() if fit.heads == heads), None)
            weights = fit_logistic(Rows(dense, rows.sparse, rows.targets, rows.importance), centre, penalties, start)
            self._fits[heads, penalty] = _Fit(heads, weights)
        return self._fits[heads, penalty]


@dataclass(frozen=True)
class _Fit:
    heads: tuple[Head, ...]
    weights: Floats

    def strongest_heads(self, count: int) -> tuple[Head, ...]:
        by_head = self.weights[len(surface_names()) :][: len(self.heads) * len(KINDS)].reshape(-1, len(KINDS))
        order = np.argsort(-np.linalg.norm(by_head, axis=1), kind="stable")
        return tuple(sorted(self.heads[index] for index in order[:count]))


def _vocabulary(samples: Sequence[Sample], prior: Ranker) -> list[str]:
    """The prior's words, and those that several documents share."""
    counts = Counter(word for sample in samples for word in {word for row in sample.features.words for word in row})
    common = sorted(counts, key=lambda word: (-counts[word], word))[:_MOST_WORDS]
    known = set(prior.weights) - set(dense_names(prior.heads))
    return sorted(known.union(word for word in common if counts[word] >= _LEAST_DOCUMENTS_PER_WORD))


def _training_rows(samples: Sequence[Sample], words: Sequence[str], prior: Ranker, negatives: int) -> Rows:
    """Every label and a sample of the rest, drawn mostly from the near misses and weighted to stand for all."""
    targets = np.concatenate([sample.is_label for sample in samples])
    chances = np.ones(len(targets))
    negatives = max(negatives, 3 * int(targets.sum()))
    if (~targets).sum() > negatives:
        likelihood = np.sqrt(np.concatenate([sample.scores(prior) for sample in samples])) + 0.01
        chances = np.where(targets, 1, np.minimum(1, likelihood * negatives / likelihood[~targets].sum()))
    is_kept = np.random.default_rng(0).random(len(targets)) < chances
    kept: list[Ints] = [
        np.flatnonzero(part) for part in np.split(is_kept, np.cumsum([len(sample.found) for sample in samples])[:-1])
    ]

    column_of = {word: column for column, word in enumerate(words)}
    dense, columns, row_ends = [], [], [0]
    for sample, rows in zip(samples, kept, strict=True):
        features = sample.features
        attention = features.attention.reshape(len(features.surface), -1)
        dense.append(np.hstack([features.surface[rows], attention[rows]]))
        for row in rows:
            columns += [column_of[word] for word in features.words[row] if word in column_of]
            row_ends.append(len(columns))
    indicators = sparse.csr_array((np.ones(len(columns)), columns, row_ends), shape=(len(row_ends) - 1, len(words)))
    importance = np.repeat([sample.importance for sample in samples], list(map(len, kept))) / chances[is_kept]
    return Rows(np.concatenate(dense), indicators, targets[is_kept].astype(np.float64), importance)
