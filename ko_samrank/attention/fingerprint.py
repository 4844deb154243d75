"""Knowing a model by its content, since many have the same shape and a folder can have any name."""

import hashlib
import json
from collections.abc import Collection
from typing import Any

from ko_samrank.attention.tokenizer import SubwordTokenizer

_SAMPLES_PER_MATRIX = 8


def fingerprint(network: Any, tokenizer: SubwordTokenizer, unloaded: Collection[str]) -> str:
    """Profiles store this value: the recipe must never change.

    Parameter names and order are left out, because transformers changes them between releases. The pooler is left
    out, because checkpoints of one model differ in whether they have it.
    """
    config = network.config
    samples = []
    for name, weight in network.named_parameters():
        if weight.ndim == 2 and name not in unloaded and "pooler" not in name:
            flat = weight.detach().reshape(-1)
            picked = flat[:: max(1, len(flat) // _SAMPLES_PER_MATRIX)][:_SAMPLES_PER_MATRIX]
            samples.append(picked.float().numpy().astype("<f4").tobytes().hex())
    shape = [config.model_type, config.num_hidden_layers, config.num_attention_heads, config.hidden_size]
    content = json.dumps([shape, tokenizer.vocabulary_sample(), sorted(samples)])
    return hashlib.sha256(content.encode()).hexdigest()[:32]
