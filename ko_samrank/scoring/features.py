"""The ranker's input: surface features, attention readings and words, each under a lasting name."""

from dataclasses import dataclass

import numpy as np

from ko_samrank.arrays import Floats
from ko_samrank.candidates.finder import Candidates
from ko_samrank.heads import Head
from ko_samrank.readings import Readings
from ko_samrank.scoring.surface import surface_features
from ko_samrank.text.keys import phrase_key

WORD_FEATURES = ("phrase=", "first_word=", "last_word=")
_FLOOR = 0.001


@dataclass(frozen=True)
class Features:
    """`attention[candidate, head, kind]` is logged, and centred within the document."""

    surface: Floats
    heads: tuple[Head, ...]
    attention: Floats
    words: list[tuple[str, ...]]

    @classmethod
    def of(cls, found: Candidates, readings: Readings) -> "Features":
        attention = readings.values + np.float32(_FLOOR)
        np.log(attention, out=attention)
        attention -= attention.mean(axis=0, dtype=np.float64).astype(np.float32)
        return cls(surface_features(found), readings.heads, attention, _word_features(found))


def reading_name(head: Head, kind: str) -> str:
    return f"{head}:{kind}"


def _word_features(found: Candidates) -> list[tuple[str, ...]]:
    """These let a profile learn a domain's recurring tags, and the words that its tags never end in."""

    part_keys = [phrase_key(found.page.text[part.start : part.end]) for part in found.parts]
    first_occurrences = np.unique(found.owners, return_index=True)[1]
    firsts, lasts = found.first_parts[first_occurrences].tolist(), found.last_parts[first_occurrences].tolist()
    phrase, first_word, last_word = WORD_FEATURES
    return [
        (phrase + key, first_word + part_keys[first], last_word + part_keys[last])
        for key, first, last in zip(found.keys, firsts, lasts, strict=True)
    ]
