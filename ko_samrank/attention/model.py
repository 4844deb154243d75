"""A pretrained encoder or decoder, loaded for its attention alone."""

from collections.abc import Sequence
from importlib import resources

import numpy as np
import torch

from ko_samrank.arrays import Ints
from ko_samrank.attention.backbone import Backbone, Visitor
from ko_samrank.attention.bert_weights import BertWeights
from ko_samrank.attention.encoder import PackedEncoder
from ko_samrank.attention.fingerprint import fingerprint
from ko_samrank.attention.hardware import resolve_device, resolve_precision
from ko_samrank.attention.tokenizer import load_tokenizer
from ko_samrank.errors import OptionError
from ko_samrank.heads import Head


class AttentionModel:
    def __init__(self, name: str, *, device: str = "auto", precision: str = "auto") -> None:
        self.name = name
        self.device = resolve_device(device)
        self._backbone = backbone = _load_backbone(name)
        self.precision = resolve_precision(
            precision, self.device, has_int8=backbone.has_int8, width=backbone.shape.width
        )
        self.layer_count = backbone.shape.layers
        self.heads_per_layer = backbone.shape.heads
        self.max_tokens = backbone.shape.max_tokens
        self.is_decoder = backbone.is_decoder
        self.pads = backbone.pads

        self.tokenizer = load_tokenizer(name, needs_special_tokens=not self.is_decoder)
        self.tokenizer.check_fits(name, backbone.shape.vocabulary)
        self.fingerprint = fingerprint(backbone, self.tokenizer)

    def prepare(self, heads: Sequence[Head]) -> None:
        """Choose the heads to read. Layers below the deepest are never loaded."""
        wanted: dict[int, list[int]] = {}
        for head in heads:
            if head.layer > self.layer_count or head.head > self.heads_per_layer:
                raise OptionError(
                    f"The model {self.name!r} has no head {head}: choose from L1H1 "
                    f"to {Head(self.layer_count, self.heads_per_layer)}."
                )
            wanted.setdefault(head.layer, []).append(head.head - 1)
        self._backbone.prepare(wanted, self.precision, self.device)
        if self.precision == "int8":
            self.visit_maps([self._calibration_window()], lambda *_: None)

    @torch.inference_mode()
    def visit_maps(self, windows: Sequence[Ints], visit: Visitor) -> None:
        """Run one batch. Each layer's maps go to `visit` in the order of the heads, and are then let go."""
        self._backbone.visit_maps(windows, visit)

    def _calibration_window(self) -> Ints:
        """int8 layers set their scales by the first window that they see, so that is always this one."""
        text = resources.files("ko_samrank").joinpath("data", "calibration.txt").read_text(encoding="utf-8")
        prefix, suffix = self.tokenizer.prefix, self.tokenizer.suffix
        ids = self.tokenizer.encode(text).ids[: self.max_tokens - len(prefix) - len(suffix)]
        return np.array([*prefix, *ids, *suffix], dtype=np.int64)


def _load_backbone(name: str) -> Backbone:
    weights = BertWeights.on_disk(name)
    if weights is None:
        from ko_samrank.attention.network import TransformersNetwork

        network = TransformersNetwork(name)
        # A BERT that had to be downloaded first, or is saved in another format.
        weights = BertWeights.of(network.module.config.to_dict(), network.module.state_dict())
        if weights is None:
            return network
    return PackedEncoder(weights)
