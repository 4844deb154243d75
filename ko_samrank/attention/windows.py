"""Cutting a page into equal windows, and finding each occurrence's tokens in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ko_samrank.arrays import Bools, Ints
from ko_samrank.attention.tokenizer import Tokens


@dataclass(frozen=True)
class Window:
    """A model input. The other arrays have an entry for each occurrence that lies in it, wholly or in part."""

    ids: Ints
    occurrences: Ints
    starts: Ints
    ends: Ints
    holds_start: Bools
    holds_end: Bools


def cut_windows(
    tokens: Tokens, starts: Ints, ends: Ints, size: int, prefix: Sequence[int], suffix: Sequence[int]
) -> Iterator[Window]:
    """`starts` (ascending) and `ends` are characters. A token belongs to every occurrence that it overlaps."""
    first_tokens = np.searchsorted(tokens.ends, starts, side="right")
    end_tokens = np.searchsorted(tokens.starts, ends, side="left")
    reach = np.maximum.accumulate(end_tokens)
    total = len(tokens.ids)
    count = max(1, -(-total // (size - len(prefix) - len(suffix))))
    for low, high in pairwise(total * index // count for index in range(count + 1)):
        near = np.arange(np.searchsorted(reach, low, side="right"), np.searchsorted(first_tokens, high))
        inside = near[end_tokens[near] > np.maximum(first_tokens[near], low)]
        if len(inside):
            shift = len(prefix) - low
            yield Window(
                ids=np.array([*prefix, *tokens.ids[low:high], *suffix], dtype=np.int64),
                occurrences=inside,
                starts=np.maximum(first_tokens[inside], low) + shift,
                ends=np.minimum(end_tokens[inside], high) + shift,
                holds_start=first_tokens[inside] >= low,
                holds_end=end_tokens[inside] <= high,
            )


def batches_by_length(lengths: Sequence[int], most_tokens: int, *, pads: bool) -> Iterator[list[int]]:
    """Indices of windows, longest first. For a model that `pads`, padding is at most a twentieth of any row."""
    batch: list[int] = []
    tokens = 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batch and (tokens + lengths[index] > most_tokens or (pads and lengths[index] < 0.95 * lengths[batch[0]])):
            yield batch
            batch, tokens = [], 0
        tokens += lengths[index]
        batch.append(index)
    if batch:
        yield batch
