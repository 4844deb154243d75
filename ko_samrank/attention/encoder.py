"""BERT's forward pass, cut down to what the attention maps need.

Windows lie end to end, so nothing is padded. A map that is read also makes its layer's output, and the last layer
computes only the queries and keys of the heads that are read.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ko_samrank.arrays import Ints
from ko_samrank.attention.backbone import Visitor, Wanted
from ko_samrank.attention.bert_weights import BertWeights
from ko_samrank.attention.linear import make_linear


class PackedEncoder:
    is_decoder = False
    pads = False
    has_int8 = True

    def __init__(self, weights: BertWeights) -> None:
        self.shape = weights.shape
        self._weights = weights

    def matrices(self) -> list[Tensor]:
        return [tensor for tensor in self._weights.tensors.values() if tensor.ndim == 2]

    def prepare(self, wanted: Wanted, precision: str, device: torch.device) -> None:
        weights, depth = self._weights, max(wanted)
        self._device = device
        # The word table is most of the model. It stays in its file, and only the rows in use are ever read.
        self._words, positions, types = (
            weights.tensors[f"embeddings.{table}_embeddings.weight"] for table in ("word", "position", "token_type")
        )
        self._positions = (positions[weights.first_position :].float() + types[0].float()).to(device)
        self._norm = _Norm(weights, "embeddings.LayerNorm", device)
        self._layers = [
            _Layer(weights, number, wanted.get(number, ()), precision, device, is_last=number == depth)
            for number in range(1, depth + 1)
        ]

    def visit_maps(self, windows: Sequence[Ints], visit: Visitor) -> None:
        lengths = [len(window) for window in windows]
        words = self._words.index_select(0, torch.from_numpy(np.concatenate(windows))).to(self._device, torch.float32)
        hidden = self._norm(words.add_(torch.cat([self._positions[:length] for length in lengths])))
        ends = np.cumsum(lengths)
        edges = torch.from_numpy(np.stack([ends - lengths, ends - 1], axis=1))
        for layer in self._layers:
            hidden = layer(hidden, lengths, edges, visit)


class _Norm:
    def __init__(self, weights: BertWeights, name: str, device: torch.device) -> None:
        self._weight, self._bias = (tensor.to(device) for tensor in weights.pair(name))
        self._epsilon = weights.epsilon

    def __call__(self, hidden: Tensor) -> Tensor:
        return functional.layer_norm(hidden, hidden.shape[1:], self._weight, self._bias, self._epsilon)


class _Layer:
    """Only the matrix products run in reduced precision: the sums between layers, and the maps, stay in float32."""

    def __init__(
        self,
        weights: BertWeights,
        number: int,
        read: Sequence[int],
        precision: str,
        device: torch.device,
        *,
        is_last: bool,
    ) -> None:
        self._number, self._read, self._is_last = number, len(read), is_last
        self._head_width = weights.shape.width // weights.shape.heads
        prefix = f"encoder.layer.{number - 1}"
        linear = partial(make_linear, precision=precision, device=device)

        # The heads that are read come first, so that they are a slice.
        heads = [*read, *([] if is_last else sorted(set(range(weights.shape.heads)) - set(read)))]
        self._heads = len(heads)
        rows = torch.arange(weights.shape.width).view(-1, self._head_width)[heads].flatten()
        scales = {"query": self._head_width**-0.5, "key": 1.0} | ({} if is_last else {"value": 1.0})
        pairs = [
            [tensor[rows] * scale for tensor in weights.pair(f"{prefix}.attention.self.{name}")]
            for name, scale in scales.items()
        ]
        self._project = linear(*map(torch.cat, zip(*pairs, strict=True)))
        if not is_last:
            weight, bias = weights.pair(f"{prefix}.attention.output.dense")
            self._mix = linear(weight[:, rows], bias)
            self._widen = linear(*weights.pair(f"{prefix}.intermediate.dense"))
            self._narrow = linear(*weights.pair(f"{prefix}.output.dense"), after_gelu=True)
            self._attention_norm = _Norm(weights, f"{prefix}.attention.output.LayerNorm", device)
            self._output_norm = _Norm(weights, f"{prefix}.output.LayerNorm", device)

    def __call__(self, hidden: Tensor, lengths: Sequence[int], edges: Tensor, visit: Visitor) -> Tensor:
        projected = self._project(hidden, edges).view(len(hidden), -1, self._heads, self._head_width)
        context = torch.empty_like(projected[:, 0])
        for row, (window, output) in enumerate(zip(projected.split(lengths), context.split(lengths), strict=True)):
            self._attend(window.permute(1, 2, 0, 3), output.transpose(0, 1), partial(visit, row, self._number))
        if self._is_last:
            return hidden
        hidden = self._attention_norm(hidden.add_(self._mix(context.flatten(1), edges)))
        wide = torch.ops.aten.gelu_(self._widen(hidden, edges))
        return self._output_norm(hidden.add_(self._narrow(wide, edges)))

    def _attend(self, window: Tensor, output: Tensor, visit: "partial[None]") -> None:
        """`window` is [query, key or value; head; token; width]."""
        read, unread = window[:, : self._read], window[:, None, self._read :]
        if self._read:
            maps = read[0].float() @ read[1].float().mT
            visit(torch.softmax(maps, -1, out=maps))
            if not self._is_last:
                output[: self._read] = maps.to(window.dtype) @ read[2]
        if self._read < self._heads:
            queries, keys, values = unread
            output[self._read :] = functional.scaled_dot_product_attention(queries, keys, values, scale=1.0)[0]
