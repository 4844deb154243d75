"""What a window cannot show of a sentence: its place in the whole document, and how much it shares with the rest.

Checkpoints hold weights for these columns, so their meaning and order never change.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ko_samrank.arrays import Floats
from ko_samrank.text.keys import phrase_key

CUE_COUNT = 7


def sentence_cues(title: str, sentences: Sequence[str]) -> Floats:
    """[sentence, cue], each of about unit size."""
    title_pairs, pairs = _letter_pairs(title), list(map(_letter_pairs, sentences))
    sentence_counts = Counter(pair for each in pairs for pair in each)
    rows = [
        [
            np.log1p(min(index, 100)) - 2,
            index == 0,
            2 * index / len(sentences) - 1,
            np.log(min(len(sentence), 1000) / 80),
            5 * len(own & title_pairs) / len(own),
            3 * len(own & title_pairs) / len(title_pairs),
            2 * sum(np.log(min(sentence_counts[pair], 20)) for pair in own) / len(own) - 1,
        ]
        for index, (sentence, own) in enumerate(zip(sentences, pairs, strict=True))
    ]
    return np.array(rows, dtype=np.float32).reshape(-1, CUE_COUNT)


def _letter_pairs(text: str) -> set[str]:
    key = phrase_key(text)
    return {key[start : start + 2] for start in range(max(1, len(key) - 1))}
