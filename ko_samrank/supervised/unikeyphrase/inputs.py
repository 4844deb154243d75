"""A document as UniKeyphrase reads it, and its labels as tags and a target."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ko_samrank.arrays import Ints
from ko_samrank.attention.tokenizer import Tokens
from ko_samrank.documents import Document
from ko_samrank.supervised.encoder import Encoder
from ko_samrank.text.cleaning import clean
from ko_samrank.text.keys import phrase_key
from ko_samrank.text.page import Page
from ko_samrank.tuning.presence import label_spans, present_labels

# Tokens of absent phrases, with what separates and ends them. A window leaves this much room.
MOST_TARGET_TOKENS = 32


class Tag(IntEnum):
    OUTSIDE = 0
    BEGIN = 1
    INSIDE = 2


class Example(NamedTuple):
    """`ids` is [CLS] text [SEP]. Only a document's first window has a target."""

    ids: list[int]
    tags: list[int]
    target: list[int]


def window_slices(token_count: int, window: int) -> list[slice]:
    count = -(-token_count // (window - MOST_TARGET_TOKENS - 2))
    return [slice(*ends) for ends in pairwise(token_count * index // max(count, 1) for index in range(count + 1))]


def wrapped(ids: Ints, encoder: Encoder) -> list[int]:
    return [encoder.opening_id, *ids.tolist(), encoder.closing_id]


def examples_of(document: Document, encoder: Encoder, window: int) -> list[Example]:
    page, present = Page.of(document), present_labels(document)
    tokens = encoder.tokenizer.encode(page.text)
    tags = _tags(tokens, page.text, present)
    target = _target([label for label in document.keyphrases if label not in present], encoder)
    return [
        Example(
            wrapped(tokens.ids[part], encoder),
            [Tag.OUTSIDE, *tags[part].tolist(), Tag.OUTSIDE],
            [] if index else target,
        )
        for index, part in enumerate(window_slices(len(tokens.ids), window))
    ]


def _tags(tokens: Tokens, text: str, labels: Sequence[str]) -> Ints:
    """Every occurrence is tagged. Where two labels overlap, the longer wins."""
    tags = np.zeros(len(tokens.ids), dtype=np.int64)
    for start, end in sorted(label_spans(text, labels), key=lambda span: (span[0] - span[1], span[0])):
        covered = tags[np.searchsorted(tokens.ends, start, side="right") : np.searchsorted(tokens.starts, end)]
        if len(covered) and not covered.any():
            covered[:], covered[0] = Tag.INSIDE, Tag.BEGIN
    return tags


def _target(labels: Sequence[str], encoder: Encoder) -> list[int]:
    """The phrases that fit, with [CLS] between them and [SEP] after: every vocabulary has those, and no phrase does."""
    target: list[int] = []
    for label in dict.fromkeys(labels):
        ids = encoder.tokenizer.encode(clean(label).text).ids.tolist()
        is_spelled = phrase_key(label) and encoder.tokenizer.special_ids.isdisjoint(ids)
        if is_spelled and len(target) + len(ids) < MOST_TARGET_TOKENS:
            target += [*ids, encoder.opening_id]
    return [*target[:-1], encoder.closing_id]
