"""A dense layer in each precision."""

from typing import Protocol

import torch
from torch import Tensor

# The int8 level that stands for zero. GELU's output is never below -0.17, so it gets most levels above zero.
_ZERO, _ZERO_AFTER_GELU = 128, 28
# The output's scale, zero and type, and no operation fused after the product.
_PLAIN_OUTPUT = (1.0, 0, torch.float32, "none", (), "")


class Linear(Protocol):
    def __call__(self, inputs: Tensor, edges: Tensor) -> Tensor:
        """`inputs` is [token, width], and is overwritten after a GELU. `edges` is each window's first and last row."""
        ...


def make_linear(
    weight: Tensor, bias: Tensor, *, precision: str, device: torch.device, after_gelu: bool = False
) -> Linear:
    if precision == "int8":
        return _Int8Linear(weight, bias, after_gelu=after_gelu)
    dtype = getattr(torch, precision)
    weight, bias = weight.to(device, dtype), bias.to(device, dtype)
    if device.type == "cpu" and dtype is torch.bfloat16 and torch.ops.mkldnn._is_mkldnn_bf16_supported():
        # Otherwise oneDNN lays the weights out anew on every call.
        packed = torch.ops.mkldnn._reorder_linear_weight(weight, 1024)
        return lambda inputs, edges: torch.ops.mkldnn._linear_pointwise(inputs.to(dtype), packed, bias, "none", [], "")
    return lambda inputs, edges: torch.nn.functional.linear(inputs.to(dtype), weight, bias)


class _Int8Linear:
    """oneDNN's integer product, the kernel that torchao uses on x86. The first call must be one typical window.

    Each token has its own scale, so a result does not depend on the rest of the batch. What all tokens have in common
    would use up most of the levels, so it is taken out first and put back through the bias. The two special tokens
    are far from the rest, and draw much of the attention, so each has its own such centre.
    """

    def __init__(self, weight: Tensor, bias: Tensor, *, after_gelu: bool) -> None:
        self._float: tuple[Tensor, Tensor] | None = (weight, bias)
        self._after_gelu = after_gelu
        self._zero = _ZERO_AFTER_GELU if after_gelu else _ZERO
        self._rounding = torch.tensor(self._zero + 0.5)

    def __call__(self, inputs: Tensor, edges: Tensor) -> Tensor:
        if self._float:
            self._calibrate(*self._float, inputs)
            self._float = None
        if not self._after_gelu:
            inputs = torch.addcmul(self._shift, inputs, self._balance)
        inputs[edges] -= self._edge_inputs
        steps = torch.maximum(inputs.amax(1, True) / (255 - self._zero), inputs.amin(1, True) / -self._zero) + 1e-12
        levels = torch.addcmul(self._rounding, inputs, 1 / steps, out=inputs).to(torch.uint8)
        weights = self._packed, self._scales, self._offsets
        outputs: Tensor = torch.ops.onednn.qlinear_pointwise(levels, 1.0, self._zero, *weights, None, *_PLAIN_OUTPUT)
        torch.addcmul(self._bias, outputs, steps, out=outputs)
        outputs[edges] += self._edge_outputs
        return outputs

    def _calibrate(self, weight: Tensor, bias: Tensor, window: Tensor) -> None:
        inner, edges = window[1:-1].double(), window[[0, -1]]
        mean = inner.mean(0).float()
        centre, balance, balanced = torch.zeros_like(mean), torch.ones_like(mean), weight
        if not self._after_gelu:
            # A few inputs vary far more than the others; half of that is moved into the weights (SmoothQuant).
            use = (weight / (weight.norm(dim=1, keepdim=True) + 1e-12)).square_().mean(0).sqrt()
            centre, balance = mean, ((use + 1e-6) / (inner.std(0).float() + 1e-4)).sqrt()
            balanced = weight / balance
        # Without VNNI, two neighbouring products are added in 16 bits, so a pair of weights must fit one's range.
        pairs = balanced[:, : weight.shape[1] // 2 * 2 : 2] + balanced[:, 1::2]
        self._scales = torch.maximum(balanced.abs().amax(1), pairs.abs_().amax(1)) / 127 + 1e-12
        levels = (balanced / self._scales[:, None]).round_()
        self._packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), [1024, weight.shape[1]])
        self._offsets = torch.zeros(len(weight), dtype=torch.long)
        self._shift, self._balance = -centre * balance, balance
        self._edge_inputs = (edges - centre) * balance

        # The biases make the result exact for the mean token and for the special ones.
        at_mean, *at_edges = (torch.linalg.vecdot(weight, row) + bias for row in (mean, *edges))
        self._bias = at_mean - torch.linalg.vecdot(levels, (mean - centre) * balance) * self._scales
        self._edge_outputs = torch.stack(at_edges) - self._bias
