"""Nested cross-validation: choosing a setting, and measuring the whole choice on documents that had no say in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ko_samrank.arrays import Bools, Floats
from ko_samrank.scoring.ensemble import Ensemble
from ko_samrank.scoring.ranker import Ranker
from ko_samrank.tuning.ensemble_learner import EnsembleLearner, single_head_f1
from ko_samrank.tuning.ranker_learner import FINAL_NEGATIVES, TRIAL_NEGATIVES, RankerLearner
from ko_samrank.tuning.samples import Sample, pick, quality
from ko_samrank.tuning.settings import Setting

FOLDS = 5
ROUNDS = FOLDS + FOLDS * (FOLDS - 1) // 2 + 1
# With few documents nearly everything is within noise, so what is given up for a cheaper setting has a ceiling.
_MOST_GIVEN_UP = 0.005

Scorer = Ranker | Ensemble


@dataclass(frozen=True)
class Outcome:
    """`setting_f1[sample, k - 1, setting]` and `held_out` come from fits that never saw the sample.

    The setting behind `held_out` was chosen without the sample too.
    """

    chosen: Setting
    scorer: Scorer
    setting_f1: Floats
    head_f1: Floats
    held_out: list[Scorer]


def cross_validate(
    samples: Sequence[Sample],
    settings: Sequence[Setting],
    prior: Ranker | None,
    advance: Callable[[int], None] = lambda _: None,
) -> Outcome:
    folds = np.random.default_rng(0).permutation(len(samples)) % FOLDS
    head_f1 = single_head_f1(samples)

    def fit(training: Bools, wanted: Sequence[Setting], negatives: int = TRIAL_NEGATIVES) -> list[Scorer]:
        chosen = pick(samples, training)
        ensembles = EnsembleLearner(chosen, head_f1[training])
        needs_ranker = any(setting.scorer == "ranker" for setting in wanted)
        rankers = RankerLearner(chosen, prior, negatives=negatives) if needs_ranker else ensembles
        scorers = [(rankers if setting.scorer == "ranker" else ensembles).fit(setting) for setting in wanted]
        advance(1)
        return scorers

    # A fit without folds a and b is an inner fit twice: it tests a for the outer fold b, and b for a.
    inner: list[list[Floats]] = [[] for _ in range(FOLDS)]
    for a, b in combinations(range(FOLDS), 2):
        scorers = fit((folds != a) & (folds != b), settings)
        inner[a].append(_measure(pick(samples, folds == b), scorers))
        inner[b].append(_measure(pick(samples, folds == a), scorers))

    tables, winners = [], []
    for fold in range(FOLDS):
        scorers = fit(folds != fold, settings)
        tables.append(_measure(pick(samples, folds == fold), scorers))
        winners.append(scorers[choose(settings, quality(np.concatenate(inner[fold])))])
    setting_f1 = np.concatenate(tables)[np.argsort(np.argsort(folds, kind="stable"))]

    chosen = settings[choose(settings, quality(setting_f1))]
    [scorer] = fit(folds >= 0, [chosen], FINAL_NEGATIVES)
    return Outcome(chosen, scorer, setting_f1, head_f1, [winners[fold] for fold in folds])


def choose(settings: Sequence[Setting], qualities: Floats) -> int:
    """The cheapest setting within one standard error of the best, paired over [document, setting]."""
    means = qualities.mean(axis=0)
    gaps = qualities[:, [means.argmax()]] - qualities
    noise = np.minimum(gaps.std(axis=0, ddof=1) / np.sqrt(len(gaps)), _MOST_GIVEN_UP)
    near_best = np.flatnonzero(gaps.mean(axis=0) <= noise).tolist()
    return int(min(near_best, key=lambda index: (settings[index].cost, -means[index])))


def _measure(samples: Sequence[Sample], scorers: Sequence[Scorer]) -> Floats:
    return np.array(
        [sample.f1_by_cutoff(np.stack([sample.scores(scorer) for scorer in scorers], axis=1)) for sample in samples],
        dtype=np.float32,
    )
