"""Knowing a model by its content, since many have the same shape and a folder can have any name."""

import hashlib
import json

from ko_samrank.attention.backbone import Backbone
from ko_samrank.attention.tokenizer import SubwordTokenizer

_SAMPLES_PER_MATRIX = 8


def fingerprint(backbone: Backbone, tokenizer: SubwordTokenizer) -> str:
    """Profiles store this value: the recipe must never change.

    Parameter names and order are left out, because transformers changes them between releases. The pooler is left
    out, because checkpoints of one model differ in whether they have it.
    """
    samples = []
    for matrix in backbone.matrices():
        flat = matrix.detach().reshape(-1)
        picked = flat[:: max(1, len(flat) // _SAMPLES_PER_MATRIX)][:_SAMPLES_PER_MATRIX]
        samples.append(picked.float().numpy().astype("<f4").tobytes().hex())
    shape = backbone.shape
    sizes = [shape.family, shape.layers, shape.heads, shape.width]
    content = json.dumps([sizes, tokenizer.vocabulary_sample(), sorted(samples)])
    return hashlib.sha256(content.encode()).hexdigest()[:32]
