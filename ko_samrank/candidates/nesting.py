"""Occurrences that lie inside longer ones."""

import numpy as np

from ko_samrank.arrays import Bools, Floats, Ints
from ko_samrank.candidates.finder import Candidates


def stands_alone(starts: Ints, ends: Ints) -> Bools:
    """For spans ordered by start and then by end: which lie inside no other."""
    reach_before = np.concatenate([[-1], np.maximum.accumulate(ends)[:-1]])
    is_longest_from_start = np.append(starts[1:] != starts[:-1], True)
    alone: Bools = is_longest_from_start & (ends > reach_before)
    return alone


def paper_weights(found: Candidates, occurrences: Ints) -> Floats:
    """The paper's rule for one window: a single word takes the mean of the occurrences where it stands alone."""
    owners = found.owners[occurrences]
    is_one_word = np.array([" " not in found.texts[owner] for owner in owners])
    alone = stands_alone(found.starts[occurrences], found.ends[occurrences])
    _, groups = np.unique(owners, return_inverse=True)
    alone_counts = np.bincount(groups, weights=alone)[groups]
    return np.where(is_one_word, alone / np.maximum(alone_counts, 1), 1).astype(np.float32)
