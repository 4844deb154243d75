"""One point of the search's grid."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Setting:
    """`heads` is how many are read, all within the first `depth` layers."""

    scorer: Literal["head", "ensemble", "ranker"]
    depth: int
    heads: int
    penalty: float | None = None
    length_exponent: float | None = None

    @property
    def cost(self) -> tuple[int, int]:
        return self.depth, self.heads

    def __str__(self) -> str:
        kind = {"head": "one head", "ensemble": f"the mean of {self.heads} heads"}.get(self.scorer)
        detail = f"length exponent {self.length_exponent}" if kind else f"penalty {self.penalty}"
        return f"{kind or f'a ranker over {self.heads} heads'} down to layer {self.depth}, {detail}"


def depths_to_try(layer_count: int, max_layer: int) -> list[int]:
    return sorted({min(max_layer, max(1, quarter * layer_count // 4)) for quarter in range(1, 5)})
