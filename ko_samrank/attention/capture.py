"""Taking single heads' maps from inside a forward pass, which ends at the last layer that is wanted.

transformers hands each layer's queries and keys to a registered attention function. Ours builds the maps that are
wanted, and leaves the layer's output to the fused kernel, which builds none.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from ko_samrank.attention.backbone import Visitor, Wanted

IMPLEMENTATION = "ko_samrank"


@dataclass
class Capture:
    wanted: Wanted
    lengths: Sequence[int]
    visit: Visitor
    layer: int = 0  # counted here, because DistilBERT's layers do not know their index


class _DeepestLayerReachedError(Exception):
    pass


_current: ContextVar[Capture] = ContextVar("capture")


def run_fused(network: Any, inputs: Mapping[str, Tensor], capture: Capture) -> None:
    token = _current.set(capture)
    try:
        with suppress(_DeepestLayerReachedError):
            network(**inputs)
    finally:
        _current.reset(token)


def run_eager(network: Any, inputs: Mapping[str, Tensor], capture: Capture) -> None:
    """For the families that do not call a registered function (DeBERTa, MPNet), and so build every map."""
    maps = network(**inputs, output_attentions=True).attentions
    for layer, heads in capture.wanted.items():
        for row, length in enumerate(capture.lengths):
            capture.visit(row, layer, maps[layer - 1][row, list(heads), :length, :length].float())


def _attend(
    module: torch.nn.Module, query: Tensor, key: Tensor, value: Tensor, attention_mask: Tensor | None, **options: Any
) -> tuple[Tensor, None]:
    capture = _current.get()
    capture.layer += 1
    if heads := capture.wanted.get(capture.layer):
        is_causal = options.get("is_causal")
        if is_causal is None:
            is_causal = getattr(module, "is_causal", False)
        scaling = options.get("scaling") or query.shape[-1] ** -0.5
        group = query.shape[1] // key.shape[1]  # grouped-query models share key heads
        key_heads = [head // group for head in heads]
        for row, length in enumerate(capture.lengths):
            queries = query[row, list(heads), :length].float() * scaling
            logits = queries @ key[row, key_heads, :length].float().mT
            allowed = _allowed(attention_mask, row, length, is_causal, query.device)
            if allowed is not None:
                logits.masked_fill_(~allowed, -torch.inf)
            capture.visit(row, capture.layer, logits.softmax(-1))
    if capture.layer == max(capture.wanted):
        raise _DeepestLayerReachedError
    return sdpa_attention_forward(module, query, key, value, attention_mask, **options)


def _allowed(mask: Tensor | None, row: int, length: int, is_causal: bool, device: torch.device) -> Tensor | None:
    if mask is None:  # on unpadded input transformers leaves causality to the kernel
        return torch.ones(length, length, dtype=torch.bool, device=device).tril() if is_causal else None
    allowed = mask[min(row, len(mask) - 1), :, :length, :length]
    return None if not is_causal and allowed.all() else allowed


AttentionInterface.register(IMPLEMENTATION, _attend)
# Without a mask function under the same name, padding is silently attended to.
AttentionMaskInterface.register(IMPLEMENTATION, sdpa_mask)
