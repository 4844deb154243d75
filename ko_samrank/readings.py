"""What the attention stage hands to the scoring stage."""

from dataclasses import dataclass, replace

from ko_samrank.arrays import Floats, Ints
from ko_samrank.heads import Head

# Profiles store weights under these names, so a name's meaning never changes (docs/profiles.md).
SAMRANK_KINDS = ("global", "proportional")
TOKEN_KINDS = (*SAMRANK_KINDS, "first", "sink", "inside")
EDGE_KINDS = ("left", "right")
KINDS = (*TOKEN_KINDS, *EDGE_KINDS)


@dataclass(frozen=True)
class Readings:
    """`values[candidate, head, kind]`: a mean over the candidate's tokens, or for an edge over its occurrences."""

    heads: tuple[Head, ...]
    values: Floats
    token_counts: Floats  # summed over all occurrences
    occurrence_counts: Ints

    def of_heads(self, heads: tuple[Head, ...]) -> "Readings":
        return replace(self, heads=heads, values=self.values[:, [self.heads.index(head) for head in heads]])
