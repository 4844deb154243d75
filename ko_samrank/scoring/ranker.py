"""A logistic model over a candidate's features. Its score is the probability of being a keyphrase."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ko_samrank.arrays import Floats
from ko_samrank.candidates.finder import Candidates
from ko_samrank.errors import OptionError
from ko_samrank.heads import Head
from ko_samrank.readings import KINDS, Readings
from ko_samrank.scoring.features import WORD_FEATURES, Features, reading_name
from ko_samrank.scoring.surface import surface_names

_LARGEST_WEIGHT = 1e6


@dataclass(frozen=True)
class Ranker:
    """A feature with no entry in `weights` weighs nothing, so later releases can add features."""

    heads: tuple[Head, ...]
    bias: float
    weights: Mapping[str, float] = field(repr=False)

    def __post_init__(self) -> None:
        known = set(dense_names(self.heads))
        for name, weight in {"bias": self.bias, **self.weights}.items():
            if not math.isfinite(weight) or abs(weight) > _LARGEST_WEIGHT:
                raise OptionError(f"The weight of {name!r} cannot be {weight}.")
        for name in self.weights:
            if name not in known and not name.startswith(WORD_FEATURES):
                raise OptionError(f"{name!r} is not a feature that this release knows, or reads a head not listed.")

    def score(self, found: Candidates, readings: Readings) -> Floats:
        return self.probabilities(Features.of(found, readings))

    def probabilities(self, features: Features) -> Floats:
        surface_weights, attention_weights = self.dense_weights(features.heads)
        logits = self.word_logits(features)
        # einsum, unlike a matrix product, starts no threads to compete with the model's.
        logits += np.einsum("cf,f->c", features.surface, surface_weights)
        logits += np.einsum("cf,f->c", features.attention.reshape(len(logits), -1), attention_weights.ravel())
        return logistic(logits + self.bias)

    def word_logits(self, features: Features) -> Floats:
        weight = self.weights.get
        return np.array(
            [weight(whole, 0.0) + weight(first, 0.0) + weight(last, 0.0) for whole, first, last in features.words]
        )

    def dense_weights(self, heads: Sequence[Head]) -> tuple[Floats, Floats]:
        """The weights of the surface features, and [head, kind] those of these heads' readings."""
        surface_weights, by_head = self._vectors
        zeros = np.zeros(len(KINDS), dtype=np.float32)
        return surface_weights, np.array([by_head.get(head, zeros) for head in heads])

    def vector(self, names: Sequence[str]) -> Floats:
        return np.array([self.weights.get(name, 0.0) for name in names], dtype=np.float32)

    @cached_property
    def _vectors(self) -> tuple[Floats, dict[Head, Floats]]:
        by_head = {head: self.vector([reading_name(head, kind) for kind in KINDS]) for head in self.heads}
        return self.vector(surface_names()), by_head


def dense_names(heads: Sequence[Head]) -> list[str]:
    return [*surface_names(), *(reading_name(head, kind) for head in heads for kind in KINDS)]


def logistic(logits: Floats) -> Floats:
    probabilities: Floats = np.exp(-np.logaddexp(0, -logits))
    return probabilities
