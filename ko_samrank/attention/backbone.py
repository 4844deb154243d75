"""What `AttentionModel` needs from a network."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor

from ko_samrank.arrays import Ints

# Called with a row of the batch, a layer (from 1), and float32 maps [head, from, to] without padding.
Visitor = Callable[[int, int, Tensor], None]
# Layer (from 1) -> heads (from 0).
Wanted = Mapping[int, Sequence[int]]


@dataclass(frozen=True)
class Shape:
    family: str
    layers: int
    heads: int
    width: int
    vocabulary: int
    max_tokens: int


class Backbone(Protocol):
    shape: Shape
    is_decoder: bool
    pads: bool
    has_int8: bool

    def matrices(self) -> list[Tensor]:
        """The two-dimensional weights as they were saved, without the pooler's. Call it before `prepare`."""
        ...

    def prepare(self, wanted: Wanted, precision: str, device: torch.device) -> None:
        """Keep what these heads need, in this precision, on this device."""
        ...

    def visit_maps(self, windows: Sequence[Ints], visit: Visitor) -> None:
        """Run one batch. The maps that `prepare` named go to `visit` layer by layer, and are then let go."""
        ...
