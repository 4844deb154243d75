"""SAMRank's phrase score, for one head or as the mean over several."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from ko_samrank.arrays import Floats
from ko_samrank.candidates.finder import Candidates
from ko_samrank.errors import OptionError, check_choice, check_number
from ko_samrank.heads import Head
from ko_samrank.readings import Readings

TokenScore = Literal["both", "global", "proportional"]
Aggregation = Literal["korean", "paper"]

KIND_SLICES = {"both": slice(0, 2), "global": slice(0, 1), "proportional": slice(1, 2)}


@dataclass(frozen=True)
class Ensemble:
    heads: tuple[Head, ...]
    token_score: TokenScore = "both"
    aggregation: Aggregation = "korean"
    length_exponent: float = 0.5

    def __post_init__(self) -> None:
        check_choice("token_score", self.token_score, get_args(TokenScore))
        check_choice("aggregation", self.aggregation, get_args(Aggregation))
        check_number("length_exponent", self.length_exponent, 0, 2)
        if not self.heads:
            raise OptionError("An ensemble needs at least one head.")

    def score(self, found: Candidates, readings: Readings) -> Floats:
        """Each candidate's share of the document's best score."""
        scores = self.by_head(readings, self.token_score).mean(axis=1)
        shares: Floats = scores / max(scores.max(initial=0.0), 1e-30)
        return shares

    def by_head(self, readings: Readings, token_score: TokenScore) -> Floats:
        exponent = self.length_exponent if self.aggregation == "korean" else 0.0
        return head_scores(readings.of_heads(self.heads), exponent, token_score)


def head_scores(readings: Readings, length_exponent: float, token_score: TokenScore = "both") -> Floats:
    """[candidate, head]: token scores summed over all occurrences, over (tokens per occurrence) ^ exponent."""
    means = readings.values[:, :, KIND_SLICES[token_score]].sum(axis=2, dtype=np.float64)
    length = np.maximum(readings.token_counts / readings.occurrence_counts, 1)
    scores: Floats = means * (readings.token_counts / length**length_exponent)[:, None]
    return scores
