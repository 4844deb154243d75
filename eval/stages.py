"""Where a profile's time goes, and how near its model stage comes to the processor's matrix-product rate."""

import time
from collections import Counter
from contextlib import ExitStack
from pkgutil import resolve_name
from unittest.mock import patch

from common import print_header, print_row

from ko_samrank import Extractor

# A stage's time leaves out the stages that it calls.
STAGES = {
    "analyzer": "ko_samrank.analyzers.adapter.KoreanAdapter.analyze",
    "candidates": "ko_samrank.candidates.finder.CandidateFinder.find",
    "subwords": "ko_samrank.attention.tokenizer.SubwordTokenizer.encode",
    "model": "ko_samrank.attention.model.AttentionModel.visit_maps",
    "readings": "ko_samrank.attention.reduction.WindowReducer.__call__",
    "ranker": "ko_samrank.scoring.ranker.Ranker.score",
    "selection": "ko_samrank.extractor.select",
}
# XLM-R base, on which every built-in profile runs.
WIDTH, INNER, HEADS = 768, 3072, 12


class Stopwatch:
    def __init__(self):
        self.seconds = Counter()
        self.window_lengths = []
        self._running = ["the rest"]

    def timed(self, stage, function):
        def run(*arguments, **options):
            if stage == "model":
                self.window_lengths += map(len, arguments[1])
            self._running.append(stage)
            began = time.perf_counter()
            result = function(*arguments, **options)
            spent = time.perf_counter() - began
            self.seconds[self._running.pop()] += spent
            self.seconds[self._running[-1]] -= spent
            return result

        return run

    def watch(self, extractor, documents):
        with ExitStack() as patches:
            for stage, target in STAGES.items():
                patches.enter_context(patch(target, self.timed(stage, resolve_name(target))))
            began = time.perf_counter()
            list(extractor.extract_many(documents))
            self.seconds["the rest"] += time.perf_counter() - began


def product_rate(precision):
    """Operations a second of the bare kernel, on a batch of the size that extraction uses."""
    import torch

    inputs, weight = torch.randn(1024, WIDTH), torch.randn(INNER, WIDTH)
    if precision == "int8":
        levels, packed = inputs.to(torch.uint8), torch.ops.onednn.qlinear_prepack(weight.to(torch.int8), [1024, WIDTH])
        scaling = (packed, torch.ones(INNER), torch.zeros(INNER, dtype=torch.long), None, 1.0, 0, torch.float32)
        product, operands = torch.ops.onednn.qlinear_pointwise, (levels, 1.0, 0, *scaling, "none", [], "")
    else:
        product = torch.nn.functional.linear
        operands = [tensor.to(getattr(torch, precision)) for tensor in (inputs, weight)]
    seconds = []
    for _ in range(30):
        began = time.perf_counter()
        product(*operands)
        seconds.append(time.perf_counter() - began)
    return 2 * 1024 * WIDTH * INNER / sorted(seconds)[len(seconds) // 2]


def seconds_of_products(profile, lengths, dense_rate, map_rate):
    """The time that the model's matrix products alone would take. The last layer needs only queries and keys."""
    whole_layers = profile.heads[-1].layer - 1
    last_width = WIDTH // HEADS * sum(head.layer > whole_layers for head in profile.heads)
    dense = 2 * WIDTH * (whole_layers * (4 * WIDTH + 2 * INNER) + 2 * last_width) * sum(lengths)
    maps = 2 * (whole_layers * 2 * WIDTH + last_width) * sum(length**2 for length in lengths)
    return dense / dense_rate + maps / map_rate


def print_stages(profiles, documents):
    print_header("ms a document", *STAGES, "the rest", "model against the bare products")
    for name in profiles:
        extractor, stopwatch = Extractor(name, device="cpu"), Stopwatch()
        list(extractor.extract_many(documents[:3]))
        stopwatch.watch(extractor, documents)
        dense_rate, map_rate = product_rate(extractor.precision), product_rate("float32")
        ideal = seconds_of_products(extractor.profile, stopwatch.window_lengths, dense_rate, map_rate)
        times = (f"{1000 * stopwatch.seconds[stage] / len(documents):.1f}" for stage in [*STAGES, "the rest"])
        print_row(name, *times, f"{ideal / stopwatch.seconds['model']:.0%}")
    print(
        f"\nBare products, in billions of operations a second: {extractor.precision} {dense_rate / 1e9:.0f},", end=" "
    )
    print(f"float32 {map_rate / 1e9:.0f}.")
