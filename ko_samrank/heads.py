"""Naming attention heads. Layers and heads count from 1, as in the paper."""

import operator
import re
from collections.abc import Iterable
from typing import NamedTuple

from ko_samrank.errors import OptionError


class Head(NamedTuple):
    layer: int
    head: int

    def __str__(self) -> str:
        return f"L{self.layer}H{self.head}"

    @classmethod
    def parse(cls, text: str) -> "Head":
        match = re.fullmatch(r"L([1-9]\d{0,3})H([1-9]\d{0,3})", text.strip(), re.IGNORECASE)
        if not match:
            raise OptionError(f"{text!r} is not a head: write it like L3H11, counting layers and heads from 1.")
        return cls(int(match[1]), int(match[2]))


def as_heads(heads: Iterable[tuple[int, int]]) -> tuple[Head, ...]:
    """Check a user's heads, and put them in the model's order."""
    try:
        checked = {Head(operator.index(layer), operator.index(head)) for layer, head in heads}
    except (TypeError, ValueError):
        checked = set()
    if not checked or any(min(head) < 1 for head in checked):
        raise OptionError(f"heads cannot be {heads!r}: give (layer, head) pairs that count from 1, like [(3, 11)].")
    return tuple(sorted(checked))


def heads_of_layers(layers: Iterable[int], heads_per_layer: int) -> tuple[Head, ...]:
    return tuple(Head(layer, head) for layer in layers for head in range(1, heads_per_layer + 1))
