"""From one window's attention maps to a few numbers for each occurrence in it."""

import torch
from torch import Tensor

from ko_samrank.attention.windows import Window


def samrank_scores(maps: Tensor, sink: int) -> tuple[Tensor, Tensor]:
    """The paper's global and proportional score of each token, [head, token], from maps [head, from, to]."""
    received = maps.sum(1)
    received[:, sink] = 0
    inverse = torch.where(received > 1e-30, 1 / received, 0)
    # As a row times a matrix this is ten times faster than as a matrix times a column.
    return received, (inverse[:, None] @ maps.mT)[:, 0]


class WindowReducer:
    """Gives [occurrence, head, kind] sums in the order of `readings.KINDS`. Its indices serve every layer."""

    def __init__(self, window: Window, *, is_decoder: bool, samrank_only: bool, device: torch.device) -> None:
        self._is_decoder = is_decoder
        self._samrank_only = samrank_only
        self._starts = torch.as_tensor(window.starts, device=device)
        self._ends = torch.as_tensor(window.ends, device=device)
        self._holds_start = torch.as_tensor(window.holds_start, device=device)
        self._holds_end = torch.as_tensor(window.holds_end, device=device)
        length = len(window.ids)
        positions = torch.arange(length, device=device)[:, None]
        # Attention inside a phrase lies in a narrow band around the diagonal, so only that band is gathered.
        self._steps = torch.arange(int((window.ends - window.starts).max()), device=device)
        earlier = (positions - self._steps).clamp(min=0)
        self._backward = positions * length + earlier
        self._forward = earlier * length + positions
        self._span_tokens = (self._starts[:, None] + self._steps).clamp(max=length - 1)
        self._in_span = self._steps < (self._ends - self._starts)[:, None]

    def __call__(self, maps: Tensor) -> Tensor:
        per_token = list(samrank_scores(maps, sink=0 if self._is_decoder else -1))
        if self._samrank_only:
            return self._span_sums(per_token).transpose(0, 1)
        # Nothing looks forward in a decoder, so its last token stands in for the first.
        per_token.append(maps[:, -1 if self._is_decoder else 0])
        per_token.append(maps[:, :, 0] if self._is_decoder else maps[:, :, 0] + maps[:, :, -1])
        across = torch.nn.functional.pad(maps.diagonal(1, 1, 2) + maps.diagonal(-1, 1, 2), (1, 1))
        left, right = across[:, self._starts] * self._holds_start, across[:, self._ends] * self._holds_end
        per_span = torch.stack([self._inside(maps), left, right], dim=2)
        return torch.cat([self._span_sums(per_token), per_span], dim=2).transpose(0, 1)

    def _span_sums(self, per_token: list[Tensor]) -> Tensor:
        # In float32, the difference of two running sums would lose a small reading.
        running = torch.nn.functional.pad(torch.stack(per_token, dim=2).double().cumsum(1), (0, 0, 1, 0))
        return (running[:, self._ends] - running[:, self._starts]).float()

    def _inside(self, maps: Tensor) -> Tensor:
        flat = maps.flatten(1)
        pairs = flat[:, self._backward] + flat[:, self._forward]
        pairs[:, :, 0] /= 2
        with_earlier_tokens = pairs.cumsum(2)
        return (with_earlier_tokens[:, self._span_tokens, self._steps] * self._in_span).sum(2)
