"""A score taken apart into terms that add up to it."""

import numpy as np

from ko_samrank.arrays import Floats
from ko_samrank.candidates.finder import Candidates
from ko_samrank.readings import KINDS, Readings
from ko_samrank.scoring.ensemble import Ensemble, TokenScore
from ko_samrank.scoring.features import Features
from ko_samrank.scoring.ranker import Ranker
from ko_samrank.scoring.surface import surface_groups

BASELINE = "average candidate"
_READING_GROUPS = {
    "attention received": ("global", "proportional", "first"),
    "attention within": ("inside", "sink"),
    "attention at edges": ("left", "right"),
}


def ranker_terms(ranker: Ranker, found: Candidates, readings: Readings) -> dict[str, Floats]:
    """Log-odds. Each term says how a candidate differs from the document's average one, which is the first term."""
    features = Features.of(found, readings)
    surface_weights, attention_weights = ranker.dense_weights(features.heads)
    by_kind = np.einsum("chk,hk->ck", features.attention, attention_weights, dtype=np.float64)
    terms = {name: by_kind[:, np.isin(KINDS, kinds)].sum(axis=1) for name, kinds in _READING_GROUPS.items()}
    by_feature, groups = features.surface.astype(np.float64) * surface_weights, surface_groups()
    terms |= {name: by_feature[:, np.equal(groups, name)].sum(axis=1) for name in dict.fromkeys(groups)}
    terms["known words"] = ranker.word_logits(features)
    average = ranker.bias + sum(term.mean() for term in terms.values())
    return {BASELINE: np.full(len(found), average)} | {name: term - term.mean() for name, term in terms.items()}


def ensemble_terms(ensemble: Ensemble, readings: Readings) -> dict[str, Floats]:
    """Shares of the document's best score, by head and token score."""
    kinds: list[TokenScore] = ["global", "proportional"] if ensemble.token_score == "both" else [ensemble.token_score]
    by_kind = {kind: ensemble.by_head(readings, kind) for kind in kinds}
    best = max(ensemble.by_head(readings, ensemble.token_score).sum(axis=1).max(), 1e-30)
    return {
        f"{head} {kind}": by_kind[kind][:, index] / best for index, head in enumerate(ensemble.heads) for kind in kinds
    }
