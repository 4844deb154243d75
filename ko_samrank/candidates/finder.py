"""The candidates of a page, each with all its occurrences."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ko_samrank.analyzers.protocol import Analyzer
from ko_samrank.arrays import Ints
from ko_samrank.candidates.lexicon import Lexicon, built_in_words
from ko_samrank.candidates.phrases import Bounds, cuts_word, phrase_bounds
from ko_samrank.candidates.runs import Joint, Part, find_runs
from ko_samrank.candidates.segmentation import find_units
from ko_samrank.text.keys import phrase_key
from ko_samrank.text.page import Page


@dataclass(frozen=True)
class Candidates:
    """Phrases in order of first appearance. The arrays have one entry an occurrence, in page order."""

    page: Page
    texts: list[str]
    keys: list[str]
    parts: list[Part]
    owners: Ints
    first_parts: Ints
    last_parts: Ints
    starts: Ints
    ends: Ints

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def counts(self) -> Ints:
        return np.bincount(self.owners, minlength=len(self))


class CandidateFinder:
    def __init__(self, analyzer: Analyzer, stopwords: Iterable[str] = (), user_words: Iterable[str] = ()) -> None:
        stopwords, user_words = list(stopwords), list(user_words)
        self._analyzer = analyzer
        self._user_words = Lexicon(user_words)
        self._stopwords = Lexicon([*built_in_words("korean_stop"), *stopwords])
        never_alone = {*built_in_words("korean_stop"), *built_in_words("korean_generic")}
        self._refused_keys = (never_alone - set(map(phrase_key, user_words))) | set(map(phrase_key, stopwords))

    def find(self, page: Page) -> Candidates:
        text = page.text
        parts: list[Part] = []
        places: dict[str, list[Bounds]] = {}
        for run in find_runs(text, find_units(text, self._analyzer, self._user_words), self._stopwords):
            for first, last in phrase_bounds(text, run):
                found = places.setdefault(phrase_key(text[run[first].start : run[last].end]), [])
                if not found or found[-1][1] < len(parts) + first:  # 하나 하나 하나 holds 하나 하나 once
                    found.append((len(parts) + first, len(parts) + last))
            parts += run
        places = {
            key: found
            for key, found in places.items()
            if key and key not in self._refused_keys and not _is_only_a_fragment(found, parts)
        }

        rows = sorted((*bounds, owner) for owner, found in enumerate(places.values()) for bounds in found)
        first_parts, last_parts, owners = np.array(rows, dtype=np.int64).reshape(-1, 3).T.copy()
        spellings = (
            Counter(text[parts[first].start : parts[last].end] for first, last in found) for found in places.values()
        )
        return Candidates(
            page=page,
            texts=[counted.most_common(1)[0][0] for counted in spellings],
            keys=list(places),
            parts=parts,
            owners=owners,
            first_parts=first_parts,
            last_parts=last_parts,
            starts=np.array([part.start for part in parts], dtype=np.int64)[first_parts],
            ends=np.array([part.end for part in parts], dtype=np.int64)[last_parts],
        )


def _is_only_a_fragment(found: list[Bounds], parts: list[Part]) -> bool:
    """환자 수용 is no candidate in a text that only says 응급환자 수용."""
    return all(
        cuts_word(parts, first, last) and any(part.joint is Joint.SPACE for part in parts[first + 1 : last + 1])
        for first, last in found
    )
