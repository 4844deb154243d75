"""From scores to a list that a person would accept as tags."""

import heapq
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ko_samrank.arrays import Floats
from ko_samrank.candidates.abbreviations import abbreviation_pairs
from ko_samrank.candidates.finder import Candidates
from ko_samrank.documents import Keyphrase
from ko_samrank.scoring.redundancy import Redundancy

RANKER_DIVERSITY = 0.5
# An ensemble's scores lie closer together than probabilities do, so the same demotion moves a phrase further.
ENSEMBLE_DIVERSITY = 0.25


def select(
    found: Candidates, scores: Floats, *, top_k: int | None, min_score: float = 0.0, diversity: float
) -> list[Keyphrase]:
    occurrences = _occurrences_by_phrase(found)
    shown = np.round(scores, 6).tolist()
    eligible = [index for index in occurrences if shown[index] >= min_score]
    keyphrases = []
    for index in islice(_ranked(found, scores.tolist(), eligible, occurrences, diversity), top_k):
        spans = zip(found.starts[occurrences[index]].tolist(), found.ends[occurrences[index]].tolist(), strict=True)
        keyphrases.append(Keyphrase(found.texts[index], shown[index], *found.page.original_spans(spans)))
    return keyphrases


def _occurrences_by_phrase(found: Candidates) -> dict[int, list[int]]:
    """An abbreviation and its long form become one phrase: the one that is used more often, with the places of both."""
    occurrences: dict[int, list[int]] = {}
    for occurrence, owner in enumerate(found.owners.tolist()):
        occurrences.setdefault(owner, []).append(occurrence)
    for long, short in abbreviation_pairs(found):
        kept, joined = (short, long) if len(occurrences[short]) > len(occurrences[long]) else (long, short)
        both = sorted(occurrences[kept] + occurrences.pop(joined), key=lambda at: (found.starts[at], -found.ends[at]))
        occurrences[kept] = both[:1]
        for occurrence in both[1:]:
            if found.starts[occurrence] >= found.ends[occurrences[kept][-1]]:
                occurrences[kept].append(occurrence)
    return occurrences


def _ranked(
    found: Candidates, scores: list[float], eligible: list[int], occurrences: dict[int, list[int]], diversity: float
) -> Iterator[int]:
    """Best first. A tie goes to the longer phrase, then to the earlier one."""
    queue = [(-scores[index], -len(found.keys[index]), index) for index in eligible]
    heapq.heapify(queue)
    redundancy = Redundancy(found, occurrences)
    while queue:
        _, length, index = heapq.heappop(queue)
        if diversity > 0:
            if diversity == 1 and redundancy.is_nested(index):
                continue
            # Redundancy only grows, so a phrase that still leads after its own update leads for certain.
            entry = (-scores[index] * (1 - diversity) ** redundancy.of(index), length, index)
            if queue and entry > queue[0]:
                heapq.heappush(queue, entry)
                continue
            redundancy.add(index)
        yield index
