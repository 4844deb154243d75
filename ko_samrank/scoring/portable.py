"""The model-independent ranker, for a model that has no profile.

Heads mean different things in different models, but their mean at a relative depth means much the same. A weight
on such a mean is an equal, smaller weight on each of its heads, so the result is an ordinary `Ranker`.
"""

import json
from importlib import resources

from ko_samrank.heads import Head, heads_of_layers
from ko_samrank.readings import KINDS
from ko_samrank.scoring.features import reading_name
from ko_samrank.scoring.ranker import Ranker

# The last quarter of a model serves its own training task, and carries over badly.
BANDS = ("first_quarter", "second_quarter", "third_quarter")


def band_heads(layer_count: int, heads_per_layer: int) -> list[tuple[Head, ...]]:
    """The heads of each band. In a model of under four layers, bands share a layer."""
    bands = []
    for band in range(len(BANDS)):
        first = band * layer_count // 4 + 1
        last = max(first, (band + 1) * layer_count // 4)
        bands.append(heads_of_layers(range(first, last + 1), heads_per_layer))
    return bands


def portable_ranker(layer_count: int, heads_per_layer: int) -> Ranker:
    stored = json.loads(resources.files("ko_samrank").joinpath("data", "portable.json").read_text(encoding="utf-8"))
    weights: dict[str, float] = stored["weights"]
    bands = band_heads(layer_count, heads_per_layer)
    for band, heads in zip(BANDS, bands, strict=True):
        for kind in KINDS:
            share = weights.pop(f"{band}:{kind}") / len(heads)
            for name in (reading_name(head, kind) for head in heads):
                weights[name] = weights.get(name, 0.0) + share
    return Ranker(tuple(sorted({head for heads in bands for head in heads})), stored["bias"], weights)
